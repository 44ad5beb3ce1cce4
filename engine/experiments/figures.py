"""Computing a figure of any kind, or one of the runs behind it."""

import threading
from collections.abc import Callable, Mapping

from engine.charts.chart import Chart
from engine.experiments import curves, diagnostics, sweeps
from engine.experiments.agents import resolve_agents, run_of, timed
from engine.experiments.averaging import Report
from engine.experiments.lessons import Figure
from engine.runs.run import Run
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
