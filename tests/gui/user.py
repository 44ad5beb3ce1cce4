"""Someone at the window, with a mouse and a keyboard."""

import time

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QAction, QColor, QImage, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from gui import application, theme
from gui.window import MainWindow
from tests.support import wait_for

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN, SHIFT, CTRL = (
    Qt.KeyboardModifier[name] for name in ("NoModifier", "ShiftModifier", "ControlModifier")
)


def spin():
    QApplication.processEvents()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    time.sleep(0.001)


def pixels(picture):
    """Rows by columns by (red, green, blue), of a widget or an image."""
    image = picture if isinstance(picture, QImage) else picture.grab().toImage()
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return (
        np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
    )


def words(label):
    """What can be read in a label."""
    if not label.isVisible():
        return ""
    return QTextDocumentFragment.fromHtml(label.text()).toPlainText()


def count_of(colour, area, within=24):
    return int((np.abs(area - QColor(colour).getRgb()[:3]).max(axis=-1) <= within).sum())


def contrast(one, other):
    """As WCAG defines it."""
    darker, lighter = sorted(theme.luminance(QColor(colour)) + 0.05 for colour in (one, other))
    return lighter / darker


class User:
    def __init__(self, home, size=(1280, 650)):
        application.prepare(QApplication.instance())
        self.window = MainWindow(home)
        self.window.resize(*size)
        self.window.show()
        QTest.qWaitForWindowActive(self.window)
        self.window.session.start()
        self.pages, self.document, self.session = (
            self.window.pages,
            self.window.document,
            self.window.session,
        )
        self.view = self.pages.world_panel.view

    def give_up_work(self):
        """So that nothing is asked about before the next Open or Quit."""
        self.document.undo_stack.setClean()
        if run := self.session.unsaved_run:
            self.session.mark_saved(run.history)

    def leave(self):
        self.give_up_work()
        self.window.close()
        self.window.deleteLater()
        spin()

    @property
    def world(self):
        return self.document.current.world

    @property
    def run_state(self):
        return self.session.run_state

    @property
    def banner(self):
        return self.pages.banner.text

    def wait(self, condition):
        return wait_for(condition, spin)

    def settle(self):
        """Until the engines have done all that was asked, and the window shows it."""

        def is_still():
            engines = [(self.session.runner, self.session.snapshot, self.document.state.setup)]
            engines += [
                (run.runner, run.snapshot, run.setup) for run in self.window.model.comparison.runs
            ]
            return not self.pages.is_behind and all(
                not (runner.is_busy or shown.active or shown.preparing)
                and shown.setup is setup
                and runner.take().run_state is shown.run_state
                for runner, shown, setup in engines
            )

        self.wait(is_still)
        spin()

    def truth(self):
        self.settle()
        self.wait(
            lambda: (
                (found := self.session.snapshot.evaluation) and found.task is self.run_state.task
            )
        )
        return self.session.snapshot.truth

    def command(self, text):
        """Choose a menu entry."""
        actions = self.window.findChildren(QAction)
        next(a for a in actions if a.text().replace("&", "").rstrip("…") == text).trigger()

    def press(self, key, modifiers=PLAIN):
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)
        QTest.keyClick(QApplication.focusWidget() or self.view, key, modifiers)

    def type_into(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def choose(self, choice, title):
        choice.setCurrentIndex(choice.findText(title))
        choice.activated.emit(choice.currentIndex())

    def point(self, place):
        """The middle of a cell, or a place given with fractions."""
        row, column = (at + 0.5 * isinstance(at, int) for at in place)
        return self.view.projection.point(row, column).toPoint()

    def drag(self, *places, tool=None, button=LEFT, modifiers=PLAIN):
        if tool:
            self.pick(tool)
        surface = self.view.viewport()
        QTest.mousePress(surface, button, modifiers, self.point(places[0]))
        for place in places[1:]:
            QTest.mouseMove(surface, self.point(place))
        QTest.mouseRelease(surface, button, modifiers, self.point(places[-1]))

    def pick(self, tool):
        """By its button or, if that is folded away, from the menu of the others."""
        palette = self.pages.tools
        if palette.button_for(tool).isVisible():
            QTest.mouseClick(palette.button_for(tool), LEFT)
        else:
            next(a for a in palette.more.menu().actions() if a.text() == tool).trigger()

    def click_plot(self, x):
        plot = self.pages.timeline.plot
        (left, right), area = plot.ranges[0], plot.box.sceneBoundingRect()
        at = QPoint(
            round(area.left() + (x - left) / (right - left) * area.width()),
            round(area.center().y()),
        )
        QTest.mouseClick(plot.viewport(), LEFT, pos=at)

    def run_flat_out(self):
        self.window.running.speed.choose(99)
        self.settle()
        self.window.running.run.trigger()
        self.settle()

    def complaint(self):
        """The text of the message box that is up, which it then closes."""
        box = self.wait(
            lambda: next((b for b in self.window.findChildren(QMessageBox) if b.isVisible()), None)
        )
        text = box.text()
        box.close()
        return text
