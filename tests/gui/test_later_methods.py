"""The pictures and controls of the n-step methods, planning and softmax."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from engine import METHODS, Run, Settings, load_world
from engine.charts.overlays import Layer
from engine.core.records import Tick
from engine.notation.symbols import Role
from engine.runs.events import Change
from gui import theme
from gui.canvas import model_marks, shapes
from gui.canvas.key import entries_of
from gui.model.document import State
from tests.gui.test_cells import painted, scene_of
from tests.gui.user import count_of
from tests.support import LEFT, RIGHT, UP, grid

pytestmark = pytest.mark.usefixtures("qapp")
SIZE = 70


def amounts(colour, image, columns):
    """In each cell of a world that has one row."""
    cells = (image[40 : 40 + SIZE, 40 + SIZE * n : 40 + SIZE * (n + 1)] for n in range(columns))
    return [count_of(colour, cell) for cell in cells]


def column_of(tag):
    return int((tag.plate.center().x() - 40) // SIZE)


def labels(scene):
    return {entry.label for entry in entries_of([scene])}


def test_the_steps_of_a_return_lie_on_the_grid_with_each_reward_on_its_cell():
    run = Run(grid("S..A..G", cells={"A": {"reward": 7}}), Settings(method="n-step-td", n=3))
    for _ in range(4):
        run.drive(RIGHT)
    scene = scene_of(run)
    painting, image = painted(scene, SIZE)
    assert [(column_of(tag), tag.text, tag.filled) for tag in painting.tags] == [
        (2, "−1", True),
        (3, "7", True),
        (4, "−1", True),
    ]
    linked = amounts(theme.LIGHT.of_role(Role.REWARD), image, 7)
    assert [count > 10 for count in linked] == [False, True, True, True, True, False, False]
    assert {"waiting", "reward"} <= labels(scene)


def test_rewards_that_only_wait_are_hollow_and_those_of_one_cell_share_a_tag():
    run = Run(grid("S..G"), Settings(method="tree-backup", n=4))
    for action in RIGHT, UP, RIGHT:
        run.drive(action)
    tags = painted(scene_of(run), SIZE)[0].tags
    assert [(column_of(tag), tag.text, tag.filled) for tag in tags] == [
        (1, "−1 ×2", False),
        (2, "−1", False),
    ]


def test_an_imagined_step_is_drawn_where_it_is_imagined_and_the_agent_stays():
    run = Run(grid("S......G"), Settings(method="prioritized-sweeping", planning_steps=1, alpha=1))
    for _ in range(6):
        run.drive(RIGHT)
    while (record := run.run_state.record).kind != Tick.IMAGINE or abs(
        int(record.state) - int(run.status.state)
    ) < 2:
        run.advance(ticks=1)
    painting, image = painted(scene_of(run), SIZE)
    thought, agent = amounts(shapes.THOUGHT, image, 8), amounts(shapes.AGENT, image, 8)
    assert (thought.index(max(thought)), agent.index(max(agent))) == (
        record.state,
        run.status.state,
    )
    assert painting.callouts[0].parts[0].text == "imagined"


def test_the_model_is_red_only_where_it_is_now_wrong():
    run = Run(grid("S...G"), Settings(method="dyna-q", planning_steps=0))
    for action in RIGHT, RIGHT, LEFT, LEFT:
        run.drive(action)
    run.apply(Change(world=grid("S.#.G")))
    scene = scene_of(run, layer=Layer.MODEL, agent=False)
    wrong = amounts(model_marks.WRONG, painted(scene, SIZE)[1], 5)
    assert [count > 0 for count in wrong] == [False, True, True, False, False]
    assert "now wrong" in labels(scene)


def test_softmaxs_chances_lie_round_the_cell_and_cover_no_number():
    run = Run(load_world("cliff"), Settings(temperature=2))
    run.advance(steps=3001)
    scene = scene_of(run)
    painting, (state, options) = painted(scene, SIZE)[0], scene.step.chances
    middle = painting.frame.locate(state)
    assert len(painting.tags) == 4
    for tag, option, way in zip(painting.tags, options, run.world.directions, strict=True):
        assert float(tag.text.strip("<%")) == pytest.approx(100 * option.chance, abs=1)
        assert tag.filled == option.taken
        assert (
            QPointF.dotProduct(tag.plate.center() - middle, QPointF(way.right, way.down)) > SIZE / 2
        )
        assert not any(tag.plate.intersects(number.plate) for number in painting.numbers)


def test_imagined_steps_are_stepped_singly_or_skipped(user):
    (skip,) = (b for b in user.window.findChildren(QToolButton) if b.text() == "Real move")
    assert not skip.isVisible()
    user.window.model.start_over(State(load_world("dyna-maze")).with_settings(method="dyna-q"))
    for _ in range(2):
        user.command("Step")
        user.settle()
    assert user.pages.step.heading.text().startswith("Imagined step 1 of 5")
    QTest.mouseClick(skip, Qt.MouseButton.LeftButton)
    user.settle()
    assert (user.run_state.clock[:2], user.run_state.record.kind) == ((7, 2), Tick.LEARN)


def test_the_list_of_methods_has_the_common_ones_first_and_all_by_chapter(user):
    choice = user.pages.agent.form.controls["method"]
    QTest.mouseClick(choice, Qt.MouseButton.LeftButton)
    chapters = {
        entry.text(): entry.menu().actions() for entry in choice.menu.actions() if entry.menu()
    }
    listed = [entry.text().split("\t") for entries in chapters.values() for entry in entries]
    assert sorted(title for title, _ in listed) == sorted(
        method.title for method in METHODS.values()
    )
    assert all(gist for _, gist in listed)
    assert [entry.text().split("\t")[0] for entry in chapters["7  n-step bootstrapping"]] == [
        "n-step SARSA",
        "Tree backup",
        "n-step TD",
    ]
    sarsa = choice.menu.actions()[0]
    QTest.mouseClick(
        choice.menu, Qt.MouseButton.LeftButton, pos=choice.menu.actionGeometry(sarsa).center()
    )
    user.settle()
    assert (user.run_state.method.name, choice.currentText()) == ("sarsa", "SARSA")
