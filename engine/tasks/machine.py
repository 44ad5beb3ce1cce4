"""The arrays of one run, or of several that take turns, bound to the loop that works on them."""

import time

import numpy as np

from engine.arrays import Flags, Records, copy_bytes, reserved
from engine.core.agent import Agent, Inputs, Probe, in_lane, watched
from engine.core.episode_log import BINS_A_DOUBLING
from engine.core.loop import Blank, Work, loop_for
from engine.core.measures import TALLY
from engine.core.recording import is_noticed
from engine.core.records import BIN, EPISODE, NO_ACTION, RECORD
from engine.core.state import EPISODES_KEPT, RECORDS_KEPT, TICKS_UNDONE, Memory, Status
from engine.core.stopping import NEVER, StopAt, has_arrived
from engine.core.totals import SUMS, Totals
from engine.tasks.inputs import blank_rows, environment_for, fit_rows, parameters_for
from engine.tasks.task import Task
from engine.tasks.variants import Variant, layouts_of

WHOLE_EPISODES = 4096
NO_PROBE = Probe(WHOLE_EPISODES, np.zeros(0, np.uint32), np.zeros((0, 1)))
_NO_TOTALS = Totals(np.zeros(0, np.int64), np.zeros((0, 0), TALLY), np.zeros(0, SUMS))
_GO_ON = Work()
_HERE = StopAt(ticks=0)
_DOUBLINGS = 40
_SLICE_SECONDS = 0.004


def _itself(agent: Agent) -> Agent:
    return agent


def _by_lane(lanes: int, count: int, dtype: np.dtype[np.void]) -> Records:
    return reserved(lanes * count, dtype).reshape(lanes, count)


class Machine:
    """The memory of runs, with the compiled loop for their method."""

    def __init__(
        self, variant: Variant, task: Task, probe: Probe = NO_PROBE, lanes: int = 1
    ) -> None:
        self._loop, self._variant = loop_for(variant.method.algorithm, variant.name), variant
        self.probe, self._effort = probe, 1
        states, layouts = task.mdp.state_count, layouts_of(variant)
        self._slots = np.zeros(states, np.uint32)
        self.memory = Memory(
            status=np.zeros(lanes, layouts.status),
            rows=np.zeros((lanes, states), layouts.row),
            entries=np.zeros((lanes, 1), layouts.entry),
            open_bin=np.zeros(lanes, BIN),
            bins=_by_lane(lanes, probe.whole_episodes + _DOUBLINGS * BINS_A_DOUBLING, BIN),
            records=np.zeros(RECORDS_KEPT, RECORD),
            episodes=np.zeros(EPISODES_KEPT, EPISODE),
            old_rows=reserved(TICKS_UNDONE * states, layouts.row),
            old_states=np.zeros(TICKS_UNDONE * states, np.uint32),
            old_counts=np.zeros(TICKS_UNDONE, np.int64),
        )
        self.status: Status = self.memory.status[0]
        """This and the next are of the first lane."""
        self.rows: Records = self.memory.rows[0]
        self._no_blank = Blank(self.memory.status[:0], self.rows[:0], self.memory.open_bin[:0])
        self.take_on(task)

    def take_on(self, task: Task) -> None:
        """Work on another task from here on, keeping what has been learned."""
        self.make_room(self.entries_needed(task))
        self.task = task
        self._environment = environment_for(self._variant, task)
        self._parameters = parameters_for(task.settings)
        self._blank: Blank | None = None
        fit_rows(self.rows, task)

    def switch_to(self, task: Task) -> None:
        """Take on a task in mid-run. An agent whose cell was built over starts again."""
        status, mdp, method = self.status, task.mdp, self._variant.method
        roams = task.settings.exploring_starts
        is_at_a_start = roams or status.state in mdp.starts
        is_astray = roams != self._parameters.exploring_starts or not is_at_a_start
        were_exits = self.task.mdp.action_counts == 1
        self.take_on(task)
        self._forget(were_exits != (mdp.action_counts == 1))
        status.settled = False
        status.changed_at, status.changed_at_step = status.episodes, status.steps
        method.adapt(self.agent, task.settings)
        if task.given is not None:
            return
        is_stranded = status.over or not mdp.live[status.state]
        if not method.sweeps and (is_stranded or (is_astray and not status.length)):
            self.work(_HERE, Work(restart=True))

    def _forget(self, states: Flags) -> None:
        """For cells that have become exits or ceased to be: their actions are other ones now."""
        if not states.any():
            return
        self.rows[states] = self.blank.rows[states]
        status = self.status
        if states[status.state] and status.action != NO_ACTION:
            status.action = 0
        if states[status.state] and not status.updating:
            status.cursor = 0

    def entries_needed(self, task: Task) -> int:
        """Raises an InputError if the method could not go on with this task."""
        needed = self._variant.method.entries_needed(
            task.mdp, task.settings, int(self.status.entries)
        )
        # Given steps can have outcomes that the world does not.
        return needed + len(task.given) if needed and task.given is not None else needed

    def make_room(self, entries: int) -> None:
        lanes, room = self.memory.entries.shape
        if room < entries:
            larger, used = _by_lane(lanes, entries, self.memory.entries.dtype), self.status.entries
            larger[:, :used] = self.memory.entries[:, :used]
            self.memory = self.memory._replace(entries=larger)

    @property
    def blank(self) -> Blank:
        if self._blank is None:
            status, open_bin = np.zeros(1, self.memory.status.dtype), np.zeros(1, BIN)
            status["bin_width"] = NEVER if self.probe.step_window else 1
            open_bin["error"] = np.nan
            self._blank = Blank(status, blank_rows(self._variant, self.task), open_bin)
        return self._blank

    @property
    def _inputs(self) -> Inputs:
        return Inputs(
            self.memory, self._environment, self._parameters, self.task.own, self.probe, self._slots
        )

    @property
    def agent(self) -> Agent:
        """For calling parts of the loop as plain Python. It is good for one tick."""
        mode = watched(self._variant.method.learns_q)
        return in_lane(self._inputs, 0, mode, _itself)

    def begin(self, run: int) -> None:
        """Become the run with this index, at its start."""
        self.work(_HERE, Work(first_run=run))

    def work(self, stop_at: StopAt, work: Work, totals: Totals = _NO_TOTALS) -> bool:
        blank = self.blank if max(work.first_run, work.last_run) >= 0 else self._no_blank
        return self._loop(self._inputs, blank, stop_at, work, totals)

    def work_a_slice(
        self, stop_at: StopAt, work: Work = _GO_ON, totals: Totals = _NO_TOTALS
    ) -> bool:
        """Work for a few milliseconds, as compiled code cannot be interrupted."""
        began = time.perf_counter()
        done = self.work(stop_at, work._replace(effort=self._effort), totals)
        fitting = _SLICE_SECONDS / max(time.perf_counter() - began, 1e-6)
        if not done or fitting < 1:
            self._effort = max(1, int(self._effort * min(fitting, 16)))
        return done

    def has_reached(self, goal: StopAt) -> bool:
        """Whether the run is where a goal would stop it."""
        noticed = goal.watching and is_noticed(self.agent, goal.watch)
        return bool(has_arrived(self.status, goal) or noticed)

    def save(self) -> Memory:
        """A copy of one run's state, without the bins or any room that is not in use."""
        memory = self.memory
        old = TICKS_UNDONE * int(memory.old_counts.max())
        used = memory._replace(
            entries=memory.entries[:, : self.status.entries],
            bins=memory.bins[:, :0],
            old_rows=memory.old_rows[:old],
            old_states=memory.old_states[:old],
        )
        return Memory._make(copy_bytes(np.asarray(array)) for array in used)

    def restore(self, saved: Memory) -> None:
        for live, kept in zip(self.memory, saved, strict=True):
            live.reshape(-1)[: kept.size].view(np.uint8)[:] = kept.reshape(-1).view(np.uint8)

    def copy(self, episodes: int) -> "Machine":
        """A copy, with the bins of that many episodes."""
        twin = Machine(self._variant, self.task, self.probe)
        twin.make_room(self.memory.entries.shape[1])
        twin.restore(self.save())
        used = min(episodes, self.probe.whole_episodes + BINS_A_DOUBLING * episodes.bit_length())
        twin.memory.bins[:, :used] = self.memory.bins[:, :used]
        return twin
