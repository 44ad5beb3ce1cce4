"""Typed episodes under one reading, worked out by the method's own step."""

from collections.abc import Iterator
from dataclasses import replace

from engine.arrays import Floats, copy_bytes
from engine.checking.typed import (
    Step,
    is_exit,
)
from engine.core.records import NO_ACTION, UPDATING, Move, Record
from engine.errors import InputError, excerpt, suggestion
from engine.files.schema import world_from
from engine.methods.common.method import Method
from engine.notation.equations import Sum
from engine.runs.state import ValueTables, entries_of
from engine.settings.options import Settings
from engine.tasks.learner import Learner
from engine.worlds.graph import Graph

MOST_NAMES = 60
Initial = dict[tuple[str, ...], float]
Actions = dict[str, list[str]]
"""By state."""


def own_actions(episodes: list[list[Step]], initial: Initial, acts: bool) -> Actions:
    """For each state, the actions that are taken in it or given an initial value there."""
    own: Actions = {}
    for step in (step for episode in episodes for step in episode):
        for state, action in (step.state, step.action), (step.next_state, step.next_action):
            if state is not None:
                own.setdefault(state, []).extend([action] if action else [])
    for key in filter(None, initial):
        if key[0] not in own:
            hint = suggestion(key[0], own)
            raise InputError(f"Initial values: no episode has a state {excerpt(key[0])}. {hint}")
        if len(key) == 2 and not acts:
            raise InputError(
                f"Initial values: this method has no value for an action, as in {' '.join(key)}."
            )
        own[key[0]] += key[1:]
    if max(len(own), len({action for names in own.values() for action in names})) > MOST_NAMES:
        raise InputError(f"That is past the limit of {MOST_NAMES} states, and as many actions.")
    return {state: list(dict.fromkeys(names)) for state, names in own.items()}


def graph_of(own: Actions, shared: bool) -> Graph:
    """A world that only lends its names. A state where `exit` is taken gets no actions from others."""
    named = list(dict.fromkeys(action for names in own.values() for action in names))
    common = [action for action in named if not is_exit(action)] or named
    transitions = []
    for state, names in own.items():
        keeps_its_own = names and (not shared or any(map(is_exit, names)))
        transitions += [{"from": state, "action": a} for a in (names if keeps_its_own else common)]
    graph = world_from({"start": next(iter(own)), "transitions": transitions})
    assert isinstance(graph, Graph)
    return graph


def _moves(graph: Graph, episode: list[Step], method: Method) -> Iterator[tuple[Move, int]]:
    """Each with the action that follows it, if the method needs that."""
    for step in episode:
        state = after = graph.dynamics.numbers[step.state]
        next_action = NO_ACTION
        if step.next_state is not None:
            after = graph.dynamics.numbers[step.next_state]
        if step.next_state is not None and method.chooses_first:
            if step.next_action is None:
                raise InputError(f"{method.title} needs the action that follows {step.next_state}.")
            next_action = graph.action_names(after).index(step.next_action)
        action = graph.action_names(state).index(step.action)
        yield Move(state, action, step.reward, after, step.next_state is None), next_action


def _learner(
    graph: Graph, episodes: list[list[Step]], initial: Initial, settings: Settings
) -> Learner:
    learner = Learner(
        graph, settings.but(max_steps=max(map(len, episodes)), exploring_starts=False)
    )
    for state, name in enumerate(graph.states):
        usual = initial.get((name,), initial.get((), settings.initial))
        learner.set_estimates(
            state, [initial.get((name, a), usual) for a in graph.action_names(state)]
        )
    return learner


def _ticks(learner: Learner, graph: Graph, episodes: list[list[Step]]) -> Iterator[Record]:
    method = learner.machine.task.settings.algorithm
    for number, episode in enumerate(episodes, 1):
        for length, (move, next_action) in enumerate(_moves(graph, episode, method), 1):
            yield learner.learn(move, next_action, length == len(episode) and not move.terminated)
            if method.refits and length == len(episode) and number < len(episodes):
                learner.skip_late_updates()
            yield from learner.late_updates()


def work_through(
    graph: Graph,
    episodes: list[list[Step]],
    initial: Initial,
    settings: Settings,
    with_sums: bool = True,
) -> tuple[list[tuple[Record, list[Sum]]], Floats]:
    """Each update with its sums, and the estimates at the end."""
    learner, method, updates = _learner(graph, episodes, initial, settings), settings.algorithm, []
    tables = ValueTables(learner.machine.task, learner.machine.rows)
    before = replace(tables, rows=copy_bytes(tables.rows))
    for record in _ticks(learner, graph, episodes):
        if with_sums and record.kind in UPDATING:
            entries = entries_of(tables.task, learner.machine.memory)
            after = replace(tables, rows=copy_bytes(tables.rows), entries=entries)
            updates.append(
                (record, method.working(record, before, after, graph, method.learns_q).sums())
            )
            before = after
    return updates, tables.estimates
