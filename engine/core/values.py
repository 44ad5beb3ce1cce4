"""Reading and writing the estimates."""

from engine.arrays import Floats
from engine.core.action_sets import SET_WIDTH, any_of, member, size
from engine.core.agent import Agent, Reader
from engine.core.recording import keep_old_row
from engine.core.rng import below
from engine.core.state import GRAPH_WIDTH, Row
from engine.jit.marks import compiled, unsigned
from engine.jit.vectors import best_of, put


@compiled
def is_narrow(agent: Reader) -> bool:
    """Whether the rows are a grid's. The compiler knows, and keeps only the code for that case."""
    return len(agent.rows[0].q) < GRAPH_WIDTH


@compiled
def is_exit(agent: Reader, s: int) -> bool:
    return not (agent.mode.plain and is_narrow(agent)) and agent.rows[s].actions == 1


@compiled
def choice_count(agent: Reader, s: int) -> int:
    """The actions of a state that is not an exit. On a grid that is a constant, and loops unroll."""
    row: Row = agent.rows[s]
    return len(row.q) if is_narrow(agent) else int(row.actions)


@compiled
def action_count(agent: Reader, s: int) -> int:
    return 1 if is_exit(agent, s) else choice_count(agent, s)


@compiled
def keeps_greedy(agent: Reader) -> bool:
    """Whether each row holds its greedy actions and their value.

    One run is faster for it, unless it makes many updates a move. Runs that take turns on a grid are
    faster working them out on demand.
    """
    return agent.mode.caches_greedy or not agent.mode.learns_q or not is_narrow(agent)


@compiled
def greatest(agent: Reader, s: int, values: Floats) -> float:
    """Of some values for the actions of a state."""
    best = values[0]
    if not is_exit(agent, s):
        for a in range(1, choice_count(agent, s)):
            best = values[a] if values[a] > best else best
    return float(best)


@compiled
def best_on_grid(agent: Reader, s: int, values: Floats) -> tuple[float, int]:
    """The same, with the set of actions that have it."""
    return (values[0], 1) if is_exit(agent, s) else best_of(values)


@compiled
def mark_greedy(agent: Reader, s: int, least: float) -> None:
    """Note in a state's row that its greedy actions are those worth at least this."""
    row: Row = agent.rows[s]
    for which in range(len(row.greedy)):
        row.greedy[which] = 0
    row.ties = 0
    for a in range(action_count(agent, s)):
        if row.q[a] >= least:
            row.greedy[a // SET_WIDTH] |= 1 << a % SET_WIDTH
            row.ties, row.best = row.ties + 1, a


@compiled
def find_greedy(agent: Reader, s: int) -> float:
    """Note in a state's row the actions whose value is the best, and return that value."""
    row: Row = agent.rows[s]
    if not is_narrow(agent):
        best = greatest(agent, s, row.q)
        mark_greedy(agent, s, best)
        return best
    best, actions = best_on_grid(agent, s, row.q)
    row.greedy[0], row.ties, row.best = actions, size(actions), member(actions, 0)
    return best


@compiled
def refresh_greedy(agent: Reader) -> None:
    """In every row, after ticks that did not keep them."""
    if agent.mode.learns_q and is_narrow(agent):
        for s in range(len(agent.rows)):
            agent.rows[s].v = find_greedy(agent, s)


@compiled
def argmax(agent: Reader, s: int, values: Floats, bits: int) -> int:
    """An action with the greatest of some values. The random bits break a tie."""
    if is_narrow(agent):
        return any_of(best_on_grid(agent, s, values)[1], bits)
    best, ties = greatest(agent, s, values), 0
    for a in range(action_count(agent, s)):
        ties += values[a] == best
    to_pass, choice = int(below(bits, ties)), 0
    for a in range(action_count(agent, s) - 1):
        to_pass -= values[a] == best
        choice += to_pass >= 0
    return unsigned(choice)


@compiled
def q(agent: Reader, s: int, a: int) -> float:
    """Q(s, a)"""
    return float(agent.rows[s].q[a])


@compiled
def v(agent: Reader, s: int) -> float:
    """V(s), which for a method that learns Q is the same as `max_q`."""
    return max_q(agent, s) if agent.mode.learns_q else float(agent.rows[s].v)


@compiled
def max_q(agent: Reader, s: int) -> float:
    """max_a Q(s, a)"""
    row: Row = agent.rows[s]
    return row.v if keeps_greedy(agent) else best_on_grid(agent, s, row.q)[0]


@compiled
def mean_q(agent: Reader, s: int) -> float:
    if is_exit(agent, s):
        return q(agent, s, 0)
    total = 0.0
    for a in range(choice_count(agent, s)):
        total += q(agent, s, a)
    return total / choice_count(agent, s)


@compiled
def set_q(agent: Agent, s: int, a: int, value: float) -> None:
    keep_old_row(agent, s)
    row: Row = agent.rows[s]
    if is_narrow(agent) and keeps_greedy(agent):
        put(row.q, a, value)
    else:
        row.q[a] = value
    if keeps_greedy(agent):
        row.v = find_greedy(agent, s)


@compiled
def set_v(agent: Agent, s: int, value: float) -> None:
    keep_old_row(agent, s)
    agent.rows[s].v = value
