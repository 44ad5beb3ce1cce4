"""Who can get where. Only which transitions are possible matters here, not how likely they are."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Flags, Integers
from engine.exact.problem import Problem
from engine.jit.marks import EntryPoint


class Routes(NamedTuple):
    """The shortest ways to a set of targets."""

    order: Integers
    """The nodes that can reach a target, nearest first."""
    distance: Integers
    """-1 for the others."""
    progress: Flags
    """The actions that can bring a node nearer."""


def _search_back(
    bounds: Integers, sources: Integers, allowed: Flags, stages: Flags, routes: Routes
) -> int:
    order, distance, progress = routes
    width = allowed.shape[1]
    done = found = 0
    for targets in stages:
        base = distance[order[found - 1]] + 1 if found else 0
        for node in range(len(targets)):
            if targets[node] and distance[node] < 0:
                distance[node], order[found] = base, node
                found += 1
        while done < found:
            node = order[done]
            done += 1
            for pair in sources[bounds[node] : bounds[node + 1]]:
                source, action = divmod(pair, width)
                if allowed[source, action]:
                    if distance[source] < 0:
                        distance[source], order[found] = distance[node] + 1, source
                        found += 1
                    progress[source, action] |= distance[source] > distance[node]
    return found


def _spread_ruin(
    bounds: Integers,
    sources: Integers,
    allowed: Flags,
    ruined: Flags,
    spared: Flags,
    queue: Integers,
) -> None:
    width = allowed.shape[1]
    waiting = 0
    for node in range(len(ruined)):
        queue[waiting] = node
        waiting += ruined[node]
    while waiting:
        waiting -= 1
        node = queue[waiting]
        for pair in sources[bounds[node] : bounds[node + 1]]:
            source, action = divmod(pair, width)
            allowed[source, action] = False
            stuck = not (ruined[source] or spared[source])
            for other in range(width):
                stuck &= not allowed[source, other]
            if stuck:
                ruined[source], queue[waiting] = True, source
                waiting += 1


search_back = EntryPoint(_search_back, "search_back")
spread_ruin = EntryPoint(_spread_ruin, "spread_ruin")


def _predecessors(problem: Problem) -> tuple[Integers, Integers]:
    backward = problem.backward
    return backward.indptr.astype(np.int32, copy=False), backward.indices.astype(
        np.int32, copy=False
    )


def routes_to(problem: Problem, allowed: Flags, *stages: ArrayLike) -> Routes:
    """Search back from the first targets, then from those of the next stage not yet found."""
    nodes = len(allowed)
    routes = Routes(np.zeros(nodes, np.int64), np.full(nodes, -1), np.zeros(allowed.shape, bool))
    found = search_back(*_predecessors(problem), allowed, np.array(stages), routes)
    return routes._replace(order=routes.order[:found])


def can_reach(problem: Problem, allowed: Flags, targets: Flags) -> Flags:
    return routes_to(problem, allowed, targets).distance >= 0


def avoiding(problem: Problem, allowed: Flags, ruined: Flags, spared: Flags | None = None) -> Flags:
    """The actions that never risk a ruined node. A node left with none is ruined too, unless spared."""
    allowed = allowed & ~ruined[:, None]
    spared = np.zeros(len(ruined), bool) if spared is None else spared
    ruined = (ruined | ~allowed.any(axis=1)) & ~spared
    queue = np.zeros(len(ruined) + 1, np.int64)
    spread_ruin(*_predecessors(problem), allowed, ruined, spared, queue)
    return allowed


def lasting(problem: Problem, allowed: Flags) -> Flags:
    """Those of the actions with which an agent can go on for ever."""
    return avoiding(
        problem, allowed & (problem.stop_probability == 0), np.zeros(len(allowed), bool)
    )


def sure_to_arrive(problem: Problem, allowed: Flags, targets: Flags) -> Flags:
    """The actions that keep it certain that a target or the episode's end can be reached."""
    while True:
        exits = targets | (allowed & (problem.stop_probability > 0)).any(axis=1)
        kept = avoiding(problem, allowed, ~can_reach(problem, allowed, exits), targets)
        if np.array_equal(kept, allowed):
            return kept
        allowed = kept
