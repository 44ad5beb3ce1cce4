"""The log of a run's episodes: the latest ones whole, and all of them in bins."""

import math

from engine.core.agent import Agent
from engine.core.records import Bin, Episode
from engine.core.state import EPISODES_KEPT
from engine.core.values import action_count, q, v
from engine.jit.marks import compiled, copy_item

BINS_A_DOUBLING = 2048
"""Past the episodes that are kept whole, each doubling of the count adds this many bins."""


@compiled
def _rms_error(agent: Agent) -> float:
    states, truth = agent.inputs.probe.states, agent.inputs.probe.truth
    squares, count = 0.0, 0
    for index in range(len(states)):
        s = states[index]
        for a in range(action_count(agent, s) if agent.mode.learns_q else 1):
            if math.isfinite(truth[index, a]):
                value = q(agent, s, a) if agent.mode.learns_q else v(agent, s)
                squares += (value - truth[index, a]) ** 2
                count += 1
    return math.sqrt(squares / count)


@compiled
def close_bin(agent: Agent) -> None:
    status, memory, probe = agent.status, agent.inputs.memory, agent.inputs.probe
    bin: Bin = memory.open_bin[agent.lane]
    bin.episodes = status.episodes
    if len(probe.states):
        bin.error = _rms_error(agent)
    if not agent.mode.plain and probe.state >= 0:
        bin.estimate = v(agent, probe.state)
        bin.chosen = status.probe_choices / status.probe_visits if status.probe_visits else math.nan
        status.probe_visits = status.probe_choices = 0
    copy_item(memory.bins[agent.lane], status.bins, memory.open_bin, agent.lane)
    status.bins += 1
    bin.count = 0
    bin.discounted = bin.rewards = bin.length = 0.0


@compiled
def close_window(agent: Agent) -> None:
    """A bin whose `rewards` are the reward a step, and whose `length` is the window's."""
    status, steps = agent.status, agent.inputs.probe.step_window
    bin: Bin = agent.inputs.memory.open_bin[agent.lane]
    total = status.total_reward + status.rewards
    bin.count, bin.length, bin.rewards = 1, steps, (total - status.window_reward) / steps
    status.window_reward = total
    close_bin(agent)


@compiled
def _widen(bin: Bin, episode: Episode) -> None:
    """Take an episode into a bin's extremes."""
    if not bin.count:
        bin.least_discounted = bin.least_rewards = bin.least_length = math.inf
        bin.most_discounted = bin.most_rewards = bin.most_length = -math.inf
    bin.least_discounted = min(bin.least_discounted, episode.discounted)
    bin.most_discounted = max(bin.most_discounted, episode.discounted)
    bin.least_rewards = min(bin.least_rewards, episode.rewards)
    bin.most_rewards = max(bin.most_rewards, episode.rewards)
    bin.least_length = min(bin.least_length, episode.length)
    bin.most_length = max(bin.most_length, episode.length)


@compiled
def log_episode(agent: Agent, discounted: float, rewards: float) -> None:
    status, memory = agent.status, agent.inputs.memory
    bin: Bin = memory.open_bin[agent.lane]
    if agent.mode.watched:
        episode: Episode = memory.episodes[status.episodes & (EPISODES_KEPT - 1)]
        episode.discounted, episode.rewards = discounted, rewards
        episode.length = status.length
        _widen(bin, episode)
    status.episodes += 1
    status.total_reward += rewards
    if status.truncated:
        status.truncations += 1
        status.last_truncation = status.episodes
    bin.count += 1
    bin.discounted += discounted
    bin.rewards += rewards
    bin.length += status.length
    if bin.count == status.bin_width:
        close_bin(agent)
        doubled = status.episodes & (status.episodes - 1) == 0
        if doubled and status.episodes >= agent.inputs.probe.whole_episodes:
            status.bin_width = status.episodes // BINS_A_DOUBLING
