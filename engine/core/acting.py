"""The agent's side: choosing an action and taking it."""

from engine.core.agent import Agent
from engine.core.policies import behaviour
from engine.core.recording import record_move, record_next_action, record_outcome, record_subject
from engine.core.records import NO_ACTION, GivenStep, Move, Tick, Why
from engine.core.rng import below, draw
from engine.core.sampling import draw_start, sample
from engine.core.schedules import is_counting, settled_alpha
from engine.core.state import Status
from engine.core.values import action_count
from engine.jit.marks import compiled

NEGLIGIBLE = 1e-300
"""What decays stops here, short of the denormal numbers, which are very slow."""


@compiled
def discount_further(discount: float, gamma: float) -> float:
    """γ^(t+1) from γ^t."""
    return discount * gamma if discount > NEGLIGIBLE else 0.0


@compiled
def has_given_steps(agent: Agent) -> bool:
    return not agent.mode.plain and len(agent.environment.given) > 0


@compiled
def _start_given_episode(agent: Agent) -> None:
    status, given = agent.status, agent.environment.given
    status.exhausted = status.steps == len(given)
    if not status.exhausted:
        status.state, status.action = given[status.steps].state, given[status.steps].action
        status.why = Why.GIVEN.value


@compiled
def start_episode(agent: Agent) -> None:
    status = agent.status
    status.length, status.discount, status.discounted, status.rewards = 0, 1.0, 0.0, 0.0
    status.over = status.truncated = status.updating = False
    status.cursor, status.action, status.alpha = 0, NO_ACTION, settled_alpha(agent)
    if has_given_steps(agent):
        _start_given_episode(agent)
        return
    if not agent.parameters.exploring_starts:
        status.state = draw_start(agent)
        return
    reachable = agent.environment.reachable
    status.state = reachable[below(draw(status), len(reachable))]
    if agent.mode.learns_q:
        status.action = below(draw(status), action_count(agent, status.state))
        status.why, status.epsilon = Why.EXPLORING_START.value, 1.0
        status.temperature = 0.0


@compiled
def is_driven(status: Status) -> bool:
    """Whether the user has chosen the next action."""
    return status.action != NO_ACTION and status.why == Why.DRIVEN.value


@compiled
def _choose(agent: Agent, say_why: bool) -> int:
    """The action that the agent is committed to, or else one by its policy."""
    status = agent.status
    if status.action != NO_ACTION:
        return status.action
    policy, bits = behaviour(agent, status.state), draw(status)
    action = policy.choose(bits)
    if say_why:
        status.why = Why.EXPLORED.value if policy.has_explored(bits, action) else Why.GREEDY.value
        status.epsilon, status.temperature = policy.epsilon, policy.temperature
    return action


@compiled
def make(agent: Agent, move: Move) -> None:
    """Go on by a move, whether it was sampled or given."""
    status, probe = agent.status, agent.inputs.probe
    if is_counting(agent):
        agent.rows[move.state].visits += 1
    if not agent.mode.plain and move.state == probe.state:
        status.probe_visits += 1
        status.probe_choices += move.action == probe.action
    status.steps += 1
    status.rewards += move.reward
    status.discounted += status.discount * move.reward
    status.discount = discount_further(status.discount, agent.parameters.gamma)
    status.state, status.action = move.next_state, NO_ACTION
    status.length += 1
    if move.terminated or status.length >= agent.parameters.max_steps:
        status.over, status.truncated = True, not move.terminated
    record_move(agent, move)


@compiled
def hold(agent: Agent, move: Move) -> None:
    """Keep a move that has been made, for the method's next `act` to return."""
    status = agent.status
    status.held, status.held_terminated, status.over = True, move.terminated, False
    status.held_state, status.held_action, status.held_reward = move.state, move.action, move.reward


@compiled
def _release(agent: Agent) -> Move:
    status = agent.status
    status.held, status.over = False, status.held_terminated or status.truncated
    move = Move(
        status.held_state,
        status.held_action,
        status.held_reward,
        status.state,
        status.held_terminated,
    )
    if agent.record.kind != Tick.MOVE.value:
        record_subject(agent, status.steps, move)
    return move


@compiled
def _make_given(agent: Agent, step: GivenStep) -> Move:
    status = agent.status
    move = Move(step.state, step.action, step.reward, step.next_state, step.terminated)
    status.over = status.truncated = step.truncated
    if step.alpha:
        status.alpha = step.alpha
    make(agent, move)
    status.action = step.next_action
    if agent.mode.recording:
        agent.record.landing, agent.record.happened = step.landing, step.happened
    return move


@compiled
def given_table(agent: Agent) -> int:
    """For a method with several, the table that the last step is to update, from 1. 0 if none is given."""
    return (
        int(agent.environment.given[agent.status.steps - 1].table) if has_given_steps(agent) else 0
    )


@compiled
def act(agent: Agent) -> Move:
    """Choose A, unless it is chosen already. Take it, and see R and S′."""
    if not agent.mode.plain and agent.status.held:
        return _release(agent)
    if has_given_steps(agent):
        return _make_given(agent, agent.environment.given[agent.status.steps])
    move, outcome = sample(agent, agent.status.state, _choose(agent, agent.mode.recording))
    make(agent, move)
    record_outcome(agent, outcome)
    return move


@compiled
def choose_ahead(agent: Agent) -> None:
    """Choose now what the next `act` would choose."""
    if not agent.status.updating:
        agent.status.action = _choose(agent, False)


@compiled
def choose_next(agent: Agent) -> int:
    """Choose A′, which the next `act` then takes."""
    a_next = agent.status.action = _choose(agent, agent.mode.watched)
    record_next_action(agent, a_next)
    return a_next
