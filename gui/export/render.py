"""The pictures of `tdlab render` and `tdlab figure`, drawn without a display."""

from argparse import Namespace
from pathlib import Path

from PySide6.QtWidgets import QApplication

from engine import cli
from gui.canvas.scene import Options, Scene
from gui.export.pictures import Picture, chart_part, check_suffix, world_part
from gui.theme import DARK, LIGHT, Theme


def _world_and_curve(arguments: Namespace, look: Theme) -> Picture:
    run_state, chart = cli.rendering(arguments)
    parts = [
        world_part([Scene(run_state.world, run_state, options=Options(agent=False))], 520),
        chart_part(chart, 280),
    ]
    return Picture(parts, chart.caption, look)


def _figure(arguments: Namespace, look: Theme) -> Picture:
    chart = cli.figure(arguments)
    return Picture([chart_part(chart)], chart.caption, look, chart.title)


def main(app: QApplication, arguments: Namespace) -> int:
    path = Path(arguments.output)
    check_suffix(path)
    picture = _figure if arguments.command == "figure" else _world_and_curve
    picture(arguments, DARK if arguments.dark else LIGHT).save(path)
    return 0
