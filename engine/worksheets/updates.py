"""An update that a run has made, with all that a worksheet needs of it."""

from typing import NamedTuple

import numpy as np

from engine.core.records import Tick
from engine.explain.explanation import Explanation
from engine.methods.common.learned import Table
from engine.methods.common.sweep_working import BackupWorking
from engine.worksheets.answers import blanks_for, key_sums
from engine.worksheets.numbers import Estimate
from engine.worksheets.request import StepKind
from engine.worksheets.sheet import Question
from engine.worksheets.tables import outcome_table


class Update(NamedTuple):
    """It keeps none of the run's tables, which may be large."""

    question: Question
    rules: list[str]
    tables: list[Table]
    estimate: Estimate
    error: float
    """The TD error or, for a backup, the change."""
    reads: set[int]
    changes: set[int]
    """This and the last are states."""
    episode: int
    """0 if it makes no difference which episode it is of."""
    last_step: int
    """For an update that is made after its own step, how many had been made by then. Else 0."""


def _text(step: Explanation, first_step: int) -> str:
    work, record = step.working, step.record
    if record.kind != Tick.UPDATE:
        return work.question()
    estimate = f"{work.symbol}({work.pair_name(work.state, int(record.action))})"
    return f"Update {estimate} for step {int(record.step) - first_step + 1}"


def update_of(step: Explanation, kinds: frozenset[StepKind], first_step: int = 1) -> Update:
    """`first_step` is that of its episode."""
    work, record, sums = step.working, step.record, key_sums(step)
    outcomes = outcome_table(work) if isinstance(work, BackupWorking) else []
    text, is_late = _text(step, first_step), record.kind == Tick.UPDATE
    traced = np.nonzero(work.credit.traces)[0].tolist() if work.credit else []
    return Update(
        question=Question(text, work.facts(), outcomes, blanks_for(step, sums), sums, kinds),
        rules=work.rules(),
        tables=work.tables_given(),
        estimate=Estimate(
            int(record.table), work.state, int(record.action) if work.of_actions else 0
        ),
        error=float((record.target if work.updates else record.new) - record.old),
        reads=work.states_read(),
        changes={work.state, *traced},
        episode=int(record.episode) if is_late or work.credit else 0,
        last_step=step.run_state.clock.steps if is_late else 0,
    )
