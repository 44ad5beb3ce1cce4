"""The View menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from engine.charts.overlays import Layer, layers_of
from engine.methods import METHODS
from engine.notation.symbols import NOTATIONS
from gui import theme
from gui.canvas.scene import Options
from gui.model.view_state import Page, ViewState
from gui.tools.editor import Editor
from gui.tools.tools import Inspect
from gui.widgets.actions import action, menu_button, one_of, toggle, tool_button

_ZOOM = 1.4
_OPTIONS = {
    "wedges": ("Wedges", "Colour each action's own wedge of a cell by its value.", "V"),
    "numbers": ("Numbers", "Write the values in the cells, where they fit.", ""),
    "look_ahead": (
        "Arrows Greedy About V",
        "Under prediction, the actions that look best by V and the model, in place of the policy.",
        "",
    ),
    "greedy_path": (
        "Greedy Path",
        "Where the greedy actions lead from each start. A loop is marked.",
        "K",
    ),
    "not_optimal": (
        "Not Yet Optimal",
        "A red corner where a greedy action is not an optimal one.",
        "",
    ),
    "optimal_route": (
        "Optimal Route and Unreachable Cells",
        "They follow each stroke as you draw.",
        "Y",
    ),
}


class ViewMenu(QObject):
    """The page, the overlays, the zoom, the notation and the look."""

    def __init__(
        self,
        menu: QMenu,
        bar: QToolBar,
        view_state: ViewState,
        editor: Editor,
        preferences: QSettings,
        reset_layout: Callable[[], None],
    ) -> None:
        super().__init__(menu)
        self.view_state, self.editor, self.preferences = view_state, editor, preferences
        self.page_actions = one_of(
            menu, {page: page.title for page in Page}, "", view_state.set_page
        )
        bar.addSeparator()
        for number, (page, command) in enumerate(self.page_actions.items(), 1):
            command.setShortcut(f"Ctrl+{number}")
            command.setToolTip(page.tooltip)
            bar.addWidget(tool_button(command, Qt.ToolButtonStyle.ToolButtonTextOnly))
        view_state.page_changed.connect(lambda: self.page_actions[view_state.page].setChecked(True))
        self.page_actions[Page.LEARN].setChecked(True)
        menu.addSeparator()

        layers = one_of(
            menu.addMenu("&Show"),
            layers_of(*METHODS.values()),
            "What the colours show.",
            lambda k: view_state.set_options(layer=k),
        )
        layers[Layer.ESTIMATE].setChecked(True)
        view_state.options_changed.connect(
            lambda: layers[view_state.options.layer].setChecked(True)
        )
        self.options = {
            name: toggle(
                menu,
                title,
                tooltip,
                partial(self._set_option, name),
                keys,
                getattr(Options(), name),
            )
            for name, (title, tooltip, keys) in _OPTIONS.items()
        }
        view_state.options_changed.connect(self._follow_options)
        menu.addSeparator()
        action(
            menu,
            "Zoom &In",
            "Or turn the wheel, or pinch. Two fingers, the middle button or Alt pan.",
            partial(view_state.zoom_wanted.emit, _ZOOM),
            "Ctrl++; Ctrl+=",
        )
        action(
            menu,
            "Zoom &Out",
            "Or turn the wheel.",
            partial(view_state.zoom_wanted.emit, 1 / _ZOOM),
            "Ctrl+-",
        )
        fit = action(
            menu,
            "&Fit",
            "Show the whole world.",
            partial(view_state.zoom_wanted.emit, None),
            "Ctrl+0",
        )
        self.world_buttons = self._world_buttons(
            tool_button(fit, Qt.ToolButtonStyle.ToolButtonTextOnly)
        )
        menu.addSeparator()

        titles = {name: notation.title for name, notation in NOTATIONS.items()}
        notations = one_of(
            menu.addMenu("&Notation"), titles, "The symbols of a lecture deck.", self._set_notation
        )
        notations.get(
            str(preferences.value("notation")), next(iter(notations.values()))
        ).setChecked(True)
        self.looks = one_of(
            menu.addMenu("&Appearance"), theme.LOOKS, "Light or dark.", self._set_look
        )
        self.looks.get(str(preferences.value("look")), self.looks["system"]).setChecked(True)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_look)
        self.presenting = toggle(
            menu,
            "&Presentation Mode",
            "Full screen, with the content enlarged and no editor.",
            self._present,
            "F5",
        )
        action(
            menu,
            "&Reset the Layout",
            "Put the panels back as they were at first.",
            reset_layout,
        )

    def _world_buttons(self, fit: QToolButton) -> list[QToolButton]:
        """Those that stand above the world."""
        others = [command for name, command in self.options.items() if name != "wedges"]
        overlays = menu_button("Overlays  ", "Paths and marks to lay over the world.", others)
        wedges = tool_button(self.options["wedges"], Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.wedges_button = wedges
        return [wedges, overlays, fit]

    def _follow_options(self) -> None:
        for name, command in self.options.items():
            command.setChecked(getattr(self.view_state.options, name))

    def _set_option(self, name: str, on: bool) -> None:
        self.view_state.set_options(**{name: on})

    def _set_notation(self, name: str) -> None:
        self.preferences.setValue("notation", name)
        self.view_state.set_notation(name)

    def _apply_look(self) -> None:
        theme.apply_look(str(self.preferences.value("look", "system")))
        self.view_state.look_changed.emit()

    def _set_look(self, look: str) -> None:
        self.preferences.setValue("look", look)
        self._apply_look()

    def _present(self, on: bool) -> None:
        editor = self.editor
        editor.choose(editor.tool_of(Inspect) if on else editor.tools[0])
        self.view_state.set_presenting(on)
