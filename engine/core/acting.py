"""Choosing an action and sampling what comes of it."""

from typing import NamedTuple

from engine.core.records import NO_ACTION, NO_STATE, Why
from engine.core.rng import below, draw, fraction, normal
from engine.core.rules import action_count, choice_count
from engine.core.state import GRAPH_WIDTH, Row, Sim
from engine.jit.marks import compiled, unsigned
from engine.mdp.table import Effect, Happened

_ENDED, _FELL = Happened.ENDED.value, Happened.FELL.value
_NEGLIGIBLE = 1e-300


class Move(NamedTuple):
    """S, A, R, S' and A', and how they came about. The fields are those of a Record."""

    step: int
    state: int
    action: int
    reward: float
    next_state: int
    next_action: int
    truncated: bool
    landing: int
    happened: int
    why: int
    epsilon: float


@compiled
def bare_move(
    step: int,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    next_action: int,
    truncated: bool,
) -> Move:
    """A move of which no more than this is known."""
    return Move(step, state, action, reward, next_state, next_action, truncated, state, 0, 0, 0.0)


@compiled
def terminates(move: Move) -> bool:
    return move.next_state == NO_STATE


@compiled
def is_over(move: Move) -> bool:
    return terminates(move) or move.truncated


@compiled
def decayed(sim: Sim, value: float, decay: float, n: int) -> float:
    """The nth value of a schedule. It is a quotient, as a power would round by platform."""
    return value / (1.0 + decay * (n - 1)) if decay and not sim.plain else value


@compiled
def exploration(sim: Sim, state: int) -> float:
    """Epsilon, for the next choice in a state."""
    p = sim.parameters
    before = sim.rows[state].visits if p.by_visits else sim.status.episodes
    return decayed(sim, p.epsilon, p.epsilon_decay, before + 1)


@compiled
def nth_greedy(row: Row, n: int) -> int:
    """The greedy action with n others before it. Counting spares the processor a branch to guess."""
    action = seen = 0
    for a in range(choice_count(row) - 1):
        seen += int(row.greedy[a])
        action += seen <= n
    return action


@compiled
def choose(sim: Sim) -> None:
    """Commit to an ε-greedy action. One draw decides both whether to explore and which to take."""
    status = sim.status
    row: Row = sim.rows[status.state]
    bits = draw(status)
    status.epsilon = exploration(sim, status.state)
    if fraction(bits) < status.epsilon:
        status.action, status.why = below(bits, action_count(row)), Why.EXPLORED.value
    elif row.ties == 1:
        status.action, status.why = row.best, Why.GREEDY.value
    else:
        status.action, status.why = nth_greedy(row, below(bits, row.ties)), Why.GREEDY.value


@compiled
def draw_start(sim: Sim) -> int:
    starts, limits = sim.model.starts, sim.model.start_limits
    low, high = 0, len(starts) - 1
    if high and not sim.plain:
        point = fraction(draw(sim.status))
        while low < high:
            middle = (low + high) >> 1
            low, high = (low, middle) if point < limits[middle] else (middle + 1, high)
    return unsigned(starts[low])


@compiled
def place(sim: Sim) -> None:
    """Put the agent at the beginning of an episode."""
    status = sim.status
    status.length, status.discount, status.discounted, status.rewards = 0, 1.0, 0.0, 0.0
    if sim.parameters.exploring_starts:
        reachable = sim.model.reachable
        status.state = reachable[below(draw(status), len(reachable))]
        status.action = NO_ACTION
        if sim.traits.learns_q:
            status.action = below(draw(status), action_count(sim.rows[status.state]))
            status.why, status.epsilon = Why.EXPLORING_START.value, 1.0
    else:
        status.state, status.action = draw_start(sim), NO_ACTION


@compiled
def pair_index(sim: Sim, state: int, action: int) -> int:
    width = len(sim.rows[state].q)
    return unsigned(state * (width if width < GRAPH_WIDTH else sim.model.width) + action)


@compiled
def ends(outcome: Effect) -> bool:
    return outcome.happened & _ENDED != 0


@compiled
def falls(outcome: Effect) -> bool:
    return outcome.happened & _FELL != 0


@compiled
def sample(sim: Sim, state: int, action: int) -> tuple[int, float, int]:
    """What comes of an action: the index of the outcome, the reward, and the next state."""
    model = sim.model
    index = pair = pair_index(sim, state, action)
    if not (sim.plain or model.certain):
        index, last = model.offsets[pair], model.offsets[pair + 1] - 1
        if index < last:
            left = fraction(draw(sim.status))
            for way in range(index, last):
                left -= model.chances[way]
                index = unsigned(index + (left >= 0))
    outcome: Effect = model.outcomes[index]
    reward = outcome.reward
    if not sim.plain and model.noisy and model.noises[index]:
        reward += model.noises[index] * normal(sim.status)
    return index, reward, draw_start(sim) if falls(outcome) else outcome.landing


@compiled
def discount_further(discount: float, gamma: float) -> float:
    """γ^(t+1) from γ^t. It stops short of denormal numbers, which are very slow."""
    return discount * gamma if discount > _NEGLIGIBLE else 0.0


@compiled
def act(sim: Sim) -> Move:
    """Take one step, choosing the action unless the agent is committed to one."""
    status = sim.status
    if status.action == NO_ACTION:
        choose(sim)
    state, action, why, epsilon = status.state, status.action, status.why, status.epsilon
    index, reward, next_state = sample(sim, state, action)
    outcome: Effect = sim.model.outcomes[index]
    sim.rows[state].visits += 1
    if not sim.plain and state == sim.probe.state:
        status.probe_visits += 1
        status.probe_choices += action == sim.probe.action
    status.steps += 1
    status.length += 1
    status.rewards += reward
    status.discounted += status.discount * reward
    status.discount = discount_further(status.discount, sim.parameters.gamma)
    status.state, status.action = next_state, NO_ACTION
    truncated = False
    if ends(outcome):
        next_state = unsigned(NO_STATE)
    else:
        truncated = status.length >= sim.parameters.max_steps
        if sim.traits.chooses_first:
            choose(sim)
    return Move(
        status.steps, state, action, reward, next_state, status.action, truncated,
        outcome.landing, outcome.happened, why, epsilon,
    )  # fmt: skip
