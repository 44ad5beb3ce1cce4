"""TD(λ), against hand arithmetic, a dense version of the book's box, and another simulation."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from engine import Measure, Run, Settings, compare, load_world, work_out
from engine.charts.overlays import overlay_of
from engine.core.records import NO_STATE
from engine.explain.explanation import Explanation
from engine.methods.common.traces import TRACES
from tests.support import RIGHT, allowance, graph, grid, grids, records

KINDS = ["accumulating", "replacing"]
WALK = load_world("random-walk-19")
CHAIN = graph(("A", "go", "B", 0), ("B", "go", "C", 0), ("C", "go", None, 8))


def start(world, **settings):
    return Run(world, Settings(method="td-lambda", **settings))


def test_one_error_moves_the_whole_path_and_the_panel_says_so():
    run = start(CHAIN, lambda_=0.5, alpha=0.5, gamma=0.5)
    run.advance(episodes=1)
    assert run.values[:3].tolist() == [0.25, 1, 4]
    remark = Explanation(run.run_state).remark
    assert remark.endswith("δ also moved 2 values: B (1); A (0.25).")


def test_traces_do_not_outlive_their_episode():
    settings = Settings(method="td-lambda", lambda_=1, alpha=0.5)
    assert work_out("A, 0\nB, 8", settings).estimates == {"V(A)": 0, "V(B)": 4}


@pytest.mark.parametrize(("eligibility", "value"), [("accumulating", 6), ("replacing", 4)])
def test_a_state_that_recurs_has_one_trace_whatever_the_action(eligibility, value):
    world = graph(("A", "stay", "A", 0), ("A", "leave", None, 8))
    run = start(world, lambda_=0.5, alpha=0.5, eligibility=eligibility)
    run.drive(0)
    run.drive(1)
    assert run.values[0] == value
    new_value = Explanation(run.run_state).sums[-1]
    assert [piece.value for piece in new_value.pieces if piece.value] == [0.5, value / 4, 8, value]


@given(grids(moves=("cardinal",)), st.sampled_from(KINDS), st.integers(0, 99))
def test_each_update_is_the_textbooks(world, eligibility, seed):
    """Episodes are often cut short here, and that clears the traces too."""
    settings = {"gamma": 0.9, "alpha": 0.25, "policy": "random", "initial": 2, "max_steps": 9}
    run = start(world, lambda_=0.8, eligibility=eligibility, seed=seed, **settings)
    live = run.task.mdp.live
    v, z = np.full(live.shape, 2.0), np.zeros(live.shape)
    for r in records(run, steps=150):
        s, ended = r["state"], r["next_state"] == NO_STATE
        delta = r["reward"] + (0 if ended else 0.9 * v[r["next_state"]]) - v[s]
        z[s] = 1 if eligibility == "replacing" else z[s] + 1
        v += 0.25 * delta * z
        z *= 0 if ended or r["truncated"] else 0.9 * 0.8
        assert r["new"] == v[s]
    assert np.array_equal(run.values[live], v[live])


@pytest.mark.parametrize(
    ("lambda_", "alpha", "mean", "sd"),
    [
        (0.4, 0.6, 0.278462, 0.0357004),
        (0.8, 0.3, 0.261992, 0.0497953),
        (0.9, 0.2, 0.290647, 0.0532035),
        (0.95, 0.1, 0.335246, 0.0451065),
        (1, 0.02, 0.503373, 0.0660657),
    ],
)
def test_figure_12_6_is_as_in_an_independent_simulation(lambda_, alpha, mean, sd):
    settings = {"lambda_": lambda_, "alpha": alpha, "episodes": 10, "eligibility": "accumulating"}
    (result,) = compare(WALK, runs=1000, measures=["rms-error"], method="td-lambda", **settings)
    assert result.overall(Measure.RMS_ERROR)[0] == pytest.approx(
        mean, abs=allowance(sd, 1000, 8000)
    )


def test_the_traces_are_laid_over_the_world_by_state():
    run = start(grid("S..G"), lambda_=0.5)
    run.drive(RIGHT)
    run.drive(RIGHT)
    overlay = overlay_of(run.tables, None, TRACES)
    assert (overlay.title, overlay.by_action) == ("z", None)
    assert overlay.values[:3].tolist() == [0.25, 0.5, 0]


def test_where_alpha_decays_by_visits_each_state_moves_by_its_own():
    settings = Settings(method="td-lambda", lambda_=1, alpha_schedule="1/n")
    work = work_out("A, 0\nA, 0, B, 8", settings)
    assert work.estimates == {"V(A)": 4, "V(B)": 8}
