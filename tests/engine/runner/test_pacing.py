import pytest

from engine import Run, load_world
from engine.core.stopping import StopAt
from engine.runner.pacing import Ramp, ramp_for


def seconds_for(ramp, ticks):
    done = seconds = 0.0
    while done < ticks:
        done, seconds = done + ramp.rate(done) / 100, seconds + 0.01
    return seconds


@pytest.mark.parametrize("ticks", [200, 10**4, 10**6, 10**8])
def test_any_run_starts_slowly_and_takes_about_half_a_minute(ticks):
    ramp = Ramp.through(ticks)
    assert seconds_for(ramp, ticks) == pytest.approx(28, abs=0.5)
    assert seconds_for(ramp, 6) > 1


def test_a_short_run_is_not_dragged_out():
    assert seconds_for(Ramp.through(30), 30) == pytest.approx(10, abs=0.1)


def test_the_trial_leaves_the_run_alone_and_finds_its_length(monkeypatch):
    monkeypatch.setattr("engine.runner.pacing._TRIAL_SECONDS", 60)
    run = Run(load_world("cliff"))
    ramp = ramp_for(run, StopAt(episodes=500))
    assert run.ticks == 0
    run.advance(episodes=500)
    assert ramp == Ramp.through(run.ticks)
