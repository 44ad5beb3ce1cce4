"""Copying, clearing, pasting and moving a box of cells."""

from dataclasses import replace

import numpy as np

from engine.worlds.coordinates import Cell
from engine.worlds.edits import erase, id_for, with_cells
from engine.worlds.grid import Grid, Special, inner_walls
from engine.worlds.shapes import Box


def _shifted(special: Special, down: int, right: int) -> Special:
    return special.but(to=[special.to[0] + down, special.to[1] + right]) if special.to else special


def crop(grid: Grid, box: Box) -> Grid:
    """The box as a grid of its own. Jumps keep their length and direction."""
    box = box.within(grid.shape)
    cells = grid.cells[box.slices]
    used = {key: s for key, s in grid.specials.items() if (cells == key).any()}
    return Grid.of(
        cells,
        wind=grid.wind[box.slices].copy(),
        thin_walls=inner_walls(grid.thin_walls[box.slices]),
        specials={key: _shifted(special, -box.top, -box.left) for key, special in used.items()},
    )


def clear(grid: Grid, box: Box) -> Grid:
    return erase(grid, box.within(grid.shape).cells)


def paste(grid: Grid, piece: Grid, corner: Cell) -> Grid:
    """Lay a grid over another, with its top left cell here. What sticks out is cut off."""
    box = Box(*corner, *piece.shape).within(grid.shape)
    if not (box.rows and box.columns):
        return grid
    piece = crop(piece, box.moved(-corner[0], -corner[1]))
    grid = clear(grid, box)
    specials, pasted = dict(grid.specials), piece.cells.copy()
    for key, special in piece.specials.items():
        placed = _shifted(special, box.top, box.left)
        own = id_for(specials, placed)
        specials[own] = placed
        pasted[piece.cells == key] = own
    cells, wind, walls = grid.cells.copy(), grid.wind.copy(), grid.thin_walls.copy()
    cells[box.slices], wind[box.slices] = pasted, piece.wind
    walls[box.slices] |= piece.thin_walls
    return with_cells(replace(grid, wind=wind, thin_walls=walls), cells, specials)


def move(grid: Grid, box: Box, down: int, right: int) -> Grid:
    """Jumps go on leading to the same cells, whether those move or not."""
    if not (down or right):
        return grid

    def aimed(special: Special) -> Special:
        follows = special.to and box.contains((special.to[0], special.to[1]))
        return _shifted(special, down, right) if follows else special

    grid = replace(grid, specials={key: aimed(special) for key, special in grid.specials.items()})
    piece = crop(grid, box)
    held_back = {key: _shifted(special, -down, -right) for key, special in piece.specials.items()}
    corner = box.top + down, box.left + right
    return paste(clear(grid, box), replace(piece, specials=held_back), corner)


def turn_wind(grid: Grid) -> Grid:
    """All wind blows the other way."""
    return replace(grid, wind=np.negative(grid.wind))
