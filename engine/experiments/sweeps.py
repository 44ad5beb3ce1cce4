"""A sweep: how well agents do, against the value of one setting."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from statistics import median
from typing import NamedTuple

import numpy as np

from engine.charts.chart import Chart, Series, Style
from engine.core.measures import Measure
from engine.experiments.agents import ResolvedAgent, caption_for, resolve_agents, steps_of
from engine.experiments.averaging import (
    PER_EPISODE,
    Report,
    Row,
    filled_in,
    measured,
    scale_of,
    studies_of,
    table_of,
)
from engine.experiments.parameters import is_of_world, parameter_named, value_text
from engine.experiments.specs import Figure
from engine.experiments.study import Result, Study
from engine.wording import counted
from engine.worlds.world import World

_INTERIM_EPISODES = 100
_STEPS_AN_EPISODE = 100
"""Where there are no episodes to count."""
_CROWDED = 0.15
"""Half of the values within this share of the x axis cannot be told apart."""


class _Curve(NamedTuple):
    """One line of a sweep, with a study for each of its points."""

    agent: ResolvedAgent
    label: str
    style: Style
    studies: list[Study]


def values_of(figure: Figure) -> list[float]:
    return sorted(set(figure.values))


def at_value(figure: Figure, value: float) -> Figure:
    """The mean curves whose agents were all given this value of the swept setting."""
    agents = [agent.with_list(figure.parameter, [value]) for agent in figure.agents]
    return figure.but(kind="curves", agents=agents)


def _lasting(world: World, figure: Figure, episodes: int) -> Figure:
    timing = figure.but(episodes=episodes, steps=None)
    counts_steps = figure.steps or steps_of(resolve_agents(world, timing), timing)
    return timing.but(steps=episodes * _STEPS_AN_EPISODE) if counts_steps else timing


def interim(world: World, figure: Figure) -> Figure:
    """With the length of its short runs stated."""
    return figure if figure.steps else _lasting(world, figure, figure.episodes or _INTERIM_EPISODES)


def _curves(world: World, figure: Figure, suffix: str, style: Style) -> list[_Curve]:
    at_values = [resolve_agents(world, at_value(figure, value)) for value in values_of(figure)]
    return [
        _Curve(agents[0], agents[0].label + suffix, style, studies_of(agents, figure, figure.runs))
        for agents in zip(*at_values, strict=True)
    ]


def _runs_text(figure: Figure, studies: Sequence[Study]) -> str:
    """Such as "100 runs of 10 episodes"."""
    runs, study = counted(figure.runs, "run"), studies[0]
    if study.steps:
        return f"{runs} of {counted(study.steps, 'step')}"
    if figure.parameter == "episodes":
        return runs
    unit = study.settings.algorithm.episode_word
    return f"{runs} of {counted(study.settings.episodes or 0, unit)}"


def _is_crowded(values: Sequence[float]) -> bool:
    """As with 1, 2, 4 and so on to 512. The values are in order."""
    middle, low, high = median(values), values[0], values[-1]
    return min(middle - low, high - middle) < _CROWDED * (high - low)


def _point(result: Result | None) -> tuple[float, float]:
    """A count of episodes is taken at the end, and any other measure is averaged over the run."""
    if result is None:
        return np.nan, np.nan
    (measure,), scale = result.study.measures, scale_of(result.study)
    if result.diverged and measure is Measure.RMS_ERROR:
        return np.inf, np.nan
    mean, margin = result.final(measure) if measure is Measure.EPISODES else result.overall(measure)
    return scale * mean, scale * margin


def _curves_and_caption(world: World, figure: Figure) -> tuple[list[_Curve], str]:
    """Interim performance is the mean over a short run, and asymptotic that over a very long one."""
    short = interim(world, figure)
    if figure.asymptotic_runs:
        long = _lasting(world, figure, figure.long_episodes).but(runs=figure.asymptotic_runs)
        first = _curves(world, short, ", interim", Style.DOTTED)
        second = _curves(world, long, ", asymptotic", Style.SOLID)
        how_many = (
            f"Interim: {_runs_text(short, first[0].studies)}; "
            f"asymptotic: {_runs_text(long, second[0].studies)}"
        )
    else:
        first, second = _curves(world, short, "", Style.SOLID), []
        how_many = f"Each point is the mean over {_runs_text(short, first[0].studies)}"
    if change := figure.change:
        unit = "step" if first[0].studies[0].steps else "episode"
        how_many += f". The world changes after {counted(change.after, unit)}"
    agents, name = [curve.agent for curve in first], figure.parameter
    caption = caption_for(agents, how_many, name)
    if not (is_of_world(name) or any(name in agent.settings.in_effect for agent in agents)):
        caption += f" {parameter_named(name).heading} makes no difference to these agents."
    return first + second, caption


def sweep(world: World, figure: Figure, report: Report, cancel: threading.Event) -> Chart:
    curves, caption = _curves_and_caption(world, figure)
    studies = [study for curve in curves for study in curve.studies]
    parameter, values = parameter_named(figure.parameter), values_of(figure)
    names = list(map(value_text, values)) if _is_crowded(values) else []
    x = np.array(range(len(values)) if names else values, float)
    # While it fills in, most results are the same from one drawing to the next.
    point_of = lru_cache(2 * len(studies))(_point)

    def draw(results: Sequence[Result | None]) -> Chart:
        series, rows = [], []
        for number, (agent, label, style, _) in enumerate(curves):
            own = results[number * len(x) : (number + 1) * len(x)]
            points = list(map(point_of, own))
            means, margins = np.array(points).T
            series.append(Series(label, agent.colour, x, means, margins, style, agent.shade, True))
            for value, point, result in zip(values, points, own, strict=True):
                rows.append(Row([label, value], [point], bool(result and result.diverged)))
        diverged = sum(row.diverged for row in rows)
        note = f" Runs diverged at {counted(diverged, 'point')}." if diverged else ""
        return replace(
            table_of(["Agent", parameter.symbol or parameter.title, "Mean"], rows),
            title=figure.title,
            x_label=parameter.heading,
            x_names=names,
            y_label=measured(studies),
            series=series,
            trimmed=studies[0].measures[0] in PER_EPISODE,
            caption=caption + note,
        )

    return filled_in(studies, draw, report, cancel)
