"""The arrays of one run, bound to the loop that works on them."""

import time

import numpy as np

from engine.arrays import Flags, copy_bytes, reserved
from engine.core.fixed_point import COUNT
from engine.core.loop import forget, has_arrived, loop_for
from engine.core.measures import TALLY
from engine.core.recording import is_noticed
from engine.core.records import BIN, EPISODE, NO_ACTION, RECORD
from engine.core.state import (
    BINS_A_DOUBLING,
    EPISODES_KEPT,
    RECORDS_KEPT,
    REMEMBERED,
    STATUS,
    Memory,
    Model,
    Parameters,
    Probe,
    Sim,
    Status,
    row_layout,
)
from engine.core.stopping import NEVER, StopAt
from engine.core.totals import Totals
from engine.core.variants import Variant
from engine.errors import InputError
from engine.mdp.table import Happened, Mdp
from engine.settings.methods import Driver
from engine.settings.options import Settings
from engine.tasks.task import Task

MOST_COUNTS = 8_000_000
NO_PROBE = Probe(np.zeros(0, np.uint32), np.zeros((0, 1)))
_NO_TOTALS = Totals(np.zeros(0, np.int64), np.zeros((0, 0), TALLY))
_DOUBLINGS = 40
_SLICE_SECONDS = 0.004


def parameters_for(settings: Settings, whole_episodes: int) -> Parameters:
    method, given = settings.algorithm, settings.algorithm.settings
    schedule = "1/n" if method.averages else settings.alpha_schedule
    decaying = "epsilon_schedule" in given and settings.epsilon_schedule != "constant"
    target_epsilon = settings.target_epsilon if "target_epsilon" in given else None
    return Parameters(
        gamma=float(settings.gamma),
        alpha=1.0 if schedule == "1/n" else float(settings.alpha),
        alpha_decay={"1/n": 1.0, "decaying": 1 / settings.alpha_halving}.get(schedule, 0.0),
        alpha_hold=settings.alpha_hold if schedule == "settling" else NEVER,
        epsilon=float(settings.epsilon) if "epsilon" in given else 0.0,
        epsilon_decay=decaying / settings.epsilon_halving,
        by_visits=settings.epsilon_schedule == "visits",
        target_epsilon=-1.0 if target_epsilon is None else float(target_epsilon),
        initial=float(settings.initial) if "initial" in given else 0.0,
        exploring_starts=settings.starts_at_random,
        max_steps=settings.max_steps,
        in_place=settings.sweep == "in-place",
        evaluation_sweeps=settings.evaluation_sweeps,
        simulations=settings.simulations,
        horizon=settings.horizon,
        seed=settings.seed,
        whole_episodes=whole_episodes,
    )


def model_for(task: Task) -> Model:
    mdp = task.mdp
    roaming = task.settings.exploring_starts
    return Model(
        outcomes=mdp.results,
        chances=mdp.chances,
        noises=mdp.noises,
        noisy=bool(mdp.noises.any()),
        endless=task.settings.alpha_schedule == "settling" and not mdp.can_end,
        offsets=mdp.offsets,
        action_counts=mdp.action_counts,
        starts=mdp.starts,
        start_limits=np.append(np.cumsum(mdp.start_chances)[:-1], 1.0),
        reachable=np.flatnonzero(mdp.reachable).astype(np.uint32) if roaming else mdp.starts,
        exact=np.zeros(mdp.state_count) if task.exact is None else task.exact.copy(),
        resting=np.zeros(0, bool) if task.resting is None else task.resting.copy(),
        width=mdp.width,
        certain=bool((np.diff(mdp.offsets) == 1).all()),
    )


def most_successors(mdp: Mdp) -> int:
    """A bound on the different states that can follow any one state, the end included."""
    ways = int(np.diff(mdp.offsets[:: mdp.width]).max())
    ways += len(mdp.starts) * bool(mdp.where(Happened.FELL).any())
    return min(ways, mdp.state_count + 1)


class Machine:
    """A run's memory, with the compiled loop for its method."""

    def __init__(self, variant: Variant, task: Task, whole_episodes: int) -> None:
        self._loop, self._variant = loop_for(variant), variant
        self._whole_episodes = whole_episodes
        states = task.mdp.state_count
        counted = states * (task.settings.algorithm.driver is Driver.BATCH)
        self.probe = NO_PROBE
        self._effort = 1
        self.memory = Memory(
            status=np.zeros(1, STATUS),
            rows=np.zeros(states, row_layout(variant.traits, variant.width)),
            records=np.zeros(RECORDS_KEPT, RECORD),
            episodes=np.zeros(EPISODES_KEPT, EPISODE),
            open_bin=np.zeros(1, BIN),
            trajectory=np.zeros(1, REMEMBERED),
            successors=np.zeros((counted, 0, 2), np.int64),
            reward_sums=np.zeros(counted),
            bins=reserved(whole_episodes + _DOUBLINGS * BINS_A_DOUBLING, BIN),
        )
        self.status: Status = self.memory.status[0]
        self.take_on(task)

    def take_on(self, task: Task) -> None:
        """Work on another task from here on, keeping what has been learned."""
        self._make_room(task)
        self.task = task
        self._model = model_for(task)
        self._parameters = parameters_for(task.settings, self._whole_episodes)
        rows, mdp = self.memory.rows, task.mdp
        rows["actions"] = mdp.action_counts
        if task.policy is not None:
            greedy = task.policy & mdp.available
            rows["greedy"][:, : mdp.width], rows["ties"] = greedy, greedy.sum(axis=1)
            rows["best"] = greedy.argmax(axis=1)

    def switch_to(self, task: Task) -> None:
        """Take on a task in mid-run. An agent whose cell was built over starts again."""
        status, mdp, roams = self.status, task.mdp, task.settings.exploring_starts
        astray = roams != self._parameters.exploring_starts or not (
            roams or status.state in mdp.starts
        )
        were_exits = self.task.mdp.action_counts == 1
        self.take_on(task)
        self._forget(were_exits != (mdp.action_counts == 1))
        status.settled = status.stalled = False
        status.escapes = 0
        status.changed_at, status.changed_at_step = status.episodes, status.steps
        if task.settings.algorithm.sweeps and task.settings.sweep == "in-place":
            self.memory.rows["previous"][:, 0] = self.memory.rows["v"]
        if not mdp.live[status.state] or (astray and status.length == 0):
            self.work(StopAt(restart=True))

    def _forget(self, states: Flags) -> None:
        """For cells that have become exits or ceased to be: their actions are other ones now."""
        sim = self.sim
        for state in np.flatnonzero(states).tolist():
            forget(sim, state)
        status = self.status
        if states[status.state] and status.action != NO_ACTION:
            status.action = 0
        if states[status.state] and not status.busy:
            status.cursor = 0

    def _make_room(self, task: Task) -> None:
        memory, driver = self.memory, task.settings.algorithm.driver
        if driver is Driver.EPISODIC and len(memory.trajectory) < task.settings.max_steps + 2:
            self._make_trajectory(task.settings.max_steps + 2)
        if driver is Driver.BATCH:
            self.check_room(task)
            used = self._slots_used
            successors = np.zeros((len(memory.rows), used + most_successors(task.mdp), 2), np.int64)
            successors[:, :used] = memory.successors[:, :used]
            self.memory = memory._replace(successors=successors)

    def _make_trajectory(self, size: int) -> None:
        trajectory = reserved(size, REMEMBERED)
        trajectory[: self._remembered] = self.memory.trajectory[: self._remembered]
        self.memory = self.memory._replace(trajectory=trajectory)

    @property
    def _slots_used(self) -> int:
        return int(np.count_nonzero(self.memory.successors[:, :, COUNT], axis=1).max())

    def check_room(self, task: Task) -> None:
        counted = len(self.memory.successors)
        if counted and counted * (self._slots_used + most_successors(task.mdp)) > MOST_COUNTS:
            raise InputError(
                f"Batch TD would need more than {MOST_COUNTS:,} counts in this world. "
                "Use fewer starts, fewer moves or a smaller world."
            )

    @property
    def _remembered(self) -> int:
        return min(self.status.length + 1, len(self.memory.trajectory))

    def work(self, stop_at: StopAt, totals: Totals = _NO_TOTALS) -> bool:
        return self._loop(self.memory, self._model, self._parameters, self.probe, stop_at, totals)

    def has_reached(self, goal: StopAt) -> bool:
        """Whether the run is where `stop_at` would stop it."""
        sim = self.sim
        noticed = goal.watching and is_noticed(sim, goal.watch)
        return bool(sim.status.ticks >= goal.ticks or has_arrived(sim.status, goal) or noticed)

    @property
    def sim(self) -> Sim:
        """For calling parts of the loop as plain Python."""
        memory = self.memory
        parts = memory, self._model, self._parameters, self.probe, self._variant.traits
        return Sim(self.status, memory.rows, memory.open_bin[0], *parts)

    def work_a_slice(self, stop_at: StopAt, totals: Totals = _NO_TOTALS) -> bool:
        """Work for a few milliseconds, as compiled code cannot be interrupted."""
        began = time.perf_counter()
        done = self.work(stop_at._replace(effort=self._effort), totals)
        fitting = _SLICE_SECONDS / max(time.perf_counter() - began, 1e-6)
        if not done or fitting < 1:
            self._effort = max(1, int(self._effort * min(fitting, 16)))
        return done

    def save(self) -> Memory:
        """A copy of the state, without the bins and the unused part of the trajectory."""
        memory = self.memory
        used = memory._replace(
            trajectory=memory.trajectory[: self._remembered], bins=memory.bins[:0]
        )
        return Memory._make(copy_bytes(np.asarray(array)) for array in used)

    def copy(self, episodes: int) -> "Machine":
        """A copy, with the bins of that many episodes."""
        twin = Machine(self._variant, self.task, self._whole_episodes)
        twin._make_trajectory(len(self.memory.trajectory))
        twin.restore(self.save())
        used = min(episodes, self._whole_episodes + BINS_A_DOUBLING * episodes.bit_length())
        twin.memory.bins[:used] = self.memory.bins[:used]
        return twin

    def restore(self, saved: Memory) -> None:
        self.memory = self.memory._replace(successors=saved.successors.copy())
        for live, kept in zip(self.memory, saved, strict=True):
            live[: len(kept)].reshape(-1).view(np.uint8)[:] = kept.reshape(-1).view(np.uint8)
