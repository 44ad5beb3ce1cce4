"""A world or a chart as a picture for a slide. Its caption says what made it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from engine.charts.chart import Chart
from engine.errors import InputError
from engine.files.disk import atomic_write
from gui.canvas.pictures import height_for, paint_worlds, scenes_of
from gui.canvas.scene import Scene
from gui.plots.plot import Plot
from gui.theme import Theme

WIDTH, HEIGHT = 960, 540
_MARGIN, _TEXT, _SMALL_TEXT = 14, 15, 11
_WEIGHT = 1.25


class Part(NamedTuple):
    """One band of a picture, and how to paint it."""

    paint: Callable[[QPainter, QRectF, Theme], None]
    height: int


def _font(pixels: int, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


def world_part(scenes: Sequence[Scene], tallest: int = HEIGHT + 100) -> Part:
    height = height_for(scenes, _font(_TEXT), WIDTH - 2 * _MARGIN, tallest)
    return Part(
        lambda painter, area, look: paint_worlds(painter, area, scenes, look), round(height) + 4
    )


def chart_part(chart: Chart, height: int = HEIGHT - 70) -> Part:
    """It must be a picture's last part, since Qt's SVG writer leaves its clip on all that follows."""
    if chart.pictures:
        return world_part(scenes_of(chart.pictures))

    def paint(painter: QPainter, area: QRectF, look: Theme) -> None:
        plot = Plot(look, _WEIGHT)
        plot.setFont(painter.font())
        plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        plot.resize(area.size().toSize())
        plot.show()
        plot.show_chart(chart)
        plot.item.layout.activate()
        plot.scene().prepareForPaint()
        plot.scene().render(painter, area, QRectF(plot.rect()))
        plot.hide()
        plot.deleteLater()

    return Part(paint, height)


class Picture(NamedTuple):
    """Bands from top to bottom, between a title and a caption."""

    parts: list[Part]
    caption: str
    look: Theme
    title: str = ""

    @property
    def _bands(self) -> tuple[int, int]:
        """The heights of the title and the caption."""
        room = QRectF(0, 0, WIDTH - 2 * _MARGIN, 1e4)
        caption = QFontMetricsF(_font(_SMALL_TEXT)).boundingRect(
            room, Qt.TextFlag.TextWordWrap, self.caption
        )
        return (34 if self.title else 0), int(caption.height()) + 8

    @property
    def size(self) -> QSize:
        return QSize(
            WIDTH, sum(part.height for part in self.parts) + sum(self._bands) + 2 * _MARGIN
        )

    def paint(self, painter: QPainter) -> None:
        (title, caption), left, width = self._bands, _MARGIN, WIDTH - 2 * _MARGIN
        painter.fillRect(QRect(0, 0, WIDTH, self.size.height()), QColor(self.look.paper))
        painter.setPen(QColor(self.look.text))
        painter.setFont(_font(_TEXT + 5, bold=True))
        painter.drawText(QRectF(left, _MARGIN, width, title), Qt.AlignmentFlag.AlignTop, self.title)
        painter.setPen(QColor(self.look.muted))
        painter.setFont(_font(_SMALL_TEXT))
        flags = Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
        foot = QRectF(left, self.size.height() - _MARGIN - caption, width, caption)
        painter.drawText(foot, flags, self.caption)
        top = _MARGIN + title
        for part in self.parts:
            painter.save()
            painter.setFont(_font(_TEXT))
            part.paint(painter, QRectF(left, top, width, part.height), self.look)
            painter.restore()
            top += part.height

    def image(self, scale: float = 2.0) -> QImage:
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        image.setText("Description", self.caption)
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.paint(painter)
        return image

    def save(self, path: Path) -> None:
        """As PNG or SVG, by the suffix."""
        check_suffix(path)
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if path.suffix.lower() == ".png":
            self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        else:
            svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
            svg.setOutputDevice(buffer)
            svg.setResolution(96)
            svg.setSize(self.size)
            svg.setViewBox(QRect(0, 0, WIDTH, self.size.height()))
            svg.setTitle(self.title or "TD Lab")
            svg.setDescription(self.caption)
            with QPainter(svg) as painter:
                self.paint(painter)
        with atomic_write(path) as file:
            file.write(buffer.data().data())


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"{path}: a picture's name must end in .png or .svg.")
