"""The dialog that asks what a worksheet is to have."""

from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.worksheets.making import SheetMaker
from engine.worksheets.request import LETTERS, MOST_QUESTIONS, Request, StepKind
from gui.widgets.dialogs import Sheet
from gui.widgets.fields import NumberField, Switch
from gui.widgets.layouts import column, form
from gui.widgets.text import Complaint, Note

_WIDTH_IN_DIGITS = 50
_KIND_TIPS = {
    StepKind.FALL: "A step over a cliff, which sends the agent back to the start.",
    StepKind.EXPLORING: "An action that is not greedy.",
    StepKind.ENDING: "The last step of an episode, after which nothing is to come.",
}


class WorksheetDialog(Sheet):
    """It begins with an earlier request, as far as that suits this run."""

    def __init__(self, parent: QWidget, maker: SheetMaker, earlier: Request) -> None:
        super().__init__(parent, "Worksheet")
        self._maker, self.request = maker, earlier
        most = min(maker.most_questions, MOST_QUESTIONS)
        self.questions = NumberField("Questions", f"Each is one update. From 1 to {most}.")
        self.variants = NumberField(
            "Variants", f"Each has a letter, and numbers of its own. From 1 to {len(LETTERS)}."
        )
        self.seed = NumberField("Seed", "The same seed gives the same sheets from the same run.")
        self.kinds = {
            kind: Switch(kind.value, _KIND_TIPS[kind]) for kind in StepKind if kind in maker.kinds
        }
        self.round_numbers = Switch(
            "Round numbers",
            "A table and a step size that are easy to work with by hand, in place of the run's own.",
        )
        self.complaint = Complaint()
        fields = form()
        fields.addRow("Questions", self.questions)
        if self.kinds:
            fields.addRow("Among them", column(*self.kinds.values(), gap=2))
        fields.addRow("Variants", self.variants)
        fields.addRow("Seed", self.seed)
        fields.addRow("", self.round_numbers)
        given = "The given episodes are used as they are, from their first step. "
        note = f"{given if maker.is_given else ''}The key is saved beside the sheet, as …-key.pdf."
        self.fill(column(fields, Note(note, muted=True), self.complaint, None, gap=8), "Export…")
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * _WIDTH_IN_DIGITS))

        self.questions.show_value(min(earlier.questions, most))
        self.variants.show_value(earlier.variants)
        self.seed.show_value(earlier.seed)
        self.round_numbers.setChecked(earlier.round_numbers)
        for kind, switch in self.kinds.items():
            switch.setChecked(kind in earlier.kinds)
        for switch in (*self.kinds.values(), self.round_numbers):
            switch.toggled.connect(self._read)
        for field in self.questions, self.variants, self.seed:
            field.textChanged.connect(self._read)
        self._read()

    def _read(self) -> None:
        try:
            self.request = Request(
                questions=self.questions.value() or 0,
                kinds=frozenset(kind for kind, switch in self.kinds.items() if switch.isChecked()),
                round_numbers=self.round_numbers.isChecked(),
                variants=self.variants.value() or 0,
                seed=self.seed.value() or 0,
            )
            self._maker.check(self.request)
        except InputError as error:
            self.complaint.say(str(error))
        else:
            self.complaint.say("")
        self.confirm.setEnabled(not self.complaint.message)
        self.resize(self.width(), self.heightForWidth(self.width()))

    def accept(self) -> None:
        if not self.complaint.message:
            super().accept()
