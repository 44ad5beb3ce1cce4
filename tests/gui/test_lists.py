"""Lists of values and sweeps, as they are set up in the window."""

import pytest
from PySide6.QtTest import QTest

from gui.model.view_state import Page
from gui.widgets.fields import parse_numbers
from tests.gui.test_comparing import chart
from tests.gui.user import LEFT


@pytest.fixture
def agents(user):
    user.command("Figures")
    user.window.model.edit_figure("", lambda figure: figure.but(runs=2, episodes=5))
    return user.pages.compare.agents


def labels(user):
    return [line.label for line in chart(user).series]


def rows(agents):
    return [agents.list.item(n).text() for n in range(agents.list.count())]


@pytest.mark.parametrize(
    ("text", "whole", "numbers"),
    [
        ("1 2  4;8", True, [1, 2, 4, 8]),
        ("0.1, 0.5,", False, [0.1, 0.5]),
        ("0,0.5,1", False, [0, 0.5, 1]),
        ("0,5", False, [0.5]),
        ("0,5", True, [0, 5]),
        ("0,25 1/2 −1", False, [0.25, 0.5, -1]),
        ("1,000,000", True, [10**6]),
        ("1 two", True, [1, "two"]),
    ],
)
def test_how_a_list_is_read(text, whole, numbers):
    assert parse_numbers(text, whole) == numbers


def test_a_list_in_a_field_gives_a_curve_each_until_one_value_replaces_it(user, agents):
    alpha = agents.form.controls["alpha"]
    user.type_into(alpha.field, "0.1 0.9")
    assert labels(user) == ["SARSA, α = 0.1", "SARSA, α = 0.9", "Q-learning, α = 0.5"]
    assert (rows(agents)[0], alpha.field.text()) == ("SARSA, α = 0.1, 0.9", "0.1, 0.9")
    agents.list.setCurrentRow(1)
    assert (alpha.field.text(), alpha.slider.isVisible()) == ("0.5", True)
    agents.list.setCurrentRow(0)
    user.type_into(alpha.field, "0.1")
    assert (len(labels(user)), alpha.field.text()) == (2, "0.1")
    user.document.undo_stack.undo()
    assert (alpha.field.text(), alpha.slider.isVisible()) == ("0.1, 0.9", False)
    user.command("Side by side")
    assert [run.agent.settings.alpha for run in user.window.model.comparison.runs] == [
        0.1,
        0.9,
        0.5,
    ]


def test_a_bad_list_is_refused_beside_its_field(user, agents):
    before, seed = user.window.model.figure, agents.form.controls["seed"]
    for text, cause in (
        ("1 2.5", "seed must be a whole number, not 2.5"),
        ("1 x", "not 'x'"),
        (" ".join(map(str, range(20))), "21 curves"),
        (" ".join(map(str, range(51))), "at most 50 values"),
    ):
        user.type_into(seed, text)
        assert cause in agents.form.complaint.message
        assert (user.window.model.figure, seed.text()) == (before, "0")


def test_add_copies_the_picked_agent(user, agents):
    user.type_into(agents.form.controls["epsilon"].field, "0.3")
    QTest.mouseClick(agents.adder, LEFT)
    first, _, copy = user.window.model.figure.agents
    assert (copy, agents.picked) == (first, 2)
    assert rows(agents)[::2] == ["SARSA, ε = 0.3", "SARSA, ε = 0.3 (2)"]
    user.type_into(agents.form.controls["seed"], " ".join(map(str, range(10))))
    QTest.mouseClick(agents.adder, LEFT)
    assert (len(rows(agents)), "22 curves" in agents.complaint.message) == (3, True)


def test_a_sweep_of_the_world_is_crossed_with_a_list_and_any_point_can_be_opened(user, agents):
    controls = user.pages.compare.figure_form.controls
    QTest.mouseClick(agents.remover, LEFT)
    user.choose(controls["kind"], "A sweep over one setting")
    assert controls["parameter"].findText("Trace decay λ") == -1
    user.choose(agents.form.controls["method"], "SARSA(λ)")
    assert controls["parameter"].findText("Trace decay λ") >= 0
    user.type_into(agents.form.controls["lambda"].field, "0 0.5")
    user.choose(controls["parameter"], "Step reward")
    assert labels(user) == ["λ = 0", "λ = 0.5"]
    assert chart(user).series[0].x.tolist() == [-4, -2, -1, -0.5, -0.25]
    user.choose(agents.runs.values, "with λ = 0.5, step reward = -2")
    QTest.mouseClick(agents.runs.opener, LEFT)
    user.wait(lambda: user.window.model.view_state.page is Page.LEARN)
    user.settle()
    assert (user.run_state.settings.lambda_, user.world.rewards.step) == (0.5, -2)


def test_the_field_of_the_swept_setting_holds_the_values_of_the_x_axis(user, agents):
    controls, alpha = user.pages.compare.figure_form.controls, agents.form.controls["alpha"].field
    user.choose(controls["kind"], "A sweep over one setting")
    assert alpha.text() == "0.1, 0.3, 0.5, 0.7, 0.9"
    user.type_into(alpha, "0.2 0.4")
    assert (controls["values"].text(), user.window.model.figure.values) == ("0.2, 0.4", [0.2, 0.4])
