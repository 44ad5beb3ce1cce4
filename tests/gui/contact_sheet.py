"""Every screen of the window, as pictures to look at. It needs no display.

python -m tests.gui.contact_sheet FOLDER [WORD ...]

Each screen is written by itself, and those of one size and look together as `sheet-....png`. With
words, only the screens whose names have them all are made.
"""

import gc
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw
from PySide6.QtWidgets import QApplication

import engine
from engine.charts.overlays import Layer
from engine.core.stopping import StopAt, Watch
from engine.mdp.table import Happened
from engine.runner.commands import Until
from engine.worlds.generators import maze
from engine.worlds.grid import Kind
from gui.canvas.scene import Options
from gui.model.document import State
from gui.model.view_state import Detail, Page
from tests.gui.user import User, spin
from tests.support import ROOT

# The screen's pixels, its scale, and whether it is presented.
SIZES = {
    "1280x650": ((1280, 650), 1, False),
    "1920x1080": ((1920, 1080), 1, False),
    "2x": ((2880, 1640), 2, False),
    "F5": ((1920, 1080), 1, True),
}
LOOKS = "Light", "Dark"
_THUMBNAIL = 640


def start(user, world, **settings):
    user.give_up_work()
    world = engine.load_world(world) if isinstance(world, str) else world
    user.window.model.start_over(State(world).with_settings(**settings))
    user.truth()


def go(user, **counts):
    user.window.model.send(lambda runner: runner.seek(StopAt(**counts)))
    user.settle()


def learn(user, steps=3):
    user.run_flat_out()
    for _ in range(steps):
        user.command("Step")


def first_fall(user):
    start(user, "cliff")
    user.session.runner.run_until(Until("a fall", Watch(happened=Happened.FELL.value)))


def learned(world, steps=3, options=None, **settings):
    def show(user):
        start(user, world() if callable(world) else world, **settings)
        user.window.model.view_state.set_options(**options or {})
        learn(user, steps)

    return show


def after(ticks, world, **settings):
    def show(user):
        start(user, world, **settings)
        go(user, ticks=ticks)

    return show


def quiz(user):
    learned("cliff", method="sarsa", episodes=60)(user)
    user.settle()
    user.pages.details.quiz.click()
    user.command("Step")


def pseudocode(user):
    learned("cliff", method="double-q", episodes=300)(user)
    user.window.model.view_state.set_detail(Detail.DIAGRAM, False)
    user.window.model.view_state.set_detail(Detail.PSEUDOCODE, True)


def changed_world(user):
    learned("cliff", 0, episodes=200)(user)
    user.document.edit_world("", replace(user.world, slip=0.1))
    learn(user)
    user.wait(lambda: len(user.session.snapshot.progress.past_truths) == 2)


def blocked_maze(user):
    learned("dyna-maze", 0, {"layer": Layer.MODEL}, method="dyna-q", episodes=3)(user)
    cells = user.world.cells.copy()
    cells[3, 7], cells[1, 2] = Kind.WALL, Kind.FLOOR
    user.document.edit_world("", replace(user.world, cells=cells))
    user.settle()
    user.command("Step")


def side_by_side(user):
    start(user, "cliff")
    user.window.model.view_state.set_page(Page.SIDE_BY_SIDE)
    user.window.model.view_state.set_options(greedy_path=True)
    user.settle()
    learn(user)


def figure(lesson, number=0):
    def show(user):
        user.give_up_work()
        user.window.opener.open(engine.built_in_lessons()[lesson - 1])
        player = user.window.stage.player
        player.open_at(number)
        if player.is_asking:
            player.go_on()
        user.wait(lambda: not player.picture.is_busy)

    return show


OVERLAYS = {"greedy_path": True, "optimal_route": True, "not_optimal": True}
(QUEUE,) = engine.METHODS["prioritized-sweeping"].overlays
SCREENS = {
    "first": lambda user: start(user, "cliff"),
    "fall": first_fall,
    "cliff": learned("cliff"),
    "windy": learned("windy", 6),
    "maze-30": learned(lambda: maze(30, 30, 1, 0.1), 20),
    "maze-100": learned(lambda: maze(100, 100, 1, 0.2), 20, episodes=3000),
    "overlays": learned("cliff", options=OVERLAYS, episodes=60),
    "wedges": learned("grid-4x3", options={"wedges": True}, method="expected-sarsa", episodes=500),
    "kings": learned("windy-king"),
    "both-tables": learned("cliff", options={"layer": Layer.TABLES}, method="double-q"),
    "prediction": learned("cliff", method="td"),
    "monte-carlo": after(700, "frozen-lake", method="mc-control"),
    "sweep": after(25, "grid-4x3", method="value-iteration"),
    "traces": after(25, "windy", method="sarsa-lambda", lambda_=0.8),
    "n-step": after(29, "cliff", method="n-step-sarsa", n=4, gamma=0.9, alpha=0.5, seed=1),
    "tree": learned("cliff", 9, method="tree-backup", n=3, episodes=30),
    "imagined": learned("dyna-maze", 3, method="dyna-q-plus", episodes=2),
    "model": blocked_maze,
    "queue": learned("cliff", 2, {"layer": QUEUE}, method="prioritized-sweeping", episodes=3),
    "softmax": learned("cliff", 4, method="expected-sarsa", temperature=2.0, episodes=60),
    "rollout": after(2, "dyna-maze", method="rollout", simulations=100),
    "graph": learned("maximization-bias", episodes=50),
    "robot": after(300, "recycling-robot"),
    "walk-19": learned("random-walk-19"),
    "gambler": learned("gambler", 50),
    "quiz": quiz,
    "pseudocode": pseudocode,
    "changed-world": changed_world,
    "side-by-side": side_by_side,
    "figure-curves": figure(9, 3),
    "figure-worlds": figure(9, 1),
    "figure-ramp": figure(4, 2),
}


def show(user, name):
    """Bring the window to a screen, from the way that it first looks."""
    view_state = user.window.model.view_state
    view_state.set_options(**vars(Options()))
    for detail in Detail:
        view_state.set_detail(detail, detail is Detail.DIAGRAM)
    user.session.set_quiz(False)
    SCREENS[name](user)
    user.truth()
    user.wait(lambda: user.session.glide == 1)
    user.settle()
    for _ in range(25):
        spin()


def _photograph(folder, size, words):
    (width, height), scale, presented = SIZES[size]
    app = QApplication([])
    gc.disable()
    for look in LOOKS:
        names = [name for name in SCREENS if all(word in f"{size}-{look}-{name}" for word in words)]
        if not names:
            continue
        with tempfile.TemporaryDirectory() as home:
            user = User(Path(home), (width // scale, height // scale))
            user.command(look)
            if presented:
                user.command("Presentation Mode")
            paths = [folder / f"{size}-{look}-{name}.png" for name in names]
            for name, path in zip(names, paths, strict=True):
                show(user, name)
                user.window.grab().save(str(path))
            user.leave()
        _sheet(paths, names).save(folder / f"sheet-{size}-{look}.png")
    app.quit()


def _sheet(paths, names):
    pictures = [Image.open(path).convert("RGB") for path in paths]
    height = _THUMBNAIL * pictures[0].height // pictures[0].width + 20
    sheet = Image.new("RGB", (3 * (_THUMBNAIL + 8), -(-len(paths) // 3) * height), "grey")
    for number, (picture, name) in enumerate(zip(pictures, names, strict=True)):
        left, top = number % 3 * (_THUMBNAIL + 8), number // 3 * height
        sheet.paste(
            picture.resize((_THUMBNAIL, height - 20), Image.Resampling.LANCZOS), (left, top + 18)
        )
        ImageDraw.Draw(sheet).text((left + 2, top + 4), name, "white")
    return sheet


def main(folder, *words):
    """Each size needs a process of its own, whose screen has that size."""
    folder = Path(folder).resolve()
    if size := os.environ.get("CONTACT_SHEET_SIZE"):
        _photograph(folder, size, words)
        return
    folder.mkdir(parents=True, exist_ok=True)
    for size, ((width, height), scale, _) in SIZES.items():
        screen = {"name": size, "x": 0, "y": 0, "width": width, "height": height}
        (folder / "screen.json").write_text(json.dumps({"screens": [screen]}), "utf-8")
        own = {
            "CONTACT_SHEET_SIZE": size,
            "QT_SCALE_FACTOR": str(scale),
            "QT_QPA_PLATFORM": "offscreen:configfile=screen.json",
            "PYTHONPATH": str(ROOT),
        }
        command = [sys.executable, "-m", __spec__.name, folder, *words]
        subprocess.run(command, check=True, cwd=folder, env=os.environ | own)
    (folder / "screen.json").unlink()


if __name__ == "__main__":
    main(*sys.argv[1:])
