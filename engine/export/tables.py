"""Charts and tables as rows for a spreadsheet. The last column says what made them."""

import math
from collections.abc import Iterable, Iterator, Sequence

from engine.charts.chart import Chart, Style, blank_if_unknown
from engine.exact.truth import Truth
from engine.runs.state import RunState

Row = Sequence[object]


def _signed(rows: Iterable[Row], caption: str) -> Iterator[Row]:
    for number, row in enumerate(rows):
        yield [*row, ("made with", caption, None)[min(number, 2)]]


def chart_rows(chart: Chart) -> Iterator[Row]:
    rows: list[Row] = [["series", chart.x_label, chart.y_label, "95% margin"]]
    for line in chart.series:
        x = (line.x[:-1] + line.x[1:]) / 2 if line.style is Style.BARS else line.x
        margins = [math.nan] * len(x) if line.margin is None else line.margin.tolist()
        for at, value, margin in zip(x.tolist(), line.y.tolist(), margins, strict=True):
            place = chart.x_names[int(at)] if chart.x_names else int(at) if at.is_integer() else at
            rows.append([line.label, place, blank_if_unknown(value), blank_if_unknown(margin)])
    return _signed(rows, chart.caption)


def table_rows(chart: Chart) -> Iterator[Row]:
    return _signed(chart.table_rows, chart.caption)


def value_rows(run_state: RunState, truth: Truth | None, caption: str) -> Iterator[Row]:
    q = "q from V and the model" if run_state.method.looks_ahead else "q"
    rows: list[Row] = [
        ["state", "action", q, "greedy", "true q", "state value", "true value", "visits"]
    ]
    for state in run_state.mdp.live.nonzero()[0].tolist():
        true_value = blank_if_unknown(float(truth.values[state])) if truth else None
        own = [float(run_state.values[state]), true_value, int(run_state.visits[state])]
        for action, name in enumerate(run_state.world.action_names(state)):
            true_q = blank_if_unknown(float(truth.solution.q[state, action])) if truth else None
            figures = [
                float(run_state.q[state, action]),
                int(run_state.greedy[state, action]),
                true_q,
            ]
            rows.append([run_state.world.state_name(state), name, *figures, *own])
    return _signed(rows, caption)
