"""Adding a finished run to the sums over many."""

import math
from typing import NamedTuple

from engine.arrays import Integers, Records
from engine.core.measures import FINAL, LATE, LATE_SHARE, OVERALL, SUMMARIES, Measure, Tally
from engine.core.recording import close_bin
from engine.core.records import Bin
from engine.core.state import Sim
from engine.core.stopping import NEVER
from engine.jit.marks import compiled


class Totals(NamedTuple):
    """The measures that are asked for, and their sums over the runs so far."""

    measures: Integers
    tallies: Records
    """By measure: first the summaries of whole runs, then one for each bin."""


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
def add_to_totals(sim: Sim, totals: Totals, stopped_by_steps: bool) -> None:
    """A bin that the step count cut off would not match the other runs', so it is left out."""
    status = sim.status
    if sim.bin.count and not stopped_by_steps:
        close_bin(sim)
    late_from = (1 - LATE_SHARE) * (status.episodes if status.bin_width < NEVER else status.bins)
    for row in range(len(totals.measures)):
        tallies = totals.tallies[row]
        value = math.nan
        done = overall = counted = late = counted_late = 0.0
        for index in range(status.bins):
            bin: Bin = sim.memory.bins[index]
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
    status.fewest_bins = min(status.fewest_bins, status.bins)
    status.all_steps += status.steps
    status.all_truncations += status.truncations
    status.all_reward += status.total_reward + status.rewards
