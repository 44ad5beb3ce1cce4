from collections import defaultdict

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import engine
from engine import Run, Settings, solve
from engine.gym import from_gymnasium


def made(world, **options):
    return gymnasium.make("engine.gym:TDLab-v0", world=world, **options)


def merged(entries):
    found = defaultdict(float)
    for chance, after, reward, ends in entries:
        found[int(after), float(reward), bool(ends)] += chance
    return dict(found)


@pytest.mark.parametrize("name", engine.built_in_worlds())
def test_every_built_in_world_passes_check_env(name):
    check_env(made(name, render_mode="ansi").unwrapped)


@pytest.mark.parametrize(
    ("ours", "theirs", "their_actions"),
    [("cliff", "CliffWalking-v1", (0, 1, 2, 3)), ("frozen-lake", "FrozenLake-v1", (3, 2, 1, 0))],
)
def test_our_worlds_have_gymnasiums_own_probabilities(ours, theirs, their_actions):
    mine, reference = made(ours).unwrapped.P, gymnasium.make(theirs).unwrapped.P
    states = np.flatnonzero(engine.compile_world(engine.load_world(ours)).reachable)
    assert len(states) in (37, 11)
    for state in states:
        for action, their_action in enumerate(their_actions):
            assert merged(mine[state][action]) == pytest.approx(
                merged(reference[state][their_action])
            )


def test_an_agent_can_walk_the_cliff():
    env = made("cliff", render_mode="ansi")
    assert env.reset(seed=0)[0] == 36
    results = [env.step(action)[:3] for action in [1, 0, *[1] * 11]]
    assert results[:2] == [(36, -100, False), (24, -1, False)]
    assert env.render().splitlines()[2] == "...........@"
    assert env.step(2)[:3] == (47, -1, True)


def test_taxi_solves_and_learns():
    taxi = from_gymnasium(gymnasium.make("Taxi-v4"))
    assert len(taxi.start) == 300
    assert solve(taxi).start_value == pytest.approx(7.93)
    run = Run(
        taxi, Settings(method="q-learning", alpha=1)
    )  # Nothing in it is random but the start.
    run.advance(episodes=200_000)
    assert engine.greedy_return(run.task.mdp, 1.0, run.tables.greedy) == pytest.approx(7.93)


def test_an_environment_without_a_table_is_refused():
    with pytest.raises(engine.InputError, match="no table P"):
        from_gymnasium(gymnasium.make("CartPole-v1"))
