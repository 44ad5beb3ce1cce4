"""A few sentences in Markdown. They can load nothing, and lead nowhere."""

import math
import re

from PySide6.QtCore import QSize
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QPainter,
    QPaintEvent,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui.widgets.text import with_cells_unbroken

_Feature = QTextDocument.MarkdownFeature
_OBJECT = "\N{OBJECT REPLACEMENT CHARACTER}"


def document_of(markdown: str) -> QTextDocument:
    """A line break stays one. Images are taken out before anything is laid out, which would load them."""
    document = QTextDocument()
    document.setLayoutEnabled(False)
    broken = re.sub(r"(?<=\S) *\n(?=\S)", "  \n", with_cells_unbroken(markdown))
    document.setMarkdown(broken, _Feature.MarkdownDialectCommonMark | _Feature.MarkdownNoHTML)
    cursor = QTextCursor(document)
    for place in reversed(range(document.characterCount())):
        if document.characterAt(place) == _OBJECT:
            cursor.setPosition(place)
            cursor.deleteChar()
    document.setDocumentMargin(0)
    document.setIndentWidth(24)
    document.setLayoutEnabled(True)
    return document


class Prose(QWidget):
    """It wraps, and takes no room while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self._document = QTextDocument()
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.hide()

    @property
    def text(self) -> str:
        return self._document.toPlainText()

    def say(self, markdown: str) -> None:
        self._document = document_of(markdown)
        self.setAccessibleName(self.text)
        self.setVisible(bool(markdown))
        self.updateGeometry()
        self.update()

    def _at_width(self, width: int) -> QTextDocument:
        self._document.setDefaultFont(self.font())
        self._document.setTextWidth(width)
        return self._document

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._at_width(width).size().height())

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette = self.palette()
        with QPainter(self) as painter:
            self._at_width(self.width()).documentLayout().draw(painter, context)
