"""What checking found, in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.checking.explaining import SYMBOLS, Explanation, Fit, settings_in
from engine.checking.fitting import Outcome
from engine.checking.habits import move_in_words
from engine.checking.rules import Sample
from engine.core.records import NO_STATE
from engine.methods import METHODS
from engine.settings.options import Settings
from engine.wording import counted, signed

_DIGITS = 6


def _method_in_words(fit: Fit) -> str:
    numbers = [
        f"a falling {SYMBOLS[name]}"
        if name in fit.falling
        else f"{SYMBOLS[name]} = {signed(getattr(fit.numbers, name), _DIGITS)}"
        for name in settings_in(fit.rule)
    ]
    return f"{METHODS[fit.rule.method].title} with {', '.join(numbers[:-1])} and {numbers[-1]}"


def _entry_name(sample: Sample, table: int, state: int, action: int) -> str:
    world, history = sample.recording.world, sample.history
    if not history.learns_q:
        return f"V({world.state_name(state)})"
    names = world.action_names(state)
    symbol = f"Q{table + 1}" if history.tables > 1 else "Q"
    return (
        f"{symbol}({world.state_name(state)}, {names[action] if action < len(names) else action})"
    )


def right_updates(checked: int, fit: Fit, outcome: Outcome, given: Settings) -> Iterator[str]:
    if not checked:
        yield "No update could be checked."
        return
    yield f"Every update is right: {counted(checked, 'step')} of {_method_in_words(fit)}."
    if not (np.abs(outcome.got - outcome.old) > 0).any():
        yield "But no value ever changed, so this shows little. Record until a reward is found."
    unstated = [] if "method" in given.given else ["the method"]
    unstated += [
        SYMBOLS[name]
        for name in settings_in(fit.rule)
        if name not in given.given and name not in fit.falling
    ]
    if unstated:
        yield f"Not given, and so taken from the updates: {', '.join(unstated)}."
    if fit.span[0] > fit.span[1]:
        span = "from about {} to {}".format(*(signed(value, 2) for value in fit.span))
        yield f"{SYMBOLS[fit.falling[0]]} falls {span}. Any schedule that never rises is accepted."
    if fit.rule.actions == "moving":
        yield "Its targets leave out the actions that go nowhere, as with an action mask."


def _other_entries(sample: Sample, step: int) -> list[str]:
    """The names of those that a step changed besides its own."""
    recording = sample.recording
    move, others = recording.steps[step], recording.other_writes
    others = others[(others["step"] == step) & ~others["is_no_update"]]
    written = others[["table", "state", "action"]].tolist()
    if move["changed_state"] != NO_STATE:
        first = move[["table", "changed_state", "changed_action"]].tolist()
        written.insert(0, first)
    own = _entry_name(sample, int(move["table"]), int(move["state"]), int(recording.taken[step]))
    return [name for entry in written if (name := _entry_name(sample, *entry)) != own]


def _difference(sample: Sample, fit: Fit, outcome: Outcome, place: int) -> Iterator[str]:
    step = int(sample.times[place])
    move = sample.recording.steps[step]
    _, expected, got, old, future = (float(column[place]) for column in outcome)
    digits = _DIGITS if signed(expected, _DIGITS) != signed(got, _DIGITS) else 10
    alpha = float(np.broadcast_to(fit.numbers.alpha, len(sample.times))[place])

    def term(value: float) -> str:
        return f"({signed(value, digits)})" if value < 0 else signed(value, digits)

    target = signed(move["reward"], digits)
    if not move["terminated"]:
        target += f" + {term(fit.numbers.gamma)} × {term(future)}"
    action = int(sample.recording.taken[step])
    name = _entry_name(sample, int(move["table"]), int(move["state"]), action)
    yield (
        f"{name} should become {signed(old, digits)} + {term(alpha)} × ({target} − {term(old)}) "
        f"= {signed(expected, digits)}."
    )
    did = f"left it at {signed(got, digits)}" if got == old else f"made it {signed(got, digits)}"
    others = _other_entries(sample, step)
    more = f" and {len(others) - 1:,} more" if len(others) > 1 else ""
    yield f"The program {did}" + (f", and changed {others[0]}{more}." if others else ".")


def wrong_update(
    sample: Sample, fit: Fit, outcome: Outcome, explanations: Sequence[Explanation]
) -> Iterator[str]:
    recording, place = sample.recording, int(outcome.wrong.argmax())
    step = int(sample.times[place])
    yield (
        f"Step {step + 1:,}, in episode {recording.episodes[step] + 1:,}, is the first that differs "
        f"from {_method_in_words(fit)}: {move_in_words(recording, step)}."
    )
    yield from _difference(sample, fit, outcome, place)
    for rank, (mistake, _) in enumerate(explanations):
        if rank:
            yield f"The numbers would be the same if it {mistake.sentence.split('. ')[0]}."
        else:
            yield f"One cause explains every update: the program {mistake.sentence}."
    if explanations:
        return
    if not fit.falling:
        wrong = int(outcome.wrong.sum())
        yield f"Updates that differ: {wrong:,} of {len(recording.steps):,}."
    if np.isnan(recording.steps["new"]).all():
        yield "The table never changed. If the program replaces it, record a function that returns it."
    else:
        yield "None of the usual mistakes explains every update."


def unchecked_updates(
    sample: Sample, outcome: Outcome, idle: int, given: Settings
) -> Iterator[str]:
    """What was left out, and what was assumed."""
    if idle:
        yield f"Left out, as their whole episodes changed nothing: {counted(idle, 'step')}."
    if unknown := int((~np.isfinite(outcome.expected)).sum()):
        yield (
            "Left out, as they rest on initial values that the recording does not show: "
            f"{counted(unknown, 'step')}."
        )
    is_assumed = np.isnan(sample.history.initial[:, :-1]).all() and "initial" not in given.given
    if is_assumed and np.isfinite(sample.fill) and (sample.fill or outcome.wrong.any()):
        yield f"The estimates are taken to start at {signed(sample.fill, _DIGITS)}."
