"""Numbering a grid's cells as a course does."""

import pytest

from engine import InputError, Run
from engine.explain.explanation import Explanation
from engine.files.reading import read_world_file
from engine.files.writing import world_text
from tests.support import RIGHT, grid


@pytest.mark.parametrize(
    ("keys", "start", "goal"),
    [
        ({}, "[1, 0]", "[0, 2]"),
        ({"count_from": 1}, "[2, 1]", "[1, 3]"),
        ({"coordinates": "x-y"}, "(0, 0)", "(2, 1)"),
        ({"coordinates": "x-y", "count_from": 1}, "(1, 1)", "(3, 2)"),
    ],
)
def test_names_follow_the_choice_and_so_does_the_file(keys, start, goal):
    world = grid("..G/S..", **keys)
    assert [world.state_name(state) for state in (3, 2)] == [start, goal]
    assert [world.state_named(name) for name in (start, goal)] == [3, 2]
    assert read_world_file(world_text(world)).world == world
    run = Run(world)
    run.drive(RIGHT)
    assert Explanation(run.run_state).heading.startswith(f"Step 1: {start}, right")


def test_a_cell_off_the_grid_is_refused_in_those_terms():
    with pytest.raises(InputError, match=r"as x, y, from \(1, 1\) to \(3, 2\), not '0, 0'"):
        grid("..G/S..", coordinates="x-y", count_from=1).state_named("0, 0")
