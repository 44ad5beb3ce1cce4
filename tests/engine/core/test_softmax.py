"""Softmax exploration, against hand arithmetic and another simulation."""

import math

import numpy as np
import pytest

from engine import METHODS, InputError, Measure, Run, Settings, compare, exact, load_world
from engine.core.exponential import exp_of_negative
from engine.explain.explanation import Explanation
from engine.tasks.preparing import truth_for
from tests.support import allowance, graph, grid, pseudocode, records, written

CLIFF = load_world("cliff")
FORK = graph(("A", "go", "B", 0), ("B", "good", None, math.log(3)), ("B", "poor", None, 0))
GO, GOOD, POOR = 0, 0, 1


def start(world, method="q-learning", **settings):
    return Run(world, Settings(method=method, exploration="softmax", **settings))


def test_the_exponential_is_right_to_the_last_bit_or_two():
    powers = -(np.random.default_rng(0).random(2000) ** 4) * 689
    assert [exp_of_negative(x) for x in powers] == pytest.approx(np.exp(powers), rel=5e-16, abs=0)
    assert [exp_of_negative(x) for x in (0.0, -1e9, -math.inf)] == [1, 0, 0]


@pytest.mark.parametrize(("temperature", "share"), [(1, 3 / 4), (0.5, 9 / 10)])
def test_actions_are_drawn_in_proportion_to_exp_q_over_the_temperature(temperature, share):
    """ε has no part in it."""
    run = start(FORK, alpha=1, temperature=temperature, epsilon=1)
    run.advance(episodes=40_000)
    assert run.tables.updates[1, GOOD] / 40_000 == pytest.approx(share, abs=0.009)
    chances = [option.chance for option in Explanation(run.run_state).choice.options]
    assert chances == pytest.approx([share, 1 - share])


def test_expected_sarsa_averages_over_that_policy():
    run = start(FORK, "expected-sarsa", alpha=1)
    for action in GO, GOOD, GO:
        run.drive(action)
    assert run.q[0, GO] == pytest.approx(0.75 * math.log(3))
    step = Explanation(run.run_state)
    assert written(step)[0] == "mean: 0.75 × 1.09861 + 0.25 × 0 ≈ 0.82396"


def test_large_values_do_not_overflow_and_an_exit_has_its_one_action():
    world = grid("S.X", cells={"X": {"kind": "exit", "reward": 1e12}})
    run = start(world, temperature=1e-300, alpha=1, gamma=0.5, initial=-1e12)
    assert {r["action"] for r in records(run, episodes=20) if r["state"] == 2} == {0}
    assert np.isfinite(run.values).all()


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.learns_q])
def test_every_method_that_learns_q_can_explore_so(method):
    run = start(FORK, method, alpha=0.5, exploring_starts=False, kappa=0)
    run.advance(episodes=4000)
    moves = [r for r in records(run, episodes=5000) if r["state"] == 1 and r["temperature"]]
    assert len(moves) == 1000
    assert np.mean([r["action"] == GOOD for r in moves]) == pytest.approx(3 / 4, abs=0.055)
    assert not any("ε" in line.text for line in pseudocode(run.settings))


def test_a_temperature_alone_asks_for_softmax_and_then_epsilon_is_not_in_effect():
    settings = Run(CLIFF, Settings(temperature=2)).settings
    assert settings.exploration == "softmax"
    assert {"temperature", "epsilon", "epsilon_schedule"} & set(settings.in_effect) == {
        "temperature"
    }
    assert not Run(CLIFF, Settings(temperature=2, exploration="epsilon-greedy")).settings.is_softmax


@pytest.mark.parametrize(
    ("name", "value"), [("temperature", 0), ("temperature", math.inf), ("exploration", "ucb")]
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=f"^{name}"):
        Settings(**{name: value})


@pytest.mark.parametrize(
    ("method", "temperature", "worth"),
    [
        ("expected-sarsa", 1, -17.908136),
        ("sarsa", 2, -25.050846),
        ("q-learning", 1, -22.356937),
        ("q-learning", 2, -45.226187),
    ],
)
def test_the_softmax_policy_of_the_limit_is_worth_what_an_independent_solver_found(
    method, temperature, worth
):
    solution = truth_for(start(CLIFF, method, temperature=temperature).task).solution
    chances = exact.softmax_chances(solution, temperature)
    assert exact.evaluate_chances(solution.mdp, 1.0, chances).start_return == pytest.approx(
        worth, abs=1e-6
    )


@pytest.mark.parametrize(
    ("method", "mean", "sd"),
    [
        ("sarsa", 27.5409, 2.05781),
        ("expected-sarsa", 28.9882, 0.904942),
        ("q-learning", 46.4543, 1.79301),
    ],
)
def test_later_episodes_on_the_cliff_are_as_long_as_in_an_independent_simulation(method, mean, sd):
    (result,) = compare(
        CLIFF,
        runs=1000,
        method=method,
        exploration="softmax",
        temperature=2,
        alpha=0.3,
        episodes=200,
    )
    assert result.means(Measure.LENGTH)[100:].mean() == pytest.approx(
        mean, abs=allowance(sd, 1000, 1000)
    )
