"""A question to put to many runs, and its answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, Integers, Records
from engine.core.measures import FINAL, LATE, OVERALL, SUMMARIES, Measure
from engine.core.stopping import NEVER, StopAt
from engine.errors import InputError
from engine.experiments.parameters import labels_in
from engine.files.disk import errors_in
from engine.files.revisions import revised
from engine.methods.common.settings import LARGEST_COUNT
from engine.methods.common.verdicts import Verdict
from engine.runs.state import ValueTables
from engine.runs.verdicts import verdict_on
from engine.settings.options import Settings
from engine.tasks.preparing import truth_for
from engine.validation import check_count
from engine.wording import counted, number, with_margin
from engine.worlds.world import World

MOST_RUNS = 10**7
_WINDOWS = 200
_LARGEST_IN_FULL = 1e13


class WorldSwitch(NamedTuple):
    """The world is replaced in mid-run, after this many episodes (or steps, if the study counts those)."""

    after: int
    world: World

    @classmethod
    def of(cls, world: World, after: int, changes: Mapping[str, Any]) -> "WorldSwitch":
        """To that world with some keys of its file changed."""
        check_count("The time of the change", after, 1, LARGEST_COUNT)
        with errors_in("The world after the change"):
            return cls(after, revised(world, changes))

    def first_part(self, goal: StopAt) -> StopAt:
        if goal.steps < NEVER:
            return goal._replace(steps=min(self.after, goal.steps))
        return goal._replace(episodes=min(self.after, goal.episodes))


@dataclass(frozen=True)
class Study:
    """Many runs of one agent, and what to measure in them."""

    world: World
    settings: Settings = field(default_factory=Settings)
    runs: int = 1
    steps: int | None = None
    """How long each run is, if not for the episodes that the settings ask for."""
    measures: tuple[Measure, ...] = (Measure.RETURN, Measure.LENGTH)
    state: int | None = None
    """For the measures ESTIMATE and CHOICE. By default, the first start."""
    action: int = 0
    switch: WorldSwitch | None = None
    by_steps: bool = False
    """Measure after windows of steps instead of after episodes."""
    whole_episodes: int = 2**17
    """Later episodes are binned."""

    @property
    def last_world(self) -> World:
        """The one in which its runs end."""
        return self.switch.world if self.switch else self.world

    @property
    def step_window(self) -> int:
        if not (self.by_steps or Measure.EPISODES in self.measures):
            return 0
        if self.steps is None:
            raise InputError("Episodes are counted against time, so give a number of steps.")
        return max(self.steps // _WINDOWS, 1)


class Estimate(NamedTuple):
    """Means over runs, and half the width of their 95% confidence intervals. NaN where unknown."""

    mean: Floats
    margin: Floats


def estimate_from(tallies: Records, margins: bool = True) -> Estimate:
    runs, sums = tallies["runs"], tallies["sum"]
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = sums / runs
        if not margins or np.all(runs < 2):
            return Estimate(mean, np.full_like(mean, np.nan))
        variance = np.maximum(tallies["squares"] - sums * mean, 0.0) / (runs - 1)
        return Estimate(mean, _student_quantile(runs - 1) * np.sqrt(variance / runs))


def _student_quantile(freedom: Floats) -> Floats:
    from scipy.special import stdtrit  # noqa: PLC0415 (slow to import, and seldom needed)

    distinct, places = np.unique(freedom, return_inverse=True)
    return np.asarray(stdtrit(distinct, 0.975), np.float64)[places]


@dataclass(frozen=True, eq=False)
class Result:
    """A study's sums over its runs, and its first run whole."""

    study: Study
    settings: Settings
    """In full, as the runs had them."""
    runs: int
    """How many have finished."""
    steps: int
    truncated: int
    diverged: int
    """How many runs were stopped early, as their estimates had diverged."""
    total_reward: float
    seconds: float
    first: ValueTables
    """What the first run learned."""
    settled: bool
    counts: Integers
    """How many episodes each point stands for. The points are those that every run reached."""
    tallies: Records
    untrained_error: float
    """The RMS error of the initial values, or NaN if that is not measured."""

    @cached_property
    def places(self) -> Integers:
        """Each point's last episode or, with windows, its last step."""
        return np.cumsum(self.counts) * (self.study.step_window or 1)

    @cached_property
    def verdict(self) -> Verdict:
        """Whether the first run reached the exact answer."""
        return verdict_on(
            self.study.last_world, self.first, truth_for(self.first.task), self.settled
        )

    def _row(self, measure: Measure) -> Records:
        if measure not in self.study.measures:
            raise InputError(f"These runs did not record '{measure.key}'. Add it to measures.")
        return self.tallies[self.study.measures.index(measure)]  # type: ignore[no-any-return]

    def means(self, measure: Measure) -> Floats:
        return estimate_from(self._row(measure)[SUMMARIES:][: len(self.counts)], False).mean

    def curve(self, measure: Measure) -> Estimate:
        return estimate_from(self._row(measure)[SUMMARIES:][: len(self.counts)])

    def _summary(self, measure: Measure, which: int) -> tuple[float, float]:
        """It is unknown if a run diverged, as the mean of what was left would look too good."""
        mean, margin = estimate_from(self._row(measure)[which : which + 1])
        return (np.nan, np.nan) if self.diverged else (float(mean[0]), float(margin[0]))

    def overall(self, measure: Measure) -> tuple[float, float]:
        """The mean over all episodes, with its margin."""
        return self._summary(measure, OVERALL)

    def late(self, measure: Measure) -> tuple[float, float]:
        """The mean over the last fifth of the episodes, with its margin."""
        return self._summary(measure, LATE)

    def final(self, measure: Measure) -> tuple[float, float]:
        return self._summary(measure, FINAL)


def mean_text(mean: float, margin: float, diverged: bool = False) -> str:
    """For a table of results."""
    if diverged:
        return "diverged"
    return number(mean, 2) if abs(mean) > _LARGEST_IN_FULL else with_margin(mean, margin)


def divergence_text(result: Result) -> str:
    return f"{result.diverged:,} of {counted(result.runs, 'run')} diverged"


def lengths_text(results: Sequence[Result]) -> str:
    """How long the runs were, such as "500 episodes or 15 sweeps"."""

    def length(result: Result) -> str:
        method = result.settings.algorithm
        if result.study.steps:
            return counted(result.study.steps, method.step_word)
        done = result.settings.episodes if result.diverged else result.counts.sum()
        return counted(int(done or 0), method.episode_word)

    return " or ".join(dict.fromkeys(map(length, results)))


def labels_of(results: Sequence[Result]) -> list[str]:
    """What tells each from the others, without symbols."""
    worlds = [result.study.world for result in results]
    return labels_in(worlds, [result.settings for result in results], symbols=False)
