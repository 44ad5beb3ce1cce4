"""Looking for an account of every update in a recording: the method itself, or a mistake."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from engine.checking.causes import CAUSES, Mistake, mistakes
from engine.checking.fitting import (
    Numbers,
    clocks,
    falling_values,
    outcome_of,
    range_of,
    shows_a_fall,
    worked_out,
)
from engine.checking.history import History
from engine.checking.recording import Recording
from engine.checking.rules import THIS, Actions, Rule, Sample, actions_that_count
from engine.methods import METHODS
from engine.wording import signed

SYMBOLS = {"alpha": "α", "gamma": "γ", "epsilon": "ε"}
_WRONG_STEPS_TRIED, _OTHER_STEPS_TRIED = 300, 700
_USUAL_DISCOUNTS = (1.0, 0.999, 0.995, 0.99, 0.98, 0.97, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.6, 0.5)
_EARLY_STEPS = (10, 100, 1000)


class Fit(NamedTuple):
    """A rule, with the numbers under which it gives every update."""

    rule: Rule
    numbers: Numbers
    falling: tuple[str, ...] = ()
    span: tuple[float, float] = (0.0, 0.0)
    """The first of those that fall is shown to do so from at least one value to at most another."""


class Explanation(NamedTuple):
    """A mistake that gives every update."""

    mistake: Mistake
    fit: Fit


def table_shape(method: str) -> tuple[bool, int]:
    """Whether it learns Q, and in how many tables."""
    return METHODS[method].learns_q, len(METHODS[method].estimates) or 1


def can_hold(recording: Recording, method: str) -> bool:
    """Whether the recording's table has the shape that a method needs."""
    learns_q, tables = table_shape(method)
    seen = recording.first_values
    is_as_wide = seen is None or seen.shape[2] == (recording.width if learns_q else 1)
    return is_as_wide and recording.table_count == tables


def settings_in(rule: Rule) -> tuple[str, ...]:
    """The numbers that its update depends on."""
    has_epsilon = "target_epsilon" in METHODS[rule.method].settings and not rule.temperature
    return ("alpha", "gamma", "epsilon") if has_epsilon else ("alpha", "gamma")


def _subsets(names: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for size in range(1, len(names) + 1):
        yield from combinations(names, size)


class Search:
    """Rules are tried on a few steps first, among them some that are wrong, which rules most out."""

    def __init__(
        self,
        history: History,
        rule: Rule,
        stated: Numbers,
        unstated: tuple[str, ...],
        fill: float,
        is_scheduled: bool,
    ) -> None:
        self.rule, self.stated, self.unstated = rule, stated, unstated
        self._is_scheduled = is_scheduled
        self.whole = Sample(history, history.learning, fill)
        self.outcome = outcome_of(self.whole, rule, stated)
        times, wrong = self.whole.times, self.whole.times[self.outcome.wrong]
        spread = times[:: len(times) // _OTHER_STEPS_TRIED + 1]
        few = np.union1d(spread, wrong[:_WRONG_STEPS_TRIED])
        few = np.union1d(few, wrong[:: len(wrong) // _WRONG_STEPS_TRIED + 1])
        self._samples = {table_shape(rule.method): (Sample(history, few, fill), self.whole)}

    def samples(self, rule: Rule) -> tuple[Sample, Sample]:
        """The few steps, and all."""
        shape = table_shape(rule.method)
        if shape not in self._samples:
            few, whole = self.samples(self.rule)
            history = History(whole.recording, *shape)
            self._samples[shape] = (
                Sample(history, few.times, few.fill),
                Sample(history, whole.times, whole.fill),
            )
        return self._samples[shape]

    def _holds(self, rule: Rule, numbers: Numbers) -> bool:
        return not any(outcome_of(each, rule, numbers).wrong.any() for each in self.samples(rule))

    def _constant(self, rule: Rule, free: tuple[str, ...]) -> Fit | None:
        """With the stated numbers, or else with as few of the free ones changed as can be."""
        if self._holds(rule, self.stated):
            return Fit(rule, self.stated)
        for names in _subsets(tuple(name for name in settings_in(rule) if name in free)):
            for numbers in worked_out(self.samples(rule)[0], rule, self.stated, names):
                if self._holds(rule, numbers):
                    return Fit(rule, numbers)
        return None

    def _falling_from(self, rule: Rule, numbers: Numbers, falling: tuple[str, ...]) -> Fit | None:
        for sample in self.samples(rule):
            allowed = range_of(sample, rule, numbers, falling)
            if (allowed.low > allowed.high).any():
                return None
            each = (falling_values(allowed, clock) for clock in clocks(sample))
            values = next((values for values in each if values is not None), None)
            if values is None:
                return None
        average = 1 / (1 + sample.history.update_counts[0][sample.times])
        is_averaging = (
            "alpha" in falling and ((allowed.low <= average) & (average <= allowed.high)).all()
        )
        if not (self._is_scheduled or is_averaging or shows_a_fall(allowed)):
            return None
        return Fit(
            rule, numbers.but(falling[0], values), falling, (allowed.low.max(), allowed.high.min())
        )

    def _falling(self, rule: Rule, falling: tuple[str, ...]) -> Fit | None:
        """Beside a falling setting, a γ that was not stated is sought among the usual ones."""
        if rule.to_integer or not set(falling) <= set(settings_in(rule)):
            return None
        is_right = rule == self.rule._replace(
            method=rule.method, actions=rule.actions, may_restart=rule.may_restart
        )
        others = _USUAL_DISCOUNTS if is_right and "gamma" in self.unstated else ()
        for gamma in dict.fromkeys((self.stated.gamma, *others)):
            if fit := self._falling_from(rule, self.stated.but("gamma", gamma), falling):
                return fit
        return None

    def _variants(self, rule: Rule) -> Iterator[Rule]:
        """Programs differ, and rightly, in which actions of S′ they count."""
        history = self.samples(rule)[0].history
        yield rule
        if not history.learns_q:
            return
        if history.recording.are_cuts_guessed and METHODS[rule.method].chooses_first:
            yield rule._replace(may_restart=True)
        # A mask is rare, and trying one with every wrong entry would take as long as all the rest.
        kinds: list[Actions] = ["all", "moving"] if rule.written == rule.read == THIS else ["all"]
        are_unknown = history.recording.is_world_implied and history.recording.first_values is None
        if are_unknown:
            kinds.insert(1, "kindred")
        tried = {actions_that_count(history, "own").tobytes()}
        for kind in kinds:
            if (counting := actions_that_count(history, kind).tobytes()) not in tried:
                tried.add(counting)
                yield rule._replace(actions=kind)
        if are_unknown:
            yield rule._replace(actions="unseen")

    def fit(
        self, rule: Rule, falling: tuple[str, ...] = (), free: tuple[str, ...] = ()
    ) -> Fit | None:
        """The settings that were not stated are always free."""
        if not can_hold(self.whole.recording, rule.method):
            return None
        free += self.unstated
        for variant in self._variants(rule):
            fit = self._falling(variant, falling) if falling else self._constant(variant, free)
            if fit:
                return fit
        return None

    def near_fits(self) -> Iterator[Fit]:
        """For a program that is wrong somewhere: the readings that may suit its earlier steps."""
        history, times = self.whole.history, self.whole.times
        free = [name for name in settings_in(self.rule) if name in self.unstated]
        for rule in self._variants(self.rule):
            yield Fit(rule, self.stated)
            for count in _EARLY_STEPS if free else ():
                early = Sample(history, times[:count], self.whole.fill)
                for numbers in worked_out(early, rule, self.stated, free):
                    if not outcome_of(early, rule, numbers).wrong.any():
                        yield Fit(rule, numbers)
                        break

    def _other_setting(self) -> Explanation | None:
        fit = self.fit(self.rule, free=tuple(SYMBOLS))
        if fit is None:
            return None
        changes = [
            f"{SYMBOLS[name]} = {signed(getattr(fit.numbers, name), 6)}"
            + ("" if name in self.unstated else f", not {signed(getattr(self.stated, name), 6)}")
            for name in SYMBOLS
            if getattr(fit.numbers, name) != getattr(self.stated, name)
        ]
        return Explanation(
            Mistake("other-setting", fit.rule, f"uses {', and '.join(changes)}"), fit
        )

    def explanations(self, falling: tuple[str, ...]) -> list[Explanation]:
        """One for each cause that gives every update, the most specific first."""
        found = {}
        if not falling and (other := self._other_setting()):
            found["other-setting"] = other
        for mistake in mistakes(self.rule):
            if mistake.cause not in found and (fit := self.fit(mistake.rule, falling)):
                found[mistake.cause] = Explanation(mistake, fit)
        return [found[cause] for cause in CAUSES if cause in found]
