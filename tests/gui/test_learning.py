import sys
import types

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollBar,
    QTabBar,
    QWidget,
)

import engine
from engine import METHODS, Run, load_world
from engine.charts.overlays import layers_of
from engine.charts.run_charts import Plotted
from engine.notation.symbols import Role
from engine.runner.commands import AUTOMATIC
from engine.worlds.grid import Kind
from gui import theme
from gui.canvas import shapes
from gui.model.document import State
from gui.model.view_state import Detail
from tests.gui.user import LEFT, User, count_of, pixels, words
from tests.support import RIGHT, ROOT, UP

Key = Qt.Key


def set_to(user, name, text):
    control = user.pages.agent.form.controls[name]
    if isinstance(control, QComboBox):
        user.choose(control, text)
    else:
        user.type_into(getattr(control, "field", control), text)


def ink_at(user, screen, cell, way):
    """How far the colour where an arrow's head would be is from that of the cell's corner."""
    head, corner = (
        user.point((cell[0] + 0.5 + down, cell[1] + 0.5 + right))
        for down, right in (np.multiply(way, 0.37), (-0.35, -0.35))
    )
    return np.abs(screen[head.y(), head.x()] - screen[corner.y(), corner.x()]).sum()


def test_draw_run_and_find_arrows_and_curve_in_the_pixels(user):
    assert (user.window.windowTitle(), "Press Run" in user.banner) == (
        "Cliff walk[*] - TD Lab",
        True,
    )
    colour = METHODS["q-learning"].colour
    user.drag((2, 5), (1, 5), tool="Wall")
    user.settle()
    assert user.world.cells[1:3, 5].tolist() == [Kind.WALL] * 2
    assert count_of(colour, pixels(user.pages.timeline.plot)) == 0
    user.window.running.speed.choose(99)
    user.press(Key.Key_Space)
    user.wait(lambda: "Paused after" in user.banner)
    user.settle()

    screen, wall = pixels(user.view), user.point((1, 5))
    assert (
        count_of(
            theme.LIGHT.wall, screen[wall.y() - 20 : wall.y() + 20, wall.x() - 20 : wall.x() + 20]
        )
        > 1000
    )
    assert ink_at(user, screen, (0, 5), (0, 1)) > 250, "the way over the wall is the greedy arrow"
    assert ink_at(user, screen, (0, 5), (0, -1)) < 150
    assert count_of(colour, pixels(user.pages.timeline.plot), within=45) > 400
    plain = Run(user.world)
    plain.advance(episodes=500)
    assert user.run_state.checksum == plain.run_state.checksum


def test_a_long_first_episode_shows_that_it_is_under_way(user):
    for _ in range(5):
        user.command("Step")
    user.settle()
    assert user.window.running.counter.text.split() == ["episode", "1", "step", "5"]
    assert count_of(METHODS["q-learning"].colour, pixels(user.pages.timeline.plot)) > 10
    assert count_of(shapes.AGENT, pixels(user.view)) > 50


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_method_steps_and_runs_with_every_view(user, method):
    set_to(user, "method", method.title)
    for detail in Detail:
        user.window.model.view_state.set_detail(detail, True)
    for name in ("Step", method.episode_word.capitalize(), "Step", "Back", "Next Line"):
        user.command(name)
        user.settle()
        assert words(user.pages.step.heading)
    user.run_flat_out()
    assert user.run_state.clock.episodes >= 10
    assert user.truth().title in user.window.truth.text
    seen = set()
    for title in layers_of(method).values():
        user.choose(user.pages.world_panel.layer, title)
        user.settle()
        seen.add(pixels(user.pages.world_panel.content).tobytes())
    user.choose(user.pages.world_panel.layer, "Estimates")
    for name in ("Wedges", "Greedy Path", "Optimal Route and Unreachable Cells"):
        user.command(name)
        seen.add(pixels(user.pages.world_panel.content).tobytes())
    assert len(seen) == 3 + len(layers_of(method))
    for plotted in (Plotted.REWARDS, Plotted.LENGTH, Plotted.RMS_ERROR):
        user.choose(user.pages.timeline.choice, plotted.title_for(user.run_state.settings))
        user.wait(lambda: user.pages.timeline.plot.chart.series[0].y.size > 1)


@pytest.mark.parametrize("name", engine.built_in_worlds())
def test_every_built_in_world_opens_and_learns(user, name):
    user.window.opener.open(engine.built_in_worlds()[name])
    user.command("Step")  # The key grows at the first step, and takes room from the picture.
    user.settle()
    before = pixels(user.view)
    for _ in range(3):
        user.command("Sweep" if user.run_state.method.sweeps else "Episode")
    user.settle()
    assert (user.run_state.clock.steps >= 3, user.document.path) == (True, None)
    assert (pixels(user.view) != before).any()


def test_settings_keep_what_was_learned_and_a_new_run_can_be_undone(user):
    user.run_flat_out()
    q = user.run_state.q
    set_to(user, "alpha", "0,25")
    user.settle()
    assert (user.run_state.settings.alpha, np.array_equal(user.run_state.q, q)) == (0.25, True)
    set_to(user, "method", "SARSA")
    user.settle()
    assert (user.run_state.clock.steps, user.run_state.settings.alpha) == (0, 0.25)
    user.command("Undo Method")
    user.settle()
    assert np.array_equal(user.run_state.q, q)


@pytest.mark.parametrize(
    ("text", "cause"), [("0", "greater than 0"), ("nan", "finite"), ("<b>lots", "a number")]
)
def test_a_bad_setting_is_explained_where_it_was_typed(user, text, cause):
    set_to(user, "alpha", text)
    assert cause in words(user.pages.agent.form.complaint)
    assert (user.document.current.settings.alpha, user.document.is_modified) == (0.5, False)


def test_a_world_where_no_episode_can_end_says_so_and_still_runs(user):
    user.drag((3, 11), tool="Wall")
    user.command("Episode")
    user.truth()
    assert ("Nothing ends an episode" in user.banner, user.run_state.clock.steps) == (True, 100)
    assert "no finite value" in user.window.truth.text


def test_a_drawing_without_a_start_says_why_it_cannot_learn(user):
    user.drag((3, 0), tool="Eraser")
    user.command("Step")
    user.settle()
    assert ("no start" in user.banner, user.pages.banner.is_problem) == (True, True)
    user.drag((0, 0), tool="Start")
    user.command("Step")
    user.settle()
    assert user.run_state.record.state == 0


def test_the_exact_answer_follows_each_edit(user):
    assert user.truth().solution.start_value == -13
    user.drag((3, 1), (3, 10), tool="Eraser")
    assert user.truth().solution.start_value == -11


def test_the_policy_just_learned_can_be_evaluated(user):
    user.run_flat_out()
    greedy = user.run_state.greedy
    set_to(user, "method", "Policy evaluation")
    set_to(user, "policy", "the one just learned")
    set_to(user, "epsilon", "0")
    user.run_flat_out()
    assert np.array_equal(user.run_state.preferred, greedy)
    assert user.run_state.values[36] == -13


def test_the_past_shows_its_own_world_and_an_edit_there_starts_a_new_future(user):
    user.run_flat_out()
    user.drag((0, 0), tool="Wall")
    user.run_flat_out()
    assert [mark.label for mark in user.pages.timeline.plot.chart.marks if mark.quiet] == [
        "drawing changed"
    ]
    user.click_plot(200)
    user.settle()
    assert user.run_state.clock.episodes == pytest.approx(200, abs=8)
    assert (user.world.cells[0, 0], user.document.state.world.cells[0, 0]) == (
        Kind.FLOOR,
        Kind.WALL,
    )
    assert "new future" in user.banner
    user.drag((0, 1))
    user.settle()
    assert user.world.cells[0, :2].tolist() == [Kind.FLOOR, Kind.WALL]
    assert user.session.snapshot.progress.furthest == user.run_state.clock


def test_a_click_beside_a_dip_finds_it_and_its_episode_can_be_played(user):
    user.run_flat_out()
    raw = user.pages.timeline.plot.chart.series[0]
    dip = 250 + int(raw.y[250:].argmin())
    user.click_plot(raw.x[dip] + 1)
    user.settle()
    end = user.run_state.clock
    assert end.episodes == raw.x[dip]
    user.command("Play This Episode")
    user.wait(lambda: user.run_state.clock.ticks < end.ticks and user.run_state.status.length == 2)
    assert user.run_state.clock.episodes == end.episodes - 1


def test_the_speed_is_automatic_until_it_is_touched(user):
    speed = user.window.running.speed
    user.command("Episode")
    user.settle()
    user.window.running.run.trigger()
    user.wait(lambda: speed.slider.value() > 4)
    user.command("Slower")
    assert (speed.automatic.isChecked(), user.session.runner.speed > 3) == (False, True)
    user.command("Automatic Speed")
    assert user.session.runner.speed == AUTOMATIC


def test_driving_with_the_keyboard_teaches_the_agent(user):
    user.press(Key.Key_D)
    for key in (Key.Key_Right, Key.Key_Up):
        user.press(key)
    user.settle()
    assert user.run_state.q[36, [RIGHT, UP]].tolist() == [-50, -0.5]
    assert user.world == engine.load_world("cliff")


def test_a_pinned_cell_is_plotted_against_its_true_values_and_can_be_run_to(user):
    user.drag((2, 3), tool="Inspect")
    user.command("The Pinned Cell")
    user.truth()
    assert user.run_state.record.landing == 27
    user.wait(lambda: len(user.pages.timeline.plot.chart.series) == 8)
    assert [line.y[0] for line in user.pages.timeline.plot.chart.series[1::2]] == [
        -11,
        -9,
        -113,
        -11,
    ]
    assert "[2, 4] 100%" in user.view.facts(27)


def test_a_failure_in_the_engine_is_shown_and_loses_no_drawing(user, monkeypatch):
    user.drag((0, 0), tool="Wall")
    user.settle()
    monkeypatch.setattr(Run, "proceed", lambda *_: 1 / 0)
    user.command("Step")
    user.wait(lambda: "engine failed" in user.banner)
    assert user.world.cells[0, 0] == Kind.WALL


def test_typed_episodes(user):
    user.command("Typed Episodes")
    homework = user.window.teaching.homework
    assert homework.work.batch_td == {"A": 0.75, "B": 0.75}
    assert "V(A)" in homework.updates.toPlainText()
    homework.episodes.setPlainText("<i>, 1, B, x")
    user.wait(lambda: "'x' should be a reward" in homework.complaint.message)
    homework.episodes.setPlainText("<i>, 1")
    user.wait(lambda: "V(<i>)" in homework.results.toPlainText())
    QTest.mouseClick(homework.opener, LEFT)
    assert user.world.states == ("<i>",)


@pytest.mark.parametrize("name", ["cliff", "recycling-robot"])
def test_every_control_has_a_name_and_a_tooltip_and_no_shortcut_is_taken_twice(user, name):
    user.window.opener.open(engine.built_in_worlds()[name])
    kinds = (QAbstractButton, QComboBox, QLineEdit, QAbstractSlider)
    controls = [
        widget
        for kind in kinds
        for widget in user.window.centralWidget().findChildren(kind)
        if not isinstance(widget, QScrollBar)
        and not isinstance(widget.parent(), QTabBar)
        and widget.metaObject().className() != "QTableCornerButton"
    ]
    assert len(controls) > 80
    assert [
        widget for widget in controls if not (widget.accessibleName() and widget.toolTip())
    ] == []
    keys = [
        key.toString()
        for action in user.window.findChildren(type(user.window.running.run))
        for key in action.shortcuts()
        if action.isVisible()
    ]
    assert len(keys) == len(set(keys))


def test_the_manuals_new_method_needs_no_change_to_the_window(qtbot, tmp_path, monkeypatch):
    manual = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    module = types.ModuleType("wary")
    monkeypatch.setitem(sys.modules, "wary", module)
    exec(manual.partition("```python")[2].partition("```")[0], vars(module))
    monkeypatch.setitem(METHODS, "wary", module.WARY)
    user = User(tmp_path)
    set_to(user, "method", "Wary")
    user.window.model.view_state.set_detail(Detail.OTHER_TARGETS, True)
    user.command("Episode")
    user.command("Step")
    user.settle()
    record, step = user.run_state.record, user.pages.step
    assert record.future == pytest.approx(
        user.session.explanation.before.q[record.next_state].mean()
    )
    assert ("mean" in words(step.symbols), "Wary" in words(user.pages.details.others)) == (
        True,
        True,
    )
    (s_next,) = user.session.explanation.diagram.children
    assert (s_next.joined, [action.role for action in s_next.children]) == ("Σ", [Role.FUTURE] * 4)
    user.leave()


def test_a_run_that_diverges_says_so_and_warns_of_nothing(user):
    settings = {"lambda": 1, "alpha": 1, "eligibility": "accumulating", "max_steps": 2000}
    state = State(load_world("windy")).with_settings(
        method="sarsa-lambda", episodes=300, **settings
    )
    user.window.model.start_over(state)
    user.run_flat_out()
    user.wait(lambda: "have diverged" in user.banner)
    stopped = user.session.run_state.clock
    for command in "Step", "Run", "The Greedy Policy Is Optimal":
        user.command(command)
        user.settle()
    assert user.session.run_state.clock == stopped


@pytest.mark.parametrize("paints_first", [True, False])
def test_what_is_painted_is_what_is_evaluated(user, paints_first):
    controls = user.pages.agent.form.controls
    user.type_into(controls["epsilon"].field, "0.3")
    steps = [
        lambda: user.drag((3, 0), (0, 0), (0, 11), (3, 11), tool="Policy"),
        lambda: user.choose(controls["method"], "TD(0)"),
    ]
    for step in steps if paints_first else steps[::-1]:
        step()
    assert user.truth().solution.start_value == -17
    assert user.view.shown.followed[24].tolist() == [True, False, False, False]
    user.choose(controls["policy"], "random")
    user.settle()
    assert (user.view.shown.followed[24].all(), user.view.shown.painted) == (True, False)


def test_the_window_calls_a_sweep_a_sweep(user):
    def words():
        shown = [w for w in user.window.findChildren(QWidget) if w.isVisible()]
        texts = [w.text() for w in shown if isinstance(w, QAbstractButton | QLabel)]
        texts += [w.currentText() for w in shown if isinstance(w, QComboBox)]
        return " ".join(
            [*texts, user.banner, *(a.text() for a in user.window.menus["Run"].actions())]
        )

    form = user.pages.agent.form
    form.fold.set_open(True)
    user.choose(form.controls["method"], "Value iteration")
    user.settle()
    user.command("Sweep")
    user.settle()
    assert (user.run_state.clock.episodes, "synchronous" in words()) == (1, True)
    assert "episode" not in words().lower()
    user.choose(form.controls["method"], "SARSA")
    user.settle()
    assert "sweep" not in words().lower()


@pytest.mark.parametrize("change", ["wall", "drive"])
def test_undoing_a_change_in_the_past_brings_back_the_future_it_replaced(user, change):
    def furthest():
        user.settle()
        return user.session.snapshot.progress.furthest

    user.run_flat_out()
    future, checksum = furthest(), user.run_state.checksum
    user.click_plot(100)
    user.settle()
    if change == "wall":
        user.drag((0, 0), (0, 3), tool="Wall")
    else:
        user.command("Drive with the Keyboard")
        user.press(Qt.Key.Key_Up)
    user.command("Episode")
    other = furthest()
    assert other.episodes < 120
    user.document.undo_stack.undo()
    assert furthest() == future
    user.command("To the Latest Step")
    user.settle()
    assert user.run_state.checksum == checksum
    user.document.undo_stack.redo()
    assert furthest() == other


def test_a_step_size_can_be_set_to_another_methods_default(user):
    set_to(user, "method", "TD(0)")
    user.type_into(user.pages.agent.form.controls["alpha"].field, "0.5")
    user.settle()
    assert (user.run_state.settings.alpha, user.run_state.settings.alpha_schedule) == (
        0.5,
        "constant",
    )
