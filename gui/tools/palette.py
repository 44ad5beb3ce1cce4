"""The column of tools, with the shapes and the chosen tool's options."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QIcon
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QWidget

from gui import icons
from gui.tools.editor import Editor
from gui.tools.strokes import StrokeShape
from gui.tools.tools import Cliff, Eraser, Goal, Start, Tool, Wall, Wind
from gui.widgets.actions import action, menu_button, tool_button
from gui.widgets.layouts import boxed, column, rule, scrolling

_SHAPE_ICONS = {
    StrokeShape.BRUSH: ("....", "##..", ".###", "...#"),
    StrokeShape.LINE: ("...#", "..#.", ".#..", "#..."),
    StrokeShape.RECTANGLE: ("####", "#..#", "#..#", "####"),
    StrokeShape.FILL: ("####", "####", "###.", "##.."),
    StrokeShape.ROW: ("....", "####", "....", "...."),
    StrokeShape.COLUMN: (".#..", ".#..", ".#..", ".#.."),
}
_COMMON = (Wall, Cliff, Wind, Start, Goal, Eraser)


def _tall(button: QToolButton) -> QToolButton:
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    button.setIconSize(QSize(22, 20))
    return button


def _options_of(tool: Tool) -> QWidget:
    options = column(gap=1)
    for title, field in tool.options.items():
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        options.addWidget(QLabel(title))
        options.addWidget(field)
    return boxed(options)


class Palette(QWidget):
    """A button for each common tool. The others, and the shapes, are in a menu each."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self.tool_group, self.shape_group = QActionGroup(self), QActionGroup(self)
        self._buttons: dict[Tool, QToolButton] = {}
        for tool in editor.tools:
            icon, choose = icons.drawn(tool.picture, 0.8), partial(editor.choose, tool)
            picks = self._choice(self.tool_group, tool.name, tool.key, tool.tooltip, icon, choose)
            self._buttons[tool] = _tall(tool_button(picks))
        for shape in StrokeShape:
            icon = icons.dots(*_SHAPE_ICONS[shape])
            self._choice(self.shape_group, *shape.value, icon, partial(editor.choose_shape, shape))
        common = [self._buttons[editor.tool_of(kind)] for kind in _COMMON]
        self._rare = {tool: each for tool, each in self._buttons.items() if each not in common}
        others = [each.defaultAction() for each in self._rare.values()]
        self.more = _tall(
            menu_button("More", "Thin walls, holes, rewards, jumps and other tools.", others)
        )
        self.more.setIcon(icons.dots(".....", ".....", "#.#.#", ".....", ".....", blank=0))
        self.shapes = _tall(menu_button("Shape", "What a drag draws.", self.shape_group.actions()))
        self._options = {tool: _options_of(tool) for tool in editor.tools}
        parts = (
            *common,
            *self._rare.values(),
            self.more,
            rule(),
            self.shapes,
            *self._options.values(),
        )
        self.setLayout(column(scrolling(column(*parts, None, margin=2, gap=0))))
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("Jump, exit") + 14)
        editor.changed.connect(self.refresh)
        self.refresh()

    def _choice(
        self,
        group: QActionGroup,
        name: str,
        key: str,
        tooltip: str,
        icon: QIcon,
        choose: Callable[[], None],
    ) -> QAction:
        picks = action(group, name, tooltip, choose, key, icon)
        picks.setCheckable(True)
        return picks

    def button_for(self, name: str) -> QToolButton:
        return next(button for button in self.findChildren(QToolButton) if button.text() == name)

    def refresh(self) -> None:
        editor = self.editor
        chosen = editor.tools.index(editor.tool)
        self.tool_group.actions()[chosen].setChecked(True)
        self.shape_group.actions()[list(StrokeShape).index(editor.shape)].setChecked(True)
        self.tool_group.setEnabled(editor.grid is not None)
        self.shape_group.setEnabled(editor.grid is not None and editor.tool.has_shapes)
        self.more.setEnabled(self.tool_group.isEnabled())
        self.shapes.setEnabled(self.shape_group.isEnabled())
        if (
            icon := self.shape_group.checkedAction().icon()
        ).cacheKey() != self.shapes.icon().cacheKey():
            self.shapes.setIcon(icon)
        for widgets in self._rare, self._options:
            for tool, widget in widgets.items():
                widget.setVisible(tool is editor.tool)
