"""A control for each setting, made from the engine's description of it."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QFormLayout, QWidget

from engine.errors import InputError
from engine.settings.conditions import convergence_notes
from engine.settings.labels import SYMBOLS
from engine.settings.methods import METHODS, Family
from engine.settings.options import Settings
from gui.widgets.fields import Choice, NumberField, ShareField, Switch
from gui.widgets.layouts import Fold, boxed, column, form, retitle
from gui.widgets.text import Complaint, Note, tip

Apply = Callable[[str, Any, int | None], None]
"""Takes a setting's name, its value, and the number of the drag. It may raise an InputError."""

_IN_VIEW = ("method", "sweep", "policy", "alpha", "epsilon", "gamma")
_CHOICES = {
    "policy": {
        "random": "random",
        "optimal": "optimal",
        "learned": "the one just learned",
        "painted": "painted on the grid",
    },
    "sweep": {"synchronous": "synchronous", "in-place": "in place"},
    "alpha_schedule": {
        "constant": "constant",
        "1/n": "1/n",
        "decaying": "decaying",
        "settling": "held, then settling",
    },
    "epsilon_schedule": {
        "constant": "constant",
        "decaying": "decaying by episode",
        "visits": "by a state's visits",
    },
}
_BLANKS = {"target_epsilon": "same as ε", "episodes": "automatic"}


def method_choice(families: Sequence[Family] = tuple(Family)) -> Choice:
    """The methods under their families' headings."""
    titles: dict[object, str] = {}
    for family in families:
        titles |= {family: f"— {family.value} —"} | {
            m.name: m.title for m in METHODS.values() if m.family is family
        }
    choice = Choice("Method", str(Settings.model_fields["method"].description), titles)
    model = choice.model()
    assert isinstance(model, QStandardItemModel)
    for place, key in enumerate(titles):
        if isinstance(key, Family):
            model.item(place).setEnabled(False)
        else:
            choice.setItemData(place, tip(METHODS[str(key)].summary), Qt.ItemDataRole.ToolTipRole)
    return choice


def _control(name: str) -> Choice | ShareField | NumberField | Switch:
    field = Settings.model_fields[name]
    title, tooltip = str(field.title), str(field.description)
    if name == "method":
        return method_choice()
    if name in _CHOICES:
        return Choice(title, tooltip, _CHOICES[name])
    if name in ("alpha", "epsilon", "gamma"):
        return ShareField(title, tooltip, 0.01 * (name == "alpha"))
    return (
        Switch(title, tooltip)
        if field.annotation is bool
        else NumberField(title, tooltip, _BLANKS.get(name, ""))
    )


class SettingsForm(QWidget):
    """Common settings are in view, rare ones folded away, and those that do not apply hidden."""

    def __init__(self, apply: Apply, without: Sequence[str] = ()) -> None:
        super().__init__()
        self._apply = apply
        self._shown: Settings | None = None
        self.complaint, self.conditions = Complaint(), Note(muted=True)
        self.common, rare = form(), form()
        self.controls: dict[str, Any] = {}
        self._forms: dict[str, QFormLayout] = {}
        for name in dict.fromkeys((*_IN_VIEW, "initial", "seed", *Settings.model_fields)):
            if name in without:
                continue
            control = self.controls[name] = _control(name)
            title = (
                f"{Settings.model_fields[name].title} {SYMBOLS.get(name, '') * (name in _IN_VIEW)}"
            )
            self._forms[name] = self.common if name in _IN_VIEW else rare
            self._forms[name].addRow("" if isinstance(control, Switch) else title.strip(), control)
            control.entered.connect(
                lambda value, gesture=None, name=name: self._enter(name, value, gesture)
            )
        tooltip = "The initial value, the seed, the run's length, schedules, and what theory says of them."
        self.fold = Fold(
            "Initial value, seed and more", tooltip, boxed(column(rare, self.conditions))
        )
        self.setLayout(column(self.common, self.complaint, self.fold, gap=3))

    def show_settings(self, settings: Settings) -> None:
        if settings is self._shown:
            return
        self._shown, in_effect = settings, settings.in_effect
        for name, control in self.controls.items():
            self._forms[name].setRowVisible(control, name in in_effect)
            control.show_value(getattr(settings, name))
        if "episodes" in self.controls:
            field = Settings.model_fields["episodes"]
            words = str(field.title), str(field.description)
            if settings.algorithm.sweeps:
                words = "Sweeps", "How many sweeps to make. By default, until one changes nothing."
            retitle(self._forms["episodes"], self.controls["episodes"], *words)
        self.controls["method"].setToolTip(tip(settings.algorithm.summary))
        self.conditions.say(" ".join(convergence_notes(settings)))
        self.complaint.say("")

    def _enter(self, name: str, value: object, gesture: int | None) -> None:
        try:
            self._apply(name, value, gesture)
            problem = ""
        except InputError as error:
            problem = str(error)
        shown, self._shown = self._shown, None
        if shown:
            self.show_settings(shown)
        self.complaint.say(problem)
