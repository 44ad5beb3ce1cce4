"""Text in widgets. Users' words must never be taken for markup."""

import html
import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from gui import theme


def tip(text: str) -> str:
    """A tooltip that shows text as it is, and wraps it."""
    return f"<p>{html.escape(text)}</p>".replace("\n", "<br>") if text else ""


def with_cells_unbroken(text: str) -> str:
    """A cell's name, such as [2, 1], stays on one line."""
    return re.sub(r"(?<=[\[(])(\d+,) (?=\d+[\])])", "\\1\N{NO-BREAK SPACE}", text)


def explain(widget: QWidget, name: str, tooltip: str) -> None:
    """Give a control its accessible name and a tooltip that teaches."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tooltip)
    widget.setToolTip(tip(tooltip))


class Note(QLabel):
    """A wrapping sentence that takes no room while it has nothing to say."""

    def __init__(self, text: str = "", muted: bool = False, rich: bool = False) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.setText(text)
        if not text:
            self.hide()

    def say(self, text: str | None) -> None:
        self.setText(text or "")
        self.setVisible(bool(text))


class Complaint(Note):
    """Says what is wrong, next to where it was done."""

    def __init__(self) -> None:
        super().__init__(rich=True)
        self.message = ""

    def say(self, text: str | None) -> None:
        self.message = text or ""
        colour = theme.current().warning
        super().say(text and f'<span style="color: {colour}">{html.escape(text)}</span>')


class Line(QWidget):
    """One line that is cut short if need be, with the whole in its tooltip. It never asks for a layout."""

    def __init__(self, alignment: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        super().__init__()
        self.text, self._alignment = "", alignment | Qt.AlignmentFlag.AlignVCenter
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def say(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setToolTip(tip(text))
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            area = self.rect().adjusted(6, 0, -6, 0)
            text = self.fontMetrics().elidedText(
                self.text, Qt.TextElideMode.ElideRight, area.width()
            )
            painter.setPen(self.palette().color(self.foregroundRole()))
            painter.drawText(area, self._alignment, text)
