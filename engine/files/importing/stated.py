"""Giving a map the rules and the cells that the text round it states, and naming what is not used."""

import re
from collections.abc import Callable
from dataclasses import replace

from engine.errors import InputError
from engine.files.importing.arithmetic import number_in
from engine.files.importing.statements import GAMMA, Statements
from engine.wording import listed, number
from engine.worlds import edits
from engine.worlds.coordinates import Cell
from engine.worlds.grid import Grid, Kind

Rule = Callable[[Grid, float], Grid]


def _reward(name: str, sign: int = 1) -> Rule:
    return lambda grid, value: replace(grid, rewards=grid.rewards.but(**{name: sign * value}))


_RULES: dict[str, Rule] = {
    GAMMA: lambda grid, gamma: replace(grid, learning=grid.learning.but(gamma=gamma)),
    r"noise|slip(prob\w*|chance)?": edits.with_slip,
    "successrate": lambda grid, rate: edits.with_slip(grid, round(1 - rate, 15)),
    "(step|living|move)reward": _reward("step"),
    "(step|move)cost": lambda grid, cost: _reward("step", -1)(grid, abs(cost)),
    "goalreward": _reward("goal"),
    "(hole|pit|trap)reward": _reward("hole"),
    "cliffreward": _reward("cliff"),
}
_WHERE = "(pos|position|state|cell|loc|location)?s?"
_CELLS = {
    Kind.WALL: f"(wall|obstacle|blocked){_WHERE}",
    Kind.START: f"(start|initial){_WHERE}",
    Kind.GOAL: f"(goal|end|exit|target){_WHERE}",
    Kind.HOLE: f"(hole|pit|trap){_WHERE}",
    Kind.CLIFF: f"cliff{_WHERE}",
}
_TELLING = r".*(reward|penalt|cost|slip|prob|terminal|wind(?!ow)|obstacle|holes|pits|start|goal).*"
"""Names that may bear on a world."""


def _cells_in(text: str) -> list[Cell]:
    """MATLAB, which has no commas, counts from 1."""
    pairs = re.findall(r"[(\[]\s*(\d{1,3})(\s*,\s*|\s+)(\d{1,3})\s*[)\]]", text)
    return [
        (int(row) - ("," not in gap), int(column) - ("," not in gap)) for row, gap, column in pairs
    ]


class _Taker:
    """A grid, as it takes on one statement after another."""

    def __init__(self, grid: Grid, said: Statements) -> None:
        self.grid, self.said = grid, said
        self.used: list[str] = []
        self.taken: list[str] = []

    def _take(self, pattern: str, change: Callable[[Grid], Grid], value: str) -> None:
        try:
            self.grid = change(self.grid)
        except InputError:
            return
        self.used += self.said.names(pattern)
        self.taken.append(f"{self.used[-1]} {value}")

    def rule(self, pattern: str, rule: Rule) -> None:
        if len(values := self.said.numbers(pattern)) == 1:
            (value,) = values
            self._take(pattern, lambda grid: rule(grid, value), number(value))

    def cells(self, kind: Kind, pattern: str) -> None:
        """Only where they are all floor, and a start or a goal only if the map has none."""
        lists, grid = (
            {tuple(_cells_in(text)) for text in self.said.values(pattern)} - {()},
            self.grid,
        )
        if len(lists) != 1 or (kind in (Kind.START, Kind.GOAL) and kind in grid.cells):
            return
        (cells,) = lists
        if all(grid.contains(cell) and grid.cells[cell] == Kind.FLOOR for cell in cells):
            places = listed((grid.state_name(grid.state(cell)) for cell in cells), 3)
            self._take(
                pattern, lambda grid: edits.paint(grid, cells, kind), f"at row, column {places}"
            )

    def lake(self) -> None:
        """The arguments of Gymnasium's FrozenLake."""
        slippery = {text.lower() for text in self.said.values("isslippery")} & {"true", "false"}
        if len(slippery) == 1:
            slip = self.grid.slip if "true" in slippery else 0.0
            self._take("isslippery", lambda grid: replace(grid, slip=slip), slippery.pop())
        schedule = min(self.said.values("rewardschedule"), default="")
        amounts = [number_in(text) for text in schedule[1:-1].split(",")]
        if len(amounts) == 3 and None not in amounts:
            paid = dict(zip(("goal", "hole", "step"), amounts, strict=True))
            self._take(
                "rewardschedule", lambda g: replace(g, rewards=g.rewards.but(**paid)), schedule
            )


def not_used(said: Statements, used: list[str]) -> list[str]:
    """A remark on what seems to bear on the world, and was not taken."""
    known = {*used, *(value for name in used for value in said.passed_to(name))}
    others = [name for name in said.names(f"{_TELLING}|{GAMMA}|noise") if name not in known]
    return [f"Not taken from the text: {listed(others)}."] if others else []


def with_stated(grid: Grid, said: Statements, name: str) -> tuple[Grid, list[str]]:
    """With remarks on what was taken, and on what was not. `name` is that of the map itself."""
    taker = _Taker(grid, said)
    for pattern, rule in _RULES.items():
        taker.rule(pattern, rule)
    taker.lake()
    for kind, pattern in _CELLS.items():
        taker.cells(kind, pattern)
    taken = [f"From the text: {'; '.join(taker.taken)}."] if taker.taken else []
    return taker.grid, taken + not_used(said, [*taker.used, name])
