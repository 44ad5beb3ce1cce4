"""Putting updates together as a sheet, with all that is needed to answer them."""

from itertools import groupby

from engine.arrays import Records
from engine.runs.state import RunState
from engine.wording import in_full
from engine.worksheets.given_steps import first_of_episode
from engine.worksheets.numbers import StartingTable
from engine.worksheets.sheet import Part, Worksheet
from engine.worksheets.source import Worked
from engine.worksheets.tables import estimate_tables, step_table
from engine.worksheets.updates import Update


def _steps_to_print(updates: list[Update], steps: Records | None) -> Records | None:
    """Of one episode, as far as its updates look."""
    last = updates[-1].last_step
    if steps is None or not last:
        return None
    return steps[first_of_episode(steps, last) - 1 : last]


def sheet_of(run_state: RunState, table: StartingTable, worked: Worked, letter: str) -> Worksheet:
    world, method, updates = run_state.world, run_state.method, worked.updates
    shared = [
        fact
        for fact in updates[0].question.facts
        if all(fact in update.question.facts for update in updates)
    ]
    states, parts = {state for update in updates for state in update.reads}, list[Part]()
    for episode, group in groupby(updates, lambda update: update.episode):
        own = list(group)
        steps = _steps_to_print(own, worked.steps)
        if steps is not None and not steps[-1].terminated:
            states.add(int(steps[-1].next_state))
        questions = [
            question._replace(facts=[fact for fact in question.facts if fact not in shared])
            for question in (update.question for update in own)
        ]
        title = f"Episode {len(parts) + 1}" if episode else ""
        parts.append(Part(title, [] if steps is None else step_table(world, steps), questions))
    rules = dict.fromkeys(rule for update in updates for rule in update.rules)
    return Worksheet(
        letter,
        [*shared, f"γ = {in_full(run_state.settings.gamma)}"],
        ["The end of an episode is worth 0.", *rules],
        estimate_tables(world, updates[0].tables, table.values, sorted(states), method.learns_q),
        parts,
    )
