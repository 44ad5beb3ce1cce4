"""Dyna-Q, Dyna-Q+ and prioritized sweeping, against hand arithmetic, the book's boxes and a simulation."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st

from engine import InputError, Measure, Run, Settings, compare, load_world, solve, work_out
from engine.core.records import NO_STATE, Tick
from engine.core.stopping import StopAt
from engine.explain.explanation import Explanation
from engine.export.trace import COLUMNS, trace_rows
from engine.runs.events import Change
from tests.support import RIGHT, allowance, graph, grid, grids, records, written

METHODS = ["dyna-q", "dyna-q-plus", "prioritized-sweeping"]
CLIFF, MAZE = load_world("cliff"), load_world("dyna-maze")
CHAIN = graph(("A", "go", "B", 0), ("B", "go", "C", 0), ("C", "go", None, 8))
COIN = graph(("A", "go", "B", 4, 0.25), ("A", "go", None, 0, 0.75), ("B", "go", None, 8))


def start(world, method, **settings):
    return Run(world, Settings(method=method, **settings))


def test_dyna_q_by_hand():
    """One real update and two imagined ones each go half way to 8, though the episode is over."""
    run = start(graph(("A", "go", None, 8)), "dyna-q", planning_steps=2, alpha=0.5)
    rows = [dict(zip(COLUMNS, row, strict=True)) for row in trace_rows(run, StopAt(episodes=1))]
    assert [(row["step"], row["why"], row["new"]) for row in rows] == [
        (1, "greedy", 4),
        (1, "imagine", 6),
        (1, "imagine", 7),
    ]
    assert Explanation(run.run_state).heading == "Imagined step 2 of 2: A, go, reward 8 → the end"


def test_dyna_q_plus_by_hand():
    """After four real steps `rest` has never been tried: it pays 0 + 0.5 √4, and stays in A."""
    world = graph(("A", "go", None, 8), ("A", "rest", None, -100))
    run = start(world, "dyna-q-plus", planning_steps=0, alpha=1, kappa=0.5, gamma=0.5)
    for _ in range(3):
        run.drive(0)
    run.apply(Change(settings=Settings(planning_steps=30)))
    run.drive(0)
    assert run.q[0].tolist() == [8, 1 + 0.5 * 8]
    while run.run_state.record.action != 1:
        run.go_to(StopAt(ticks=run.ticks - 1))
    step = Explanation(run.run_state)
    assert written(step)[:3] == [
        "bonus: 0.5 × √4 = 1",
        "max: max(8, 5) = 8",
        "target: 0 + 1 + 0.5 × 8 = 5",
    ]
    assert "never tried" in step.remark


def test_prioritized_sweeping_by_hand():
    """Only the last step has an error. From there the news goes back, a state for each planning step."""
    run = start(CHAIN, "prioritized-sweeping", planning_steps=2, alpha=1, gamma=0.5)
    run.advance(ticks=3)
    step = Explanation(run.run_state)
    assert (run.values[:3].tolist(), written(step)) == ([0, 0, 0], ["priority: |8 − 0| = 8"])
    run.advance(episodes=1)
    assert run.values[:3].tolist() == [0, 4, 8]
    assert (
        Explanation(run.run_state).remark
        == "It was first in the queue, at 4. The queue has 1 pair: A, go (2)."
    )
    run.advance(steps=1)
    assert run.values[:3].tolist() == [2, 4, 8]


def test_a_typed_episode():
    settings = Settings(method="prioritized-sweeping", alpha=1, gamma=0.5)
    assert work_out("A, go, 0, B, go, 8", settings).estimates == {"Q(A, go)": 4, "Q(B, go)": 8}


def follow(run, steps):
    """Each tick, with the estimates and the last-outcome model as the records alone imply them."""
    q, model = np.where(run.task.mdp.available, 2.0, -np.inf), {}

    def target(reward, after):
        return reward + (0 if after == NO_STATE else 0.9 * q[after].max())

    for r in records(run, steps=steps):
        pair = r["state"], r["action"]
        if r["kind"] != Tick.IMAGINE:
            model[pair] = r["reward"], r["next_state"], r["step"]
        yield r, pair, q, model, target


SETTINGS = {
    "gamma": 0.9,
    "alpha": 0.25,
    "epsilon": 0.3,
    "initial": 2,
    "max_steps": 9,
    "model": "last-outcome",
}


@pytest.mark.parametrize("kappa", [None, 0.5])
@given(grids(moves=("cardinal",)), st.integers(0, 99))
def test_each_of_dynas_updates_is_the_books(kappa, world, seed):
    run = start(
        world,
        "dyna-q-plus" if kappa else "dyna-q",
        planning_steps=3,
        kappa=kappa,
        seed=seed,
        **SETTINGS,
    )
    for r, pair, q, model, target in follow(run, 60):
        assert pair in model or (kappa and any(s == pair[0] for s, _ in model))
        reward, after, tried_at = model.get(pair, (0, pair[0], 0))
        bonus = (kappa or 0) * np.sqrt(r["step"] - tried_at)
        q[pair] += 0.25 * (target(reward + bonus, after) - q[pair])
        assert r["new"] == q[pair]
    assert run.ticks == 4 * 60


@given(grids(moves=("cardinal",)), st.integers(0, 99))
def test_each_of_sweepings_updates_is_the_books(world, seed):
    run, queue, left = (
        start(world, "prioritized-sweeping", planning_steps=3, theta=0.01, seed=seed, **SETTINGS),
        {},
        0,
    )
    for r, pair, q, model, target in follow(run, 60):
        offered = [pair]
        if r["kind"] == Tick.MOVE:
            assert not (queue and left)
            left = 3
        else:
            assert left
            assert max(queue.values()) == queue.pop(pair)
            q[pair] += 0.25 * (target(*model[pair][:2]) - q[pair])
            assert r["new"] == q[pair]
            offered, left = (
                [each for each, outcome in model.items() if outcome[1] == pair[0]],
                left - 1,
            )
        for each in offered:
            if (priority := abs(target(*model[each][:2]) - q[each])) > 0.01:
                queue[each] = max(priority, queue.get(each, 0))


def test_dyna_q_draws_a_state_and_then_one_of_its_tried_actions():
    world = graph(("A", "x", "B", 0), ("A", "y", "B", 0), ("A", "z", "B", 0), ("B", "x", None, 0))
    run = start(world, "dyna-q", planning_steps=0)
    for action in 0, 0, 2, 0:
        run.drive(action)
    run.apply(Change(settings=Settings(planning_steps=4000)))
    run.drive(0)
    shares = run.tables.updates[:2, :3] / 4000
    assert shares == pytest.approx(np.array([[0.25, 0, 0.25], [0.5, 0, 0]]), abs=0.032)


def test_ties_in_the_queue_are_broken_at_random():
    """Both of A's actions lead to B, and are queued together once B has a value."""
    world = graph(
        ("A", "x", "B", 0), ("A", "y", "B", 0), ("B", "poor", None, 0), ("B", "good", None, 8)
    )
    firsts = Counter()
    for seed in range(100):
        run = start(world, "prioritized-sweeping", planning_steps=2, alpha=1, seed=seed)
        for action in 0, 0, 1, 1:
            run.drive(action)
        firsts[tuple(run.q[0])] += 1
    assert firsts.keys() == {(8, 0), (0, 8)}
    assert firsts[8, 0] == pytest.approx(50, abs=20)


def test_the_model_has_counts_only_where_moves_are_random():
    assert [start(world, "dyna-q").settings.model for world in (CLIFF, COIN)] == [
        "last-outcome",
        "counts",
    ]
    assert start(COIN, "dyna-q", model="last-outcome").settings.model == "last-outcome"


def test_a_model_of_counts_recalls_each_outcome_as_often_as_it_came():
    run = start(COIN, "dyna-q", planning_steps=0)
    run.advance(episodes=40)
    went_on = run.tables.visits[1] / 40
    run.apply(Change(settings=Settings(planning_steps=8000)))
    first, *imagined = records(run, steps=run.steps + 1)
    went_on = (40 * went_on + (first["next_state"] != NO_STATE)) / 41
    rewards = [r["reward"] for r in imagined if r["state"] == 0]
    assert np.mean(rewards) / 4 == pytest.approx(went_on, abs=0.03)


def test_with_counts_sweeping_makes_expected_updates_and_writes_them_out():
    run = start(COIN, "prioritized-sweeping", alpha=1, theta=0)
    run.advance(episodes=50)
    share = run.tables.visits[1] / 50
    assert run.q[0, 0] == pytest.approx(share * (4 + 8))
    step = Explanation(run.run_state)
    assert step.heading.endswith("A, go, over its 2 outcomes")
    assert [line.pieces[-1].value for line in step.all_sums[:3]] == pytest.approx(
        [4 * share, 8 * share, 12 * share]
    )


@pytest.mark.parametrize("method", ["dyna-q", "dyna-q-plus"])
def test_without_planning_it_is_q_learning_to_the_bit(method):
    runs = [
        start(CLIFF, method, planning_steps=0, alpha=0.5),
        start(CLIFF, "q-learning", alpha=0.5),
    ]
    for run in runs:
        run.advance(episodes=200)
    assert runs[0].run_state.checksum == runs[1].run_state.checksum


def test_unlimited_sweeping_gives_the_optimal_values_once_every_pair_is_tried():
    run = start(MAZE, "prioritized-sweeping", planning_steps=10**9, alpha=1, theta=0, epsilon=1)
    run.advance(episodes=50)
    live = run.task.mdp.live
    assert run.q[live] == pytest.approx(solve(MAZE).q[live], abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("ticks", [1, 2, 301, 302, 303])
def test_a_cell_that_becomes_an_exit_is_forgotten_and_the_rest_is_kept(method, ticks):
    exit_at = {"cells": {"X": {"kind": "exit", "reward": 5}}}
    run = start(grid("S...G", **exit_at), method, alpha=0.5)
    run.drive(RIGHT)
    run.advance(ticks=ticks)
    known = run.tables.rows["latest"] > 0
    run.apply(Change(world=grid("S.X.G", **exit_at)))
    known[2] = False
    assert np.array_equal(run.tables.rows["latest"] > 0, known)
    assert {r["action"] for r in records(run, steps=run.steps + 200) if r["state"] == 2} == {0}
    assert run.q[2, 0] == pytest.approx(5, abs=0.01)


@pytest.mark.parametrize("method", METHODS)
def test_the_model_does_not_grow_with_noisy_rewards(method):
    world = replace(grid("S.N.G", cells={"N": {"reward": -1, "noise": 1}}), slip=0.2)
    run = start(world, method)
    run.advance(steps=50_000)
    assert run.status.entries <= len(run.task.mdp.outcomes) + 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("planning_steps", -1),
        ("planning_steps", 2.5),
        ("kappa", -1),
        ("theta", float("nan")),
        ("model", "best"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=f"^{name}"):
        Settings(**{name: value})


def test_sweeping_without_planning_is_refused():
    with pytest.raises(InputError, match="planning_steps must be at least 1"):
        start(CLIFF, "prioritized-sweeping", planning_steps=0)


@pytest.mark.parametrize(
    ("method", "settings", "mean", "sd", "runs"),
    [
        ("dyna-q", {"planning_steps": 3}, 47.7776, 2.17518, 4000),
        ("dyna-q-plus", {"planning_steps": 5, "kappa": 0.02, "gamma": 0.95}, 47.357, 2.14049, 2000),
        (
            "prioritized-sweeping",
            {"planning_steps": 5, "theta": 1e-4, "max_steps": 2000},
            29.4706,
            1.30854,
            2000,
        ),
    ],
)
def test_early_episodes_on_the_cliff_are_as_long_as_in_an_independent_simulation(
    method, settings, mean, sd, runs
):
    (result,) = compare(CLIFF, runs=1000, method=method, alpha=0.5, episodes=20, **settings)
    assert result.overall(Measure.LENGTH)[0] == pytest.approx(mean, abs=allowance(sd, 1000, runs))


@pytest.mark.parametrize(
    ("planning_steps", "second", "next_eight", "runs"),
    [
        (0, (693.862, 634.131), (247.224, 83.9567), 4000),
        (5, (148.862, 66.5352), (25.9554, 6.09113), 4000),
        (50, (39.407, 9.61871), (17.0657, 1.89182), 2000),
    ],
)
def test_figure_8_2_is_as_in_an_independent_simulation(planning_steps, second, next_eight, runs):
    settings = {"alpha": 0.1, "gamma": 0.95, "episodes": 10, "planning_steps": planning_steps}
    (result,) = compare(MAZE, runs=1000, method="dyna-q", **settings)
    lengths = result.means(Measure.LENGTH)
    for found, (mean, sd) in (lengths[1], second), (lengths[2:].mean(), next_eight):
        assert found == pytest.approx(mean, abs=allowance(sd, 1000, runs))


def test_figure_8_3_planning_gives_half_the_maze_arrows_in_the_second_episode():
    def arrows(planning_steps, index):
        run = Run(
            MAZE,
            Settings(method="dyna-q", alpha=0.1, gamma=0.95, planning_steps=planning_steps),
            index=index,
        )
        run.advance(episodes=1)
        first = run.steps
        run.advance(episodes=1)
        run.seek(first + (run.steps - first) // 2)
        return (np.ptp(run.q[run.task.mdp.live], axis=1) > 0).sum()

    assert {arrows(0, index) for index in range(20)} == {1}
    mean = np.mean([arrows(50, index) for index in range(300)])
    assert mean == pytest.approx(23.717, abs=allowance(8.90417, 300, 1000))


@pytest.mark.parametrize(("method", "median"), [("dyna-q", 5721), ("prioritized-sweeping", 925)])
def test_example_8_4_sweeping_needs_a_sixth_of_the_updates(method, median):
    """About half of the runs must need fewer than the median of an independent simulation."""

    def has_short_path(run):
        state, mdp = run.task.mdp.starts[0], run.task.mdp
        for _ in range(16):
            (way,) = mdp.branches(state, int(run.q[state].argmax()))
            if way.ends:
                return True
            state = way.next_state
        return False

    def updates(index):
        run = Run(
            MAZE,
            Settings(method=method, alpha=0.5, gamma=0.95, planning_steps=5, theta=1e-4),
            index=index,
        )
        while run.tables.updates.sum() <= median and not has_short_path(run):
            run.advance(episodes=1)
        return run.tables.updates.sum()

    share = np.mean([updates(index) <= median for index in range(300)])
    assert share == pytest.approx(0.5, abs=allowance(0.5, 300, 1000))
