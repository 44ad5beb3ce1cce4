"""Holding updates to a rule, with α, γ and ε as stated, worked out, or falling over time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Integers
from engine.checking.rules import Rule, Sample, Terms, terms_of

_NEWTON_STEPS = 8
_STEPS_TO_SHOW_A_FALL = 5
"""Fewer updates than this with a smaller α or ε are mistakes, and not a schedule."""


class Numbers(NamedTuple):
    """The settings in an update. One that falls has a value for each step."""

    alpha: float | Floats
    gamma: float
    epsilon: float | Floats

    def but(self, name: str, value: Any) -> "Numbers":
        return self._replace(**{name: value})


class Outcome(NamedTuple):
    """For each step: the nearest that a rule comes to what was written."""

    wrong: Flags
    expected: Floats
    """NaN where it depends on an initial value that is not known."""
    got: Floats
    old: Floats
    future: Floats


def _future(terms: Terms, numbers: Numbers) -> Floats:
    return terms.future + numbers.epsilon * terms.per_epsilon


def _error(terms: Terms, numbers: Numbers) -> Floats:
    return terms.reward + numbers.gamma * _future(terms, numbers) - terms.old


def outcome_of(sample: Sample, rule: Rule, numbers: Numbers) -> Outcome:
    count, start = len(sample.times), 0
    outcome = Outcome(np.ones(count, bool), *np.full((4, count), np.nan))
    alphas, epsilons = (np.broadcast_to(x, count) for x in (numbers.alpha, numbers.epsilon))
    for part in sample.parts():
        stretch = slice(start, start + len(part.times))
        own = Numbers(alphas[stretch], numbers.gamma, epsilons[stretch])
        _fill(Outcome._make(column[stretch] for column in outcome), part, rule, own)
        start = stretch.stop
    return outcome


def _fill(outcome: Outcome, sample: Sample, rule: Rule, numbers: Numbers) -> None:
    nearest, is_first = np.full(len(sample.times), np.inf), np.ones(len(sample.times), bool)
    for terms in terms_of(sample, rule):
        expected = terms.old + numbers.alpha * _error(terms, numbers)
        gap = np.abs(expected - terms.got)
        if rule.to_integer:
            low, high = (rule.to_integer(expected + side * terms.slack) for side in (-1, 1))
            gap = np.minimum(np.abs(low - terms.got), np.abs(high - terms.got))
        fits = terms.in_place & ((gap <= terms.slack) | ~np.isfinite(expected))
        is_nearer = (fits & outcome.wrong) | ((fits == ~outcome.wrong) & (gap < nearest))
        better = terms.possible & (is_first | is_nearer)
        found = (~fits, expected, terms.got, terms.old, _future(terms, numbers), gap)
        for kept, values in zip((*outcome, nearest), found, strict=True):
            np.copyto(kept, values, where=better)
        is_first &= ~better


def _certain_terms(sample: Sample, rule: Rule) -> Terms:
    """Those of the steps whose numbers are known, and can be put together in only one way."""
    every = list(terms_of(sample, rule))
    stacked = Terms(*map(np.array, zip(*every, strict=True)))
    chosen = stacked.possible.argmax(axis=0), np.arange(len(sample.times))
    terms = Terms(*(part[chosen] for part in stacked))
    agrees = (stacked.future == terms.future) & (stacked.old == terms.old)
    is_certain = (agrees | ~stacked.possible).all(axis=0) & np.isfinite(
        terms.got + terms.per_epsilon
    )
    return Terms(*(part[is_certain & np.isfinite(terms.old + terms.future)] for part in terms))


def worked_out(
    sample: Sample, rule: Rule, stated: Numbers, free: Sequence[str]
) -> Iterator[Numbers]:
    """The constants that suit the updates best by least squares, rounded less and less."""
    terms, numbers = _certain_terms(sample, rule), stated
    for _ in range(_NEWTON_STEPS):
        slopes = {
            "alpha": _error(terms, numbers),
            "gamma": numbers.alpha * _future(terms, numbers),
            "epsilon": numbers.alpha * numbers.gamma * terms.per_epsilon,
        }
        gaps = (terms.got - terms.old - numbers.alpha * slopes["alpha"]) / terms.slack
        matrix = np.column_stack([slopes[name] / terms.slack for name in free])
        if not (len(gaps) and np.isfinite(matrix).all() and np.isfinite(gaps).all()):
            return
        changes = zip(free, np.linalg.lstsq(matrix, gaps)[0], strict=True)
        numbers = numbers._replace(**{name: getattr(numbers, name) + by for name, by in changes})
    rounded = (
        {name: float(f"{np.clip(getattr(numbers, name), 0, 1):.{digits}g}") for name in free}
        for digits in (1, 2, 3, 4, 6, 9)
    )
    candidates = dict.fromkeys(stated._replace(**values) for values in rounded)
    yield from (each for each in candidates if each.alpha > 1e-9)


class Range(NamedTuple):
    """For each step, the values that a setting can have had. It is empty if low is above high."""

    low: Floats
    high: Floats


def _solving(slope: Floats, spread: Floats | float, change: Floats, slack: Floats) -> Range:
    """The x from 0 to 1 for which x × (slope ± spread) can be change ± slack."""
    low, high = np.zeros(len(slope)), np.ones(len(slope))
    for factor, most in (slope - spread, change + slack), (-slope - spread, slack - change):
        high = np.where(factor > 0, np.fmin(high, most / factor), high)
        low = np.where(factor < 0, np.fmax(low, most / factor), low)
        high[(factor == 0) & (most < 0)] = -1.0
    return Range(low, high)


def range_of(sample: Sample, rule: Rule, numbers: Numbers, falling: Sequence[str]) -> Range:
    """That of α if it falls, and else of ε. If both do, ε may have been anything."""
    parts = [_range_in(part, rule, numbers, falling) for part in sample.parts()]
    return Range._make(map(np.concatenate, zip(*parts, strict=True)))


def _range_in(sample: Sample, rule: Rule, numbers: Numbers, falling: Sequence[str]) -> Range:
    low, high = np.full(len(sample.times), np.inf), np.full(len(sample.times), -np.inf)
    for terms in terms_of(sample, rule):
        change, gain = terms.got - terms.old, numbers.gamma * terms.per_epsilon
        if "alpha" not in falling:
            greedy = numbers.alpha * _error(terms, numbers._replace(epsilon=0.0))
            own = _solving(numbers.alpha * gain, 0.0, change - greedy, terms.slack)
        elif "epsilon" in falling:
            middle = _error(terms, numbers._replace(epsilon=0.5))
            own = _solving(middle, np.abs(gain) / 2, change, terms.slack)
        else:
            own = _solving(_error(terms, numbers), 0.0, change, terms.slack)
        is_lost = np.isnan(terms.got) & ~np.isnan(terms.old)
        counts = terms.possible & terms.in_place & (own.low <= own.high) & ~is_lost
        np.minimum(low, own.low, out=low, where=counts)
        np.maximum(high, own.high, out=high, where=counts)
    if "alpha" in falling:
        # An update that is left out is not one with a step size of 0.
        high[np.isnan(sample.column("new")) & (high < 1e-5)] = -np.inf
    return Range(low, high)


class Clock(NamedTuple):
    """An order of the steps in which a setting may fall. It may start afresh with each stretch."""

    order: Integers
    stretches: Integers | int = 0


def clocks(sample: Sample, exact: bool = False) -> Iterator[Clock]:
    """By step, by an entry's updates, or by a state's. Unless `exact`, also within each entry alone."""
    yield Clock(np.arange(len(sample.times)))
    for counts in sample.history.update_counts:
        yield Clock(np.argsort(counts[sample.times], kind="stable"))
    if not exact and sample.history.tables > 1 and np.isnan(sample.recording.steps["new"]).any():
        # An update that changes nothing does not show its table, so those counts may be out.
        entries = sample.history.entry(sample.column("table"), sample.state("this"), 0)
        entries = entries + sample.recording.taken[sample.times]
        order = np.argsort(entries, kind="stable")
        yield Clock(order, entries[order])


def falling_values(allowed: Range, clock: Clock) -> Floats | None:
    """A value for each step, within its range, that never rises by a clock. None if there is none."""
    order, drop = clock.order, 2.0 * clock.stretches  # No stretch then limits another.
    highest = np.minimum.accumulate(allowed.high[order] - drop)
    lowest = np.maximum.accumulate((allowed.low[order] - drop)[::-1])[::-1]
    if (lowest > highest).any():
        return None
    values = np.empty(len(order))
    lowest, highest = lowest + drop, highest + drop
    middle = (lowest + highest) / 2
    tidy = np.round(middle, 4)
    values[order] = np.where((lowest <= tidy) & (tidy <= highest), tidy, middle)
    return values


def shows_a_fall(allowed: Range) -> bool:
    """Whether every constant is ruled out by more than a few steps."""
    lows, highs = np.sort(allowed.low), np.sort(allowed.high)
    allowing = np.arange(1, len(lows) + 1) - np.searchsorted(highs, lows)
    return len(lows) - int(allowing.max()) >= _STEPS_TO_SHOW_A_FALL


def falling_start(allowed: Range, clock: Clock) -> tuple[int, Floats] | None:
    """The first step that breaks a fall, and the values up to and with it. None if none is shown."""
    order = clock.order

    def reach(left_out: int) -> int:
        """How many steps fit."""
        low, high = 0, len(order)
        while low < high:
            middle = (low + high + 1) // 2
            fits = falling_values(_only(allowed, middle, left_out), clock) is not None
            low, high = (middle, high) if fits else (low, middle - 1)
        return low

    broken = reach(len(order))
    if broken == len(order) or not shows_a_fall(_only(allowed, broken, broken)):
        return None
    # A value that is too low shows only when a later step needs a higher one.
    earlier = order[: np.argmax(order == broken)]
    earlier = earlier[earlier < broken]
    if len(earlier):
        lowest = int(earlier[allowed.high[earlier].argmin()])
        broken = lowest if reach(lowest) > reach(broken) else broken
    values = falling_values(_only(allowed, broken, broken), clock)
    assert values is not None
    before = order[: np.argmax(order == broken)]
    if len(before):
        values[broken:] = values[before[before < broken][-1:]].max(initial=values[broken])
    return broken, values


def _only(allowed: Range, count: int, left_out: int) -> Range:
    """With no demands from one step, nor from those after the first so many."""
    steps = np.arange(len(allowed.low))
    kept = (steps < count) & (steps != left_out)
    return Range(np.where(kept, allowed.low, 0.0), np.where(kept, allowed.high, 1.0))
