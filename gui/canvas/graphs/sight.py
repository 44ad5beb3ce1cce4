"""What there is room to show of a graph, and where that is in pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.arrays import Integers
from engine.worlds.graph import Graph
from gui.canvas.graphs.fans import RADIUS, Branch, Spoke
from gui.canvas.graphs.layout import Layout, layout_of
from gui.canvas.graphs.placing import MOST_ACTIONS_DRAWN
from gui.canvas.projection import Projection
from gui.canvas.scene import Scene

_SPOKES_FROM, _MOST_BRANCHES, _PIXELS_A_BRANCH = 19, 200, 3000
"""All actions are drawn given so many pixels a unit, and so few branches in view."""
_REACH = 5
_MOST_IN_FOCUS = 3


@dataclass(frozen=True, eq=False)
class Sight:
    """One painting's view of a graph."""

    scene: Scene
    projection: Projection
    bounds: QRectF

    @property
    def graph(self) -> Graph:
        assert isinstance(self.scene.world, Graph)
        return self.scene.world

    @cached_property
    def layout(self) -> Layout:
        return self.scene.dragged or layout_of(self.graph)

    @property
    def size(self) -> float:
        return self.projection.size

    @property
    def radius(self) -> float:
        return RADIUS * self.size

    @property
    def dot_radius(self) -> float:
        return min(max(0.13 * self.size, 3.5), 9)

    def point(self, place: complex) -> QPointF:
        at = place - self.layout.corner
        return self.projection.point(at.imag, at.real)

    def place(self, point: QPointF) -> complex:
        down, across = self.projection.place(point)
        return complex(across, down) + self.layout.corner

    def spot(self, state: int, action: int | None) -> tuple[QPointF, float]:
        """The middle and the radius of an action's dot or, if it has none, of its state."""
        if action is not None and (state, action) in self.dots:
            return self.dots[state, action], self.dot_radius
        return self.centre(state), self.radius

    def centre(self, state: int) -> QPointF:
        return self.point(complex(self.layout.places[state]))

    def _within(self, margin: float) -> Integers:
        low, high = self.place(self.bounds.topLeft()), self.place(self.bounds.bottomRight())
        x, y = self.layout.places.real, self.layout.places.imag
        is_level = (y > low.imag - margin) & (y < high.imag + margin)
        return np.flatnonzero(is_level & (x > low.real - margin) & (x < high.real + margin))

    @cached_property
    def states(self) -> Integers:
        """Those in view."""
        return self._within(RADIUS)

    @cached_property
    def is_whole(self) -> bool:
        """Whether all actions are drawn, and not only those of the states in focus."""
        links = self.layout.links
        is_small = len(links.near) <= 12 and links.branch_counts.sum() <= 40
        if links.is_crowded or self.size < _SPOKES_FROM / (2 if is_small else 1):
            return False
        room = min(self.bounds.width() * self.bounds.height() / _PIXELS_A_BRANCH, _MOST_BRANCHES)
        return bool(is_small or links.branch_counts[self._within(2)].sum() <= room)

    def _in_focus(self) -> dict[int, tuple[int, ...] | None]:
        """The pinned state with all its actions or its best, and the one just updated."""
        scene, focus = self.scene, dict[int, tuple[int, ...] | None]()
        if scene.pinned is not None:
            focus[scene.pinned] = None
            if len(self.graph.action_names(scene.pinned)) > MOST_ACTIONS_DRAWN:
                best = scene.overlay.greedy[scene.pinned].nonzero()[0] if scene.overlay else [0]
                focus[scene.pinned] = tuple(map(int, best[:_MOST_IN_FOCUS]))
        if (update := scene.step.update) and update.action is not None:
            own = focus.get(update.state, ())
            focus[update.state] = own if own is None else tuple({*own, update.action})
        return focus

    @cached_property
    def spokes(self) -> list[Spoke]:
        if self.is_whole:
            return [s for state in self._within(_REACH).tolist() for s in self.layout.spokes(state)]
        return [s for each in self._in_focus().items() for s in self.layout.spokes(*each)]

    @cached_property
    def dots(self) -> dict[tuple[int, int], QPointF]:
        """By state and action, those that are drawn."""
        return {(s.state, s.action): self.point(s.dot) for s in self.spokes if s.dot is not None}

    @cached_property
    def starts(self) -> list[int]:
        """Those in view that are marked. Where an episode can start anywhere, none is."""
        graph = self.graph
        if len(graph.start) > 3 and len(graph.start) >= graph.state_count - len(
            graph.dynamics.terminal
        ):
            return []
        in_view = set(self.states.tolist()) if len(graph.start) > 3 else range(graph.state_count)
        return [state for state in map(graph.state_named, graph.start) if state in in_view][:100]

    def state_at(self, point: QPointF) -> int | None:
        return self.layout.state_at(self.place(point), 4 / self.size)

    def action_at(self, point: QPointF) -> tuple[int, int] | None:
        reach = self.dot_radius + 6
        return next(
            (k for k, at in self.dots.items() if (at - point).manhattanLength() < reach), None
        )

    def branch_at(self, point: QPointF) -> Branch | None:
        place, nearest, least = self.place(point), None, 7 / self.size
        for branch in (branch for spoke in self.spokes for branch in spoke.branches):
            if (distance := min(abs(branch.at(n / 40) - place) for n in range(41))) < least:
                nearest, least = branch, distance
        return nearest
