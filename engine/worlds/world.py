"""Either kind of world, and the way from it to its table."""

from dataclasses import replace
from functools import lru_cache

from engine.errors import InputError
from engine.mdp.table import Mdp
from engine.settings.options import Settings
from engine.worlds.coordinates import Coordinates
from engine.worlds.graph import Graph, compile_graph
from engine.worlds.grid import Grid
from engine.worlds.movement import compile_grid

World = Grid | Graph

_NO_SETTINGS = Settings()


def compile_world(world: World) -> Mdp:
    """The table of a world. The last few are remembered, as the run and the solver share them."""
    if world.problem:
        raise InputError(world.problem)
    bare = replace(
        world,
        name="",
        learning=_NO_SETTINGS,
        policies={},
        source="",
        initial_values={},
        episodes=None,
    )
    if isinstance(bare, Graph):
        return _compile(replace(bare, places=()))
    return _compile(replace(bare, coordinates=Coordinates()))


@lru_cache(maxsize=3)
def _compile(world: World) -> Mdp:
    return compile_grid(world) if isinstance(world, Grid) else compile_graph(world)
