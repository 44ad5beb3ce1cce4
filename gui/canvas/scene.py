"""Everything that one picture of a world shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from engine.arrays import Flags, Floats, Integers
from engine.charts.overlays import AnyLayer, Layer, Overlay, overlay_of
from engine.exact.truth import Truth
from engine.methods.common.working import Highlight
from engine.runs.state import RunState
from engine.worlds.grid import Grid
from engine.worlds.world import World
from gui.canvas.colours import Scale

ARROW_LEVELS = 8


@dataclass(frozen=True)
class Options:
    """What the user has chosen to have drawn."""

    layer: AnyLayer = Layer.ESTIMATE
    wedges: bool = False
    numbers: bool = True
    agent: bool = True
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
    highlights: Sequence[Highlight] = ()
    slow: bool = True
    """Whether there is time to see what happened on the last move."""
    pinned: int | None = None
    painted: bool = False
    """Whether to show the painted policy."""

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
        return self.live & overlay.known & np.isfinite(overlay.values) if overlay else self.live

    @cached_property
    def scale(self) -> Scale | None:
        overlay = self.overlay
        if overlay is None or not self.coloured.any():
            return None
        if self.options.wedges and overlay.by_action is not None:
            shown = overlay.by_action[self.coloured[:, None] & overlay.tried]
            return Scale.fitting(overlay.layer, shown)
        return Scale.fitting(overlay.layer, overlay.values[self.coloured])

    def colours(self, plain: Integers) -> Integers:
        """ARGB by state: the value's colour, or else this one."""
        if self.overlay is None or self.scale is None:
            return plain
        return np.where(
            self.coloured, self.scale.table[self.scale.levels(self.overlay.values)], plain
        )


def arrow_levels(q: Floats, greedy: Flags) -> Integers:
    """How long each arrow is, up to ARROW_LEVELS for the greedy ones.

    A gap is measured against the cell's second largest, so that one fall does not flatten the rest.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        gaps = np.nan_to_num(q.max(axis=-1, keepdims=True) - q, nan=0.0, posinf=1e300)
        ranked = np.sort(gaps, axis=-1)[..., -2:]
        typical = np.where(ranked[..., :1] > 0, ranked[..., :1], ranked[..., -1:])
        levels = np.nan_to_num(typical / (typical + 1.5 * gaps)) * (ARROW_LEVELS - 1)
    return np.where(greedy, ARROW_LEVELS, levels.astype(np.int16))
