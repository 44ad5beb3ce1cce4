"""What holds for every method with traces."""

import pytest

from engine import InputError, Run, Settings, compare, load_world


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
