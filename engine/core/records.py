"""What the loop writes down: a record of each tick, and of each episode."""

from enum import IntEnum
from typing import NamedTuple

from engine.arrays import Byte, Count, Flag, Index, Real, Rough, layout

NO_ACTION = 0xFFFF
NO_STATE = 0xFFFF_FFFF


class Tick(IntEnum):
    """The kinds of tick."""

    LEARN = 0
    """A move and its update."""
    MOVE = 1
    """A move whose update comes later, if at all."""
    UPDATE = 2
    """The update for an earlier move."""
    REFIT = 3
    """All values are fitted anew to the episodes so far."""
    BACKUP = 4
    IMPROVE = 5
    """The policy in one state is made greedy."""
    SIMULATE = 6
    """The returns of one action are simulated."""
    ESCAPE = 7
    """Sweeps that a free loop held at false values are started again from below."""
    IMAGINE = 8
    """An update by a step that is taken from the learned model."""


MOVING = (Tick.LEARN, Tick.MOVE)
TOWARDS_A_TARGET = (Tick.LEARN, Tick.UPDATE, Tick.IMAGINE)
UPDATING = (*TOWARDS_A_TARGET, Tick.BACKUP)
"""The ticks whose new value can be worked out by hand."""


class Why(IntEnum):
    """How an action came to be chosen."""

    GREEDY = 0
    EXPLORED = 1
    EXPLORING_START = 2
    DRIVEN = 3
    GIVEN = 4


class Move(NamedTuple):
    """S, A, R and S′. Where the episode terminated, S′ is some state whose values do not count."""

    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool


class Record:
    """One tick. Its update is: target = reward + gamma * future; new = old + alpha * (target - old).

    An n-step return counts as one long move, with its discounted rewards as one and γⁿ as gamma.
    A tick may change other estimates too. The rows that it changed are kept beside the records.
    """

    step: Count
    """The step it made or, for an update after the episode, the step it is about. From 1."""
    episode: Count
    place: Count
    """Of an imagined step, among those that follow one real step. From 1."""
    reward: Real
    bonus: Real
    """What planning added to the reward."""
    gamma: Real
    future: Real
    target: Real
    alpha: Real
    old: Real
    new: Real
    epsilon: Real
    """The chance of exploring when the action was chosen."""
    temperature: Real
    """If it was chosen by softmax, and else 0."""
    target_epsilon: Real
    target_temperature: Real
    """Those of the policy in S′ which an expected target would average over."""
    state: Index
    action: Index
    landing: Index
    next_state: Index
    """NO_STATE where the episode terminated."""
    next_action: Index
    """NO_ACTION unless the method had chosen one by then."""
    kind: Byte
    why: Byte
    happened: Byte
    table: Byte
    """Which table was updated, for a method that learns several."""
    truncated: Flag
    """The step limit ended the episode here or, for Monte Carlo, the target rests on such a cut."""


class GivenStep:
    """A step that is not sampled, in the numbering of the world that it is given in."""

    reward: Real
    alpha: Real
    """The step size, or 0 for that of the settings."""
    claimed: Real
    old: Real
    future: Real
    """These three are a recorded program's, and stand in place of the run's own. Else they are NaN."""
    state: Index
    action: Index
    landing: Index
    next_state: Index
    next_action: Index
    """NO_ACTION where it is not known."""
    happened: Byte
    table: Byte
    """The table to update, from 1, or 0 to leave that to the method."""
    terminated: Flag
    truncated: Flag


class Episode:
    """One episode. For a sweep, `discounted` is the start's value and `rewards` the largest change."""

    discounted: Real
    rewards: Real
    length: Real


class Bin:
    """Consecutive episodes, merged: the sums and extremes of their measures."""

    count: Count
    discounted: Real
    rewards: Real
    length: Real
    episodes: Count
    error: Real
    """This and the next two are what the probe saw by its last episode."""
    estimate: Real
    chosen: Real
    least_discounted: Rough
    most_discounted: Rough
    least_rewards: Rough
    most_rewards: Rough
    least_length: Rough
    most_length: Rough


RECORD = layout(Record)
EPISODE = layout(Episode)
BIN = layout(Bin)
GIVEN_STEP = layout(GivenStep)
