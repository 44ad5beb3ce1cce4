"""Methods that finish the trajectory first, and then update along it, one tick an update."""

from engine.core.acting import Move, act, bare_move, is_over, place
from engine.core.recording import log_episode, record, record_move
from engine.core.records import NO_ACTION, NO_STATE, Tick
from engine.core.rng import NO_LUCK
from engine.core.state import Remembered, Sim
from engine.core.updating import Rule, Update, column, estimate, foresee, nudge, target_of
from engine.jit.marks import compiled, unsigned


@compiled
def tick(sim: Sim, rule: Rule, recording: bool) -> None:
    if sim.status.busy:
        update_next(sim, recording)
        if not sim.status.busy:
            log_episode(sim, sim.status.truncated, sim.status.ticks + 1)
            place(sim)
        return
    move = act(sim)
    remember(sim, move)
    if recording:
        record_move(sim, move)
    if is_over(move):
        set_targets(sim, rule, move.truncated)


@compiled
def restart(sim: Sim, rule: Rule) -> None:
    if not sim.status.length:
        place(sim)
    elif not sim.status.busy:
        set_targets(sim, rule, True)


@compiled
def remember(sim: Sim, move: Move) -> None:
    step: Remembered = sim.memory.trajectory[sim.status.length - 1]
    step.state, step.action, step.reward = move.state, move.action, move.reward
    if sim.traits.first_visit:
        sim.rows[move.state].pending[column(sim, move.action)] = True


@compiled
def set_targets(sim: Sim, rule: Rule, truncated: bool) -> None:
    """Take every target from the estimates as they stand, last move first."""
    status, trajectory = sim.status, sim.memory.trajectory
    end: Remembered = trajectory[status.length]
    end.state, end.action = status.state if truncated else unsigned(NO_STATE), status.action
    # A return that was cut short is completed with the current estimate.
    later = estimate(sim, status.state, status.action, 0) if truncated else 0.0
    for t in range(status.length - 1, -1, -1):
        step: Remembered = trajectory[t]
        after: Remembered = trajectory[t + 1]
        step.future = foresee(sim, rule, after.state, after.action, 0, NO_LUCK, later)
        later = step.target = target_of(sim, step.reward, step.future)
    status.busy, status.cursor, status.truncated = True, 0, truncated


@compiled
def _is_due(sim: Sim, step: Remembered) -> bool:
    return not sim.traits.first_visit or sim.rows[step.state].pending[column(sim, step.action)]


@compiled
def update_next(sim: Sim, recording: bool) -> None:
    status, trajectory = sim.status, sim.memory.trajectory
    step: Remembered = trajectory[status.cursor]
    alpha, old, new = nudge(sim, step.state, step.action, 0, step.target)
    if recording:
        after: Remembered = trajectory[status.cursor + 1]
        number = status.steps - status.length + status.cursor + 1
        next_action = after.action if sim.traits.learns_q else unsigned(NO_ACTION)
        move = bare_move(
            number, step.state, step.action, step.reward, after.state, next_action, status.truncated
        )
        record(sim, Tick.UPDATE, move, Update(step.future, step.target, alpha, old, new, 0, 0.0))
    if sim.traits.first_visit:
        sim.rows[step.state].pending[column(sim, step.action)] = False
    status.cursor += 1
    while status.cursor < status.length and not _is_due(sim, trajectory[status.cursor]):
        status.cursor += 1
    status.busy = status.cursor < status.length
