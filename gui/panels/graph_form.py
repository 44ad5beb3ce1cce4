"""The World tab of a graph: its starts, its terminal states and its table."""

import csv
import io
from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.worlds import graph_edits
from engine.worlds.graph import Graph
from gui.model.document import Document
from gui.panels.transition_table import TransitionTable
from gui.widgets.fields import NumberField, TextField, button
from gui.widgets.layouts import column, form, row
from gui.widgets.text import Complaint


def _listed(names: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()


def _names_in(text: str | None) -> list[str]:
    return [name.strip() for name in next(csv.reader([text or ""], skipinitialspace=True)) if name]


class GraphForm(QWidget):
    """With γ too, since a table of transitions comes with one."""

    def __init__(self, document: Document, with_gamma: bool = True) -> None:
        super().__init__()
        self.document, self.complaint = document, Complaint()
        self.table = TransitionTable(document)
        self.table.rows.refused.connect(self.complaint.say)
        self.start = TextField("Start", "Where episodes start. Put commas between several.")
        self.terminal = TextField(
            "Terminal", "States that end the episode, and are worth 0.", "none"
        )
        fields = form()
        for field, change in (
            (self.start, graph_edits.with_starts),
            (self.terminal, graph_edits.with_terminal),
        ):
            field.setMaxLength(10**7)
            field.entered.connect(
                lambda text, own=field, change=change: self._mark(own, change, text)
            )
            fields.addRow(field.accessibleName(), field)
        self.gamma = NumberField("Discount γ", "The same as under Agent.")
        self.gamma.entered.connect(self._discount)
        fields.addRow("Discount γ", self.gamma)
        fields.setRowVisible(self.gamma, with_gamma)
        document.changed.connect(self._show_gamma)
        self.paste = button(
            "Paste Rows",
            "From a sheet or CSV: from, action, to, chance and reward, or any order under a header.",
            self.table.paste_rows,
        )
        self.delete = button("Delete Rows", "Those that are selected.", self.table.delete_rows)
        self.setLayout(
            column(fields, self.complaint, self.table, row(self.paste, self.delete, None), gap=4)
        )

    def _mark(
        self, field: TextField, change: Callable[[Graph, list[str]], Graph], text: str | None
    ) -> None:
        graph = self.table.rows.graph
        try:
            self.document.edit_world(field.accessibleName(), change(graph, _names_in(text)))
        except InputError as error:
            self.show_graph(graph)
            self.complaint.say(str(error))

    def _discount(self, gamma: object) -> None:
        try:
            self.document.edit("Discount γ", self.document.current.with_settings(gamma=gamma))
        except InputError as error:
            self.complaint.say(str(error))
        self._show_gamma()

    def _show_gamma(self) -> None:
        self.gamma.show_value(self.document.current.settings.gamma)

    def show_graph(self, graph: Graph) -> None:
        self.complaint.say("")
        self._show_gamma()
        self.table.show_graph(graph)
        self.start.show_value(_listed(graph.start))
        self.terminal.show_value(_listed(s for s in graph.states if s in graph.dynamics.terminal))
