"""Adding a finished run to the sums over many."""

import math
from typing import NamedTuple

from engine.arrays import Count, Integers, Real, Records, layout
from engine.core.agent import Agent
from engine.core.episode_log import close_bin
from engine.core.measures import FINAL, LATE, LATE_SHARE, OVERALL, SUMMARIES, Measure, Tally
from engine.core.records import Bin
from engine.core.stopping import NEVER
from engine.jit.marks import compiled


class Sums:
    """Over the runs that were added to the totals."""

    steps: Count
    truncations: Count
    divergences: Count
    reward: Real
    fewest_bins: Count


SUMS = layout(Sums)


class Totals(NamedTuple):
    """The measures that are asked for, and their sums over the runs so far."""

    measures: Integers
    tallies: Records
    """By measure: first the summaries of whole runs, then one for each bin."""
    sums: Records


@compiled
def _read(bin: Bin, measure: int) -> float:
    if measure == Measure.RETURN.value:
        return bin.discounted / bin.count
    if measure == Measure.REWARDS.value:
        return bin.rewards / bin.count
    if measure == Measure.LENGTH.value:
        return bin.length / bin.count
    if measure == Measure.EPISODES.value:
        return float(bin.episodes)
    if measure == Measure.RMS_ERROR.value:
        return bin.error
    return bin.estimate if measure == Measure.ESTIMATE.value else bin.chosen


@compiled
def _count(tally: Tally, value: float) -> None:
    if not math.isnan(value):
        tally.runs += 1
        tally.sum += value
        tally.squares += value * value


@compiled
def add_to_totals(agent: Agent, totals: Totals, step_limit: int) -> None:
    """A bin that the step count cut off would not match the other runs', so it is left out."""
    status, memory = agent.status, agent.inputs.memory
    if memory.open_bin[agent.lane].count and status.steps < step_limit:
        close_bin(agent)
    late_from = (1 - LATE_SHARE) * (status.episodes if status.bin_width < NEVER else status.bins)
    for row in range(len(totals.measures)):
        tallies = totals.tallies[row]
        value = math.nan
        done = overall = counted = late = counted_late = 0.0
        for index in range(status.bins):
            bin: Bin = memory.bins[agent.lane, index]
            value = _read(bin, totals.measures[row])
            _count(tallies[SUMMARIES + index], value)
            done += bin.count
            if not math.isnan(value):
                overall, counted = overall + value * bin.count, counted + bin.count
                if done > late_from:
                    late, counted_late = late + value * bin.count, counted_late + bin.count
        _count(tallies[OVERALL], overall / counted)
        _count(tallies[LATE], late / counted_late)
        _count(tallies[FINAL], value)
    sums: Sums = totals.sums[0]
    sums.fewest_bins = min(sums.fewest_bins, status.bins)
    sums.steps += status.steps
    sums.truncations += status.truncations
    sums.divergences += status.diverged
    sums.reward += status.total_reward + status.rewards
