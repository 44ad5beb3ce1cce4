from dataclasses import replace

import pytest

from engine import METHODS, Run, Settings, load_world
from engine.errors import CancelledError, InputError
from engine.worksheets.making import SheetMaker
from engine.worksheets.numbers import round_alpha
from engine.worksheets.request import Request, StepKind
from engine.worlds.coordinates import Coordinates
from engine.worlds.given import Episodes, Step
from tests.engine.worksheets.student import (
    END,
    Student,
    check_against_the_key,
    move_in,
    moves_in,
    number,
)
from tests.support import graph, grid

FALL, EXPLORING, ENDING = StepKind
REFUSED = "batch-td", "rollout"
CLIFF = load_world("cliff")
CHAIN = graph(("A", "go", "B", 1), ("B", "go", "C", 2), ("C", "go", None, 4))


def maker_for(world, method, steps=0, **settings):
    run = Run(world, Settings(method=method, **settings))
    run.advance(steps=steps)
    return SheetMaker(run.run_state)


def with_every_kind(maker, **request):
    return maker.sheets(Request(kinds=maker.kinds, **request))


def moves_asked(sheet):
    """As they are printed. A backup, or an update over several outcomes, is its text."""
    for part in sheet.parts:
        for question in part.questions:
            if part.steps:
                yield moves_in(part.steps)[int(question.text.rpartition(" ")[2]) - 1][:4]
            else:
                yield move_in(question.text)[:4] if "→" in question.text else question.text


def cells(sheet):
    return [cell for table in sheet.tables for row in table[1:] for cell in row[1:] if cell]


@pytest.mark.parametrize("method", [name for name in METHODS if name not in REFUSED])
def test_the_printed_numbers_alone_give_the_key_at_any_stage_of_a_run(method):
    for name, least_error in ("cliff", 0.5), ("frozen-lake", 0.05):
        for steps, round_numbers in (0, True), (0, False), (500, True), (200_000, False):
            maker = maker_for(load_world(name), method, steps, gamma=0.9)
            for sheet in with_every_kind(maker, variants=2, round_numbers=round_numbers):
                errors = check_against_the_key(method, sheet)
                assert min(map(abs, errors)) >= least_error - 1e-9
                assert len(set(moves_asked(sheet))) == len(errors) == 6


@pytest.mark.parametrize(
    ("world", "method", "settings"),
    [
        ("recycling-robot", "q-learning", {}),
        ("recycling-robot", "n-step-sarsa", {}),
        ("recycling-robot", "value-iteration", {"sweep": "in-place"}),
        ("maximization-bias", "double-q", {}),
        ("grid-4x3", "policy-evaluation", {"sweep": "in-place"}),
        ("grid-4x3", "tree-backup", {"n": 3, "target_epsilon": 0.2}),
        ("windy", "sarsa-lambda", {"eligibility": "accumulating", "alpha_schedule": "1/n"}),
        ("random-walk", "mc-first-visit", {}),
    ],
)
def test_graphs_and_other_settings_can_be_answered_too(world, method, settings):
    maker = maker_for(load_world(world), method, 300, **settings)
    for sheet in with_every_kind(maker, questions=min(5, maker.most_questions), variants=4):
        assert all(check_against_the_key(method, sheet))


@pytest.mark.parametrize("method", ["q-learning", "sarsa", "n-step-sarsa", "mc-control", "dyna-q"])
def test_each_wanted_kind_is_among_the_questions(method):
    for sheet in with_every_kind(maker_for(CLIFF, method, 50_000), questions=4, variants=5):
        table, moves = Student(method, sheet).table, list(moves_asked(sheet))
        assert any(reward == -100 for _, _, reward, _ in moves)
        assert any(onward == END for *_, onward in moves)
        assert any(table[s][a] < max(table[s].values()) for s, a, *_ in moves)


def test_only_the_kinds_that_can_happen_are_offered():
    assert maker_for(CLIFF, "sarsa").kinds == {FALL, EXPLORING, ENDING}
    assert maker_for(CLIFF, "sarsa", epsilon=0).kinds == {FALL, ENDING}
    assert maker_for(CLIFF, "value-iteration").kinds == {FALL, ENDING}
    assert maker_for(CLIFF, "td", policy="optimal", epsilon=0).kinds == {ENDING}
    assert maker_for(CLIFF, "td", policy="random").kinds == {FALL, ENDING}
    assert maker_for(load_world("recycling-robot"), "q-learning").kinds == {EXPLORING}
    assert maker_for(CHAIN, "q-learning").kinds == {ENDING}


def test_round_numbers_are_whole_on_the_cliff_and_others_are_the_runs_own():
    run = Run(CLIFF, Settings(alpha=0.137))
    run.advance(steps=2000)
    maker = SheetMaker(run.run_state)
    (easy,), (own,) = maker.sheets(Request()), maker.sheets(Request(round_numbers=False))
    assert (easy.facts, own.facts) == (["α = 0.1", "γ = 1"], ["α = 0.137", "γ = 1"])
    assert all(number(cell).denominator == 1 for cell in cells(easy))
    moved = {(state, action) for state, action, *_ in moves_asked(own)}
    for state, values in Student("q-learning", own).table.items():
        for (action, value), learned in zip(
            values.items(), run.q[CLIFF.state_named(state)], strict=True
        ):
            assert (state, action) in moved or abs(value - learned) < 1e-4


def test_a_step_size_that_is_round_is_kept():
    assert list(map(round_alpha, (0.02, 0.25, 0.5, 0.137, 0.005))) == [0.02, 0.25, 0.5, 0.1, 0.1]


def test_variants_are_lettered_differ_and_follow_from_the_seed():
    maker = maker_for(CLIFF, "q-learning")
    three = maker.sheets(Request(variants=3, seed=7))
    assert [sheet.letter for sheet in three] == ["A", "B", "C"]
    assert len({tuple(moves_asked(sheet)) for sheet in three}) == 3
    assert maker_for(CLIFF, "q-learning").sheets(Request(variants=2, seed=7)) == three[:2]
    assert maker.sheets(Request(variants=3, seed=8))[0] != three[0]


def test_states_are_named_in_the_worlds_coordinates():
    world = replace(CLIFF, coordinates=Coordinates(is_xy=True, first=1))
    (sheet,) = maker_for(world, "q-learning").sheets(Request(1, frozenset({ENDING})))
    assert sheet.questions[0].text == "(12, 2), down, reward −1 → the end"


def test_the_two_tables_of_double_q_learning_differ_from_the_start():
    (sheet,) = maker_for(CLIFF, "double-q").sheets(Request())
    assert sheet.tables[0][1:] != sheet.tables[1][1:]


def test_a_planners_sheet_has_imagined_steps():
    for sheet in with_every_kind(maker_for(CLIFF, "dyna-q"), variants=6):
        assert any(question.text.startswith("Imagined") for question in sheet.questions)


def test_a_return_is_left_for_the_student_to_add_up():
    (sheet,) = maker_for(CHAIN, "mc-first-visit", alpha=0.5).sheets(Request(questions=3))
    (part,) = sheet.parts
    assert part.steps[1::2] == [["State", "A", "B", "C", "the end"], ["Reward", "1", "2", "4", ""]]
    assert part.questions[0][:4] == (
        "Update V(A) for step 1",
        [],
        [],
        ["return", "error", "new V(A)"],
    )
    assert part.questions[0].sums[0].pieces[-1].text == "7"


def given(**more):
    steps = [Step("A", "go", 1, "B"), Step("B", "go", 2.125, "C"), Step("C", "go", 4, None, True)]
    return replace(CHAIN, episodes=Episodes.of([steps, steps]), **more)


@pytest.mark.parametrize("method", ["q-learning", "td", "n-step-sarsa", "mc-first-visit"])
def test_given_episodes_are_used_as_they_are_wherever_the_run_is(method):
    maker = maker_for(given(initial_values={("B", ""): 0.25}), method, steps=6, alpha=0.5)
    first, second = maker.sheets(Request(questions=20, variants=2))
    assert not maker.kinds
    assert cells(first) == ["0", "0.25", "0"] != cells(second)
    for sheet in first, second:
        assert [reward for _, _, reward, _ in moves_asked(sheet)] == [1, 2.125, 4] * 2
        check_against_the_key(method, sheet)


def test_given_steps_get_a_table_on_which_their_errors_do_not_vanish():
    steps = [Step("A", "go", 0, "B"), Step("B", "go", 0, "C")]
    (sheet,) = maker_for(replace(CHAIN, episodes=Episodes.of([steps])), "td").sheets(Request())
    assert all(check_against_the_key("td", sheet))


@pytest.mark.parametrize("method", REFUSED)
def test_a_method_without_updates_by_hand_is_refused(method):
    with pytest.raises(InputError, match="no updates to work out by hand"):
        maker_for(CLIFF, method)


@pytest.mark.parametrize(
    ("world", "request_", "message"),
    [
        (CHAIN, Request(3, frozenset({FALL})), "cannot have a fall"),
        (CHAIN, Request(4), "only 3 different steps"),
        (CLIFF, Request(2, frozenset(StepKind)), "at least 3 questions"),
    ],
)
def test_what_cannot_be_had_is_refused_without_a_search(world, request_, message):
    with pytest.raises(InputError, match=message):
        maker_for(world, "q-learning").check(request_)


def test_a_fall_too_far_from_any_ending_is_not_found_for_monte_carlo():
    maker = maker_for(grid(f"{'.' * 40}/S{'C' * 38}G"), "mc-first-visit")
    with pytest.raises(InputError, match=r"with a fall among them.*short enough to print"):
        maker.sheets(Request(kinds=frozenset({FALL})))


def test_the_search_can_be_called_off():
    def cancel(share):
        raise CancelledError

    with pytest.raises(CancelledError):
        maker_for(CLIFF, "q-learning").sheets(Request(), cancel)
