"""What commands have to say in the line above the world."""

from PySide6.QtCore import QObject, Signal


class Notices(QObject):
    """One notice that the next edit or command clears, and one that lasts until it is withdrawn."""

    changed = Signal()
    memo_changed = Signal(str)
    """The note that came with a saved run, or "" for none."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._text, self._is_problem, self._lasting = "", False, ""

    def tell(self, text: str, is_problem: bool = False) -> None:
        self._text, self._is_problem = text, is_problem
        self.changed.emit()

    def keep_telling(self, text: str) -> None:
        self._lasting = text
        self.tell("")

    def show_memo(self, text: str) -> None:
        self.memo_changed.emit(text)

    def instead_of(self, news: str, is_problem: bool) -> tuple[str, bool]:
        """What to show, and whether it is a problem. News of a problem is never hidden."""
        if is_problem:
            return f"{self._text} {news}".strip(), True
        if self._text:
            return self._text, self._is_problem
        return self._lasting or news, False
