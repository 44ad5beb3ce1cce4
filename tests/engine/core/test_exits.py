"""An exit has one action, so no untried one can win its max."""

import numpy as np
import pytest

from engine import METHODS, Change, Run, Settings, load_world
from engine.core.records import NO_ACTION
from engine.core.stopping import StopAt
from engine.explain.explanation import Explanation
from engine.files.reading import read_any
from engine.files.writing import world_text
from engine.worlds import edits
from engine.worlds.grid import Kind, Special
from engine.worlds.world import compile_world
from tests.support import DOWN, RIGHT, grid, records

PIT = grid("SX", cells={"X": {"kind": "exit", "reward": -8}}, rewards={"step": 0})
EXIT = Special(kind="exit", reward=5)


def test_entering_an_exit_pays_the_step_reward_and_leaving_it_pays_its_own():
    world = grid("SX", cells={"X": {"kind": "exit", "reward": 7}}, wind=". <1", slip=0.5)
    mdp = compile_world(world)
    assert (world.action_names(1), mdp.action_counts.tolist()) == (("exit",), [4, 1])
    assert mdp.rewards[0, RIGHT] == -1
    assert [(b.probability, b.reward, b.ends) for b in mdp.branches(1, 0)] == [(1, 7, True)]


@pytest.mark.parametrize("method", ["q-learning", "sarsa", "expected-sarsa"])
def test_one_visit_to_an_exit_is_enough_to_bootstrap_from(method):
    run = Run(PIT, Settings(method=method, alpha=0.5))
    for action in RIGHT, 0, RIGHT, 0:
        run.drive(action)
    assert (run.q[0, RIGHT], run.q[1, 0], run.values[1]) == (-2, -6, -6)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_takes_only_the_exit_and_learns_its_reward(method):
    roams = "exploring_starts" in METHODS[method].settings
    settings = Settings(method=method, alpha=1, epsilon=1, gamma=0.5, exploring_starts=roams)
    run = Run(
        edits.paint(PIT, [(0, 1)], EXIT), settings.but(simulations=2, horizon=3, max_steps=50)
    )
    taken = {r["action"] for r in records(run, episodes=30) if r["state"] == 1}
    assert taken <= {0, NO_ACTION}
    assert run.values[1] == 5


@pytest.mark.parametrize("method", METHODS)
def test_an_exit_can_be_drawn_and_erased_under_the_agent(method):
    world = grid("S../..G")
    run = Run(world, Settings(method=method, epsilon=1, gamma=0.9, simulations=2, max_steps=30))
    for ticks in range(1, 12):
        run.advance(ticks=ticks)
        run.apply(Change(edits.paint(world, [(0, 1), (0, 2), (1, 0), (1, 1)], EXIT)))
        for _ in range(4):
            if run.run_state.record is not None:
                step = Explanation(run.run_state)
                assert step.heading
                assert step.diagram
                _ = step.choice, step.sums, step.landing, step.alternatives, step.highlights
            run.advance(ticks=1)
        assert np.isfinite(run.q[run.task.mdp.available]).all()
        run.apply(Change(world))
    checksum, ticks = run.run_state.checksum, run.ticks
    run.seek(0)
    run.go_to(StopAt(ticks=ticks))
    assert run.run_state.checksum == checksum


def test_a_cell_that_becomes_an_exit_forgets_its_moves():
    world = grid("S./.G")
    run = Run(world, Settings(initial=3))
    run.advance(episodes=50)
    run.apply(Change(edits.paint(world, [(0, 1)], EXIT)))
    assert run.q[1].tolist() == [3, -np.inf, -np.inf, -np.inf]
    run.advance(episodes=200)
    run.apply(Change(world))
    assert run.q[1, DOWN] == run.q[1, 0] == 3


def test_berkeley_grids_and_the_4x3_world_have_exits():
    pasted = read_any("[['S', ' ', -1]]").world
    assert pasted.kinds.tolist() == [[Kind.START, Kind.FLOOR, Kind.EXIT]]
    assert (load_world("grid-4x3").kinds == Kind.EXIT).sum() == 2
    assert world_text(pasted).startswith("format = 2")
