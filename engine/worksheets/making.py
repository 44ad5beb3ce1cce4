"""Making worksheets from a run: trying tables and steps until they meet the request."""

from collections.abc import Callable

import numpy as np

from engine.errors import InputError
from engine.runs.state import RunState
from engine.wording import counted
from engine.worksheets.backups import Backups
from engine.worksheets.composing import sheet_of
from engine.worksheets.drawn_steps import DrawnSteps
from engine.worksheets.given_steps import GivenSteps
from engine.worksheets.numbers import StartingTable, sheet_settings
from engine.worksheets.request import LETTERS, Request, in_words
from engine.worksheets.sheet import Worksheet
from engine.worksheets.source import Plan, Source, Worked

_TRIES, _REPAIRS = 60, 8
_TRIES_UNSHIFTED = 10
"""The run's own table may not serve: where all actions tie, none explores."""
_LEAST_ERROR = 0.5
"""In units of the table."""


class SheetMaker:
    """Makes the worksheets of one run state. It refuses a method that has nothing to ask."""

    def __init__(self, run_state: RunState) -> None:
        method = run_state.method
        if method.refits or (method.uses_model and not method.sweeps):
            raise InputError(
                f"{method.title} has no updates to work out by hand. Choose another method."
            )
        self.is_given = run_state.task.given is not None
        if run_state.has_diverged and not self.is_given:
            raise InputError("The run has diverged. Go back, or start it again.")
        self.run_state = run_state
        self._least_error = _LEAST_ERROR * StartingTable(run_state).unit
        self._source = self._suitable_source()
        self.kinds = self._source.kinds
        self.most_questions = self._source.most_questions
        if not self.most_questions:
            raise InputError(f"This world has no {method.step_word} to work out by hand.")

    def _suitable_source(self) -> Source:
        if self.run_state.method.sweeps:
            return Backups(self.run_state)
        if self.is_given:
            return GivenSteps(self.run_state)
        return DrawnSteps(self.run_state, self._least_error)

    def check(self, request: Request) -> None:
        """Refuse what no search could find."""
        method = self.run_state.method
        if lacking := request.kinds - self.kinds:
            raise InputError(f"A sheet for {method.title} here cannot have {in_words(lacking)}.")
        if request.questions < len(request.kinds):
            raise InputError(
                f"Ask for at least {len(request.kinds)} questions, one for each kind of step."
            )
        if request.questions > self.most_questions:
            most = counted(self.most_questions, f"different {method.step_word}")
            raise InputError(f"This world has only {most} to ask about. Ask for fewer questions.")

    def sheets(
        self, request: Request, report: Callable[[float], object] = lambda share: None
    ) -> list[Worksheet]:
        """`report` is told the share that is done. A variant does not depend on how many follow."""
        self.check(request)
        sheets: list[Worksheet] = []
        for variant in range(request.variants):
            random = np.random.default_rng([request.seed, variant])
            for tries in range(_TRIES):
                report(variant / request.variants)
                table = self._table(request, variant, tries, random)
                sheet = self._try(request, variant, table, random)
                if sheet and not any(_are_alike(sheet, other) for other in sheets):
                    sheets.append(sheet)
                    break
            else:
                raise InputError(self._why_not(request, variant))
        return sheets

    def _table(
        self, request: Request, variant: int, tries: int, random: np.random.Generator
    ) -> StartingTable:
        table = StartingTable(self.run_state)
        is_as_given = self.is_given and not variant
        if not request.round_numbers:
            table.cut_to_print()
        elif is_as_given:
            table.round_long_numbers()
        else:
            table.make_round()
        is_shifted = (
            variant > 0 if self.is_given else request.round_numbers or tries >= _TRIES_UNSHIFTED
        )
        if is_shifted:
            table.shift_all(random)
        return table

    def _try(
        self, request: Request, variant: int, table: StartingTable, random: np.random.Generator
    ) -> Worksheet | None:
        settings = sheet_settings(self.run_state.task, request.round_numbers)
        plan = self._source.plan(request, settings, table, random)
        if plan is None:
            return None
        is_dictated = self.is_given and self.run_state.world.initial_values and not variant
        worked = plan() if is_dictated else self._with_errors(plan, table, random)
        letter = LETTERS[variant] if request.variants > 1 else ""
        return sheet_of(self.run_state, table, worked, letter) if worked else None

    def _with_errors(
        self, plan: Plan, table: StartingTable, random: np.random.Generator
    ) -> Worked | None:
        """Shift each estimate whose error vanishes, until none does. Given steps may defy that."""
        for _ in range(_REPAIRS):
            if (worked := plan()) is None:
                return None
            vanishing = [each for each in worked.updates if abs(each.error) < self._least_error]
            if not vanishing:
                return worked
            for update in vanishing:
                table.shift(update.estimate, random)
        return plan() if self.is_given else None

    def _why_not(self, request: Request, variant: int) -> str:
        method = self.run_state.method
        if variant:
            return f"Only {counted(variant, 'different sheet')} could be found. Ask for fewer variants."
        steps = counted(request.questions, f"different {method.step_word}")
        among = f", with {in_words(request.kinds)} among them" if request.kinds else ""
        ending = " Its episodes must end, and be short enough to print." if method.waits else ""
        way_out = "fewer questions or fewer kinds of step" if request.kinds else "fewer questions"
        return f"Could not find {steps} for {method.title}{among}.{ending} Ask for {way_out}."


def _are_alike(one: Worksheet, other: Worksheet) -> bool:
    return (one.tables, one.parts) == (other.tables, other.parts)
