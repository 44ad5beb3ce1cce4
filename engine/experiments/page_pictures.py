"""Computing the picture of a lesson's page, and making a page of runs that are on show."""

import threading
from collections.abc import Sequence

import numpy as np

from engine.charts.chart import Chart, Pictured
from engine.core.stopping import StopAt
from engine.errors import CancelledError, InputError
from engine.experiments.agents import ResolvedAgent, caption_for, new_run, resolve_agents
from engine.experiments.averaging import Report
from engine.experiments.figures import chart_of
from engine.experiments.page_setup import PageSetup, setup_of
from engine.experiments.pages import LAST_STEP, LessonPage
from engine.experiments.specs import MOST_SHOWN, Figure
from engine.files.schema import describe
from engine.runs.run import Run
from engine.runs.state import RunState
from engine.worlds.world import World


def stopped_runs(
    agents: Sequence[ResolvedAgent], page: LessonPage, cancel: threading.Event
) -> list[Run]:
    """Those of a page that has a step."""
    if len(agents) > MOST_SHOWN:
        raise InputError(f"A page has room for the steps of {MOST_SHOWN} agents.")
    runs = [new_run(agent, page.run) for agent in agents]
    for agent, run in zip(agents, runs, strict=True):
        while not run.proceed(StopAt(ticks=page.steps[agent.source]), 0.02):
            if cancel.is_set():
                raise CancelledError
    return runs


def picture_of(
    setup: PageSetup,
    page: LessonPage,
    report: Report = lambda chart: None,
    cancel: threading.Event | None = None,
) -> Chart:
    """As `chart_of`."""
    if not page.steps:
        return chart_of(*setup, report, cancel)
    agents = resolve_agents(*setup)
    runs = stopped_runs(agents, page, cancel or threading.Event())
    pictures = [Pictured(a.label, run.run_state) for a, run in zip(agents, runs, strict=True)]
    return Chart(pictures=pictures, caption=caption_for(agents, ""))


def page_of_figure(world: World, figure: Figure) -> LessonPage:
    """It keeps a world of its own, so that later edits to the lesson's leave it as it is."""
    own = {key: part for key, part in describe(figure.world_in(world)).items() if key != "format"}
    return LessonPage(title=figure.title, figure=figure.but(built_in=None), own_world=own)


def page_of_runs(world: World, figure: Figure, shown: Sequence[RunState], index: int) -> LessonPage:
    """`shown` has a state for each of the figure's agents. They must come out the same when replayed."""
    steps = [run_state.clock.ticks for run_state in shown]
    if len(steps) != len(figure.agents):
        raise InputError("A page of steps cannot hold an agent with a list of values.")
    if max(steps) > LAST_STEP:
        raise InputError(f"A page can stop a run after {LAST_STEP:,} steps at most.")
    page = page_of_figure(world, figure).but(step=steps, run=index or None)
    replayed = picture_of(setup_of(world, page), page).pictures
    for now, (_, again) in zip(shown, replayed, strict=True):
        if now.clock != again.clock or not np.array_equal(now.q, again.q, equal_nan=True):
            raise InputError(
                "This run was driven or changed on the way, and a page replays its run from the "
                "start. Press Reset and step to the place again, or first choose Lessons > Keep "
                "This Run's Steps."
            )
    return page
