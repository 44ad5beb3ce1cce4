"""What is pointed out on top of a world: routes, the terms of an update, and the agent."""

from collections.abc import Callable

import numpy as np
import pyqtgraph
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from engine.arrays import Flags
from engine.core.records import MOVING, Record
from engine.mdp.routes import Ending, Route, likeliest_route
from engine.mdp.table import Happened
from engine.notation.symbols import Role
from engine.wording import signed
from engine.worlds.grid import Grid, Kind
from engine.worlds.moves import DIRECTIONS
from gui.canvas import shapes
from gui.canvas.projection import Projection
from gui.canvas.scene import Scene
from gui.canvas.sprites import Stamper
from gui.theme import LIGHT, Theme, faded

Locator = Callable[[int], QPointF]
_TRAIL = 60
_SMOOTH_UP_TO = 400
_TAGS = {
    Happened.FELL: "fall",
    Happened.BUMPED: "bump",
    Happened.SLIPPED: "slip",
    Happened.GUST: "gust",
    Happened.LULL: "lull",
    Happened.JUMPED: "jump",
}


def tag(painter: QPainter, text: str, at: QPointF, colour: QColor | str) -> None:
    """A word on a plate, standing on a point."""
    metrics = painter.fontMetrics()
    plate = QRectF(0, 0, metrics.horizontalAdvance(text) + 10, metrics.height() + 2)
    plate.moveCenter(at - QPointF(0, plate.height() / 2))
    plate.moveTop(max(plate.top(), 0))
    outline = QPainterPath()
    outline.addRoundedRect(plate, 5, 5)
    painter.fillPath(outline, QColor(colour))
    painter.setPen(shapes.CHALK)
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def _route(
    painter: QPainter, projection: Projection, grid: Grid, route: Route, colour: str, offset: float
) -> None:
    """It runs beside the cells' middles, where it would cover the numbers."""
    rows, columns = np.divmod(route.states, grid.shape[1])
    x = projection.left + (columns + offset) * projection.size
    y = projection.top + (rows + offset) * projection.size
    line, width = pyqtgraph.arrayToQPath(x, y), min(max(projection.size / 18, 1), 4)
    if len(x) > _SMOOTH_UP_TO:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.strokePath(line, shapes.pen(colour, 0))
        painter.restore()
    elif len(set(route.states)) > 1:
        shapes.haloed(painter, line, colour, width)
        shapes.arrowhead(painter, line, 3 * width + 3, colour)
    if route.ending is not Ending.ENDS:
        end = line.currentPosition()
        shapes.haloed(
            painter, shapes.disc(max(projection.size / 7, 3), end.x(), end.y()), colour, width
        )
        tag(painter, route.ending.value, end - QPointF(0, projection.size / 6), colour)


def _flag_cells(
    painter: QPainter,
    stamper: Stamper,
    projection: Projection,
    area: QRectF,
    grid: Grid,
    cells: Flags,
    name: str,
) -> None:
    def draw(painter: QPainter, key: int) -> None:
        if name == "unreachable":
            painter.fillRect(shapes.CELL, faded("#808080", 0.45))
            painter.strokePath(
                shapes.path([(-0.42, 0.42), (0.42, -0.42)]),
                shapes.pen(faded(shapes.INK, 0.6), 0.05),
            )
        else:
            corner = shapes.path([(0.48, 0.1), (0.48, 0.48), (0.1, 0.48)], True)
            painter.fillPath(corner, QColor("#e5252a"))
            painter.strokePath(corner, shapes.pen(shapes.CHALK, 0.025))

    box = projection.visible(area, grid.shape)
    keys = cells.reshape(grid.shape)[box.slices].astype(int) - 1
    stamper.stamp(painter, projection, name, draw, keys, projection.centres(box))


def _painted_policy(
    painter: QPainter, stamper: Stamper, projection: Projection, area: QRectF, grid: Grid
) -> None:
    def draw(painter: QPainter, key: int) -> None:
        for action, direction in enumerate(DIRECTIONS):
            if key >> action & 1:
                shape = shapes.arrow(direction, 0.2, 0.48, 1.35)
                painter.strokePath(shape, shapes.pen(shapes.CHALK, 0.05))
                painter.fillPath(shape, QColor(shapes.POLICY))

    # An arrow is not followed in an exit or a wall, nor where the world lacks that move.
    moves, box = np.array(grid.policy_columns), projection.visible(area, grid.shape)
    sets = (grid.policies["painted"][:, moves] @ (1 << moves)).reshape(grid.shape)
    sets = (sets * (grid.standable & (grid.kinds != Kind.EXIT)))[box.slices]
    stamper.stamp(
        painter, projection, "painted", draw, np.where(sets, sets, -1), projection.centres(box)
    )


def paint_findings(
    painter: QPainter, stamper: Stamper, projection: Projection, area: QRectF, scene: Scene
) -> None:
    grid = scene.world
    options = scene.options
    truth = scene.truth
    overlay = scene.overlay
    assert isinstance(grid, Grid)
    if scene.painted and "painted" in grid.policies:
        _painted_policy(painter, stamper, projection, area, grid)
    if truth and options.optimal_route:
        mdp = truth.optimal.mdp
        _flag_cells(
            painter, stamper, projection, area, grid, scene.live & ~mdp.reachable, "unreachable"
        )
        if truth.optimal.start_value is not None:
            _route(painter, projection, grid, truth.route, "#0a8f4f", 0.27)
    if truth and overlay and options.not_optimal:
        _flag_cells(
            painter,
            stamper,
            projection,
            area,
            grid,
            truth.not_yet_optimal(overlay.greedy),
            "not optimal",
        )
    if scene.run_state and overlay and options.greedy_path and overlay.known.any():
        _route(
            painter,
            projection,
            grid,
            likeliest_route(scene.run_state.mdp, overlay.greedy),
            "#d81b74",
            0.73,
        )


def paint_highlights(
    painter: QPainter, projection: Projection, scene: Scene, locate: Locator, theme: Theme
) -> None:
    """Frames that share a cell nest, so that each can be seen."""
    size, world = projection.size, scene.world
    width = min(max(size / 16, 1.5), 4)
    depth: dict[int, int] = {}
    marks = [(theme.of_role(h.role), h.state, h.actions) for h in scene.highlights]
    if scene.pinned is not None:
        marks.append((QColor(theme.text), scene.pinned, ()))
    for colour, state, actions in marks:
        depth[state] = depth.get(state, -1) + 1
        half, centre = max(size / 2 - width * (0.5 + 1.2 * depth[state]), 2), locate(state)
        frame = QPainterPath()
        rounding = size / 12 if isinstance(world, Grid) else half
        frame.addRoundedRect(
            QRectF(centre - QPointF(half, half), centre + QPointF(half, half)), rounding, rounding
        )
        painter.strokePath(frame, shapes.pen(theme.paper, width + 1.5))
        painter.strokePath(
            frame,
            shapes.pen(
                colour,
                width,
                Qt.PenStyle.DotLine
                if state == scene.pinned and colour == QColor(theme.text)
                else Qt.PenStyle.SolidLine,
            ),
        )
        if not isinstance(world, Grid) or world.kinds.flat[state] == Kind.EXIT:
            continue
        if size >= 22 and not scene.options.wedges:
            painter.save()
            painter.translate(centre)
            painter.scale(size, size)
            for action in actions:
                shape = shapes.arrow(world.directions[action], 0.2, 0.47, 1.1)
                painter.strokePath(shape, shapes.pen(theme.paper, 0.05))
                painter.fillPath(shape, colour)
            painter.restore()


def _way(scene: Scene, record: Record, locate: Locator, glide: float) -> tuple[QPointF, float]:
    """Where the agent is on its last move, and how large. A move that is turned aside curves."""
    start, end, world = locate(int(record.state)), locate(int(record.landing)), scene.world
    aim = (start + end) / 2
    if isinstance(world, Grid):
        direction, unit = world.directions[record.action], (locate(1) - locate(0)).manhattanLength()
        if record.happened & (Happened.BUMPED | Happened.SLIPPED | Happened.BLOWN):
            aim = start + QPointF(direction.right, direction.down) * unit * 0.8
    size = 1.0
    if record.happened & Happened.FELL.value:
        if glide > 0.8:
            return locate(int(record.next_state)), 5 * (glide - 0.8)
        size, glide = min(1.0, (0.8 - glide) / 0.3), min(glide / 0.5, 1.0)
    t = glide * glide * (3 - 2 * glide)
    return start * (1 - t) ** 2 + aim * (2 * t * (1 - t)) + end * t**2, size


def paint_agent(
    painter: QPainter, projection: Projection, scene: Scene, locate: Locator, glide: float
) -> None:
    run_state = scene.run_state
    if run_state is None or not scene.options.agent or run_state.method.sweeps:
        return
    trail, size = run_state.trail[-_TRAIL:], projection.size
    on_grid = isinstance(scene.world, Grid)
    # It keeps to one side of a cell that is large enough to hold a number.
    aside = QPointF(0.27, 0.27) * size if size >= 44 else QPointF()

    aside = aside if on_grid else QPointF(0.36, -0.36) * size

    def spot(state: int) -> QPointF:
        return locate(state) + aside

    where, scale = spot(int(run_state.status.state)), 1.0
    record = run_state.record
    if len(trail) and record is not None:
        where, scale = _way(scene, trail[-1], spot, glide if record.kind in MOVING else 1.0)
    moves = (
        list(zip(trail["state"].tolist(), trail["landing"].tolist(), strict=True))
        if on_grid
        else []
    )
    lines = [QLineF(spot(state), spot(landing)) for state, landing in reversed(moves)][glide < 1 :]
    for age in range(0, len(lines), _TRAIL // 6):
        colour = faded(shapes.AGENT, 0.85 * (1 - age / _TRAIL) ** 2)
        painter.setPen(shapes.pen(colour, min(max(size / 20, 1), 3)))
        painter.drawLines(lines[age : age + _TRAIL // 6])
    radius = max(size * (0.13 if size >= 44 else 0.27), 3)
    shapes.agent(painter, where, radius * max(scale, 0.05))
    if scene.slow and glide > 0.3 and record is not None and record.kind in MOVING and on_grid:
        words = [word for what, word in _TAGS.items() if record.happened & what.value]
        if record.happened == Happened.JUMPED | Happened.ENDED:
            words = ["exit"]
        if not words and record.happened & Happened.BLOWN.value:
            words = ["wind"]
        if words:
            text = f"{', '.join(words)}  {signed(record.reward)}"
            tag(
                painter,
                text,
                locate(int(record.landing)) - QPointF(0, size / 2),
                LIGHT.roles[Role.REWARD],
            )
