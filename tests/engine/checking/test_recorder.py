import csv
import subprocess
import sys
from collections import defaultdict

import gymnasium
import numpy as np
import pytest

from engine import InputError, Settings, check_recording, load_world, read_recording, solve
from engine.checking import recording
from engine.core.records import NO_STATE
from engine.gym import Recorder
from engine.gym.tables import stated_world
from tests.engine.checking.students import WORLDS, Student
from tests.support import DOWN, LEFT, RIGHT, ROOT, UP

HALF = Settings(method="q-learning", alpha=0.5, gamma=1.0)


def walk(env, q, steps, learns=True, actions=None):
    """Q-learning from random moves."""
    rng = np.random.default_rng(0)
    state, info = env.reset(seed=0)
    for _ in range(steps):
        action = rng.choice(actions(info) if actions else env.action_space.n)
        after, reward, terminated, truncated, info = env.step(action)
        if learns:
            future = 0 if terminated else max(q[after][actions(info)] if actions else q[after])
            q[state][action] += 0.5 * (reward + future - q[state][action])
        state = after
        if terminated or truncated:
            state, info = env.reset()


def cliff(q):
    return Recorder(WORLDS["cliff"](), q)


def test_a_lakes_steps_and_values_are_in_td_labs_order():
    q = np.tile([1.0, 2.0, 3.0, 4.0], (16, 1))
    env = Recorder(gymnasium.make("FrozenLake-v1", is_slippery=False), q)
    env.reset()
    env.step(1)
    q[0, 1] = 7
    env.step(2)
    made = env.recording()
    fields = ["state", "action", "next_state", "terminated", "changed_state"]
    assert made.steps[fields].tolist() == [(0, DOWN, 4, False, 0), (4, RIGHT, 5, True, NO_STATE)]
    assert made.steps[["changed_action", "next_action", "new"]][0].tolist() == (DOWN, RIGHT, 7)
    assert made.initial[0, [LEFT, DOWN, RIGHT, UP]].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("FrozenLake-v1", {"map_name": "8x8", "success_rate": 0.6, "reward_schedule": (5, -2, -1)}),
        ("CliffWalking-v1", {"is_slippery": True}),
    ],
)
def test_the_drawn_grid_has_the_environments_values(name, options):
    env = Recorder(gymnasium.make(name, **options), {})
    walk(env, None, 1, learns=False)
    drawn, listed = env.recording().world, stated_world(env.env, [])
    assert solve(drawn, 0.9).start_value == pytest.approx(solve(listed, 0.9).start_value)


@pytest.mark.parametrize(
    "student",
    [
        {"world": "lake", "method": "double-q", "bug": "writes there", "initial": "random"},
        {"world": "taxi", "steps": 3},
        {"world": "drawn", "method": "td", "bug": "never ends", "initial": 1.0},
        {"world": "cliff", "layout": "sparse"},
    ],
)
def test_a_saved_file_gives_the_same_report_with_nothing_asked(student, tmp_path):
    student = Student(**student)
    report = student.check()
    student.env.save(tmp_path / "mine.csv")
    read, made = read_recording(tmp_path / "mine.csv"), student.env.recording()
    assert (read.world, read.settings) == (made.world, student.settings())
    for name in made.steps.dtype.names:
        np.testing.assert_array_equal(read.steps[name], made.steps[name])
    assert check_recording(read).sentences == report.sentences


def test_a_saved_file_is_plain_csv_that_needs_only_its_five_columns(tmp_path):
    student = Student("lake", initial=0.0, steps=1500, epsilon=1.0)
    student.env.save(tmp_path / "mine.csv")
    with (tmp_path / "mine.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [int(row["action"]) for row in rows] == [step[1] for step in student.log]
    names = ["state", "action", "reward", "next_state", "new"]
    lines = [names, *([row[name] for name in names] for row in rows)]
    (tmp_path / "bare.csv").write_text("\n".join(map(",".join, lines)))
    bare = read_recording(tmp_path / "bare.csv", load_world("frozen-lake"))
    assert check_recording(bare, student.settings()).first_wrong is None
    assert (bare.steps["action"] == student.env.recording().steps["action"]).all()


def test_a_function_follows_a_table_that_is_replaced():
    tables = [np.zeros((48, 4))]
    env = cliff(lambda: tables[-1])
    stale = Recorder(env, tables[0])
    stale.reset()
    stale.step(UP)
    tables.append(tables[0].copy())
    tables[-1][36, UP] = -0.5
    assert env.check(HALF).first_wrong is None
    assert stale.check(HALF).first_wrong == (1, -0.5, 0.0, [])
    assert "never changed" in str(stale.check(HALF))


@pytest.mark.parametrize(
    "make", [lambda: np.zeros((48, 4)), lambda: defaultdict(lambda: np.zeros(4))]
)
def test_a_late_write_to_a_far_entry_is_caught(make):
    q = make()
    q[11][0] = 0.0
    env = cliff(q)
    walk(env, q, 700)
    q[11][0] += 1
    report = env.check(HALF)
    assert report.first_wrong.step == 700
    assert "and changed Q([0, 11], up)" in str(report)


def test_recording_makes_no_entries_in_a_dictionary():
    q = defaultdict(lambda: np.zeros(4))
    env = cliff(q)
    walk(env, q, 50, learns=False)
    env.check(HALF)
    assert not q


def test_trying_the_policy_out_and_starting_afresh_are_no_mistakes():
    q = np.zeros((48, 4))
    env = cliff(q)
    walk(env, q, 100)
    walk(env, q, 80, learns=False)
    env.reset()
    q[:] = 0
    walk(env, q, 100)
    report = env.check(HALF)
    assert report.first_wrong is None
    assert "whole episodes changed nothing: 80 steps" in str(report)


def test_an_action_mask_is_no_mistake():
    q = np.zeros((500, 6))
    env = Recorder(WORLDS["taxi"](), q)
    walk(env, q, 1000, actions=lambda info: np.flatnonzero(info["action_mask"]))
    report = env.check(HALF)
    assert report.first_wrong is None
    assert "action mask" in str(report)


def test_a_value_that_is_not_a_number_is_wrong():
    q = np.zeros((48, 4))
    env = cliff(q)
    env.reset()
    env.step(UP)
    q[36, UP] = np.nan
    assert env.check(HALF).first_wrong.step == 1


def test_an_environment_without_a_table_gets_the_graph_that_its_steps_imply():
    q = np.zeros((48, 4))
    bare = WORLDS["cliff"]()
    env = Recorder(bare, q)
    walk(env, q, 100)
    del bare.unwrapped.P
    assert env.check(HALF).first_wrong is None
    assert env.recording().is_world_implied


def test_a_full_recording_stops_and_the_loop_goes_on(monkeypatch):
    monkeypatch.setattr(recording, "MOST_STEPS", 30)
    q = np.zeros((48, 4))
    env = cliff(q)
    with pytest.warns(UserWarning, match="first 30 steps"):
        walk(env, q, 100)
    report = env.check(HALF)
    assert (report.steps, report.first_wrong) == (30, None)


@pytest.mark.parametrize(
    ("q", "words"),
    [(np.zeros((16, 4)), "16 by 4"), ({"start": [0] * 4}, "key 'start'"), (3, "q must be")],
)
def test_a_table_that_does_not_suit_is_refused(q, words):
    with pytest.raises(InputError, match=words):
        walk(cliff(q), q, 1, learns=False)


def test_recording_loads_no_qt():
    code = "import sys; from engine.gym import Recorder; sys.exit('PySide6' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.mark.parametrize(
    "table",
    [
        lambda: np.zeros((48, 4)),
        lambda: defaultdict(lambda: np.zeros(4)),
        lambda: [[1.0] * 4 for _ in range(48)],
    ],
)
def test_a_table_that_is_set_back_for_another_run_is_no_mistake(table):
    tables = [table()]
    env = Recorder(WORLDS["cliff"](), lambda: tables[-1])
    for _ in range(2):
        walk(env, tables[-1], 305)
        tables.append(table())
    report = env.check(HALF)
    assert (report.first_wrong, report.steps) == (None, 304)
    assert "another run" in str(report)
