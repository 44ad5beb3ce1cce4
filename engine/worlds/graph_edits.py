"""Edits of a graph. Each returns a new one, which may be unfinished: see its `problem`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase
from typing import Any

import numpy as np

from engine.arrays import Flags, Integers
from engine.errors import InputError, excerpt
from engine.worlds.graph import FURTHEST_PLACE, ROUNDING, Dynamics, Graph, Place, Transition


def blank_graph() -> Graph:
    return Graph(start={"A": 1.0}, dynamics=Dynamics.of((), states=["A"]), places=((4.0, 2.25),))


def free_name(graph: Graph) -> str:
    names = chain(ascii_uppercase, (f"S{number}" for number in count(len(ascii_uppercase))))
    return next(name for name in names if name not in graph.dynamics.numbers)


def chance_left(graph: Graph, state: str, action: str) -> float:
    """What an action's chances lack of 1, or else 1."""
    lacking = 1 - sum(t.probability for t in graph.choices[state].get(action, ()))
    return round(lacking, 12) if lacking > ROUNDING else 1.0


def shared_actions(old: Graph, new: Graph) -> tuple[Integers, Integers]:
    """The actions that both have by name: for each graph, rows of a state's and an action's number."""
    pairs = []
    for state, (name, actions) in enumerate(new.choices.items()):
        theirs = {action: number for number, action in enumerate(old.choices.get(name, ()))}
        pairs += [
            (old.dynamics.numbers[name], theirs[action], state, number)
            for number, action in enumerate(actions)
            if action in theirs
        ]
    table = np.array(pairs, int).reshape(-1, 4)
    return table[:, :2], table[:, 2:]


def _evenly(states: Iterable[str]) -> dict[str, float]:
    names = list(dict.fromkeys(states))
    return dict.fromkeys(names, 1 / max(len(names), 1))


def _rebuilt(
    graph: Graph,
    transitions: Sequence[Transition] | None = None,
    states: Sequence[str] | None = None,
    terminal: Iterable[str] | None = None,
    start: Mapping[str, float] | None = None,
) -> Graph:
    """The states and actions that remain keep their places and their part in the policies."""
    old, start = graph.dynamics, graph.start if start is None else start
    dynamics = Dynamics.of(
        old.transitions if transitions is None else transitions,
        sorted(old.terminal if terminal is None else terminal),
        old.states if states is None else states,
        start,
    )
    if not dynamics.states:
        raise InputError("A world needs at least one state.")
    given = dict(zip(graph.states, graph.places, strict=False))
    places = tuple(map(given.get, dynamics.states))
    new = replace(
        graph, start=start, dynamics=dynamics, places=places if any(places) else (), policies={}
    )

    def carried(greedy: Flags) -> Flags:
        before, after = shared_actions(graph, new)
        kept = np.zeros((new.state_count, dynamics.width), bool)
        kept[*after.T] = greedy[*before.T]
        return kept

    return replace(new, policies={name: carried(greedy) for name, greedy in graph.policies.items()})


def _starts_without(graph: Graph, states: set[str]) -> Mapping[str, float]:
    if states.isdisjoint(graph.start):
        return graph.start
    return _evenly(state for state in graph.start if state not in states)


def _checked_name(name: str, taken: Iterable[str], what: str) -> str:
    if not name.strip():
        raise InputError(f"The {what} needs a name.")
    if name.strip() in taken:
        raise InputError(f"Another {what} is called {excerpt(name.strip())} already.")
    return name.strip()


def with_places(graph: Graph, places: Sequence[Place]) -> Graph:
    within = np.clip(places, -FURTHEST_PLACE, FURTHEST_PLACE).round(2).tolist()
    return replace(graph, places=tuple((x, y) for x, y in within))


def add_state(graph: Graph, name: str) -> Graph:
    return _rebuilt(graph, states=[*graph.states, _checked_name(name, graph.states, "state")])


def rename_state(graph: Graph, old: str, new: str) -> Graph:
    new, dynamics = _checked_name(new, set(graph.states) - {old}, "state"), graph.dynamics

    def named(state: Any) -> Any:
        return new if state == old else state

    transitions = [
        t.but(**{"from": named(t.origin), "to": named(t.to)}) if old in (t.origin, t.to) else t
        for t in dynamics.transitions
    ]
    renamed = Dynamics.of(
        transitions, [*map(named, dynamics.terminal)], [*map(named, graph.states)]
    )
    return replace(
        graph,
        dynamics=renamed,
        start={named(s): p for s, p in graph.start.items()},
        initial_values={(named(s), a): value for (s, a), value in graph.initial_values.items()},
        episodes=graph.episodes and graph.episodes.with_state_renamed(old, new),
    )


def rename_action(graph: Graph, state: str, old: str, new: str) -> Graph:
    new, dynamics = (
        _checked_name(new, graph.choices[state].keys() - {old}, "action"),
        graph.dynamics,
    )
    transitions = [
        t.but(action=new) if (t.origin, t.action) == (state, old) else t
        for t in dynamics.transitions
    ]
    initial = graph.initial_values.items()
    return replace(
        graph,
        dynamics=replace(dynamics, transitions=tuple(transitions)),
        initial_values={
            (state, new) if pair == (state, old) else pair: value for pair, value in initial
        },
        episodes=graph.episodes and graph.episodes.with_action_renamed(state, old, new),
    )


def delete_state(graph: Graph, state: str) -> Graph:
    """With the transitions from it and to it."""
    return _rebuilt(
        graph,
        [t for t in graph.dynamics.transitions if state not in (t.origin, t.to)],
        [other for other in graph.states if other != state],
        graph.dynamics.terminal - {state},
        _starts_without(graph, {state}),
    )


def with_transitions(graph: Graph, transitions: Sequence[Transition]) -> Graph:
    """All its states stay, and any new names become states."""
    return _rebuilt(graph, transitions)


def _mentioned(transitions: Sequence[Transition]) -> set[str]:
    return {t.origin for t in transitions} | {t.to for t in transitions if t.to}


def with_table(graph: Graph, transitions: Sequence[Transition]) -> Graph:
    """As typed in a table: a state that no row names any more, such as a mistyped one, goes."""
    before, after = _mentioned(graph.dynamics.transitions), _mentioned(transitions)
    is_first_table = not before and (len(transitions) > 1 or graph.state_count == 1)
    gone = (set(graph.states) if is_first_table else before) - after
    if not after or not gone:
        return _rebuilt(graph, transitions)
    start = _starts_without(graph, gone) or {transitions[0].origin: 1.0}
    states = [state for state in graph.states if state not in gone]
    return _rebuilt(graph, transitions, states, graph.dynamics.terminal - gone, start)


def with_starts(graph: Graph, states: Iterable[str]) -> Graph:
    """All as likely as each other."""
    return replace(graph, start=_evenly(graph.states[graph.state_named(name)] for name in states))


def with_terminal(graph: Graph, states: Iterable[str]) -> Graph:
    return _rebuilt(graph, terminal=[graph.states[graph.state_named(name)] for name in states])
