"""Opening a program's recording, and laying its Q table over the world."""

import numpy as np
import pytest

from engine import load_world, solve
from engine.explain.explanation import Explanation
from tests.engine.checking.students import Student
from tests.gui.user import words


def opened(user, path):
    user.window.opener.open(path)
    user.wait(lambda: user.document.origin == path.name)
    user.settle()
    return Explanation(user.run_state)


@pytest.mark.parametrize("world", ["cliff", "lake", "drawn"])
def test_it_opens_on_the_first_wrong_update_with_both_numbers_and_the_whole_run(
    user, tmp_path, world
):
    student = Student(world, slip_at=400, initial=1.0)
    wrong = student.check().first_wrong
    student.env.save(tmp_path / "mine.csv")
    step = opened(user, tmp_path / "mine.csv")
    assert (step.record.step, step.record.new, step.claimed) == pytest.approx(
        (wrong.step, wrong.expected, wrong.got)
    )
    assert words(user.pages.step.claim).startswith("Your program has")
    assert user.view.shown.step.update.claim.startswith("yours")
    assert user.pages.memo.words.toPlainText().startswith(f"Step {wrong.step}")
    assert user.session.snapshot.progress.furthest.steps == student.steps
    user.command("Step")
    user.settle()
    assert words(user.pages.step.claim).startswith("✓")


def test_a_bare_csv_is_asked_about_and_checked_in_the_open_world(user, tmp_path, sheets):
    Student(method="sarsa").write_log(tmp_path / "log.csv")

    def answer(dialog):
        user.choose(dialog.controls["method"], "Q-learning")
        user.choose(dialog.where, "the open one: Cliff walk")
        dialog.controls["alpha"].setText("2")
        dialog.confirm.click()
        assert dialog.complaint.message.startswith("alpha")
        dialog.controls["alpha"].setText("0.5")

    sheets.append(answer)
    assert not opened(user, tmp_path / "log.csv").claim_is_right
    assert "follows SARSA" in user.pages.memo.words.toPlainText()
    user.choose(user.pages.given.controls["method"], "SARSA")
    user.settle()
    assert Explanation(user.run_state).claim_is_right


def test_a_q_table_is_laid_over_the_world_and_judged(user, tmp_path, answers):
    q = solve(load_world("cliff")).q.copy()
    q[30, 0] = -0.5
    np.save(tmp_path / "q.npy", q)
    answers.append(True)
    user.window.opener.open(tmp_path / "q.npy")
    truth = user.truth()
    assert np.flatnonzero(truth.not_yet_optimal(user.run_state.greedy)).tolist() == [30]
    user.wait(lambda: user.banner.startswith("Its greedy policy returns −1"))
