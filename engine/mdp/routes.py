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


class Route(NamedTuple):
    """The states that a policy passes through."""

    states: list[int]
    """From the start. If it loops, the last state is one that came before."""
    ending: Ending


def likeliest_route(mdp: Mdp, greedy: Flags, start: int | None = None) -> Route:
    """Follow the first greedy action in each state to its likeliest outcome."""
    ways = mdp.likeliest[np.arange(mdp.state_count), greedy.argmax(axis=1)]
    landing, onward = mdp.outcomes["landing"][ways].tolist(), mdp.onward[ways].tolist()
    states = [int(mdp.starts[0]) if start is None else start]
    seen = set(states)
    while True:
        here = states[-1]
        states.append(landing[here])
        if onward[here] >= mdp.state_count:
            return Route(states, Ending.FALLS if onward[here] == mdp.state_count else Ending.ENDS)
        if landing[here] in seen:
            return Route(states, Ending.LOOPS)
        seen.add(landing[here])
