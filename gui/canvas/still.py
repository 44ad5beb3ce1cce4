"""Worlds to be looked at, and not edited."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui import theme
from gui.canvas.pictures import paint_worlds
from gui.canvas.scene import Scene
from gui.canvas.sprites import SpriteStamper


class WorldsPicture(QWidget):
    """Some worlds with their titles and one key, as large as they fit."""

    def __init__(self) -> None:
        super().__init__()
        self.scenes: Sequence[Scene] = ()
        self._stamper = SpriteStamper()

    def show_scenes(self, scenes: Sequence[Scene]) -> None:
        self.scenes = scenes
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.current().paper))
            paint_worlds(painter, QRectF(self.rect()), self.scenes, theme.current(), self._stamper)
