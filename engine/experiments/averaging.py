"""What the figures that average over many runs share: their studies, titles and tables."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.charts.chart import Chart, blank_if_unknown, measure_title
from engine.core.measures import Measure
from engine.experiments.agents import ResolvedAgent, followed, timed
from engine.experiments.comparing import measure_named
from engine.experiments.outliers import with_outliers_left_off
from engine.experiments.running import StudyProgress, run_studies
from engine.experiments.specs import Figure
from engine.experiments.study import Result, Study, mean_text
from engine.worlds.world import compile_world

Report = Callable[[Chart], None]
_WHOLE_EPISODES = 8192
PER_EPISODE = (Measure.RETURN, Measure.REWARDS, Measure.LENGTH)


def studies_of(agents: Sequence[ResolvedAgent], figure: Figure, runs: int) -> list[Study]:
    measure = measure_named(figure.measure)
    agents, steps = timed(agents, figure)
    step_window = bool(steps) and not all(compile_world(agent.world).can_end for agent in agents)
    measure = Measure.REWARDS if step_window and measure in PER_EPISODE else measure
    follows = measure in (Measure.ESTIMATE, Measure.CHOICE)
    state, action = (
        followed(
            agents[0].world, figure.state, figure.action if measure is Measure.CHOICE else None
        )
        if follows
        else (None, 0)
    )
    return [
        Study(
            p.world,
            p.settings,
            runs,
            steps,
            (measure,),
            state,
            action,
            p.switch,
            step_window,
            _WHOLE_EPISODES,
        )
        for p in agents
    ]


def measured(studies: Sequence[Study]) -> str:
    study = studies[0]
    (measure,), world, state = study.measures, study.world, study.state or 0
    if measure is Measure.ESTIMATE:
        return f"Estimate of {world.state_name(state)}"
    if measure is Measure.CHOICE:
        return f"% {world.action_names(state)[study.action]} in {world.state_name(state)}"
    if measure is Measure.EPISODES:
        return "Episodes finished"
    if study.step_window and measure is Measure.REWARDS:
        return "Reward per step"
    titles = (measure_title(measure, each.settings) for each in studies)
    return ", or ".join(dict.fromkeys(titles))


def scale_of(study: Study) -> float:
    return 100.0 if study.measures[0] is Measure.CHOICE else 1.0


class Row(NamedTuple):
    """Of a table of results: some plain cells, and then means with their margins."""

    cells: list[object]
    means: list[tuple[float, float]]
    diverged: bool


def table_of(heading: list[str], rows: Sequence[Row]) -> Chart:
    plain = len(rows[0].cells) if rows else 0
    margins = [text for name in heading[plain:] for text in (name, f"{name}, 95% margin")]
    texts, numbers = [heading], list[Sequence[object]]([[*heading[:plain], *margins]])
    for cells, means, diverged in rows:
        words = [f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells]
        texts.append([*words, *(mean_text(*mean, diverged) for mean in means)])
        numbers.append([*cells, *(blank_if_unknown(part) for mean in means for part in mean)])
    return Chart(table=texts, table_rows=numbers)


def filled_in(
    studies: Sequence[Study],
    draw: Callable[[Sequence[Result | None]], Chart],
    report: Report,
    cancel: threading.Event,
    threads: int | None = None,
) -> Chart:
    def chart_of(results: Sequence[Result | None]) -> Chart:
        return with_outliers_left_off(draw(results), [result for result in results if result])

    def partial(progress: StudyProgress) -> None:
        report(replace(chart_of(progress.results), share=min(progress.share, 0.999)))

    return chart_of(run_studies(studies, threads, partial, cancel))
