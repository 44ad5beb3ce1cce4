from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, strategies as st

import engine
from engine import InputError
from engine.worlds import edits, regions, shapes
from engine.worlds.difference import difference, patched
from engine.worlds.generators import maze, rooms, scattered
from engine.worlds.grid import Kind, Special
from engine.worlds.moves import COMPASS
from engine.worlds.shapes import Box, Side
from engine.worlds.world import compile_world
from tests.support import grid, grids

cells = st.tuples(st.integers(-3, 30), st.integers(-3, 30))


@given(cells, cells)
def test_a_line_has_no_gap_that_a_diagonal_move_could_pass(start, end):
    drawn = shapes.line(start, end)
    assert (drawn[0], drawn[-1]) == (start, end)
    assert all(abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 for a, b in pairwise(drawn))


def test_an_edit_leaves_the_old_world_alone():
    before = grid("S.G")
    assert edits.paint(before, [(0, 1), (5, 5), (-1, 0)], Kind.WALL) == grid("S#G")
    assert before == grid("S.G")
    with pytest.raises(ValueError, match="read-only"):
        before.cells[0, 0] = 1


def test_fill_stops_at_other_cells_and_at_thin_walls():
    world = grid("..#./S...", thin_walls=". . . ./. > . .")
    assert sorted(shapes.flood(world, (0, 0))) == [(0, 0), (0, 1), (1, 1)]


def test_a_path_of_corners_gives_the_sides_along_it():
    assert shapes.sides_along([(1, 1), (1, 2), (2, 2)]) == [Side(0, 1, True), Side(1, 1, False)]


def test_like_special_cells_share_a_definition_that_goes_with_the_last_of_them():
    world = grid("S..G")
    for cell in (0, 1), (0, 2):
        world = edits.paint(world, [cell], Special(reward=3))
    assert world == grid("SAAG", cells={"A": {"reward": 3}})
    assert edits.erase(world, [(0, 1), (0, 2)]) == grid("S..G")


def test_resizing_keeps_the_top_left():
    assert edits.resize(grid("S#/.G"), 1, 3) == grid("S#.")
    with pytest.raises(InputError, match="from 1 to 256"):
        edits.resize(grid("SG"), 1, 257)


def test_moving_a_box_takes_its_wind_along_and_keeps_jumps_on_their_targets():
    jumps = {"A": {"kind": "jump", "to": [0, 0]}, "B": {"kind": "jump", "to": [0, 1]}}
    moved = regions.move(grid("SA./B..", wind=". >1 ./. . .", cells=jumps), Box(0, 1, 1, 1), 1, 1)
    targets = {cell: moved.specials[moved.cells[cell]].to for cell in ((1, 2), (1, 0))}
    assert targets == {(1, 2): [0, 0], (1, 0): [1, 2]}
    assert np.argwhere(moved.wind.any(axis=2)).tolist() == [[1, 2]]


@given(grids())
def test_pasting_a_copy_where_it_came_from_changes_no_value(world):
    box = Box(0, 1, *world.shape)
    again = regions.paste(regions.clear(world, box), regions.crop(world, box), (0, 1))
    assert np.array_equal(engine.solve(again, 0.9).values, engine.solve(world, 0.9).values)


@given(grids(), st.lists(cells, min_size=1, max_size=5))
def test_a_difference_turns_one_world_into_the_other(world, places):
    edited = edits.set_policy(
        edits.set_wind(edits.paint(world, places, Kind.CLIFF), places, COMPASS[0], 2),
        [(0, 0)],
        COMPASS[1],
    )
    assert patched(world, difference(world, edited)) == edited
    assert patched(edited, difference(edited, world)) == world


@given(st.integers(3, 24), st.integers(3, 24), st.integers(0, 999), st.sampled_from([0, 0.3, 1]))
def test_generated_worlds_are_solvable_and_repeat(rows, columns, seed, share):
    for make in (
        lambda: maze(rows, columns, seed, share),
        lambda: maze(rows, columns, seed, share, thin=True),
        lambda: rooms(rows, columns, seed),
        lambda: scattered(rows, columns, seed, share),
        lambda: scattered(rows, columns, seed, share, Kind.HOLE),
    ):
        world = make()
        mdp = compile_world(world)
        landings = mdp.outcomes["landing"][mdp.reachable[mdp.pairs // mdp.width]]
        assert world.shape == (rows, columns)
        assert Kind.GOAL in world.kinds.flat[landings]
        assert world == make()


def test_a_maze_without_loops_is_a_tree():
    world = maze(8, 11, seed=3, thin=True)
    assert np.count_nonzero(~world.blocked) == 2 * (8 * 11 - 1)
    assert world != maze(8, 11, seed=4, thin=True)


def test_the_presets_value_a_route_of_three_moves_as_the_lecture_does():
    discounted = edits.with_preset(grid("S..G"), edits.DISCOUNTED_GOAL)
    assert engine.solve(discounted, gamma=0.9).start_value == pytest.approx(0.9**3)
    assert edits.with_preset(discounted, edits.STEP_PENALTY) == grid("S..G")
