"""A program's recording, or its finished table, as what a world is given."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats, Integers, frozen
from engine.checking.explaining import table_shape
from engine.checking.history import History
from engine.checking.recording import Recording
from engine.checking.report import Report
from engine.core.records import NO_ACTION, NO_STATE
from engine.validation import LARGEST_REWARD
from engine.worlds.given import STORED_STEP, Episodes, InitialValues
from engine.worlds.world import World, compile_world


def _initial_values(
    world: World, table: Floats, of_actions: bool, usual: float | None
) -> InitialValues:
    """Those of a table that are not the usual value."""
    available = compile_world(world).available[:, : table.shape[1]]
    places = np.argwhere(available & (table != usual) & (abs(table) <= LARGEST_REWARD))
    return {
        (world.key_of(state), world.action_names(state)[action] if of_actions else ""): float(
            table[state, action]
        )
        for state, action in places.tolist()
    }


def with_q_table(world: World, q: Floats) -> World:
    """Its runs begin with that table, and sample their own steps."""
    return replace(world, initial_values=_initial_values(world, q, True, None), episodes=None)


def _action_numbers(world: World) -> tuple[tuple[str, ...], Integers]:
    """The names of all actions and, by state and action, the place of its name among those."""
    mdp, names = compile_world(world), dict[str, int]()
    numbers = np.full(mdp.available.shape, NO_ACTION)
    for state in np.flatnonzero(mdp.live).tolist():
        own = [names.setdefault(name, len(names)) for name in world.action_names(state)]
        numbers[state, : len(own)] = own
    return tuple(names), numbers


def _finite(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, np.nan)


def _old_and_new(recording: Recording, report: Report) -> tuple[Floats, Floats]:
    """For each step, what the program's table held before and after, where the method writes."""
    steps, history = recording.steps, History(recording, *table_shape(report.settings.method))
    entries = history.entry(steps["table"], steps["state"], recording.taken)
    times, fill = np.arange(len(steps)), report.settings.initial
    return _finite(history.before(times, entries, fill)), _finite(
        history.after(times, entries, fill)
    )


def _episodes(recording: Recording, report: Report) -> Episodes:
    world, steps = recording.world, recording.steps
    names, numbers = _action_numbers(world)
    stored = np.zeros(len(steps), STORED_STEP)
    for field in "reward", "state", "next_state", "terminated":
        stored[field] = steps[field]
    stored["action"], stored["next_action"] = numbers[steps["state"], steps["action"]], NO_ACTION
    goes_on = np.append(steps["next_state"][:-1] == steps["state"][1:], False)
    stored["last"] = steps["terminated"] | steps["truncated"] | ~goes_on
    known = (
        stored["last"]
        & (steps["next_action"] < numbers.shape[1])
        & (steps["next_state"] != NO_STATE)
    )
    stored["next_action"][known] = numbers[steps["next_state"][known], steps["next_action"][known]]
    stored["old"], stored["claimed"] = _old_and_new(recording, report)
    stored["future"], stored["alpha"] = _finite(report.futures), report.alphas
    if report.settings.algorithm.estimates:
        stored["table"] = steps["table"] + 1
    return Episodes(
        tuple(map(world.key_of, range(world.state_count))), names, frozen(stored), report.settings
    )


def with_recording(recording: Recording, report: Report) -> World:
    """Its world, in which a run makes the program's steps, and goes on from the program's numbers."""
    settings, world = report.settings, recording.world
    initial = _initial_values(
        world, report.initial[0], settings.algorithm.learns_q, settings.initial
    )
    return replace(
        world, learning=settings, initial_values=initial, episodes=_episodes(recording, report)
    )
