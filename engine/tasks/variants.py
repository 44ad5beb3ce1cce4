"""The forms in which the loop is compiled, and the records that each works on."""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.arrays import Byte, layout
from engine.core.action_sets import sets_needed
from engine.core.state import GRAPH_WIDTH, Row, Status
from engine.methods.common.method import Method
from engine.worlds.grid import Grid
from engine.worlds.world import World


class Variant(NamedTuple):
    """A method and a number of actions, for which the loop is compiled once."""

    method: Method
    width: int
    """The number of actions that a row has room for."""

    @property
    def name(self) -> str:
        """The same for methods that differ in their settings alone."""
        algorithm = self.method.algorithm
        hooks = algorithm.step, algorithm.end_episode, algorithm.late_update
        module = algorithm.step.__module__.rpartition(".")[2]
        kind = "q" if algorithm.learns_q else "v"
        return "_".join([module, *(hook.__name__ for hook in hooks), kind, str(self.width)])


def variant_for(method: Method, world: World) -> Variant:
    width = len(world.policy_columns)
    if not isinstance(world, Grid):
        # Graphs share a few widths, so that a new one seldom means compiling.
        width = max(GRAPH_WIDTH, 1 << (width - 1).bit_length())
    return Variant(method, width)


class Layouts(NamedTuple):
    """The records of a variant, with the fields that its method adds."""

    status: np.dtype[np.void]
    row: np.dtype[np.void]
    entry: np.dtype[np.void]


class _NoEntry:
    """For a method that keeps no list."""

    unused: Byte


@cache
def layouts_of(variant: Variant) -> Layouts:
    method, width = variant
    updates = max(len(method.estimates), 1), width if method.learns_q else 1
    return Layouts(
        layout(Status, *method.status_fields),
        layout(Row, *method.row_fields, width=width, greedy=(sets_needed(width),), updates=updates),
        layout(*method.entry_fields or (_NoEntry,)),
    )
