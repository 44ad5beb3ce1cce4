"""A study cut into blocks of runs, and the work on one block.

The blocks depend on the number of runs alone, and are summed in order. So the number of threads
cannot change a result.
"""

import threading
from typing import NamedTuple

import numpy as np

from engine.arrays import Integers, Records, copy_bytes, reserved
from engine.core.measures import SUMMARIES, TALLY, Measure
from engine.core.state import Probe, Status
from engine.core.stopping import NEVER, StopAt
from engine.core.totals import Totals
from engine.core.variants import variant_for
from engine.errors import CancelledError, InputError
from engine.experiments.study import MOST_RUNS, Study
from engine.runs.state import ValueTables
from engine.tasks.defaults import resolve
from engine.tasks.lengths import goal_for
from engine.tasks.machine import NO_PROBE, Machine
from engine.tasks.preparing import task_for, truth_for
from engine.tasks.task import Task
from engine.validation import check_count

_MOST_BLOCKS = 32


class Done(NamedTuple):
    """A finished block. It has the points that all its runs reached, and tables if it is the first."""

    tallies: Records
    status: Status
    tables: ValueTables | None
    counts: Integers


class PreparedStudy:
    """A study that has been checked and is ready to run."""

    def __init__(self, study: Study) -> None:
        check_count("runs", study.runs, 1, MOST_RUNS)
        self.study = study
        settings = resolve(study.world, study.settings)
        self.task = task_for(study.world, settings)
        self._variant = variant_for(settings.algorithm, study.world)
        self.goal = goal_for(self.task, study.steps)._replace(step_window=study.step_window)
        if study.step_window and {Measure.RETURN, Measure.LENGTH} & set(study.measures):
            raise InputError(
                "Episodes are counted by steps, so measure return and length separately."
            )
        self._probe = self._probe_for(self.task)
        self._switched: tuple[Task, Probe] | None = None
        if study.switch:
            if study.switch.world.signature != study.world.signature:
                raise InputError("The world that is switched to must have the same size and moves.")
            task = task_for(study.switch.world, settings)
            self._switched = task, self._probe_for(task)
        size = -(-study.runs // _MOST_BLOCKS)
        firsts = [0, *range(1, study.runs, size)]
        self.blocks = [range(a, b) for a, b in zip(firsts, [*firsts[1:], study.runs], strict=True)]
        self.runs_done = [0.0] * len(self.blocks)

    def _probe_for(self, task: Task) -> Probe:
        study, mdp, probe = self.study, task.mdp, NO_PROBE
        if Measure.RMS_ERROR in study.measures:
            truth = truth_for(task)
            states = np.flatnonzero(truth.judged).astype(np.uint32)
            probe = Probe(states, np.ascontiguousarray(truth.table))
        if {Measure.ESTIMATE, Measure.CHOICE} & set(study.measures):
            state = int(mdp.starts[0]) if study.state is None else study.state
            check_count("state", state, 0, mdp.state_count - 1)
            if not mdp.live[state]:
                raise InputError(
                    f"No agent acts in {study.world.state_name(state)}, so it cannot be followed."
                )
            probe = probe._replace(state=state, action=study.action)
        return probe

    def machine(self) -> Machine:
        """One that has compiled or loaded its loop."""
        machine = Machine(self._variant, self.task, self.study.whole_episodes)
        machine.probe = self._probe
        machine.work(StopAt(ticks=0))
        return machine

    def work(self, number: int, machine: Machine, cancel: threading.Event) -> Done:
        block, status = self.blocks[number], machine.status
        points = (
            self.goal.steps // self.goal.step_window
            if self.goal.step_window
            else min(self.goal[:3])
        )
        shape = len(self.study.measures), SUMMARIES + min(points, len(machine.memory.bins))
        totals = Totals(
            np.array(self.study.measures, np.int64),
            reserved(shape[0] * shape[1], TALLY).reshape(shape),
        )

        def carry_out(stop_at: StopAt) -> None:
            while not machine.work_a_slice(stop_at, totals):
                if cancel.is_set():
                    raise CancelledError
                stop_at = stop_at._replace(begin=False)
                share = max(status.steps / self.goal.steps, status.episodes / self.goal.episodes)
                self.runs_done[number] = float(status.run - block.start + share)

        status.run, status.all_steps, status.all_truncations, status.all_reward = (
            block.start,
            0,
            0,
            0.0,
        )
        status.fewest_bins = NEVER
        if self._switched is None or self.study.switch is None:
            carry_out(self.goal._replace(begin=True, last_run=block[-1]))
        else:
            for status.run in block:
                machine.take_on(self.task)
                machine.probe = self._probe
                carry_out(self.study.switch.first_part(self.goal)._replace(begin=True))
                machine.switch_to(self._switched[0])
                machine.probe = self._switched[1]
                carry_out(self.goal._replace(last_run=int(status.run)))
        self.runs_done[number] = len(block)
        memory = machine.memory
        tables = None if number else ValueTables(machine.task, copy_bytes(memory.rows))
        counts = memory.bins["count"][: status.fewest_bins].copy()
        return Done(
            totals.tallies[:, : SUMMARIES + len(counts)],
            copy_bytes(memory.status)[0],
            tables,
            counts,
        )
