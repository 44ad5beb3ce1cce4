"""What a recording shows besides its updates: how actions were chosen, and impossible moves."""

import math
from collections.abc import Iterator

import numpy as np

from engine.arrays import Flags
from engine.checking.recorded_moves import moves_of, ways_to
from engine.checking.recording import Recording
from engine.checking.rules import Sample, actions_that_count
from engine.core.records import NO_STATE
from engine.settings.options import Settings
from engine.wording import counted, signed

_SURE = 5.0
"""A count that is this many standard deviations out is not chance."""
_FAR = 1.5
"""The factor by which an exploration rate must differ to be worth a word."""
_REWARD_ROUNDING = 0.006


def move_in_words(recording: Recording, step: int) -> str:
    world, move = recording.world, recording.steps[step]
    state, after = int(move["state"]), int(move["next_state"])
    names = world.action_names(state)
    action = names[move["action"]] if names else str(move["own_action"])
    place = "" if after == NO_STATE else f" to {world.state_name(after)}"
    ending = ", which ends the episode" if move["terminated"] else ""
    ending = ", where the episode is cut short" if move["truncated"] else ending
    return (
        f"action {action} from {world.state_name(state)}{place}, "
        f"for a reward of {signed(move['reward'], 6)}{ending}"
    )


def impossible_moves(recording: Recording) -> Iterator[str]:
    if recording.is_world_implied:
        return
    mdp, steps = recording.mdp, recording.steps
    moves = moves_of(steps)
    rewards, allowed = steps["reward"], np.zeros(len(steps), bool)
    members = np.split(np.argsort(moves.groups, kind="stable"), np.cumsum(moves.counts)[:-1])
    listed = steps[moves.firsts][["state", "action", "next_state", "terminated"]].tolist()
    for (state, action, after, ends), group in zip(listed, members, strict=True):
        for way in ways_to(mdp, state, action, after):
            leeway = _REWARD_ROUNDING + 1e-6 * abs(way.reward) + 7 * way.noise
            allowed[group] |= (np.abs(rewards[group] - way.reward) <= leeway) & (way.ends == ends)
    if not allowed.all():
        first = int(allowed.argmin())
        yield (
            f"The world does not allow {counted(int((~allowed).sum()), 'move')}. "
            f"The first is step {first + 1:,}: {move_in_words(recording, first)}."
        )


def _first_of_ties(sample: Sample, greedy: Flags, usable: Flags) -> Iterator[str]:
    recording, ties = sample.recording, greedy.sum(axis=1)
    if sample.history.rounding.is_visible:
        # Rounding makes ties of its own, but not before a state's first update.
        usable = usable & (sample.history.update_counts[1][sample.times] == 0)
    (tied,) = np.nonzero(usable & (ties > 1))
    in_own_order = np.take_along_axis(
        greedy[tied], recording.columns[sample.state("this")[tied]], 1
    )
    own = sample.column("own_action")[tied]
    took_one = in_own_order[np.arange(len(tied)), own]
    firsts = int((in_own_order.argmax(axis=1) == own).sum())
    chances = 1 / ties[tied][took_one]
    if firsts - chances.sum() > _SURE * math.sqrt((chances * (1 - chances)).sum()) + 1:
        yield (
            f"Ties go to the first action, as with argmax: {firsts:,} of {len(chances):,} did, where "
            f"chance would give about {chances.sum():,.0f}. Choose at random among the best actions."
        )


def _exploration(strayed: Flags, room: np.ndarray, stated: float) -> Iterator[str]:
    """`room` is each step's chance that a random action is not a greedy one."""
    seen, expected = int(strayed.sum()), stated * room.sum()
    is_sure = abs(seen - expected) > _SURE * math.sqrt(expected) + _SURE
    if not is_sure or expected / _FAR <= seen <= expected * _FAR:
        return
    early, *_, late = (
        part.sum() / max(chances.sum(), 1)
        for part, chances in zip(np.array_split(strayed, 4), np.array_split(room, 4), strict=True)
    )
    rate = f"about {signed(seen / room.sum(), 2)}"
    if early > 2 * late:
        rate = f"about {signed(early, 2)} at first and {signed(late, 2)} at the end"
    yield f"It explores at a rate of {rate}, where ε is given as {signed(stated)}."


def choosing(sample: Sample, given: Settings) -> Iterator[str]:
    """How it breaks ties, and how much it explores."""
    history, states = sample.history, sample.state("this")
    if not history.learns_q or given.is_softmax:
        return
    values = sum(
        history.rows(sample.times, table, states, sample.fill) for table in range(history.tables)
    )
    steps, taken = np.arange(len(states)), sample.recording.taken[sample.times]
    # A program that never takes an action that goes nowhere has a mask.
    counting = actions_that_count(history, "moving")[states]
    if not counting[steps, taken].all():
        counting = actions_that_count(history, "own")[states]
    if not counting[steps, taken].all():
        counting = np.ones_like(counting)
    best = np.max(values, axis=1, where=counting, initial=-np.inf, keepdims=True)
    greedy = counting & (values == best)
    # An action may have been chosen before the last update, which matters if that was in this state.
    usable = np.isfinite(best[:, 0]) & np.append(True, states[1:] != states[:-1])
    yield from _first_of_ties(sample, greedy, usable)
    if "epsilon" in given.given and given.epsilon_schedule == "constant":
        strayed = ~greedy[steps, taken]
        room = 1 - greedy.sum(axis=1) / counting.sum(axis=1)
        if room[usable].any():
            yield from _exploration(strayed[usable], room[usable], given.epsilon)
