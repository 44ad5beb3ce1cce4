"""Several worlds in one picture."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from engine.charts.chart import Pictured
from gui.canvas.colours import bar_width
from gui.canvas.painting import extent, paint_scene, world_area
from gui.canvas.projection import Projection
from gui.canvas.scene import Options, Scene
from gui.canvas.sprites import SpriteStamper
from gui.theme import Theme


def best_columns(count: int, shape: tuple[float, float], width: float, height: float) -> int:
    """The number of columns in which that many worlds come out largest."""

    def cell_size(columns: int) -> float:
        return min(
            (width / columns - 70) / shape[1], (height / -(-count // columns) - 30) / shape[0]
        )

    return max(range(1, count + 1), key=cell_size)


def paint_pictures(
    painter: QPainter,
    area: QRectF,
    pictures: Sequence[Pictured],
    theme: Theme,
    on_screen: bool = False,
) -> None:
    if not pictures:
        return
    columns = best_columns(
        len(pictures), extent(pictures[0].run_state.world), area.width(), area.height()
    )
    width, height = area.width() / columns, area.height() / -(-len(pictures) // columns)
    line, bar = painter.fontMetrics().height() + 2, bar_width(painter.fontMetrics())
    for number, (label, run_state) in enumerate(pictures):
        down, across = divmod(number, columns)
        frame = QRectF(
            area.left() + across * width, area.top() + down * height + line, width, height - line
        )
        projection = Projection.fitting(
            *extent(run_state.world), world_area(frame, bar), painter.device().devicePixelRatioF()
        )
        routed = (
            run_state.mdp.can_end
            and run_state.clock.episodes > 1
            and not run_state.method.follows_policy
        )
        scene = Scene(run_state.world, run_state, options=Options(agent=False, greedy_path=routed))
        paint_scene(
            painter, frame, scene, theme, projection, SpriteStamper() if on_screen else None
        )
        painter.setPen(QColor(theme.text))
        title = QRectF(frame.left(), max(projection.top - 4, frame.top()) - line, width - bar, line)
        painter.drawText(title, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, label)
