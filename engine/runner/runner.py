"""The engine thread. Its methods may be called from any thread, and return at once."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from enum import IntEnum
from typing import Any, NamedTuple

from engine.core.stopping import StopAt
from engine.errors import InputError
from engine.runner.commands import AUTOMATIC, FLAT_OUT, PARKED_BUDGET, Command, RunController, Until
from engine.runner.evaluator import Evaluator
from engine.runner.pacing import FIRST_RATE
from engine.runner.snapshot import Progress, Setup, Snapshot
from engine.runs.run import Run
from engine.settings.options import Settings
from engine.tasks.precompile import precompile_for

_MOST_WAITING = 32
_MOST_PARKED = 3
_MOST_PARKED_BY_HAND = 8
"""Other runs are had again by running them, but not those that were driven or edited."""


class _Interruption(IntEnum):
    """What the thread must do before any further command. Each includes those above it."""

    NONE = 0
    PAUSE = 1
    RESET = 2


class _Request(NamedTuple):
    """A command that is waiting, or under way."""

    command: Callable[[RunController], Command]
    lasting: bool = False
    """It goes on until paused, and gives way to the next command."""


class Runner:
    """Works on a run in slices, as commanded, and publishes snapshots of it."""

    def __init__(self) -> None:
        self.speed = AUTOMATIC
        """Ticks a second, FLAT_OUT or AUTOMATIC."""
        self._lock = threading.Lock()
        self._wake, self._closing = threading.Event(), threading.Event()
        self._wanted: Setup | None = None
        self._adopted: tuple[int, Run] | None = None
        self._requests: deque[_Request] = deque()
        self._forks: list[Future[Run]] = []
        self._interruption = _Interruption.NONE
        self._taken = False
        self._newest = Snapshot()
        """The last that was taken, with what the evaluator had found by then."""
        # The rest belongs to the engine thread.
        self._snapshot = Snapshot()
        self._setup: Setup | None = None
        self._rested, self._resetting = 0.0, False
        self._controllers: dict[int, RunController] = {}
        self._forebear: tuple[int | None, RunController] | None = None
        """The last run that there was, with its lineage."""
        self._request: _Request | None = None
        self._command: Command | None = None
        self._evaluator = Evaluator()
        self._thread = threading.Thread(target=self._work, name="engine", daemon=True)
        self._thread.start()

    @property
    def is_busy(self) -> bool:
        """Whether it has something to do, counting commands that it has not come to yet."""
        with self._lock:
            is_resetting = self._resetting or self._interruption is _Interruption.RESET
            return bool(
                is_resetting or self._requests or (self._request and not self._interruption)
            )

    @property
    def pace(self) -> float:
        """The ticks a second of what is under way."""
        request, controller = self._request, self._controller
        if controller is None:
            return self.speed or FIRST_RATE
        if request is None or request.command is RunController.play:
            return controller.speed()
        if request.command in (RunController.step, RunController.play_episode):
            return controller.watching_speed()
        return FLAT_OUT

    def take(self) -> Snapshot:
        """The newest snapshot. While the run is under way, the next is made only once this is taken."""
        self._taken = True
        snapshot, evaluator = self._snapshot, self._evaluator
        generation = snapshot.generation + evaluator.version
        if generation == self._newest.generation:
            return self._newest
        progress, evaluation = snapshot.progress, evaluator.evaluation
        is_of_this_run = evaluation and progress and evaluation.run == progress.run
        if progress:
            samples, truths = evaluator.completed(progress.samples), evaluator.past_truths
            progress = replace(
                progress, samples=samples, past_truths=truths if is_of_this_run else {}
            )
        self._newest = newest = replace(
            snapshot,
            generation=generation,
            progress=progress,
            evaluation=evaluation if is_of_this_run else None,
            note=evaluator.failure or snapshot.note,
        )
        return newest

    def load(self, setup: Setup, run: "Run | None" = None) -> None:
        """The newest setup wins. `run` is one to carry on with, such as a saved run."""
        with self._lock:
            self._wanted = setup
            self._adopted = (setup.key, run) if run else self._adopted
        self._wake.set()

    def step(self) -> None:
        self._send(_Request(RunController.step))

    def next_move(self) -> None:
        self._send(_Request(RunController.next_move))

    def move_by(self, steps: int) -> None:
        """On or back by whole steps, each with all its updates."""
        self._send(
            _Request(
                lambda controller: controller.seek(
                    StopAt(steps=max(controller.run.steps + steps, 0))
                )
            )
        )

    def episode(self) -> None:
        self._send(_Request(RunController.episode))

    def step_back(self) -> None:
        self._send(_Request(RunController.step_back))

    def episode_back(self) -> None:
        self._send(_Request(RunController.episode_back))

    def drive(self, action: int) -> None:
        self._send(_Request(lambda controller: controller.drive(action)))

    def play(self) -> None:
        self._send(_Request(RunController.play, lasting=True))

    def play_episode(self) -> None:
        self._send(_Request(RunController.play_episode, lasting=True))

    def run_until(self, until: Until) -> None:
        self._send(_Request(lambda controller: controller.until(until), lasting=True))

    def seek(self, goal: StopAt) -> None:
        self.pause()
        self._send(_Request(lambda controller: controller.seek(goal)))

    def to_the_end(self) -> None:
        self.pause()
        self._send(_Request(RunController.to_the_end))

    def pause(self) -> None:
        with self._lock:
            self._requests.clear()
            self._interruption = max(self._interruption, _Interruption.PAUSE)
        self._wake.set()

    def reset(self) -> None:
        """Forget what was learned, and start again in the present world."""
        with self._lock:
            self._requests.clear()
            self._interruption = _Interruption.RESET
        self._wake.set()

    def fork(self) -> "Future[Run]":
        """A copy of the run, to use on another thread."""
        future: Future[Run] = Future()
        with self._lock:
            self._forks.append(future)
        self._wake.set()
        return future

    def close(self) -> None:
        self._closing.set()
        self._wake.set()
        self._thread.join(0.4)
        self._evaluator.close()

    def _send(self, request: _Request) -> None:
        with self._lock:
            if len(self._requests) < _MOST_WAITING:
                self._requests.append(request)
        self._wake.set()

    def _work(self) -> None:
        idle: float | None = None
        while not self._closing.is_set():
            if idle != 0 or self._wake.is_set():
                self._wake.wait(idle)
                self._wake.clear()
            try:
                idle = self._turn()
            except InputError as error:
                self._stop()
                self._publish(note=str(error))
                idle = 0.0
            except Exception as error:
                logging.getLogger(__name__).exception("The engine failed")
                self._stop()
                self._controllers.clear()
                self._forebear = None
                problem = (
                    f"The engine failed ({error!r}). Your drawing is safe: press Reset to go on."
                )
                self._publish(problem=problem, preparing=False)
                idle = 0.0
        self._stop()
        self._controllers.clear()
        for future in self._forks:
            future.cancel()

    @property
    def _controller(self) -> RunController | None:
        return self._controllers.get(self._setup.key) if self._setup else None

    def _turn(self) -> float | None:
        """Do one slice of what is wanted. Returns how long there is nothing to do."""
        with self._lock:
            setup = self._wanted
            interruption, self._interruption = self._interruption, _Interruption.NONE
            resetting = self._resetting = interruption is _Interruption.RESET
            lasting = self._request is not None and self._request.lasting
            if interruption or (lasting and self._requests):
                self._stop()
            forks, self._forks = self._forks, []
        controller = self._controller
        for future in forks:
            if controller:
                future.set_result(controller.run.fork())
            else:
                future.set_exception(
                    InputError(self._snapshot.problem or "The run is not ready yet.")
                )
        if setup and (resetting or self._is_due(setup)):
            began = time.perf_counter()
            self._take_in(setup, resetting)
            self._rested = time.perf_counter() + min(6 * (time.perf_counter() - began), 0.25)
            return 0.0
        with self._lock:
            # A command that was given after an edit or a reset must not overtake it.
            current = self._wanted is self._setup and not self._interruption
            if current and self._snapshot.problem:
                self._requests.clear()
            elif current and controller and self._requests and not self._request:
                self._request = self._requests.popleft()
        if not (controller and self._request):
            if interruption or self._snapshot.active:
                self._publish()
            return None if setup is self._setup else 0.0
        return self._go_on(controller, self._request)

    def _is_due(self, setup: Setup) -> bool:
        """An edit waits for a seek to arrive and, in a stroke, lets the run go on between compiles."""
        controller, running = self._controller, self._request is not None and self._request.lasting
        if setup is self._setup or (controller and controller.seeking):
            return False
        return not running or time.perf_counter() > self._rested

    def _go_on(self, controller: RunController, request: _Request) -> float:
        self._command = self._command or request.command(controller)
        try:
            idle = next(self._command)
        except StopIteration as finish:
            # In this order, so that whoever finds it no longer busy also finds the last snapshot.
            self._publish(note=finish.value, active=False)
            self._stop()
            return 0.0
        run_state = self._snapshot.run_state
        moved = run_state is None or run_state.clock.ticks != controller.run.ticks
        if not controller.seeking and ((self._taken and moved) or not self._snapshot.active):
            self._publish(note=None)
        return idle

    def _stop(self) -> None:
        if self._command:
            self._command.close()
        self._request = self._command = None

    def _take_in(self, setup: Setup, resetting: bool) -> None:
        before, controller = self._controller, self._controllers.pop(setup.key, None)
        self._setup = setup
        problem = None
        if resetting or (self._forebear and self._forebear[0] != setup.lineage):
            self._forebear = None
        try:
            if controller is None or resetting:
                controller = None  # A refusal must not leave the run that was reset.
                controller = self._new_controller(setup)
            elif setup.revision != controller.revision:
                run = controller.run
                controller.revise(setup.world, setup.settings, setup.revision)
                if controller.run is not run:
                    self._stop()
        except InputError as error:
            problem = str(error)
        if controller:
            controller.settings = setup.settings
            controller.revision = controller.revision if problem else setup.revision
            self._controllers[setup.key] = controller
            self._forebear = setup.lineage, controller
        if controller is not before:
            self._park(before)
        if problem:
            self._stop()
        self._publish(problem=problem, preparing=False, note=None)

    def _park(self, controller: RunController | None) -> None:
        """A run that was playing goes on as the new one. The old one is kept for Undo."""
        playing = self._request and self._request.command is RunController.play
        self._stop()
        self._request = _Request(RunController.play, lasting=True) if playing else None
        if controller:
            controller.run.checkpoints.shrink_to(PARKED_BUDGET)
        older = list(self._controllers)[: -1 - _MOST_PARKED]
        by_hand = [key for key in older if self._controllers[key].run.history.handwork]
        for key in set(older) - set(by_hand[-_MOST_PARKED_BY_HAND:]):
            del self._controllers[key]

    def _new_controller(self, setup: Setup) -> RunController | None:
        with self._lock:
            adopted, self._adopted = self._adopted, None
        if adopted and adopted[0] == setup.key:
            return RunController(adopted[1], self._evaluator, lambda: self.speed, setup.settings)
        self._publish(preparing=True, problem=None)
        if not precompile_for(setup.world, setup.settings, self._closing):
            return None
        world = replace(setup.world, learning=Settings())
        if self._forebear and setup.lineage is not None:
            run = self._forebear[1].run.successor(world, setup.settings)
        else:
            run = Run(world, setup.settings, index=setup.run_index)
        return RunController(run, self._evaluator, lambda: self.speed, setup.settings)

    def _publish(self, **changes: Any) -> None:
        progress = None
        if self._setup and (controller := self._controller):
            run, monitor = controller.run, controller.monitor
            progress = Progress(
                controller.number,
                self._setup.world,
                run.run_state,
                run.curve,
                run.history,
                run.furthest,
                run.in_the_past,
                monitor.samples,
                monitor.past_estimates,
                controller.episode_count,
                controller.usual_count,
            )
            self._evaluator.evaluate(
                progress.run_state, progress.run, progress.history, progress.furthest
            )
        self._taken = False
        generation, active = self._snapshot.generation + 1, self._request is not None
        news: dict[str, Any] = {
            "generation": generation,
            "setup": self._setup,
            "progress": progress,
            "active": active,
        }
        self._snapshot = replace(self._snapshot, **(news | changes))
