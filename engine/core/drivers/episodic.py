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
    if sim.agent.busy:
        update_next(sim, recording)
        if not sim.agent.busy:
            log_episode(sim, sim.agent.truncated, sim.agent.ticks + 1)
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
    if not sim.agent.length:
        place(sim)
    elif not sim.agent.busy:
        set_targets(sim, rule, True)


@compiled
def remember(sim: Sim, move: Move) -> None:
    step: Remembered = sim.memory.trajectory[sim.agent.length - 1]
    step.state, step.action, step.reward = move.state, move.action, move.reward
    if sim.traits.first_visit:
        sim.rows[move.state].pending[column(sim, move.action)] = True


@compiled
def set_targets(sim: Sim, rule: Rule, truncated: bool) -> None:
    """Take every target from the estimates as they stand, last move first."""
    agent, trajectory = sim.agent, sim.memory.trajectory
    end: Remembered = trajectory[agent.length]
    end.state, end.action = agent.state if truncated else unsigned(NO_STATE), agent.action
    # A return that was cut short is completed with the current estimate.
    later = estimate(sim, agent.state, agent.action, 0) if truncated else 0.0
    for t in range(agent.length - 1, -1, -1):
        step: Remembered = trajectory[t]
        after: Remembered = trajectory[t + 1]
        step.future = foresee(sim, rule, after.state, after.action, 0, NO_LUCK, later)
        later = step.target = target_of(sim, step.reward, step.future)
    agent.busy, agent.cursor, agent.truncated = True, 0, truncated


@compiled
def _is_due(sim: Sim, step: Remembered) -> bool:
    return not sim.traits.first_visit or sim.rows[step.state].pending[column(sim, step.action)]


@compiled
def update_next(sim: Sim, recording: bool) -> None:
    agent, trajectory = sim.agent, sim.memory.trajectory
    step: Remembered = trajectory[agent.cursor]
    alpha, old, new = nudge(sim, step.state, step.action, 0, step.target)
    if recording:
        after: Remembered = trajectory[agent.cursor + 1]
        number = agent.steps - agent.length + agent.cursor + 1
        next_action = after.action if sim.traits.learns_q else unsigned(NO_ACTION)
        move = bare_move(
            number, step.state, step.action, step.reward, after.state, next_action, agent.truncated
        )
        record(sim, Tick.UPDATE, move, Update(step.future, step.target, alpha, old, new, 0, 0.0))
    if sim.traits.first_visit:
        sim.rows[step.state].pending[column(sim, step.action)] = False
    agent.cursor += 1
    while agent.cursor < agent.length and not _is_due(sim, trajectory[agent.cursor]):
        agent.cursor += 1
    agent.busy = agent.cursor < agent.length
