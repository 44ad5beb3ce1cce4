"""The command that exports worksheets."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.notation.symbols import NOTATIONS
from engine.runs.state import RunState
from engine.worksheets.making import SheetMaker
from engine.worksheets.request import Request
from gui.export.worksheet import Printing, key_path
from gui.export.worksheet_dialog import WorksheetDialog
from gui.files.places import Places
from gui.model.jobs import Job, Waiter, wait_for
from gui.model.window_model import WindowModel
from gui.widgets import dialogs

_SHARE_MAKING = 0.7
"""Of the progress bar. The rest is for printing."""


class WorksheetExport:
    """Asks what is wanted and where it goes, and has a job make it. It remembers the last request."""

    def __init__(self, parent: QWidget, model: WindowModel, places: Places) -> None:
        self._parent, self._model, self._places = parent, model, places
        self._last: Request | None = None

    def begin(self, run_state: RunState, caption: str) -> None:
        maker = wait_for(partial(SheetMaker, run_state))
        usual = Request(seed=run_state.settings.seed)
        earlier = self._last or replace(usual, kinds=maker.kinds)
        dialog = WorksheetDialog(self._parent, maker, earlier)
        if not dialog.confirmed():
            return
        request = self._last = dialog.request
        if (path := self._ask_path()) is None:
            return
        notation = NOTATIONS[self._model.view_state.notation]

        def work(job: Job[Path]) -> Path:
            sheets = maker.sheets(request, lambda share: job.report(_SHARE_MAKING * share))
            job.report(_SHARE_MAKING)
            Printing(sheets, run_state, request, notation, caption).write(path, job.report)
            return path

        complain = partial(dialogs.complain, self._parent)
        Waiter(self._parent, "Exporting…", Job(work), self._announce, complain)

    def _ask_path(self) -> Path | None:
        """The file dialog asks before the sheet's own file is replaced, but knows nothing of the key."""
        path = self._places.ask_target("Export", "PDF (*.pdf)", "-worksheet.pdf")
        if path is None or not key_path(path).exists():
            return path
        question = f"The key goes in {key_path(path).name}, which already exists. Replace it?"
        return path if dialogs.ask(self._parent, question, {True: "Replace"}) else None

    def _announce(self, path: Path) -> None:
        self._model.notices.tell(f"Exported {path.name}, and its key as {key_path(path).name}.")
