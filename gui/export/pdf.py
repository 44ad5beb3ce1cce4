"""Blocks of rich text and pictures, set on A4 pages so that none is split that could be whole."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

from gui.theme import LIGHT

WIDTH = 660
"""Of the text, in pixels at 96 to the inch."""
_HEIGHT, _FOOT, _GAP = 968, 26, 10
_TEXT, _SMALL_TEXT = 13, 10

Block = str | QImage
"""HTML, or a picture as wide as the text."""


class Section(NamedTuple):
    """It begins a page, and its pages are numbered from 1."""

    footer: str
    blocks: list[Block]


def _font(pixels: int) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    return font


class _Pages:
    """The pages of one section, as they are filled."""

    def __init__(self, writer: QPdfWriter, painter: QPainter, footer: str) -> None:
        self._writer, self._painter, self._footer = writer, painter, footer
        self._top, self._number = 0.0, 1
        self._paint_footer()

    def _paint_footer(self) -> None:
        painter, area = self._painter, QRectF(0, _HEIGHT, WIDTH, _FOOT)
        painter.setFont(_font(_SMALL_TEXT))
        painter.setPen(QColor(LIGHT.muted))
        text = painter.fontMetrics().elidedText(
            self._footer, Qt.TextElideMode.ElideMiddle, WIDTH - 80
        )
        bottom = Qt.AlignmentFlag.AlignBottom
        painter.drawText(area, bottom, text)
        painter.drawText(area, bottom | Qt.AlignmentFlag.AlignRight, f"Page {self._number}")

    def _turn(self) -> None:
        self._writer.newPage()
        self._top, self._number = 0.0, self._number + 1
        self._paint_footer()

    def _make_room(self, height: float) -> None:
        if self._top and self._top + height > _HEIGHT:
            self._turn()

    def add_picture(self, image: QImage) -> None:
        height = WIDTH * image.height() / image.width()
        self._make_room(height)
        self._painter.drawImage(QRectF(0, self._top, WIDTH, height), image)
        self._top += height + _GAP

    def add_text(self, html: str) -> None:
        document = QTextDocument(documentMargin=0)
        document.setDefaultFont(_font(_TEXT))
        document.setUseDesignMetrics(True)
        document.setHtml(html)
        document.setTextWidth(WIDTH)
        height = document.size().height()
        self._make_room(height)
        if height > _HEIGHT:
            document.setPageSize(QSizeF(WIDTH, _HEIGHT))
            for page in range(document.pageCount()):
                self._make_room(_HEIGHT)
                self._paint(document, QRectF(0, page * _HEIGHT, WIDTH, _HEIGHT))
        else:
            self._paint(document, QRectF(0, 0, WIDTH, height))

    def _paint(self, document: QTextDocument, part: QRectF) -> None:
        """In the light look's ink, whatever the window's palette."""
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette = QPalette(QColor(LIGHT.text), QColor(LIGHT.paper))
        context.palette.setColor(QPalette.ColorRole.Text, QColor(LIGHT.text))
        context.clip = part
        self._painter.save()
        self._painter.translate(0, self._top - part.top())
        self._painter.setClipRect(part.adjusted(-2, -1, 2, 1))
        document.documentLayout().draw(self._painter, context)
        self._painter.restore()
        self._top += part.height() + _GAP


def pdf_of(title: str, sections: Iterable[Section]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 16, 18, 16), QPageLayout.Unit.Millimeter)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(writer.width() / WIDTH, writer.width() / WIDTH)
        for number, section in enumerate(sections):
            if number:
                writer.newPage()
            pages = _Pages(writer, painter, section.footer)
            for block in section.blocks:
                if isinstance(block, str):
                    pages.add_text(block)
                else:
                    pages.add_picture(block)
    return bytes(buffer.data().data())
