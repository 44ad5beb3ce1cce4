"""Strokes, the selection and pasting, whether they come from the mouse or the keyboard."""

from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from engine.errors import InputError
from engine.worlds import regions
from engine.worlds.grid import Grid
from engine.worlds.shapes import Box
from gui.model.document import Document
from gui.tools.given_tools import GivenStep, InitialValue
from gui.tools.graph_editor import GraphEditor
from gui.tools.strokes import Position, Stroke, StrokeShape, cell_of
from gui.tools.tools import TOOLS, Policy, Select, Tool

_Tool = TypeVar("_Tool", bound=Tool)


class Editor(QObject):
    """The chosen tool and shape, and the stroke or paste that is under way."""

    changed = Signal()
    """The tool, the preview or the cursor has changed."""
    refused = Signal(str)

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.tools: list[Tool] = [kind() for kind in (*TOOLS, GivenStep, InitialValue)]
        self.tool = self.tools[0]
        self.shape = StrokeShape.BRUSH
        self.cursor: Position | None = None
        self.stroke: Stroke | None = None
        self.floating: Grid | None = None
        """What was pasted, until it is put down."""
        self.preview: Grid | None = None
        self._committing = False
        self.for_graphs = GraphEditor(document, self)
        self.for_graphs.changed.connect(self.changed)
        self.for_graphs.refused.connect(self.refused)
        document.changed.connect(self._on_document)

    def tool_of(self, kind: type[_Tool]) -> _Tool:
        return next(tool for tool in self.tools if isinstance(tool, kind))

    @property
    def grid(self) -> Grid | None:
        world = self.document.current.world
        return world if isinstance(world, Grid) else None

    @property
    def selection(self) -> Box | None:
        select, stroke = self.tool_of(Select), self.stroke
        if self.floating and self.cursor:
            return Box(*self._corner(self.floating), *self.floating.shape)
        return (
            select.box_after(stroke)
            if stroke and self.tool is select and not stroke.erasing
            else select.box
        )

    def select(self, box: Box | None) -> None:
        self.tool_of(Select).box = box
        self.changed.emit()

    def choose(self, tool: Tool) -> None:
        self.cancel()
        self.tool = tool
        if grid := self.grid:
            tool.follow(grid)
        self.select(self.selection if isinstance(tool, Select) else None)

    def choose_shape(self, shape: StrokeShape) -> None:
        self.shape = shape
        self.changed.emit()

    def begin(self, place: Position, erasing: bool = False, shifted: bool = False) -> None:
        if (grid := self.grid) is None or self.stroke:
            return
        self.move_to(place)
        if self.floating:
            box, pasted = self.selection, None if erasing else self.preview
            self.cancel()
            if pasted and box:
                self._commit("Paste", pasted)
                self.choose(self.tool_of(Select))
                self.select(box.within(grid.shape))
            return
        shape = self.shape if self.tool.has_shapes else StrokeShape.BRUSH
        self.stroke = Stroke(grid, shape, [place], erasing, shifted)
        self._follow(self.stroke, done=False)

    def move_to(self, place: Position | None) -> None:
        before, self.cursor = self.cursor, place
        if (
            before
            and place
            and all(int(2 * a // 1) == int(2 * b // 1) for a, b in zip(before, place, strict=True))
        ):
            return
        if self.stroke and place:
            self.stroke.places.append(place)
            self._follow(self.stroke, done=False)
            return
        if self.floating and self.grid:
            self.preview = place and regions.paste(
                self.grid, self.floating, self._corner(self.floating)
            )
        self.changed.emit()

    def end(self) -> None:
        if stroke := self.stroke:
            box = self.selection
            self._follow(stroke, done=True)
            self.stroke = self.preview = None
            self.select(box)

    def cancel(self) -> None:
        """A brush stroke has been drawn already, and is left for Undo."""
        self.stroke = self.floating = self.preview = None
        self.changed.emit()

    def float(self, piece: Grid) -> None:
        self.cancel()
        place, self.floating, self.cursor = self.cursor, piece, None
        self.move_to(place or (piece.shape[0] // 2 + 0.5, piece.shape[1] // 2 + 0.5))

    def clear(self) -> None:
        """Erase the selection, or else the cell under the cursor."""
        box = self.selection or (self.cursor and Box(*cell_of(self.cursor), 1, 1))
        if self.grid and box and not self.stroke:
            self._commit("Erase", regions.clear(self.grid, box))

    def _corner(self, piece: Grid) -> tuple[int, int]:
        """The piece hangs by its middle, and keeps on the grid."""
        assert self.cursor is not None
        assert self.grid is not None
        sizes = zip(cell_of(self.cursor), piece.shape, self.grid.shape, strict=True)
        top, left = (max(min(at - own // 2, room - own), 0) for at, own, room in sizes)
        return top, left

    def _follow(self, stroke: Stroke, done: bool) -> None:
        tool, self.preview = self.tool, None
        try:
            drawn = tool.rub_out(stroke) if stroke.erasing else tool.draw(stroke)
        except InputError as error:
            if done:
                self.refused.emit(str(error))
        else:
            if done or tool.is_live(stroke):
                self._commit("Erase" if stroke.erasing else tool.name, drawn, stroke.gesture)
            else:
                self.preview = drawn
        self.changed.emit()

    def _commit(self, text: str, grid: Grid, gesture: int | None = None) -> None:
        state = replace(self.document.current, world=grid)
        if isinstance(self.tool, Policy) and "painted" in grid.policies:
            state = self.document.current.with_painting(grid)
        self._committing = True
        try:
            self.document.edit(text, state, gesture)
        finally:
            self._committing = False

    def _on_document(self) -> None:
        """A stroke that was begun in another world, before an undo say, must not bring that back."""
        if world := self.grid:
            self.tool.follow(world)
        if not self._committing:
            self.cancel()
            box, grid = self.selection, self.grid
            self.select(box if box and grid and box.within(grid.shape) == box else None)
