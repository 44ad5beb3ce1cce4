"""The figures that look inside single runs: their worlds, their estimates and their targets."""

import threading
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.charts.chart import Chart, Mark, Pictured, Series, Style, blank_if_unknown
from engine.core.records import UPDATING
from engine.core.state import RECORDS_KEPT
from engine.core.stopping import StopAt
from engine.errors import CancelledError, InputError
from engine.experiments.agents import (
    ResolvedAgent,
    caption_for,
    followed,
    resolve_agents,
    run_of,
    timed,
)
from engine.experiments.averaging import Report
from engine.experiments.specs import Figure
from engine.runs.run import Run
from engine.tasks.preparing import truth_for
from engine.tasks.task import check_episodes
from engine.wording import counted, signed
from engine.worlds.world import World

_MOST_STATES = 200
_BARS = 40
_MOST_TARGET_TICKS = 5_000_000


def _checker(cancel: threading.Event) -> Callable[[], None]:
    def check() -> None:
        if cancel.is_set():
            raise CancelledError

    return check


def _with_table(chart: Chart, rows: list[list[object]]) -> Chart:
    def text(cell: object) -> str:
        return (
            signed(cell, 5)
            if isinstance(cell, float)
            else f"{cell:,}"
            if isinstance(cell, int)
            else str(cell)
        )

    full = [[blank_if_unknown(c) if isinstance(c, float) else c for c in row] for row in rows]
    return replace(chart, table=[[text(cell) for cell in row] for row in rows], table_rows=full)


def worlds(world: World, figure: Figure, report: Report, cancel: threading.Event) -> Chart:
    """Each agent's world, at the end of its first run."""
    agents, steps = timed(resolve_agents(world, figure), figure)
    chart = Chart(figure.title, caption=caption_for(agents, "One run each"))
    methods = [agent.settings.algorithm for agent in agents]
    episodes = " or ".join(dict.fromkeys(f"{method.episode_word}s" for method in methods))
    ticks = " or ".join(dict.fromkeys(f"{method.step_word}s" for method in methods))
    rows: list[list[object]] = [
        ["Agent", episodes.capitalize(), ticks.capitalize(), "Start's estimate", "Its true value"]
    ]
    for done, agent in enumerate(agents, 1):
        run = run_of(agent, steps, 0, _checker(cancel))
        mdp, run_state = run.task.mdp, run.run_state
        values = [mdp.start_value(run_state.values), mdp.start_value(truth_for(run.task).values)]
        rows.append([agent.label, run.episodes, run.steps, *values])
        chart = _with_table(
            replace(chart, pictures=[*chart.pictures, Pictured(agent.label, run_state)]), rows
        )
        report(replace(chart, share=min(done / len(agents), 0.999)))
    return chart


def _episodic_run(agent: ResolvedAgent) -> Run:
    run = Run(agent.world, agent.settings)
    check_episodes(run.task.mdp, run.settings, "another kind of figure")
    return run


def estimates(world: World, figure: Figure, report: Report, cancel: threading.Event) -> Chart:
    """The first agent's value for each state, after some numbers of episodes."""
    agent, check = resolve_agents(world, figure)[0], _checker(cancel)
    run = _episodic_run(agent)
    truth = truth_for(run.task)
    states = np.flatnonzero(truth.judged)[:_MOST_STATES]
    unit = run.settings.algorithm.episode_word
    x, stops, series = np.arange(len(states), dtype=float), sorted(set(figure.after)), []
    for place, episodes in enumerate(stops):
        while not run.proceed(StopAt(episodes=episodes), 0.02):
            check()
        label = f"after {counted(episodes, unit)}"
        shade = place / (len(stops) - 1) if len(stops) > 1 else None
        series.append(Series(label, agent.colour, x, run.values[states], shade=shade, marked=True))
    series.append(Series("true values", "", x, truth.values[states], style=Style.DASHED))
    names = [agent.world.state_name(state) for state in states.tolist()]
    rows: list[list[object]] = [["State", *(line.label for line in series)]]
    rows += [[name, *(float(line.y[n]) for line in series)] for n, name in enumerate(names)]
    caption = caption_for([agent], f"One run of {agent.label}")
    return _with_table(
        Chart(figure.title, "State", "Estimate", series, x_names=names, caption=caption), rows
    )


def _targets_of(run: Run, state: int, action: int | None, check: Callable[[], None]) -> list[float]:
    episodes = run.settings.episodes or 500
    found: list[float] = []
    while run.episodes < episodes and run.ticks < _MOST_TARGET_TICKS:
        check()
        before = run.ticks
        run.proceed(StopAt(ticks=before + RECORDS_KEPT, episodes=episodes))
        records = run.records[before - run.ticks :]
        updates = np.isin(records["kind"], UPDATING)
        if action is not None:
            updates &= records["action"] == action
        found += records["target"][updates & (records["state"] == state)].tolist()
    return found


def targets(world: World, figure: Figure, report: Report, cancel: threading.Event) -> Chart:
    """For each agent, a histogram of the targets that one state was moved towards in one run."""
    agents = timed(resolve_agents(world, figure), figure.but(steps=None))[0]
    runs = [_episodic_run(agent) for agent in agents]
    state, number_of_action = followed(agents[0].world, figure.state, figure.action)
    name, truth = agents[0].world.state_name(state), truth_for(runs[0].task)
    true, action = float(truth.values[state]), None
    if figure.action and all(run.settings.algorithm.learns_q for run in runs):
        name, action = f"({name}, {figure.action})", number_of_action
        true = float(truth.solution.q[state, action])
    each = [np.array(_targets_of(run, state, action, _checker(cancel))) for run in runs]
    if not all(map(len, each)):
        raise InputError(
            f"An agent never updated {name}. Choose a state on its way, or more episodes."
        )
    low, high = np.quantile(np.concatenate(each), [0.002, 0.998])
    edges = np.histogram_bin_edges([low, high], _BARS)
    series = []
    rows = list[list[object]]([["Agent", "Targets", "Mean", "Bias", "Standard deviation"]])
    for agent, found in zip(agents, each, strict=True):
        shares = 100 * np.histogram(found, edges)[0] / len(found)
        series.append(
            Series(agent.label, agent.colour, edges, shares, style=Style.BARS, shade=agent.shade)
        )
        rows.append(
            [
                agent.label,
                len(found),
                float(found.mean()),
                float(found.mean() - true),
                float(found.std()),
            ]
        )
    marks = [Mark(f"true value {signed(true, 3)}", true, upright=True)] if np.isfinite(true) else []
    marks += [
        Mark(
            f"{agent.label}: mean {signed(found.mean(), 3)}",
            float(found.mean()),
            True,
            colour=agent.colour,
        )
        for agent, found in zip(agents, each, strict=True)
    ]
    length = counted(runs[0].episodes, runs[0].settings.algorithm.episode_word)
    caption = caption_for(agents, f"One run each of {length}")
    return _with_table(
        Chart(figure.title, f"Target for {name}", "% of updates", series, marks, caption=caption),
        rows,
    )
