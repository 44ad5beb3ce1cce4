"""The panels that explain a step: its sums, the quiz and the list of steps."""

from PySide6.QtTest import QTest

from engine.notation.symbols import Role
from engine.wording import signed
from gui import theme
from tests.gui.user import LEFT, count_of, pixels, words


def test_the_step_panel_shows_the_recorded_numbers_line_by_line(user):
    step = user.pages.step
    user.command("Next Line")
    user.settle()
    assert ("tie" in words(step.choice), words(step.landing), words(step.sums)) == (True, "", "")
    assert not user.view.shown.run_state.q.any()
    user.command("Next Line")
    user.command("Next Line")
    user.settle()
    assert user.run_state.clock.ticks == 1
    assert words(step.sums).split()[-1] == signed(user.run_state.record.new)
    assert count_of(theme.LIGHT.roles[Role.OLD], pixels(user.view)) > 100


def test_the_quiz_asks_for_the_value_in_the_target_and_then_for_the_arithmetic(user):
    step, questions = user.pages.step, user.pages.step.questions
    user.run_flat_out()
    QTest.mouseClick(user.pages.details.quiz, LEFT)
    for error, verdict in (0, "Correct"), (1, "Not quite"):
        user.command("Step")
        user.settle()
        record, scene = user.run_state.record, user.view.shown
        assert (words(step.sums).count("?"), questions.guess.isVisible()) == (6, False)
        assert scene.run_state.q[record.state, record.action] == record.old
        assert (scene.step.update.change[-1], scene.step.update.error) == ("?", "")
        assert Role.FUTURE not in [highlight.role for highlight in scene.step.highlights]
        assert "max" not in [label.text for label in user.pages.details.diagram.drawing.labels]
        wanted = ": 0" if error else f": {signed(record.future, 5)}"
        QTest.mouseClick(next(b for b in questions.choices if b.text().endswith(wanted)), LEFT)
        user.settle()
        assert ("Yes" in questions.verdict.text(), words(step.sums).count("?")) == (not error, 5)
        user.type_into(questions.guess, str(record.new + error))
        user.settle()
        assert verdict in questions.verdict.text()
        assert "?" not in words(step.sums)


def test_the_quiz_asks_for_a_step_only_while_it_has_no_question(user):
    verdict = user.pages.step.questions.verdict
    QTest.mouseClick(user.pages.details.quiz, LEFT)
    user.settle()
    assert "Press Step" in verdict.text()
    QTest.mouseClick(user.pages.details.quiz, LEFT)
    user.settle()
    user.pages.details.quiz.click()
    user.command("Step")
    user.settle()
    assert verdict.text() == ""


def test_a_click_in_the_list_of_steps_goes_there_and_the_later_ones_stay(user):
    steps = user.pages.steps
    user.command("Episode")
    user.settle()
    length = user.run_state.clock.steps
    assert steps.rows.rowCount() == length > 256
    assert steps.rows.words(6) == ("7", "[2, 1]", "down", "−100", "fell")
    assert steps.rows.words(length - 1)[-1] == "reached the goal"
    steps.scrollToTop()
    QTest.mouseClick(steps.viewport(), LEFT, pos=steps.visualRect(steps.rows.index(2, 1)).center())
    user.settle()
    assert (user.run_state.clock.steps, steps.currentIndex().row()) == (3, 2)
    assert steps.rows.rowCount() == length
    user.drag((0, 0), tool="Wall")
    user.settle()
    assert steps.rows.rowCount() == 3, "an edit in the past starts a new future"
