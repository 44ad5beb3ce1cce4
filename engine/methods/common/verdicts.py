"""What it is to have reached the exact answer. Every such claim rests on a measured gap."""

import math
from typing import Any, NamedTuple

TOLERANCE = 0.1
"""For the methods that sample: the gap that is allowed at the start, as a share of the exact value."""
_ROUNDING = 1e-9


class Verdict(NamedTuple):
    """Whether a run has converged, and that as a sentence."""

    converged: bool
    sentence: str


def is_same_return(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=_ROUNDING, abs_tol=1e-300)


def slack(true: float) -> float:
    return TOLERANCE * abs(true) or _ROUNDING


DIVERGED = 1e30
"""No rewards add up to this in the longest run, so an estimate past it has diverged."""


def why_diverged(settings: Any) -> str:
    cause, cure = (
        "many traces add up, so each update overshoots by more than the last",
        "Lower α or λ",
    )
    if settings.eligibility == "accumulating":
        cause = "where a state recurs its trace grows past 1/α, so each update overshoots"
        cure += ", or use replacing traces"
    return f"Its estimates have diverged, and it was stopped: {cause}. {cure}, and start again."
