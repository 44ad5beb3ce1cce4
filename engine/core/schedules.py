"""The step size and the exploration, as they are now. Both are quotients: a power rounds by platform."""

from engine.core.agent import Agent
from engine.jit.marks import compiled

STEPS_AN_EPISODE = 1000
"""Where no episode can end, a settling step size counts this many steps as one."""


@compiled
def is_counting(agent: Agent) -> bool:
    """Whether visits and updates are counted: for someone to look at, or for a schedule to go by."""
    return agent.mode.watched or not agent.mode.plain


@compiled
def _decayed(value: float, decay: float, n: int) -> float:
    return value / (1.0 + decay * (n - 1)) if decay else value


@compiled
def exploration(agent: Agent, s: int) -> float:
    """ε, for the next choice in a state."""
    p = agent.parameters
    if agent.mode.plain:
        return p.epsilon
    before = agent.rows[s].visits if p.by_visits else agent.status.episodes
    return _decayed(p.epsilon, p.epsilon_decay, before + 1)


@compiled
def settled_alpha(agent: Agent) -> float:
    """α while it is held, and then α × hold / n in the nth episode since the last change."""
    status, p = agent.status, agent.parameters
    before = status.episodes - status.changed_at
    if not agent.mode.plain and agent.environment.endless:
        before = (status.steps - status.changed_at_step) // STEPS_AN_EPISODE
    return p.alpha if before < p.alpha_hold else p.alpha * p.alpha_hold / (before + 1)


@compiled
def step_size(agent: Agent, n: int) -> float:
    """α, for an estimate's nth update."""
    if agent.mode.plain:
        return agent.status.alpha
    alpha = settled_alpha(agent) if agent.environment.endless else agent.status.alpha
    return _decayed(alpha, agent.parameters.alpha_decay, n)
