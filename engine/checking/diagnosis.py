"""Checking a recording: the first update that differs from a method's, and why."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.checking import habits
from engine.checking.explaining import (
    SYMBOLS,
    Explanation,
    Fit,
    Search,
    can_hold,
    settings_in,
    table_shape,
)
from engine.checking.findings import right_updates, unchecked_updates, wrong_update
from engine.checking.fitting import Numbers, Outcome, clocks, falling_start, outcome_of, range_of
from engine.checking.history import History
from engine.checking.recording import Recording
from engine.checking.report import Report, WrongUpdate
from engine.checking.rules import FUTURES, Rule, Sample
from engine.errors import InputError
from engine.settings.options import Settings

_FALLING = ((), ("alpha",), ("epsilon",), ("alpha", "epsilon"))
"""What may fall over time, from the strictest reading to the loosest."""
_SHARE_TO_SHOW_OTHER_VALUES = 0.5
"""Of the updates that read an initial value: if more are wrong, those values were not the usual one."""
_STEPS_SEARCHED_FOR_A_FALL = 100_000


class _Verdict(NamedTuple):
    """The right rule, with the numbers that it is held to and any mistakes that explain the rest."""

    search: Search
    fit: Fit
    is_right: bool = False
    explanations: tuple[Explanation, ...] = ()


def _check_method(recording: Recording, settings: Settings) -> None:
    method = settings.algorithm
    if method.name not in FUTURES:
        raise InputError(
            f"{method.title} ({method.name}) cannot be checked. These can: {', '.join(FUTURES)}."
        )
    if can_hold(recording, method.name):
        return
    if table_shape(method.name)[1] > recording.table_count:
        raise InputError(
            f"{method.title} has two tables, and the recording shows one. Give the Recorder both, as "
            "(q1, q2), or give the file a column 'table' that says which was updated."
        )
    possible = " or ".join(name for name in FUTURES if can_hold(recording, name))
    raise InputError(f"The recording's table is not one for {method.name}, but for {possible}.")


def _held_to(recording: Recording, given: Settings) -> Settings:
    """What is not given comes from the world, unless its table rules the world's method out."""
    settings = given.over(recording.world.learning)
    if "method" not in given.given and not (
        settings.method in FUTURES and can_hold(recording, settings.method)
    ):
        method = next(name for name in FUTURES if can_hold(recording, name))
        settings = given.but(method=method).over(recording.world.learning)
    _check_method(recording, settings)
    return settings


def _target_epsilon(settings: Settings) -> float | None:
    epsilon: float | None = settings.given.get("target_epsilon")
    return epsilon


def _same_start(history: History, numbers: Numbers) -> float:
    """The value that all estimates began with, if they had but one and the first update is right."""
    first = history.recording.steps[0]
    kept = 1 - numbers.alpha + (0.0 if first["terminated"] else numbers.alpha * numbers.gamma)
    value = np.divide(first["new"] - numbers.alpha * first["reward"], kept)
    return float(f"{value:.7g}")


def _searches(history: History, settings: Settings, given: Settings) -> Iterator[Search]:
    """One for each thing that unknown initial values may have been, the likeliest first."""
    target = _target_epsilon(settings)
    is_softmax = settings.is_softmax and target is None
    rule = Rule(settings.method, temperature=settings.temperature if is_softmax else 0.0)
    numbers = Numbers(
        settings.alpha, settings.gamma, settings.epsilon if target is None else target
    )
    stated = {*given.given, *([] if target is None else ["epsilon"])}
    unstated = tuple(name for name in SYMBOLS if name not in stated)
    is_scheduled = not given.alpha_schedule == given.epsilon_schedule == "constant"

    def search(fill: float) -> Search:
        return Search(history, rule, numbers, unstated, fill, is_scheduled)

    initial = history.initial[:, :-1]
    known = np.unique(initial[:, history.recording.acted_in])
    known = known[np.isfinite(known)]
    if "initial" in stated or not np.isnan(initial).any():
        yield search(settings.initial)
    elif len(known) > 1 or history.recording.world.initial_values:
        yield search(np.nan)
    elif len(known):
        yield search(float(known[0]))
    else:
        yield (usual := search(settings.initial))
        fill = _same_start(history, numbers)
        if np.isfinite(fill) and not np.isclose(fill, settings.initial):
            yield search(fill)
        unknown = search(np.nan)
        resting = np.isnan(unknown.outcome.expected)
        if usual.outcome.wrong[resting].sum() > _SHARE_TO_SHOW_OTHER_VALUES * resting.sum():
            yield unknown


def _shown(search: Search, explanation: Explanation) -> _Verdict | None:
    """None unless the mistake gives the very number that is wrong, so that nothing is claimed idly."""
    theirs = explanation.fit
    numbers = theirs.numbers
    if explanation.mistake.cause == "other-setting":
        worked_out = {name: getattr(numbers, name) for name in search.unstated}
        numbers = search.stated._replace(**worked_out)
    fit = Fit(search.rule._replace(actions=theirs.rule.actions), numbers, theirs.falling)
    wrong = outcome_of(search.whole, fit.rule, numbers).wrong
    whole = search.samples(theirs.rule)[1]
    expected = outcome_of(whole, theirs.rule, theirs.numbers).expected
    is_given = np.isfinite(expected)
    if theirs.rule.to_integer:
        is_given &= ~np.isclose(expected, np.round(expected))
    return _Verdict(search, fit) if (wrong & is_given).any() else None


def _explained(search: Search, may_be_any_method: bool) -> _Verdict | None:
    if not search.outcome.wrong.any():
        return _Verdict(search, Fit(search.rule, search.stated), is_right=True)
    recording = search.whole.recording
    is_untouched = (
        recording.number_type.startswith("float") and np.isnan(recording.steps["new"]).all()
    )
    for falling in _FALLING:
        for method in dict.fromkeys([search.rule.method, *(FUTURES if may_be_any_method else ())]):
            if fit := search.fit(search.rule._replace(method=method), falling):
                return _Verdict(search, fit, is_right=True)
        # With both α and ε left open, too much would pass for an explanation.
        found = [] if is_untouched or len(falling) > 1 else search.explanations(falling)
        verdicts = [(each, verdict) for each in found if (verdict := _shown(search, each))]
        if verdicts:
            return verdicts[0][1]._replace(explanations=tuple(each for each, _ in verdicts))
    return None


def _unexplained(search: Search) -> _Verdict:
    """Held to the reading under which it stays right for longest."""
    whole = search.whole
    early = Sample(whole.history, whole.times[:_STEPS_SEARCHED_FOR_A_FALL], whole.fill)
    fits = list(search.near_fits())
    for falling in ("alpha",), ("epsilon",):
        if falling[0] in settings_in(search.rule):
            allowed = range_of(early, search.rule, search.stated, falling)
            for start in filter(
                None, (falling_start(allowed, clock) for clock in clocks(early, exact=True))
            ):
                values = np.pad(start[1], (0, len(whole.times) - len(early.times)), "edge")
                fits.append(Fit(search.rule, search.stated.but(falling[0], values), falling))

    def first_wrong(fit: Fit) -> int:
        return int(outcome_of(whole, fit.rule, fit.numbers).wrong.argmax())

    return _Verdict(search, max(fits, key=first_wrong) if len(fits) > 1 else fits[0])


def _verdict(history: History, settings: Settings, given: Settings) -> _Verdict:
    likeliest = None
    for search in _searches(history, settings, given):
        if verdict := _explained(search, "method" not in given.given):
            return verdict
        if (
            likeliest is None
            or search.outcome.wrong.argmax() > likeliest.outcome.wrong.argmax() + 1
        ):
            likeliest = search
    assert likeliest is not None
    return _unexplained(likeliest)


def _with_numbers(settings: Settings, fit: Fit, fill: float) -> Settings:
    """With those that were worked out."""
    names = [name for name in settings_in(fit.rule) if name not in fit.falling]
    if _target_epsilon(settings) is not None:
        names = [name for name in names if name != "epsilon"]
    numbers = {name: float(getattr(fit.numbers, name)) for name in names}
    initial = fill if abs(fill) <= 1e12 else None
    return settings.but(method=fit.rule.method, initial=initial, **numbers)


def _expected(whole: Sample, fit: Fit, outcome: Outcome, stated: Numbers) -> tuple[Floats, int]:
    """For every step, and how many are left out for being in episodes that did not learn."""
    recording = whole.recording
    expected = np.full(len(recording.steps), np.nan)
    expected[whole.times] = outcome.expected
    idle = np.delete(np.arange(len(expected)), whole.times)
    numbers = stated if fit.falling else fit.numbers
    untouched = outcome_of(Sample(whole.history, idle, whole.fill), fit.rule, numbers)
    episodes = recording.episodes[idle]
    is_left_out = np.isin(episodes, episodes[untouched.wrong])
    expected[idle[~is_left_out]] = untouched.expected[~is_left_out]
    return expected, int(is_left_out.sum())


def check_recording(recording: Recording, settings: Settings | None = None) -> Report:
    """Hold each update to a one-step method. Settings that are not given are worked out if they can be."""
    given = settings or recording.settings or Settings()
    held_to = _held_to(recording, given)
    impossible = list(habits.impossible_moves(recording))
    with np.errstate(all="ignore"):  # A program's table may hold anything.
        history = History(recording, *table_shape(held_to.method))
        search, fit, is_right, explanations = _verdict(history, held_to, given)
        whole = search.samples(fit.rule)[1]
        is_as_stated = fit.rule == search.rule and fit.numbers is search.stated
        outcome = search.outcome if is_as_stated else outcome_of(whole, fit.rule, fit.numbers)
        held_to = _with_numbers(held_to, fit, whole.fill)
        expected, idle = _expected(whole, fit, outcome, search.stated)
        first_wrong = None
        if is_right:
            sentences = [*right_updates(int(np.isfinite(expected).sum()), fit, outcome, given)]
            sentences += habits.choosing(whole, given)
        else:
            place = int(outcome.wrong.argmax())
            first_wrong = WrongUpdate(
                step=int(whole.times[place]) + 1,
                expected=float(outcome.expected[place]),
                got=float(outcome.got[place]),
                causes=[each.mistake.cause for each in explanations],
            )
            sentences = [*wrong_update(whole, fit, outcome, explanations)]
        sentences += unchecked_updates(whole, outcome, idle, given)
    initial = whole.history.initial[:, :-1, : recording.mdp.width]
    futures, alphas = np.full(len(recording.steps), np.nan), np.zeros(len(recording.steps))
    futures[whole.times] = outcome.future
    if "alpha" in fit.falling:
        alphas[whole.times] = np.clip(np.nan_to_num(fit.numbers.alpha), 0.0, 1.0)
    return Report(
        steps=len(recording.steps),
        first_wrong=first_wrong,
        sentences=[*sentences, *impossible, *recording.remarks],
        settings=held_to,
        initial=np.where(np.isnan(initial), held_to.initial, initial),
        expected=expected,
        futures=futures,
        alphas=alphas,
    )
