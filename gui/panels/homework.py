"""The window in which typed episodes are worked out."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent, QTextCursor
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QTextBrowser, QWidget

from engine.checking.homework import Homework, work_out
from engine.checking.readings import AmbiguousEpisodesError
from engine.errors import InputError
from engine.experiments.lessons import TypedWith
from engine.methods import METHODS
from engine.notation.symbols import NOTATIONS
from engine.settings.options import SETTINGS, Settings
from engine.wording import signed
from engine.worlds import edits
from gui import theme
from gui.canvas.scene import Scene
from gui.canvas.view import WorldView
from gui.model.document import Document, new_number
from gui.model.view_state import ViewState
from gui.panels.method_choice import MethodChoice
from gui.panels.typesetting import sums_html, symbols_html, table_html
from gui.widgets.dialogs import Sheet
from gui.widgets.fields import Choice, NumberField, TextField, button
from gui.widgets.layouts import boxed, column, form, row
from gui.widgets.text import Complaint, Note, explain

_EXAMPLE = "A, 0, B, 0\nB, 1 x6\nB, 0\n"
_HOW = (
    "An episode a line: A, 0, B, 1, or with actions A, up, 0, B, exit, 1. Or steps, such as "
    "(s, a, s′, r). x6 repeats a line."
)
_USUAL = Settings(method="td", alpha=0.1, gamma=1.0, epsilon=0.1, seed=0)
_ALWAYS = ("alpha", "gamma")
_OFFERED = dict.fromkeys((*_ALWAYS, *(name for m in METHODS.values() for name in m.typed_settings)))
_ACTIONS = {
    None: "ask if it matters",
    "shared": "all that are named",
    "own": "only those taken there",
}
_WHICH_ACTIONS = "Does a state have actions that are never taken in it? The numbers depend on that."
_WHICH_ORDER = "This can be read in more than one way, and the numbers differ. Which do you mean?"
_MOST_READ = 12
_MOST_SHOWN = 200


def _updates_html(work: Homework, settings: Settings, notation: str) -> str:
    look = theme.current()
    form, *lines = work.reading
    if len(lines) > _MOST_READ:
        lines = [*lines[: _MOST_READ - 3], f"and {len(lines) - _MOST_READ:,} more", *lines[-3:]]
    read = "".join(f"<br>{escape(line)}" for line in lines)
    parts = [f'<p><b>{escape(form)}</b><span style="color: {look.muted}">{read}</span></p>']
    equation = settings.algorithm.equation(settings, NOTATIONS[notation])
    parts.append(f"<p>{symbols_html(equation, look)}</p>")
    for update in work.updates[:_MOST_SHOWN]:
        title = f"<b>{escape(update.estimate)}</b> &nbsp; episode {update.episode}: {escape(update.transition)}"
        parts.append(f'<p style="margin-bottom: 0">{title}</p>{sums_html(update.sums, look)}')
    if len(work.updates) > _MOST_SHOWN:
        parts.append(
            f"<p>And {len(work.updates) - _MOST_SHOWN:,} more, which the estimates include.</p>"
        )
    if not work.updates:
        parts.append("<p>Batch TD makes no single updates: it solves the implied model.</p>")
    return "".join(parts)


def _results_html(work: Homework, title: str) -> str:
    look = theme.current()

    def figure(value: float) -> str:
        return signed(value, 6)

    own = [["Estimate", title], *([name, figure(value)] for name, value in work.estimates.items())]
    batch = [["State", "Batch MC", "Batch TD"]]
    batch += [
        [state, figure(value), figure(work.batch_td[state])]
        for state, value in work.batch_mc.items()
    ]
    model = [["From", "To", "Seen", "Chance", "Reward"]]
    model += [[s, to or "the end", str(n), figure(p), figure(r)] for s, to, n, p, r in work.links]
    tables = {
        "Batch estimates": batch,
        "The implied Markov model": model,
        "After the last update": own,
    }
    return "".join(
        f"<p><b>{heading}</b></p>{table_html(rows, look)}" for heading, rows in tables.items()
    )


class HomeworkWindow(Sheet):
    """The typed episodes, beside their updates and their model."""

    model_wanted = Signal(object)

    def __init__(self, parent: QWidget, document: Document, view_state: ViewState) -> None:
        """What is typed is kept in the document's lesson, and so is saved, undone and recovered."""
        super().__init__(parent, "Typed episodes")
        self.document, self._gesture = document, new_number()
        self._shown: tuple[str, TypedWith] | None = None
        self._filling = False
        self.view_state = view_state
        view_state.notation_changed.connect(self.work_out)
        self.work: Homework | None = None
        self.episodes = QPlainTextEdit(tabChangesFocus=True)
        explain(self.episodes, "Episodes", _HOW)
        self.method = MethodChoice(lambda method: not method.uses_model)
        self.initial = TextField(
            "Initial values",
            "0.5 for all, A = 1 for a state, A left = 2 for an action.",
            "0, or A = 1, B = 2",
        )
        self.controls: dict[str, NumberField | Choice] = {}
        self._form = form()
        self._form.addRow("Method", self.method)
        for name in _OFFERED:
            self._add_control(name)
        self._form.addRow("Initial values", self.initial)
        self.initial.setMaxLength(5000)
        self.which_actions = Choice(
            "A state's actions", "Which actions a max or an average in a state goes over.", _ACTIONS
        )
        self._form.addRow("A state's actions", self.which_actions)
        self.answers = column(gap=3)
        self.complaint, self.updates, self.results = Complaint(), QTextBrowser(), QTextBrowser()
        explain(self.updates, "Updates", "Each update, by the same rules that a run uses.")
        explain(
            self.results,
            "Results",
            "Batch Monte Carlo averages the returns. Batch TD solves the implied model.",
        )
        self.picture = WorldView(Scene(edits.blank_grid(1, 2)), with_rulers=False)
        self.picture.setMaximumHeight(170)
        self.opener = button(
            "Open the model as a world",
            "Learn in the Markov model that these episodes imply.",
            self._open,
        )
        inputs = boxed(
            column(
                QLabel("<b>Episodes</b>"),
                self.episodes,
                Note(_HOW, muted=True),
                self.complaint,
                self.answers,
                self._form,
            )
        )
        inputs.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 38)
        panes = row(
            inputs, column(self.updates), column(self.results, self.picture, self.opener), gap=10
        )
        panes.setStretch(1, 1)
        panes.setStretch(2, 1)
        self.fill(panes)
        self.resize(1080, 600)
        self._timer = QTimer(self, singleShot=True, interval=200)
        self._timer.timeout.connect(self.work_out)
        self.episodes.textChanged.connect(self._keep)
        for choice in (self.method, self.which_actions):
            choice.entered.connect(self._keep)
        self.initial.textChanged.connect(self._keep)
        document.changed.connect(self._follow)
        self._follow()

    def _add_control(self, name: str) -> None:
        about = SETTINGS[name]
        if about.choices:
            choice = self.controls[name] = Choice(about.title, about.description, about.choices)
            choice.entered.connect(self._keep)
        else:
            field = self.controls[name] = NumberField(about.title, about.description)
            field.textChanged.connect(self._keep)
        self._form.addRow(f"{about.title} {about.symbol}", self.controls[name])

    def showEvent(self, event: QShowEvent) -> None:
        """All that is typed while it is open is one step for Undo."""
        self._gesture = new_number()
        super().showEvent(event)

    def _follow(self) -> None:
        lesson = self.document.state.lesson
        if (lesson.typed, lesson.typed_with) == self._shown:
            return
        self._shown, self._filling = (lesson.typed, lesson.typed_with), True
        settings = _USUAL.but(**lesson.typed_with.settings.given)
        self.episodes.setPlainText(lesson.typed or _EXAMPLE)
        self.method.show_value(settings.method)
        for name, control in self.controls.items():
            control.show_value(getattr(settings, name))
        self.initial.setText(lesson.typed_with.initial)
        self.which_actions.show_value(lesson.typed_with.actions)
        self._filling = False
        self._timer.start()

    def _settings(self) -> Settings:
        """Those that are in view."""
        in_view = {
            name: control.value()
            for name, control in self.controls.items()
            if self._form.isRowVisible(control)
        }
        return Settings(method=self.method.value(), **in_view)

    def _keep(self) -> None:
        if self._filling:
            return
        self._timer.start()
        lesson, text = self.document.state.lesson, self.episodes.toPlainText()
        if text == _EXAMPLE and not (lesson.typed or self.initial.text()):
            return  # Trying other settings on the example is no work to keep.
        kept = lesson.typed_with.but(
            initial=self.initial.text() or None, actions=self.which_actions.value()
        )
        with suppress(InputError):
            given = self._settings().given
            changed = {name: given[name] for name in given if given[name] != getattr(_USUAL, name)}
            kept = kept.but(settings=changed or None)
        lesson = lesson.but(typed=text or None, typed_with=kept.given or None)
        self._shown = lesson.typed, lesson.typed_with
        self.document.annotate(
            "Typed episodes", lambda state: replace(state, lesson=lesson), self._gesture
        )

    def _ask(self, error: InputError | None) -> None:
        """Say what is wrong or, where there are two readings, offer each as a button."""
        while item := self.answers.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        if not isinstance(error, AmbiguousEpisodesError):
            self.complaint.say(str(error or ""))
            return
        self.complaint.say(_WHICH_ORDER if error.headers else _WHICH_ACTIONS)
        for header in error.headers:
            title = "An episode a line" if header.endswith("…") else f"Steps ({header})"
            tooltip = "Puts this order on the first line."
            self.answers.addWidget(button(title, tooltip, partial(self._put_first, header)))
        if not error.headers:
            for rule, title in ("shared", "Yes, all that are named"), ("own", "No, only its own"):
                tooltip = "You can change this under the initial values."
                self.answers.addWidget(button(title, tooltip, partial(self._choose_actions, rule)))

    def _put_first(self, header: str) -> None:
        QTextCursor(self.episodes.document()).insertText(f"{header}\n")

    def _choose_actions(self, rule: str) -> None:
        self.which_actions.show_value(rule)
        self._keep()

    def work_out(self) -> None:
        method = METHODS[self.method.value()]
        shown = method.settings & {*_ALWAYS, *method.typed_settings}
        for name, control in self.controls.items():
            self._form.setRowVisible(control, name in shown)
        self._form.setRowVisible(self.which_actions, method.learns_q)
        try:
            settings, text = self._settings(), self.episodes.toPlainText()
            work = work_out(text, settings, self.initial.text(), self.which_actions.value())
        except InputError as error:
            self.work = None
            self._ask(error)
            self.updates.clear()
            self.results.clear()
        else:
            self.work = work
            self._ask(None)
            self.updates.setHtml(_updates_html(work, settings, self.view_state.notation))
            self.results.setHtml(_results_html(work, method.title))
        model = self.work and self.work.model
        self.picture.setVisible(bool(model))
        self.opener.setEnabled(bool(model))
        if model:
            self.picture.show_scene(Scene(model))

    def _open(self) -> None:
        if self.work and self.work.model:
            self.model_wanted.emit(self.work.model)
