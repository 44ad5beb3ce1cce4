"""The worlds of a lesson's page, drawn as the page asks."""

from collections.abc import Collection
from dataclasses import replace

from engine.charts.chart import Chart
from engine.charts.overlays import Layer
from engine.experiments.pages import LessonPage
from engine.explain.explanation import Explanation
from engine.notation.symbols import Role
from engine.tasks.preparing import truth_for
from gui.canvas.pictures import scenes_of
from gui.canvas.scene import Options, Scene, shown_together
from gui.canvas.step_marks import StepMarks

OVERLAYS = ("wedges", "greedy_path", "look_ahead", "not_optimal", "optimal_route")


def options_of(page: LessonPage, usual: Options) -> Options:
    options = replace(usual, layer=page.layer)
    if page.overlays is None:
        return options
    wanted = {name: name.replace("_", "-") in page.overlays for name in OVERLAYS}
    return replace(options, **wanted)  # type: ignore[arg-type]


def with_options(page: LessonPage, options: Options) -> LessonPage:
    """The other way round."""
    return page.viewing(options.layer).but(
        overlays=[name for name in OVERLAYS if getattr(options, name)]
    )


def needs_truth(page: LessonPage) -> bool:
    options = options_of(page, Options())
    return options.not_optimal or options.optimal_route or page.layer in (Layer.TRUE, Layer.ERROR)


def _stepped(scene: Scene, hidden: Collection[Role]) -> Scene:
    """While terms are hidden, it is shown as it was before its update."""
    run_state = scene.run_state
    if run_state is None or run_state.record is None:
        return scene
    step = Explanation(run_state)
    marks = StepMarks.of(step, hidden=hidden)
    return replace(scene, run_state=step.before if hidden else run_state, step=marks)


def page_scenes(page: LessonPage, chart: Chart, hidden: Collection[Role] = ()) -> list[Scene]:
    scenes = []
    for usual, (_, run_state) in zip(scenes_of(chart.pictures), chart.pictures, strict=True):
        options = options_of(page, Options() if page.steps else usual.options)
        # Wedges beside a method that learns Q would hide that this one has a number a state.
        if any(each.method.learns_q for _, each in chart.pictures):
            options = replace(options, wedges=options.wedges and run_state.method.learns_q)
        truth = truth_for(run_state.task) if needs_truth(page) else None
        scene = replace(usual, options=options, truth=truth, peers=())
        scenes.append(_stepped(scene, hidden) if page.steps else scene)
    return shown_together(*scenes)
