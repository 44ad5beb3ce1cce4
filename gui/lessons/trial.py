"""The strip that keeps a page's words at hand while its picture is in the editor."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.experiments.pages import LessonPage
from gui.model.view_state import LessonView
from gui.model.window_model import WindowModel
from gui.widgets.fields import Switch, button
from gui.widgets.layouts import column, row, scrolling
from gui.widgets.markdown import Prose

_FREE = "Change the world or a setting. The lesson stays as it is."
_AUTHORS = "Set up a figure under **Figures**, or step to a place in a run. Then keep the picture."
_LINES = 3


class TrialStrip(QWidget):
    """What to try, the page's text on request, and the way back."""

    keeping_wanted = Signal()

    def __init__(self, model: WindowModel) -> None:
        super().__init__()
        self.model, self.words = model, Prose()
        self.whole = Switch("The page's text", "Show what the page says, too.")
        self.whole.entered.connect(self.refresh)
        self.keep = button(
            "Keep this picture",
            "What is on show becomes the page's picture.",
            self.keeping_wanted.emit,
        )
        self.back = button(
            "Back to the lesson", "What you changed here is not kept.", self._go_back
        )
        self.back.setDefault(True)
        self._scroll = scrolling(column(None, self.words, None))
        self.setLayout(row(self._scroll, self.whole, self.keep, self.back, margin=6, gap=10))
        model.document.changed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        trial = self.model.document.state.trial
        self.setVisible(trial is not None)
        if trial is None:
            return
        page = next(iter(trial.left.lesson.played[trial.page :]), LessonPage())
        words = _AUTHORS if trial.is_authors else f"**Try it.** {page.try_it or _FREE}"
        with_text = self.whole.isChecked()
        self.words.say(f"{words}\n\n{page.text}" if with_text else words)
        self._scroll.setFixedHeight((2 + _LINES * with_text) * self.fontMetrics().lineSpacing() + 6)
        self.whole.setVisible(bool(page.text))
        self.keep.setVisible(trial.is_authors)

    def _go_back(self) -> None:
        if trial := self.model.document.state.trial:
            view = LessonView.AUTHORING if trial.is_authors else LessonView.PLAYER
            self.model.show_lesson(view, trial.page)
