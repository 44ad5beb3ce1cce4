"""The world file's keys, and the way between them and a world."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from engine.arrays import Flags
from engine.errors import InputError, excerpt
from engine.files import layers
from engine.files.formats import NEWEST_FORMAT, format_needed
from engine.files.given import (
    MOST_SAVED_STEPS,
    InitialKeys,
    StepKeys,
    describe_initial,
    describe_steps,
    with_given,
)
from engine.settings.options import Settings
from engine.validation import AnyCase, Chance, Checked
from engine.worlds.coordinates import Coordinates
from engine.worlds.graph import (
    FURTHEST_PLACE,
    Dynamics,
    Graph,
    Name,
    Transition,
    check_transition_count,
    states_named,
)
from engine.worlds.grid import Grid, Rewards, Special
from engine.worlds.moves import Moves
from engine.worlds.world import World

PolicyKey = Annotated[Literal["painted", "learned"], AnyCase]


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _weighted(value: object) -> object:
    names = _listed(value)
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        return dict.fromkeys(names, 1 / max(len(set(names)), 1))
    if not isinstance(value, dict):
        raise ValueError("give a state's name in quotes, a list of names, or their chances.")
    return value


Names = Annotated[list[Name], BeforeValidator(_listed), Field(min_length=1)]
Coordinate = Annotated[float, Field(ge=-FURTHEST_PLACE, le=FURTHEST_PLACE)]
Pair = Annotated[list[Coordinate], Field(min_length=2, max_length=2)]


class _File(Checked):
    """The keys that every world file has."""

    format: int = Field(1, ge=1)
    name: str = Field("", max_length=200)
    learning: Settings = Field(default_factory=Settings)
    initial: InitialKeys = Field(default_factory=InitialKeys)
    steps: list[StepKeys] = Field(default_factory=list, alias="given", max_length=MOST_SAVED_STEPS)


class GridFile(_File):
    """The keys of a file with a map."""

    map: str
    wind: str = ""
    thin_walls: str = ""
    moves: Annotated[Moves, AnyCase] = "cardinal"
    slip: Chance = 0.0
    gusts: bool = False
    wind_chance: Chance = 1.0
    coordinates: Annotated[Literal["row-column", "x-y"], AnyCase] = "row-column"
    count_from: Literal[0, 1] = 0
    rewards: Rewards = Field(default_factory=Rewards)
    cells: dict[str, Special] = Field(default_factory=dict)
    policies: dict[PolicyKey, str] = Field(default_factory=dict)

    def world(self, source: str) -> Grid:
        cells = layers.read_map(self.map, self.cells)
        shape = len(cells), cells.shape[1]
        for letter, special in self.cells.items():
            if special.to and special.kind != "jump":
                raise InputError(f'cells.{letter}.to needs kind = "jump".')
        return Grid(
            name=self.name,
            learning=self.learning,
            source=source,
            cells=cells,
            wind=layers.read_wind(self.wind, shape),
            thin_walls=layers.read_thin_walls(self.thin_walls, shape),
            specials={layers.special_id(letter): cell for letter, cell in self.cells.items()},
            moves=self.moves,
            slip=self.slip,
            gusts=self.gusts,
            wind_chance=self.wind_chance,
            rewards=self.rewards,
            coordinates=Coordinates(self.coordinates == "x-y", self.count_from),
            policies={
                name: layers.read_arrows(f"policies.{name}", text, shape)
                for name, text in self.policies.items()
            },
        )


class GraphFile(_File):
    """The keys of a file with a list of transitions."""

    start: Annotated[dict[Name, Chance], BeforeValidator(_weighted)] = Field(default_factory=dict)
    states: Annotated[list[Name], BeforeValidator(_listed)] = Field(default_factory=list)
    terminal: Annotated[list[Name], BeforeValidator(_listed)] = Field(default_factory=list)
    transitions: list[Transition] = Field(default_factory=list)
    places: dict[Name, Pair] = Field(default_factory=dict)
    policies: dict[PolicyKey, dict[str, Names]] = Field(default_factory=dict)

    def world(self, source: str) -> Graph:
        dynamics = Dynamics.of(self.transitions, self.terminal, self.states, self.start)
        bare = Graph(name=self.name, learning=self.learning, start=self.start, dynamics=dynamics)
        if not dynamics.states:
            raise InputError("It has no map, and no transitions.")
        given = {bare.state_named(name): (x, y) for name, (x, y) in self.places.items()}
        return replace(
            bare,
            places=tuple(map(given.get, range(bare.state_count))) if given else (),
            policies={k: _read_choices(bare, k, v) for k, v in self.policies.items()},
            source=source,
        )


def _read_choices(graph: Graph, name: str, chosen: Mapping[str, list[str]]) -> Flags:
    greedy = np.zeros((graph.state_count, graph.dynamics.width), bool)
    for state, actions in chosen.items():
        for action in actions:
            if action not in graph.choices.get(state, ()):
                raise InputError(
                    f"policies.{name}: {excerpt(state)} has no action {excerpt(action)}."
                )
            greedy[graph.state_named(state), list(graph.choices[state]).index(action)] = True
    return greedy


def world_from(data: Mapping[str, Any], source: str = "") -> World:
    keys = {key.lower(): value for key, value in data.items()}
    version, transitions = keys.get("format", 1), keys.get("transitions", ())
    if isinstance(version, int) and version > NEWEST_FORMAT:
        raise InputError(
            f"It has format {excerpt(version)}, and this TD Lab reads up to format {NEWEST_FORMAT}. "
            "Get a newer TD Lab to open it."
        )
    check_transition_count(len(transitions) if isinstance(transitions, list) else 0)
    is_graph = "map" not in keys and not keys.keys().isdisjoint(("start", "states", "transitions"))
    file = (GraphFile if is_graph else GridFile).check(data)
    return with_given(file.world(source), file.initial, file.steps)


def _describe_grid(grid: Grid) -> dict[str, Any]:
    return {
        "moves": grid.moves != "cardinal" and grid.moves,
        "slip": grid.slip,
        "gusts": grid.gusts,
        "coordinates": grid.coordinates.is_xy and "x-y",
        "count_from": grid.coordinates.first,
        "map": layers.write_map(grid.cells),
        "wind": grid.wind.any() and layers.write_wind(grid.wind),
        "thin_walls": grid.thin_walls.any() and layers.write_thin_walls(grid.thin_walls),
        "rewards": grid.rewards.given,
        "cells": {chr(key): special.given for key, special in grid.specials.items()},
        "policies": {k: layers.write_arrows(v, grid.shape) for k, v in grid.policies.items()},
    }


def _listed_start(start: Mapping[str, float]) -> object:
    names = list(start)
    if start != _weighted(names):
        return dict(start)
    return names[0] if len(names) == 1 else names


def _describe_graph(graph: Graph) -> dict[str, Any]:
    def choices(greedy: Flags) -> dict[str, list[str]]:
        rows = zip(graph.choices.items(), greedy.tolist(), strict=True)
        return {state: [*compress(actions, row)] for (state, actions), row in rows if any(row)}

    dynamics, places = graph.dynamics, zip(graph.states, graph.places, strict=False)
    terminal = [state for state in graph.states if state in dynamics.terminal]
    implied = states_named(dynamics.transitions, terminal, (), graph.start)
    return {
        "start": _listed_start(graph.start),
        "states": list(graph.states) if implied != graph.states or not dynamics.transitions else [],
        "terminal": terminal,
        "policies": {name: choices(greedy) for name, greedy in graph.policies.items()},
        "transitions": [transition.given for transition in dynamics.transitions],
        "places": {state: list(place) for state, place in places if place},
    }


def describe(world: World) -> dict[str, Any]:
    """A world as the plain data of its file, without what is at its default."""
    own = _describe_grid(world) if isinstance(world, Grid) else _describe_graph(world)
    data = {"name": world.name, **own, "learning": world.learning.given}
    data |= {"initial": describe_initial(world), "given": describe_steps(world)}
    stated = {key: value for key, value in data.items() if value}
    if isinstance(world, Grid) and world.wind_chance < 1:
        stated["wind_chance"] = world.wind_chance
    return {"format": format_needed(stated), **stated}
