"""Each lesson is run, and the claims of its text are checked."""

from dataclasses import replace

import numpy as np
import pytest

import engine
from engine import Run, Settings
from engine.exact.solving import greedy_return
from engine.experiments.figures import chart_of
from engine.experiments.lessons import lesson_from
from engine.files.reading import open_world, read_any
from engine.files.writing import world_text
from engine.mdp.routes import Ending, likeliest_routes
from engine.worlds import edits
from engine.worlds.grid import Kind
from tests.support import RIGHT, allowance


class Opened:
    def __init__(self, number):
        reading = open_world(engine.built_in_lessons()[number - 1])
        self.world, self.lesson = reading.world, lesson_from(reading.sections)

    def chart(self, number=0, **changes):
        return chart_of(self.world, self.lesson.figures[number].but(**changes))

    def curves(self, number=0, **changes):
        return [line.y for line in self.chart(number, **changes).series]

    def moments(self, number=0):
        return [run_state for _, run_state in self.chart(number).pictures]


def route(run_state):
    return likeliest_routes(run_state.mdp, run_state.greedy)[0]


def start_value(run_state):
    return run_state.mdp.start_value(run_state.values)


def greedy_returns(world, runs, goal, **settings):
    found = []
    for index in range(runs):
        run = Run(world, Settings(**settings), index=index)
        run.advance(**goal)
        found.append(greedy_return(run.task.mdp, 1, run.tables.greedy))
    return np.array(found)


def test_there_are_eleven_and_each_has_its_words_and_survives_saving():
    lessons = [Opened(number) for number in range(1, len(engine.built_in_lessons()) + 1)]
    assert len(lessons) == 11
    for opened in lessons:
        assert all(
            (
                opened.lesson.title,
                opened.lesson.predict,
                opened.lesson.watch,
                opened.lesson.try_next,
            )
        )
        edited = opened.lesson.with_figure(0, opened.lesson.figures[0].but(runs=7))
        for source in opened.world.source, "":
            again = read_any(world_text(replace(opened.world, source=source), lesson=edited.given))
            assert (again.world, lesson_from(again.sections)) == (opened.world, edited)


def test_1_a_step_penalty_and_a_discounted_goal():
    lesson = Opened(1)
    penalty, discounted = lesson.moments()
    assert (start_value(penalty), start_value(discounted)) == (-10, pytest.approx(0.9**10))
    assert route(penalty) == route(discounted)
    myopic, *_, patient = lesson.moments(1)
    assert np.count_nonzero(myopic.values) == 1
    assert set(patient.values[patient.mdp.live]) == {1}
    assert (patient.greedy == patient.mdp.available).all()
    assert lesson.moments(2)[1].values[1] == pytest.approx(24.419428, abs=5e-7)


def test_2_rollout():
    lesson = Opened(2)
    random, few, many = lesson.curves()
    assert (
        random.mean()
        > 50
        > few.mean()
        > 10
        > many.mean()
        > 6
        == -engine.solve(lesson.world).start_value
    )
    assert many[:10].mean() == pytest.approx(many[10:].mean(), abs=1)


def test_3_backups_bias_and_variance():
    lesson = Opened(3)
    td, monte_carlo, _ = lesson.moments()
    assert np.count_nonzero(td.values) == 1
    assert np.array_equal(monte_carlo.values > 0, monte_carlo.visits > 0)
    _, (*_, td_bias, td_sd), (_, count, _, mc_bias, mc_sd) = lesson.chart(1).table_rows
    assert abs(mc_bias) < 4 * mc_sd / np.sqrt(count) < -td_bias
    assert td_sd < 0.7 * mc_sd
    assert abs(lesson.chart(1, episodes=20_000).table_rows[1][3]) < -td_bias / 3


def test_4_the_random_walk():
    lesson = Opened(4)
    none, one, _, hundred, truth = lesson.curves()
    assert np.flatnonzero(one != none).tolist() in ([0], [4])
    assert truth == pytest.approx(np.arange(1, 6) / 6)
    assert np.abs(hundred - truth).max() < 0.15
    ends = [curve[-1] for curve in lesson.curves(1)]
    references = [(0.03529, 0.01641), (0.05564, 0.02311), (0.06997, 0.02744), (0.09732, 0.02319),
                  (0.08142, 0.03946), (0.0939, 0.04789), (0.10716, 0.05477)]  # fmt: skip
    assert all(
        abs(end - mean) < allowance(sd, 100, 10_000)
        for end, (mean, sd) in zip(ends, references, strict=True)
    )
    assert max(ends[:3]) < min(ends[3:])
    (first_visit,) = lesson.curves(
        1, runs=2000, agents=[{"settings": {"method": "mc-first-visit", "alpha": 0.04}}]
    )
    assert first_visit[-1] == pytest.approx(0.05926, abs=allowance(0.02838, 2000, 10_000))


def test_5_batch_updating():
    lesson = Opened(5)
    work = engine.work_out(lesson.lesson.typed)
    assert (work.batch_mc, work.batch_td) == ({"A": 0, "B": 0.75}, {"A": 0.75, "B": 0.75})
    td, monte_carlo = lesson.curves()
    assert td[-1] == pytest.approx(0.03716, abs=allowance(0.02254, 100, 20_000))
    assert monte_carlo[-1] == pytest.approx(0.05671, abs=allowance(0.02925, 100, 20_000))
    assert (td[5:] < monte_carlo[5:]).all()


def test_6_when_the_world_changes():
    lesson = Opened(6)
    chart = lesson.chart()
    (constant, averaging), truth = (line.y for line in chart.series), chart.marks[-1].at
    assert constant[-1] == pytest.approx(truth, abs=0.5)
    assert averaging[-1] == pytest.approx((averaging[499] + truth) / 2, abs=0.3)
    unaware, aware = lesson.curves(1)
    opened = edits.paint(lesson.world, [(3, 8)], Kind.FLOOR)
    assert (engine.solve(lesson.world).start_value, engine.solve(opened).start_value) == (-16, -10)
    assert unaware[-500:].mean() == pytest.approx(unaware[500:1000].mean(), abs=0.2)
    assert unaware[-500:].mean() > 16 > 12 > aware[-500:].mean()


def test_7_acting_on_v_needs_the_model():
    lesson = Opened(7)
    by_v, by_q = lesson.moments()
    beside = lesson.world.state((3, 6))
    assert engine.solve(lesson.world).values[beside] == -9
    assert lesson.world.cell(by_v.mdp.branches(beside, RIGHT)[0].next_state) == (1, 7)
    assert (by_v.method.looks_ahead, by_q.method.looks_ahead) == (True, False)
    assert [(len(route(m).states), route(m).ending) for m in (by_v, by_q)] == [
        (16, Ending.ENDS)
    ] * 2


def test_8_the_windy_gridworld():
    lesson = Opened(8)
    four, king, gusts = lesson.curves()
    assert four[-1] == pytest.approx(160.0492, abs=allowance(9.93145, 100, 5000))
    assert four[-1] - four[-51] > 3 * four[49]
    assert 20 < 400 / (four[-1] - four[-11]) < 25
    assert king[-1] > 1.4 * four[-1] > 1.4 * gusts[-1]
    assert np.isinf(greedy_returns(lesson.world, 200, {"steps": 8000})).mean() == pytest.approx(
        0.51, abs=0.14
    )


def test_9_the_cliff():
    lesson = Opened(9)
    sarsa, q_learning = lesson.curves()
    assert sarsa[400:].mean() == pytest.approx(-26.90684, abs=allowance(6.41119, 500, 4000))
    assert q_learning[400:].mean() == pytest.approx(-50.01984, abs=allowance(6.943, 500, 4000))
    assert [min(route(run_state).states) // 12 for run_state in lesson.moments(1)] == [0, 2]
    assert np.mean(greedy_returns(lesson.world, 60, {"episodes": 500}, method="sarsa") == -17) > 0.5
    assert [curve[-100:].mean() for curve in lesson.curves(2)] == pytest.approx([-13, -13], abs=0.3)
    decaying = {"method": "sarsa", "epsilon_schedule": "decaying", "epsilon_halving": 1}
    assert np.mean(greedy_returns(lesson.world, 60, {"episodes": 1000}, **decaying) == -13) < 0.2


def test_10_expected_sarsa():
    lesson = Opened(10)
    sarsa, q_learning, expected, long_sarsa, _, long_expected = lesson.curves()
    assert (expected > np.maximum(sarsa, q_learning)).all()
    assert expected.argmax() == 9
    assert expected[4] == pytest.approx(-56.13585, abs=allowance(3.22449, 1000, 4000))
    assert long_expected == pytest.approx(-21, abs=0.4)
    assert (np.diff(long_sarsa) < 0).all()
    plain, greedy_target, soft = lesson.curves(1)
    assert np.array_equal(plain, greedy_target)
    assert not np.array_equal(plain, soft)


def test_11_maximization_bias():
    lesson = Opened(11)
    q_learning, double = lesson.curves()
    assert q_learning[24] == pytest.approx(93.233, abs=allowance(25.118, 10_000, 100_000))
    assert double[99] == pytest.approx(9.078, abs=allowance(28.73, 10_000, 100_000))
    assert double.min() > 5
    (exploring,) = lesson.curves(agents=[{"settings": {"method": "double-q", "epsilon": 0.3}}])
    assert 15 < exploring[-50:].mean() < 20


def test_the_figure_follows_the_world():
    lesson = Opened(9)
    lesson.world = edits.erase(lesson.world, [(3, column) for column in range(1, 11)])
    assert lesson.chart(runs=20).marks[0].at == -11
    assert min(curve[400:].mean() for curve in lesson.curves(runs=20)) > -15
