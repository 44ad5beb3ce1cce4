"""Batch TD: count what followed each state, and after each episode solve the model that implies."""

from engine.core.acting import Move, act, is_over, place
from engine.core.fixed_point import COUNT, NEXT, solve_counts
from engine.core.recording import log_episode, record_move, record_update
from engine.core.records import NO_ACTION, Tick
from engine.core.state import Sim
from engine.core.updating import Rule, replacement
from engine.jit.marks import compiled


@compiled
def tick(sim: Sim, rule: Rule, recording: bool) -> None:
    status = sim.status
    if status.busy:
        start = sim.model.starts[0]
        old = sim.rows[start].v
        refit(sim)
        record_update(sim, Tick.REFIT, start, NO_ACTION, replacement(old, sim.rows[start].v, 0.0))
        status.busy = False
        log_episode(sim, status.truncated, status.ticks + 1)
        place(sim)
    else:
        move = act(sim)
        tally(sim, move)
        record_move(sim, move)
        status.busy, status.truncated = is_over(move), move.truncated


@compiled
def restart(sim: Sim, rule: Rule) -> None:
    if not sim.status.length:
        place(sim)
    elif not sim.status.busy:
        sim.status.busy = sim.status.truncated = True


@compiled
def tally(sim: Sim, move: Move) -> None:
    slots, slot = sim.memory.successors[move.state], 0
    while slots[slot, COUNT] and slots[slot, NEXT] != move.next_state:
        slot += 1
    slots[slot, NEXT] = move.next_state
    slots[slot, COUNT] += 1
    sim.memory.reward_sums[move.state] += move.reward


@compiled
def refit(sim: Sim) -> None:
    memory = sim.memory
    gamma = sim.parameters.gamma
    solve_counts(memory.successors, memory.reward_sums, sim.model.starts, gamma, sim.rows["v"])
