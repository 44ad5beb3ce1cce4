import numpy as np
import pytest

from engine import load_world
from engine.charts.chart import smoothed
from engine.experiments.agents import resolve_agents
from engine.experiments.figures import chart_of
from engine.experiments.lessons import Figure

CLIFF = load_world("cliff")


def figure(*each, **keys):
    return Figure.check({"agents": [{"settings": settings} for settings in each], **keys})


def test_the_values_of_one_setting_get_their_shades_in_order():
    each = [{"method": "sarsa", "alpha": alpha} for alpha in (0.9, 0.1, 0.5)]
    agents = resolve_agents(CLIFF, figure(*each, {"method": "q-learning"}))
    assert [agent.shade for agent in agents] == [1, 0, 0.5, None]


@pytest.mark.parametrize("runs", [1, 5])
def test_smoothing_is_a_mean_over_the_last_so_many_episodes(runs):
    chart = chart_of(CLIFF, figure({"method": "sarsa"}, runs=runs, episodes=100))
    each = chart.series[0].y
    assert np.allclose(smoothed(chart, 1).series[-1].y, each)
    ten = smoothed(chart, 10)
    assert ten.series[-1].y[[2, 49]] == pytest.approx([each[:3].mean(), each[40:50].mean()])
    assert ten.caption.endswith("Moving averages over 10 episodes.")
