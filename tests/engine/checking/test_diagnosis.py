from itertools import cycle

import numpy as np
import pytest

from engine import InputError, Settings, load_world
from engine.checking import rules
from engine.checking.diagnosis import check_recording
from engine.checking.recording_files import read_recording
from tests.engine.checking.students import WORLDS, Student

METHODS = ["td", "sarsa", "q-learning", "expected-sarsa", "double-q"]
LAYOUTS = ["lists", "dict of arrays", "dict of lists", "dict of dicts", "dict of pairs", "sparse"]
BUILT_IN = {"cliff": "cliff", "lake": "frozen-lake", "drawn": "grid-4x3"}


def assert_right(report):
    assert report.first_wrong is None, str(report)
    assert report.sentences[0].startswith("Every update is right")


def assert_found(report, student, cause):
    assert student.first_slip
    assert report.first_wrong.step == student.first_slip, str(report)
    assert report.first_wrong.causes[:1] == ([cause] if cause else []), str(report)


def from_log(student, folder, form="{!r}", in_world=True, **changes):
    world = load_world(BUILT_IN[student.world]) if in_world else None
    recording = read_recording(student.write_log(folder / "log.csv", form), world)
    return check_recording(recording, student.settings(**changes))


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("method", METHODS)
def test_a_correct_program_is_right_and_nothing_more_is_said(world, method):
    student = Student(world, method, initial="random", dtype=np.float32, seed=len(method))
    report = student.check()
    assert_right(report)
    assert (report.steps, report.sentences[1:]) == (600, [])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("method", "initial"), [("sarsa", 0.0), ("q-learning", 3.0)])
def test_any_kind_of_table_is_checked_at_every_step(layout, method, initial):
    report = Student("lake", method, layout=layout, initial=initial).check()
    assert_right(report)
    assert np.isfinite(report.expected).sum() > 500
    student = Student("cliff", method, layout=layout, initial=initial, slip_at=450)
    assert_found(student.check(), student, None)


@pytest.mark.parametrize("method", METHODS)
def test_a_dictionary_may_grow_with_random_values(method):
    assert_right(Student("cliff", method, layout="dict of lists", initial="random").check())


@pytest.mark.parametrize(("world", "seed"), [("lake", 2), ("taxi", 3), ("drawn", 4)])
@pytest.mark.parametrize(
    ("method", "bug", "cause"),
    [
        ("q-learning", "done", "ends-at-truncation"),
        ("sarsa", "redraws", "redraws-action"),
        ("expected-sarsa", "looks from here", "other-entry"),
        ("q-learning", "same action", "other-entry"),
        ("q-learning", "argmax here", "other-entry"),
        ("td", "writes there", "other-entry"),
        ("double-q", "writes there", "other-entry"),
        ("sarsa", "forgets old", None),
    ],
)
def test_a_planted_bug_is_found_at_its_first_step(world, seed, method, bug, cause):
    student = Student(world, method, bug, seed, initial="random")
    assert_found(student.check(), student, cause)


@pytest.mark.parametrize(("world", "method"), list(zip(cycle(["lake", "drawn"]), METHODS)))
def test_the_terminal_states_value_is_named(world, method, tmp_path):
    student = Student(world, method, "never ends", initial=1.0, steps=300)
    assert_found(student.check(), student, "bootstraps-terminal")
    assert_found(from_log(student, tmp_path), student, "bootstraps-terminal")


@pytest.mark.parametrize("layout", ["array", "dict of arrays"])
@pytest.mark.parametrize("world", ["cliff", "taxi"])
def test_a_table_of_integers_is_named(world, layout):
    student = Student(world, dtype=int, initial=0, layout=layout)
    assert_found(student.check(), student, "integer-table")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_write_to_the_wrong_entry_is_seen_in_any_table(layout):
    student = Student(bug="writes there", layout=layout)
    report = student.check()
    assert report.first_wrong.step == student.first_slip
    assert "and changed Q(" in str(report)


@pytest.mark.parametrize(
    ("method", "named", "title"),
    [
        ("q-learning", "sarsa", "Q-learning"),
        ("sarsa", "q-learning", "SARSA"),
        ("expected-sarsa", "sarsa", "Expected SARSA"),
        ("q-learning", "expected-sarsa", "Q-learning"),
    ],
)
def test_another_method_is_named(method, named, title):
    report = Student(method=method).check(method=named)
    assert report.first_wrong.causes[0] == "other-method"
    assert f"follows {title}, not" in str(report)


@pytest.mark.parametrize("method", METHODS)
def test_other_settings_are_worked_out(method, tmp_path):
    student = Student(method=method, alpha=0.15, gamma=0.95)
    report = student.check(alpha=0.5)
    assert report.first_wrong == (
        1,
        pytest.approx(student.log[0][2] / 2),
        student.log[0][4],
        ["other-setting"],
    )
    assert "uses α = 0.15, not 0.5." in str(report)
    report = from_log(student, tmp_path, "{:.4f}", alpha=0.1, gamma=1.0)
    assert "uses α = 0.15, not 0.1, and γ = 0.95, not 1." in str(report)


def test_two_mistakes_at_once_get_no_claim():
    report = Student(bug="done").check(alpha=0.1)
    assert report.first_wrong.causes == []
    assert "None of the usual mistakes" in str(report)


def test_settings_that_are_not_given_are_taken_from_the_updates():
    report = Student(method="sarsa", alpha=0.25).env.check()
    assert_right(report)
    assert (report.settings.method, report.settings.alpha, report.settings.gamma) == (
        "sarsa",
        0.25,
        0.9,
    )


SCHEDULES = [lambda episode, n: 0.5 * 0.9**episode, lambda episode, n: 1 / n]


@pytest.mark.parametrize("alpha", SCHEDULES)
@pytest.mark.parametrize("method", ["sarsa", "expected-sarsa", "double-q"])
def test_a_falling_step_size_is_no_mistake(method, alpha):
    report = Student(method=method, alpha=alpha).check()
    assert_right(report)
    assert "α falls from" in str(report)


@pytest.mark.parametrize("alpha", [0.5, *SCHEDULES])
def test_expected_sarsas_epsilon_may_fall_too(alpha):
    student = Student(method="expected-sarsa", alpha=alpha, epsilon=lambda episode: 0.8**episode)
    assert_right(student.check())


@pytest.mark.parametrize("alpha", SCHEDULES)
@pytest.mark.parametrize(
    ("planted", "cause"),
    [
        ({"bug": "done"}, "ends-at-truncation"),
        ({"slip_at": 400}, None),
        ({"slip_at": 400, "bug": "timid once"}, None),
    ],
)
def test_a_falling_step_size_hides_no_mistake(alpha, planted, cause):
    student = Student(alpha=alpha, initial="random", **planted)
    assert_found(student.check(), student, cause)


def test_one_large_first_update_is_not_a_schedule(tmp_path):
    path = tmp_path / "log.csv"
    rows = [f"{s},right,-1,{s + 1},{-0.5 if s else -0.875}" for s in range(11)]
    path.write_text("\n".join(["state,action,reward,next_state,new", *rows]))
    report = check_recording(read_recording(path), Settings(alpha=0.5, gamma=1.0))
    assert report.first_wrong == (1, -0.5, -0.875, [])


def test_a_long_recording_is_checked_in_stretches(monkeypatch):
    monkeypatch.setattr(rules, "_STEPS_AT_ONCE", 256)
    student = Student(alpha=SCHEDULES[0], bug="done", initial="random")
    assert_found(student.check(), student, "ends-at-truncation")
    student = Student(slip_at=513)
    assert_found(student.check(), student, None)


@pytest.mark.parametrize("initial", [1.0, "random"])
def test_a_full_step_from_unknown_values_is_no_mistake(initial, tmp_path):
    assert_right(from_log(Student(method="td", alpha=1.0, gamma=1.0, initial=initial), tmp_path))


def test_sarsa_may_have_been_cut_short_in_the_start(tmp_path):
    path = tmp_path / "log.csv"
    rows = ["36,0,-1,24,-0.5", "24,2,-1,36,-0.5", "36,0,-1,24,-0.75"]
    path.write_text("\n".join(["state,action,reward,next_state,new", *rows]))
    settings = Settings(method="sarsa", alpha=0.5, gamma=1.0)
    assert_right(check_recording(read_recording(path, load_world("cliff")), settings))


@pytest.mark.parametrize("initial", [1.0, "random"])
def test_two_growing_tables_may_gain_an_entry_at_once(initial):
    assert_right(Student("taxi", "double-q", layout="dict of lists", initial=initial).check())


def test_a_step_size_of_1_over_n_is_known_from_a_single_repeat(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("state,action,reward,next_state,new\nA,go,1,,1\nA,go,0,,0.5\n")
    assert_right(check_recording(read_recording(path), Settings(alpha=0.1, gamma=1.0)))


def test_one_small_last_update_is_not_a_schedule():
    student = Student(bug="timid once", slip_at=600)
    assert_found(student.check(), student, None)


@pytest.mark.parametrize(("initial", "in_world"), [(0.0, False), (2.0, True), ("random", True)])
@pytest.mark.parametrize(
    ("world", "method", "form"),
    [
        ("cliff", "q-learning", "{:.2f}"),
        ("lake", "sarsa", "{:.4f}"),
        ("drawn", "expected-sarsa", "{:.4g}"),
        ("cliff", "double-q", "{:g}"),
        ("lake", "td", "{!r}"),
    ],
)
def test_five_rounded_columns_are_enough(world, method, form, initial, in_world, tmp_path):
    student = Student(world, method, initial=initial, alpha=0.3)
    assert_right(from_log(student, tmp_path, form, in_world))


@pytest.mark.parametrize("in_world", [True, False])
@pytest.mark.parametrize("step", [1, 2, 333])
def test_one_wrong_number_in_a_rounded_file_is_found(step, in_world, tmp_path):
    student = Student(slip_at=step)
    assert_found(from_log(student, tmp_path, "{:.3f}", in_world), student, None)


@pytest.mark.parametrize("world", ["cliff", "lake", "taxi"])
def test_ties_that_go_to_the_first_action_are_reported(world):
    assert "Ties go to the first action" in str(Student(world, argmax=True).check())
    assert "Ties" not in str(Student(world).check())


def test_an_exploration_rate_far_from_the_stated_one_is_reported():
    report = Student(epsilon=0.9, steps=2000).check(epsilon=0.1)
    assert_right(report)
    (rate,) = [s.split("about ")[1].split(",")[0] for s in report.sentences if "explores" in s]
    assert float(rate) == pytest.approx(0.9, abs=0.1)


def test_moves_that_the_world_does_not_allow_are_reported(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("state,action,reward,next_state,new\n36,up,-1,24,-0.5\n24,up,-1,0,-0.5\n")
    report = check_recording(read_recording(path, load_world("cliff")), Settings(alpha=0.5))
    assert_right(report)
    assert "does not allow 1 move. The first is step 2: action up from [2, 0] to [0, 0]" in str(
        report
    )


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("n-step-sarsa", "n-step-sarsa. cannot be"),
        ("double-q", "two tables"),
        ("td", "not one for td"),
    ],
)
def test_other_methods_are_refused_by_name(method, words):
    with pytest.raises(InputError, match=words):
        Student(steps=5).check(method=method)
