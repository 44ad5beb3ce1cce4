"""The Edit and World menus."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from engine.errors import InputError
from engine.files.clipboard import clipboard_text, read_piece
from engine.files.reading import built_in_worlds, load_world, read_any
from engine.worlds import regions
from engine.worlds.grid import Grid
from engine.worlds.shapes import Box
from gui.files.opening import Opener
from gui.model.window_model import WindowModel
from gui.panels.world_form import PRESETS, apply_preset
from gui.tools.editor import Editor
from gui.tools.palette import Palette
from gui.tools.tools import Select
from gui.widgets.actions import action

Key = QKeySequence.StandardKey


class EditMenu:
    """Undo, the clipboard, the tools, and the commands that change a whole world."""

    def __init__(
        self,
        edit: QMenu,
        world: QMenu,
        model: WindowModel,
        editor: Editor,
        palette: Palette,
        opener: Opener,
    ) -> None:
        self.document = model.document
        self.view_state = model.view_state
        self.notices = model.notices
        self.editor, self.palette, self.opener = editor, palette, opener
        stack = self.document.undo_stack
        undo, redo = stack.createUndoAction(edit, "&Undo"), stack.createRedoAction(edit, "&Redo")
        undo.setShortcuts(Key.Undo)
        redo.setShortcuts(
            list(
                dict.fromkeys(
                    [
                        *QKeySequence.keyBindings(Key.Redo),
                        *QKeySequence.listFromString("Ctrl+Y; Ctrl+Shift+Z"),
                    ]
                )
            )
        )
        self.undoing = [undo, redo]
        edit.addActions(self.undoing)
        edit.addSeparator()
        action(edit, "Cu&t", "Copy the selection and erase it.", self.cut, Key.Cut)
        action(
            edit, "&Copy", "The selection, or the whole world, as plain text.", self.copy, Key.Copy
        )
        action(
            edit,
            "Copy for a Spreadsheet",
            "The map with a tab between cells.",
            partial(self.copy, True),
            "Ctrl+Shift+C",
        )
        action(
            edit,
            "&Paste",
            "A map from any text. It follows the cursor until you click.",
            self.paste,
            Key.Paste,
        )
        action(
            edit,
            "Paste as a New World",
            "A map from any text, with its own rules.",
            self.paste_anew,
            "Ctrl+Shift+V",
        )
        action(
            edit,
            "&Erase",
            "The selection, or the cell under the cursor.",
            self.editor.clear,
            "Del; Backspace",
        )
        action(edit, "Select &All", "The whole grid.", self.select_all, Key.SelectAll)
        edit.addSeparator()
        tools = [*self.palette.tool_group.actions(), *self.palette.graph_group.actions()]
        edit.addMenu("T&ool").addActions(tools)
        edit.addMenu("S&hape").addActions(self.palette.shape_group.actions())

        built_in = world.addMenu("&Built-in Worlds")
        built_in.aboutToShow.connect(partial(self._list_worlds, built_in))
        action(
            world,
            "Size, Moves and &Rewards",
            "Show the World tab.",
            self.view_state.world_form_wanted.emit,
            "Ctrl+E",
        )
        world.addSeparator()
        for title, (preset, tooltip) in PRESETS.items():
            action(world, title, tooltip, partial(apply_preset, self.document, title, preset))
        action(
            world,
            "&Turn the Wind Round",
            "All wind blows the other way.",
            self.turn_wind,
            "Ctrl+Shift+T",
        )
        action(
            world,
            "&Arrange the States",
            "In a graph, forget where they were dragged and lay them out anew.",
            editor.for_graphs.arrange_anew,
        )

    def _list_worlds(self, menu: QMenu) -> None:
        if menu.isEmpty():
            for path in built_in_worlds().values():
                world = load_world(path)
                action(
                    menu,
                    world.name,
                    world.source.partition("\n")[0].lstrip("# "),
                    partial(self.opener.open, path),
                )

    def copy(self, for_spreadsheet: bool = False) -> None:
        grid, box = self.editor.grid, self.editor.selection
        piece = (
            regions.crop(grid, box or Box(0, 0, *grid.shape))
            if grid
            else self.document.current.world
        )
        QGuiApplication.clipboard().setText(clipboard_text(piece, for_spreadsheet))

    def cut(self) -> None:
        if self.editor.selection:
            self.copy()
            self.editor.clear()

    def paste(self) -> None:
        """TD Lab's own text follows the cursor if it fits. Any other has a preview first."""
        grid, text = self.editor.grid, QGuiApplication.clipboard().text()
        room = grid.shape if grid else (0, 0)
        try:
            piece = read_piece(text)
            if not (
                piece and all(own <= side for own, side in zip(piece.shape, room, strict=True))
            ):
                piece = self.opener.paste(partial(read_any, text), room)
        except InputError as error:
            self.notices.tell(f"The clipboard cannot be pasted. {error}", is_problem=True)
            return
        if piece:
            self.editor.float(piece)
            self.view_state.focus_wanted.emit()
            self.notices.tell("Click, or press Enter, to put it down. Escape cancels.")

    def paste_anew(self) -> None:
        self.opener.take_in(partial(read_any, QGuiApplication.clipboard().text()))

    def select_all(self) -> None:
        if grid := self.editor.grid:
            self.editor.choose(self.editor.tool_of(Select))
            self.editor.select(Box(0, 0, *grid.shape))

    def turn_wind(self) -> None:
        world = self.document.current.world
        if isinstance(world, Grid) and world.wind.any():
            self.document.edit(
                "Turn the wind", replace(self.document.current, world=regions.turn_wind(world))
            )
        else:
            self.notices.tell("There is no wind here yet. Draw some with the Wind tool.")
