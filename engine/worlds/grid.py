"""A world of cells, as the user drew it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from engine.arrays import Flags, Integers
from engine.errors import InputError, excerpt
from engine.validation import Amount, AnyCase, Checked, Spread, Whole
from engine.worlds.base import WorldBase
from engine.worlds.coordinates import Cell, Coordinates
from engine.worlds.given import StateKey
from engine.worlds.moves import COMPASS, DIRECTIONS, DOWN, LEFT, MOVES, RIGHT, UP, Direction, Moves

LARGEST_SIDE = 256
STRONGEST_WIND = 9


class Kind(IntEnum):
    """The ids of the ordinary cells. A special cell has a larger id, and behaves as one of these."""

    FLOOR = 0
    WALL = 1
    START = 2
    GOAL = 3
    HOLE = 4
    CLIFF = 5
    JUMP = 6
    EXIT = 7


LEAVING = (Kind.JUMP, Kind.EXIT)
"""These pay their reward when they are left, and no wind or slip has a say in that."""
STANDABLE = (Kind.FLOOR, Kind.START, *LEAVING)
EXIT_ACTION = "exit"


class Rewards(Checked):
    """Each one replaces the step reward. The goal and a bump pay that unless they are given."""

    step: Amount = -1.0
    goal: Amount | None = None
    bump: Amount | None = None
    cliff: Amount = -100.0
    hole: Amount = -100.0

    def of(self, name: str) -> float:
        """The reward for a kind of cell, or for a bump."""
        own: float | None = getattr(self, name, None)
        return self.step if own is None else own


class Special(Checked):
    """A cell with a reward of its own, a jump or an exit."""

    kind: Annotated[Literal["floor", "goal", "hole", "cliff", "jump", "exit"], AnyCase] = "floor"
    reward: Amount | None = None
    noise: Spread = 0.0
    to: Annotated[list[Whole], Field(min_length=2, max_length=2)] | None = None


def check_size(rows: int, columns: int) -> None:
    if not (isinstance(rows, int) and isinstance(columns, int)):
        raise InputError("The rows and the columns must be whole numbers.")
    if not (1 <= rows <= LARGEST_SIDE and 1 <= columns <= LARGEST_SIDE):
        raise InputError(
            f"A grid of {rows:,} rows by {columns:,} columns is past the limit: "
            f"each side must be from 1 to {LARGEST_SIDE}."
        )


def inner_walls(thin_walls: Flags) -> Flags:
    """Thin walls without those on the border, which would say nothing."""
    inner = thin_walls.copy()
    inner[:, -1, 0] = inner[-1, :, 1] = False
    return inner


@dataclass(frozen=True, eq=False, kw_only=True)
class Grid(WorldBase):
    """A map with its wind, thin walls, moves and rewards."""

    cells: Integers
    """Rows by columns: a Kind, or the id of a special cell."""
    wind: Integers
    """Rows by columns by (down, right): how far the wind carries an agent leaving that cell."""
    thin_walls: Flags
    """Rows by columns by (right, down): whether a wall lies on that side. Never on the border."""
    specials: Mapping[int, Special] = field(default_factory=dict)
    moves: Moves = "cardinal"
    slip: float = 0.0
    gusts: bool = False
    wind_chance: float = 1.0
    rewards: Rewards = field(default_factory=Rewards)
    coordinates: Coordinates = field(default_factory=Coordinates)

    @classmethod
    def of(cls, cells: Integers, **parts: Any) -> "Grid":
        """A grid of these cells that is calm and open, unless the parts say otherwise."""
        check_size(*cells.shape)
        pairs = (*cells.shape, 2)
        bare: dict[str, Any] = {
            "wind": np.zeros(pairs, np.int8),
            "thin_walls": np.zeros(pairs, bool),
        }
        return cls(cells=cells.astype(np.uint16), **(bare | parts))

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = self.cells.shape
        return rows, columns

    @property
    def directions(self) -> tuple[Direction, ...]:
        return MOVES[self.moves]

    @property
    def signature(self) -> object:
        return self.shape, self.moves

    @property
    def state_count(self) -> int:
        return self.cells.size

    @property
    def start_count(self) -> int:
        return int(np.count_nonzero(self.cells == Kind.START))

    @property
    def policy_columns(self) -> list[int]:
        # Policies are kept for all nine directions, so that they outlast a change of moves.
        return [DIRECTIONS.index(direction) for direction in self.directions]

    @property
    def has_chance(self) -> bool:
        is_fickle = self.gusts or 0 < self.wind_chance < 1
        return bool(self.slip or is_fickle or any(s.noise for s in self.specials.values()))

    @property
    def has_goal(self) -> bool:
        """Or an exit."""
        return bool(np.isin(self.kinds, (Kind.GOAL, Kind.EXIT)).any())

    def state(self, cell: Cell) -> int:
        return cell[0] * self.shape[1] + cell[1]

    def cell(self, state: int) -> Cell:
        return divmod(int(state), self.shape[1])

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.shape[0] and 0 <= cell[1] < self.shape[1]

    def state_name(self, state: int) -> str:
        return self.key_name(self.cell(state))

    def state_named(self, name: str) -> int:
        state = self.state_with(self.key_named(name))
        if state is None:
            raise self._misnamed(name)
        return state

    def key_of(self, state: int) -> StateKey:
        return self.cell(state)

    def state_with(self, key: StateKey) -> int | None:
        return self.state(key) if isinstance(key, tuple) and self.contains(key) else None

    def key_name(self, key: StateKey) -> str:
        return self.coordinates.name(key, self.shape[0]) if isinstance(key, tuple) else key

    def key_named(self, name: str) -> StateKey:
        match = re.fullmatch(r"[\[( ]*(-?\d{1,9})[, ]+(-?\d{1,9})[\]) ]*", name)
        if not match:
            raise self._misnamed(name)
        return self.coordinates.cell(int(match[1]), int(match[2]), self.shape[0])

    def _misnamed(self, name: str) -> InputError:
        rows, columns = self.shape
        corners = (0, 0), (rows - 1, columns - 1)
        if self.coordinates.is_xy:
            corners = (rows - 1, 0), (0, columns - 1)
        first, last = map(self.key_name, corners)
        return InputError(
            f"Name a cell as {self.coordinates.parts}, from {first} to {last}, not {excerpt(name)}."
        )

    def action_names(self, state: int) -> tuple[str, ...]:
        if self.kinds.flat[state] == Kind.EXIT:
            return (EXIT_ACTION,)
        return tuple(direction.name for direction in self.directions)

    @cached_property
    def kinds(self) -> Integers:
        """Rows by columns: the Kind that each cell behaves as."""
        table = np.arange(max(self.specials, default=max(Kind)) + 1)
        for key, special in self.specials.items():
            table[key] = Kind[special.kind.upper()]
        return table[self.cells]

    @cached_property
    def standable(self) -> Flags:
        """Rows by columns: whether an agent can act there."""
        return np.isin(range(len(Kind)), STANDABLE)[self.kinds]

    @cached_property
    def blocked(self) -> Flags:
        """Rows by columns by (up, right, down, left): whether a wall or the border is in the way."""
        rows, columns = self.shape
        walls = np.pad(self.cells == Kind.WALL, 1, constant_values=True)
        beside = [walls[1 + d.down :][:rows, 1 + d.right :][:, :columns] for d in COMPASS]
        blocked = np.stack(beside, axis=-1)
        blocked[..., RIGHT : DOWN + 1] |= self.thin_walls
        blocked[:, 1:, LEFT] |= self.thin_walls[:, :-1, 0]
        blocked[1:, :, UP] |= self.thin_walls[:-1, :, 1]
        return blocked

    def reward_of(self, key: int) -> float:
        """What a cell with this id pays."""
        if key not in self.specials:
            return self.rewards.of(Kind(key).name.lower())
        special = self.specials[key]
        return self.rewards.of(special.kind) if special.reward is None else special.reward

    @cached_property
    def problem(self) -> str | None:
        if not (self.cells == Kind.START).any():
            return "The world has no start. Put a start cell (S) on the map."
        for key in dict.fromkeys(self.cells[self.kinds == Kind.JUMP].tolist()):
            to = self.specials[key].to
            if to is None:
                continue
            if not self.contains((to[0], to[1])) or self.kinds[to[0], to[1]] not in STANDABLE:
                source = self.state_name(int(np.argmax(self.cells == key)))
                return f"The jump at {source} leads to {excerpt(to)}, where no agent can stand."
        return None
