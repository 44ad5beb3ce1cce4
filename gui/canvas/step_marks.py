"""What is pointed out of the last tick."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Records
from engine.core.records import NO_ACTION, Record, Tick
from engine.explain.events import what_happened
from engine.explain.explanation import Explanation
from engine.explain.reasons import Option
from engine.methods.common.working import Credit, Highlight
from engine.notation.pseudocode import Phase
from engine.notation.symbols import Role
from engine.wording import signed
from engine.worlds.grid import Grid

_WITHOUT_A_CHANGE = (Tick.MOVE, Tick.IMPROVE, Tick.ESCAPE)


class Update(NamedTuple):
    """An estimate that has just been changed."""

    state: int
    action: int | None
    table: int
    change: str
    """Such as 0 → −50."""
    error: str
    sign: int
    claim: str = ""
    """What a recorded program made of it, if that differs."""


def _digits_to_show(old: float, new: float) -> int:
    """The fewest with which the change between two numbers looks about as large as it is."""
    for digits in 3, 4, 5:
        shown = float(f"{new:.{digits}g}") - float(f"{old:.{digits}g}")
        if abs(shown - (new - old)) <= 0.35 * abs(new - old):
            return digits
    return 3


def _update(step: Explanation, hidden: Collection[Role]) -> Update | None:
    record, work = step.record, step.working
    if record.kind in _WITHOUT_A_CHANGE:
        return None
    has_action = record.action != NO_ACTION and not step.run_state.method.looks_ahead
    action = int(record.action) if has_action else None
    digits = 5 if Role.NEW in hidden else _digits_to_show(float(record.old), float(record.new))
    change = f"{signed(record.old, digits)} → {'?' if Role.NEW in hidden else signed(record.new, digits)}"
    if step.run_state.method.estimates:
        change = f"{work.symbol}: {change}"
    error, sign, size = "", 0, record.target - record.old
    if abs(size) < 1e-9 * abs(record.old):
        size = 0.0
    if work.updates and Role.ERROR not in hidden:
        sign = int(size > 0) - int(size < 0)
        error = f"{work.error_name} {'+' if sign > 0 else ''}{signed(size, 3)}"
    claim = ""
    if step.claimed is not None and not (step.claim_is_right or hidden):
        claim = f"yours {signed(step.claimed, _digits_to_show(float(record.new), step.claimed))}"
    return Update(work.state, action, int(record.table), change, error, sign, claim)


def _event(step: Explanation) -> str:
    """Nothing for a move that went as intended and paid the usual."""
    record, world = step.record, step.run_state.world
    if not (step.moved and isinstance(world, Grid)):
        return ""
    words = [what_happened(world, record)]
    if record.reward != world.rewards.step:
        words.append(f"reward {'+' if record.reward > 0 else ''}{signed(record.reward)}")
    return ", ".join(filter(None, words))


class Chances(NamedTuple):
    """Of a state's actions, as they were when one was drawn by softmax."""

    state: int
    options: Sequence[Option]


def _chances(step: Explanation) -> Chances | None:
    choice = step.choice if step.record.temperature else None
    return (
        Chances(step.working.state, choice.options) if choice and len(choice.options) > 1 else None
    )


def _chain(step: Explanation) -> Records | None:
    """Those of its moves that are still on record."""
    chain, trail = step.working.chain, step.run_state.trail
    if chain is None:
        return None
    return np.compress(
        (chain.first_step <= trail["step"]) & (trail["step"] <= chain.last_step), trail
    )


class StepMarks(NamedTuple):
    """The cells that a tick's terms came from, its update, and what happened on its move."""

    highlights: Sequence[Highlight] = ()
    update: Update | None = None
    event: str = ""
    imagined: Records | None = None
    credit: Credit | None = None
    chain: Records | None = None
    """The moves that wait for an n-step update, or that its return is made of."""
    thought: Record | None = None
    """The tick, if it is a step that was taken from a learned model."""
    chances: Chances | None = None

    @classmethod
    def of(
        cls,
        step: Explanation,
        phases: Collection[Phase] | None = None,
        hidden: Collection[Role] = (),
    ) -> "StepMarks":
        """`phases` are the parts of the tick that have been gone through, if not all."""
        phases = step.phases if phases is None else phases
        event = _event(step) if Phase.ACT in phases else ""
        if len(phases) < len(step.phases):
            return cls(event=event, chances=_chances(step))
        highlights = [h for h in step.highlights if h.role not in (Role.REWARD, *hidden)]
        working = step.working
        return cls(
            highlights,
            _update(step, hidden),
            event,
            working.imagined(),
            working.credit,
            _chain(step),
            step.record if step.record.kind == Tick.IMAGINE else None,
            _chances(step),
        )
