"""The numbers that can be laid over a world. Each is worked out only if it comes to be drawn."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from engine.arrays import Flags, Floats
from engine.exact.solution import best_actions, padded
from engine.exact.truth import Truth
from engine.methods.common.beliefs import Beliefs, beliefs_of
from engine.methods.common.learned import Table
from engine.methods.common.method import Method
from engine.runs.state import ValueTables


class Layer(Enum):
    """Which numbers a world's cells show."""

    ESTIMATE = "Estimates"
    TRUE = "True values"
    ERROR = "Error"
    VISITS = "Visits"
    MODEL = "Model"
    TABLES = "Both tables"
    """Of a method that learns several, each in a world of its own."""


AnyLayer = Layer | Table
"""A method's own tables are layers too."""


def layers_of(*methods: Method) -> dict[AnyLayer, str]:
    """Those that any of the methods has, with their titles."""
    layers: dict[AnyLayer, str] = {
        layer: layer.value for layer in Layer if layer not in (Layer.TABLES, Layer.MODEL)
    }
    for method in methods:
        if method.estimates:
            layers[Layer.TABLES] = Layer.TABLES.value
        if method.learns_model:
            layers[Layer.MODEL] = Layer.MODEL.value
        layers.update((table, table.title) for table in (*method.estimates, *method.overlays))
    return layers


def layers_drawn(method: Method, layer: AnyLayer) -> tuple[AnyLayer, ...]:
    """One for each picture of the world that this choice of layer comes to."""
    return method.estimates if layer is Layer.TABLES and method.estimates else (layer,)


@dataclass(frozen=True, eq=False)
class Overlay:
    """The estimates. Each other layer replaces what it must."""

    layer: AnyLayer
    tables: ValueTables

    @property
    def title(self) -> str:
        return "max Q" if self.tables.method.learns_q else "V"

    @property
    def values(self) -> Floats:
        """By state."""
        return self.tables.values

    @cached_property
    def known(self) -> Flags:
        """The states whose value says something."""
        return np.asarray(self.tables.method.known(self.tables) | self.tables.preset.any(axis=1))

    @property
    def by_action(self) -> Floats | None:
        """The same quantity for each action, where there is one."""
        return self.q

    @property
    def untouched(self) -> float | None:
        """The number that stands wherever nothing has happened yet, if there is one."""
        return float(self.tables.settings.initial)

    @cached_property
    def changed(self) -> Flags:
        """The states whose value is not the one that they began with."""
        return (
            self.known if self.untouched is None else self.known & (self.values != self.untouched)
        )

    @cached_property
    def changed_actions(self) -> Flags:
        """States by actions: the same."""
        if self.untouched is None or self.by_action is None:
            return self.tried
        if self.tables.method.looks_ahead:
            return self.tried & self.changed[:, None]
        return np.asarray(self.tried & (self.by_action != self.untouched))

    @property
    def followed(self) -> Flags | None:
        """The actions of the policy that is being evaluated, if there is one."""
        return self.tables.preferred if self.tables.method.follows_policy else None

    @property
    def q(self) -> Floats:
        """What the arrows show, as are the next two."""
        return self.tables.q

    @property
    def greedy(self) -> Flags:
        return self.tables.greedy

    @property
    def tried(self) -> Flags:
        return self.tables.tried

    @property
    def beliefs(self) -> Beliefs | None:
        """Those of a learned model, if that is drawn in place of any numbers."""
        return None


class _Model(Overlay):
    """What a planning method has learned of the world."""

    title = "Learned model"

    @cached_property
    def beliefs(self) -> Beliefs:
        return beliefs_of(self.tables)

    @cached_property
    def known(self) -> Flags:
        return np.zeros(self.tables.mdp.state_count, bool)

    @property
    def by_action(self) -> Floats | None:
        return None

    @property
    def tried(self) -> Flags:
        return np.zeros_like(self.tables.mdp.available)


class _Visits(Overlay):
    """How often each state has been visited."""

    title = "Visits"

    @property
    def untouched(self) -> float | None:
        return None

    @cached_property
    def values(self) -> Floats:
        return self.tables.visits.astype(float)

    @cached_property
    def known(self) -> Flags:
        return self.values > 0

    @cached_property
    def by_action(self) -> Floats | None:
        return self.tables.updates.astype(float) if self.tables.method.learns_q else None


@dataclass(frozen=True, eq=False)
class _Own(Overlay):
    """One of the method's own tables."""

    table: Table

    @property
    def title(self) -> str:
        return f"max {self.table.symbol}"

    @property
    def untouched(self) -> float | None:
        return super().untouched if self.table in self.tables.method.estimates else 0.0

    @cached_property
    def values(self) -> Floats:
        return np.asarray(self.q.max(axis=1))

    @cached_property
    def q(self) -> Floats:
        return padded(self.tables.mdp, self._numbers)

    @cached_property
    def _numbers(self) -> Floats:
        table = self.table
        return (
            table.worked_out(self.tables)
            if table.worked_out
            else self.tables.by_action(table.field)
        )

    @cached_property
    def greedy(self) -> Flags:
        return best_actions(self.tables.mdp, self.q)

    @cached_property
    def tried(self) -> Flags:
        estimates = self.tables.method.estimates
        if self.table not in estimates:
            return np.asarray(self._numbers != 0)
        return self.tables.by_action("updates")[:, estimates.index(self.table)] > 0


@dataclass(frozen=True, eq=False)
class _OwnByState(Overlay):
    """The same, of a method that learns V."""

    table: Table

    @property
    def title(self) -> str:
        return self.table.symbol

    @property
    def untouched(self) -> float | None:
        return 0.0

    @cached_property
    def values(self) -> Floats:
        return self.tables.by_action(self.table.field)[:, 0]

    @property
    def by_action(self) -> Floats | None:
        return None


@dataclass(frozen=True, eq=False)
class _Gap(Overlay):
    """The estimates less the true values."""

    truth: Truth

    @property
    def untouched(self) -> float | None:
        return None

    @property
    def title(self) -> str:
        return "Error"

    @cached_property
    def values(self) -> Floats:
        return self.tables.values - self.truth.values

    @cached_property
    def known(self) -> Flags:
        return self.tables.mdp.live & self.truth.solution.mdp.live

    @cached_property
    def by_action(self) -> Floats | None:
        with np.errstate(invalid="ignore"):
            return self.q - self.truth.solution.q


class _True(_Gap):
    """The true values."""

    @property
    def title(self) -> str:
        return "True max Q" if self.truth.of_actions else "True V"

    @cached_property
    def values(self) -> Floats:
        return self.truth.values

    @cached_property
    def by_action(self) -> Floats | None:
        return self.q

    @property
    def q(self) -> Floats:
        return self.truth.solution.q

    @property
    def greedy(self) -> Flags:
        return self.truth.solution.greedy

    @property
    def tried(self) -> Flags:
        return self.tables.mdp.available


def overlay_of(tables: ValueTables, truth: Truth | None, layer: AnyLayer) -> Overlay:
    """The estimates stand in for a layer that cannot be had."""
    if layer is Layer.VISITS:
        return _Visits(layer, tables)
    if layer is Layer.MODEL and tables.method.learns_model:
        return _Model(layer, tables)
    if isinstance(layer, Table) and layer in layers_of(tables.method):
        return (_Own if tables.method.learns_q else _OwnByState)(layer, tables, layer)
    if truth and layer in (Layer.TRUE, Layer.ERROR):
        return (_True if layer is Layer.TRUE else _Gap)(layer, tables, truth)
    return Overlay(Layer.ESTIMATE, tables)
