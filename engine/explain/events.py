"""What happened on a move: in a word or two, and in a sentence."""

from typing import NamedTuple

import numpy as np

from engine.core.records import Record, Why
from engine.mdp.table import Happened
from engine.worlds.grid import Grid, Kind
from engine.worlds.moves import COMPASS
from engine.worlds.world import World


class _Blow(NamedTuple):
    """The wind on one move."""

    name: str
    way: str
    strength: int
    carried: int | None
    """How much further along it the agent landed than it moved by itself. A slip leaves that open."""

    @property
    def words(self) -> str:
        if self.carried is None:
            return f"wind {self.strength} {self.way}"
        return f"blown {self.carried} {self.way}" if self.carried else "wind blocked"

    @property
    def sentence(self) -> str:
        if self.carried == self.strength:
            return f"{self.name} pushed it {self.strength} {self.way}"
        blew = f"{self.name} blew {self.strength} {self.way}"
        if self.carried is None:
            return blew
        if self.carried:
            return f"{blew}, but a wall or the edge stopped it after {self.carried}"
        return f"{blew}, but a wall or the edge was in the way"


def _blow(grid: Grid, record: Record) -> _Blow | None:
    cell, happened = grid.cell(record.state), int(record.happened)
    wind = grid.wind[cell].astype(int)
    if not (happened & Happened.BLOWN and wind.any()):
        return None
    along = np.sign(wind)
    change = bool(happened & Happened.GUST) - bool(happened & Happened.LULL)
    move = grid.directions[record.action]
    gone = np.subtract(grid.cell(record.landing), cell) @ along
    return _Blow(
        {1: "A gust", 0: "The wind", -1: "A lull in the wind"}[change],
        next(d.name for d in COMPASS if (d.down, d.right) == tuple(along)),
        int(abs(wind.sum())) + change,
        None
        if happened & Happened.SLIPPED
        else max(int(gone - along @ (move.down, move.right)), 0),
    )


def _is_hole(grid: Grid, record: Record) -> bool:
    return bool(grid.kinds.flat[record.landing] == Kind.HOLE)


def what_happened(world: World, record: Record) -> str:
    """Nothing, if the move went as intended and the episode goes on."""
    happened, words = int(record.happened), []
    if not isinstance(world, Grid):
        words += ["ended"] if happened & Happened.ENDED else []
    elif happened & Happened.JUMPED:
        words.append("took the exit" if happened & Happened.ENDED else "jumped")
    else:
        if happened & Happened.SLIPPED:
            words.append("slipped")
        if blow := _blow(world, record):
            words.append(blow.words)
        elif happened & Happened.LULL:
            words.append("no wind")
        if happened & Happened.BUMPED:
            words.append("bumped")
        elif happened & Happened.FELL:
            words.append("fell")
        elif happened & Happened.ENDED:
            words.append("into a hole" if _is_hole(world, record) else "reached the goal")
    if record.truncated and record.why != Why.GIVEN:
        words.append("cut short")
    return ", ".join(words)


def _plain_landing(grid: Grid, record: Record) -> str:
    (row, column), move = grid.cell(record.state), grid.directions[record.action]
    landing = grid.state_name(int(record.landing))
    if grid.cell(record.landing) == (row + move.down, column + move.right):
        return f"The move went as intended, to {landing}."
    return f"A wall was in the way, so it slid along that to {landing}."


def why_landing(world: World, record: Record) -> str:
    happened, landing = int(record.happened), world.state_name(int(record.landing))
    ended = bool(happened & Happened.ENDED)
    if not isinstance(world, Grid):
        if not ended:
            return f"It led to {landing}."
        if record.landing == record.state:
            return "The episode ended."
        return f"It led to {landing}, which ends the episode."
    if happened & Happened.JUMPED and world.kinds.flat[record.state] == Kind.EXIT:
        return "It took the exit, which ends the episode."
    if happened & Happened.JUMPED:
        return (
            f"Every action in a jump cell {'ends the episode' if ended else f'leads to {landing}'}."
        )
    causes = ["The move slipped sideways"] if happened & Happened.SLIPPED else []
    if blow := _blow(world, record):
        causes.append(blow.sentence)
    elif happened & Happened.LULL:
        causes.append("The wind dropped")
    if happened & Happened.BUMPED:
        result = f"It bumped into a wall and stayed at {landing}."
    elif happened & Happened.FELL:
        start = world.state_name(int(record.next_state))
        result = (
            f"It fell off the cliff at {landing} and was put back at {start}. The episode goes on."
        )
    elif ended:
        end = "a hole" if _is_hole(world, record) else "the goal"
        result = f"It reached {end} at {landing}, which ends the episode."
    elif causes:
        result = f"It {'stayed' if record.landing == record.state else 'landed'} at {landing}."
    else:
        result = _plain_landing(world, record)
    return ". ".join([*causes, result])
