"""Computing a figure of any kind, or one of the runs behind it."""

import os
import threading
from collections.abc import Callable, Mapping
from typing import Any

from engine.charts.chart import Chart
from engine.errors import InputError
from engine.experiments import curves, diagnostics, sweeps
from engine.experiments.agents import resolve_agents, run_of, timed
from engine.experiments.averaging import Report
from engine.experiments.lessons import Lesson, lesson_from
from engine.experiments.page_setup import PageSetup, setup_of
from engine.experiments.specs import Figure
from engine.files.disk import errors_in
from engine.files.reading import finished, open_world
from engine.runs.run import Run
from engine.validation import check_count
from engine.worlds.world import World

_KINDS = {
    "curves": curves.learning_curves,
    "sweep": sweeps.sweep,
    "worlds": diagnostics.worlds,
    "estimates": diagnostics.estimates,
    "targets": diagnostics.targets,
}


def chart_of(
    world: World,
    figure: Figure,
    report: Report = lambda chart: None,
    cancel: threading.Event | None = None,
) -> Chart:
    """`report` is given the chart as it fills in. Raises CancelledError once `cancel` is set."""
    return _KINDS[figure.kind](world, figure, report, cancel or threading.Event())


def figure_numbered(world: World, lesson: Lesson, number: object) -> PageSetup:
    """Counting from 1, as the window does. In a lesson with pages, it is that of the page."""
    count = len(lesson.pages or lesson.figures)
    place = check_count("The figure's number", number, 1, count) - 1
    if not lesson.pages:
        return PageSetup(world, lesson.figures[place])
    if lesson.pages[place].steps:
        raise InputError(f"Page {number} is a step of a run, not a figure. The window shows it.")
    return setup_of(world, lesson.pages[place])


def compute_figure(name: str | os.PathLike[str], number: int = 1, **keys: Any) -> Chart:
    """A figure of a file or a built-in world, with those of its keys replaced, such as `runs`."""
    reading = open_world(name)
    with errors_in(name):
        lesson = lesson_from(reading.sections)
    world, figure = figure_numbered(finished(reading, name), lesson, number)
    return chart_of(world, figure.amended(**keys))


def agents_behind(world: World, figure: Figure) -> list[tuple[int, Mapping[str, float]]]:
    """Those whose runs a figure averages: one for each curve or, in a sweep, for each point.

    Each is the number of one of the figure's agents, with its values from the lists and the x axis.
    """
    agents = resolve_agents(world, figure)
    if figure.swept is None:
        return [(agent.source, agent.listed) for agent in agents]
    return [
        (agent.source, {**agent.listed, figure.swept: value})
        for value in sweeps.values_of(figure)
        for agent in agents
    ]


def one_run(
    world: World, figure: Figure, number: int, index: int, check: Callable[[], None]
) -> Run:
    """One of the runs of the agent that has this number in `agents_behind`."""
    if figure.swept is not None:
        place, number = divmod(number, len(resolve_agents(world, figure)))
        figure = sweeps.at_value(sweeps.interim(world, figure), sweeps.values_of(figure)[place])
    agents, steps = timed(resolve_agents(world, figure), figure)
    return run_of(agents[number], steps, index, check)


def run_length(world: World, figure: Figure) -> int:
    """The steps or episodes of its runs. It is 0 where all the agents stop by themselves."""
    if figure.swept is not None:
        figure = sweeps.interim(world, figure)
    agents, steps = timed(resolve_agents(world, figure), figure)
    return steps or max(agent.settings.episodes or 0 for agent in agents)
