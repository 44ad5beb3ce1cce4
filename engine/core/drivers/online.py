"""Methods that update after every move."""

from engine.core.acting import Move, act, bare_move, choose, is_over, place
from engine.core.recording import log_episode, record, record_move
from engine.core.records import NO_ACTION, Tick, Why
from engine.core.state import RECORDS_KEPT, Remembered, Sim
from engine.core.updating import Rule, learn
from engine.jit.marks import compiled


@compiled
def tick(sim: Sim, rule: Rule, recording: bool) -> None:
    if sim.traits.chooses_first and sim.status.held:
        _release(sim, rule)
        return
    move = act(sim)
    if sim.traits.chooses_first and move.why == Why.DRIVEN.value and not is_over(move):
        _hold(sim, move)
        return
    update = learn(sim, rule, move)
    if recording:
        record(sim, Tick.LEARN, move, update)
    finish_if_over(sim, move)


@compiled
def restart(sim: Sim, rule: Rule) -> None:
    sim.status.held = False
    if sim.status.length:
        log_episode(sim, True, sim.status.ticks)
    place(sim)


@compiled
def finish_if_over(sim: Sim, move: Move) -> None:
    if is_over(move):
        log_episode(sim, move.truncated, sim.status.ticks + 1)
        place(sim)


@compiled
def _hold(sim: Sim, move: Move) -> None:
    """While the user drives, A' is not known until the next key, so the update waits for it."""
    step: Remembered = sim.memory.trajectory[0]
    step.state, step.action, step.reward = move.state, move.action, move.reward
    sim.status.held, sim.status.action = True, NO_ACTION
    record_move(sim, move)
    sim.memory.records[sim.status.ticks & (RECORDS_KEPT - 1)].next_action = NO_ACTION


@compiled
def _release(sim: Sim, rule: Rule) -> None:
    status = sim.status
    step: Remembered = sim.memory.trajectory[0]
    if status.action == NO_ACTION:
        choose(sim)
    move = bare_move(
        status.steps, step.state, step.action, step.reward, status.state, status.action, False
    )
    record(sim, Tick.UPDATE, move, learn(sim, rule, move))
    status.held = False
