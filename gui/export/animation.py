"""An episode or a whole run as an animated GIF. It can be made on any thread."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage

from engine.explain.explanation import Explanation
from engine.files.disk import atomic_write
from engine.runs.state import RunState
from gui.canvas.scene import Options, Scene, shown_together
from gui.canvas.step_marks import StepMarks
from gui.export.pictures import Picture, world_part
from gui.panels.messages import counter_text
from gui.theme import Theme

_FRAME_MS, _STEP_MS, _LAST_FRAME_MS = 120, 500, 1800
_SCALE = 0.8


def _as_pillow(image: QImage) -> Image.Image:
    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    size = rgb.width(), rgb.height()
    return Image.frombytes("RGB", size, bytes(rgb.constBits()), "raw", "RGB", rgb.bytesPerLine())


def write_gif(
    path: Path,
    run_states: Iterable[tuple[float, RunState]],
    options: Options,
    look: Theme,
    caption: str,
    report: Callable[[float], None],
) -> Path:
    frames, durations, last = [], [], None
    for share, run_state in run_states:
        report(share)
        follows = last is not None and run_state.clock.ticks == last + 1
        marks = (
            StepMarks.of(Explanation(run_state))
            if follows and run_state.record is not None
            else StepMarks()
        )
        scenes = shown_together(Scene(run_state.world, run_state, options=options, step=marks))
        last = run_state.clock.ticks
        durations.append(_STEP_MS if follows else _FRAME_MS)
        picture = Picture([world_part(scenes)], caption, look, counter_text(run_state))
        frames.append(
            _as_pillow(picture.image(_SCALE)).quantize(
                128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE
            )
        )
    durations[0], durations[-1] = _STEP_MS, _LAST_FRAME_MS
    with atomic_write(path) as file:
        frames[0].save(
            file,
            "GIF",
            save_all=True,
            append_images=frames[1:],
            duration=durations,
            loop=0,
            comment=caption,
        )
    return path
