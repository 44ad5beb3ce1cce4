"""The conventions that tools and courses most often get wrong."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, strategies as st

import engine
from engine import METHODS, InputError, Measure, Run, Settings, load_world, solve
from engine.core.records import NO_STATE, Tick
from engine.exact.solving import greedy_return
from engine.tasks.defaults import resolve
from engine.tasks.preparing import truth_for
from engine.tasks.task import usual_episodes
from engine.worlds import edits
from engine.worlds.generators import maze
from engine.worlds.moves import COMPASS
from engine.worlds.world import compile_world
from tests.support import RIGHT, graph, grid, grids, records

ONE_STEP = ("sarsa", "q-learning", "expected-sarsa", "double-q")
CLIFF = load_world("cliff")


def start(world=CLIFF, **settings):
    return Run(world, Settings(**settings))


@given(grids(moves=("cardinal",)), st.sampled_from(ONE_STEP), st.integers(0, 99))
def test_each_update_is_the_textbooks(world, method, seed):
    run = start(
        world, method=method, seed=seed, gamma=0.9, alpha=0.25, epsilon=0.3, initial=2, max_steps=9
    )
    available = run.task.mdp.available
    tables = np.where([available, available], 2.0, -np.inf)
    for r in records(run, steps=150):
        own, after = tables[r["table"]], r["next_state"]
        if after == NO_STATE:
            futures = [0.0]
        elif method == "sarsa":
            futures = [own[after, r["next_action"]]]
        elif method == "double-q":
            futures = tables[1 - r["table"], after][own[after] == own[after].max()]
        else:
            values = own[after, available[after]]
            soft = 0.7 * values.max() + 0.3 * values.mean()
            futures = [values.max() if method == "q-learning" else soft]
        assert any(r["target"] == pytest.approx(r["reward"] + 0.9 * future) for future in futures)
        assert r["old"] == own[r["state"], r["action"]]
        own[r["state"], r["action"]] += 0.25 * (r["target"] - r["old"])
    live = run.task.mdp.live
    assert np.array_equal(
        run.q[live], (tables.mean(axis=0) if method == "double-q" else tables[0])[live]
    )


@pytest.mark.parametrize("method", ONE_STEP)
def test_ties_are_broken_evenly(method):
    flat = grid("S", rewards={"step": 0})
    counts = Counter(
        r["action"] for r in records(start(flat, method=method, epsilon=0), steps=8000)
    )
    assert sorted(counts) == [0, 1, 2, 3]
    assert all(abs(count - 2000) < 4 * 39 for count in counts.values())


def test_double_qs_inner_argmax_breaks_ties_evenly():
    choices = []
    for seed in range(400):
        work = engine.work_out(
            "B,l,4\nA,l,0,B", Settings(method="double-q", alpha=1, seed=seed), "B r = 0"
        )
        first, second = (update.record for update in work.updates)
        choices += [second.future == 4] * bool(first.table != second.table)
    assert np.mean(choices) == pytest.approx(0.5, abs=4 * 0.5 / np.sqrt(len(choices)))


def test_exploration_draws_from_all_actions_the_greedy_one_included():
    world = graph(("A", "good", None, 1), ("A", "bad", None, 0))
    taken = [r["action"] for r in records(start(world, epsilon=0.5), steps=10_000)]
    assert np.mean(taken) == pytest.approx(0.25, abs=0.02)


def test_sarsa_takes_the_action_that_it_updated_with():
    steps = records(start(method="sarsa", epsilon=0.5), steps=3000)
    assert all(
        now["next_action"] == then["action"]
        for now, then in pairwise(steps)
        if now["episode"] == then["episode"]
    )


@pytest.mark.parametrize("method", [*ONE_STEP, "td"])
def test_a_terminal_state_is_worth_0_whatever_the_initial_value(method):
    run = start(grid("SG"), method=method, initial=50)
    assert {r["target"] for r in records(run, episodes=20) if r["next_state"] == NO_STATE} == {-1}
    assert run.values[1] == run.q[1].max() == 0


def test_the_cliff_does_not_end_the_episode():
    steps = records(start(), steps=500)
    falls = [(now, then) for now, then in pairwise(steps) if now["reward"] == -100]
    assert falls
    assert all((then["episode"], then["state"]) == (now["episode"], 36) for now, then in falls)


@pytest.mark.parametrize("method", [*ONE_STEP, "td"])
def test_a_cut_episode_bootstraps_from_where_it_was_cut_and_not_from_the_restart(method):
    chain = graph(("A", "go", "B", 0), ("B", "go", "C", 0), ("C", "go", None, 0))
    run = start(chain, method=method, initial=8, max_steps=2, gamma=0.5, alpha=1, policy="random")
    _, truncated, after = records(run, steps=3)
    assert (truncated["truncated"], truncated["next_state"], truncated["target"]) == (True, 2, 4)
    assert (after["episode"], after["state"], run.status.truncations) == (2, 0, 1)


def test_an_episode_that_ends_on_its_last_allowed_step_has_ended():
    run = start(graph(("A", "go", None, 1)), max_steps=1)
    run.advance(episodes=5)
    assert run.status.truncations == 0


def test_the_return_is_discounted_from_the_first_step():
    run = start(graph(("A", "go", "B", 1), ("B", "go", None, 4)), gamma=0.5)
    run.advance(episodes=2)
    assert run.curve.points("discounted").mean.tolist() == [3, 3]
    assert run.curve.points("rewards").mean.tolist() == [5, 5]


def test_expected_sarsa_with_a_greedy_target_is_q_learning():
    runs = start(method="expected-sarsa", target_epsilon=0), start(method="q-learning")
    for run in runs:
        run.advance(episodes=300)
    assert np.array_equal(runs[0].q, runs[1].q)


@pytest.mark.parametrize("method", ["mc-every-visit", "mc-first-visit", "mc-control"])
def test_monte_carlo_waits_and_carries_no_return_into_the_next_episode(method):
    ticks = records(start(grid("S.G"), method=method, gamma=0.9, epsilon=0.8), episodes=4)
    for episode in range(1, 5):
        own = [r for r in ticks if r["episode"] == episode]
        moves, updates = (
            [r for r in own if r["kind"] == kind] for kind in (Tick.MOVE, Tick.UPDATE)
        )
        assert own == moves + updates
        keys = [(r["state"], r["action"] * (method == "mc-control")) for r in moves]
        due = [
            t for t, key in enumerate(keys) if method == "mc-every-visit" or keys.index(key) == t
        ]
        assert [r["step"] for r in updates] == [moves[t]["step"] for t in due]
        rewards = np.array([r["reward"] for r in moves])
        returns = [rewards[t:] @ 0.9 ** np.arange(len(rewards) - t) for t in due]
        assert [r["target"] for r in updates] == pytest.approx(returns)


def test_monte_carlo_completes_a_cut_return_with_the_estimate_and_marks_it():
    chain = graph(("A", "go", "B", 1), ("B", "go", "C", 1), ("C", "go", None, 0))
    ticks = records(
        start(chain, method="mc-every-visit", initial=8, max_steps=2, gamma=0.5), episodes=1
    )
    assert [(r["target"], r["truncated"]) for r in ticks[2:]] == [(3.5, True), (5, True)]


def test_td_after_the_episode_takes_every_target_from_the_old_estimates():
    def targets(method):
        work = engine.work_out("A,1,A,1,A,1", Settings(method=method, alpha=1))
        return [update.record.target for update in work.updates]

    assert (targets("td"), targets("td-episodic")) == ([1, 2, 1], [1, 1, 1])


@given(grids(moves=("cardinal",)), st.sampled_from([0.9, 1.0]))
def test_batch_td_is_where_its_td_errors_cancel(world, gamma):
    if compile_world(world).can_end:
        run = start(world, method="batch-td", policy="random", gamma=gamma, initial=3, max_steps=40)
        moves = [r for r in records(run, episodes=6) if r["kind"] == Tick.MOVE]
        errors, values = np.zeros(world.state_count), run.values
        for r in moves:
            future = 0 if r["next_state"] == NO_STATE else values[r["next_state"]]
            errors[r["state"]] += r["reward"] + gamma * future - values[r["state"]]
        assert np.isfinite(values).all()
        assert set(values[run.task.mdp.live & (run.tables.visits == 0)]) <= {3}
        if gamma < 1 or not run.status.truncations:
            assert errors == pytest.approx(0, abs=1e-8)


def test_methods_that_wait_refuse_a_continuing_task():
    for method in (m.name for m in METHODS.values() if m.waits):
        with pytest.raises(InputError, match="waits for an episode to end"):
            start(load_world("grid-5x5"), method=method)


def test_schedules():
    bandit = graph(("A", "go", None, 1))

    def first(name, **settings):
        return [r[name] for r in records(start(bandit, **settings), steps=3)]

    assert first("alpha", alpha_schedule="1/n") == [1, 1 / 2, 1 / 3]
    assert first("alpha", alpha_schedule="decaying", alpha_halving=2) == pytest.approx(
        [0.5, 0.5 / 1.5, 0.25]
    )
    assert first("epsilon", epsilon_schedule="decaying", epsilon_halving=1) == pytest.approx(
        [0.1, 0.05, 0.1 / 3]
    )
    steps = records(start(epsilon=1, epsilon_schedule="visits", epsilon_halving=1), steps=300)
    visits = Counter()
    for r in steps:
        visits[r["state"]] += 1
        assert r["epsilon"] == 1 / visits[r["state"]]


def test_exploring_starts_begin_with_every_pair():
    ticks = records(start(method="mc-control", max_steps=1), episodes=3000)
    assert len({(r["state"], r["action"]) for r in ticks}) == 37 * 4


def test_a_painted_policy_is_followed_and_elsewhere_it_acts_at_random():
    world = edits.set_policy(grid("S..G"), [(0, 0), (0, 1)], COMPASS[RIGHT])
    steps = records(start(world, method="td", policy="painted", epsilon=0), steps=500)
    assert {r["action"] for r in steps if r["state"] < 2} == {RIGHT}
    assert len({r["action"] for r in steps if r["state"] == 2}) == 4


def test_rollout_simulates_the_random_policy_and_takes_the_best():
    world = grid("S../.#./..G")
    run = start(world, method="rollout", simulations=4000)
    run.advance(ticks=4)
    estimates, errors = run.q[0], run.tables.by_action("standard_errors")[0]
    assert (np.abs(estimates - solve(world, policy="random").q[0]) < 4 * errors).all()
    assert errors.max() < 1
    assert records(run, steps=1)[0]["action"] == estimates.argmax()


def test_rms_error_leaves_out_cliffs_terminals_and_cells_out_of_reach():
    world = grid("SCG#./...#G", rewards={"cliff": -3})
    (result,) = engine.compare(world, runs=1, episodes=3, measures=["rms-error"])
    judged = [0, 5, 6, 7]
    expected = np.sqrt(np.mean((result.first.q - solve(world).q)[judged] ** 2))
    assert result.final(Measure.RMS_ERROR)[0] == pytest.approx(expected)
    assert truth_for(result.first.task).rms_error(result.first.q) == pytest.approx(expected)


def test_settings_come_from_the_user_then_the_world_then_the_defaults():
    world = grid("SG", learning={"method": "sarsa", "alpha": 0.3, "gamma": 0.8})
    assert start(world, gamma=0.5).settings.given == {"method": "sarsa", "alpha": 0.3, "gamma": 0.5}
    assert start(world, method="q-learning").settings.alpha == 0.3
    assert start(world, method="mc-control").settings.alpha == 0.005
    assert start(world, method="td").settings.policy == "optimal"
    assert resolve(grid("SG", moves="left-right"), Settings(method="td")).policy == "random"


@pytest.mark.parametrize(
    "world", [CLIFF, edits.blank_grid(20, 20), maze(21, 21)], ids=["cliff", "open", "maze"]
)
def test_the_default_episode_count_is_enough_to_learn_the_world(world):
    run = start(world)
    count = usual_episodes(run.task)
    run.advance(episodes=count)
    assert (count == 500) == (world is CLIFF)
    assert greedy_return(run.task.mdp, 1, run.tables.greedy) == solve(world).start_value
