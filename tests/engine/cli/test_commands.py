import csv
import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace

import numpy as np
import pytest

from engine import (
    METHODS,
    Change,
    Measure,
    Run,
    Settings,
    compare,
    compute_figure,
    load_world,
    save_run,
    solve,
)
from engine.cli.main import main
from engine.worlds import edits
from engine.worlds.grid import Kind
from tests.support import ROOT


@pytest.fixture
def tdlab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(line, status=0):
        assert main(line.split(), draw=None) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in line else out

    return call


def trace():
    with open("trace.csv", encoding="utf-8", newline="") as file:  # noqa: PTH123
        return list(csv.DictReader(file))


def test_run_gives_the_numbers_of_the_python_run(tdlab):
    data = tdlab("run cliff --method SARSA --seed 3 --alpha 0.25 --initial -1e1 --json")
    run = Run(load_world("cliff"), Settings(method="sarsa", seed=3, alpha=0.25, initial=-10))
    run.advance(episodes=500)
    assert data["returns"] == run.curve.points("discounted").mean.tolist()
    assert data["steps"] == sum(data["lengths"]) == run.steps
    assert data["values"][3] == [run.values[36], *[None] * 10, 0]
    assert (
        data["settings"].items()
        >= {
            "method": "sarsa",
            "alpha": 0.25,
            "gamma": 1,
            "episodes": 500,
            "max_steps": 10**6,
        }.items()
    )
    assert data["truncated"] == 0 < data["seconds"]


def test_the_first_of_many_runs_is_the_single_run(tdlab):
    one, many = (tdlab(f"run random-walk --episodes 100 --runs {runs} --json") for runs in (1, 50))
    assert one["values"] == many["values"]
    assert (list(one["values"]), len(many["rms_error"])) == (list("ABCDE"), 100)


def test_very_many_episodes_are_binned_evenly(tdlab):
    assert "episodes_per_point" not in tdlab("run cliff --episodes 100000 --json")
    data = tdlab("run cliff --episodes 300001 --json")
    width, lengths = data["episodes_per_point"], data["lengths"]
    assert len(lengths) == -(-300_001 // width)
    assert sum(lengths[:-1]) * width + lengths[-1] * (300_001 % width) == pytest.approx(
        data["steps"]
    )


@pytest.mark.parametrize("method", METHODS)
def test_every_method_runs_prints_and_traces(tdlab, method):
    assert METHODS[method].title in tdlab(f"run grid-4x3 --method {method} --episodes 3")
    data = tdlab(f"run grid-4x3 --method {method} --episodes 3 --json --trace trace.csv")
    rows = [row for row in trace() if row["why"] != "imagine"]
    assert [int(row["step"]) for row in rows] == list(range(1, data["steps"] + 1))
    assert (rows[0]["episode"], rows[-1]["episode"]) == ("1", "3")
    assert bool(rows[0]["new"]) != (method in ("batch-td", "rollout", "prioritized-sweeping"))


def test_the_trace_has_every_digit(tdlab):
    data = tdlab(
        "run cliff --method sarsa --gamma 0.9 --alpha 0.3 --max-steps 40 --episodes 300 "
        "--json --trace trace.csv"
    )
    q, rows = {}, trace()
    for row in rows:
        future = q.get((row["next_state"], row["next_action"]), 0.0)
        old = q.get((row["state"], row["action"]), 0.0)
        target = float(row["reward"]) + 0.9 * future
        q[row["state"], row["action"]] = old + 0.3 * (target - old)
        assert [float(row[key]) for key in ("old", "target", "new")] == [
            old,
            target,
            q[row["state"], row["action"]],
        ]
    cut = [row for row in rows if row["truncated"] == "1"]
    assert len(cut) == data["truncated"] == 300 - sum(not row["next_state"] for row in rows) > 0
    assert all(row["next_action"] for row in cut)


def test_compare_is_run_for_each_combination(tdlab):
    results = tdlab(
        "compare cliff --method sarsa,q-learning --epsilon 0.1,0.2 --runs 5 --episodes 20 "
        "--json --csv curves.csv"
    )
    alone = tdlab("run cliff --method q-learning --epsilon 0.1 --runs 5 --episodes 20 --json")
    assert (len(results), results[2] | {"seconds": 0}) == (4, alone | {"seconds": 0})
    assert "Q-learning" in tdlab("compare grid-5x5 --method sarsa,q-learning --steps 100")
    assert len(tdlab("compare windy --measure episodes --steps 8000 --json")[0]["episodes"]) == 200


def test_compare_takes_lists_for_any_number_of_the_agent_or_the_world(tdlab):
    short = "cliff --method sarsa-lambda --episodes 5 --set rewards.cliff=-9 --json"
    results = tdlab(f"compare {short} --lambda 0,0.5 --set rewards.step=-1,-2 --csv curves.csv")
    alone = tdlab(f"run {short} --lambda 0.5 --set rewards.step=-2")
    assert [(r["settings"]["lambda"], r["world"]["rewards.step"]) for r in results] == [
        (0, -1),
        (0, -2),
        (0.5, -1),
        (0.5, -2),
    ]
    assert results[3]["returns"] == alone["returns"]
    with open("curves.csv", encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        last = list(csv.DictReader(file))[-1]
    assert (last["label"], last["rewards.step"]) == (
        "SARSA(λ), lambda = 0.5, step reward = -2",
        "-2.0",
    )


def test_compare_can_change_the_world_in_mid_run(tdlab):
    line = "compare cliff --episodes 40 --change-after 30 --change map.0=#........... --change slip=0.5"
    (data,) = tdlab(f"{line} --json")
    cliff = load_world("cliff")
    later = replace(edits.paint(cliff, [(0, 0)], Kind.WALL), slip=0.5)
    run = Run(cliff)
    run.advance(episodes=30)
    run.apply(Change(world=later))
    run.advance(episodes=10)
    assert data["returns"] == run.curve.points("discounted").mean.tolist()
    assert data["values"][0][0] is None
    (result,) = compare(cliff, runs=1, episodes=40, change=(30, later))
    assert data["returns"] == result.means(Measure.RETURN).tolist()
    assert "The world changes after 30 episodes" in tdlab(line)


def test_figure_computes_the_one_that_a_world_comes_with(tdlab):
    data = tdlab("figure blocking-maze --runs 3 --json --csv curves.csv")
    chart = compute_figure("blocking-maze", runs=3)
    assert [line["y"] for line in data["series"]] == [line.y.tolist() for line in chart.series]
    assert data["marks"] == [{"label": "the world changes", "x": 1000}]
    with open("curves.csv", encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        assert float(list(csv.DictReader(file))[-1]["Episodes finished"]) == chart.series[1].y[-1]


def test_options_replace_what_a_figure_says(tdlab):
    options = "--runs 1 --steps 400 --change-after 200 --method dyna-q-plus,sarsa --kappa 0,0.01"
    data = tdlab(f"figure blocking-maze {options} --json")
    assert [(line["label"], line["x"][-1]) for line in data["series"]] == [
        ("Dyna-Q+, α = 1, κ = 0", 400),
        ("Dyna-Q+, α = 1, κ = 0.01", 400),
        ("SARSA, α = 0.1", 400),
    ]
    assert data["marks"][0]["x"] == 200


def test_figure_crosses_a_sweep_with_a_list_as_compare_does(tdlab):
    common = "cliff --method n-step-sarsa --n 1,4 --episodes 5 --runs 2"
    data = tdlab(f"figure {common} --sweep-over slip=0,0.5 --json")
    assert [line["label"] for line in data["series"]] == ["n = 1", "n = 4"]
    results = tdlab(f"compare {common} --set slip=0,0.5 --json")
    assert [y for line in data["series"] for y in line["y"]] == pytest.approx(
        [np.mean(result["returns"]) for result in results]
    )
    assert "RMS error" in tdlab("figure random-walk --runs 2")


def test_a_maze_that_is_run_without_its_change_says_so(capsys):
    for world, is_told in ("blocking-maze", True), ("random-walk-19", False):
        main(["run", world, "--episodes", "1"], draw=None)
        assert (f"tdlab figure {world}" in capsys.readouterr().err) == is_told


def test_runs_that_diverge_are_counted_in_words_and_in_json(tdlab):
    wild = "cliff --method td-lambda --policy random --eligibility accumulating --alpha 1 --runs 2"
    assert "2 of 2 runs diverged." in tdlab(f"run {wild} --lambda 1 --episodes 2")
    both = f"compare {wild} --lambda 0,1 --episodes 2"
    assert [data["diverged"] for data in tdlab(f"{both} --json --csv curves.csv")] == [0, 2]
    assert "lambda = 1: 2 of 2 runs diverged." in tdlab(both)
    assert "?" not in tdlab(both)


def test_a_method_that_lacks_a_listed_setting_is_printed_once(tdlab):
    table = tdlab("compare cliff --method sarsa,n-step-sarsa --n 1,4 --episodes 2").split("\n\n")[0]
    assert [line.split(",")[0] for line in table.splitlines()[2:]] == [
        "SARSA",
        *["n-step SARSA"] * 2,
    ]


def test_a_list_that_makes_no_difference_is_remarked_on(capsys):
    for method, is_idle in ("sarsa", True), ("sarsa,sarsa-lambda", False):
        main(f"compare cliff --method {method} --lambda 0,1 --episodes 1".split(), draw=None)
        assert ("lambda makes no difference" in capsys.readouterr().err) == is_idle


def test_solve(tdlab, tmp_path):
    assert tdlab("solve cliff --json")["start_value"] == -13
    assert tdlab("solve cliff --epsilon 0.1 --json")["start_value"] == pytest.approx(-20.707677)
    assert tdlab("solve grid-5x5 --policy random --json")["values"][0][1] == pytest.approx(8.789292)
    (tmp_path / "sealed.txt").write_text("S#.G", encoding="utf-8")
    data = tdlab("solve sealed.txt --json")
    assert (data["start_value"], data["values"]) == (None, [[None, None, -1, 0]])
    assert "no finite value" in tdlab("solve sealed.txt")
    assert "-inf  #  -1  G" in tdlab("solve sealed.txt")
    assert tdlab("run sealed.txt --method value-iteration --json")["values"] == data["values"]


def test_solve_gives_the_q_values_and_the_best_actions(tdlab):
    cliff = tdlab("solve cliff --json")
    assert cliff["q"][3][0] == {"up": -13, "right": -113, "down": -14, "left": -14}
    assert (cliff["best"][1][0], cliff["best"][3]) == (
        ["right", "down"],
        [["up"], *[None] * 10, []],
    )
    bias = tdlab("solve maximization-bias --json")
    assert (bias["q"]["A"], bias["best"]["A"]) == ({"left": -0.1, "right": 0}, ["right"])
    lines = [line.split() for line in tdlab("solve cliff").splitlines()]
    assert ["^", *"C" * 10, "G"] in lines
    assert ["[3,", "0]", "-13*", "-113", "-14", "-14"] in lines
    assert "A: left=-0.1  right=0*" in tdlab("solve maximization-bias")


def test_a_refusal_prints_the_option_that_mends_it(tdlab, tmp_path):
    (tmp_path / "map.txt").write_text("0,0,0\n7,1,0\n0,0,0", encoding="utf-8")
    assert '--legend "7=floor' in tdlab("solve map.txt", status=2)
    assert "--start 0,0 --goal 2,2" in tdlab("solve map.txt --legend 7=wall", status=2)
    mended = "solve map.txt --json --legend 7=wall --start 0,0 --goal 2,0"
    assert tdlab(mended)["start_value"] == -6
    assert tdlab(f"{mended} --set rewards.step=-1/2 --set moves=king")["start_value"] == -2


def test_a_learned_policy_can_be_saved_and_evaluated(tdlab):
    tdlab("run cliff --method expected-sarsa --save-policy learned.toml")
    assert solve(load_world("learned.toml"), policy="learned").start_value == -15
    values = tdlab(
        "run learned.toml --method policy-evaluation --policy learned --epsilon 0 --json"
    )["values"]
    assert np.isclose(values[3][0], -15)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run cliff --alpha 0", "alpha must be greater than 0"),
        ("run cliff --alpha nan", "alpha must be a finite number"),
        ("run cliff --gamma much", "gamma must be a number"),
        ("run cliff --method qlearning", "Did you mean 'q-learning'"),
        ("run cliff --episodes 5 --steps 5", "not allowed with"),
        ("run cliff --steps 0", "steps must be"),
        ("run cliff --runs 1.5", "runs must be"),
        ("run nowhere.toml", "nowhere.toml: There is no such file"),
        ("run .", ".: "),
        ("run grid-5x5 --episodes 10", "--steps"),
        ("run grid-5x5 --method mc-control --steps 10", "waits for an episode to end"),
        ("run cliff --trace missing/trace.csv", "Cannot write"),
        ("run cliff --method td --policy learned", "no learned policy"),
        ("solve cliff --policy best", "policy cannot be 'best'"),
        ("compare cliff --alpha 0.1,,0.2", "alpha must be a number"),
        ("compare cliff --set slip=0,,1", "slip must be a number, not ''"),
        ("compare cliff --change slip=1", "--change-after N"),
        ("compare cliff --change-after 5", "--change KEY=VALUE"),
        ("compare cliff --change-after 0 --change slip=1", "time of the change must be"),
        ("compare cliff --change-after 5 --change slop=1", "after the change: unknown key 'slop'"),
        ("compare cliff --change-after 5 --change moves=king", "same size and moves"),
        ("figure cliff --sweep-over lamda=0,1", "Did you mean 'lambda'"),
        ("figure cliff --sweep-over n=1,2.5", "n must be a whole number, not 2.5"),
        ("figure cliff --alpha 0.1,2", "alpha must be less than or equal to 1"),
        ("figure blocking-maze --number 2", "from 1 to 1, not 2"),
        ("solve cliff --set slop=0", "Did you mean 'slip'"),
        ("solve cliff --set slip", "KEY=VALUE"),
        ("solve cliff --legend X=wal", "Did you mean 'wall'"),
        ("solve cliff --start 9,9", "from [0, 0] to [3, 11]"),
        ("rnu cliff", "Did you mean 'run'"),
    ],
)
def test_a_refusal_is_one_line_with_status_2(tdlab, line, cause):
    message = tdlab(line, status=2)
    assert cause in message
    assert message.count("\n") == 1


def python(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        cwd=ROOT,
        capture_output=True,
        env=os.environ | environment,
        check=False,
        timeout=120,
    )


def test_the_commands_import_no_qt_and_print_on_a_narrow_encoding():
    done = python(
        "import sys; from engine.cli.main import main\n"
        "for line in 'run cliff', 'compare cliff --alpha .1,.2', 'solve cliff':\n"
        "    assert not main(line.split(), None)\n"
        "assert not [name for name in sys.modules if name.startswith(('PySide6', 'gui'))]",
        PYTHONIOENCODING="cp1252",
    )
    assert (done.returncode, done.stderr, b"\\u" in done.stdout) == (0, b"", False)


@pytest.mark.parametrize(
    "moment",
    [
        "'engine.errors' in sys.modules",
        "'numpy' in sys.modules",
        "'numba' in sys.modules",
        "any(t.name.startswith('study') for t in threading.enumerate())",
    ],
    ids=["at once", "loading numpy", "loading numba", "at work"],
)
def test_ctrl_c_ends_it_cleanly_at_any_time(moment):
    done = python(
        "import _thread, sys, threading, time, main\n"
        "def watch():\n"
        f"    while not ({moment}): time.sleep(.001)\n"
        "    _thread.interrupt_main()\n"
        "threading.Thread(target=watch).start()\n"
        "sys.argv = 'tdlab run cliff --steps 1e14 --runs 9'.split()\n"
        "sys.exit(main.main())"
    )
    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, b"", b"tdlab: interrupted.")


class FullDisk(io.StringIO):
    def flush(self):
        raise OSError(28, "No space left on device")


@pytest.mark.parametrize("line", ["solve cliff", "run --help", "--version"])
@pytest.mark.parametrize(("stream", "cause"), [(None, "closed"), (FullDisk(), "No space left")])
def test_an_output_that_is_closed_or_full_is_named(capsys, line, stream, cause):
    with redirect_stdout(stream):
        assert main(line.split(), draw=None) == 2
    assert cause in capsys.readouterr().err


def test_without_standard_error_a_note_stays_out_of_the_json(tdlab, tmp_path):
    (tmp_path / "map.txt").write_text("S.G", encoding="utf-8")
    with redirect_stderr(None):
        assert tdlab("run map.txt --json")["values"] == [[-2, -1, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "[['S', HUGE]]",
        "['SG', [HUGE]]",
        "format = HUGE\nmap = 'SG'",
        "map = 'SG'\nslip = HUGE",
        "map = 'SG'\n[learning]\nseed = HUGE",
        "map = 'SG'\n[rewards]\nstep = HUGE",
        "map = 'SA'\n[cells.A]\nkind = 'jump'\nto = [HUGE, 0]",
    ],
)
def test_a_huge_number_is_refused(tdlab, tmp_path, text):
    (tmp_path / "world").write_text(text.replace("HUGE", "0x" + "f" * 5000), encoding="utf-8")
    assert len(tdlab("solve world", status=2)) < 200


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run maze.csv --trace maze.csv", "would replace the world itself"),
        ("run maze.csv --save-policy ./maze.csv", "would replace the world itself"),
        ("compare maze.csv --csv link.csv", "would replace the world itself"),
        ("run maze.csv --trace out --save-policy out", "both name out"),
        ("run run.toml --save-policy run.toml", "the run that it holds would be lost"),
        ("run maze.csv --save-policy missing/out.toml", "Cannot write"),
        ("compare maze.csv --csv .", "Cannot write"),
    ],
)
def test_an_output_that_would_lose_or_fail_is_refused_before_the_work(tdlab, tmp_path, line, cause):
    (tmp_path / "maze.csv").write_text("S,0,G", encoding="utf-8")
    os.link("maze.csv", "link.csv")
    save_run(Run(load_world("cliff")), "run.toml")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in tdlab(f"{line} --steps 1e15", status=2)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_policy_saved_into_a_lesson_only_adds_to_it(tdlab, tmp_path):
    text = 'format = 1\nmap = "S.G"\n\n[lesson]\ntitle = "Mine"  # so far\n'
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    tdlab("run mine.toml --save-policy mine.toml")
    saved = (tmp_path / "mine.toml").read_text("utf-8")
    assert saved == text + '\n[policies]\nlearned = "> > ."\n'


def test_run_says_whether_it_reached_the_exact_answer(tdlab):
    learned, early = (tdlab(f"run cliff --episodes {count} --json") for count in (500, 2))
    assert (learned["converged"], early["converged"]) == (True, False)
    assert learned["verdict"] == "Its greedy policy is an optimal one, and returns -13."
    assert learned["verdict"] in tdlab("run cliff")


def test_returns_and_a_sweeps_values_do_not_share_a_table(tdlab):
    returns, values, _ = tdlab("compare cliff --method q-learning,value-iteration").split("\n\n")
    assert returns.startswith("Return on Cliff walk: mean of 1 run of 500 episodes")
    assert values.startswith("Start's value on Cliff walk: mean of 1 run of 15 sweeps")


def test_given_steps_that_stop_early_are_not_put_down_to_the_step_limit(tdlab, tmp_path):
    step = '[[given]]\nepisode = 1\nfrom = "[0, 0]"\naction = "right"\nreward = -1\nto = "[0, 1]"'
    (tmp_path / "exam.toml").write_text(f'format = 2\nmap = "S.G"\n{step}')
    assert "max_steps" not in tdlab("run exam.toml")
    assert "max_steps = 1" in tdlab("run cliff --episodes 1 --max-steps 1")
