"""Writing down ticks and episodes."""

import math

from engine.core.acting import Move, bare_move
from engine.core.records import NO_ACTION, NO_STATE, Bin, Episode, Record, Tick, Why
from engine.core.rules import action_count
from engine.core.state import BINS_A_DOUBLING, EPISODES_KEPT, RECORDS_KEPT, Sim
from engine.core.stopping import Watch
from engine.core.updating import Update, estimate, replacement
from engine.jit.marks import compiled


@compiled
def record(sim: Sim, kind: Tick, move: Move, update: Update) -> None:
    r: Record = sim.memory.records[sim.status.ticks & (RECORDS_KEPT - 1)]
    r.kind, r.episode, r.gamma = kind.value, sim.status.episodes + 1, sim.parameters.gamma
    r.step, r.state, r.action, r.reward, r.next_state, r.next_action = move[:6]
    r.truncated, r.landing, r.happened, r.why, r.epsilon = move[6:]
    r.future, r.target, r.alpha, r.old, r.new, r.table, r.target_epsilon = update


@compiled
def record_move(sim: Sim, move: Move) -> None:
    """A tick without an update."""
    record(sim, Tick.MOVE, move, replacement(0.0, 0.0, 0.0))


@compiled
def record_update(sim: Sim, kind: Tick, state: int, action: int, update: Update) -> None:
    """A tick without a move."""
    still = bare_move(sim.status.steps, state, action, 0.0, NO_STATE, NO_ACTION, False)
    record(sim, kind, still, update)


@compiled
def is_noticed(sim: Sim, watch: Watch) -> bool:
    """Whether the last tick is of a kind that is watched for."""
    r: Record = sim.memory.records[(sim.status.ticks - 1) & (RECORDS_KEPT - 1)]
    moved = r.kind == Tick.LEARN.value or r.kind == Tick.MOVE.value
    return (
        r.happened & watch.happened != 0
        or (watch.explored and r.why == Why.EXPLORED.value)
        or ((moved or r.kind == Tick.BACKUP.value) and r.landing == watch.landing)
        or abs(r.target - r.old) > watch.error
    )


@compiled
def rms_error(sim: Sim) -> float:
    states, truth = sim.probe.states, sim.probe.truth
    squares, count = 0.0, 0
    for index in range(len(states)):
        state = states[index]
        for action in range(action_count(sim.rows[state]) if sim.traits.learns_q else 1):
            value = sim.rows[state].q[action] if sim.traits.learns_q else estimate(sim, state, 0, 0)
            if math.isfinite(truth[index, action]):
                squares += (value - truth[index, action]) ** 2
                count += 1
    return math.sqrt(squares / count)


@compiled
def empty(bin: Bin) -> None:
    bin.count = 0
    bin.discounted = bin.rewards = bin.length = 0.0
    bin.least_discounted = bin.least_rewards = bin.least_length = math.inf
    bin.most_discounted = bin.most_rewards = bin.most_length = -math.inf


@compiled
def _add(bin: Bin, episode: Episode) -> None:
    bin.count += 1
    bin.last_tick = episode.last_tick
    bin.discounted += episode.discounted
    bin.rewards += episode.rewards
    bin.length += episode.length
    bin.least_discounted = min(bin.least_discounted, episode.discounted)
    bin.most_discounted = max(bin.most_discounted, episode.discounted)
    bin.least_rewards = min(bin.least_rewards, episode.rewards)
    bin.most_rewards = max(bin.most_rewards, episode.rewards)
    bin.least_length = min(bin.least_length, episode.length)
    bin.most_length = max(bin.most_length, episode.length)


@compiled
def close_bin(sim: Sim) -> None:
    status, bin = sim.status, sim.bin
    bin.episodes = status.episodes
    bin.error = rms_error(sim) if len(sim.probe.states) else math.nan
    if sim.probe.state >= 0:
        bin.estimate = sim.rows[sim.probe.state].v
        bin.chosen = status.probe_choices / status.probe_visits if status.probe_visits else math.nan
        status.probe_visits = status.probe_choices = 0
    sim.memory.bins[status.bins] = bin
    status.bins += 1
    empty(bin)


@compiled
def close_window(sim: Sim, step_window: int) -> None:
    """A bin whose `rewards` are the reward a step, and whose `length` is the window."""
    status = sim.status
    total = status.total_reward + status.rewards
    sim.bin.count, sim.bin.length, sim.bin.rewards = (
        1,
        step_window,
        (total - status.window_reward) / step_window,
    )
    status.window_reward = total
    close_bin(sim)


@compiled
def log_episode(sim: Sim, truncated: bool, last_tick: int) -> None:
    status = sim.status
    episode: Episode = sim.memory.episodes[status.episodes & (EPISODES_KEPT - 1)]
    episode.discounted, episode.rewards = status.discounted, status.rewards
    episode.length, episode.last_tick = status.length, last_tick
    status.episodes += 1
    if truncated:
        status.truncations, status.last_truncation = status.truncations + 1, status.episodes
    status.total_reward += status.rewards
    _add(sim.bin, episode)
    if sim.bin.count == status.bin_width:
        close_bin(sim)
        doubled = status.episodes & (status.episodes - 1) == 0
        if doubled and status.episodes >= sim.parameters.whole_episodes:
            status.bin_width = status.episodes // BINS_A_DOUBLING
