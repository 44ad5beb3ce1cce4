"""The pictures and the step panel say what the numbers say, and the right way round."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from engine import METHODS, Run, Settings
from engine.charts.chart import Chart, Mark, Series
from engine.charts.overlays import Layer
from engine.tasks.preparing import truth_for
from gui import theme
from gui.canvas.key import entries_of, paint_key
from gui.canvas.painting import paint_scene
from gui.canvas.scene import Options, Scene
from gui.model.view_state import Detail
from gui.plots.plot import Plot
from tests.gui.user import pixels, spin, words
from tests.support import RIGHT, grid

pytestmark = pytest.mark.usefixtures("qapp")
CORRIDOR = grid("S..G")
CELL = 100


class Transcriber(QPainter):
    """Notes where each text is centred."""

    def __init__(self, device):
        super().__init__(device)
        self.texts = []

    def drawText(self, place, *rest):
        self.texts.append((rest[-1], place.center() if isinstance(place, QRectF) else place))
        super().drawText(place, *rest)


class Picture:
    """The corridor, after walks along it with α = 1. Its true values are −3, −2 and −1."""

    def __init__(self, initial, walks=1, method="td", **options):
        run = Run(CORRIDOR, Settings(method=method, alpha=1, initial=initial, epsilon=0))
        for _ in range(3 * walks):
            run.drive(RIGHT)
        scene = Scene(CORRIDOR, run.run_state, truth_for(run.task), Options(agent=False, **options))
        image = QImage(4 * CELL, 2 * CELL, QImage.Format.Format_RGB32)
        image.fill(0xFFFFFFFF)
        with Transcriber(image) as painter:
            self.projection = paint_scene(painter, QRectF(0, 0, 4 * CELL, CELL), scene, theme.LIGHT)
            paint_key(
                painter, QRectF(0, 1.5 * CELL, 4 * CELL, 30), entries_of([scene])[:1], theme.LIGHT
            )
        self.screen, self.texts = pixels(image), painter.texts

    def colour(self, column, down=0.15, across=0.85):
        at = self.projection.point(down, column + across).toPoint()
        return self.screen[at.y(), at.x()]

    @property
    def numbers(self):
        """Those in the cells, from left to right."""
        return [
            text for _, text in sorted((at.x(), text) for text, at in self.texts if at.y() < CELL)
        ]

    @property
    def bar_labels(self):
        """Its title, and then those at its left and its right."""
        return [text for text, at in self.texts if at.y() > CELL]

    @property
    def bar(self):
        """Its colours, from left to right. It is the longest stretch that is not paper."""
        strip = self.screen[round(self.texts[-1][1].y())]
        inked = np.flatnonzero((strip < 252).any(axis=1))
        return strip[max(np.split(inked, np.flatnonzero(np.diff(inked) > 1) + 1), key=len)[1:-1]]


def is_alike(one, other):
    return np.abs(one - other).max() < 16


def test_a_cell_has_the_colour_that_the_bar_gives_to_its_number():
    picture = Picture(initial=0, walks=3)
    assert (picture.numbers, picture.bar_labels) == (["−3", "−2", "−1"], ["V", "−3", "−1"])
    bar = picture.bar
    for column, on_the_bar in enumerate([bar[0], bar[len(bar) // 2], bar[-1]]):
        assert is_alike(picture.colour(column), on_the_bar)
    assert bar[-1].sum() > bar[0].sum(), "higher is brighter"


def test_the_error_is_the_estimate_less_the_truth_and_too_high_is_red():
    picture = Picture(initial=-1.5, layer=Layer.ERROR)
    assert (picture.numbers, picture.bar_labels) == (["0.5", "−0.5", "0"], ["Error", "−0.5", "0.5"])
    (red, _, blue), (low_red, _, low_blue) = picture.colour(0), picture.colour(1)
    assert (red > blue + 50, low_blue > low_red + 50) == (True, True)
    assert is_alike(picture.colour(0), picture.bar[-1])


@pytest.mark.parametrize(
    ("layer", "numbers"),
    [
        (Layer.ESTIMATE, ["−6", "−6", "−1"]),
        (Layer.TRUE, ["−3", "−2", "−1"]),
        (Layer.ERROR, ["−3", "−4", "0"]),
        (Layer.VISITS, ["1", "1", "1"]),
    ],
)
def test_each_layer_shows_its_own_numbers(layer, numbers):
    assert Picture(initial=-5, layer=layer).numbers == numbers


def test_a_wedge_lies_on_its_actions_side_and_has_that_actions_error():
    picture = Picture(initial=-10, method="q-learning", layer=Layer.ERROR, wedges=True)
    assert picture.numbers == ["−8", "−9", "0"]
    right, left = (picture.colour(1, 0.75, across) for across in (0.9, 0.1))
    assert (is_alike(right, picture.bar[0]), is_alike(left, picture.bar[0])) == (True, False)


def test_a_curve_and_a_level_lie_where_the_axes_say():
    plot = Plot(theme.LIGHT)
    plot.resize(600, 400)
    x, y = np.array([0.0, 4.0, 10.0]), np.array([-50.0, -20.0, -15.0])
    plot.show_chart(Chart(series=[Series("", "#ff0000", x, y)], marks=[Mark("", -40.0)]))
    screen = pixels(plot)

    def near(x, y):
        at = plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))
        return screen[at.y() - 2 : at.y() + 3, at.x() - 6 : at.x() + 7].reshape(-1, 3)

    for point in (1, -42.5), (4, -20), (7, -17.5):
        assert (near(*point) @ [1, -1, 0]).max() > 200
    assert (near(8, -40).min() < 200, near(8, -30).min() < 200) == (True, False)
    high, low = (plot.box.mapViewToScene(QPointF(0, value)).y() for value in (-15, -50))
    assert high < low, "more is up"
    plot.deleteLater()
    spin()


@pytest.mark.parametrize(
    ("method", "future", "last_line"),
    [
        ("q-learning", "γ maxa Q(St+1, a)", "S ← S′"),
        ("sarsa", "γ Q(St+1, At+1)", "S ← S′; A ← A′"),
        ("td", "γ V(St+1)", "S ← S′"),
    ],
)
def test_the_step_panel_shows_the_method_that_is_chosen(user, method, future, last_line):
    panel = user.pages.step
    user.pages.details.switches[Detail.PSEUDOCODE].click()
    user.choose(user.pages.agent.form.controls["method"], METHODS[method].title)
    for _ in range(2):
        user.settle()
        assert future in words(panel.symbols)
        assert words(user.pages.details.code).splitlines()[-1] == last_line
        user.command("Step")
