"""The list of methods: the common ones at once, and all of them by the book's chapters."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QMenu

from engine.methods import METHODS
from engine.methods.common.method import Chapter, Method
from engine.settings.options import SETTINGS
from gui.widgets.fields import Choice
from gui.widgets.text import tip


class MethodChoice(Choice):
    """It opens as a menu, which has room for a line on each method."""

    def __init__(self, is_offered: Callable[[Method], bool] = lambda method: True) -> None:
        self._methods = [method for method in METHODS.values() if is_offered(method)]
        titles = {method.name: method.title for method in self._methods}
        super().__init__("Method", SETTINGS["method"].description, titles)
        self.menu = QMenu(self)

    def _list(self, menu: QMenu, methods: list[Method]) -> None:
        menu.setToolTipsVisible(True)
        for method in methods:
            # A menu sets what follows a tab in a column of its own.
            entry = menu.addAction(f"{method.title}\t{method.gist}")
            entry.setToolTip(tip(method.summary))
            entry.setCheckable(method.name == self.value())
            entry.setChecked(method.name == self.value())
            entry.triggered.connect(partial(self._pick, method.name))

    def _pick(self, name: str, checked: bool = False) -> None:
        self.show_value(name)
        self.entered.emit(name)

    def showPopup(self) -> None:
        self.menu.deleteLater()
        self.menu = QMenu(self)
        self._list(self.menu, [method for method in self._methods if method.is_common])
        self.menu.addSeparator()
        self.menu.addAction("All, by Sutton and Barto's chapters").setEnabled(False)
        for chapter in Chapter:
            if methods := [method for method in self._methods if method.chapter is chapter]:
                submenu = self.menu.addMenu(chapter.value)
                self._list(submenu, methods)
                font = QFont(submenu.font())
                font.setBold(METHODS[self.value()].chapter is chapter)
                submenu.menuAction().setFont(font)
        corner = self.rect().bottomRight() - QPoint(self.menu.sizeHint().width(), 0)
        self.menu.popup(self.mapToGlobal(corner))
