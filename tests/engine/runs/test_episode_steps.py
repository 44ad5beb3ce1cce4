import pytest

from engine import Run, Settings, load_world
from engine.core.records import MOVING
from engine.core.stopping import StopAt
from engine.runs.episode_steps import REACH, EpisodeSteps, replayed_steps
from tests.support import grid, records

WINDY = load_world("windy")


@pytest.mark.parametrize("method", ["q-learning", "sarsa-episodic"])
def test_an_episode_is_listed_whole_from_any_of_its_ticks(method):
    run = Run(WINDY, Settings(method=method, max_steps=700))
    every = records(run, episodes=3)
    own = [
        (n, r["step"], r["state"])
        for n, r in enumerate(every, 1)
        if r["episode"] == 2 and r["kind"] in MOVING
    ]
    assert len(own) > 256
    for tick, _, _ in own[0], own[300], own[-1]:
        run.go_to(StopAt(ticks=tick))
        steps = replayed_steps(run.fork())
        assert list(zip(steps.ticks, steps.moves["step"], steps.moves["state"], strict=True)) == own
        assert steps.has_start


def test_a_very_long_episode_is_listed_around_the_present():
    run = Run(grid("S.."), Settings(gamma=0.5))
    run.advance(steps=9000)
    run.seek(5000)
    steps = replayed_steps(run)
    assert (steps.ticks.tolist(), steps.has_start) == (
        list(range(5001 - REACH, 5001 + REACH)),
        False,
    )


def test_stretches_with_a_gap_between_them_are_not_joined():
    run, found = Run(grid("S.."), Settings(gamma=0.5)), []
    for ticks in 10, 256, 257:
        run.advance(ticks=ticks)
        found.append(EpisodeSteps.latest(run.records, run.ticks))
    assert found[1].joined(found[0]).ticks.tolist() == list(range(1, 267))
    assert found[1].joined(found[2]) is None
