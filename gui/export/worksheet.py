"""The next few updates as a worksheet to print, with the answer key on a page of its own."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF, QUrl
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter, QTextDocument

from engine.explain.worksheets import worksheet
from engine.files.disk import atomic_write
from engine.notation.symbols import Notation
from engine.runs.state import RunState
from gui.canvas.scene import Scene
from gui.export.pictures import Picture, world_part
from gui.panels.typesetting import sums_html, symbols_html, table_html
from gui.theme import LIGHT

_BLANKS = "target ______________ &nbsp;&nbsp; new value ______________"


def worksheet_html(
    start: RunState, updates: Sequence[RunState], notation: Notation, caption: str
) -> str:
    sheet, method = worksheet(updates), start.method
    rule = symbols_html(method.equation(start.settings, notation), LIGHT)
    questions = [f"<li>{escape(item.question)}<br><br>{_BLANKS}<br></li>" for item in sheet.items]
    answers = [
        f"<li>{escape(item.question)}{sums_html(item.sums, LIGHT)}<br></li>" for item in sheet.items
    ]
    return (
        f"<h2>Worksheet: {escape(method.title)}</h2><p>Name: ______________________________</p>"
        f'<p><img src="world" width="520"></p><p>{rule}</p><p>{escape(sheet.instructions)}</p>'
        f"{table_html(sheet.table, LIGHT)}<ol>{''.join(questions)}</ol>"
        f'<h2 style="page-break-before: always">Answer key</h2><ol>{"".join(answers)}</ol>'
        f"<p><small>{escape(caption)}</small></p>"
    )


def write_worksheet(
    path: Path, start: RunState, updates: Sequence[RunState], notation: Notation, caption: str
) -> None:
    picture = Picture([world_part([Scene(start.world, start)], 420)], caption, LIGHT)
    page, buffer = QTextDocument(), QBuffer()
    page.addResource(QTextDocument.ResourceType.ImageResource.value, QUrl("world"), picture.image())
    page.setHtml(worksheet_html(start, updates, notation, caption))
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(caption)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 16, 18, 24), QPageLayout.Unit.Millimeter)
    page.setPageSize(QSizeF(writer.pageLayout().paintRectPixels(96).size()))
    page.print_(writer)
    with atomic_write(path) as file:
        file.write(buffer.data().data())
