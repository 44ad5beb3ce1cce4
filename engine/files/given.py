"""A file's `[initial]` values and its `[[given]]` steps."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
from pydantic import Field

from engine.arrays import frozen
from engine.errors import InputError, excerpt
from engine.files.disk import errors_in
from engine.validation import Amount, Chance, Checked, Whole
from engine.worlds.given import NOTES, Episodes, InitialValues, Step
from engine.worlds.world import World

MOST_SAVED_STEPS = 100_000


class InitialKeys(Checked):
    """The `[initial]` table: values by state, and by state and action."""

    v: dict[str, Amount] = Field(default_factory=dict)
    q: dict[str, dict[str, Amount]] = Field(default_factory=dict)


class StepKeys(Checked):
    """One of the `[[given]]` steps."""

    episode: Whole = 1
    origin: str = Field(alias="from")
    action: str
    reward: Amount = 0.0
    to: str | None = None
    end: bool = False
    next_action: str | None = None
    claimed: float | None = None
    old: float | None = None
    alpha: Chance | None = None
    table: Whole | None = Field(None, ge=1, le=2)


def _read_initial(world: World, keys: InitialKeys) -> InitialValues:
    values = {(world.key_of(world.state_named(name)), ""): value for name, value in keys.v.items()}
    for name, by_action in keys.q.items():
        state = world.state_named(name)
        for action, value in by_action.items():
            if action not in world.action_names(state):
                raise InputError(f"{excerpt(name)} has no action {excerpt(action)}.")
            values[world.key_of(state), action] = value
    return values


def _read_episodes(world: World, rows: Sequence[StepKeys]) -> Episodes:
    def step(row: StepKeys) -> Step:
        after = None if row.to is None else world.key_named(row.to)
        return Step(
            world.key_named(row.origin),
            row.action,
            row.reward,
            after,
            row.end or after is None,
            row.next_action,
        )

    episodes = Episodes.of(map(step, own) for _, own in groupby(rows, lambda row: row.episode))
    steps = episodes.steps.copy()
    for name, blank in NOTES.items():
        steps[name] = [blank if getattr(row, name) is None else getattr(row, name) for row in rows]
    return replace(episodes, steps=frozen(steps))


def with_given(world: World, initial: InitialKeys, steps: Sequence[StepKeys]) -> World:
    if not (initial.given or steps):
        return world
    with errors_in("initial"):
        values = _read_initial(world, initial)
    with errors_in("given"):
        episodes = _read_episodes(world, steps) if steps else None
    return replace(world, initial_values=values, episodes=episodes)


def describe_initial(world: World) -> dict[str, Any]:
    """Without the values of states and actions that are gone."""
    by_state: dict[str, float] = {}
    by_action: dict[str, dict[str, float]] = {}
    for (key, action), value in world.initial_values.items():
        state = world.state_with(key)
        if state is not None and not action:
            by_state[world.key_name(key)] = value
        elif state is not None and action in world.action_names(state):
            by_action.setdefault(world.key_name(key), {})[action] = value
    return {name: table for name, table in (("v", by_state), ("q", by_action)) if table}


def describe_steps(world: World) -> list[dict[str, Any]]:
    episodes = world.episodes
    if episodes is None:
        return []
    if len(episodes.steps) > MOST_SAVED_STEPS:
        raise InputError(
            f"Its {len(episodes.steps):,} given steps are past the limit of {MOST_SAVED_STEPS:,} for a "
            "world file. Keep the recording that they came from, and clear them here."
        )
    rows: list[dict[str, Any]] = []
    for number, episode in enumerate(episodes, 1):
        for step in episode:
            row = {
                "episode": number,
                "from": world.key_name(step.state),
                "action": step.action,
                "reward": step.reward,
            }
            if step.next_state is not None:
                row["to"] = world.key_name(step.next_state)
            if step.terminated:
                row["end"] = True
            if step.next_action:
                row["next_action"] = step.next_action
            rows.append(row)
    for name, blank in NOTES.items():
        notes = episodes.steps[name]
        for index in np.flatnonzero(np.isfinite(notes) & (notes != blank)):
            rows[index][name] = notes[index].item()
    return rows
