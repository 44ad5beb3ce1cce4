"""Making a lesson's page of what is on screen."""

from dataclasses import replace
from functools import partial

from engine.errors import InputError
from engine.experiments.page_pictures import page_of_figure, page_of_runs
from engine.experiments.pages import LessonPage
from engine.experiments.specs import MOST_SHOWN, AgentSpec, Figure
from gui.lessons.scenes import with_options
from gui.model.jobs import wait_for
from gui.model.view_state import LessonView, Page
from gui.model.window_model import WindowModel


def _on_screen(model: WindowModel) -> LessonPage:
    state, view_state = model.document.current, model.view_state
    if view_state.page is Page.FIGURES:
        return page_of_figure(state.whole_world, model.figure)
    if view_state.page is Page.LEARN:
        figure, index = Figure(kind="worlds", agents=[AgentSpec()]), state.run_index
        shown = [run_state] if (run_state := model.session.run_state) else []
    else:
        figure, index = Figure(agents=model.figure.agents[:MOST_SHOWN]), 0
        shown = [each.progress.run_state for each in model.comparison.shown]
    if not shown:
        raise InputError("The run is not ready yet.")
    page = wait_for(partial(page_of_runs, state.whole_world, figure, shown, index))
    return with_options(page, view_state.options)


def capture_page(model: WindowModel) -> None:
    """It is added at the end, unless its author is changing the picture of another."""
    state, page = model.document.state, _on_screen(model)
    lesson = state.own.lesson
    pages = list(lesson.written)
    number = state.trial.page if state.trial and state.trial.is_authors else len(pages)
    if replaces := number < len(pages):
        old = pages[number]
        if not page.steps:  # Figures has no overlays to choose.
            page = page.but(view=old.view, overlays=old.overlays)
        pages[number] = old.with_picture_of(page)
    else:
        pages.append(page)
    lesson = lesson.with_pages(pages)
    model.show_lesson(LessonView.AUTHORING, number)
    text = "Change a picture" if replaces else "Add a page"
    model.document.annotate(text, lambda state: replace(state, lesson=lesson))
