"""Runs whose steps and initial values are given, on a world or on the model that they imply."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st

from engine import (
    METHODS,
    InputError,
    Run,
    Settings,
    compare,
    load_run,
    load_world,
    save_run,
    work_out,
)
from engine.checking.homework import on_implied_model
from engine.checking.placing import episodes_on, text_of
from engine.checking.readings import AmbiguousEpisodesError
from engine.core.stopping import StopAt
from engine.explain.explanation import Explanation
from engine.explain.hints import given_hint
from engine.files.reading import read_world_file
from engine.files.writing import world_text
from engine.runs.events import Change
from engine.runs.moves import episodes_so_far
from engine.worlds import edits, graph_edits
from tests.support import DOWN, RIGHT, UP, graph, grid, grids

EXAM = grid("..X/S..", coordinates="x-y", count_from=1, cells={"X": {"kind": "exit", "reward": 10}})
LEARNERS = [name for name, method in METHODS.items() if not method.uses_model]


def given_on(world, text, **initial):
    return replace(world, episodes=episodes_on(world, text), **initial)


def finished(world, **settings):
    run = Run(world, Settings(**settings))
    run.proceed(StopAt())
    return run


@pytest.mark.parametrize(
    "text",
    [
        "((1,1), N, (1,2), -1), ((1,2), E, (2,2), -2)",
        "((1, 1), north, −1, (1, 2))\n((1, 2), East, −2, (2, 2))",
        "| s | a | s' | r |\n|---|---|---|---|\n| (1,1) | ↑ | (1,2) | -1 |\n| (1,2) | → | (2,2) | -2 |",
        "[1,1], up, -1, [1,2], right, -2, [2,2]",
    ],
)
def test_an_exam_question_as_printed(text):
    """Q((1,1), N) = 2 + ½ (−1 + 0.9 × 6 − 2), and Q((1,2), E) = 6 + ½ (−2 + 0.9 × 4 − 6)."""
    values = {((1, 0), "up"): 2, ((0, 0), "right"): 6, ((0, 1), ""): 4, ((0, 1), "down"): -3}
    run = finished(given_on(EXAM, text, initial_values=values), alpha=0.5, gamma=0.9)
    assert (run.q[3, UP], run.q[0, RIGHT], run.q[1, DOWN]) == pytest.approx((3.2, 3.8, -3))
    assert Explanation(run.run_state).heading == "Step 2: (1, 2), right, reward −2 → (2, 2)"
    assert (
        given_hint(run.run_state)
        == "After the given steps, Q((1, 2), right) = 3.8 and Q((1, 1), up) = 3.2."
    )


def test_the_world_says_where_an_episode_ends_and_what_a_fall_does():
    run = finished(
        given_on(load_world("cliff"), "((3,0), E, (3,1), -100)\n((2,11), S, (3,11), -1)"),
        alpha=1,
        initial=5,
    )
    assert (run.q[36, RIGHT], run.q[35, DOWN]) == (-95, -1)
    assert run.records["landing"].tolist() == [37, 47]


def test_prediction_needs_no_actions():
    run = finished(
        given_on(EXAM, "(1,1), 0, (2,1), 0, (2,2), 4, (3,2), 10"), method="mc-every-visit", alpha=1
    )
    assert run.values.tolist() == [0, 14, 10, 14, 14, 0]


@pytest.mark.parametrize("method", LEARNERS)
def test_every_method_that_learns_from_experience_gives_what_typed_episodes_do(method):
    text, initial = (
        "A, x, 1, B, y, 2, A, y, 3\nB, x, 5, A, x, -1, B, y\nA, x, 2, B, y, 0",
        "1, A y = 4",
    )
    settings = Settings(
        method=method,
        alpha=0.5,
        gamma=0.9,
        epsilon=0.1,
        model="last-outcome",
        planning_steps=0 if "dyna" in method else 9,
    )
    initial = initial if METHODS[method].learns_q else "1, A = 4"
    run = Run(on_implied_model(text, settings, initial))
    run.advance(episodes=99)
    expected = work_out(text, settings, initial).estimates
    assert run.tables.estimates.ravel().tolist() == pytest.approx(list(expected.values()))
    assert (run.steps, run.episodes, run.is_stopped) == (7, 3, True)


@pytest.mark.parametrize("method", ["sarsa", "q-learning", "mc-control", "td"])
@given(grids(moves=("cardinal",)), st.integers(0, 9))
def test_a_runs_own_episodes_give_it_its_own_values(method, world, seed):
    settings = Settings(method=method, alpha=0.5, seed=seed, max_steps=7, policy="random")
    try:
        sampled = Run(world, settings)
    except InputError:
        return  # No episode can end.
    sampled.proceed(StopAt(episodes=6))
    world = replace(world, episodes=episodes_so_far(sampled.fork()))
    assert read_world_file(world_text(world)).world == world
    again = Run(world, settings.but(seed=99))
    again.proceed(StopAt())
    assert np.array_equal(again.tables.estimates, sampled.tables.estimates)


def test_the_lectures_episodes_imply_branches_of_six_and_two_in_eight():
    model = work_out("A, 0, B, 0\nB, 1 x6\nB, 0").model
    assert [(t.probability, t.reward) for t in model.dynamics.transitions if t.origin == "B"] == [
        (2 / 8, 0),
        (6 / 8, 1),
    ]


def test_sarsa_leaves_out_a_last_step_whose_next_action_is_not_given():
    world = given_on(EXAM, "((1,1), N, (1,2), -1), ((1,2), E, (2,2), -2)")
    run = finished(world, method="sarsa", alpha=1)
    assert (run.q[3, UP], run.q[0, RIGHT]) == (-1, 0)
    assert given_hint(run.run_state).endswith(
        "SARSA leaves out 1 step with no next action: add that, or the step after it."
    )


def test_initial_values_hold_for_sweeps_and_sampled_runs():
    world = replace(grid("S.G"), initial_values={((0, 1), ""): 10, ((0, 0), "down"): 7})
    sweep = Run(world, Settings(method="value-iteration"))
    sweep.advance(steps=1)
    assert sweep.values[0] == 9
    (result,) = compare(world, runs=8, steps=1, alpha=1, epsilon=0)
    assert result.first.q[0].tolist() == [0, 0, 6, 0]


def test_it_is_saved_as_a_run_and_keeps_to_its_steps_and_its_settings(tmp_path):
    run = Run(given_on(EXAM, "(1,1), N, -1, (1,2), E, -2, (2,2)"), Settings(alpha=0.5))
    run.advance(steps=1)
    with pytest.raises(InputError, match="if the steps are given"):
        run.apply(Change(settings=Settings(alpha=1)))
    run.advance(steps=5)
    save_run(run, tmp_path / "run.toml")
    opened = load_run(tmp_path / "run.toml")
    assert (opened.steps, opened.q[3, UP], opened.q[0, RIGHT]) == (2, -0.5, -1)
    opened.seek(0)
    with pytest.raises(InputError, match="steps are given"):
        opened.drive(0)


def test_they_follow_renaming_and_say_when_an_edit_leaves_them_behind():
    world = graph(("A", "go", "B", 0), ("B", "go", None, 1))
    world = given_on(world, "a, go, 0, b, go, 1", initial_values={("B", "go"): 4})
    renamed = graph_edits.rename_action(
        graph_edits.rename_state(world, "B", "far end"), "far end", "go", "stop"
    )
    assert finished(renamed, alpha=1).q.ravel().tolist() == [4, 1]
    assert episodes_on(renamed, text_of(renamed, renamed.episodes)) == renamed.episodes
    narrow = edits.resize(given_on(EXAM, "(1,1), E, 0, (2,1), E, 0, (3,1)"), 2, 2)
    with pytest.raises(
        InputError, match=r"Given step 2 does not fit: the world has no state '\(3, 1\)'"
    ):
        Run(read_world_file(world_text(narrow)).world)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((9,9), N, (1,2), 0)", r"from \(1, 1\) to \(3, 2\)"),
        ("((1,1), jump, (1,2), 0)", "has no action 'jump'"),
    ],
)
def test_what_the_world_lacks_is_named(text, message):
    with pytest.raises(InputError, match=message):
        episodes_on(EXAM, text)


def test_two_readings_that_both_fit_are_asked_about():
    world = graph(("1", "up", "2", 0), ("2", "up", "6", 0), ("6", "up", None, 0), start="1")
    with pytest.raises(AmbiguousEpisodesError):
        episodes_on(world, "(1, up, 2, 6)")
