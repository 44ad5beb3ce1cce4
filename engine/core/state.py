"""The whole state of a run, and all else that the loop is handed."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.arrays import (
    Bits,
    Byte,
    Count,
    Counts,
    Flag,
    Flags,
    Floats,
    Index,
    Integers,
    Marks,
    Real,
    Reals,
    Records,
    Small,
    layout,
)
from engine.core.records import Bin

GRAPH_WIDTH = 16
"""A graph's rows have room for at least this many actions. A grid's are narrower, and full but for exits."""
STEPS_AN_EPISODE = 1000
RECORDS_KEPT = 256
EPISODES_KEPT = 1024
BINS_A_DOUBLING = 2048
"""Past the episodes that are kept whole, each doubling of the count adds this many bins."""


class Row:
    """All that is known about one state. It lies together in memory, as it is used together."""

    q: Reals
    """The values that the agent acts on: for Double Q, the mean of the twins."""
    v: Real
    """V(s), which for control is max_a Q(s, a)."""
    greedy: Marks
    """Kept up to date on every write, with their number in `ties`, so that choosing is quick."""
    ties: Small
    best: Small
    """The greedy action, where there is just one."""
    actions: Small
    visits: Count
    updates: Counts
    """By table and action, the n of the step size. A table of V has one column."""
    twins: Reals
    spread: Reals
    """Rollout's standard errors."""
    choices: Counts
    """How often rollout has chosen each action."""
    pending: Marks
    """First-visit methods mark here what this episode will update."""
    previous: Reals
    """For sweeps, one value: V(s) as the backups of the sweep under way read it."""


class Traits(NamedTuple):
    """What is fixed when the loop is compiled."""

    learns_q: bool
    follows_policy: bool
    chooses_first: bool
    double: bool
    first_visit: bool
    sweeps: bool
    improves: bool
    simulates: bool


@cache
def row_layout(traits: Traits, width: int) -> np.dtype[np.void]:
    columns = width if traits.learns_q else 1
    return layout(
        Row,
        q=(width,),
        greedy=(width,),
        updates=(1 + traits.double, columns),
        twins=(2 * traits.double, width),
        spread=(width * traits.simulates,),
        choices=(width * traits.simulates,),
        pending=(columns * traits.first_visit,),
        previous=(int(traits.sweeps),),
    )


class Status:
    """A run's counters, its random bits, and where it stands in its episode."""

    random: Bits
    run: Count
    ticks: Count
    steps: Count
    episodes: Count
    truncations: Count
    last_truncation: Count
    total_reward: Real
    """Over all finished episodes."""

    state: Index
    action: Index
    """The action it is committed to, or NO_ACTION."""
    epsilon: Real
    why: Byte

    length: Count
    """This and the next three are of the episode under way."""
    discount: Real
    discounted: Real
    rewards: Real

    busy: Flag
    """The ticks that follow a move are under way, and `cursor` says how far they have come."""
    cursor: Count
    truncated: Flag

    held: Flag
    """SARSA has made a move that the user chose, and its update waits for the next choice."""

    improving: Flag
    evaluations: Count
    moved: Flag
    settled: Flag
    """The last sweep changed nothing."""
    stalled: Flag
    """The sweeps are held at false values, and the next tick frees them."""
    escapes: Count
    changed_at: Count
    """How many episodes were over when the world or the settings last changed."""
    changed_at_step: Count

    bins: Count
    bin_width: Count

    probe_visits: Count
    probe_choices: Count
    window_reward: Real
    """The total reward when the last window was closed."""

    all_steps: Count
    """This and the next two are summed over the runs that were added to the totals."""
    all_truncations: Count
    all_reward: Real
    fewest_bins: Count


class Remembered:
    """One move of the trajectory."""

    reward: Real
    future: Real
    target: Real
    state: Index
    action: Index


STATUS = layout(Status)
REMEMBERED = layout(Remembered)


class Memory(NamedTuple):
    """Everything that changes as a run goes on."""

    status: Records
    rows: Records
    records: Records
    """A ring of the latest ticks."""
    episodes: Records
    """A ring of the latest episodes."""
    open_bin: Records
    trajectory: Records
    successors: Integers
    """Batch TD's counts: by state and slot, the next state and how often it followed."""
    reward_sums: Floats
    bins: Records
    """The closed bins. They are only ever appended to, so checkpoints leave them out."""


class Model(NamedTuple):
    """The Mdp, in the form that the loop samples."""

    outcomes: Records
    chances: Floats
    noises: Floats
    offsets: Integers
    action_counts: Integers
    starts: Integers
    start_limits: Floats
    """The running sum of the starts' chances."""
    reachable: Integers
    """The states that exploring starts draws from."""
    exact: Floats
    """For sweeps at gamma 1. Only states with a finite value here can tell whether they have settled."""
    resting: Flags
    """Empty unless sweeps can stall: then the states that can loop for ever for nothing."""
    width: int
    certain: bool
    """Every action has just one outcome."""
    noisy: bool
    endless: bool
    """No episode can end, so a settling step size counts STEPS_AN_EPISODE steps as one."""


class Parameters(NamedTuple):
    """The settings as the compiled loop takes them."""

    gamma: float
    alpha: float
    alpha_decay: float
    """The step size of an estimate's nth update is alpha / (1 + alpha_decay * (n - 1))."""
    alpha_hold: int
    """After this many episodes without a change, the step size falls as their count rises."""
    epsilon: float
    epsilon_decay: float
    """Likewise, with n counting episodes or, if `by_visits`, a state's visits."""
    by_visits: bool
    target_epsilon: float
    """Negative where the target follows the behaviour."""
    initial: float
    exploring_starts: bool
    max_steps: int
    in_place: bool
    evaluation_sweeps: int
    simulations: int
    horizon: int
    seed: int
    whole_episodes: int
    """How many episodes get a bin each: a power of two, at least BINS_A_DOUBLING."""


class Probe(NamedTuple):
    """Costly measures, which are taken only on request."""

    states: Integers
    truth: Floats
    """The true values of those states, by action or in one column, for the RMS error."""
    state: int = -1
    """The state whose estimate is followed, and in which the choices of `action` are counted."""
    action: int = -1


class Sim(NamedTuple):
    """What each part of the loop gets."""

    status: Status
    rows: Records
    bin: Bin
    memory: Memory
    model: Model
    parameters: Parameters
    probe: Probe
    traits: Traits
    plain: bool = False
    """Promises the compiler what `is_plain` found, so that it can drop the tests for the rest."""
