"""What the loop writes down: a record of each tick, and of each episode."""

from enum import IntEnum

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
    """The update for an earlier move, once its episode is over."""
    REFIT = 3
    """Batch TD finds its fixed point anew."""
    BACKUP = 4
    IMPROVE = 5
    """Policy iteration makes one state greedy."""
    SIMULATE = 6
    """Rollout simulates the returns of one action."""
    ESCAPE = 7
    """Sweeps that a free loop held at false values are started again from below."""


MOVING = (Tick.LEARN, Tick.MOVE)


class Why(IntEnum):
    """How an action came to be chosen."""

    GREEDY = 0
    EXPLORED = 1
    EXPLORING_START = 2
    DRIVEN = 3


class Record:
    """One tick. Its update is: target = reward + gamma * future; new = old + alpha * (target - old)."""

    step: Count
    """The step it made or, for an update after the episode, the step it is about. From 1."""
    episode: Count
    reward: Real
    gamma: Real
    future: Real
    target: Real
    alpha: Real
    old: Real
    new: Real
    epsilon: Real
    """The chance of exploring when the action was chosen."""
    target_epsilon: Real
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
    """Which of Double Q's tables was updated."""
    truncated: Flag
    """The step limit ended the episode here or, for Monte Carlo, the target rests on such a cut."""


class Episode:
    """One episode. For a sweep, `discounted` is the start's value and `rewards` the largest change."""

    discounted: Real
    rewards: Real
    length: Real
    last_tick: Count


class Bin:
    """Consecutive episodes, merged: the sums and extremes of their measures."""

    count: Count
    last_tick: Count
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
