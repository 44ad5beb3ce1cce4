"""Controls for one value. Each can be shown a value without reporting that as the user's."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QWidget,
)

from engine.experiments.parameters import value_text
from gui.model.document import new_number
from gui.widgets.layouts import row
from gui.widgets.text import explain

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_LISTS = "Type several values, with spaces between them, for a curve each."


def parse_number(text: str) -> object:
    """None if blank. What is no number stays text, for the engine to say what is wrong with it."""
    tidy = text.strip().replace("−", "-").replace(" ", "")
    tidy = tidy.replace(",", "" if _THOUSANDS.fullmatch(tidy) else ".")
    top, _, bottom = tidy.partition("/")
    for read in (int, float, lambda _: float(top) / float(bottom)):
        with suppress(ValueError, ZeroDivisionError):
            return read(tidy)
    return text.strip() or None


def parse_numbers(text: str, whole: bool = False) -> list[object]:
    """A list such as `1, 2 4;8`. A comma is a separator unless it can be part of one number."""
    numbers: list[object] = []
    for part in re.split(r"[;\s]+", text):
        part = part.strip(",")
        one = parse_number(part)
        is_several = isinstance(one, str) or (whole and isinstance(one, float))
        if is_several:
            numbers += map(parse_number, filter(None, part.split(",")))
        elif part:
            numbers.append(one)
    return numbers


def list_text(values: Sequence[float]) -> str:
    return ", ".join(map(value_text, values))


def number_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)


class TextField(QLineEdit):
    """A line of text that is reported once it has been entered."""

    entered = Signal(object)

    def __init__(self, name: str, tooltip: str, blank: str = "") -> None:
        super().__init__(placeholderText=blank)
        explain(self, name, tooltip)
        self.editingFinished.connect(self._finish)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0" * 9), super().sizeHint().height())

    def value(self) -> Any:
        return self.text().strip() or None

    def show_value(self, value: object) -> None:
        if not self.isModified() and self.text() != (text := number_text(value)):
            self.setText(text)
            self.setCursorPosition(0)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.value())


class NumberField(TextField):
    """A text field whose value is a number, where the text is one. It can be made to take lists."""

    def __init__(self, name: str, tooltip: str, blank: str = "") -> None:
        super().__init__(name, tooltip, blank)
        self._takes_lists = self._is_whole = False
        self._single: object = None
        self._listed = ""

    def take_lists(self, whole: bool) -> None:
        """From now on its value is a list where several numbers are typed."""
        self._takes_lists, self._is_whole = True, whole
        tooltip = f"{self.accessibleDescription()} {_LISTS}"
        explain(self, self.accessibleName(), tooltip)

    def value(self) -> Any:
        if not self._takes_lists:
            return parse_number(self.text())
        numbers = parse_numbers(self.text(), self._is_whole)
        return numbers if len(numbers) > 1 else next(iter(numbers), None)

    def show_value(self, value: object) -> None:
        self._single = value
        super().show_value(self._listed or value)

    def show_list(self, values: Sequence[float]) -> None:
        """In place of its single value, unless there are none."""
        self._listed = list_text(values)
        self.show_value(self._single)

    def event(self, event: QEvent) -> bool:
        """Space unless a list is being typed, and Undo once the number is entered, are the window's."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            undoes = event.matches(QKeySequence.StandardKey.Undo) or event.matches(
                QKeySequence.StandardKey.Redo
            )
            runs = event.key() == Qt.Key.Key_Space and not (self._takes_lists and self.isModified())
            if runs or (undoes and not self.isModified()):
                self._finish()
                event.ignore()
                return True
        return super().event(event)


class Slider(QSlider):
    """A horizontal slider with whole steps."""

    def __init__(self, steps: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, steps)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a panel must not change what passes under the pointer."""
        event.ignore()


class ShareField(QWidget):
    """A number up to 1, to type or to drag. It reports the value, and a number for each drag."""

    entered = Signal(object, object)

    def __init__(self, name: str, tooltip: str, least: float = 0.0) -> None:
        super().__init__()
        self._gesture: int | None = None
        self.field, self.slider = NumberField(name, tooltip), Slider(100)
        self.slider.setMinimum(round(100 * least))
        explain(self.slider, name, tooltip)
        self.field.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setLayout(row(self.slider, self.field))
        self.field.entered.connect(lambda value: self.entered.emit(value, None))
        self.slider.sliderPressed.connect(self._begin_drag)
        self.slider.valueChanged.connect(self._slide)

    def _begin_drag(self) -> None:
        self._gesture = new_number()

    def _slide(self, hundredths: int) -> None:
        self.entered.emit(hundredths / 100, self._gesture if self.slider.isSliderDown() else None)

    def show_value(self, value: float) -> None:
        self.field.show_value(value)
        self.slider.blockSignals(True)
        self.slider.setValue(round(100 * value))
        self.slider.blockSignals(False)

    def take_lists(self, whole: bool) -> None:
        self.field.take_lists(whole)

    def show_list(self, values: Sequence[float]) -> None:
        """A list takes the slider's room."""
        self.field.show_list(values)
        self.slider.setHidden(bool(values))
        across = QSizePolicy.Policy.Expanding if values else QSizePolicy.Policy.Fixed
        self.field.setSizePolicy(across, QSizePolicy.Policy.Fixed)


class Choice(QComboBox):
    """A drop-down list of values, each with a title."""

    entered = Signal(object)

    def __init__(self, name: str, tooltip: str, titles: Mapping[Any, str] | None = None) -> None:
        super().__init__(maxVisibleItems=24, minimumContentsLength=6)
        explain(self, name, tooltip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._values: list[Any] = []
        self._titles: Mapping[Any, str] = {}
        self.offer(titles or {})
        self.activated.connect(lambda: self.entered.emit(self.value()))

    def offer(self, titles: Mapping[Any, str]) -> None:
        if titles != self._titles:
            self._titles, self._values = titles, list(titles)
            self.clear()
            self.addItems(list(titles.values()))

    def roomy(self) -> "Choice":
        """Make it as wide as its longest entry."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        return self

    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def show_value(self, value: object) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Switch(QCheckBox):
    """A check box."""

    entered = Signal(object)

    def __init__(self, name: str, tooltip: str) -> None:
        super().__init__(name)
        explain(self, name, tooltip)
        self.clicked.connect(lambda: self.entered.emit(self.isChecked()))

    def show_value(self, value: object) -> None:
        self.setChecked(bool(value))


def button(name: str, tooltip: str, action: Callable[[], object]) -> QPushButton:
    control = QPushButton(name, autoDefault=False)
    explain(control, name, tooltip)
    control.clicked.connect(lambda: action())
    return control
