import numpy as np
import pytest

from engine import InputError, Measure, Run, Settings, compare, load_world
from engine.charts.chart import smoothed
from engine.core.stopping import StopAt
from engine.experiments.agents import resolve_agents
from engine.experiments.figures import agents_behind, chart_of, one_run
from engine.experiments.lessons import Lesson, lesson_from
from engine.experiments.specs import Figure
from engine.files.reading import read_any
from engine.files.writing import world_text

CLIFF, WALK = load_world("cliff"), load_world("random-walk-19")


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


def listing(method, lists, *others, **keys):
    first = {"settings": {"method": method}, "lists": lists}
    return Figure.check({"agents": [first, *others], **keys})


def labels(figure):
    return [agent.label for agent in resolve_agents(CLIFF, figure)]


def test_a_list_gives_a_curve_for_each_value_shaded_in_their_order():
    for name in "lambda", "slip":
        agents = resolve_agents(CLIFF, listing("sarsa-lambda", {name: [0.9, 0, 0.5]}))
        assert [agent.shade for agent in agents] == [1, 0, 0.5]
    assert [agent.world.slip for agent in agents] == [0.9, 0, 0.5]


def test_labels_say_what_tells_the_curves_apart():
    lists = {"lambda": [0, 1]}
    assert labels(listing("q-lambda", lists | {"rewards": {"step": [-2, -3]}}))[1:3] == [
        "λ = 0, step reward = -3",
        "λ = 1, step reward = -2",
    ]
    named = {"label": "Mine", "lists": {"slip": [0.5, 0]}}
    assert labels(listing("q-lambda", lists, named))[2:] == ["Mine, slip = 0.5", "Mine, slip = 0"]
    stated = {"label": "Far, γ = 1", "lists": {"gamma": [0.5, 1]}}
    assert labels(Figure.check({"agents": [stated]})) == ["Far, γ = 0.5", "Far, γ = 1"]
    king = {"world": {"moves": "king"}}
    assert labels(listing("q-learning", lists, king, {})) == [
        "Q-learning",
        "Q-learning, own world",
        "Q-learning (2)",
    ]


def test_a_sweep_crossed_with_a_list_has_the_numbers_of_each_pair():
    keys = {"kind": "sweep", "measure": "rms-error", "runs": 5, "episodes": 10}
    chart = chart_of(WALK, listing("td-lambda", {"lambda": [0, 0.8]}, values=[0.6, 0.2], **keys))
    assert [(line.label, line.x.tolist()) for line in chart.series] == [
        ("λ = 0", [0.2, 0.6]),
        ("λ = 0.8", [0.2, 0.6]),
    ]
    pairs = {"lambda_": [0, 0.8], "alpha": [0.2, 0.6]}
    results = compare(
        WALK, method="td-lambda", measures=["rms-error"], runs=5, episodes=10, **pairs
    )
    assert [y for line in chart.series for y in line.y] == [
        result.overall(Measure.RMS_ERROR)[0] for result in results
    ]
    assert "5 runs of 10 episodes. TD(λ), " in chart.caption


def test_a_sweep_of_the_world_and_the_run_behind_one_of_its_points():
    keys = {"kind": "sweep", "parameter": "rewards.step", "values": [-1, -2], "runs": 1}
    swept = listing("sarsa", {"epsilon": [0.1, 0.3]}, **keys)
    chart = chart_of(CLIFF, swept)
    assert agents_behind(CLIFF, swept)[1] == (0, {"epsilon": 0.3, "rewards.step": -2})
    run = one_run(CLIFF, swept, 1, 0, lambda: None)
    assert (chart.x_label, run.world.rewards.step, run.episodes) == ("Step reward", -2, 100)
    assert chart.series[1].y[0] == pytest.approx(run.curve.points("discounted").mean.mean())


def test_a_sweep_in_steps_counts_the_episodes_finished_by_the_end():
    keys = {"kind": "sweep", "measure": "episodes", "steps": 2000, "runs": 1, "values": [0.5]}
    swept = figure({"method": "sarsa"}, **keys)
    (line,) = chart_of(CLIFF, swept).series
    run = one_run(CLIFF, swept, 0, 0, lambda: None)
    assert (run.steps, line.y.tolist()) == (2000, [run.episodes])


def test_values_that_would_crowd_the_axis_are_evenly_spaced():
    keys = {"kind": "sweep", "parameter": "max_steps", "runs": 1, "episodes": 1, "long_runs": 0}
    crowded = chart_of(CLIFF, figure({}, values=[1, 10, 1000], **keys))
    assert (crowded.x_names, crowded.series[0].x.tolist()) == (["1", "10", "1000"], [0, 1, 2])
    even = chart_of(CLIFF, figure({}, values=[1, 5, 10], **keys))
    assert (even.x_names, even.series[0].x.tolist()) == ([], [1, 5, 10])


def test_a_sweep_of_what_no_agent_has_says_so():
    keys = {"kind": "sweep", "parameter": "lambda", "runs": 1, "episodes": 1, "long_runs": 0}
    assert "λ makes no difference" in chart_of(CLIFF, figure({}, **keys)).caption
    assert "no difference" not in chart_of(CLIFF, figure({"method": "q-lambda"}, **keys)).caption


@pytest.mark.parametrize(
    ("lists", "cause"),
    [
        ({"lamda": [0, 1]}, "Did you mean 'lambda'"),
        ({"lambda": [0, "high"]}, r"lambda\[2\] must be a number, not 'high'"),
        ({"lambda": [0, 2]}, "lambda must be less than or equal to 1, not 2"),
        ({"seed": [1, 2.5]}, "seed must be a whole number, not 2.5"),
        ({"seed": [*range(7)], "slip": [0, 0.1, 0.2]}, "21 curves, and a figure has room for 16"),
    ],
)
def test_a_bad_list_is_refused_by_name(lists, cause):
    with pytest.raises(InputError, match=cause):
        resolve_agents(CLIFF, listing("q-lambda", lists))


@pytest.mark.parametrize(
    ("saved", "needed"),
    [
        (listing("sarsa", None, kind="sweep", parameter="Gamma"), 1),
        (listing("sarsa", None, kind="sweep", parameter="slip"), 2),
        (listing("sarsa", {"rewards.step": [-1, -0.5], "seed": [1, 2]}), 2),
    ],
)
def test_lists_and_new_sweeps_are_saved_in_format_2(saved, needed):
    lesson = Lesson(figures=[saved])
    text = world_text(CLIFF, lesson=lesson.given)
    assert (f"format = {needed}" in text, lesson_from(read_any(text).sections)) == (True, lesson)


ACCUMULATING = {"method": "td-lambda", "eligibility": "accumulating", "lambda": 0.95}


def test_runs_that_diverge_are_counted_and_leave_no_mean_of_the_others():
    settings = ACCUMULATING | {"alpha": 0.6, "episodes": 60}
    (result,) = compare(WALK, runs=40, measures=["rms-error"], **settings)
    runs = [Run(WALK, Settings(**settings), index=index) for index in range(40)]
    for run in runs:
        run.proceed(StopAt(episodes=60))
    assert 0 < result.diverged == sum(bool(run.status.diverged) for run in runs) < 40
    assert len(result.counts) == min(run.episodes for run in runs)
    assert np.isnan(result.final(Measure.RMS_ERROR)[0])


@pytest.mark.parametrize("measure", ["rms-error", "return", "estimate"])
@pytest.mark.parametrize("kind", ["curves", "sweep"])
def test_a_figure_says_which_agent_diverged_though_it_did_in_its_first_episode(kind, measure):
    wild = ACCUMULATING | {"lambda": 1, "alpha": 1, "policy": "random"}
    keys = {"runs": 3, "episodes": 2, "values": [1], "long_runs": 0}
    change = {"after": 1, "world": {"slip": 0.1}}
    both = figure(wild, wild | {"lambda": 0}, kind=kind, measure=measure, change=change, **keys)
    chart = chart_of(CLIFF, both)
    assert [row[-1] == "diverged" for row in chart.table[1:]] == [True, False]
    assert ("diverged" in chart.caption, "3 runs of 2 episodes" in chart.caption) == (True, True)
    assert one_run(CLIFF, both, 0, 0, lambda: None).status.diverged


def test_errors_that_run_away_are_left_off_the_axis_and_named_in_the_table():
    keys = {"kind": "sweep", "measure": "rms-error", "runs": 20, "episodes": 60, "long_runs": 0}
    chart = chart_of(WALK, figure(ACCUMULATING, values=[0.02, 0.1, 0.5, 1], **keys))
    untrained = np.sqrt(np.mean((np.arange(-9, 10) / 10) ** 2))
    assert chart.y_bounds == pytest.approx((0, 1.2 * untrained))
    assert (chart.table[-1][-1], "off the axis" in chart.caption) == ("diverged", True)
    assert max(len(row[-1]) for row in chart.table) < 20
    assert chart_of(WALK, figure(ACCUMULATING, values=[0.02, 0.1], **keys)).y_bounds is None


def test_one_dreadful_return_is_left_off_the_axis():
    keys = {"kind": "sweep", "parameter": "rewards.cliff", "runs": 2, "long_runs": 0}
    chart = chart_of(CLIFF, figure({}, values=[-1e6, -100, -50, -10], **keys))
    dreadful, *others = chart.series[0].y
    assert dreadful < chart.y_bounds[0] < min(others)


def test_a_count_of_episodes_is_tabled_at_the_end_of_the_run_alone():
    figure = Figure(measure="episodes", steps=2000, runs=5, agents=[{}])
    chart = chart_of(load_world("windy"), figure)
    heading, row = chart.table_rows
    assert (heading[3], row[3], len(row)) == ("Episodes finished", chart.series[0].y[-1], 5)


@pytest.mark.parametrize(
    ("action", "second", "levels"),
    [("left", 0.1, [5]), ("right", 0.1, [95]), ("left", 0.3, [])],
)
def test_a_choice_is_held_against_the_best_policy_that_explores_as_much(action, second, levels):
    agents = [{"settings": {"method": "q-learning", "epsilon": each}} for each in (0.1, second)]
    figure = Figure(measure="choice", state="A", action=action, runs=2, episodes=5, agents=agents)
    marks = chart_of(load_world("maximization-bias"), figure).marks
    assert [mark.at for mark in marks] == pytest.approx(levels)


def test_the_targets_of_one_action_are_drawn_with_their_mean():
    figure = Figure(kind="targets", state="A", action="right", episodes=50, agents=[{}])
    marks = chart_of(load_world("maximization-bias"), figure).marks
    assert [(mark.label, mark.at) for mark in marks] == [
        ("true value 0", 0),
        ("Q-learning: mean 0", 0),
    ]


def test_agents_with_other_settings_in_effect_still_get_shades_of_their_own():
    each = [{"method": "td", "alpha": 0.05}, {"method": "td", "alpha_schedule": "1/n"}]
    assert {agent.shade for agent in resolve_agents(CLIFF, figure(*each))} == {0, 1}
