"""What a learned model says, and where the world has since made that wrong."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from engine import METHODS, Run, Settings
from engine.charts.overlays import overlay_of
from engine.explain.cells import state_facts
from engine.methods.common.beliefs import beliefs_of
from engine.runs.events import Change
from tests.support import LEFT, RIGHT, UP, grid, grids


def driven(world, *actions, method="dyna-q", **settings):
    run = Run(world, Settings(method=method, **settings))
    for action in actions:
        run.drive(action)
    return run


def wrong_pairs(run):
    return np.argwhere(beliefs_of(run.run_state).wrong).tolist()


def test_it_knows_where_the_tried_actions_lead():
    run = driven(grid("S..G"), RIGHT, UP)
    assert beliefs_of(run.run_state).leads_to[:2].tolist() == [[-1, 1, -1, -1], [1, -1, -1, -1]]
    believed = [action.believed for action in state_facts(run.run_state, None, 0).actions]
    assert believed[:2] == ["unknown", "[0, 1] for −1"]


@pytest.mark.parametrize("model", ["last-outcome", "counts"])
@given(grids(moves=("cardinal",)))
def test_nothing_is_wrong_while_the_world_stays_as_it_is(model, world):
    run = Run(world, Settings(method="dyna-q", model=model, planning_steps=0, epsilon=1))
    run.advance(steps=300)
    assert wrong_pairs(run) == []


def test_a_new_wall_makes_the_model_wrong_until_the_agent_bumps_into_it():
    run = driven(grid("S..G/...."), RIGHT, RIGHT, LEFT)
    run.apply(Change(world=grid("S.#G/....")))
    assert wrong_pairs(run) == [[1, RIGHT], [2, LEFT]]
    run.drive(RIGHT)
    assert wrong_pairs(run) == [[2, LEFT]]


def test_so_does_another_reward():
    run = driven(grid("S..G"), RIGHT)
    run.apply(Change(world=replace(run.world, rewards=run.world.rewards.but(step=-2))))
    assert wrong_pairs(run) == [[0, RIGHT]]


def test_the_bonus_grows_with_the_root_of_the_steps_since_an_action_was_tried():
    run = driven(grid("S..G"), RIGHT, UP, UP, UP, UP, method="dyna-q-plus", kappa=0.5)
    bonus = overlay_of(run.tables, None, METHODS["dyna-q-plus"].overlays[0]).by_action
    assert (bonus[0, RIGHT], bonus[1, UP], bonus[1, LEFT], bonus[2, UP]) == (1, 0, 0.5 * 5**0.5, 0)
