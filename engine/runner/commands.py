"""What a run can be sent to do. A command is a generator that yields between slices of work.

It yields the seconds for which it has nothing to do, and returns a sentence on why it stopped.
"""

import copy
import itertools
import math
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import NamedTuple

from engine import exact
from engine.arrays import copy_bytes
from engine.core.stopping import NEVER, StopAt, Watch
from engine.methods.common.verdicts import is_same_return
from engine.runner.evaluator import Evaluator
from engine.runner.monitor import Monitor
from engine.runner.pacing import Ramp, ramp_for
from engine.runs.run import Run
from engine.runs.state import ValueTables
from engine.runs.verdicts import no_answer
from engine.settings.options import Settings
from engine.tasks.task import Task, has_episodes, usual_episodes
from engine.wording import counted
from engine.worlds.world import World

Command = Generator[float, None, str | None]
FLAT_OUT = math.inf
AUTOMATIC = 0.0
_CONTINUING_TICKS = 20_000
"""What the automatic speed takes a run without episodes to need."""
_numbers = itertools.count(1)
_SLICE = 0.006
_WATCHABLE = 8.0
_BACK_STOP = 500
PARKED_BUDGET = 10**7
"""The bytes of checkpoints that a run may keep while it waits for Undo."""
_MOST_SET_ASIDE = 8


class Until(NamedTuple):
    """What to run until: a kind of tick or, with no watch, an optimal greedy policy."""

    title: str
    watch: Watch | None = None


@dataclass(eq=False)
class RunController:
    """A run, with what is needed to take it somewhere."""

    run: Run
    evaluator: Evaluator
    chosen_speed: Callable[[], float]
    settings: Settings
    """The newest, whose episode count holds even in the past."""

    revision: int = -1
    """Of the last setup that the run has taken in."""

    def __post_init__(self) -> None:
        self.number, self.monitor = next(_numbers), Monitor()
        self.seeking = False
        self._ramp = Ramp()
        self._usual: tuple[Task | None, int | None] = None, None
        self._set_aside: dict[int, tuple[Run, Monitor]] = {}
        """By revision, the run as it was when that was left."""
        self.observe()

    def revise(self, world: World, settings: Settings, revision: int) -> None:
        """Take in an edit. One made in the past sets the future aside, for when it is undone."""
        kept = self._set_aside.pop(revision, None)
        if kept or self.run.in_the_past:
            twin = self.run.fork()
            twin.checkpoints.shrink_to(PARKED_BUDGET)
            self._set_aside[self.revision] = twin, copy.copy(self.monitor)
            for oldest in list(self._set_aside)[:-_MOST_SET_ASIDE]:
                del self._set_aside[oldest]
        if kept:
            self.run, self.monitor = kept
            return
        origin = self.run.origin
        self.run.become(world, settings)
        self.monitor.forget_after(self.run.furthest.ticks if self.run.origin is origin else -1)
        self.observe()

    def observe(self) -> None:
        sample, tables = self.monitor.observe(self.run), self.run.tables
        if sample:
            self.evaluator.measure(sample, ValueTables(tables.task, copy_bytes(tables.rows)))

    @property
    def episode_count(self) -> int | None:
        """After how many episodes a run pauses."""
        if self.run.task.given is not None:
            return self.usual_count
        if not has_episodes(self.run.task.mdp, self.settings):
            return None
        return self.settings.episodes or self.usual_count

    @property
    def usual_count(self) -> int | None:
        """What that count is when none is asked for."""
        task = self.run.task
        if self._usual[0] is not task:
            self._usual = (
                task,
                usual_episodes(task)
                if task.given is not None or has_episodes(task.mdp, task.settings)
                else None,
            )
        return self._usual[1]

    def speed(self) -> float:
        """In ticks a second."""
        chosen = self.chosen_speed()
        return self._ramp.rate(self.run.ticks) if chosen == AUTOMATIC else chosen

    def watching_speed(self) -> float:
        chosen = self.chosen_speed()
        return _WATCHABLE if chosen == AUTOMATIC else min(chosen, _WATCHABLE)

    def _fit_ramp(self, settles: bool) -> None:
        count = self.episode_count
        if count is None:
            ramp = Ramp.through(_CONTINUING_TICKS)
            self._ramp = ramp._replace(most=ramp.rate(_CONTINUING_TICKS))
        elif self.run.episodes < count or self._ramp == Ramp():
            self._ramp = ramp_for(self.run, StopAt(episodes=count, until_settled=settles))

    def _slice(self, goal: StopAt) -> bool:
        """Work towards a goal, stopping on the way for samples. Returns whether it was reached."""
        run, deadline = self.run, time.perf_counter() + _SLICE
        while (left := deadline - time.perf_counter()) > 0:
            ticks, steps, episodes = map(min, goal[:3], self.monitor.next_stop(run))
            before = run.ticks
            arrived = run.proceed(goal._replace(ticks=ticks, steps=steps, episodes=episodes), left)
            self.observe()
            if arrived and run.has_reached(
                goal._replace(watching=goal.watching and run.ticks > before)
            ):
                return True
        return False

    def _hurry(self, goal: StopAt) -> Command:
        while not self._slice(goal):
            yield 0.0
        return None

    def _pace(self, goal: Callable[[], StopAt], speed: Callable[[], float]) -> Command:
        """The first tick comes at once. Time that the run could not keep up with is not made up."""
        owed, then = 1.0, time.perf_counter()
        while True:
            rate = speed()
            now = time.perf_counter()
            before = self.run.ticks
            aim = goal()
            limit = NEVER
            if rate < FLAT_OUT:
                owed = min(owed + rate * (now - then), max(1.5, rate * 0.1))
                limit = before + int(owed)
            then = now
            if (
                limit > before
                and self._slice(aim._replace(ticks=limit))
                and self.run.has_reached(aim)
            ):
                return None
            owed = max(owed - (self.run.ticks - before), 0.0)
            yield 0.0 if rate == FLAT_OUT or owed >= 1 else min(max((1 - owed) / rate, 0.004), 0.05)

    def step(self) -> Command:
        return self._hurry(StopAt(ticks=self.run.ticks + 1))

    def next_move(self) -> Command:
        """Past whatever is imagined or updated before it."""
        yield from self._hurry(StopAt(steps=self.run.steps))
        return (yield from self.step())

    def episode(self) -> Command:
        """To the end of the episode or, where there is none, on by a hundred steps."""
        run = self.run
        if self.episode_count is None:
            return self._hurry(StopAt(steps=run.steps + 100))
        return self._hurry(StopAt(episodes=run.episodes + 1))

    def play(self) -> Command:
        """At the set speed, to the next multiple of the episode count or until sweeps settle."""
        run, first = self.run, self.run.episodes
        settles = run.settings.algorithm.sweeps and not self.settings.episodes
        again = settles and run.status.settled

        def goal() -> StopAt:
            nonlocal first
            count = 1 if again else self.episode_count
            if count is None:
                first = run.episodes
                return StopAt()
            first = max(first, run.episodes - 1)
            return StopAt(
                episodes=(first // count + 1) * count, until_settled=settles and not again
            )

        is_fitted = False

        def speed() -> float:
            nonlocal is_fitted
            if self.chosen_speed() == AUTOMATIC and not is_fitted:
                self._fit_ramp(settles)
                is_fitted = True
            return self.speed()

        yield from self._pace(goal, speed)
        done = counted(run.episodes, run.settings.algorithm.episode_word)
        if run.is_stopped:
            return None
        if run.status.settled:
            return f"Stopped after {done}."
        return f"Paused after {done}. Run goes on from here."

    def until(self, until: Until) -> Command:
        if until.watch:
            yield from self._hurry(StopAt(watching=True, watch=until.watch))
            return None if self.run.is_stopped else f"Stopped at {until.title}."
        run = self.run
        while not run.is_stopped:
            mdp, gamma, greedy = run.task.mdp, run.settings.gamma, run.tables.greedy
            optimal = exact.best_policy(mdp, gamma, 0.0)
            if optimal.start_value is None:
                return f"No policy is optimal here. {no_answer(optimal.start_return)}"
            # Optimal actions can still make up a loop, so the return has the last word.
            looks_optimal = not (greedy & ~optimal.greedy)[mdp.reached_by(greedy)].any()
            if looks_optimal and is_same_return(
                exact.greedy_return(mdp, gamma, greedy), optimal.start_value
            ):
                return f"Stopped at {until.title}."
            unit = "steps" if self.episode_count is None else "episodes"
            done = getattr(run, unit)
            yield from self._hurry(StopAt()._replace(**{unit: done + max(1, done // 500)}))
            yield 0.0
        return None

    def seek(self, goal: StopAt) -> Command:
        """Stops just short first and leaves a checkpoint, so that stepping further back is quick."""
        run, self.seeking = self.run, True
        try:
            if goal.ticks < NEVER:
                near = StopAt(ticks=max(goal.ticks - _BACK_STOP, 0))
                if not 0 <= goal.ticks - run.base_for(goal).ticks <= 20 * _BACK_STOP:
                    yield from self._replay(near)
                    run.save()
            yield from self._replay(goal)
        finally:
            self.seeking = False
        return None

    def _replay(self, goal: StopAt) -> Command:
        arrived = self.run.go_to(goal, _SLICE)
        while not arrived:
            yield 0.0
            arrived = self.run.proceed(goal, _SLICE)
        return None

    def step_back(self) -> Command:
        return self.seek(StopAt(ticks=max(self.run.ticks - 1, 0)))

    @property
    def _episodes_before(self) -> int:
        """Those before the one that the last tick belongs to."""
        records = self.run.records
        return int(records[-1].episode) - 1 if len(records) else 0

    def episode_back(self) -> Command:
        if self.episode_count is None:
            return self.seek(StopAt(steps=max(self.run.steps - 100, 0)))
        return self.seek(StopAt(episodes=self._episodes_before))

    def to_the_end(self) -> Command:
        return self.seek(StopAt(ticks=self.run.furthest.ticks))

    def play_episode(self) -> Command:
        """Show the episode of the last tick from its start, slowly enough to follow."""
        goal = StopAt(episodes=self._episodes_before + 1)
        yield from self.episode_back()
        yield from self._pace(lambda: goal, self.watching_speed)
        return None

    def drive(self, action: int) -> Command:
        """Where there is only one action, as in an exit, any key takes it."""
        yield from self._hurry(StopAt(steps=self.run.steps))
        if self.run.status.diverged:
            return None
        self.monitor.forget_after(self.run.ticks)
        has_choice = self.run.task.mdp.action_counts[self.run.status.state] > 1
        self.run.drive(action if has_choice else 0)
        self.observe()
        return None
