"""Writing down a tick for whoever is watching. Where nobody is, each of these does nothing."""

from engine.core.agent import Agent
from engine.core.records import NO_ACTION, NO_STATE, Move, Record, Tick, Why
from engine.core.schedules import exploration
from engine.core.state import RECORDS_KEPT, TICKS_UNDONE
from engine.core.stopping import Watch
from engine.jit.marks import compiled, copy_item


@compiled
def open_record(agent: Agent) -> None:
    if not agent.mode.recording:
        return
    status, r = agent.status, agent.record
    r.kind, r.episode, r.gamma = Tick.UPDATE.value, status.episodes + 1, agent.parameters.gamma
    r.reward = r.bonus = r.future = r.target = r.old = r.new = 0.0
    r.epsilon = r.temperature = r.target_epsilon = r.target_temperature = 0.0
    r.why = r.happened = r.table = r.place = 0
    r.alpha, r.truncated = 1.0, False
    r.next_state, r.next_action = NO_STATE, NO_ACTION
    agent.inputs.memory.old_counts[status.ticks % TICKS_UNDONE] = 0


@compiled
def record_subject(agent: Agent, step: int, move: Move) -> None:
    """The move that this tick makes or learns from."""
    if not agent.mode.recording:
        return
    r = agent.record
    r.step, r.state, r.action, r.reward = step, move.state, move.action, move.reward
    r.landing, r.truncated = move.state, agent.status.truncated
    if not move.terminated:
        r.next_state, r.target_epsilon = move.next_state, exploration(agent, move.next_state)
        r.target_temperature = agent.parameters.temperature


@compiled
def record_move(agent: Agent, move: Move) -> None:
    """A move that has just been made."""
    if agent.mode.recording:
        record_subject(agent, agent.status.steps, move)
        r = agent.record
        r.kind, r.why, r.epsilon = Tick.MOVE.value, agent.status.why, agent.status.epsilon
        r.temperature = agent.status.temperature


@compiled
def record_imagined(agent: Agent, move: Move, bonus: float) -> None:
    """A move that is only thought of, after the last real one."""
    if agent.mode.recording:
        record_subject(agent, agent.status.steps, move)
        r = agent.record
        r.kind, r.bonus, r.truncated = Tick.IMAGINE.value, bonus, False
        r.landing = move.next_state


@compiled
def record_outcome(agent: Agent, outcome: int) -> None:
    if agent.mode.recording:
        agent.record.landing = agent.environment.landings[outcome]
        agent.record.happened = agent.environment.effects[outcome].happened


@compiled
def record_target(agent: Agent, future: float) -> None:
    if agent.mode.recording:
        agent.record.future = future


@compiled
def record_discount(agent: Agent, discount: float, future: float) -> None:
    """For a target whose future lies several steps on."""
    if agent.mode.recording:
        agent.record.gamma, agent.record.future = discount, future


@compiled
def record_target_policy(agent: Agent, epsilon: float, temperature: float) -> None:
    if agent.mode.recording:
        agent.record.target_epsilon, agent.record.target_temperature = epsilon, temperature


@compiled
def record_next_action(agent: Agent, a: int) -> None:
    if agent.mode.recording:
        agent.record.next_action = a


@compiled
def record_update(
    agent: Agent, table: int, old: float, target: float, alpha: float, new: float
) -> None:
    if agent.mode.recording:
        r = agent.record
        r.table, r.old, r.target, r.alpha, r.new = table, old, target, alpha, new
        if r.kind == Tick.MOVE.value:
            r.kind = Tick.LEARN.value


@compiled
def record_error(agent: Agent, old: float, target: float) -> None:
    """A TD error that moves nothing yet."""
    if agent.mode.recording:
        agent.record.old, agent.record.target, agent.record.new = old, target, old


@compiled
def record_change(agent: Agent, kind: Tick, s: int, a: int, old: float, new: float) -> None:
    """A tick without a move, which replaces a value."""
    if agent.mode.recording:
        r = agent.record
        r.kind, r.step, r.state, r.landing, r.action = kind.value, agent.status.steps, s, s, a
        r.old, r.target, r.new = old, new, new


@compiled
def keep_old_row(agent: Agent, s: int) -> None:
    """Call this before changing a row. The first call of a tick keeps a copy of it."""
    if not agent.mode.recording:
        return
    memory, slots, tick = agent.inputs.memory, agent.inputs.slots, agent.status.ticks % TICKS_UNDONE
    count = memory.old_counts[tick]
    if slots[s] >= count or memory.old_states[slots[s] * TICKS_UNDONE + tick] != s:
        place = count * TICKS_UNDONE + tick
        copy_item(memory.old_rows, place, agent.rows, s)
        slots[s], memory.old_states[place], memory.old_counts[tick] = count, s, count + 1


@compiled
def is_noticed(agent: Agent, watch: Watch) -> bool:
    """Whether the last tick is of a kind that is watched for."""
    r: Record = agent.inputs.memory.records[(agent.status.ticks - 1) & (RECORDS_KEPT - 1)]
    moved = r.kind == Tick.LEARN.value or r.kind == Tick.MOVE.value
    return (
        r.happened & watch.happened != 0
        or (watch.explored and r.why == Why.EXPLORED.value)
        or ((moved or r.kind == Tick.BACKUP.value) and r.landing == watch.landing)
        or abs(r.target - r.old) > watch.error
    )
