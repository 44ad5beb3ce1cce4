"""A study cut into blocks of runs, and the work on one block.

The blocks depend on the number of runs alone, and are summed in order. So the number of threads
cannot change a result.
"""

import copy
import threading
from typing import NamedTuple

import numpy as np

from engine.arrays import Integers, Records, copy_bytes, reserved
from engine.core.agent import Probe
from engine.core.loop import Work
from engine.core.measures import SUMMARIES, TALLY, Measure
from engine.core.records import BIN
from engine.core.state import Status
from engine.core.stopping import NEVER, StopAt
from engine.core.totals import SUMS, Sums, Totals
from engine.errors import CancelledError, InputError
from engine.experiments.study import MOST_RUNS, Study
from engine.runs.state import ValueTables
from engine.tasks.defaults import resolve
from engine.tasks.machine import NO_PROBE, Machine
from engine.tasks.preparing import task_for, truth_for
from engine.tasks.task import Task, goal_for
from engine.tasks.variants import variant_for
from engine.validation import check_count

_MOST_BLOCKS = 32
_FEWEST_LANES, _MOST_LANES = 4, 8
"""Fewer runs than that are faster one after another."""
_BYTES_A_THREAD = 64 * 10**6
_TABLE_BYTES_A_THREAD = 2 * 10**6
"""Past this, the tables of runs that take turns push each other out of the processor's cache."""


class Done(NamedTuple):
    """A finished block. It has the points that all its runs reached, and tables if it is the first."""

    tallies: Records
    sums: Sums
    counts: Integers
    tables: ValueTables | None
    status: Status
    """Of its last run, or one of the last."""


class PreparedStudy:
    """A study that has been checked and is ready to run."""

    def __init__(self, study: Study) -> None:
        check_count("runs", study.runs, 1, MOST_RUNS)
        self.study = study
        settings = resolve(study.world, study.settings)
        self.task = task_for(study.world, settings)
        self._variant = variant_for(settings.algorithm, study.world)
        self.goal = goal_for(self.task, study.steps)
        if study.step_window and {Measure.RETURN, Measure.LENGTH} & set(study.measures):
            raise InputError(
                "Episodes are counted by steps, so measure return and length separately."
            )
        self._probe = self._probe_for(self.task)
        self._switched: tuple[Task, Probe] | None = None
        if study.switch:
            if not study.switch.world.is_numbered_like(study.world):
                raise InputError("The world that is switched to must have the same size and moves.")
            task = task_for(study.switch.world, settings)
            self._switched = task, self._probe_for(task)
        size = -(-study.runs // _MOST_BLOCKS)
        firsts = [0, *range(1, study.runs, size)]
        self.blocks = [range(a, b) for a, b in zip(firsts, [*firsts[1:], study.runs], strict=True)]
        self.runs_done = [0.0] * len(self.blocks)
        self._most_lanes = self._lanes_that_fit()

    def _probe_for(self, task: Task) -> Probe:
        study, mdp = self.study, task.mdp
        probe = NO_PROBE._replace(
            whole_episodes=study.whole_episodes, step_window=study.step_window
        )
        if Measure.RMS_ERROR in study.measures:
            truth = truth_for(task)
            states = np.flatnonzero(truth.judged).astype(np.uint32)
            probe = probe._replace(states=states, truth=np.ascontiguousarray(truth.table))
        if {Measure.ESTIMATE, Measure.CHOICE} & set(study.measures):
            state = int(mdp.starts[0]) if study.state is None else study.state
            check_count("state", state, 0, mdp.state_count - 1)
            if not mdp.live[state]:
                raise InputError(
                    f"No agent acts in {study.world.state_name(state)}, so it cannot be followed."
                )
            probe = probe._replace(state=state, action=study.action)
        return probe

    @property
    def untrained_error(self) -> float:
        """The RMS error of the initial values. With a change of world, the larger of the two."""
        probes = [self._probe, self._switched[1]] if self._switched else [self._probe]
        errors = [p.truth[np.isfinite(p.truth)] - self.task.settings.initial for p in probes]
        return max((float(np.sqrt(np.mean(e**2))) for e in errors if e.size), default=np.nan)

    def machine(self, lanes: int = 1) -> Machine:
        """One that has compiled or loaded its loop."""
        machine = Machine(self._variant, self.task, self._probe, lanes)
        machine.begin(0)
        return machine

    def _points(self, machine: Machine) -> int:
        """The most bins that a run can fill."""
        goal, window = self.goal, self.study.step_window
        most = goal.steps // window if window else min(goal.steps, goal.episodes)
        return min(most, machine.memory.bins.shape[1])

    def _lanes_that_fit(self) -> int:
        machine = self.machine()
        if self._switched or not self._variant.method.algorithm.takes_turns:
            return 1
        size = (
            machine.rows.nbytes
            + machine.memory.entries.nbytes
            + self._points(machine) * BIN.itemsize
        )
        return min(
            _MOST_LANES, _BYTES_A_THREAD // size, _TABLE_BYTES_A_THREAD // machine.rows.nbytes
        )

    def lanes_for(self, number: int) -> int:
        """How many of a block's runs take turns. The first run is alone, as someone will look at it."""
        lanes = min(self._most_lanes, len(self.blocks[number]))
        return lanes if lanes >= _FEWEST_LANES else 1

    def work(self, number: int, machine: Machine, cancel: threading.Event) -> Done:
        block, status, goal = self.blocks[number], machine.status, self.goal
        shape = len(self.study.measures), SUMMARIES + self._points(machine)
        tallies = reserved(shape[0] * shape[1], TALLY).reshape(shape)
        totals = Totals(np.array(self.study.measures, np.int64), tallies, np.zeros(1, SUMS))
        sums: Sums = totals.sums[0]
        sums.fewest_bins = NEVER

        def carry_out(stop_at: StopAt, work: Work) -> None:
            while not machine.work_a_slice(stop_at, work, totals):
                if cancel.is_set():
                    raise CancelledError
                work = work._replace(first_run=-1)
                share = max(status.steps / goal.steps, status.episodes / goal.episodes)
                under_way = min(len(machine.memory.status), block.stop - status.run)
                self.runs_done[number] = float(status.run - block.start + share * under_way)

        if self._switched is None or self.study.switch is None:
            carry_out(goal, Work(first_run=block[0], last_run=block[-1]))
        else:
            for run in block:
                machine.take_on(self.task)
                machine.probe = self._probe
                carry_out(self.study.switch.first_part(goal), Work(first_run=run))
                machine.switch_to(self._switched[0])
                machine.probe = self._switched[1]
                carry_out(goal, Work(last_run=run))
        self.runs_done[number] = len(block)
        counts = machine.memory.bins["count"][0, : sums.fewest_bins].copy()
        tables = None if number else ValueTables(machine.task, copy_bytes(machine.rows))
        return Done(tallies[:, : SUMMARIES + len(counts)], sums, counts, tables, copy.copy(status))
