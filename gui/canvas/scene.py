"""Everything that one picture of a world shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.arrays import Flags, Floats, Integers
from engine.charts.overlays import AnyLayer, Layer, Overlay, layers_drawn, overlay_of
from engine.exact.truth import Truth
from engine.mdp.routes import Route, likeliest_routes
from engine.methods.common.beliefs import Beliefs
from engine.methods.common.learned import Table
from engine.notation.symbols import Role
from engine.runs.state import RunState
from engine.worlds.grid import Grid
from engine.worlds.world import World
from gui.canvas.colours import Scale
from gui.canvas.graphs.layout import Layout
from gui.canvas.step_marks import StepMarks

MOST_DETAILED_CELLS = 2600
"""With more in view, a cell shows only its greedy actions."""


@dataclass(frozen=True)
class Options:
    """What the user has chosen to have drawn."""

    layer: AnyLayer = Layer.ESTIMATE
    wedges: bool = False
    numbers: bool = True
    agent: bool = True
    look_ahead: bool = False
    """For prediction: arrows for the actions that are greedy about V, in place of the policy's."""
    greedy_path: bool = False
    not_optimal: bool = False
    optimal_route: bool = False
    """And the cells that cannot be reached."""


@dataclass(frozen=True, eq=False)
class Scene:
    """A world with a run's values, and the marks to put on it."""

    world: World
    """It may be a stroke ahead of the run's, but has the same states and actions."""
    run_state: RunState | None = None
    truth: Truth | None = None
    options: Options = field(default_factory=Options)
    step: StepMarks = field(default_factory=StepMarks)
    pinned: int | None = None
    painted: bool = False
    """Whether to show the painted policy."""
    dragged: Layout | None = None
    """A graph's layout while one of its states is being dragged."""
    title: str = ""
    peers: Sequence["Scene"] = ()
    """Those that it shares its colour scale with, itself among them."""

    @cached_property
    def overlay(self) -> Overlay | None:
        return (
            overlay_of(self.run_state, self.truth, self.options.layer) if self.run_state else None
        )

    @cached_property
    def live(self) -> Flags:
        """The states that get arrows."""
        live = self.run_state.mdp.live if self.run_state else np.zeros(self.world.state_count, bool)
        return live & self.world.standable.ravel() if isinstance(self.world, Grid) else live

    @cached_property
    def coloured(self) -> Flags:
        overlay = self.overlay
        return self.live & overlay.changed & np.isfinite(overlay.values) if overlay else self.live

    @property
    def followed(self) -> Flags | None:
        """The policy that the arrows show, if it is not the greedy one."""
        return self.overlay.followed if self.overlay and not self.options.look_ahead else None

    @property
    def beliefs(self) -> Beliefs | None:
        """Those of the learned model, if that is on show."""
        return self.overlay.beliefs if self.overlay else None

    @property
    def shows_agent(self) -> bool:
        return bool(self.run_state and self.options.agent and not self.run_state.method.sweeps)

    @cached_property
    def greedy_routes(self) -> list[Route]:
        run_state, overlay = self.run_state, self.overlay
        if run_state and overlay and self.options.greedy_path and overlay.known.any():
            return likeliest_routes(run_state.mdp, overlay.greedy)
        return []

    @property
    def optimal_routes(self) -> list[Route]:
        truth = self.truth
        has_any = truth and self.options.optimal_route and truth.optimal.start_value is not None
        return truth.routes if truth and has_any else []

    @cached_property
    def _coloured_values(self) -> tuple[Floats, Floats]:
        """Those that the scale must span, and those of the arrows, which it may."""
        overlay, nothing = self.overlay, np.zeros(0)
        if overlay is None:
            return nothing, nothing
        values, wedges = overlay.values[self.coloured], self.options.wedges
        is_large = self.world.state_count > MOST_DETAILED_CELLS and values.size
        if not wedges and (is_large or self.followed is not None):
            return values, nothing
        if overlay.by_action is None:
            return values, nothing
        by_action = overlay.by_action[self.live[:, None] & overlay.changed_actions]
        if not isinstance(self.world, Grid):  # Its dots are to be told apart by their colours.
            return np.append(values, by_action[np.isfinite(by_action)]), nothing
        return (by_action, nothing) if wedges else (values, by_action)

    @cached_property
    def scale(self) -> Scale | None:
        """None until something has a colour."""
        if self.overlay is None:
            return None
        each = (scene._coloured_values for scene in self.peers or [self])
        values, others = map(np.concatenate, zip(*each, strict=True))
        return Scale.fitting(self.overlay.layer, values, others, self.overlay.untouched or 0.0)

    def colours(self, plain: Integers) -> Integers:
        """ARGB by state: the value's colour, or else this one."""
        if self.overlay is None or self.scale is None:
            return plain
        colours = self.scale.table.take(self.scale.levels(self.overlay.values), mode="clip")
        return np.where(self.coloured, colours, plain)

    @property
    def quantity(self) -> AnyLayer | None:
        """What its colours measure. Estimates, true values and a method's several tables are one."""
        if self.overlay is None:
            return None
        layer = self.overlay.layer
        is_value = layer is Layer.TRUE or layer in self.overlay.tables.method.estimates
        return Layer.ESTIMATE if is_value else layer


def _of_one_table(scene: Scene, layer: AnyLayer) -> Scene:
    """An update is marked only where its numbers are on show."""
    scene = replace(scene, options=replace(scene.options, layer=layer))
    run_state, overlay, update = scene.run_state, scene.overlay, scene.step.update
    if scene.beliefs:
        return replace(scene, step=StepMarks(event=scene.step.event, thought=scene.step.thought))
    if not (run_state and overlay and update):
        return scene
    own = run_state.method.estimates[update.table : update.table + 1]
    if overlay.layer is Layer.ESTIMATE or overlay.layer in own:
        return scene
    highlights = [h for h in scene.step.highlights if h.role is not Role.OLD]
    return replace(scene, step=scene.step._replace(update=None, highlights=highlights))


def shown_together(*scenes: Scene) -> list[Scene]:
    """A picture for each table that is asked for, all on one colour scale."""
    pictures = []
    for scene in scenes:
        wanted = scene.options.layer
        layers = layers_drawn(scene.run_state.method, wanted) if scene.run_state else (wanted,)
        for layer in layers:
            picture = _of_one_table(scene, layer)
            if len(layers) > 1 and isinstance(layer, Table):
                picture = replace(
                    picture, title=": ".join(filter(None, [scene.title, layer.title]))
                )
            pictures.append(picture)
    if len(pictures) == 1:
        return pictures
    return [
        replace(picture, peers=[other for other in pictures if other.quantity == picture.quantity])
        for picture in pictures
    ]
