"""Where a policy leads if nothing unlikely happens."""

from enum import Enum
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags
from engine.mdp.table import Mdp


class Ending(Enum):
    """How a route comes to a stop."""

    ENDS = "ends"
    LOOPS = "loops"
    FALLS = "falls"
    JOINS = "joins"
    """It meets the route from an earlier start."""


class Route(NamedTuple):
    """The states that a policy passes through."""

    states: list[int]
    """From the start. If it loops, the last state is one that came before."""
    ending: Ending


def likeliest_routes(mdp: Mdp, greedy: Flags) -> list[Route]:
    """From each start, follow the first greedy action in each state to its likeliest outcome."""
    ways = mdp.likeliest[np.arange(mdp.state_count), greedy.argmax(axis=1)]
    landing, onward = mdp.landings[ways].tolist(), mdp.onward[ways].tolist()
    reached_from: dict[int, int] = {}

    def route_from(start: int) -> Route:
        states = [start]
        while (here := states[-1]) not in reached_from:
            reached_from[here] = start
            states.append(landing[here])
            if onward[here] >= mdp.state_count:
                return Route(
                    states, Ending.FALLS if onward[here] == mdp.state_count else Ending.ENDS
                )
        return Route(states, Ending.LOOPS if reached_from[here] == start else Ending.JOINS)

    return [route_from(start) for start in mdp.starts.tolist()]
