"""Comparing methods and settings over many seeds."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from engine.core.measures import Measure
from engine.errors import InputError, suggestion
from engine.experiments.parameters import with_numbers, without_numbers
from engine.experiments.running import run_studies
from engine.experiments.study import Result, Study, WorldSwitch
from engine.files.revisions import changes_between, dotted
from engine.settings.options import Settings
from engine.tasks.defaults import resolve
from engine.tasks.preparing import task_for
from engine.tasks.task import usual_episodes
from engine.validation import tidy_name
from engine.worlds.world import World, compile_world

MOST_COMBINATIONS = 1000


def measure_named(name: str) -> Measure:
    known = {measure.key: measure for measure in Measure}
    key = str(tidy_name(name))
    if key not in known:
        raise InputError(f"There is no measure '{name}'. {suggestion(key, known)}")
    return known[key]


def combinations(lists: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Every way to take one value from each list. The last list changes fastest."""
    if empty := [name for name, values in lists.items() if not values]:
        raise InputError(f"The list for {empty[0]} is empty. Give it at least one value.")
    count = prod(map(len, lists.values()))
    if count > MOST_COMBINATIONS:
        sizes = " × ".join(f"{len(v):,} of {name}" for name, v in lists.items() if len(v) > 1)
        raise InputError(
            f"The lists make {count:,} combinations ({sizes}), and the limit is "
            f"{MOST_COMBINATIONS:,}. Give fewer values."
        )
    return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _same_step_size(each: Sequence[Settings], resolved: Sequence[Settings]) -> list[Settings]:
    """The methods that differ in their target alone share the largest of their own step sizes."""

    def shares(own: Settings, full: Settings) -> bool:
        method = full.algorithm
        return method.one_step and method.learns_q and "alpha" not in {*own.given, *method.defaults}

    pairs = list(zip(each, resolved, strict=True))
    alpha = max((full.alpha for own, full in pairs if shares(own, full)), default=0.0)
    return [
        own.but(alpha=alpha, alpha_schedule=full.alpha_schedule)
        if shares(own, full) and full.alpha < alpha
        else own
        for own, full in pairs
    ]


def _same_episodes(each: Sequence[Settings], resolved: Sequence[Settings]) -> list[Settings]:
    """Episodes begin where the world says, unless all begin at random, and have one step limit."""
    acting = [full for full in resolved if not full.algorithm.sweeps]
    shared: dict[str, object] = {}
    if len({full.starts_at_random for full in acting}) > 1:
        shared["exploring_starts"] = False
    pairs = list(zip(each, resolved, strict=True))
    limits = {
        full.max_steps for own, full in pairs if full in acting and "max_steps" not in own.given
    }
    if len(limits) > 1:
        shared["max_steps"] = min(limits)
    return [
        own if full.algorithm.sweeps else Settings(**shared).but(**own.given) for own, full in pairs
    ]


def on_equal_terms(
    worlds: Sequence[World], each: Sequence[Settings], measures: Sequence[Measure]
) -> list[Settings]:
    """The agents' settings, without the defaults that would tilt a comparison. What was given stays."""
    resolved = [resolve(world, own) for world, own in zip(worlds, each, strict=True)]
    each = _same_step_size(each, resolved)
    return _same_episodes(each, resolved) if any(m.is_earned for m in measures) else list(each)


def equally_long(
    worlds: Sequence[World], each: Sequence[Settings], brief: bool = False
) -> list[Settings]:
    """Where no count is given, all get the episodes that the slowest learner needs.

    Sweeps stop by themselves, and rollout has nothing to learn. `brief` leaves out the episodes
    in which a settling step size only averages out noise.
    """
    resolved = [resolve(world, own) for world, own in zip(worlds, each, strict=True)]

    def needed(world: World, settings: Settings) -> int:
        count = usual_episodes(task_for(world, settings))
        settles = settings.alpha_schedule == "settling" and "alpha" in settings.algorithm.settings
        return min(count, settings.alpha_hold) if brief and settles else count

    learners, counts = [], []
    for world, full in zip(worlds, resolved, strict=True):
        if not full.algorithm.uses_model and compile_world(world).can_end:
            learners.append(full)
            counts.append(full.episodes or needed(world, full))
    count = max(counts, default=None)
    return [
        own.but(episodes=count) if full in learners and not own.episodes else own
        for own, full in zip(each, resolved, strict=True)
    ]


def contest(
    world: World, given: Mapping[str, Any], measures: Sequence[Measure], steps: int | None
) -> list[tuple[World, Settings]]:
    """The world and the settings for every combination of the values that are lists, on equal terms."""
    chosen = combinations({name: as_list(value) for name, value in dotted(given).items()})
    worlds = [with_numbers(world, values) for values in chosen]
    each = [Settings(**without_numbers(values)) for values in chosen]
    each = on_equal_terms(worlds, each, measures)
    if steps is None:
        each = equally_long(worlds, each)
    return list(zip(worlds, each, strict=True))


def compare(
    world: World,
    *,
    runs: int = 100,
    steps: int | None = None,
    measures: Sequence[str] = ("return", "length"),
    state: int | None = None,
    action: int = 0,
    threads: int | None = None,
    change: tuple[int, World] | None = None,
    **settings: Any,
) -> list[Result]:
    """Many runs for every combination of the settings that are given as lists.

    The world's numbers are settings too: `slip=[0, 0.1]`, or `rewards={"step": [-1, -2]}`.
    `change` is a count of episodes, or of steps if those are given, and the world from then on.
    """
    wanted = tuple(map(measure_named, measures))
    if change is not None:
        pair = as_list(change)
        if len(pair) != 2 or not isinstance(pair[1], World):
            raise InputError("Give change as a count and a world, as in change=(1000, blocked).")
    changes = changes_between(world, change[1]) if change else {}
    studies = []
    for own, own_settings in contest(world, settings, wanted, steps):
        switch = WorldSwitch.of(own, change[0], changes) if change else None
        studies.append(Study(own, own_settings, runs, steps, wanted, state, action, switch))
    return run_studies(studies, threads)
