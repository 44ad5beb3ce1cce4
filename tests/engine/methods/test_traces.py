"""What holds for every method with traces."""

import numpy as np
import pytest

from engine import InputError, Run, Settings, compare, load_world
from engine.core.records import NO_STATE
from tests.support import grid, records


@pytest.mark.parametrize("eligibility", ["accumulating", "replacing"])
@pytest.mark.parametrize(
    ("method", "one_step", "name"),
    [
        ("td-lambda", "td", "random-walk-19"),
        ("sarsa-lambda", "sarsa", "cliff"),
        ("q-lambda", "q-learning", "cliff"),
    ],
)
def test_with_lambda_0_it_is_the_one_step_method_to_the_bit(method, one_step, name, eligibility):
    world = load_world(name)
    runs = [
        Run(world, Settings(method=method, lambda_=0, alpha=0.5, eligibility=eligibility)),
        Run(world, Settings(method=one_step, alpha=0.5)),
    ]
    for run in runs:
        run.advance(episodes=200)
    assert runs[0].run_state.checksum == runs[1].run_state.checksum


WILD = {
    "lambda_": 1,
    "alpha": 1,
    "eligibility": "accumulating",
    "max_steps": 2000,
    "policy": "random",
}


@pytest.mark.parametrize("method", ["td-lambda", "sarsa-lambda"])
def test_a_run_that_diverges_is_stopped_with_finite_values_and_says_why(method):
    run = Run(load_world("windy"), Settings(method=method, **WILD))
    with pytest.raises(InputError, match=r"have diverged.*Lower α or λ, or use replacing traces"):
        run.advance(episodes=10_000)
    assert 1e30 < abs(run.tables.estimates).max() < 1e40
    stopped, checksum = run.steps, run.run_state.checksum
    run.seek(stopped - 1)
    assert not run.status.diverged
    run.seek(stopped + 1000)
    assert (run.steps, run.run_state.checksum) == (stopped, checksum)


def test_a_result_says_that_its_run_diverged():
    (result,) = compare(load_world("windy"), runs=1, episodes=300, method="sarsa-lambda", **WILD)
    assert not result.verdict.converged
    assert result.verdict.sentence.startswith("Its estimates have diverged")


@pytest.mark.parametrize("eligibility", ["accumulating", "replacing"])
@pytest.mark.parametrize(("step_reward", "lambda_"), [(0, 0.5), (0, 0.1), (-1, 0.5)])
def test_in_long_episodes_faint_traces_count_as_much_as_in_dense_ones(
    step_reward, lambda_, eligibility
):
    """Where steps are free, the only news of the goal that most pairs get is by a faint trace."""
    world = grid(
        "/".join(["S" + "." * 19, *["." * 20] * 8, "." * 19 + "G"]),
        rewards={"step": step_reward, "goal": 1},
    )
    settings = Settings(
        method="sarsa-lambda", lambda_=lambda_, alpha=0.1, epsilon=1, eligibility=eligibility
    )
    run = Run(world, settings)
    q, z = np.zeros((2, 200, 4))
    for r in records(run, episodes=4):
        pair, ended = (r["state"], r["action"]), r["next_state"] == NO_STATE
        delta = r["reward"] + (0 if ended else q[r["next_state"], r["next_action"]]) - q[pair]
        z[pair] = 1 if eligibility == "replacing" else z[pair] + 1
        q += 0.1 * delta * z
        z *= 0 if ended else lambda_
    assert step_reward or ((q > 1e-200) & (q < 1e-30)).sum() > 20
    assert run.q == pytest.approx(q, rel=1e-9, abs=1e-290)
