"""Frames, pausing, stepping back, drawing and exporting, in a window of 1400x820."""

import time
from dataclasses import replace
from itertools import count
from unittest.mock import patch

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import engine
from engine import Run
from engine.charts.overlays import Layer
from engine.core.stopping import StopAt
from engine.worlds.generators import maze
from gui.canvas.cell_layout import GREEDY_ARROWS_FROM
from gui.model.document import State
from gui.widgets import dialogs
from tests.benchmarks.measuring import SEED, large_and_small, ms, open_grid, show, spread, timed
from tests.benchmarks.watching import frames, run_for_ever, watched
from tests.gui.user import LEFT


def until(condition):
    while not condition():
        time.sleep(0.0002)


def flat_out(user, name, world):
    alone = Run(world)
    alone.proceed(StopAt(), 1)
    steps = alone.steps
    usual = 1 / timed(lambda: alone.proceed(StopAt(), 2)) * (alone.steps - steps)
    run_for_ever(user, State(world))
    user.view.zoom(max(GREEDY_ARROWS_FROM / user.view.projection.size, 1))
    frames(user, lambda seconds: seconds > 1)
    steps, began = user.run_state.clock.steps, time.perf_counter()
    seconds = frames(user, lambda seconds: seconds > 6)
    rate = (user.run_state.clock.steps - steps) / (time.perf_counter() - began)
    show(f"frames flat out, {name}, with arrows", spread(seconds))
    show(
        "  rate meanwhile",
        f"{rate / 1e6:.0f} M steps/s, {rate / usual:.0%} of that without a window",
    )
    runner, pauses = user.session.runner, []
    for _ in range(20):
        pauses.append(timed(lambda: (runner.pause(), until(lambda: not runner.take().active))))
        runner.play()
        frames(user, lambda seconds: seconds > 0.1)
    show("  pause", spread(pauses))
    runner.pause()
    user.settle()
    backs = []
    for _ in range(60):
        tick = runner.take().run_state.clock.ticks
        backs.append(
            timed(
                lambda tick=tick: (
                    runner.step_back(),
                    until(lambda: runner.take().run_state.clock.ticks < tick),
                )
            )
        )
        frames(user, lambda seconds: seconds > 0.03)
    show("  one step back", spread(backs))


def strokes(user, name, world):
    run_for_ever(user, State(world))
    frames(user, lambda seconds: seconds > 1)
    side, places = world.shape[0], count()
    QTest.mousePress(user.view.viewport(), LEFT, pos=user.point((side // 2, 1)))

    def move():
        at = next(places)
        QTest.mouseMove(
            user.view.viewport(), user.point((side // 2 + at // side, 1 + at % (side - 2)))
        )

    show(
        f"frames with a stroke each, {name}, running",
        spread(frames(user, lambda seconds: seconds > 3, move)),
    )
    QTest.mouseRelease(user.view.viewport(), LEFT)


def switches(user):
    user.window.model.start_over(State(engine.load_world("cliff")))
    methods, form = iter(engine.METHODS.values()), user.pages.agent.form
    seconds = []
    for method in methods:
        seconds.append(timed(lambda m=method: user.choose(form.controls["method"], m.title)))
        seconds += frames(user, lambda seconds: seconds > 0.15)
    user.choose(form.controls["method"], "Double Q-learning")
    user.choose(user.pages.world_form.moves, "two: left and right")
    seconds += frames(user, lambda seconds: seconds > 0.1 and user.run_state)
    show("frames while changing the method and the moves", spread(seconds))


def exports(user):
    user.window.model.start_over(State(engine.load_world("cliff")))
    user.run_flat_out()
    for text in (
        "World as PNG",
        "World as SVG",
        "Plot as PNG",
        "Plot as SVG",
        "Q-values as CSV",
        "Worksheet as PDF",
        "The Whole Run as GIF",
    ):
        path = user.home / f"{text}.{text[-3:].lower()}"
        with (
            patch.object(dialogs, "ask_path", lambda *_, path=path, **__: path),
            patch.object(dialogs.Sheet, "exec", lambda sheet: True),
        ):
            show(
                f"export, cliff: {text}",
                ms(
                    timed(
                        lambda t=text, p=path: (
                            user.command(t),
                            user.wait(lambda: p.name in user.banner),
                        )
                    )
                ),
            )


def with_marks(user, name, world):
    """A step for each frame, so that every frame has new marks to draw; and then flat out."""
    for layer, settings in (
        (Layer.ESTIMATE, {"method": "q-learning"}),
        (Layer.ESTIMATE, {"method": "sarsa-lambda", "lambda_": 0.9}),
        (Layer.ESTIMATE, {"method": "n-step-sarsa", "n": 16}),
        (Layer.MODEL, {"method": "dyna-q"}),
    ):
        user.window.model.view_state.set_options(layer=layer)
        run_for_ever(user, State(world).with_settings(**settings))
        running = frames(user, lambda seconds: seconds > 2)
        user.session.runner.pause()
        user.settle()
        stepping = frames(user, lambda seconds: seconds > 2, user.session.runner.step)
        show(f"frames of {settings['method']}, {name}, flat out", spread(running))
        show("  a step each", spread(stepping))
    user.window.model.view_state.set_options(layer=Layer.ESTIMATE)


def main():
    with watched() as user:
        for name, world in large_and_small().items():
            flat_out(user, name, world)
            with_marks(user, name, world)
        for side in (100, 256):
            strokes(user, f"{side}x{side}", open_grid(side))
        strokes(
            user,
            f"slippery 100x100 maze {SEED}",
            replace(maze(100, 100, SEED, 0.1), slip=0.2),
        )
        path = user.home / "large.toml"
        engine.save_world(replace(open_grid(256), slip=0.2), path)
        user.give_up_work()
        show(
            "open 256x256 and show it",
            ms(timed(lambda: (user.window.opener.open(path), QApplication.processEvents()))),
        )
        show(
            "frames while that is solved",
            spread(frames(user, lambda _: user.run_state and user.session.snapshot.truth)),
        )
        switches(user)
        exports(user)
