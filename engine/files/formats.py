"""The versions of the file format: which one a file needs, and how format 1 is brought up to date."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.settings.options import Settings

NEWEST_FORMAT = 2
_FORMAT_1_BEHAVIOUR = {"sweep": "in-place", "escape_loops": False}
"""The new settings whose defaults are not what format 1 did, each with the value that is."""

_FORMAT_1_METHODS = {
    *("sarsa", "q-learning", "expected-sarsa", "double-q", "sarsa-episodic", "mc-control"),
    *("td", "td-episodic", "mc-first-visit", "mc-every-visit", "batch-td", "batch-mc"),
    *("policy-evaluation", "policy-iteration", "value-iteration", "rollout"),
}
_FORMAT_1_SETTINGS = {
    *("method", "alpha", "epsilon", "gamma", "initial", "episodes", "max_steps", "seed", "policy"),
    *("alpha_schedule", "alpha_halving", "epsilon_schedule", "epsilon_halving", "target_epsilon"),
    *("exploring_starts", "evaluation_sweeps", "simulations", "horizon"),
}
_FORMAT_1_SWEPT = ("alpha", "epsilon", "gamma")
_LONGEST_TYPED_IN_FORMAT_1 = 5000
_NEW_LESSON_KEYS = {"typed_with", "topic", "pages"}
_NEW_WORLD_KEYS = {
    "wind_chance",
    "terminal",
    "states",
    "places",
    "coordinates",
    "count_from",
    "initial",
    "given",
}

Keys = Mapping[str, Any]


def _has_new_settings(settings: Keys) -> bool:
    return (
        not settings.keys() <= _FORMAT_1_SETTINGS
        or settings.get("method", "td") not in _FORMAT_1_METHODS
        or settings.get("alpha_schedule") == "settling"
    )


def _has_new_rules(world: Keys) -> bool:
    """A change to a world is not checked until it is applied, so it may hold anything."""
    if not _NEW_WORLD_KEYS.isdisjoint(world):
        return True
    cells = world.get("cells")
    if not isinstance(cells, Mapping):
        return False
    kinds = [cell.get("kind") for cell in cells.values() if isinstance(cell, Mapping)]
    return "exit" in kinds


def _has_new_comparisons(figure: Keys) -> bool:
    has_lists = any("lists" in agent for agent in figure["agents"])
    return has_lists or str(figure.get("parameter", "alpha")).lower() not in _FORMAT_1_SWEPT


def _variations(keys: Keys) -> Iterator[Keys]:
    """The parts of a file that vary its `world` or its `settings`."""
    yield from keys.get("run", {}).get("events", [])
    for figure in keys.get("lesson", {}).get("figures", []):
        yield from figure["agents"]
        yield figure.get("change", {})


def format_needed(keys: Keys) -> int:
    """The oldest format that has all these keys of a file, so that an older TD Lab opens what it can."""
    lesson = keys.get("lesson", {})
    if not _NEW_LESSON_KEYS.isdisjoint(lesson):
        return 2
    if len(lesson.get("typed", "")) > _LONGEST_TYPED_IN_FORMAT_1:
        return 2
    if any(map(_has_new_comparisons, lesson.get("figures", []))):
        return 2
    if "inherited" in keys.get("run", {}):
        return 2
    parts = [{"world": keys, "settings": keys.get("learning", {})}, *_variations(keys)]
    for part in parts:
        if _has_new_rules(part.get("world", {})) or _has_new_settings(part.get("settings", {})):
            return 2
    return 1


def migrated(saved: Settings) -> Settings:
    """A saved run's settings, brought up to date.

    A run is saved with all its method's settings, so any that it lacks are newer than the file.
    """
    lacking = saved.algorithm.settings - saved.given.keys()
    return saved.but(**{name: old for name, old in _FORMAT_1_BEHAVIOUR.items() if name in lacking})
