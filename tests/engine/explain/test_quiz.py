import pytest

from engine import METHODS, Run, Settings, load_world
from engine.core.stopping import StopAt
from engine.explain.explanation import Explanation
from engine.explain.quiz import Quiz
from tests.support import graph

FORK = graph(("A", "go", "B", 0), ("B", "poor", None, 4), ("B", "good", None, 8))
GO, POOR, GOOD = 0, 0, 1


def quiz_on(method, *actions):
    """With α = 0.5 and ε = 0.5. The first four moves leave B's actions at 2 and 4."""
    run = Run(FORK, Settings(method=method, alpha=0.5, epsilon=0.5, exploring_starts=False))
    for action in GO, POOR, GO, GOOD, *actions:
        run.drive(action)
    return Quiz(Explanation(run.run_state))


def test_each_wrong_choice_is_told_whose_it_is():
    quiz = quiz_on("q-learning", GO)
    assert {str(choice): quiz.judge_choice(choice).sentence for choice in quiz.candidates} == {
        "Q of poor: 2": "No, that is what SARSA, with poor as A′, would use. Q-learning uses 4.",
        "Q of good: 4": "✓ Yes. Now work out the new value.",
        "the ε-greedy mean: 3.5": "No, that is what Expected SARSA would use. Q-learning uses 4.",
        "nothing, as it is over: 0": "No: the episode did not end here, so the future counts.",
    }


@pytest.mark.parametrize(
    ("guess", "words"),
    [
        (2.5, "Correct"),
        (2.25, "what Expected SARSA would give"),
        (4, "is the target"),
        (9, "you said 9"),
    ],
)
def test_a_new_value_is_recognised(guess, words):
    assert words in quiz_on("q-learning", GO).judge_value(guess).sentence


def test_a_monte_carlo_student_who_bootstraps_is_told_of_td():
    run = Run(FORK, Settings(method="mc-every-visit", alpha=0.5))
    for action in GO, POOR, GO, GOOD:
        run.drive(action)
    run.go_to(StopAt(ticks=7))
    quiz = Quiz(Explanation(run.run_state))
    assert [(str(c), quiz.judge_choice(c).sentence[:32]) for c in quiz.candidates[:2]] == [
        ("the return from there: 8", "✓ Yes. Now work out the new valu"),
        ("V of B: 2", "No, that is what TD(0) would use"),
    ]


@pytest.mark.parametrize("method", [name for name, m in METHODS.items() if not m.uses_model])
def test_the_right_answer_is_always_on_offer(method):
    run = Run(load_world("grid-4x3"), Settings(method=method))
    run.advance(episodes=30)
    for _ in range(60):
        run.advance(ticks=1)
        step = Explanation(run.run_state)
        if step.can_be_asked:
            quiz = Quiz(step)
            assert {quiz.judge_choice(choice).is_right for choice in quiz.candidates} == {
                True,
                False,
            }
            assert quiz.judge_value(step.record.new).is_right
