"""Each built-in lesson is computed from its file, and what its pages claim and suggest is checked."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import engine
from engine.core.records import Tick
from engine.experiments.lessons import lesson_from
from engine.files.reading import read_any
from engine.files.writing import world_text
from engine.tasks.preparing import truth_for
from engine.worlds import edits
from tests.engine.experiments.lesson_pages import (
    Shown,
    by_name,
    moves,
    opened,
    route,
    start_value,
    valued,
)
from tests.support import RIGHT, allowance


@pytest.mark.parametrize("number", range(1, 17))
def test_each_has_its_words_and_survives_saving(number):
    world, lesson = opened(number)
    assert all((lesson.title, lesson.topic, *(page.title and page.text for page in lesson.pages)))
    edited = lesson.with_pages([*lesson.pages[:0:-1], lesson.pages[0].but(text="One\n\n- *two*")])
    for source in world.source, "":
        again = read_any(world_text(replace(world, source=source), lesson=edited.given))
        assert (again.world, lesson_from(again.sections)) == (world, edited)


def test_1_a_step_penalty_and_a_discounted_goal_agree():
    first, second = Shown(1, 1), Shown(1, 2)
    assert (
        start_value(first.states[0]) == first.question.answer == 1 - moves(second.states[0])
    )  # The last is the exit.
    assert start_value(second.states[0]) == approx(0.35, abs=0.005)
    for gamma in second.page.controls[0].values:
        (discounted,) = Shown(1, 2, gamma).states
        assert start_value(discounted) == approx(gamma**10)
        assert route(discounted) == route(first.states[0])


def test_1_gamma_is_a_horizon():
    myopic, short, long, patient = Shown(1, 3).states
    assert valued(myopic) == 1
    assert np.count_nonzero(short.values > 0.1) < 10
    assert (long.values[long.mdp.live] > 0.3).all()
    assert set(patient.values[patient.mdp.live]) == {1}
    assert (patient.greedy == patient.mdp.available).all()


def test_1_gamma_chooses_between_sooner_and_more():
    assert route(Shown(1, 4).states[0]).states[-1] == Shown(1, 4).clicked
    assert approx(0.906, abs=5e-4) == 0.5 ** (1 / 7)
    for gamma in Shown(1, 4).page.controls[0].values:
        (solved,) = Shown(1, 4, gamma).states
        assert start_value(solved) == approx(0.5 * gamma**3 if gamma < 0.906 else gamma**10)


@pytest.mark.parametrize("gamma", [0.5, 0.9, 0.99])
def test_1_discounting_keeps_an_endless_task_finite(gamma):
    assert Shown(1, 5, gamma).states[0].values[1] == approx(10 / (1 - gamma**5))


def test_2_random_play_and_its_simulations():
    (random,) = Shown(2, 1).states
    assert -start_value(random) == approx(int(Shown(2, 1).question.answer), abs=2)
    assert (engine.solve(random.world).start_value, moves(random)) == (-6, 6)
    assert len(Shown(2, 2).steps[0].working.imagined()) > 100
    fifth = Shown(2, 2, stepped=4).steps[0]
    assert fifth.record.kind == Tick.MOVE
    assert fifth.record.action == fifth.run_state.q[fifth.record.state].argmax()


def test_2_one_look_ahead():
    (random, few), (_, many), (_, most) = (Shown(2, 3, n).curves() for n in (5, 100, 500))
    assert (random.mean(), few.mean()) == (approx(75, abs=8), approx(16, abs=1.5))
    assert approx(8, abs=0.5) == many.mean() > most.mean() > 6
    assert many[:10].mean() == approx(many[10:].mean(), abs=1)


def test_3_three_backups_of_one_state():
    (step,) = Shown(3, 1).steps
    assert (step.record.old, step.record.target) == approx((0.4, 0.72))
    assert Shown(3, 1).question.accepts(step.record.new)
    steps = Shown(3, 2).steps
    assert {each.record.state for each in steps} == {step.record.state}
    assert [each.record.kind for each in steps][::2] == [Tick.LEARN, Tick.BACKUP]
    assert steps[1].record.target == approx(0.9)


def test_3_after_one_episode():
    td, monte_carlo = Shown(3, 3).states
    assert valued(td) == Shown(3, 3).question.answer
    assert valued(monte_carlo) == 7


def test_3_td_after_a_whole_trajectory():
    (waited,) = Shown(3, 4).states
    assert (waited.clock.steps, waited.updates.sum()) == (7, 0)
    assert Shown(3, 4, stepped=6).steps[0].record.target == approx(0.72)


def test_3_bias_and_variance():
    tables = [Shown(3, 5, episodes).chart().table_rows for episodes in (200, 2000, 20_000)]
    for _, (*_, td_sd), (_, count, _, bias, sd) in tables:
        assert abs(bias) < 4 * sd / np.sqrt(count)
        assert td_sd < sd
    early, later, last = (table[1][3] for table in tables)
    assert early < -0.1 < later < -abs(last)
    assert tables[2][1][4] < tables[2][2][4] / 3


def test_4_true_values_and_estimates():
    assert Shown(4, 1).states[0].values == approx(np.arange(1, 6) / 6, abs=1e-6)
    assert all(map(Shown(4, 1).question.accepts, (2 / 3, 0.67)))
    none, one, _, hundred, truth = Shown(4, 2).curves()
    assert np.flatnonzero(one != none).tolist() in ([0], [4])
    assert np.abs(hundred - truth).max() < 0.15
    small, usual, large = (
        Shown(4, 2, alpha).curves(kind="curves", measure="rms-error")[0]
        for alpha in (0.02, 0.1, 0.5)
    )
    assert small[2] > usual[2] > large[2]
    assert large[-1] > usual[-1]


def test_4_td_against_monte_carlo():
    page = Shown(4, 3)
    ends = [curve[-1] for curve in page.curves()]
    references = [(0.03529, 0.01641), (0.05564, 0.02311), (0.06997, 0.02744), (0.09732, 0.02319),
                  (0.08142, 0.03946), (0.10716, 0.05477)]  # fmt: skip
    for end, (mean, sd) in zip(ends, references, strict=True):
        assert end == approx(mean, abs=allowance(sd, 400, 10_000))
    assert max(ends[:3]) < min(ends[3:])
    td, monte_carlo = page.figure.agents
    first_visit = monte_carlo.but(settings={"method": "mc-first-visit"})
    assert page.curves(agents=[td, first_visit])[5][-1] < ends[2]


def test_5_eight_episodes():
    monte_carlo, td = map(by_name, Shown(5, 1).states)
    assert (monte_carlo["A"], monte_carlo["B"]) == (Shown(5, 1).question.answer, 0.75)
    assert (td["A"], td["B"]) == approx((0.75, 0.75))
    assert by_name(Shown(5, 2).states[0]) == approx(td)
    assert engine.work_out(opened(5)[1].typed).batch_td == {"A": 0.75, "B": 0.75}


def test_5_td_is_better_only_where_the_state_is_markov():
    td, monte_carlo = Shown(5, 3).curves()
    assert td[-1] == approx(0.03716, abs=allowance(0.02254, 100, 20_000))
    assert monte_carlo[-1] == approx(0.05671, abs=allowance(0.02925, 100, 20_000))
    assert (td[5:] < monte_carlo[5:]).all()
    assert not {"A", "B"} & set(Shown(5, 3).world.states)
    monte_carlo, td = map(by_name, Shown(5, 4).states)
    assert (monte_carlo["Good"], monte_carlo["Bad"]) == (1, 0)
    assert [td["Good"], td["Bad"], td["Fog"]] == approx([Shown(5, 4).question.answer] * 3)


def test_6_a_constant_step_size_forgets():
    chart = Shown(6, 1).chart()
    (constant, averaging), truth = (line.y for line in chart.series), chart.marks[-1].at
    assert constant[-1] == approx(truth, abs=0.5)
    assert averaging[-1] == approx((averaging[499] + truth) / 2, abs=0.3)
    slow, fast = (Shown(6, 1, alpha).chart().series[0] for alpha in (0.01, 0.2))
    assert slow.y[510] > constant[510] > fast.y[510]
    assert fast.label == "α = 0.2"


def test_6_a_shortcut_goes_unnoticed():
    unaware, aware = Shown(6, 2).curves()
    assert unaware[-500:].mean() == approx(unaware[500:1000].mean(), abs=0.2)
    assert unaware[-500:].mean() > 16 > 12 > aware[-500:].mean()
    for epsilon, way in (0.1, 16), (0.9, 10):
        (found,) = Shown(6, 3, epsilon).over_seeds(moves, 10)
        assert found.tolist() == [way] * 10


def test_7_acting_on_v_needs_the_model():
    page = Shown(7, 1)
    (branch,) = page.states[0].mdp.branches(page.world.state((1, 1)), RIGHT)
    assert branch.next_state == page.clicked
    (v, q), (turned_v, turned_q) = Shown(7, 2).states, Shown(7, 3).states
    assert moves(v) == moves(q) == -engine.solve(page.world).start_value
    assert np.array_equal(v.values, turned_v.values)
    assert np.array_equal(q.q, turned_q.q)
    assert np.array_equal(q.greedy, turned_q.greedy)
    assert np.count_nonzero(v.mdp.live & ~(v.greedy & turned_v.greedy).any(axis=1)) >= 3


def test_8_the_windy_gridworld():
    assert moves(Shown(8, 1).states[0]) == Shown(8, 1).question.answer
    (step,) = Shown(8, 2).steps
    assert step.record.target == -1 + step.before.q[step.record.next_state, step.record.next_action]
    (usual,) = Shown(8, 3).curves()
    assert usual[-1] == approx(160.0492, abs=allowance(9.93145, 100, 5000))
    assert usual[-1] - usual[-51] > 3 * usual[49]
    assert 20 < 400 / (usual[-1] - usual[-11]) < 25
    four, king, gusts = Shown(8, 4).curves()
    assert king[-1] > 1.4 * four[-1] > 1.4 * gusts[-1]
    worlds = [agent.world_from(Shown(8, 4).world) for agent in Shown(8, 4).figure.agents]
    assert [engine.solve(world).start_value for world in worlds] == approx([-15, -7, -11], abs=0.05)


def test_9_two_targets_and_two_routes():
    assert [step.record.target for step in Shown(9, 1).steps] == [-101, -3]
    sarsa, q_learning = Shown(9, 2).over_seeds(lambda each: min(route(each).states) // 12)
    assert (sarsa[0], q_learning[0]) == (0, 2)
    assert (sarsa < 2).mean() > 0.7
    assert (q_learning == 2).all()
    sarsa, q_learning = (truth_for(each.task).values.reshape(4, 12) for each in Shown(9, 3).states)
    assert q_learning[2].tolist() == list(range(-12, 0))
    assert (sarsa[2, :10] < sarsa[1, :10]).all()


def test_9_who_earns_more():
    def late(page, world=None):
        return [curve[-100:].mean() for curve in page.curves(world)]

    sarsa, q_learning = late(Shown(9, 4))
    assert sarsa == approx(-26.90684, abs=allowance(6.41119, 500, 4000))
    assert q_learning == approx(-50.01984, abs=allowance(6.943, 500, 4000))
    assert late(Shown(9, 4, 0)) == [-13, -13]
    assert -np.diff(late(Shown(9, 4, 0.2))) > sarsa - q_learning
    safe = edits.erase(Shown(9, 4).world, [(3, column) for column in range(1, 11)])
    sarsa, q_learning = late(Shown(9, 4), safe)
    assert q_learning > sarsa
    assert late(Shown(9, 5)) == approx([-13, -13], abs=0.3)
    assert late(Shown(9, 5, 0.5))[0] < -14


def test_10_sample_maximum_or_mean():
    mean = -1 + 0.925 * -2 + 0.025 * (-6 - 100 - 4)
    assert [step.record.target for step in Shown(10, 1).steps] == approx([-101, -3, mean])
    plain, greedy_target = Shown(10, 3).chart().series
    assert np.array_equal(plain.y, greedy_target.y)
    assert plain.style != greedy_target.style
    assert Shown(10, 3, 0.1).curves()[1][-20:].mean() > plain.y[-20:].mean() + 20


def test_10_the_best_step_size():
    page = Shown(10, 2)
    sarsa, q_learning, expected, long_sarsa, _, long_expected = page.curves()
    assert (expected > np.maximum(sarsa, q_learning)).all()
    assert page.figure.values[expected.argmax()] == float(page.question.answer)
    assert expected[4] == approx(-56.13585, abs=allowance(3.22449, 500, 4000))
    assert long_expected == approx(-21, abs=0.4)
    assert (np.diff(long_sarsa) < 0).all()
    _, slipping = page.curves(edits.with_slip(page.world, 0.1), agents=page.figure.agents[2:])
    assert slipping.argmin() == 9


def test_11_maximization_bias():
    chart = Shown(11, 1).chart()
    q_learning, double = (line.y for line in chart.series)
    assert q_learning[24] == approx(93.233, abs=allowance(25.118, 10_000, 100_000))
    assert double[99] == approx(9.078, abs=allowance(28.73, 10_000, 100_000))
    assert q_learning[-1] > 10 > double.min() > chart.marks[0].at == approx(5)
    assert Shown(11, 1, 0.3).chart(runs=10).marks[0].at == approx(15)
    chart = Shown(11, 2).chart()
    assert chart.series[0].y.min() > chart.marks[0].at == approx(-0.1)
    assert (chart.series[0].y[:100] > 0).all()
    (step,) = Shown(11, 3).steps
    row, table = step.before.rows[step.record.next_state], step.record.table
    picks, worths = (
        row[each.field] for each in step.before.method.estimates[:: -1 if table else 1]
    )
    assert step.record.target == worths[picks[:3].argmax()] != picks[:3].max()


def test_12_n_step_returns():
    assert valued(Shown(12, 1).states[0]) == Shown(12, 1).question.answer
    assert [valued(Shown(12, 1, n).states[0]) for n in (1, 2, 9)] == [1, 2, 9]
    assert Shown(12, 2).steps[0].record.new == approx(Shown(12, 2).question.answer)
    later = [Shown(12, 2, stepped=n).steps[0].record.target for n in range(4)]
    assert later == approx([0.9**3, 0.9**2, 0.9, 1])
    curves = np.array(Shown(12, 3).curves())
    assert curves.min(axis=1).argmin() == 1
    assert (np.diff(curves.argmin(axis=1)) < 0).all()


@pytest.mark.parametrize("decay", [0, 0.5, 0.9, 1])
def test_13_one_error_moves_every_action_by_its_trace(decay):
    assert valued(Shown(13, 1, decay).states[0]) == 0
    (after,) = Shown(13, 2, decay).states
    gains = [0.5 * (0.9 * decay) ** age for age in range(9)]
    assert np.sort(after.values)[:-10:-1] == approx(gains)


def test_13_watkins_cuts_and_the_best_lambda_lies_between():
    sarsa, watkins = Shown(13, 3).states
    before_the_cut = [sarsa.world.state(cell) for cell in ((2, 0), (1, 0), (0, 0), (0, 1))]
    assert sarsa.values[before_the_cut].all()
    assert not watkins.values[before_the_cut].any()
    curves = np.array(Shown(13, 4).curves())
    assert curves.min(axis=1).argmin() == 1
    assert (curves[2, 7:] > 1).all()


def test_14_dyna():
    (step,) = Shown(14, 1).steps
    assert step.record.kind == Tick.IMAGINE
    assert step.record.state != step.run_state.status.state
    without, planning = Shown(14, 2).over_seeds(valued)
    assert without[0] == np.median(without) == Shown(14, 2).question.answer
    assert min(planning[0], np.median(planning)) > 30
    none, _, fifty = Shown(14, 3).curves()
    assert fifty[2] < 20 < none[:20].min()


def test_14_the_changing_mazes():
    def gained(curve, first, last):
        return curve[len(curve) * last // 3000 - 1] - curve[len(curve) * first // 3000 - 1]

    plain, plus = Shown(14, 4).curves()
    assert all(gained(each, 1000, 1200) < gained(each, 800, 1000) / 4 for each in (plain, plus))
    assert gained(plain, 2000, 3000) < gained(plus, 2000, 3000) / 2
    stuck, _ = Shown(14, 4).over_seeds(lambda each: route(each).states[-1] != 8)
    assert stuck.mean() > 0.3
    plain, plus = Shown(14, 5).over_seeds(lambda each: each.visits[each.world.state((3, 8))], 20)
    assert (plain[0], np.median(plain)) == (0, 0)
    assert (plus > 20).all()


def test_15_prioritized_sweeping():
    dyna, sweeping = Shown(15, 1).over_seeds(lambda each: np.count_nonzero(each.q[each.mdp.live]))
    assert (dyna[0], np.median(dyna), sweeping[0], np.median(sweeping)) == (1, 1, 5, 5)
    steps = [Shown(15, 2, stepped=n).steps[0].record for n in range(30)]
    targets = [record.target for record in steps if record.kind == Tick.IMAGINE]
    assert steps[0].kind == Tick.IMAGINE
    assert targets == sorted(targets, reverse=True)
    for planning, reaches in (5, False), (50, True):
        dyna, sweeping = Shown(15, 3, planning).over_seeds(lambda each: start_value(each) > 0)
        assert (dyna[0], dyna.mean() > 0.5) == (reaches, reaches)
        assert (sweeping[0], sweeping.mean() > 0.5) == (True, True)


def test_16_exploration():
    near = Shown(16, 1).clicked
    for epsilon, settles in (0, True), (0.1, True), (0.9, False):
        (is_near,) = Shown(16, 1, epsilon).over_seeds(lambda each: route(each).states[-1] == near)
        assert is_near[0] == settles
        assert (is_near == settles).mean() > 0.8
    chart = Shown(16, 2).chart()
    few, many, optimist = (line.y for line in chart.series)
    assert optimist[:5].mean() < 1 < optimist[-50:].min() == approx(chart.marks[0].at)
    assert max(few[-50:].mean(), many[-50:].mean()) < 1.5
    for temperature, best in (0.2, 0.99), (1, 0.66), (50, 0.26):
        options = Shown(16, 3, temperature).steps[0].choice.options
        up, right, down, left = (option.chance for option in options)
        assert right == approx(best, abs=0.01)
        assert right > left > up > down
