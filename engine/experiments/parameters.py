"""The numbers, of an agent or of its world, that can be swept or given a list of values."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, get_args

from engine.errors import InputError, excerpt, suggestion
from engine.files.revisions import revised, with_key
from engine.files.schema import GridFile
from engine.settings.labels import labels_for
from engine.settings.options import SETTINGS, Settings
from engine.validation import tidy_name
from engine.wording import number
from engine.worlds.grid import Grid, Kind, Rewards
from engine.worlds.world import World

MOST_VALUES = 50
_WORLD_KEYS = ("slip", "wind_chance", "rewards", "cells")
_SHARES = (0.1, 0.3, 0.5, 0.7, 0.9)


class Parameter(NamedTuple):
    """A numeric setting, or a numeric key of the world file such as `rewards.step`."""

    name: str
    title: str
    symbol: str = ""
    is_whole: bool = False
    is_share: bool = False
    """Whether all the way from 0 to 1 is of interest."""

    @property
    def heading(self) -> str:
        """For an axis or a list."""
        return self.title if self.symbol in ("", self.title) else f"{self.title} {self.symbol}"

    def text(self, *values: float, symbols: bool = True) -> str:
        """Such as `λ = 0.4, 0.8`."""
        words = self.name.replace("_", " ")
        if is_of_world(self.name):
            words = self.title[0].lower() + self.title[1:]
        name = self.symbol if symbols and self.symbol else words
        return f"{name} = {', '.join(map(value_text, values))}"


def value_text(value: float) -> str:
    """Without commas, which are for lists."""
    return str(value) if isinstance(value, int) else number(value, 8).replace(",", "")


def _types_in(annotation: Any) -> set[Any]:
    """The plain types of which an annotation such as `Chance | None` is made."""
    if isinstance(annotation, type):
        return {annotation}
    return {kind for part in get_args(annotation) for kind in _types_in(part)}


def _of_agents() -> dict[str, Parameter]:
    """Those that the window has in view come first."""
    found = {}
    for name, about in sorted(SETTINGS.items(), key=lambda each: not each[1].in_view):
        types = _types_in(Settings.model_fields[name].annotation)
        if types & {int, float}:
            # The titles of the others make sense only under the control that they follow.
            stands_alone = about.in_view or about.symbol
            title = about.title if stands_alone else name.replace("_", " ").capitalize()
            found[name] = Parameter(name, title, about.symbol, int in types, about.slider)
    return found


AGENT_PARAMETERS = _of_agents()


def is_of_world(name: str) -> bool:
    return name.partition(".")[0] in _WORLD_KEYS


def numbers_of(world: World) -> dict[str, float | None]:
    """A world's parameters with their values. A reward that follows another is None."""
    if not isinstance(world, Grid):
        return {}
    numbers: dict[str, float | None] = {"slip": world.slip, "wind_chance": world.wind_chance}
    numbers |= {f"rewards.{name}": getattr(world.rewards, name) for name in Rewards.model_fields}
    for key, special in world.specials.items():
        numbers[f"cells.{chr(key)}.reward"] = special.reward
        numbers[f"cells.{chr(key)}.noise"] = special.noise
    return numbers


def numbers_in_effect(world: World) -> list[str]:
    """The names of a world's parameters, without those of things that it does not have."""
    if not isinstance(world, Grid):
        return []
    lacking = {
        f"rewards.{kind.name.lower()}"
        for kind in (Kind.GOAL, Kind.CLIFF, Kind.HOLE)
        if kind not in world.kinds
    }
    if not world.wind.any():
        lacking.add("wind_chance")
    return [name for name in numbers_of(world) if name not in lacking]


def parameter_named(name: str) -> Parameter:
    """Whether a world has a certain cell is not known until a value is given to it."""
    if not name.startswith("cells."):  # A cell's letter has its case.
        name = str(tidy_name(name)).replace("-", "_")
    if name in AGENT_PARAMETERS:
        return AGENT_PARAMETERS[name]
    match name.split("."):
        case ["slip" | "wind_chance"]:
            return Parameter(name, name.replace("_", " ").capitalize(), is_share=True)
        case ["rewards", kind] if kind in Rewards.model_fields:
            return Parameter(name, f"{kind.capitalize()} reward")
        case ["cells", letter, "reward" | "noise" as part]:
            return Parameter(name, f"{part.capitalize()} of {letter}")
    rewards = (f"rewards.{kind}" for kind in Rewards.model_fields)
    known = [*AGENT_PARAMETERS, "slip", "wind_chance", *rewards]
    raise InputError(f"There is no numeric setting {excerpt(name)}. {suggestion(name, known)}")


def check_values(name: str, values: Sequence[object]) -> None:
    """Raise an InputError unless they will do as a list for that parameter, in a world that has it."""
    if len(values) > MOST_VALUES:
        raise InputError(f"Give {name} at most {MOST_VALUES} values, not {len(values):,}.")
    for value in values:
        if is_of_world(name):
            GridFile.check(with_key({"map": "S"}, name, value))
        else:
            Settings(**{name: value})


def values_to_try(name: str, value: float | None) -> list[float]:
    """For a first sweep of a parameter that now has this value."""
    parameter = parameter_named(name)
    if parameter.is_share:
        return list(_SHARES)
    near: list[float] = [0, 0.1, 0.2, 0.5, 1, 2, 5]
    if value:
        near = [value * factor for factor in (0.25, 0.5, 1, 2, 4)]
    allowed = []
    for each in sorted(set(map(round, near)) if parameter.is_whole else near):
        with suppress(InputError):
            check_values(name, [each])
            allowed.append(each)
    return allowed


def with_numbers(world: World, values: Mapping[str, Any]) -> World:
    """The world with those of the values that are a world's."""
    changes: dict[str, Any] = {}
    for name in filter(is_of_world, values):
        key = parameter_named(name).name
        if not isinstance(world, Grid):
            raise InputError(f"Only a grid has {key}, and this world is a graph.")
        if key not in numbers_of(world):
            raise InputError(f"This world has no cell for {excerpt(key)}.")
        changes = with_key(changes, key, values[name])
    return revised(world, changes)


def without_numbers(values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the values that are not a world's."""
    return {name: value for name, value in values.items() if not is_of_world(name)}


def differing_numbers(worlds: Iterable[World]) -> list[dict[str, float]]:
    """For each world, its values of the parameters in which they are not all alike."""
    each = [numbers_of(world) for world in worlds]
    return [
        {
            name: value
            for name, value in own.items()
            if value is not None and any(other.get(name) != value for other in each)
        }
        for own in each
    ]


def texts_of(values: Mapping[str, float], symbols: bool = True) -> list[str]:
    return [parameter_named(name).text(value, symbols=symbols) for name, value in values.items()]


def labels_in(worlds: Sequence[World], each: Sequence[Settings], symbols: bool = True) -> list[str]:
    """For each agent, its method and whatever tells its settings and its world from the others."""
    if any(world != worlds[0] for world in worlds):
        # It follows from the world, so it is not what tells them apart.
        each = [settings.but(alpha_hold=None) for settings in each]
    pairs = zip(labels_for(each, symbols), differing_numbers(worlds), strict=True)
    return [", ".join([label, *texts_of(numbers, symbols)]) for label, numbers in pairs]
