"""Entering a question's episodes and initial values, and stepping through them."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.files.reading import read_world_file
from engine.worlds.coordinates import TITLES, Coordinates
from gui.canvas import rulers
from gui.model.document import State
from gui.model.view_state import Page
from tests.gui.user import LEFT, words
from tests.support import RIGHT, UP, grid

EXAM = grid(
    "..X/S#.", cells={"X": {"kind": "exit", "reward": 10}}, learning={"alpha": 0.5, "gamma": 0.9}
)


@pytest.fixture
def given(user):
    user.window.model.start_over(State(EXAM))
    assert not user.pages.tabs.isTabVisible(2)
    user.command("Check an Exam Question")
    return user.pages.given


def type_episodes(user, text):
    user.pages.given.text.setPlainText(text)
    user.pages.given.text.document().setModified(True)
    user.pages.given.take_in_text()
    user.settle()


def steps_of(world):
    return [[step[:4] for step in episode] for episode in world.episodes]


def test_an_exam_question_is_typed_answered_and_saved(user, given):
    user.choose(given.coordinates, TITLES[Coordinates(is_xy=True, first=1)])
    assert [label for _, label in rulers.row_ticks(user.world, 60, user.view.font())] == ["2", "1"]
    type_episodes(user, "((1,1), N, (1,2), -1)")
    given.table.setFocus()
    given.table.setCurrentIndex(given.table.values.index(1, 1))
    for value in "4", "6":
        user.wait(lambda: QApplication.focusWidget() is not given.table)
        QTest.keyClicks(QApplication.focusWidget(), value)
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    QTest.mouseClick(given.step, LEFT)
    user.settle()
    assert "−1 + 0.9 × 6 = 4.4" in words(user.pages.step.sums).replace("\N{NO-BREAK SPACE}", " ")
    assert user.run_state.q[3, UP] == pytest.approx(2.2)
    assert user.window.viewing.options["wedges"].isChecked()
    assert read_world_file(user.document.state.text()).world == user.world


def test_text_that_was_typed_before_the_coordinates_were_chosen_is_read_in_them(user, given):
    type_episodes(user, "((1,2), N, (0,2), -1)")
    assert steps_of(user.world) == [[((1, 2), "up", -1, (0, 2))]]
    user.choose(given.coordinates, TITLES[Coordinates(is_xy=True, first=1)])
    user.wait(lambda: "(1, 1) to (3, 2)" in given.complaint.message)
    assert given.text.toPlainText() == "((1,2), N, (0,2), -1)"


def test_steps_are_clicked_out_with_their_actions_and_outcomes(user, given):
    QTest.mouseClick(given.click, LEFT)
    user.drag((1, 1))
    user.drag((0, 0))
    user.choose(user.window.editor.tool.action, "down")
    user.drag((0, 1))
    for cell in (0, 2), (0, 2), (0, 0):
        user.drag(cell)
    user.drag((0, 0), button=Qt.MouseButton.RightButton)
    user.settle()
    assert steps_of(user.world) == [
        [
            ((1, 0), "right", -1, (1, 0)),
            ((1, 0), "up", -1, (0, 0)),
            ((0, 0), "down", -1, (0, 1)),
            ((0, 1), "right", -1, (0, 2)),
            ((0, 2), "exit", 10, None),
        ]
    ]
    assert (user.run_state.clock.steps, user.run_state.q[2, 0]) == (5, 5)
    assert given.text.toPlainText().endswith("[0, 1], right, -1, [0, 2]\n[0, 2], exit, 10, end")


def test_initial_values_are_clicked_onto_the_cells(user, given):
    user.pick("Initial value")
    user.window.editor.tool.value.setText("7")
    user.drag((0.5, 0.9))
    user.drag((0.5, 1.5))
    user.settle()
    assert user.run_state.q[:2].tolist() == [[0, 7, 0, 0], [7, 7, 7, 7]]
    user.drag((0.5, 0.9), button=Qt.MouseButton.RightButton)
    user.settle()
    assert user.run_state.q[0, RIGHT] == 0


def test_episodes_that_fit_no_world_run_on_the_model_that_they_imply(user, given):
    type_episodes(user, "(A, east, B, 2), (B, east, C, 4), (C, west, end, 0)")
    assert given.complaint.message
    QTest.mouseClick(given.imply, LEFT)
    user.run_flat_out()
    assert user.world.states == ("A", "B", "C")
    assert user.run_state.q[:, 0].tolist() == [1, 2, 0]
    user.wait(lambda: "Q(A, east) = 1 and Q(B, east) = 2" in user.banner)


def test_a_sampled_run_feeds_several_methods_whose_targets_stand_side_by_side(user):
    for _ in range(6):
        user.command("Step")
    user.settle()
    moves = user.run_state.trail[["state", "action"]].tolist()
    user.command("Keep This Run's Steps")
    user.window.model.view_state.set_page(Page.SIDE_BY_SIDE)
    user.settle()
    for _ in range(4):
        user.command("Step")
    user.settle()
    for run in user.window.model.comparison.runs:
        assert run.snapshot.run_state.trail[["state", "action"]].tolist() == moves[:4]
    sarsa, q_learning, *unused = user.pages.targets.columns
    assert [words(each.heading)[:5] for each in (sarsa, q_learning, *unused)] == [
        "SARSA",
        "Q-lea",
        "",
        "",
    ]
    assert all(
        "target" in words(each.sums) and each.diagram.drawing.spots for each in (sarsa, q_learning)
    )


def test_another_discount_has_the_steps_so_far_worked_out_afresh(user, given):
    type_episodes(user, "([0,0], E, [0,1], 4), ([0,1], W, [0,0], 0), ([0,0], S, [1,0], 0)")
    for _ in range(2):
        user.command("Step")
    user.settle()
    assert user.run_state.q[1, 3] == 0.9
    user.type_into(given.controls["gamma"], "0.5")
    user.settle()
    assert (user.run_state.clock.steps, user.run_state.q[1, 3]) == (2, 0.5)
