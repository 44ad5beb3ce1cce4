"""Updates for a world's given episodes, as they are and from their beginning."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from engine.arrays import Records, frozen
from engine.core.records import UPDATING
from engine.errors import InputError
from engine.explain.explanation import Explanation
from engine.runs.run import Run
from engine.settings.options import Settings
from engine.worksheets.numbers import StartingTable
from engine.worksheets.request import MOST_QUESTIONS, Request, StepKind
from engine.worksheets.source import Plan, Source, Worked
from engine.worksheets.updates import update_of
from engine.worlds.given import Episodes

_MOST_STEPS = 60
"""Of one episode, where it must be printed."""
_MOST_TICKS = 5000


def updates_made(run: Run) -> Iterator[Explanation]:
    """As it goes through its given steps."""
    while not run.is_stopped and run.ticks < _MOST_TICKS:
        run.advance(ticks=1)
        if run.records[-1].kind in UPDATING:
            yield Explanation(run.run_state)


def first_of_episode(steps: Records, step: int) -> int:
    """The first step of the episode that a step is in. Both count from 1."""
    earlier = steps[: step - 1]
    (lasts,) = np.nonzero(earlier["terminated"] | earlier["truncated"])
    return int(lasts[-1]) + 2 if len(lasts) else 1


def _without_claims(episodes: Episodes) -> Episodes:
    """A recorded program's numbers would stand in place of the right ones."""
    steps = episodes.steps.copy()
    for field in "claimed", "old", "future":
        steps[field] = np.nan
    steps["alpha"] = 0.0
    return replace(episodes, steps=frozen(steps))


class GivenSteps(Source):
    """Only the table is chosen."""

    kinds = frozenset[StepKind]()
    most_questions = MOST_QUESTIONS

    def plan(
        self,
        request: Request,
        settings: Settings,
        table: StartingTable,
        random: np.random.Generator,
    ) -> Plan:
        world = self.run_state.world
        assert world.episodes is not None
        world = replace(world, episodes=_without_claims(world.episodes))
        return lambda: self._worked(self.run_from(table, world, settings), request.questions)

    def _worked(self, run: Run, count: int) -> Worked:
        steps, updates = run.task.given, []
        assert steps is not None
        for step in islice(updates_made(run), count):
            first = first_of_episode(steps, int(step.record.step))
            update = update_of(step, frozenset(), first)
            if update.last_step - first >= _MOST_STEPS:
                break
            updates.append(update)
        if not updates:
            raise InputError(
                f"{run.settings.algorithm.title} makes no update in the first {_MOST_STEPS} given "
                "steps. Give a shorter episode, or choose a method that learns at every step."
            )
        return Worked(updates, steps)
