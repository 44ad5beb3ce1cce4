"""A change of world in mid-run, and an agent's own world, as they are set up in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import engine
from engine.worlds import edits
from engine.worlds.grid import Kind
from gui.model.document import State
from gui.model.view_state import Page
from tests.gui.test_comparing import chart
from tests.gui.user import CTRL, LEFT


@pytest.fixture
def panel(user):
    user.command("Figures")
    user.window.model.edit_figure("", lambda figure: figure.but(runs=2, episodes=20))
    return user.pages.compare


def click_on(dialog, cell):
    QTest.mouseClick(
        dialog.view.viewport(), LEFT, pos=dialog.view.projection.centre(cell).toPoint()
    )


def levels(user):
    return [(mark.label, mark.at) for mark in chart(user).marks]


def test_a_change_is_drawn_timed_undone_and_saved(user, panel, sheets, answers, tmp_path):
    def draw(dialog):
        click_on(dialog, (2, 5))
        click_on(dialog, (0, 0))
        QTest.qWaitForWindowActive(dialog)
        QTest.keyClick(dialog.view, Qt.Key.Key_Z, CTRL)

    own = user.world
    sheets.append(draw)
    QTest.mouseClick(panel.change.adder, LEFT)
    assert levels(user) == [("the world changes", 10), ("optimal", -13), ("optimal", -15)]
    assert (user.world, user.window.model.figure.change.world) == (
        own,
        {"map": {"2": ".....#......"}},
    )
    user.type_into(panel.change.after, "0")
    assert "greater than or equal to 1" in panel.change.complaint.message
    user.type_into(panel.change.after, "4")
    QTest.mouseClick(panel.change.remover, LEFT)
    assert levels(user) == [("optimal", -13)]
    user.document.undo_stack.undo()
    assert (levels(user)[0], panel.change.unit.text()) == (("the world changes", 4), "episodes")
    user.type_into(panel.figure_form.controls["steps"], "500")
    assert panel.change.unit.text() == "steps"

    figure = user.window.model.figure
    answers.append(tmp_path / "mine.toml")
    user.command("Save")
    user.window.model.start_over(State(edits.blank_grid(2, 2)))
    user.window.opener.open(tmp_path / "mine.toml")
    assert user.window.model.figure == figure


def test_a_change_cannot_give_the_agents_other_moves(user, panel, sheets):
    def choose_kings(dialog):
        user.choose(dialog.form.moves, "eight: a king's moves")
        assert "must keep its size and moves" in dialog.complaint.message
        assert not dialog.confirm.isEnabled()
        dialog.reject()

    sheets.append(choose_kings)
    QTest.mouseClick(panel.change.adder, LEFT)
    assert user.window.model.figure.change is None


def test_a_change_that_no_longer_fits_is_named_and_can_be_drawn_again(user, panel, sheets):
    sheets.append(lambda dialog: click_on(dialog, (2, 5)))
    QTest.mouseClick(panel.change.adder, LEFT)
    user.type_into(user.pages.world_form.columns, "13")
    chart(user)
    assert user.pages.figures.complaint.message.startswith("The world after the change: ")
    sheets.append(lambda dialog: click_on(dialog, (2, 5)))
    QTest.mouseClick(panel.change.editor, LEFT)
    assert levels(user)[-1] == ("optimal", -15)


def test_a_graphs_rewards_can_change(user, sheets):
    def pay_more(dialog):
        rows = dialog.form.graph_only.table.rows
        rows.setData(rows.index(9, 4), "3")

    user.window.opener.open(engine.built_in_worlds()["random-walk"])
    user.command("Figures")
    sheets.append(pay_more)
    QTest.mouseClick(user.pages.compare.change.adder, LEFT)
    assert [at for _, at in levels(user)[1:]] == pytest.approx([0.5, 1.5])


def test_an_agent_gets_a_world_of_its_own(user, panel, sheets):
    def draw(dialog):
        user.choose(dialog.form.moves, "eight: a king's moves")
        user.type_into(dialog.form.rewards["cliff"], "-7")
        assert dialog.isVisible()
        click_on(dialog, (0, 0))

    form = panel.agents.own_world
    panel.agents.list.setCurrentRow(1)
    form.fold.set_open(True)
    sheets.append(draw)
    QTest.mouseClick(form.editor, LEFT)
    assert form.fields["rewards.cliff"].text() == "-7"
    user.type_into(form.fields["slip"], "2")
    assert "slip must be less than or equal to 1" in form.complaint.message
    user.type_into(form.fields["slip"], "0.1 0.2")
    user.window.model.view_state.set_page(Page.SIDE_BY_SIDE)
    user.settle()

    def worlds():
        each = (run.agent.world for run in user.window.model.comparison.runs)
        return [(w.moves, w.slip, w.rewards.cliff, w.cells[0, 0]) for w in each]

    plain = "cardinal", 0, -100, Kind.FLOOR
    assert worlds() == [plain, ("king", 0.1, -7, Kind.WALL), ("king", 0.2, -7, Kind.WALL)]
    user.type_into(form.fields["slip"], "0.3")
    assert worlds() == [plain, ("king", 0.3, -7, Kind.WALL)]
    QTest.mouseClick(form.remover, LEFT)
    assert worlds() == [plain, plain]
    user.document.undo_stack.undo()
    assert worlds()[1] == ("king", 0.3, -7, Kind.WALL)


def test_the_world_is_shown_before_and_after_and_a_click_edits_the_change(user, panel, sheets):
    def walls():
        return [int((scene.world.cells == Kind.WALL).sum()) for scene in user.pages.scenes]

    sheets.append(lambda dialog: click_on(dialog, (2, 5)))
    QTest.mouseClick(panel.change.adder, LEFT)
    user.settle()
    assert walls() == [0, 1]
    sheets.append(lambda dialog: click_on(dialog, (1, 5)))
    QTest.mouseClick(user.pages.views[1].viewport(), LEFT)
    user.wait(lambda: not sheets)
    assert walls() == [0, 2]
    user.command("Side by side")
    user.settle()
    second = user.pages.views[1]
    QTest.mouseClick(second.viewport(), LEFT, pos=second.projection.centre((0, 0)).toPoint())
    user.settle()
    assert walls() == [1, 1]
    user.command("Learn")
    assert walls() == [1]


def test_the_blocking_maze_comes_with_its_figure(user):
    user.window.opener.open(engine.built_in_worlds()["blocking-maze"])
    user.command("Figures")
    assert [line.label for line in chart(user).series] == ["Dyna-Q", "Dyna-Q+"]
    assert levels(user) == [("the world changes", 1000)]
    gaps = [scene.world.cells[3].tolist().index(Kind.FLOOR) for scene in user.pages.scenes]
    assert gaps == [8, 0]
