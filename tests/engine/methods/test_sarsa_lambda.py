"""SARSA(λ), against hand arithmetic, a dense version of the book's box, and another simulation."""

import re

import numpy as np
import pytest
from hypothesis import given, strategies as st

from engine import Change, Measure, Run, Settings, compare, load_run, load_world, save_run, work_out
from engine.core.records import NO_STATE
from engine.explain.explanation import Explanation
from tests.support import RIGHT, allowance, graph, grid, grids, records

KINDS = ["accumulating", "replacing"]
CLIFF = load_world("cliff")
CHAIN = graph(("A", "go", "B", 0), ("B", "go", "C", 0), ("C", "go", None, 8))


def start(world, **settings):
    return Run(world, Settings(method="sarsa-lambda", **settings))


def test_one_error_moves_the_whole_path_and_the_panel_says_so():
    run = start(CHAIN, lambda_=0.5, alpha=0.5, gamma=0.5)
    run.advance(episodes=1)
    assert run.q[:, 0].tolist() == [0.25, 1, 4]
    step = Explanation(run.run_state)
    assert not step.before.q.any()
    assert "".join(piece.text for piece in step.sums[-1].pieces) == "0 + 0.5 × 1 × 8 = 4"
    assert step.remark.endswith("δ also moved 2 values: B, go (1); A, go (0.25).")
    assert step.working.credit.traces[:3, 0].tolist() == [0.0625, 0.25, 1]


def test_only_the_three_largest_changes_are_named():
    run = start(grid("S....G", rewards={"step": 0, "goal": -8}), lambda_=0.5, alpha=1)
    for _ in range(5):
        run.drive(RIGHT)
    remark = Explanation(run.run_state).remark
    assert "moved 4 values" in remark
    assert re.findall(r"\((−\d+)\)", remark) == ["−4", "−2", "−1"]
    assert remark.endswith("; …")


@pytest.mark.parametrize(("eligibility", "value"), [("accumulating", 6), ("replacing", 4)])
def test_a_pair_that_recurs(eligibility, value):
    settings = Settings(method="sarsa-lambda", lambda_=0.5, alpha=0.5, eligibility=eligibility)
    work = work_out("A, go, 0, A, go, 8", settings)
    assert work.estimates == {"Q(A, go)": value}
    assert [p.value for p in work.updates[-1].sums[-1].pieces if p.value] == [
        0.5,
        value / 4,
        8,
        value,
    ]


@given(grids(moves=("cardinal",)), st.sampled_from(KINDS), st.integers(0, 99))
def test_each_update_is_the_textbooks(world, eligibility, seed):
    """Episodes are often cut short here, and that clears the traces too."""
    settings = {"gamma": 0.9, "alpha": 0.25, "epsilon": 0.3, "initial": 2, "max_steps": 9}
    run = start(world, lambda_=0.8, eligibility=eligibility, seed=seed, **settings)
    available = run.task.mdp.available
    q, z = np.full(available.shape, 2.0), np.zeros(available.shape)
    for r in records(run, steps=150):
        pair, ended = (r["state"], r["action"]), r["next_state"] == NO_STATE
        delta = r["reward"] + (0 if ended else 0.9 * q[r["next_state"], r["next_action"]]) - q[pair]
        z[pair] = 1 if eligibility == "replacing" else z[pair] + 1
        q += 0.25 * delta * z
        z *= 0 if ended or r["truncated"] else 0.9 * 0.8
        assert r["new"] == q[pair]
    assert np.array_equal(run.q[available], q[available])


@pytest.mark.parametrize(
    ("eligibility", "mean", "sd"),
    [("accumulating", 88.5495, 5.66928), ("replacing", 96.3935, 5.99735)],
)
def test_early_episodes_on_the_cliff_are_as_long_as_in_an_independent_simulation(
    eligibility, mean, sd
):
    settings = {"lambda_": 0.6, "alpha": 0.1, "episodes": 50, "eligibility": eligibility}
    (result,) = compare(CLIFF, runs=1000, method="sarsa-lambda", **settings)
    assert result.overall(Measure.LENGTH)[0] == pytest.approx(mean, abs=allowance(sd, 1000, 2000))


def test_example_12_1_one_episode_raises_q_by_a_geometric_sum():
    room = grid(
        "/".join(["." * 10] * 4 + [".S....G..."] + ["." * 10] * 3), rewards={"step": 0, "goal": 1}
    )
    run = start(room, lambda_=0.9, alpha=0.5, eligibility="accumulating")
    run.advance(episodes=1)
    assert run.q.sum() == pytest.approx(0.5 * (1 - 0.9**run.steps) / (1 - 0.9))


def test_a_driven_run_is_saved_in_format_2_and_replays(tmp_path):
    run = start(grid("S..G"), lambda_=1, alpha=0.5)
    for _ in range(3):
        run.drive(RIGHT)
    assert run.q[:3, RIGHT].tolist() == [-1.5, -1, -0.5]
    save_run(run, tmp_path / "run.toml")
    assert "format = 2" in (text := (tmp_path / "run.toml").read_text("utf-8"))
    assert "lambda = 1" in text
    assert load_run(tmp_path / "run.toml").settings.lambda_ == 1


def test_a_cell_that_becomes_an_exit_and_floor_again_is_listed_once():
    cells = {"E": {"kind": "exit"}}
    run = start(grid("S.", cells=cells), lambda_=1, gamma=0.99, epsilon=1)
    for _ in range(20):
        run.advance(steps=30)
        for rows in "SE", "S.":
            run.apply(Change(grid(rows, cells=cells)))
            run.advance(steps=0 if rows == "SE" and run.status.state else 1)
            assert run.status.eligible == np.count_nonzero(run.tables.by_action("z"))
