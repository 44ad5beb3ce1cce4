"""Dynamic programming, sweep by sweep."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import engine
from engine import Change, Run, Settings, load_world
from engine.core.records import Tick
from engine.explain.explanation import Explanation
from engine.files.reading import read_any
from engine.files.writing import world_text
from engine.notation.symbols import NOTATIONS, Role
from engine.tasks.preparing import truth_for
from engine.tasks.task import goal_for
from engine.worlds.world import compile_world
from tests.support import graph, grid, grids, records, small_graphs


def after(sweeps, world, **settings):
    run = Run(world, Settings(**settings))
    run.advance(episodes=sweeps)
    return run


@pytest.mark.parametrize(
    ("sweep", "values"),
    [(None, [0, -1, -1, -1, -1]), ("in-place", [0, -1, -1.5, -1.75, -1.875])],
)
def test_one_sweep_along_a_corridor(sweep, values):
    corridor = grid("GSSSS", moves="left-right")
    assert after(1, corridor, method="policy-evaluation", sweep=sweep).values.tolist() == values


@pytest.mark.parametrize(
    ("sweeps", "top_row"),
    [
        (1, [0, -1, -1, -1]),
        (2, [0, -1.75, -2, -2]),
        (3, [0, -2.4375, -2.9375, -3]),
        (10, [0, -6.138, -8.352, -8.967]),
    ],
)
def test_figure_4_1_of_sutton_and_barto(sweeps, top_row):
    run = after(sweeps, load_world("grid-4x4"), method="policy-evaluation")
    assert run.values[:4] == pytest.approx(top_row, abs=5e-4)


@pytest.mark.parametrize(
    ("sweeps", "values"),
    [
        (1, [[0, 0, 0, 1], [0, 0, 0, -1], [0, 0, 0, 0]]),
        (2, [[0, 0, 0.72, 1], [0, 0, 0, -1], [0, 0, 0, 0]]),
        (3, [[0, 0.52, 0.78, 1], [0, 0, 0.43, -1], [0, 0, 0, 0]]),
        (100, [[0.64, 0.74, 0.85, 1], [0.57, 0, 0.57, -1], [0.49, 0.43, 0.48, 0.28]]),
    ],
)
def test_value_iteration_under_berkeleys_rules(sweeps, values):
    world = read_any("[[' ',' ',' ',1], [' ','#',' ',-1], ['S',' ',' ',' ']]").world
    run = after(sweeps, world, method="value-iteration")
    assert run.values.reshape(3, 4).round(2).tolist() == values


@given(grids(moves=("cardinal",)), st.integers(1, 4))
def test_a_synchronous_sweep_is_the_bellman_operator(world, sweeps):
    mdp = compile_world(world)
    values = np.where(mdp.live, 2.0, 0.0)
    for _ in range(sweeps):
        q = np.where(mdp.available, mdp.look_ahead(values, 0.9), -np.inf)
        values = np.where(mdp.live, q.max(axis=1), 0.0)
    run = after(sweeps, world, method="value-iteration", gamma=0.9, initial=2)
    assert run.values == pytest.approx(values)
    assert run.curve.points("discounted").mean[-1] == pytest.approx(mdp.start_value(values))


def test_going_in_place_in_mid_sweep_reads_what_that_sweep_has_written():
    run = Run(grid("GSSS", moves="left-right"), Settings(method="policy-evaluation"))
    run.advance(steps=1)
    run.apply(Change(settings=Settings(sweep="in-place")))
    run.advance(steps=1)
    assert run.values.tolist() == [0, -1, -1.5, 0]


@pytest.mark.parametrize(
    ("sweep", "read", "symbol"), [("synchronous", 0, "V_{k}(s′)"), ("in-place", -1, "V(s′)")]
)
def test_a_backup_is_explained_with_the_values_that_it_read(sweep, read, symbol):
    run = Run(grid("GSSS", moves="left-right"), Settings(method="policy-evaluation", sweep=sweep))
    run.advance(steps=2)
    step = Explanation(run.run_state)
    (line,) = step.symbols(NOTATIONS["stuttgart"])
    assert [p.value for p in step.sums[0].pieces if p.role is Role.FUTURE] == [read]
    assert [p.text for p in line if p.role is Role.FUTURE] == [symbol]
    assert step.remark.lower().startswith(sweep.replace("-", " "))


def test_a_file_says_format_2_only_if_it_needs_it():
    plain = grid("SG", learning={"method": "value-iteration"})
    lesson = {"figures": [{"agents": [{"settings": {"sweep": "in-place"}}]}]}
    assert world_text(plain).startswith("format = 1")
    assert world_text(grid("SG", learning={"sweep": "in-place"})).startswith("format = 2")
    assert world_text(plain, lesson=lesson).startswith("format = 2")


FREE_BUMPS = grid("S...G", rewards={"bump": 0})
LURE = grid("S..AH", wind=". . . >2 .", rewards={"step": 0}, cells={"A": {"reward": 2}})
EVEN_LOOP = grid("SA....G", cells={"A": {"reward": 1}}, moves="left-right")
SEESAW = graph(
    ("A", "swap", "B", 0), ("B", "swap", "A", 0), ("B", "take", "C", 1), ("C", "pay", None, -9)
)


def swept(world, **settings):
    (result,) = engine.compare(world, runs=1, **settings)
    return result


@pytest.mark.parametrize("sweep", ["synchronous", "in-place"])
@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
@pytest.mark.parametrize(
    ("world", "value"), [(FREE_BUMPS, 0), (LURE, 0), (EVEN_LOOP, -4), (SEESAW, 0)]
)
def test_a_loop_that_pays_nothing_does_not_hold_sweeps_at_false_values(world, value, method, sweep):
    result = swept(world, method=method, sweep=sweep)
    assert (result.settled, result.first.values[0]) == (True, pytest.approx(value, abs=1e-9))


def test_without_the_escape_they_are_the_books():
    stuck = swept(FREE_BUMPS, method="policy-iteration", escape_loops=False)
    assert stuck.first.values[0] == pytest.approx(-4)
    assert swept(LURE, method="value-iteration", escape_loops=False).first.values[0] == 2


def test_the_escape_is_a_tick_of_its_own_after_the_sweep_that_changed_nothing():
    run = after(4, LURE, method="value-iteration")
    assert run.values[0] == 2
    (tick,) = records(run, ticks=run.ticks + 1)
    assert (tick["kind"], tick["old"], tick["new"]) == (Tick.ESCAPE, 2, 0)
    assert "more than one solution" in Explanation(run.run_state).remark


def assert_sweeps_come_to_the_exact_values(run):
    """Within a default run. Values that are not finite never settle, so it looks at the others early."""
    exact, goal = truth_for(run.task).values, goal_for(run.task)
    finite = np.isfinite(exact)
    expected = pytest.approx(exact[finite], abs=1e-6)
    run.proceed(goal._replace(episodes=100_000))
    if run.values[finite] != expected:
        run.proceed(goal)
    assert run.values[finite] == expected


@settings(max_examples=300)
@given(
    small_graphs() | grids(moves=("cardinal",)),
    st.sampled_from(["value-iteration", "policy-iteration", "policy-evaluation"]),
    st.sampled_from([0, 0, 5, -5]),
)
def test_sweeps_at_gamma_1_come_to_the_exact_values(world, method, initial):
    run = Run(world, Settings(method=method, initial=initial, epsilon=0))
    assert_sweeps_come_to_the_exact_values(run)


def test_an_endless_loop_whose_rewards_cancel_does_not_draw_its_neighbours_in():
    """From S, half the moves bump for −2. The others reach B, whose jump back pays 2."""
    world = grid(
        "G.../..GC/A..#/..BS",
        slip=1.0,
        cells={"A": {"reward": 1}, "B": {"kind": "jump", "reward": 2, "to": [3, 3]}},
        rewards={"step": 0, "bump": -2, "cliff": -9},
    )
    run = Run(world, Settings(method="value-iteration"))
    assert_sweeps_come_to_the_exact_values(run)
    assert run.values[world.state((2, 2))] == pytest.approx(-4)


def test_sweeps_go_on_for_as_long_as_very_long_episodes_need():
    world = graph(("A", "go", "A", 0, 0.99999), ("A", "go", None, 1, 0.00001))
    run = Run(world, Settings(method="value-iteration"))
    assert_sweeps_come_to_the_exact_values(run)
    assert run.clock.episodes > 1_000_000
