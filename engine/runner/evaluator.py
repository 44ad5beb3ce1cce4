"""The thread that holds a run against the exact answer, so that the run never waits for a solve."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from engine import exact
from engine.exact.truth import Truth
from engine.explain.hints import given_hint, learning_hints, world_hints
from engine.methods.common.verdicts import Verdict
from engine.runner.eras import Era, TrueValues, solve_era, worth_solving
from engine.runner.monitor import Sample
from engine.runs.events import Clock, Event, History
from engine.runs.state import RunState, ValueTables
from engine.runs.verdicts import verdict_on
from engine.settings.options import Settings
from engine.tasks.precompile import precompile_solver
from engine.tasks.preparing import truth_for
from engine.tasks.task import Task
from engine.worlds.world import World

_QUEUE_BYTES = 16 * 10**6
_LONGEST_QUEUE = 1000
_REST = 4
"""After evaluating the present, it rests this many times as long, to leave the cores to the rest."""
_SHORTEST_REST = 0.1
_REST_IN_A_STROKE, _PAUSE_IN_A_STROKE = 30, 0.12
"""While edits keep coming it rests longer, unless there has been none for this many seconds."""
_CALM_SECONDS = 0.5
"""Past eras are solved only once the world has been left alone for this long."""


class Evaluation(NamedTuple):
    """How a recent state of a run stands against the truth."""

    run: int
    """Tells one run from another."""
    task: Task
    ticks: int
    truth: Truth
    rms_error: float
    greedy_return: float
    verdict: Verdict | None
    """None until there is something to judge."""
    hints: tuple[str, ...]


class _Step(Enum):
    """What the thread does next."""

    EVALUATE = auto()
    """The run's present state, which comes first."""
    MEASURE = auto()
    """A sample of its past, for the curve."""
    SOLVE_ERA = auto()
    """The world as it was before a change, for the curve too."""
    REST = auto()
    """There is more to do, but it is too soon for it."""
    IDLE = auto()


class _Wanted(NamedTuple):
    """The newest state to evaluate."""

    run_state: RunState | None = None
    run: int = 0
    number: int = 0
    history: History | None = None
    furthest: Clock = Clock(0, 0, 0)
    edited_at: float = 0.0
    """When its task was first asked about."""


class _Waiting(NamedTuple):
    """A sample that has yet to be measured."""

    sample: Sample
    tables: ValueTables
    request: int
    """It waits for a later request than this, which tells whether its task is new."""


class _Solved(NamedTuple):
    """The exact answer for the task that was last evaluated."""

    task: Task
    truth: Truth
    hints: tuple[str, ...]


class _GreedyReturn(NamedTuple):
    """That of the last greedy policy, which seldom changes from one sample to the next."""

    task: Task
    policy: bytes
    value: float


class Evaluator:
    """Evaluates a run's present and measures its samples, on a thread of its own."""

    def __init__(self) -> None:
        self.evaluation: Evaluation | None = None
        self.failure: str | None = None
        self.past_truths: Mapping[Event | None, TrueValues] = {}
        """By the event that opens an era, of the run that was evaluated last."""
        self.version = 0
        """Goes up whenever it has something new to show."""
        self._request = _Wanted()
        self._waiting: deque[_Waiting] = deque()
        self._completed: WeakKeyDictionary[Sample, Sample] = WeakKeyDictionary()
        # The rest belongs to the evaluator's thread.
        self._done: RunState | None = None
        self._rested_at = self._rested_in_a_stroke_at = self._calm_at = 0.0
        self._origin: tuple[int, World, Settings] | None = None
        self._known: _Solved | None = None
        self._greedy: _GreedyReturn | None = None
        self._wake, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, name="evaluator", daemon=True)
        self._thread.start()

    def evaluate(self, run_state: RunState, run: int, history: History, furthest: Clock) -> None:
        """The newest request wins."""
        last = self._request
        is_same_task = last.run_state is not None and last.run_state.task is run_state.task
        edited_at = last.edited_at if is_same_task else time.perf_counter()
        self._request = _Wanted(run_state, run, last.number + 1, history, furthest, edited_at)
        self._wake.set()

    def measure(self, sample: Sample, tables: ValueTables) -> None:
        """Where too many wait, one that lies close to its neighbours is left unmeasured."""
        waiting = [*self._waiting, _Waiting(sample, tables, self._request.number)]
        if len(waiting) > max(2, min(_LONGEST_QUEUE, _QUEUE_BYTES // tables.rows.nbytes)):
            counts = np.array([each.sample.clock.episodes for each in waiting])
            if counts[0] == counts[-1]:
                counts = np.array([each.sample.clock.steps for each in waiting])
            del waiting[1 + int(np.argmin(counts[2:] - counts[:-2]))]
        self._waiting = deque(waiting)
        self._wake.set()

    def completed(self, samples: tuple[Sample, ...]) -> tuple[Sample, ...]:
        """With their exact measures, as far as those are known."""
        return tuple(self._completed.get(sample, sample) for sample in samples)

    def close(self) -> None:
        self._closing.set()
        self._wake.set()
        # A large solve cannot be interrupted, and must not keep the window open.
        self._thread.join(0.3)

    def _next_step(self, request: _Wanted) -> _Step:
        run_state, done = request.run_state, self._done
        is_edited = run_state is not None and (done is None or run_state.task is not done.task)
        in_a_stroke = min(self._rested_in_a_stroke_at, request.edited_at + _PAUSE_IN_A_STROKE)
        rested_at = in_a_stroke if is_edited else self._rested_at
        if run_state is not done and time.perf_counter() > rested_at:
            return _Step.EVALUATE
        if self._waiting and self._waiting[0].request < request.number and not is_edited:
            return _Step.MEASURE
        if is_edited or not self._unsolved(request):
            return _Step.IDLE if run_state is done else _Step.REST
        return _Step.SOLVE_ERA if time.perf_counter() > self._calm_at else _Step.REST

    def _unsolved(self, request: _Wanted) -> list[Era]:
        if request.history is None or self.failure:
            return []
        eras = worth_solving(request.history, request.furthest)
        return [era for era in eras if era.opening not in self.past_truths]

    def _solve_an_era(self, request: _Wanted) -> None:
        assert request.history is not None
        era = self._unsolved(request)[0]
        wanted = {era.opening for era in worth_solving(request.history, request.furthest)}
        kept = {opening: found for opening, found in self.past_truths.items() if opening in wanted}
        self.past_truths = {**kept, era.opening: solve_era(request.history, era)}

    def _work(self) -> None:
        while self._wake.wait() and not self._closing.is_set():
            self._wake.clear()
            request = self._request
            step = self._next_step(request)
            if step is _Step.IDLE:
                continue
            if step is _Step.REST:
                self._wake.wait(0.02)
            else:
                self._carry_out(step, request)
                self.version += 1
            self._wake.set()

    def _carry_out(self, step: _Step, request: _Wanted) -> None:
        try:
            if not precompile_solver(self._closing):
                return
            if step is _Step.EVALUATE:
                self._evaluate_present(request)
            elif step is _Step.SOLVE_ERA:
                self._solve_an_era(request)
            else:
                self._measure_oldest()
        except Exception as error:
            logging.getLogger(__name__).exception("The solver failed")
            self.failure = f"The exact answer could not be worked out: {error}"

    def _evaluate_present(self, request: _Wanted) -> None:
        assert request.run_state is not None
        assert request.history is not None
        origin = request.run, request.history.world, request.history.settings
        if origin != self._origin:
            self._origin, self.past_truths = origin, {}
        self._done, began = request.run_state, time.perf_counter()
        self.evaluation, self.failure = self._evaluated(request.run_state, request.run), None
        now = time.perf_counter()
        self._rested_in_a_stroke_at = now + min(_REST_IN_A_STROKE * (now - began), 1.0)
        self._rested_at = now + max(_SHORTEST_REST, min(_REST * (now - began), 1.0))

    def _measure_oldest(self) -> None:
        sample, tables, _ = self._waiting.popleft()
        # Solving again for a world that has since been edited would hold up the present one.
        if self._known and self._known.task is tables.task:
            error, worth = self._measured(tables, self._known.truth)
            self._completed[sample] = replace(sample, rms_error=error, greedy_return=worth)

    def _evaluated(self, run_state: RunState, run: int) -> Evaluation:
        if self._known is None or self._known.task is not run_state.task:
            truth = truth_for(run_state.task)
            self._calm_at = time.perf_counter() + _CALM_SECONDS
            # Worked out here, so that the window finds them ready.
            _ = truth.values, truth.table, truth.solution.greedy, truth.routes
            self._known = _Solved(run_state.task, truth, tuple(world_hints(run_state.world, truth)))
        task, truth, hints = self._known
        error, worth = self._measured(run_state, truth)
        hints += tuple(learning_hints(run_state))
        if run_state.task.given is not None:
            hints = (given_hint(run_state),)
        verdict = None
        has_begun = (
            run_state.clock.episodes
            or run_state.preset[run_state.mdp.available].all()
            or (run_state.clock.steps and not run_state.mdp.can_end)
        )
        # Where the world itself has no finite value, a hint says so and names the way out.
        is_sampled = run_state.task.given is None
        if run_state.has_diverged or (
            is_sampled and has_begun and not math.isinf(truth.optimal.start_return)
        ):
            verdict = verdict_on(
                run_state.world, run_state, truth, bool(run_state.status.settled), worth
            )
        return Evaluation(run, task, run_state.clock.ticks, truth, error, worth, verdict, hints)

    def _measured(self, tables: ValueTables, truth: Truth) -> tuple[float, float]:
        error = truth.rms_error(tables.estimates)
        if tables.method.follows_policy:
            return error, math.nan
        key = tables.greedy.tobytes()
        if (
            self._greedy is None
            or self._greedy.task is not tables.task
            or self._greedy.policy != key
        ):
            worth = exact.greedy_return(tables.mdp, tables.settings.gamma, tables.greedy)
            self._greedy = _GreedyReturn(tables.task, key, worth)
        return error, self._greedy.value
