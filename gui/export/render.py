"""`tdlab render`: a world and its curve as one picture, without a display."""

from argparse import Namespace
from pathlib import Path

from PySide6.QtWidgets import QApplication

from engine import cli
from gui.canvas.scene import Options, Scene
from gui.export.pictures import Picture, chart_part, check_suffix, world_part
from gui.theme import DARK, LIGHT


def main(app: QApplication, arguments: Namespace) -> int:
    path = Path(arguments.output)
    check_suffix(path)
    run_state, chart = cli.rendering(arguments)
    parts = [
        world_part([Scene(run_state.world, run_state, options=Options(agent=False))], 520),
        chart_part(chart, 280),
    ]
    Picture(parts, chart.caption, DARK if arguments.dark else LIGHT).save(path)
    return 0
