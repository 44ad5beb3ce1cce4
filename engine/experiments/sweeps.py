"""A sweep: how well agents do, against the value of one setting."""

import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.charts.chart import Chart, Series, Style
from engine.experiments.agents import caption_for, resolve_agents, timed
from engine.experiments.averaging import (
    PER_EPISODE,
    Report,
    filled_in,
    measured,
    scale_of,
    studies_of,
    table_of,
)
from engine.experiments.lessons import Figure
from engine.experiments.study import Result
from engine.settings.labels import SYMBOLS
from engine.settings.options import SETTINGS
from engine.wording import counted
from engine.worlds.world import World

_INTERIM_EPISODES = 100


def _at_value(figure: Figure, value: float) -> Figure:
    """The figure whose agents were all given this value of the swept setting."""
    swept = {figure.parameter: value}
    return figure.but(agents=[a.but(settings=a.settings.but(**swept)) for a in figure.agents])


def sweep(world: World, figure: Figure, report: Report, cancel: threading.Event) -> Chart:
    """Interim performance is the mean over a short run, and asymptotic that over a very long one."""
    short = figure.episodes or _INTERIM_EPISODES
    halves = [("interim", short, figure.runs, Style.DOTTED)]
    if figure.long_runs:
        halves.append(("asymptotic", figure.long_episodes, figure.long_runs, Style.SOLID))
    lines, studies = [], []
    for half, episodes, runs, style in halves:
        timing = figure.but(episodes=episodes, steps=None)
        endless = timed(resolve_agents(world, timing), timing)[1] is not None
        timing = timing.but(steps=episodes * _INTERIM_EPISODES) if endless else timing
        at_values = [resolve_agents(world, _at_value(timing, value)) for value in figure.values]
        for number, agent in enumerate(resolve_agents(world, _at_value(timing, figure.values[0]))):
            lines.append((agent, half, style))
            studies += studies_of([agents[number] for agents in at_values], timing, runs)
    (measure,), scale, count = studies[0].measures, scale_of(studies[0]), len(figure.values)
    unit = "hundred steps" if studies[0].steps else f"{studies[0].settings.algorithm.episode_word}s"
    how_many = "; ".join(
        f"{h}: {counted(r, 'run')} of {e:,} {unit}" for h, e, r, _ in halves
    ).capitalize()
    symbol = SYMBOLS[figure.parameter]
    caption = caption_for(
        [line[0] for line in lines[: len(figure.agents)]], how_many, figure.parameter
    )

    def draw(results: Sequence[Result | None]) -> Chart:
        series, rows = [], []
        for number, (agent, half, style) in enumerate(lines):
            own = results[number * count : (number + 1) * count]
            points = scale * np.array([r.overall(measure) if r else (np.nan, np.nan) for r in own])
            label, x = f"{agent.label}, {half}", np.array(figure.values)
            series.append(
                Series(label, agent.colour, x, points[:, 0], points[:, 1], style, agent.shade, True)
            )
            rows += [
                ([label, v], [(m, e)])
                for v, (m, e) in zip(figure.values, points.tolist(), strict=True)
            ]
        return replace(
            table_of(["Agent", symbol, "Mean"], rows),
            title=figure.title,
            x_label=f"{SETTINGS[figure.parameter].title} {symbol}",
            y_label=measured(studies),
            series=series,
            trimmed=measure in PER_EPISODE,
            caption=caption,
        )

    return filled_in(studies, draw, report, cancel)
