"""The moves of the episode on show. A run keeps only its latest, so the rest are had by a replay."""

from concurrent.futures import CancelledError

from engine.runner.runner import Runner
from engine.runner.snapshot import Progress
from engine.runs.episode_steps import REACH, EpisodeSteps, replayed_steps
from gui.model.jobs import Job


class StepLog:
    """It grows as the run goes on, and keeps the later moves when the run goes back."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.steps: EpisodeSteps | None = None
        self._of: tuple[object, ...] = ()
        self._replayed_at: int | None = None
        self._job: Job[EpisodeSteps | None] | None = None

    @property
    def is_waiting(self) -> bool:
        return self._job is not None

    def follow(self, progress: Progress | None, at_rest: bool) -> None:
        if progress is None or not len(progress.run_state.records):
            self.steps = None
            self.close()
            return
        ticks = progress.run_state.clock.ticks
        latest = EpisodeSteps.latest(progress.run_state.records, ticks)
        history = progress.history
        of = progress.run, history.world, history.settings, history.events[-1:]
        joined = self.steps.joined(latest) if self.steps and of == self._of else None
        if joined is None:
            self._of, self._replayed_at = of, None
            self.close()
        self.steps = (joined or latest).around(ticks)
        is_whole = self.steps.has_start and not progress.in_the_past
        is_stale = self._replayed_at is None or abs(ticks - self._replayed_at) > REACH // 2
        if at_rest and is_stale and not (is_whole or self._job):
            self._replayed_at, self._job = ticks, self._replay()

    def _replay(self) -> Job[EpisodeSteps | None]:
        copy = self._runner.fork()

        def work(job: Job[EpisodeSteps | None]) -> EpisodeSteps | None:
            try:
                run = copy.result()
            except CancelledError:
                return None
            return replayed_steps(run) if run.ticks else None

        return Job(work)

    def poll(self) -> bool:
        """Returns whether a replay has added anything."""
        if not (self._job and self._job.is_done):
            return False
        found, self._job = self._job.result, None
        joined = self.steps.joined(found) if self.steps and found else None
        self.steps = joined or self.steps
        return joined is not None

    def close(self) -> None:
        """A replay that is under way is short, and is left to finish by itself."""
        self._job = None
