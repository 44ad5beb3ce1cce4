import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from engine import InputError, load_world, read_q_table, read_recording, solve
from engine.checking import recording
from engine.checking.q_tables import is_q_table
from engine.cli.main import main
from tests.support import DOWN, LEFT, RIGHT, UP

HEADER = "state,action,reward,next_state,new\n"
STEPS = "36,0,-1,24,-0.5\n24,2,-1,36,-0.5\n36,0,-1,24,-0.75\n24,1,-1,25,-0.5\n"
STATED = "--method q-learning --alpha 0.5 --gamma 1"


@pytest.fixture
def tdlab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line, status=0):
        assert main(line.split(), draw=None) == status
        out, err = capsys.readouterr()
        return err if status == 2 else json.loads(out) if "--json" in line else out

    return call


def write(text, name="log.csv"):
    Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("world", "options"),
    [
        ("cliff", "--method sarsa --alpha 0.3 --max-steps 30 --initial 2"),
        ("grid-4x3", "--method expected-sarsa --epsilon-schedule decaying --epsilon-halving 2"),
        ("frozen-lake", "--method double-q --alpha-schedule 1/n --initial 1"),
        ("windy", "--method expected-sarsa --temperature 2"),
        ("cliff", "--method td --policy random --max-steps 50"),
        ("grid-4x3", "--method q-learning --exploring-starts"),
    ],
)
def test_td_labs_own_trace_is_right(tdlab, world, options):
    tdlab(f"run {world} {options} --steps 400 --trace trace.csv")
    for where in "", f"--world {world}":
        found = tdlab(f"check trace.csv {where} {options} --json")
        assert (found["steps"], found["first_wrong"]) == (400, None)
        assert "not allow" not in str(found)
        assert ("falling α" in found["sentences"][0]) == ("1/n" in options)


def test_a_trace_is_not_taken_for_a_world(tdlab):
    tdlab("run cliff --steps 20 --trace trace.csv")
    assert "It is a recording" in tdlab("run trace.csv", 2)
    write(HEADER + STEPS)
    with pytest.raises(InputError, match="tdlab check"):
        load_world("log.csv")


def test_a_wrong_update_gives_status_1_and_its_numbers(tdlab):
    write(HEADER + STEPS.replace("-0.75", "-0.95"))
    wrong = tdlab(f"check log.csv --world cliff {STATED} --json", 1)["first_wrong"]
    assert wrong == {"step": 3, "expected": -0.75, "got": -0.95, "causes": []}
    text = tdlab(f"check log.csv --world cliff {STATED}", 1)
    assert "Q([3, 0], up) should become -0.5 + 0.5 * (-1 + 1 * 0 - (-0.5)) = -0.75." in text
    assert text.isascii()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffMy run\n\nState; Action; Reward; Next State; New\r\n"
        + STEPS.replace(",", ";").replace(".", ","),
        HEADER + "37,1,-1,25,-0.5\n25,3,-1,37,-0.5\n37,1,-1,25,-0.75\n25,2,-1,26,-0.5\n,,,,\n",
        HEADER + '"(3, 0)",N,-1,"(2, 0)",-.5\n"(2, 0)",S,-1,"(3, 0)",-.5\n'
        '"(3, 0)",N,-1,"(2, 0)",-.75\n"(2, 0)",E,-1,"(2, 1)",-.5\n',
    ],
)
def test_other_tools_ways_of_writing_steps_are_read(tdlab, text):
    write(text)
    steps = read_recording("log.csv", load_world("cliff")).steps
    assert steps[["state", "action", "next_state", "new"]].tolist() == [
        (36, UP, 24, -0.5),
        (24, DOWN, 36, -0.5),
        (36, UP, 24, -0.75),
        (24, RIGHT, 25, -0.5),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("state,action,reward,next_state\n36,0,-1,24\n", "no column new"),
        (HEADER, "no steps"),
        (HEADER + STEPS + "25,0,-1,99,0\n", "Step 5: the world has no state '99'"),
        (HEADER + "36,jump,-1,24,0\n", "no action 'jump'"),
        (HEADER + "36,0,-1,24,1+1\n", "Step 1: new must be a number"),
        (HEADER + "36,0,,24,0\n", "reward is missing"),
        (HEADER + "36,0,-1,24,-0,5\n", "6 cells"),
        (HEADER[:-1] + ",about\n36,0,-1,24,0,|{\n", "'about' is damaged"),
        (HEADER + STEPS * 3, "limit of 10 steps"),
    ],
)
def test_what_cannot_be_read_is_refused(tdlab, monkeypatch, text, words):
    monkeypatch.setattr(recording, "MOST_STEPS", 10)
    write(text)
    assert words in tdlab("check log.csv --world cliff", 2)


def test_an_exact_table_is_right_and_a_spoilt_one_is_not(tdlab):
    q = solve(load_world("cliff"), gamma=0.9).q.copy()
    np.save("q.npy", q.reshape(4, 12, 4))
    assert "Every value is exact" in tdlab("check q.npy --world cliff --gamma 0.9")
    assert "--world" in tdlab("check q.npy", 2)
    q[30, DOWN] = 0
    np.savetxt("q.csv", q, delimiter=",")
    found = tdlab("check q.csv --world cliff --gamma 0.9 --json", 1)
    assert found["wrong_states"] == ["[2, 6]"]
    assert found["largest_error"] == pytest.approx(100 - 0.9 * found["exact_return"])


def test_sarsas_table_is_held_to_the_policy_that_explores(tdlab):
    np.save("q.npy", solve(load_world("cliff"), epsilon=0.1).q)
    tdlab("check q.npy --world cliff --epsilon 0.1", 1)
    tdlab("check q.npy --world cliff --method sarsa --epsilon 0.1")


def test_a_lakes_table_is_read_in_either_order_or_by_name(tdlab):
    lake = load_world("frozen-lake")
    q = solve(lake).q
    np.savetxt("ours.csv", q)
    np.save("theirs.npy", q[:, [LEFT, DOWN, RIGHT, UP]])
    rows = [f"{state},{row[3]},{row[1]},{row[0]},{row[2]}" for state, row in enumerate(q)]
    write("\n".join(["state,Left,Right,Up,Down", *rows[::-1]]), "named.csv")
    for name in "ours.csv", "theirs.npy", "named.csv":
        assert is_q_table(name)
        np.testing.assert_array_equal(read_q_table(name, lake), q)
    tdlab("check theirs.npy --world frozen-lake --actions up,right,down,left", 1)


def test_pickles_and_tables_of_other_worlds_are_refused(tdlab):
    Path("q.pkl").write_bytes(pickle.dumps(np.zeros((48, 4))))
    np.save("objects.npy", np.array([{}]))
    np.save("small.npy", np.zeros((16, 4)))
    assert "pickle" in tdlab("check q.pkl --world cliff", 2)
    assert "Python objects" in tdlab("check objects.npy --world cliff", 2)
    assert "16 by 4, and the world has 48 states" in tdlab("check small.npy --world cliff", 2)


def test_a_map_and_a_recording_are_not_q_tables(tdlab):
    write("0,1,0\n0,1,0\n2,0,3\n", "map.csv")
    write(HEADER + STEPS)
    assert not is_q_table("map.csv")
    assert not is_q_table("log.csv")
