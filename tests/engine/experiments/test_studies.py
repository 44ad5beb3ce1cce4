import threading
import tracemalloc

import numpy as np
import pytest

import engine
from engine import InputError, Measure, Run, Settings, compare, load_world
from engine.errors import CancelledError
from engine.experiments.agents import resolve_agents
from engine.experiments.figures import chart_of, one_run
from engine.experiments.running import run_studies
from engine.experiments.specs import Figure
from engine.experiments.study import Study
from engine.tasks.preparing import truth_for
from engine.worlds import generators

CLIFF = load_world("cliff")


def returns_of(index, seed=0, episodes=30):
    run = Run(CLIFF, Settings(seed=seed), index=index)
    run.advance(episodes=episodes)
    return run.curve.points("discounted").mean


def test_the_results_do_not_depend_on_the_number_of_threads():
    results = [compare(load_world("maximization-bias"), runs=333, threads=n)[0] for n in (1, 2, 7)]
    assert len({result.tallies.tobytes() for result in results}) == 1


def test_means_and_intervals_are_those_of_the_single_runs():
    singles = np.array([returns_of(index) for index in range(10)])
    (result,) = compare(CLIFF, runs=10, episodes=30)
    student = 2.2621571628
    mean, margin = result.curve(Measure.RETURN)
    assert mean == pytest.approx(singles.mean(axis=0))
    assert margin == pytest.approx(student * singles.std(axis=0, ddof=1) / np.sqrt(10))
    late = singles[:, 24:].mean(axis=1)
    assert result.late(Measure.RETURN) == pytest.approx(
        (late.mean(), student * late.std(ddof=1) / np.sqrt(10))
    )


TURNS = {
    "plain": (CLIFF, {"max_steps": 40}),
    "exits and slip": (load_world("grid-4x3"), {"exploring_starts": True}),
    "schedules": (
        CLIFF,
        {"alpha_schedule": "decaying", "epsilon_schedule": "visits", "max_steps": 40},
    ),
    "a graph": (load_world("maximization-bias"), {"alpha_schedule": "settling", "alpha_hold": 2}),
}


@pytest.mark.parametrize("case", TURNS)
@pytest.mark.parametrize("method", [m.name for m in engine.METHODS.values() if not m.uses_model])
def test_runs_that_take_turns_are_the_single_runs(method, case):
    """With 100 runs, most go four at a time."""
    world, settings = TURNS[case]
    measures = ["return", "estimate"] if case == "a graph" else ["return", "rms-error"]
    (result,) = compare(world, runs=100, episodes=6, method=method, measures=measures, **settings)
    runs = [Run(world, Settings(method=method, **settings), index=index) for index in range(100)]
    for run in runs:
        run.advance(episodes=6)
    truth = truth_for(runs[0].task)
    lasts = [
        r.values[0] if case == "a graph" else truth.rms_error(r.tables.estimates) for r in runs
    ]
    returns = [run.curve.points("discounted").mean for run in runs]
    assert result.steps == sum(run.steps for run in runs)
    assert result.means(Measure.RETURN) == pytest.approx(np.mean(returns, axis=0), rel=1e-12)
    assert result.final(result.study.measures[1])[0] == pytest.approx(np.mean(lasts), rel=1e-12)


def test_different_seeds_share_no_runs():
    assert len({returns_of(index, seed).tobytes() for index in range(6) for seed in range(6)}) == 36


def test_with_steps_the_curve_covers_the_episodes_that_every_run_finished():
    """These go in blocks of ten: eight take turns, and then two."""
    runs = [Run(CLIFF, index=index) for index in range(300)]
    for run in runs:
        run.advance(steps=3000)
    (result,) = compare(CLIFF, runs=300, steps=3000)
    assert (len(result.means(Measure.RETURN)), result.steps) == (
        min(run.episodes for run in runs),
        900_000,
    )


def test_memory_does_not_grow_with_the_number_of_runs():
    def peak(runs):
        tracemalloc.start()
        compare(CLIFF, runs=runs, episodes=20, threads=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    fewest = 256  # With this many, all the lanes of a thread are in use.
    peak(fewest)
    assert peak(20_000) < peak(fewest) + 100_000


def test_it_fills_in_and_can_be_cancelled():
    cancel, seen = threading.Event(), []

    def report(progress):
        seen.append(progress)
        if all(progress.results):
            cancel.set()

    with pytest.raises(CancelledError):
        run_studies(
            [Study(CLIFF, Settings(method=m), runs=10**7) for m in ("sarsa", "q-learning")],
            2,
            report,
            cancel,
        )
    assert [result.runs for result in seen[-1].results] == [1, 1]


def test_every_combination_in_order():
    results = compare(
        CLIFF, runs=1, episodes=1, method=["sarsa", "q-learning"], alpha=np.array([0.1, 0.5])
    )
    assert [(r.settings.method[0], r.settings.alpha) for r in results] == [
        ("s", 0.1),
        ("s", 0.5),
        ("q", 0.1),
        ("q", 0.5),
    ]


def test_any_run_of_a_figure_can_be_had_with_its_change_of_world():
    figure = Figure.check(
        {"agents": [{}], "runs": 3, "episodes": 40, "change": {"after": 20, "world": {"slip": 0.5}}}
    )
    runs = [one_run(CLIFF, figure, 0, index, lambda: None) for index in range(3)]
    expected = np.mean([run.curve.points("discounted").mean for run in runs], axis=0)
    assert chart_of(CLIFF, figure).series[0].y == pytest.approx(expected)
    assert runs[0].world.slip == 0.5


@pytest.mark.parametrize("kind", ["curves", "sweep", "worlds"])
def test_a_continuing_task_is_compared_by_reward_per_step(kind):
    figure = Figure.check({"agents": [{}], "kind": kind, "runs": 2, "long_runs": 0})
    chart = chart_of(load_world("grid-5x5"), figure)
    assert chart.pictures or (
        chart.y_label == "Reward per step" and 0.5 < chart.series[0].y[-1] <= 2
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"runs": 0}, "runs must be"),
        ({"change": 10}, "a count and a world"),
        ({"threads": 0}, "threads must be"),
        ({"measures": ["retrun"]}, "Did you mean 'return'"),
        ({"measures": ["estimate"], "state": 40}, r"No agent acts in \[3, 4\]"),
        ({"measures": ["episodes"]}, "number of steps"),
    ],
)
def test_bad_requests_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        compare(CLIFF, **options)


def test_nothing_beats_the_optimum_by_starting_nearer_the_goal():
    maze = generators.maze(7, 9, 2)
    results = engine.compare(maze, runs=2, episodes=3000, method=["q-learning", "mc-control"])
    assert max(r.means(Measure.RETURN).max() for r in results) == engine.solve(maze).start_value
    assert [(r.settings.exploring_starts, r.settings.max_steps) for r in results] == [
        (False, 200)
    ] * 2


def test_agents_meet_on_equal_terms_in_what_was_left_alone():
    def summary(*agents, **figure):
        listed = [{"settings": settings} for settings in agents]
        agents = resolve_agents(
            engine.load_world("cliff"), Figure.check({"agents": listed, **figure})
        )
        return [(p.label, p.settings.alpha, p.settings.exploring_starts) for p in agents]

    sarsa, q_learning, carlo = ({"method": m} for m in ("sarsa", "q-learning", "mc-control"))
    assert summary(sarsa, q_learning) == [("SARSA", 0.5, False), ("Q-learning", 0.5, False)]
    assert summary(sarsa | {"alpha": 0.2}, q_learning)[0] == ("SARSA, α = 0.2", 0.2, False)
    assert summary(carlo, q_learning)[0] == ("Monte Carlo control, α = 0.005", 0.005, False)
    assert summary(carlo, q_learning, measure="rms-error")[0][2]
    assert summary(carlo | {"exploring_starts": True}, q_learning)[0][0].endswith(
        "exploring starts"
    )


def test_a_figure_of_sweeps_says_sweeps():
    figure = Figure.check({"runs": 1, "agents": [{"settings": {"method": "value-iteration"}}]})
    chart = chart_of(engine.load_world("cliff"), figure)
    assert (chart.x_label, chart.y_label) == ("Sweep", "Start's value")
    assert "One run of 15 sweeps" in chart.caption
    assert "synchronous sweeps" in chart.caption


def test_a_measure_that_was_not_recorded_is_refused_by_name():
    (result,) = compare(load_world("cliff"), runs=2, episodes=2)
    with pytest.raises(InputError, match="did not record 'rms-error'"):
        result.overall(Measure.RMS_ERROR)
