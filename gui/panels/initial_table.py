"""The table of initial values, by state and action."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from engine.checking.clicking import with_initial_value
from engine.errors import InputError
from engine.worlds.grid import Grid
from engine.worlds.world import World
from gui import theme
from gui.model.document import Document
from gui.widgets.fields import number_text, parse_number
from gui.widgets.text import explain

_Index = QModelIndex | QPersistentModelIndex
_ROOT, _ROLE = QModelIndex(), Qt.ItemDataRole
_FITTED_COLUMNS = 6


def _acting_states(world: World) -> list[int]:
    """Those of the given episodes come first."""
    if isinstance(world, Grid):
        acting = world.standable.ravel().nonzero()[0].tolist()
    else:
        acting = [state for state in range(world.state_count) if world.action_names(state)]
    named = map(world.state_with, world.episodes.states if world.episodes else ())
    places = {state: place for place, state in enumerate(named)}
    return sorted(acting, key=lambda state: places.get(state, len(places)))


class _Values(QAbstractTableModel):
    """A row for each state. The first column is the state's value, and the others are its actions'."""

    entered = Signal(int, str, object)

    def __init__(self) -> None:
        super().__init__()
        self.world: World | None = None
        self.states: list[int] = []
        self.actions = [""]

    def show_world(self, world: World, of_actions: bool) -> None:
        states = _acting_states(world)
        actions = [
            "",
            *dict.fromkeys(name for s in states if of_actions for name in world.action_names(s)),
        ]
        if (states, actions) == (self.states, self.actions):
            # The cell that is being edited stays current.
            self.world = world
            self.dataChanged.emit(self.index(0, 0), self.index(len(states) - 1, len(actions) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(states) - 1)
            return
        self.beginResetModel()
        self.world, self.states, self.actions = world, states, actions
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.states)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self.actions)

    def _exists(self, index: _Index) -> bool:
        assert self.world is not None
        return self.actions[index.column()] in (
            "",
            *self.world.action_names(self.states[index.row()]),
        )

    def flags(self, index: _Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        is_open = index.isValid() and self._exists(index)
        return (
            flag.ItemIsEnabled | flag.ItemIsSelectable | flag.ItemIsEditable
            if is_open
            else flag.NoItemFlags
        )

    def data(self, index: _Index, role: int = _ROLE.DisplayRole) -> Any:
        assert self.world is not None
        if role in (_ROLE.DisplayRole, _ROLE.EditRole):
            pair = self.world.key_of(self.states[index.row()]), self.actions[index.column()]
            return number_text(self.world.initial_values.get(pair))
        if role == _ROLE.BackgroundRole and not self._exists(index):
            return QColor(theme.current().window)
        return None

    def setData(self, index: _Index, value: Any, role: int = _ROLE.EditRole) -> bool:
        if value != self.data(index):
            self.entered.emit(
                self.states[index.row()], self.actions[index.column()], parse_number(value)
            )
        return True

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> Any:
        if role != _ROLE.DisplayRole or self.world is None:
            return None
        if orientation == Qt.Orientation.Vertical:
            return self.world.state_name(self.states[section])
        return self.actions[section] or ("all" if self.actions[1:] else "V")


class InitialTable(QTableView):
    """Each value that is typed is an edit of the world."""

    complained = Signal(str)
    """What was wrong with the last value, or nothing."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.values = document, _Values()
        self.setModel(self.values)
        self.values.entered.connect(self._enter)
        explain(
            self,
            "Initial values",
            "Type a value, and Tab goes on. A blank has the Agent tab's initial value.",
        )
        self.setEditTriggers(QTableView.EditTrigger.AllEditTriggers)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.verticalHeader().setMaximumWidth(12 * self.fontMetrics().horizontalAdvance("0"))

    def refresh(self) -> None:
        state = self.document.current
        self.values.show_world(state.world, state.settings.algorithm.learns_q)
        modes = QHeaderView.ResizeMode
        fits = self.values.columnCount() <= _FITTED_COLUMNS
        self.horizontalHeader().setSectionResizeMode(modes.Stretch if fits else modes.Interactive)

    def _enter(self, state: int, action: str, value: object) -> None:
        world: Any = self.document.current.world
        try:
            self.document.edit_world(
                "Initial value", with_initial_value(world, state, action, value)
            )
        except InputError as error:
            self.complained.emit(str(error))
