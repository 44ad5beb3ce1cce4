"""What a program did: its steps, and what it wrote in its table after each."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.arrays import Byte, Count, Flag, Flags, Floats, Index, Integers, Real, Records, layout
from engine.core.records import NO_ACTION, NO_STATE
from engine.errors import InputError
from engine.mdp.table import Mdp
from engine.settings.options import Settings
from engine.worlds.world import World, compile_world

MOST_STEPS = 2_000_000
MOST_STEPS_TIMES_ACTIONS = 20_000_000


class Step:
    """One move and its update, in the world's numbering."""

    reward: Real
    old: Real
    """What the program says that the entry held before. NaN if it does not say."""
    new: Real
    """NaN if it wrote nothing."""
    state: Index
    action: Index
    own_action: Index
    """The action as the program numbers it."""
    next_state: Index
    """Kept where the episode terminated, unless the recording leaves it out: then NO_STATE."""
    next_action: Index
    """NO_ACTION if it is not known."""
    changed_state: Index
    changed_action: Index
    """The entry that was written, or NO_STATE and NO_ACTION."""
    table: Byte
    """Which of two tables it is in, from 0."""
    terminated: Flag
    truncated: Flag


class Write:
    """A change to the table besides the one that its step holds."""

    step: Count
    """From 0."""
    table: Count
    state: Count
    action: Count
    new: Real
    is_no_update: Flag
    """It was made after a reset, or is only an entry's first value."""


STEP = layout(Step)
WRITE = layout(Write)


@dataclass(frozen=True, eq=False, kw_only=True)
class Recording:
    """A program's steps in a world, with what is known of its table."""

    world: World
    steps: Records
    columns: Integers
    """States by the program's actions: the world's number for each. A state may lack the last ones."""
    settings: Settings | None = None
    """Those that it was last checked with."""
    first_values: Floats | None = None
    """Tables by states by columns, if the table itself was seen. NaN where an entry was not."""
    number_type: str = ""
    """numpy's name for what the table holds, if that is known."""
    other_writes: Records = field(default_factory=lambda: np.zeros(0, WRITE))
    is_world_implied: bool = False
    are_ends_guessed: bool = False
    """Whether nothing says which episodes terminated and which were cut short."""
    are_cuts_guessed: bool = False
    """Whether nothing says where episodes begin, so that a cut in a start may have been missed."""
    remarks: tuple[str, ...] = ()
    """What was assumed in reading it, as sentences."""

    @cached_property
    def mdp(self) -> Mdp:
        return compile_world(self.world)

    @property
    def width(self) -> int:
        return int(self.columns.shape[1])

    @cached_property
    def table_count(self) -> int:
        if self.first_values is not None:
            return len(self.first_values)
        return int(self.steps["table"].max()) + 1

    @cached_property
    def taken(self) -> Integers:
        """For each step, its action's column."""
        return np.asarray(self.columns[self.steps["state"], self.steps["own_action"]])

    @cached_property
    def episodes(self) -> Integers:
        """For each step, its episode, from 0."""
        ends = self.steps["terminated"] | self.steps["truncated"]
        return np.asarray(np.cumsum(ends) - ends)

    @cached_property
    def acted_in(self) -> Flags:
        return np.bincount(self.steps["state"], minlength=self.world.state_count) > 0

    def known_initial(self, learns_q: bool, tables: int) -> Floats:
        """Tables by states by columns: the values that it began with, and NaN for those not known."""
        if self.first_values is not None:
            return self.first_values
        values = np.full((tables, self.world.state_count, self.width if learns_q else 1), np.nan)
        written = self.steps[self.steps["changed_state"] != NO_STATE]
        actions = written["changed_action"] * learns_q
        entries = np.ravel_multi_index(
            (written["table"], written["changed_state"], actions), values.shape
        )
        touched, firsts = np.unique(entries, return_index=True)
        values.flat[touched] = written["old"][firsts]
        return values

    @cached_property
    def initial(self) -> Floats:
        """States by actions, or one column for V, of the first table. 0 stands for what is not known."""
        learns_q = self.settings is None or self.settings.algorithm.learns_q
        values = self.known_initial(learns_q, self.table_count)[0]
        return np.where(np.isnan(values), 0.0, values)[:, : self.mdp.width]


def check_size(steps: int, width: int = 1) -> None:
    most = most_steps(width)
    if steps > most:
        raise InputError(
            f"It is past the limit of {most:,} steps. Keep its first rows, or record fewer episodes."
        )


def most_steps(width: int) -> int:
    """The longest recording with that many actions."""
    return min(MOST_STEPS, MOST_STEPS_TIMES_ACTIONS // width)


def blank_steps(count: int) -> Records:
    steps = np.zeros(count, STEP)
    steps["old"] = steps["new"] = np.nan
    steps["next_action"] = steps["changed_action"] = NO_ACTION
    steps["changed_state"] = NO_STATE
    return steps


def same_columns(order: list[int], state_count: int) -> Integers:
    """`Recording.columns`, where an action's number means the same in every state."""
    return np.broadcast_to(np.array(order), (state_count, len(order)))


def renumber_actions(steps: Records, world: World, columns: Integers) -> None:
    """Turn the program's numbers into the world's, and fill in the actions that were taken next."""
    last = np.maximum(compile_world(world).action_counts.astype(int) - 1, 0)
    taken = columns[steps["state"], steps["own_action"]]
    # An action that a state lacks does what its last one does.
    steps["action"] = np.minimum(taken, last[steps["state"]])
    for state, action in ("changed_state", "changed_action"), ("next_state", "next_action"):
        given = (steps[state] != NO_STATE) & (steps[action] != NO_ACTION)
        steps[action][given] = columns[steps[state][given], steps[action][given]]
    (going_on,) = np.nonzero(~(steps["terminated"] | steps["truncated"])[:-1])
    steps["next_action"][going_on] = steps["action"][going_on + 1]
