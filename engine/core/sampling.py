"""The environment's side: where an episode starts, and what comes of an action."""

from engine.core.agent import Agent
from engine.core.records import Move
from engine.core.rng import draw, fraction, normal
from engine.core.values import is_narrow
from engine.jit.marks import compiled, unsigned
from engine.mdp.table import Effect, Happened

_ENDED, _FELL = Happened.ENDED.value, Happened.FELL.value


@compiled
def ends(effect: Effect) -> bool:
    return effect.happened & _ENDED != 0


@compiled
def falls(effect: Effect) -> bool:
    return effect.happened & _FELL != 0


@compiled
def pair_index(agent: Agent, s: int, a: int) -> int:
    return unsigned(s * (len(agent.rows[s].q) if is_narrow(agent) else agent.environment.width) + a)


@compiled
def draw_start(agent: Agent) -> int:
    starts, limits = agent.environment.starts, agent.environment.start_limits
    low, high = 0, len(starts) - 1
    if high and not agent.mode.plain:
        point = fraction(draw(agent.status))
        while low < high:
            middle = (low + high) >> 1
            low, high = (low, middle) if point < limits[middle] else (middle + 1, high)
    return unsigned(starts[low])


@compiled
def sample(agent: Agent, s: int, a: int) -> tuple[Move, int]:
    """What comes of an action, and the index of that outcome."""
    world, plain = agent.environment, agent.mode.plain
    index = pair = pair_index(agent, s, a)
    if not (plain or world.certain):
        index, last = world.offsets[pair], world.offsets[pair + 1] - 1
        if index < last:
            left = fraction(draw(agent.status))
            for way in range(index, last):
                left -= world.chances[way]
                index = unsigned(index + (left >= 0))
    effect: Effect = world.effects[index]
    reward, s_next = effect.reward, effect.next_state
    if not plain and world.noisy and world.noises[index]:
        reward += world.noises[index] * normal(agent.status)
    if not plain and len(world.starts) > 1 and falls(effect):
        s_next = draw_start(agent)
    return Move(unsigned(s), unsigned(a), reward, s_next, ends(effect)), index
