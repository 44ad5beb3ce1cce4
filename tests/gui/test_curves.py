"""Curves: their labels, colours and ticks, on screen and in a file."""

import shutil
import subprocess
from itertools import combinations, pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from engine import METHODS, Run
from engine.charts.chart import Chart, Mark, Series, Style
from gui import theme
from gui.export.pictures import Picture, chart_part
from gui.plots.labels import STUCK
from gui.plots.plot import Plot
from gui.plots.styles import colour_of, symbol_of
from tests.gui import contact_sheet
from tests.gui.user import contrast, count_of, pixels, spin

pytestmark = pytest.mark.usefixtures("qapp")
X = np.arange(101.0)
LOOKS = pytest.mark.parametrize("look", [theme.LIGHT, theme.DARK], ids=["light", "dark"])


@pytest.fixture
def plotted(qtbot):
    def plot_of(chart):
        plot = Plot()
        qtbot.addWidget(plot)
        plot.resize(700, 300)
        plot.show()
        plot.show_chart(chart)
        spin()
        return plot

    return plot_of


@LOOKS
def test_every_line_stands_out_from_the_paper(look):
    colours = [method.colour for method in METHODS.values()]
    shades = None, *np.linspace(0, 1, 7).tolist()
    every = [look.of_series(colour, shade) for colour in colours for shade in shades]
    dots = Series("", colours[0], X, X, style=Style.FAINT)
    every += [colour_of(dots, Chart(series=[dots]), look), look.muted, *look.roles.values()]
    assert min(contrast(colour, look.paper) for colour in every) >= 3


def test_an_interval_has_error_bars_in_the_full_colour(plotted):
    margin = Series("", "#d00000", X, X * 0, margin=X * 0 + 2)
    plot = plotted(Chart(series=[margin], marks=[Mark("", -5), Mark("", 5)]))
    screen = pixels(plot)
    for height, is_inked in (2, True), (1, True), (-2, True), (3, False):
        at = plot.box.mapViewToScene(QPointF(50, height)).toPoint()
        around = screen[at.y() - 2 : at.y() + 3, at.x() - 2 : at.x() + 3].reshape(-1, 3)
        most = max(contrast(QColor(*colour), theme.current().paper) for colour in around.tolist())
        assert (most >= 3) is is_inked


@LOOKS
def test_a_ramp_is_ordered_by_lightness_alone(look):
    for method in METHODS.values():
        ramp = [
            contrast(look.of_series(method.colour, shade), look.paper)
            for shade in (0, 0.25, 0.5, 0.75, 1)
        ]
        assert all(later > 1.2 * earlier for earlier, later in pairwise(ramp))


def test_lines_that_coincide_all_show_and_their_labels_keep_apart(plotted):
    colours = "#d00000", "#007000", "#0000d0"
    chart = Chart(
        series=[Series(f"line {c}", c, X, X * 0 + 5) for c in colours], marks=[Mark("optimal", 5)]
    )
    plot = plotted(chart)
    inside = plot.box.sceneBoundingRect().toRect()
    screen = pixels(plot)[inside.top() : inside.bottom(), inside.left() : inside.right()]
    assert all(count_of(colour, screen) > 60 for colour in colours)
    assert len({symbol_of(line, chart) for line in chart.series}) == 3
    places = [words for _, _, words in plot.placed_labels()]
    assert (len(places), any(one.intersects(other) for one, other in combinations(places, 2))) == (
        4,
        False,
    )
    assert all(QRectF(plot.rect()).contains(words) for words in places)


def test_a_label_lies_at_the_end_of_its_line(plotted):
    plot = plotted(
        Chart(series=[Series("up", "", X, X), Series("down", "red", X, 60 - X)], x_limit=200)
    )
    for label, _, words in plot.placed_labels():
        end = plot.box.mapViewToScene(QPointF(100, {"up": 100, "down": -40}[label.text]))
        assert (0 < words.left() - end.x() < 40, abs(words.center().y() - end.y()) < 8) == (
            True,
            True,
        )


def test_where_the_greedy_policy_is_stuck_is_marked_there_and_named_past_the_data(plotted):
    plot = plotted(
        Chart(series=[Series("greedy", "#d00000", X, np.where(X < 30, -np.inf, X))], x_limit=100)
    )
    area = plot.box.sceneBoundingRect()
    foot = pixels(plot)[round(area.bottom()) - 3, : round(area.right())]
    ticks = np.flatnonzero(foot @ [1, -1, 0] > 150)
    assert plot.x_at(QPointF(ticks.max(), 0)) == pytest.approx(29, abs=0.5)
    (words,) = (words for label, _, words in plot.placed_labels() if label.text == STUCK)
    assert words.left() > area.right()


@pytest.mark.parametrize("limit", [10, 600, 6000, 50_000, 2_000_000])
def test_every_tick_has_its_label(plotted, limit):
    plot, image = (
        plotted(Chart(series=[Series("a", "", X, X)], x_limit=limit)),
        QImage(9, 9, QImage.Format.Format_RGB32),
    )
    for side in "bottom", "left":
        with QPainter(image) as painter:
            _, ticks, texts = plot.item.getAxis(side).generateDrawSpecs(painter)
        assert len(ticks) == len(texts) >= 3


@pytest.mark.skipif(
    not shutil.which("rsvg-convert"), reason="needs librsvg, a viewer other than Qt's"
)
def test_an_svg_plot_has_its_axes_lines_and_caption_in_another_viewer(tmp_path):
    lines = [
        Series("a", "#d00000", X, np.sin(X / 9) * 1e4, X * 20),
        Series("b", "#0000d0", X, X * 50),
    ]
    picture = Picture(
        [chart_part(Chart("", "Episode", "Return", lines))], "The caption.", theme.LIGHT
    )
    picture.save(tmp_path / "plot.svg")
    subprocess.run(["rsvg-convert", "-o", "seen.png", "plot.svg"], cwd=tmp_path, check=True)
    seen, own = pixels(QImage(str(tmp_path / "seen.png"))), pixels(picture.image(1))
    for region in np.s_[:, :70], np.s_[-75:-40], np.s_[-35:], np.s_[30:-90, 120:-120]:
        inked = [(255 - screen[region]).sum() for screen in (seen, own)]
        assert inked[0] == pytest.approx(inked[1], rel=0.3)
        assert inked[1] > 0
    grey = (seen.max(axis=2) < 215) & (np.ptp(seen, axis=2) < 30)
    assert (grey.sum(axis=0).max() > 350, grey.sum(axis=1).max() > 600) == (True, True), (
        "both axes' lines"
    )


def test_a_long_run_shows_its_extremes_as_dots_that_flood_nothing(user):
    contact_sheet.learned("cliff", 0, episodes=5000)(user)
    plot = user.pages.timeline.plot
    (extremes,) = (line for line in plot.chart.series if line.label == "extremes")
    run = Run(user.world, user.document.current.settings)
    run.advance(episodes=5000)
    returns = run.curve.points("discounted").mean
    assert (extremes.y.max(), extremes.y.min()) == (returns.max(), returns.min())
    inside = plot.box.sceneBoundingRect().toRect()
    screen = pixels(plot)[inside.top() : inside.bottom(), inside.left() : inside.center().x()]
    assert count_of(theme.current().paper, screen, 3) > 0.7 * screen[..., 0].size


def test_smoothing_is_chosen_above_the_curve(user):
    user.run_flat_out()
    timeline = user.pages.timeline
    assert timeline.smoothing.choice.currentText() == "auto (20)"
    user.choose(timeline.smoothing.choice, "100")
    each, average = timeline.plot.chart.series[:2]
    assert average.y[-1] == pytest.approx(each.y[-100:].mean())


def test_a_line_without_points_leaves_the_others_to_be_drawn(plotted):
    nothing = Series("gone", "#d00000", X[:0], X[:0], X[:0])
    plot = plotted(Chart(series=[nothing, Series("here", "#0000d0", X, X)], trimmed=True))
    assert [label.text for label, _, _ in plot.placed_labels()] == ["here"]


def test_a_point_past_the_bounds_gets_an_arrowhead_and_leaves_the_axis_to_the_rest(plotted):
    x, y = np.arange(4.0), np.array([0.2, 0.4, 1e30, np.inf])
    line = Series("", "#d00000", x, y, margin=y * 2 * (y > 1), marked=True)
    plot = plotted(Chart(series=[line], y_bounds=(0, 1)))
    assert 0.4 < plot.ranges[1][1] < 0.5
    screen = pixels(plot)

    def inked(across, up):
        at = plot.box.mapViewToScene(QPointF(across, up)).toPoint()
        return count_of("#d00000", screen[at.y() : at.y() + 8, at.x() - 4 : at.x() + 5], 45) > 0

    top = plot.ranges[1][1]
    assert [inked(0, top), inked(2, top), inked(3, top), inked(2, 0.3)] == [
        False,
        True,
        True,
        False,
    ]
