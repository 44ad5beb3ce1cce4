"""Parts of a world as the plain text that the clipboard holds."""

from dataclasses import replace

from engine.files.dialects import DIALECTS, AmbiguousMapError
from engine.files.layers import write_map
from engine.files.reading import read_any
from engine.files.writing import world_text
from engine.worlds.grid import Grid
from engine.worlds.world import World


def clipboard_text(piece: World, for_spreadsheet: bool = False) -> str:
    """The bare map if that says it all, and otherwise a world file."""
    if isinstance(piece, Grid) and for_spreadsheet:
        return "".join("\t".join(row) + "\n" for row in write_map(piece.cells).splitlines())
    if isinstance(piece, Grid) and piece == Grid.of(piece.cells):
        return write_map(piece.cells)
    return world_text(replace(piece, source=""))


def read_piece(text: str) -> Grid | None:
    """The grid to lay over another. None if the text has rules of its own, and so is a whole world."""
    try:
        world, dialect, _ = read_any(text)
    except AmbiguousMapError as error:
        plain = [grid for name, grid in error.readings.items() if not DIALECTS[name].rules]
        return plain[0] if len(plain) == 1 else None
    if not isinstance(world, Grid) or (dialect and DIALECTS[dialect].rules):
        return None
    return world
