"""Backups of a few neighbouring states, for the methods that sweep."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from engine.arrays import Flags
from engine.core.stopping import StopAt
from engine.explain.explanation import Explanation
from engine.mdp.table import Happened
from engine.runs.state import RunState
from engine.settings.options import Settings
from engine.worksheets.numbers import StartingTable
from engine.worksheets.request import Request, StepKind
from engine.worksheets.source import Plan, Source, Worked
from engine.worksheets.updates import update_of

_MOST_ACTIONS, _MOST_OUTCOMES = 10, 40
"""Of a state that is backed up by hand."""


class Backups(Source):
    """A state is of a kind if one of its actions can lead to such a step."""

    def __init__(self, run_state: RunState) -> None:
        super().__init__(run_state)
        mdp = run_state.mdp
        outcomes = np.diff(mdp.offsets).reshape(-1, mdp.width).sum(axis=1, where=mdp.available)
        is_small = (mdp.action_counts <= _MOST_ACTIONS) & (outcomes <= _MOST_OUTCOMES)
        self._fit: Flags = mdp.live & is_small
        self._of_kind = {
            kind: self._fit & mdp.total(mdp.where(happened)).any(axis=1, where=mdp.available)
            for kind, happened in [
                (StepKind.FALL, Happened.FELL),
                (StepKind.ENDING, Happened.ENDED),
            ]
        }

    @property
    def kinds(self) -> frozenset[StepKind]:
        return frozenset(kind for kind, states in self._of_kind.items() if states.any())

    @property
    def most_questions(self) -> int:
        return int(self._fit.sum())

    def plan(
        self,
        request: Request,
        settings: Settings,
        table: StartingTable,
        random: np.random.Generator,
    ) -> Plan:
        states = self._states(request, random)
        return lambda: self._worked(states, settings, table)

    def _states(self, request: Request, random: np.random.Generator) -> list[int]:
        """In the order of a sweep. Neighbours keep the table short, and read each other's values."""
        mdp = self.run_state.mdp
        chosen, near = np.zeros((2, mdp.state_count), bool)
        for _ in range(request.questions):
            wanted = [
                states
                for kind, states in self._of_kind.items()
                if kind in request.kinds and not (states & chosen).any()
            ]
            free = self._fit & ~chosen
            among = next(each for each in (*wanted, free & near, free) if each.any())
            state = int(random.choice(np.flatnonzero(among)))
            chosen[state] = True
            for action in range(mdp.action_counts[state]):
                near[[branch.next_state for branch in mdp.branches(state, action)]] = True
        return list(np.flatnonzero(chosen).tolist())

    def _worked(self, states: list[int], settings: Any, table: StartingTable) -> Worked:
        """The states that are passed over must have no effect, so each run's sweep is synchronous.

        In place, a backup's result goes into the table that the next run begins with.
        """
        world, live, updates = self.run_state.world, self.run_state.mdp.live, []
        synchronous = settings.but(sweep="synchronous", escape_loops=False)
        table = copy(table)
        table.values = table.values.copy()
        run = self.run_from(table, world, synchronous)
        for state in states:
            run.proceed(StopAt(ticks=int(live[: state + 1].sum())))
            step = Explanation(replace(run.run_state, task=run.task._replace(settings=settings)))
            kinds = frozenset(kind for kind, each in self._of_kind.items() if each[state])
            updates.append(update_of(step, kinds))
            if settings.sweep == "in-place":
                table.values[0, state] = step.record.new
                run = self.run_from(table, world, synchronous)
        return Worked(updates)
