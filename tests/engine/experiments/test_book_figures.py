"""The figures that come with built-in worlds, against the values of an independent simulation."""

import numpy as np
import pytest

from engine import InputError, compute_figure
from engine.experiments.figures import one_run
from engine.experiments.lessons import lesson_from
from engine.files.reading import open_world
from tests.support import allowance

RUNS = 1000


@pytest.mark.parametrize(
    ("steps", "dyna_q", "dyna_q_plus"),
    [
        (1000, (43.1515, 24.6664), (60.877, 9.9281)),
        (2000, (53.6175, 25.5394), (82.426, 12.6491)),
        (3000, (74.158, 39.4381), (135.018, 13.7647)),
    ],
)
def test_figure_8_4_the_blocking_maze(steps, dyna_q, dyna_q_plus):
    chart = compute_figure("blocking-maze", runs=RUNS, steps=steps)
    assert [line.label for line in chart.series] == ["Dyna-Q", "Dyna-Q+"]
    for line, (mean, sd) in zip(chart.series, (dyna_q, dyna_q_plus), strict=True):
        assert line.y[-1] == pytest.approx(mean, abs=allowance(sd, RUNS, 2000))


def test_figure_8_5_the_shortcut_maze():
    runs = 300
    references = [
        {3000: (124.62, 29.6451), 6000: (289.127, 29.5593)},
        {3000: (136.212, 3.49245), 6000: (364.363, 8.25378)},
    ]
    chart = compute_figure("shortcut-maze", runs=runs)
    assert [(mark.at, mark.upright) for mark in chart.marks] == [(3000, True)]
    for line, by_step in zip(chart.series, references, strict=True):
        goals = dict(zip(line.x, line.y, strict=True))
        for step, (mean, sd) in by_step.items():
            assert goals[step] == pytest.approx(mean, abs=allowance(sd, runs, 600))


def test_most_runs_of_dyna_q_stay_stuck_in_the_blocking_maze():
    world, sections, _ = open_world("blocking-maze")
    (figure,) = lesson_from(sections).figures
    gains = []
    for index in range(60):
        run = one_run(world, figure, 0, index, lambda: None)
        gains.append(run.episodes - run.events[0].clock.episodes)
    assert (run.steps, run.events[0].clock.steps) == (3000, 1000)
    assert np.median(gains) < 10 < max(gains)


@pytest.mark.parametrize(
    ("number", "references"),
    [
        (
            1,
            {
                ("n = 1", 0.8): (0.3452, 0.0194849),
                ("n = 4", 0.4): (0.26347, 0.0494405),
                ("n = 16", 0.1): (0.321778, 0.0392088),
            },
        ),
        (
            2,
            {
                ("λ = 0.4", 0.6): (0.278462, 0.0357004),
                ("λ = 0.8", 0.3): (0.261992, 0.0497953),
                ("λ = 0.95", 0.1): (0.335246, 0.0451065),
            },
        ),
    ],
    ids=["7.2", "12.6"],
)
def test_the_errors_on_the_19_state_walk(number, references):
    values = [alpha for _, alpha in references]
    chart = compute_figure("random-walk-19", number, runs=RUNS, values=values)
    errors = {(label, alpha): mean for label, alpha, mean, _ in chart.table_rows[1:]}
    for point, (mean, sd) in references.items():
        assert errors[point] == pytest.approx(mean, abs=allowance(sd, RUNS, 8000))


def test_a_figure_that_a_file_lacks_is_refused():
    with pytest.raises(InputError, match="from 1 to 2, not 3"):
        compute_figure("random-walk-19", 3)
