"""A short row of numbers, handled whole. Compiled code uses LLVM's portable vector operations."""

from engine.arrays import Floats

LONGEST = 9
"""Of a longer row, `best_of` looks at only this many."""


def best_of(row: Floats) -> tuple[float, int]:
    """The greatest value, and a bit for each place that has it."""
    values = row[:LONGEST].tolist()
    best = max(values)
    return best, sum(1 << place for place, value in enumerate(values) if value == best)


def put(row: Floats, place: int, value: float) -> None:
    """Write one value. Compiled code stores the whole row, so that `best_of` need not wait for it."""
    row[place] = value
