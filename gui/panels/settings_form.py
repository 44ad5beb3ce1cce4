"""A control for each setting, made from the engine's description of it."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from engine.errors import InputError
from engine.settings.conditions import convergence_notes
from engine.settings.options import SETTINGS, Settings
from gui.panels.method_choice import MethodChoice
from gui.widgets.fields import Choice, NumberField, ShareField, Switch
from gui.widgets.layouts import Fold, boxed, column, form, retitle
from gui.widgets.text import Complaint, Note, tip

Apply = Callable[[str, Any, int | None], None]
"""Takes a setting's name, its value, and the number of the drag. It may raise an InputError."""

_ORDER = dict.fromkeys(
    [
        *(name for name, about in SETTINGS.items() if about.in_view and not about.slider),
        *(name for name, about in SETTINGS.items() if about.slider),
        "initial",
        "seed",
        *SETTINGS,
    ]
)


def _control(name: str) -> Choice | ShareField | NumberField | Switch:
    about = SETTINGS[name]
    title, tooltip = about.title, about.description
    if name == "method":
        return MethodChoice()
    if about.choices:
        return Choice(title, tooltip, dict(about.choices))
    if about.slider:
        return ShareField(title, tooltip, 0.01 if name == "alpha" else 0.0)
    if isinstance(about.default, bool):
        return Switch(title, tooltip)
    return NumberField(title, tooltip, about.blank)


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
        for name in _ORDER:
            if name in without:
                continue
            control = self.controls[name] = _control(name)
            about = SETTINGS[name]
            title = f"{about.title} {about.symbol}" if about.in_view else about.title
            self._forms[name] = self.common if about.in_view else rare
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
        if settings is self._shown or settings == self._shown:
            return
        self._shown, in_effect = settings, settings.in_effect
        for name, control in self.controls.items():
            self._forms[name].setRowVisible(control, name in in_effect)
            control.show_value(getattr(settings, name))
        if "episodes" in self.controls:
            field = SETTINGS["episodes"]
            words = field.title, field.description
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
