"""Backup diagrams: what an update looks at, with the branches that this one used."""

from enum import Enum
from typing import NamedTuple

from engine.core.records import NO_ACTION, NO_STATE, Record
from engine.notation.symbols import Role
from engine.runs.state import RunState
from engine.settings.methods import Driver

_WIDEST = 10


class Shape(Enum):
    """The kinds of node in a backup diagram."""

    STATE = "state"
    ACTION = "action"
    TERMINAL = "terminal"
    MORE = "more"


class Node(NamedTuple):
    """A node of a backup diagram, with all that hangs from it."""

    shape: Shape
    role: Role | None
    """None on a branch that this update did not use."""
    children: tuple["Node", ...] = ()
    joined: str = ""
    """How the children are combined, such as max."""


def _chain(*shapes: Shape) -> tuple[Node, ...]:
    return (Node(shapes[0], Role.FUTURE, _chain(*shapes[1:])),) if shapes else ()


def used_next_actions(before: RunState, record: Record) -> list[int]:
    """The actions at S' whose values went into the bootstrap term."""
    method, state = before.method, int(record.next_state)
    actions = range(before.mdp.action_counts[state])
    if record.next_action != NO_ACTION:
        return [int(record.next_action)]
    if method.double:
        own, other = before.twin(record.table)[state], before.twin(1 - record.table)[state]
        return [a for a in actions if own[a] == own.max() and other[a] == record.future]
    if method.future.startswith("Σ") and record.target_epsilon:
        return list(actions)
    return [a for a in actions if before.greedy[state, a]]


def _with_the_model(run_state: RunState, record: Record) -> Node:
    state, method = int(record.state), run_state.method
    maximises = not method.follows_policy and not (method.improves and record.target == record.new)
    values = run_state.backed_up[state][: run_state.mdp.action_counts[state]]
    actions = []
    for action, value in enumerate(values[:_WIDEST]):
        used = run_state.preferred[state, action] or record.target_epsilon > 0
        role = Role.FUTURE if (value == values.max() if maximises else used) else None
        branches = run_state.mdp.branches(state, action)[:3]
        ends = tuple(Node(Shape.TERMINAL if b.ends else Shape.STATE, role) for b in branches)
        if method.driver is Driver.ROLLOUT:
            role = Role.FUTURE if action == record.action else None
            ends = (
                Node(Shape.STATE, role, (Node(Shape.MORE, role, (Node(Shape.TERMINAL, role),)),)),
            )
        actions.append(Node(Shape.ACTION, role, ends))
    return Node(Shape.STATE, Role.OLD, tuple(actions), "max" if maximises else "Σ")


def backup_diagram(run_state: RunState, before: RunState, record: Record) -> Node:
    method = run_state.method
    if method.sweeps or method.driver is Driver.ROLLOUT:
        return _with_the_model(run_state, record)
    after = Node(Shape.STATE, Role.FUTURE)
    if record.next_state == NO_STATE and record.action != NO_ACTION:
        after = Node(Shape.TERMINAL, Role.FUTURE)
    elif method.future == "$g2":
        after = after._replace(children=_chain(Shape.ACTION, Shape.MORE, Shape.TERMINAL))
    elif method.learns_q:
        count, used = (
            int(run_state.mdp.action_counts[record.next_state]),
            used_next_actions(before, record),
        )
        roles = [Role.FUTURE if action in used else None for action in range(min(count, _WIDEST))]
        joined = "" if method.chooses_first else "Σ" if method.future.startswith("Σ") else "max"
        after = Node(Shape.STATE, Role.FUTURE, tuple(Node(Shape.ACTION, r) for r in roles), joined)
    if method.learns_q:
        return Node(Shape.ACTION, Role.OLD, (after,))
    return Node(Shape.STATE, Role.OLD, (Node(Shape.ACTION, Role.REWARD, (after,)),))
