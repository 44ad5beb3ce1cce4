"""A seeded user who does anything, in any order, at full speed.

python -m tests.gui.random_user 100000
"""

import faulthandler
import gc
import logging
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from random import Random
from unittest.mock import patch

import psutil
from PySide6.QtCore import QCoreApplication, QEvent, Qt, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QSlider,
)

import engine
from engine.runner.runner import Runner
from gui.model.jobs import Waiter
from gui.widgets import dialogs
from tests.gui.user import LEFT, PLAIN, RIGHT, SHIFT, User

TYPED = (
    "0",
    "1",
    "2",
    "3",
    "7",
    "12",
    "0.3",
    "0.99",
    "-1",
    "-100",
    "1e3",
    "",
    "nan",
    "many",
    "1, 2",
    "left",
    "A",
)
KEYS = [
    Qt.Key[f"Key_{name}"]
    for name in ("Up", "Down", "Left", "Right", "Return", "Escape", "Home", "1", "2")
]
SLOW = (
    "GIF",
    "PNG",
    "SVG",
    "PDF",
    "Picture",
    "Gallery",
    "Presentation",
    "Shortcuts",
    "Light",
    "Dark",
    "system",
)
LEFT_OUT = ("Quit", "About")


def commands(menu):
    """Some menus fill themselves as they open."""
    for action in menu.actions():
        if not action.isEnabled():
            continue
        if inner := action.menu():
            if inner.isEmpty():
                inner.aboutToShow.emit()
            yield from commands(inner)
        else:
            yield action


class RandomUser:
    def __init__(self, home, seed):
        self.random, self.home, self.user = Random(seed), home, User(home)
        self.failures, self.done = [], Counter()
        self.files = [*engine.built_in_worlds().values(), *engine.built_in_lessons()]

    def _ask(self, parent, text, answers, cancel=""):
        return self.random.choice([*answers, *answers, None])

    def _ask_path(self, parent, title, kinds, start, saving):
        if saving:
            return self.home / f"{self.random.randrange(3)}{start.suffix}"
        return self.random.choice([*self.files, *sorted(self.home.glob("?.*"))])

    def _sheet(self, sheet):
        self._operate(sheet)
        sheet.accept() if self.random.random() < 0.7 else sheet.reject()
        return sheet.result()

    def _operate(self, parent):
        kinds = (QAbstractButton, QComboBox, QLineEdit, QSlider)
        shown = [
            w
            for kind in kinds
            for w in parent.findChildren(kind)
            if w.isVisibleTo(parent) and w.isEnabled()
        ]
        control = self.random.choice(shown) if shown else None
        if isinstance(control, QComboBox):
            place = self.random.randrange(control.count())
            if control.model().flags(control.model().index(place, 0)) & Qt.ItemFlag.ItemIsEnabled:
                self.user.choose(control, control.itemText(place))
        elif isinstance(control, QLineEdit):
            self.user.type_into(control, self.random.choice(TYPED))
        elif isinstance(control, QSlider):
            control.setValue(self.random.randint(control.minimum(), control.maximum()))
        elif control and not (hasattr(control, "menu") and control.menu()):
            control.click()

    def draw(self):
        view = self.random.choice(self.user.pages.views).viewport()
        points = [view.rect().topLeft() for _ in range(self.random.randint(1, 3))]
        for point in points:
            point.setX(self.random.randint(1, view.width()))
            point.setY(self.random.randint(1, view.height()))
        button, modifiers = (
            self.random.choice([LEFT, LEFT, RIGHT]),
            self.random.choice([PLAIN, PLAIN, SHIFT]),
        )
        if self.user.window.editor.for_graphs.has_graph:
            # Mostly on its states, which a blind click would miss.
            frame = self.user.view.painting.frame
            for place in range(len(points)):
                if self.random.random() < 0.7:
                    state = self.random.randrange(frame.scene.world.state_count)
                    points[place] = frame.locate(state).toPoint()
        QTest.mousePress(view, button, modifiers, points[0])
        for point in points[1:]:
            QTest.mouseMove(view, point)
        QTest.mouseRelease(view, button, modifiers, points[-1])

    def menu(self):
        actions = [
            a
            for a in commands(self.user.window.menuBar())
            if a.text() and a.isEnabled() and not a.menu()
        ]
        action = self.random.choice(actions)
        rare = any(word in action.text() for word in SLOW) and self.random.random() < 0.97
        if not rare and not any(word in action.text() for word in LEFT_OUT):
            action.trigger()

    def control(self):
        self._operate(self.user.window)

    def run(self):
        running = self.user.window.running
        running.speed.choose(self.random.randrange(16))
        self.user.window.model.send(
            getattr(
                Runner,
                self.random.choice(["play", "play", "step", "episode", "step_back", "pause"]),
            )
        )

    def undo(self):
        stack = self.user.document.undo_stack
        stack.setIndex(stack.index() + self.random.choice([-3, -1, -1, 1]))

    def seek(self):
        self.user.click_plot(self.random.random() * self.user.pages.timeline.plot.ranges[0][1])

    def key(self):
        QTest.keyClick(self.user.view, self.random.choice(KEYS), self.random.choice([PLAIN, SHIFT]))

    def lesson(self):
        """A key or a click in the player, if that is up."""
        player = self.user.window.stage.player
        if player.isVisible():
            QTest.keyClick(player, self.random.choice([*KEYS, Qt.Key.Key_Right, Qt.Key.Key_S]))
            if player.picture.target.isVisible():
                QTest.mouseClick(player.picture.target.viewport(), LEFT)

    def open(self):
        self.user.window.opener.ask_open()

    def cancel(self):
        for waiter in self.user.window.findChildren(Waiter):
            waiter.job.cancel()

    def close(self):
        if self.user.window.close():
            self.user.leave()
            self.user = User(self.home)

    def act(self, count, report=lambda number: None):
        weights = {
            self.draw: 250,
            self.menu: 200,
            self.lesson: 60,
            self.control: 200,
            self.run: 150,
            self.undo: 70,
            self.seek: 50,
            self.key: 50,
            self.open: 15,
            self.cancel: 14,
            self.close: 1,
        }
        handler = logging.Handler(logging.ERROR)
        handler.emit = lambda record: self.failures.append(logging.Formatter().format(record))
        with ExitStack() as stack:
            for owner, name, stand_in in (
                (dialogs, "ask", self._ask),
                (dialogs, "ask_path", self._ask_path),
                (dialogs.Sheet, "exec", lambda sheet: self._sheet(sheet)),
                (QInputDialog, "getMultiLineText", lambda *_: ("A note", True)),
                (QInputDialog, "getDouble", lambda *_: (1.0, True)),
                (logging.root, "handlers", [handler]),
                (sys, "excepthook", lambda *error: logging.error("A slot raised", exc_info=error)),
            ):
                stack.enter_context(patch.object(owner, name, stand_in))
            for number in range(1, count + 1):
                (action,) = self.random.choices(list(weights), list(weights.values()))
                action()
                self.done[action.__name__] += 1
                QApplication.processEvents()
                for dialog in self.user.window.findChildren(QDialog):
                    if isinstance(dialog, QMessageBox) or self.random.random() < 0.05:
                        dialog.close()
                QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
                if number % 500 == 0:
                    gc.collect()
                report(number)
            self.user.leave()


def main(count, seed):
    app = QApplication([])
    qInstallMessageHandler(lambda kind, context, text: "This plugin" in text or print(text))
    gc.disable()
    began = time.perf_counter()

    def report(number):
        faulthandler.dump_traceback_later(60, exit=True)
        if number % (count // 20) == 0:
            megabytes = psutil.Process().memory_info().rss / 1e6
            print(
                f"{number:,} actions, {time.perf_counter() - began:.0f} s, {megabytes:.0f} MB, "
                f"{threading.active_count()} threads, {len(app.allWidgets())} widgets, "
                f"{len(monkey.failures)} failures",
                flush=True,
            )

    with tempfile.TemporaryDirectory() as home:
        monkey = RandomUser(Path(home), seed)
        monkey.act(count, report)
    time.sleep(1)
    print(
        *list(dict.fromkeys(monkey.failures))[:8],
        dict(monkey.done),
        f"{threading.active_count() - 1} threads left",
        sep="\n",
    )
    return bool(monkey.failures or threading.active_count() > 1)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0))
