"""The n-step methods, against hand arithmetic, the book's boxes, and another simulation."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from engine import InputError, Measure, Run, Settings, compare, load_world, work_out
from engine.core.records import NO_STATE, Tick
from engine.core.stopping import StopAt
from engine.explain.explanation import Explanation
from engine.export.trace import COLUMNS, trace_rows
from engine.runs.events import Change
from tests.support import allowance, graph, grid, grids, records, written

METHODS = ["n-step-td", "n-step-sarsa", "tree-backup"]
CLIFF, WALK = load_world("cliff"), load_world("random-walk-19")
CHAIN = graph(("A", "go", "B", 1), ("B", "go", "C", 2), ("C", "go", "D", 4), ("D", "go", None, 8))
FORK = graph(("A", "go", "B", 1), ("B", "good", None, 8), ("B", "poor", None, 2))
GO, GOOD, POOR = 0, 0, 1


def start(world, method, **settings):
    return Run(world, Settings(method=method, **settings))


@pytest.mark.parametrize("method", METHODS)
def test_an_episode_by_hand(method):
    """G = 1 + 2/2 + 16/4, then 2 + 4/2 + 16/4, then 4 + 8/2, and then 8. Each goes half way from 16."""
    run = start(CHAIN, method, n=2, alpha=0.5, gamma=0.5, initial=16)
    ticks = [(Tick(r["kind"]).name, r["step"], r["target"]) for r in records(run, episodes=1)]
    assert ticks == [
        ("MOVE", 1, 0), ("MOVE", 2, 0), ("UPDATE", 1, 6), ("MOVE", 3, 0), ("UPDATE", 2, 8),
        ("MOVE", 4, 0), ("UPDATE", 3, 8), ("UPDATE", 4, 8),
    ]  # fmt: skip
    assert run.values[:4].tolist() == [11, 12, 12, 12]


@pytest.mark.parametrize("method", METHODS)
def test_after_a_cut_the_waiting_steps_bootstrap_from_the_last_state(method):
    run = start(CHAIN, method, n=3, alpha=1, gamma=0.5, initial=16, max_steps=2)
    run.advance(episodes=1)
    assert run.values[:3].tolist() == [1 + 2 / 2 + 16 / 4, 2 + 16 / 2, 16]


@pytest.mark.parametrize("method", METHODS)
def test_a_typed_episode(method):
    settings = Settings(method=method, n=2, alpha=0.5)
    work = work_out("A, go, 1, B, go, 2, C, go, 4", settings)
    assert list(work.estimates.values()) == [1.5, 3, 2]
    assert [update.record.target for update in work.updates] == [3, 6, 4]


def test_the_panel_builds_the_return_term_by_term():
    run = start(CHAIN, "n-step-td", n=3, alpha=0.5, gamma=0.5, initial=16)
    run.advance(ticks=2)
    step = Explanation(run.run_state)
    assert written(step) == ["return so far: 1 + 0.5 × 2 + …"]
    assert (step.remark, step.working.chain) == ("Step 1 waits for 1 more reward.", (1, 2))
    run.advance(ticks=2)
    step = Explanation(run.run_state)
    assert (step.heading, step.working.chain) == ("Update for step 1: A, by 3 rewards", (1, 3))
    assert written(step) == [
        "return: 1 + 0.5 × 2 + 0.25 × 4 + 0.125 × 16 = 5",
        "error: 5 − 16 = −11",
        "new value: 16 + 0.5 × (−11) = 10.5",
    ]


def test_tree_backup_stops_at_an_action_that_its_target_would_not_take():
    """Both of B's actions tie at first, so the return is 1 + ½ × 8. Then `poor` is not greedy."""
    run = start(FORK, "tree-backup", n=2, alpha=1)
    for action in GO, GOOD:
        run.drive(action)
    assert run.q[0, GO] == 5
    for action in GO, POOR:
        run.drive(action)
    assert run.q[0, GO] == 9
    run.go_to(StopAt(ticks=run.ticks - 1))
    step = Explanation(run.run_state)
    assert step.remark == "The target policy would not take B, poor, so the return stops there."
    assert (written(step)[0], step.working.chain) == ("at B: 1 × 8 = 8", (3, 3))


def test_a_soft_target_weighs_the_action_taken_and_the_others():
    run = start(FORK, "tree-backup", n=2, alpha=1, target_epsilon=0.5)
    for action in GO, GOOD, GO, POOR:
        run.drive(action)
    run.go_to(StopAt(ticks=run.ticks - 1))
    assert written(Explanation(run.run_state))[:2] == [
        "at B: 0.75 × 8 + 0.25 × [2 + 1 × 0] = 6.5",
        "return: 1 + 1 × 6.5 = 7.5",
    ]


def test_driven_sarsa_bootstraps_from_the_next_key():
    run = start(FORK, "n-step-sarsa", n=1, alpha=1)
    for action in GO, GOOD, GO, POOR, GO:
        run.drive(action)
    assert run.q[0, GO] == 1 + 0
    run.drive(POOR)
    assert run.q[0, GO] == 1 + 2


def books_return(method, q, steps, last, epsilon):
    """Equations 7.1, 7.4 and 7.16, at γ = 0.9. `last` is the pair that the steps led to, if any."""

    def chances(s):
        best, has = q[s] == q[s].max(), np.isfinite(q[s])
        return (1 - epsilon) * best / best.sum() + epsilon * has / has.sum()

    def mean(s, values):
        return chances(s) @ np.nan_to_num(values, neginf=0)

    if method != "tree-backup":
        rewards = sum(0.9**k * r for k, (_, _, r) in enumerate(steps))
        return rewards + (0.9 ** len(steps) * q[last] if last else 0)
    if len(steps) == 1:
        return steps[0][2] + (0.9 * mean(last[0], q[last[0]]) if last else 0)
    s, a, _ = steps[1]
    values = q[s].copy()
    values[a] = books_return(method, q, steps[1:], last, epsilon)
    return steps[0][2] + 0.9 * mean(s, values)


@pytest.mark.parametrize("method", METHODS)
@given(grids(moves=("cardinal",)), st.integers(1, 5), st.sampled_from([0, 0.2]), st.integers(0, 99))
def test_each_update_is_the_books(method, world, n, target_epsilon, seed):
    """Episodes are often cut short here."""
    settings = {"gamma": 0.9, "alpha": 0.25, "epsilon": 0.3, "initial": 2, "max_steps": 9}
    run = start(world, method, n=n, seed=seed, target_epsilon=target_epsilon, **settings)
    of_actions = method != "n-step-td"
    q, waiting = np.where(run.task.mdp.available, 2.0, -np.inf), []
    for r in records(run, steps=150):
        if r["kind"] == Tick.MOVE:
            assert len(waiting) < n
            waiting.append((r["state"], r["action"] * of_actions, r["reward"]))
            over = r["next_state"] == NO_STATE or r["truncated"]
            last = r["next_state"], r["next_action"] if method == "n-step-sarsa" else 0
            continue
        assert over or len(waiting) == n
        g = books_return(method, q, waiting, last[0] != NO_STATE and last, target_epsilon)
        pair = waiting.pop(0)[:2]
        assert r["new"] == pytest.approx(q[pair] + 0.25 * (g - q[pair]), abs=1e-12)
        q[pair] = r["new"]


@pytest.mark.parametrize(
    ("method", "one_step", "world", "settings"),
    [
        ("n-step-td", "td", WALK, {}),
        ("n-step-sarsa", "sarsa", CLIFF, {}),
        ("tree-backup", "q-learning", CLIFF, {}),
        ("tree-backup", "expected-sarsa", CLIFF, {"target_epsilon": 0.1}),
    ],
)
def test_with_n_1_it_is_the_one_step_method_to_the_bit(method, one_step, world, settings):
    runs = [start(world, method, n=1, alpha=0.5, **settings), start(world, one_step, alpha=0.5)]
    for run in runs:
        run.advance(episodes=200)
    assert np.array_equal(runs[0].tables.estimates, runs[1].tables.estimates)


def test_with_n_past_the_end_it_is_every_visit_monte_carlo():
    runs = [
        start(WALK, m, n=10_000, alpha=0.1, gamma=0.99) for m in ("n-step-td", "mc-every-visit")
    ]
    for run in runs:
        run.advance(episodes=50)
    assert runs[0].values == pytest.approx(runs[1].values, abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_n_can_change_in_mid_episode_and_the_run_replays(method):
    run = start(CLIFF, method, n=40, alpha=0.5, policy="random")
    for n in 2, 300, 1:
        run.advance(steps=333)
        run.apply(Change(settings=Settings(n=n)))
    run.advance(steps=2000)
    checksum, ticks = run.run_state.checksum, run.ticks
    assert ticks == 2 * run.steps
    run.seek(0)
    while run.ticks < ticks:
        run.advance(ticks=min(100, ticks - run.ticks))
    assert run.run_state.checksum == checksum


def test_a_trace_has_each_update_in_the_row_of_its_step():
    run = start(CHAIN, "n-step-td", n=2, alpha=1)
    rows = [dict(zip(COLUMNS, row, strict=True)) for row in trace_rows(run, StopAt(episodes=1))]
    assert [(row["step"], row["reward"], row["new"]) for row in rows] == [
        (1, 1, 3),
        (2, 2, 6),
        (3, 4, 12),
        (4, 8, 8),
    ]


@pytest.mark.parametrize("n", [0, 1.5, 10_001, "many"])
def test_a_bad_n_is_refused_by_name(n):
    with pytest.raises(InputError, match=r"^n\b"):
        Settings(method="n-step-td", n=n)


@pytest.mark.parametrize(
    ("n", "alpha", "mean", "sd"),
    [
        (1, 0.8, 0.3452, 0.0194849),
        (2, 0.6, 0.275986, 0.0411765),
        (4, 0.4, 0.26347, 0.0494405),
        (8, 0.2, 0.279241, 0.0451043),
        (16, 0.1, 0.321778, 0.0392088),
        (64, 0.05, 0.414663, 0.0522249),
    ],
)
def test_figure_7_2_is_as_in_an_independent_simulation(n, alpha, mean, sd):
    (result,) = compare(
        WALK, runs=1000, measures=["rms-error"], method="n-step-td", n=n, alpha=alpha, episodes=10
    )
    assert result.overall(Measure.RMS_ERROR)[0] == pytest.approx(
        mean, abs=allowance(sd, 1000, 8000)
    )


def test_figure_7_4_one_episode_raises_up_to_n_values():
    world = grid(
        "/".join(["." * 10] * 4 + [".S....G..."] + ["." * 10] * 3), rewards={"step": 0, "goal": 1}
    )

    def raised(n, index):
        run = Run(world, Settings(method="n-step-sarsa", n=n, alpha=0.5), index=index)
        run.advance(episodes=1)
        return (run.q > 0).sum()

    assert {raised(1, index) for index in range(20)} == {1}
    mean = np.mean([raised(10, index) for index in range(1000)])
    assert mean == pytest.approx(9.28025, abs=allowance(0.897447, 1000, 4000))


@pytest.mark.parametrize(
    ("method", "alpha", "mean", "sd", "runs"),
    [("n-step-sarsa", 0.1, 89.3872, 11.9754, 4000), ("tree-backup", 0.3, 53.4069, 2.47224, 2000)],
)
def test_early_episodes_on_the_cliff_are_as_long_as_in_an_independent_simulation(
    method, alpha, mean, sd, runs
):
    (result,) = compare(CLIFF, runs=1000, method=method, n=3, alpha=alpha, episodes=50)
    assert result.overall(Measure.LENGTH)[0] == pytest.approx(mean, abs=allowance(sd, 1000, runs))


def test_prediction_with_cut_episodes_is_as_in_an_independent_simulation():
    settings = {"gamma": 0.9, "max_steps": 200, "policy": "random", "alpha": 0.05, "episodes": 20}
    (result,) = compare(
        CLIFF, runs=1000, measures=["rms-error"], method="n-step-td", n=2, **settings
    )
    assert result.overall(Measure.RMS_ERROR)[0] == pytest.approx(
        72.8339, abs=allowance(1.40003, 1000, 4000)
    )
