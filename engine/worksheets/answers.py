"""The key to one update: what is asked for, and the run's own sums with all their digits."""

import numpy as np

from engine.explain.explanation import Explanation
from engine.notation.equations import Sum
from engine.notation.symbols import Piece, Role
from engine.wording import in_full, is_short, signed

_DIGITS = 7
"""Of a result that has no end."""


def _number(piece: Piece) -> Piece:
    if piece.value is None:
        return piece
    is_result = piece.role is not Role.PLAIN and not is_short(piece.value)
    text = signed(piece.value, _DIGITS) if is_result else in_full(piece.value)
    # The step panel may have rounded a small negative number to a bare 0.
    is_inner = piece.text.startswith("(") or piece.text == "0"
    return piece._replace(text=f"({text})" if is_inner and text.startswith("−") else text)


def _with_all_digits(line: Sum) -> Sum:
    results = [piece.value for piece in line.pieces if piece.role is not Role.PLAIN]
    is_exact = all(value is None or is_short(value) for value in results)
    signs = {" ≈ ": " = "} if is_exact else {" = ": " ≈ ", " → ": " → ≈ "}
    pieces = [piece._replace(text=signs.get(piece.text, piece.text)) for piece in line.pieces]
    return line._replace(pieces=list(map(_number, pieces)))


def _new_name(step: Explanation, state: int, action: int) -> str:
    return f"new {step.working.symbol}({step.working.pair_name(state, action)})"


def _by_traces(step: Explanation) -> list[Sum]:
    """For each estimate that the TD error moved besides the step's own."""
    work, record, sums = step.working, step.record, list[Sum]()
    if work.credit is None:
        return sums
    traces, own = work.credit.traces, (work.state, int(record.action) if work.of_actions else 0)
    for state, action in np.argwhere(traces).tolist():
        if (state, action) == own:
            continue
        pieces = [
            Piece("", Role.OLD, float(work.before.raw_estimates[state, action])),
            Piece(" + "),
            Piece("", Role.PLAIN, float(record.alpha)),
            Piece(" × "),
            Piece("", Role.PLAIN, float(traces[state, action])),
            Piece(" × "),
            Piece("()", Role.ERROR, float(record.target - record.old)),
            Piece(" = "),
            Piece("", Role.NEW, float(work.after.raw_estimates[state, action])),
        ]
        sums.append(Sum(_new_name(step, state, action), Role.NEW, pieces))
    return sums


def key_sums(step: Explanation) -> list[Sum]:
    """Each new value is named for its estimate."""
    own = _new_name(step, step.working.state, int(step.record.action))
    named = [line._replace(name=own) if line.role is Role.NEW else line for line in step.all_sums]
    return [_with_all_digits(line) for line in (*named, *_by_traces(step))]


def blanks_for(step: Explanation, sums: list[Sum]) -> list[str]:
    work = step.working
    on_the_way = [work.target_name, work.error_name] if work.updates else []
    return [*on_the_way, *(line.name for line in sums if line.role is Role.NEW)]
