"""Learning curves, averaged over many runs."""

import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine import exact
from engine.charts.chart import Chart, Mark, Series, Style
from engine.core.measures import Measure
from engine.exact.solution import chances_of
from engine.experiments.agents import ResolvedAgent, caption_for, resolve_agents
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
from engine.experiments.specs import Figure
from engine.experiments.study import Result, Study, divergence_text, lengths_text
from engine.runs.curve import Points
from engine.tasks.preparing import task_for, truth_for
from engine.worlds.world import World, compile_world

_LIMITS = {Measure.CHOICE: (0.0, 100.0), Measure.LENGTH: (0.0, np.inf)}


def _level(agents: Sequence[ResolvedAgent], study: Study, world: World) -> Mark | None:
    """The exact level in a world, if it is the same for all the agents."""
    (measure,), gamma = study.measures, agents[0].settings.gamma
    controls = any(not p.settings.algorithm.follows_policy for p in agents)
    roams = any(p.settings.starts_at_random for p in agents)
    if measure is Measure.RETURN and controls and not roams:
        best = exact.best_policy(compile_world(world), gamma, 0.0).start_value
        return None if best is None else Mark("optimal", best)
    if measure is Measure.ESTIMATE:
        true, *others = {
            float(truth_for(task_for(world, p.settings)).values[study.state]) for p in agents
        }
        return Mark("true value", true) if not others and np.isfinite(true) else None
    if measure is Measure.CHOICE:
        return _best_share(agents, study, world)
    return None


def _best_share(agents: Sequence[ResolvedAgent], study: Study, world: World) -> Mark | None:
    """How often the best ε-greedy policy takes the action, if all the agents explore with one ε."""
    first, mdp = agents[0].settings, compile_world(world)
    for settings in (agent.settings for agent in agents):
        is_steady = "epsilon" in settings.in_effect and settings.epsilon_schedule == "constant"
        if not (settings.algorithm.learns_q and is_steady and settings.epsilon == first.epsilon):
            return None
    greedy = exact.best_policy(mdp, first.gamma, first.epsilon).greedy[study.state]
    if greedy[study.action] and greedy.sum() > 1:
        return None
    share = 100 * float(chances_of(mdp.available[study.state], greedy, first.epsilon)[study.action])
    return Mark("optimal", share)


def _marks(agents: Sequence[ResolvedAgent], study: Study) -> list[Mark]:
    first, switch = agents[0], agents[0].switch
    marks = [Mark("the world changes", switch.after, upright=True)] if switch else []
    if any(p.world != first.world or p.settings.gamma != first.settings.gamma for p in agents):
        return marks
    if level := _level(agents, study, first.world):
        marks.append(level._replace(until=switch.after) if switch else level)
    if switch and (level := _level(agents, study, switch.world)):
        marks.append(level._replace(since=switch.after))
    return marks


def _usual_window(result: Result) -> int:
    """A single run is too noisy to read as it is. 0 stands for a curve that is not of episodes."""
    (measure,) = result.study.measures
    if measure not in PER_EPISODE or result.settings.algorithm.sweeps:
        return 0
    return 1 if result.study.runs > 1 else int(result.counts.sum()) // 25 + 1


def _lines(agent: ResolvedAgent, result: Result, scale: float) -> list[Series]:
    """A single run is drawn faintly under its moving average."""
    (measure,), places = result.study.measures, result.places
    mean, margin = (part * scale for part in result.curve(measure))
    line = Series(agent.label, agent.colour, places.astype(float), mean, margin, shade=agent.shade)
    if not (window := _usual_window(result)):
        return [line]
    points = Points(places, result.counts, mean, mean, mean)
    if result.study.runs > 1:
        return [line._replace(raw=points)]
    average = line._replace(
        label=f"{agent.label}, moving average", y=points.smoothed(window), raw=points
    )
    return [line._replace(style=Style.FAINT), average]


def _told_apart(series: Sequence[Series]) -> list[Series]:
    """A line that lies exactly on an earlier one is drawn as points, so that both can be seen."""
    lines = []
    for place, line in enumerate(series):
        is_hiding = line.style is Style.SOLID and any(
            other.style is Style.SOLID and np.array_equal(other.y, line.y)
            for other in series[:place]
        )
        lines.append(line._replace(style=Style.POINTS) if is_hiding else line)
    return lines


def learning_curves(
    world: World,
    figure: Figure,
    report: Report,
    cancel: threading.Event,
    threads: int | None = None,
) -> Chart:
    agents = resolve_agents(world, figure)
    studies = studies_of(agents, figure, figure.runs)
    study, marks = studies[0], _marks(agents, studies[0])
    (measure,), scale = study.measures, scale_of(study)
    units = dict.fromkeys(agent.settings.algorithm.episode_word for agent in agents)
    across = "Time step" if study.step_window else " or ".join(units).capitalize()

    spans = {
        f"{measured(studies)}: whole run": Result.overall,
        "Last fifth": Result.late,
        "At the end": Result.final,
    }
    if measure is Measure.EPISODES:  # The mean of a running count says nothing.
        spans = {measured(studies): Result.final}

    def draw(results: Sequence[Result | None]) -> Chart:
        series, rows = [], []
        for agent, result in zip(agents, results, strict=True):
            if result:
                series += _lines(agent, result, scale)
                figures = [
                    (mean * scale, margin * scale)
                    for mean, margin in (span(result, measure) for span in spans.values())
                ]
                cells = [agent.label, result.runs, result.truncated]
                rows.append(Row(cells, figures, bool(result.diverged)))
        heading = ["Agent", "Runs", "Episodes cut short", *spans]
        length = lengths_text([result for result in results if result])
        runs = min((result.runs for result in results if result), default=figure.runs)
        of_length = f" of {length}" if length else ""
        how_many = (
            f"Mean of {runs:,} runs{of_length}, with 95% intervals"
            if runs > 1
            else f"One run{of_length}"
        )
        endings = [
            f"{agent.label}: {divergence_text(result)}, so its line stops where the first did."
            for agent, result in zip(agents, results, strict=True)
            if result and result.diverged
        ]
        return replace(
            table_of(heading, rows),
            title=figure.title,
            x_label=across,
            y_label=measured(studies),
            series=_told_apart(series),
            y_limits=_LIMITS.get(measure),
            marks=marks,
            window=max((_usual_window(result) for result in results if result), default=0),
            trimmed=measure in PER_EPISODE and not study.step_window,
            caption=" ".join([caption_for(agents, how_many), *endings]),
        )

    return filled_in(studies, draw, report, cancel, threads)
