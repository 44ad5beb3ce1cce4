"""A run as rows, one a step, from what the loop recorded."""

from collections import OrderedDict
from collections.abc import Iterator
from typing import Any

from engine.core.records import MOVING, NO_ACTION, NO_STATE, RECORD, Tick, Why
from engine.core.state import RECORDS_KEPT
from engine.core.stopping import StopAt
from engine.mdp.table import Happened
from engine.runs.run import Run
from engine.worlds.grid import Grid

COLUMNS = (
    *("step", "episode", "state", "action", "reward", "next_state", "next_action"),
    *("old", "target", "new", "alpha", "table", "why", "happened", "truncated"),
)
_UPDATE = slice(COLUMNS.index("old"), COLUMNS.index("why"))
_HAPPENINGS = [" ".join(h.name.lower() for h in Happened if bits & h) for bits in range(256)]
_REASONS = [why.name.lower() for why in Why]


def ticks_of(run: Run, goal: StopAt) -> Iterator[dict[str, Any]]:
    """Work towards a goal, giving every record on the way."""
    names = RECORD.names or ()
    while not run.has_reached(goal):
        before = run.ticks
        run.proceed(goal._replace(ticks=min(goal.ticks, before + RECORDS_KEPT)))
        for values in run.records[before - run.ticks :].tolist():
            yield dict(zip(names, values, strict=True))


def trace_rows(run: Run, goal: StopAt) -> Iterator[list[object]]:
    """An update that comes late is put in the row of the step it is about. An imagined step has its own."""
    world, method = run.world, run.settings.algorithm
    states = range(run.task.mdp.state_count)
    labels = list(states) if isinstance(world, Grid) else list(world.states)
    actions = [world.action_names(state) for state in states]
    updates_late = method.waits or method.chains_steps
    waiting: OrderedDict[int, list[object]] = OrderedDict()
    for r in ticks_of(run, goal):
        table = r["table"] + 1 if method.estimates else None
        update = [r["old"], r["target"], r["new"], r["alpha"], table]
        if r["kind"] == Tick.UPDATE:
            waiting[r["step"]][_UPDATE] = update
            while waiting and next(iter(waiting)) <= r["step"]:
                yield waiting.popitem(last=False)[1]
        if r["kind"] in (Tick.UPDATE, Tick.REFIT, Tick.SIMULATE, Tick.ESCAPE):
            continue
        if waiting and not (updates_late and r["episode"] == waiting[r["step"] - 1][1]):
            yield from waiting.values()
            waiting.clear()
        state, after, moved = r["state"], r["next_state"], r["action"] != NO_ACTION
        waiting[r["step"]] = [
            r["step"],
            r["episode"],
            labels[state],
            actions[state][r["action"]] if moved else None,
            r["reward"] if moved else None,
            None if after == NO_STATE else labels[after],
            None if r["next_action"] == NO_ACTION else actions[after][r["next_action"]],
            *([None] * len(update) if r["kind"] == Tick.MOVE else update),
            _REASONS[r["why"]] if r["kind"] in MOVING else Tick(r["kind"]).name.lower(),
            _HAPPENINGS[r["happened"]],
            int(r["truncated"]),
        ]
    yield from waiting.values()
