"""The whole state of a run."""

from typing import NamedTuple

from engine.arrays import (
    Bits,
    Byte,
    Count,
    Counts,
    Flag,
    Index,
    Integers,
    Real,
    Reals,
    Records,
    Small,
    Smalls,
)

GRAPH_WIDTH = 16
"""A graph's rows have room for at least this many actions. A grid's are narrower, and full but for exits."""
RECORDS_KEPT = 256
EPISODES_KEPT = 1024
TICKS_UNDONE = 2
"""How many ticks back the tables can be had without a replay. SARSA chose its action that long ago."""


class Row:
    """All that is known about one state. A method can add fields of its own."""

    q: Reals
    """The action values that the agent acts on."""
    v: Real
    """V(s), which for control is max_a Q(s, a)."""
    greedy: Smalls
    """The greedy actions, as sets of bits. They are kept up to date, so that choosing is quick."""
    ties: Small
    """How many they are."""
    best: Small
    """The greedy action, where there is just one."""
    actions: Small
    visits: Count
    updates: Counts
    """By table and action, the n of the step size. A table of V has one column."""


class Status:
    """A run's random bits, its counters, and where it stands. A method can add fields of its own."""

    random: Bits
    state: Index
    action: Index
    """The action that the agent is committed to, or NO_ACTION."""
    alpha: Real
    """The step size of this episode, before any decay by visits."""
    length: Count
    """This and the next three are of the episode under way."""
    discount: Real
    discounted: Real
    rewards: Real
    steps: Count
    ticks: Count
    over: Flag
    """The episode's last move is made. It lasts for as long as the method is still updating."""
    updating: Flag
    """The next tick is a late update, and not a move."""
    truncated: Flag
    """The episode is over, but has not terminated."""
    settled: Flag
    """Going on would change nothing."""
    diverged: Flag
    """An estimate has grown past all reason, and the run makes no more ticks."""
    exhausted: Flag
    """The last of the given steps has been learned from, and the run makes no more ticks."""
    why: Byte
    """This and the next two say how `action` was chosen."""
    epsilon: Real
    temperature: Real
    cursor: Count
    """How far a method has come with the ticks that are not moves. An episode begins with 0."""
    entries: Count
    """How many of the method's own entries are in use."""

    held: Flag
    """A move is made, and the method has yet to see it. It led to `state`, as the next four tell."""
    held_terminated: Flag
    held_state: Index
    held_action: Index
    held_reward: Real

    run: Count
    episodes: Count
    truncations: Count
    last_truncation: Count
    total_reward: Real
    """Over all finished episodes."""
    changed_at: Count
    """How many episodes were over when the world or the settings last changed."""
    changed_at_step: Count

    bins: Count
    bin_width: Count
    probe_visits: Count
    probe_choices: Count
    window_reward: Real
    """The total reward when the last window of steps was closed."""


class Memory(NamedTuple):
    """Everything that changes as runs go on.

    Many runs take turns, each in a lane, and the first five are by lane. The rest is for a run alone.
    """

    status: Records
    rows: Records
    entries: Records
    """A list for the method's own use, such as the trajectory."""
    open_bin: Records
    bins: Records
    """The closed bins. They are only ever appended to, so checkpoints leave them out."""
    records: Records
    """A ring of the latest ticks."""
    episodes: Records
    """A ring of the latest episodes."""
    old_rows: Records
    """The rows that the last TICKS_UNDONE ticks changed, as they were before. The ticks interleave."""
    old_states: Integers
    """Whose rows those are."""
    old_counts: Integers
    """How many there are for each of those ticks."""
