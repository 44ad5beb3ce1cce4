"""Updates for steps that are drawn to suit the request, and then given to a run."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.arrays import Flags
from engine.core.records import NO_STATE, Tick
from engine.errors import InputError
from engine.explain.explanation import Explanation
from engine.runs.inheriting import inherit
from engine.runs.run import Run
from engine.runs.state import RunState
from engine.settings.options import Settings
from engine.tasks.task import Task
from engine.worksheets.given_steps import first_of_episode, updates_made
from engine.worksheets.numbers import StartingTable
from engine.worksheets.possible import PossibleSteps, Transition
from engine.worksheets.request import Request, StepKind
from engine.worksheets.source import Plan, Source, Worked
from engine.worksheets.updates import Update, update_of
from engine.worksheets.walks import Walk, Walker
from engine.worlds.given import Episodes, Step

_REMEMBERED_STEPS = 16
"""A planner makes these ahead of a sheet's own, so that it has others to imagine."""


def _steps_to_remember(walker: Walker, settings: Any, random: np.random.Generator) -> list[Walk]:
    """With few to spare, a planner may imagine only repeats. So half of those tries do without."""
    spare = walker.single_steps(_REMEMBERED_STEPS if settings.planning_steps else 0)
    return spare if len(spare) == _REMEMBERED_STEPS or random.integers(2) else []


def _with_least_planning(task: Task, settings: Settings) -> Settings:
    unplanned = settings.but(planning_steps=0)
    try:
        settings.algorithm.check(task.mdp, unplanned)
    except InputError:
        return settings.but(planning_steps=1)
    return unplanned


def _chosen(made: list[tuple[Transition, Update]], request: Request) -> list[Update] | None:
    """One of each wanted kind, and the first of the others. None may rest on one that is left out."""
    needed = {
        next((place for place, (_, update) in enumerate(made) if kind in update.question.kinds), -1)
        for kind in request.kinds
    }
    chosen, hidden = dict[Transition, Update](), set[int]()
    for place, (transition, update) in enumerate(made):
        has_room = place in needed or len(chosen) + len(needed) < request.questions
        if has_room and transition not in chosen and not update.reads & hidden:
            chosen[transition] = update
            needed.discard(place)
        else:
            hidden |= update.changes
    return list(chosen.values()) if len(chosen) == request.questions and not needed else None


class DrawnSteps(Source):
    """For a method that learns from experience."""

    def __init__(self, run_state: RunState, least_error: float) -> None:
        super().__init__(run_state)
        self._possible = PossibleSteps(run_state.task, least_error)

    @property
    def kinds(self) -> frozenset[StepKind]:
        possible, task = self._possible, self.run_state.task
        if task.policy is None:
            has_choice = task.mdp.action_counts[possible.states] > 1
        else:
            has_choice = ~task.policy[possible.states, possible.actions]
        found = {
            StepKind.FALL: possible.falls.any(),
            StepKind.EXPLORING: possible.explores and has_choice.any(),
            StepKind.ENDING: possible.ends.any(),
        }
        return frozenset(kind for kind, is_found in found.items() if is_found)

    @property
    def most_questions(self) -> int:
        return len(np.unique(self._possible.transitions))

    def plan(
        self,
        request: Request,
        settings: Settings,
        table: StartingTable,
        random: np.random.Generator,
    ) -> Plan | None:
        greedy = table.greedy
        walker = Walker(self._possible, greedy, random)
        walks, earlier = walker.walks(request.questions, request.kinds), list[Walk]()
        if sum(map(len, walks)) < request.questions:
            return None
        if not settings.algorithm.learns_model:
            random.shuffle(walks)
        elif earlier := _steps_to_remember(walker, settings, random):
            settings = settings.but(planning_steps=1)
            walks += walker.single_steps(request.questions)  # Some updates will be repeats.
        else:
            settings = _with_least_planning(self.run_state.task, settings)
        settings = settings.but(seed=int(random.integers(2**62)))
        episodes = Episodes.of(
            self._steps(walk, greedy, table.unit, random) for walk in earlier + walks
        )
        world = replace(self.run_state.world, episodes=episodes)
        steps = [step for walk in earlier + walks for step in walk]

        def worked() -> Worked | None:
            run = self.run_from(table, world, settings)
            if earlier:  # They are to fill the model, and to leave the table as it is printed.
                run.advance(episodes=len(earlier))
                inherit(run.tables.rows, run.task, table.inheritance())
            return self._worked(run, steps, request)

        return worked

    def _steps(
        self, walk: Walk, greedy: Flags, unit: float, random: np.random.Generator
    ) -> list[Step]:
        """Where the walk stops short of an ending, its next action is a greedy one."""
        world, steps = self.run_state.world, []
        for step in walk:
            state, action, onward = self._possible.transition(step)
            outcome = self._possible.outcomes[step]
            noise = unit * round(random.normal(0, outcome["noise"]) / unit)
            taken = world.key_of(state), world.action_names(state)[action]
            reward = float(outcome["reward"] + noise)
            if onward == NO_STATE:
                steps.append(Step(*taken, reward, None, terminated=True))
                continue
            then = world.action_names(onward)[random.choice(np.flatnonzero(greedy[onward]))]
            steps.append(Step(*taken, reward, world.key_of(onward), next_action=then))
        return steps

    def _worked(self, run: Run, steps: Walk, request: Request) -> Worked | None:
        possible, given, made = self._possible, run.task.given, []
        assert given is not None
        drawn = {possible.transition(step): step for step in steps}
        for explained in updates_made(run):
            record = explained.record
            transition = possible.transition(steps[record.step - 1])
            if record.kind == Tick.IMAGINE:
                transition = Transition(
                    int(record.state), int(record.action), int(record.next_state)
                )
            kinds = self._kinds_of(explained, drawn.get(transition))
            first = first_of_episode(given, int(record.step))
            made.append((transition, update_of(explained, kinds, first)))
            if chosen := _chosen(made, request):
                return Worked(chosen, given)
        return None

    def _kinds_of(self, explained: Explanation, step: int | None) -> frozenset[StepKind]:
        """An imagined step that nobody made is of no kind."""
        if step is None:
            return frozenset()
        possible = self._possible
        is_greedy = explained.before.preferred[possible.states[step], possible.actions[step]]
        found = {
            StepKind.FALL: possible.falls[step],
            StepKind.EXPLORING: possible.explores and not is_greedy,
            StepKind.ENDING: possible.ends[step],
        }
        return frozenset(kind for kind, is_found in found.items() if is_found)
