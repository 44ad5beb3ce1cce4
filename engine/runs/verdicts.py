"""Whether a run has reached the exact answer. The window and the command line both ask here."""

import math

from engine.exact.solution import why_not_finite
from engine.exact.truth import Truth
from engine.methods.common.verdicts import Verdict, why_diverged
from engine.runs.state import ValueTables
from engine.worlds.world import World


def no_answer(start_value: float) -> str:
    """Why there is nothing to reach, where the start's value is not finite."""
    has = "The start's value is" if math.isnan(start_value) else "The start has"
    return f"{has} {why_not_finite(start_value)}."


def verdict_on(
    world: World, tables: ValueTables, truth: Truth, still: bool = False, worth: float | None = None
) -> Verdict:
    """`still` says that the last sweep changed nothing. `worth` is the greedy return, if it is known."""
    if tables.has_diverged:
        return Verdict(False, why_diverged(tables.settings))
    worth_of_start = (truth.optimal if truth.of_actions else truth.solution).start_return
    if not math.isfinite(worth_of_start):
        return Verdict(False, no_answer(worth_of_start))
    return tables.method.verdict(tables, truth, world, still, worth)
