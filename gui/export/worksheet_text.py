"""A worksheet and its key as blocks of rich text. All that comes from a sheet is escaped."""

import math
from collections.abc import Sequence
from html import escape

from engine.worksheets.request import in_words
from engine.worksheets.sheet import SEPARATOR, Cells, Part, Question, Worksheet
from gui.panels.typesetting import sums_html
from gui.theme import LIGHT

_BLANK = "_" * 12
_LONGEST_UNBROKEN = 24
_MOST_ROWS = 6
_CHARACTERS_ACROSS = 100
"""About as many as fit the page, counting a cell's padding as three."""


def _grid(rows: Cells, align: str = "center") -> str:
    def cell(text: str, is_heading: bool) -> str:
        shade = ' bgcolor="#f0f0f0"' if is_heading else ""
        is_long = len(text) > _LONGEST_UNBROKEN
        # A list breaks between its items.
        items = [item.replace(" ", "&nbsp;") for item in map(escape, text.split(SEPARATOR))]
        html = SEPARATOR.join(items) if len(items) > 1 else escape(text)
        style = f"padding: 2px 9px; white-space: {'pre-wrap' if is_long else 'pre'}"
        return f'<td align="{"left" if is_long else align}" style="{style}"{shade}>{html}</td>'

    lines = [
        "".join(cell(text, not (down and across)) for across, text in enumerate(row))
        for down, row in enumerate(rows)
    ]
    style = "border-collapse: collapse; border-color: #999; border-style: solid"
    return f'<table border="1" style="{style}"><tr>{"</tr><tr>".join(lines)}</tr></table>'


def _width(rows: Cells) -> int:
    return sum(max(map(len, column)) + 3 for column in zip(*rows, strict=True))


def _folded(rows: Cells) -> list[Cells]:
    """A table that is too wide for the page, in pieces that each repeat its first column."""
    pieces, first = [], 1
    for last in range(2, len(rows[0])):
        if _width([[row[0], *row[first : last + 1]] for row in rows]) > _CHARACTERS_ACROSS:
            pieces.append([[row[0], *row[first:last]] for row in rows])
            first = last
    return [*pieces, [[row[0], *row[first:]] for row in rows]]


def _tables(tables: Sequence[Cells]) -> list[str]:
    """Side by side, if they fit. So are the halves of one that is tall."""
    head, *body = tables[0]
    if len(tables) == 1 and len(body) > _MOST_ROWS and 2 * _width(tables[0]) <= _CHARACTERS_ACROSS:
        half = math.ceil(len(body) / 2)
        tables = [[head, *body[:half]], [head, *body[half:]]]
    if len(tables) > 1 and sum(map(_width, tables)) <= _CHARACTERS_ACROSS:
        cells = "".join(f'<td style="padding-right: 14px">{_grid(rows)}</td>' for rows in tables)
        return [f"<table><tr>{cells}</tr></table>"]
    return [_grid(piece) for rows in tables for piece in _folded(rows)]


def _numbered(number: int, html: str) -> str:
    return (
        f'<table width="100%" cellspacing="0"><tr><td width="28"><b>{number}.</b></td>'
        f"<td>{html}</td></tr></table>"
    )


def _posed(question: Question) -> str:
    facts = f" &nbsp;({escape('; '.join(question.facts))})" if question.facts else ""
    return escape(question.text) + facts


def _asked(question: Question) -> str:
    outcomes = _grid(question.outcomes, "left") if question.outcomes else ""
    blanks = " &nbsp; ".join(
        f"{escape(name)} {_BLANK}".replace(" ", "&nbsp;") for name in question.blanks
    )
    return (
        f'{_posed(question)}{outcomes}<p style="margin-top: 14px; line-height: 170%">{blanks}</p>'
    )


def _answered(question: Question) -> str:
    kinds = f" &nbsp; <i>{in_words(question.kinds)}</i>" if question.kinds else ""
    return f"<b>{_posed(question)}</b>{kinds}{sums_html(question.sums, LIGHT)}"


def _opening(part: Part) -> str:
    if not part.title:
        return ""
    tables = _tables([part.steps]) if part.steps else []
    gap = '<p style="font-size: 7px; margin: 0">&nbsp;</p>'
    return f"<b>{part.title}</b>{gap.join(tables)}{gap}"


def _questions(sheet: Worksheet, is_key: bool) -> list[str]:
    """A part's opening stays with its first question."""
    blocks: list[str] = []
    for part in sheet.parts:
        for place, question in enumerate(part.questions):
            body = _answered(question) if is_key else _asked(question)
            blocks.append(("" if place else _opening(part)) + _numbered(len(blocks) + 1, body))
    return blocks


def _heading(title: str, beside: str) -> str:
    return (
        f'<table width="100%"><tr><td style="font-size: 19px"><b>{escape(title)}</b></td>'
        f'<td align="right" valign="bottom" style="white-space: pre">{beside}</td></tr></table>'
    )


def _facts(sheet: Worksheet) -> str:
    return f"<b>{escape(', '.join(sheet.facts))}.</b>"


def sheet_heading(title: str) -> str:
    return _heading(title, f"Name {_BLANK * 2}")


def sheet_blocks(sheet: Worksheet, equation: str) -> list[str]:
    """All that follows the picture. The equation is HTML."""
    rules = escape(" ".join(sheet.rules))
    first, *others = _tables(sheet.tables)
    return [
        equation,
        f"{_facts(sheet)} {rules}",
        f"The estimates to start from:{first}",
        *others,
        *_questions(sheet, is_key=False),
    ]


def key_blocks(sheet: Worksheet, title: str, origin: str) -> list[str]:
    """`origin` says how to make the same sheet again."""
    small = f'<span style="font-size: 10px; color: {LIGHT.muted}">{escape(origin)}</span>'
    return [_heading(title, ""), _facts(sheet), *_questions(sheet, is_key=True), small]
