"""Worksheets as two PDFs: one to hand out, and its key."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from engine.files.disk import atomic_write, check_writable
from engine.notation.symbols import Notation
from engine.runs.state import RunState
from engine.wording import counted
from engine.worksheets.request import Request, in_words
from engine.worksheets.sheet import Worksheet
from engine.worlds.world import World
from gui.canvas.pictures import height_for, paint_worlds
from gui.canvas.scene import Scene
from gui.export.pdf import WIDTH, Section, pdf_of
from gui.export.worksheet_text import key_blocks, sheet_blocks, sheet_heading
from gui.panels.typesetting import symbols_html
from gui.theme import LIGHT

_TALLEST_PICTURE, _PICTURE_TEXT = 240, 13
_SHARPNESS = 3


def key_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}-key.pdf")


def world_image(world: World) -> QImage:
    """With its rulers, and without values or arrows, which would give answers away."""
    scenes, font = [Scene(world)], QFont()
    font.setPixelSize(_PICTURE_TEXT)
    height = round(height_for(scenes, font, WIDTH, _TALLEST_PICTURE)) + 4
    image = QImage(WIDTH * _SHARPNESS, height * _SHARPNESS, QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.paper))
    with QPainter(image) as painter:
        painter.scale(_SHARPNESS, _SHARPNESS)
        painter.setFont(font)
        paint_worlds(painter, QRectF(0, 0, WIDTH, height), scenes, LIGHT)
    return image


class Printing(NamedTuple):
    """Sheets, with what they were made from. `caption` is that of the run."""

    sheets: Sequence[Worksheet]
    run_state: RunState
    request: Request
    notation: Notation
    caption: str

    def _title(self, sheet: Worksheet, kind: str) -> str:
        return f"{f'{kind} {sheet.letter}'.strip()}: {self.run_state.method.title}"

    def _footer(self, title: str) -> str:
        return ". ".join(filter(None, [title, self.run_state.world.name]))

    def handouts(self) -> Iterator[Section]:
        run_state, picture = self.run_state, world_image(self.run_state.world)
        equation = symbols_html(run_state.method.equation(run_state.settings, self.notation), LIGHT)
        for sheet in self.sheets:
            title = self._title(sheet, "Worksheet")
            blocks = sheet_blocks(sheet, equation)
            yield Section(self._footer(title), [sheet_heading(title), picture, *blocks])

    def keys(self) -> Iterator[Section]:
        request = self.request
        asked = [
            counted(request.questions, "question"),
            f"with {in_words(request.kinds)}" if request.kinds else "",
            "round numbers" if request.round_numbers else "the run's numbers",
            f"seed {request.seed}",
        ]
        origin = f"Asked for: {', '.join(filter(None, asked))}. From the run: {self.caption}"
        for sheet in self.sheets:
            title = self._title(sheet, "Key to worksheet")
            yield Section(self._footer(title), [*key_blocks(sheet, title, origin)])

    def write(self, path: Path, report: Callable[[], object] = lambda: None) -> None:
        """Neither file is touched until both are ready. `report` is called for each variant."""

        def reported(sections: Iterator[Section]) -> Iterator[Section]:
            for section in sections:
                report()
                yield section

        title = self.run_state.method.title
        files = {
            path: pdf_of(f"Worksheet: {title}", reported(self.handouts())),
            key_path(path): pdf_of(f"Key: {title}", reported(self.keys())),
        }
        for target in files:
            check_writable(target)
        for target, data in files.items():
            with atomic_write(target) as file:
                file.write(data)
