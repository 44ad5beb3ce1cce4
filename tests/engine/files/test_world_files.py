import os
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st

import engine
from engine import InputError, Settings, load_world, save_world
from engine.experiments.lessons import lesson_from
from engine.experiments.specs import AgentSpec
from engine.export.csv import write_csv
from engine.files.reading import open_world, read_any
from engine.files.revisions import changes_between, revised
from engine.files.writing import world_text
from engine.worlds import edits
from engine.worlds.grid import Kind
from tests.support import graph, grid, grids, random_graph

FULL = '''# The author's note.
format = 1
name = "My world"   # shown in the title
moves = "king"
slip = 0.25
gusts = true
map = """
.A.#.G
..CC.H
S.....
"""
wind = """
. . ^1 ^2 . .
. . ^1 ^2 . <1
. . .  .  . .
"""

[rewards]  # all negative
step = -2

[cells.A]
kind = "jump"
reward = 10
to = [2, 4]

[learning]
method = "expected-sarsa"
max_steps = 1_000
'''


def loaded(tmp_path, content, name="world.toml"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_world(path)


def test_every_key_is_read(tmp_path):
    world = loaded(tmp_path, FULL)
    assert (world.name, world.moves, world.slip, world.gusts) == ("My world", "king", 0.25, True)
    assert world.kinds[0].tolist() == [0, Kind.JUMP, 0, Kind.WALL, 0, Kind.GOAL]
    assert (world.wind[0, 3].tolist(), world.wind[1, 5].tolist()) == ([-2, 0], [0, -1])
    assert [world.rewards.of(name) for name in ("goal", "bump", "cliff")] == [-2, -2, -100]
    assert world.learning.given == {"method": "expected-sarsa", "max_steps": 1000}


@pytest.mark.parametrize(
    "as_typed",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "  \n\n    "),
        lambda text: (
            text.replace("moves", "Moves").replace("king", "KING").replace("[rewards]", "[Rewards]")
        ),
        lambda text: text.replace("expected-sarsa", "Expected SARSA").replace(
            "max_steps = 1_000", "Max-Steps = 1e3"
        ),
        lambda text: text.replace("..CC.H\nS", "..cc.h\ns"),
        lambda text: text.replace(
            ".A.#.G\n..CC.H\nS.....", ". A . # . G\n.,.,C,C,.,H\nS\t.\t.\t.\t.\t."
        ),
        lambda text: text.replace(". . ^1 ^2 . <1", ".,.;^1,\t^2,.,<1"),
    ],
)
def test_a_file_as_people_type_it_gives_the_same_world(tmp_path, as_typed):
    assert loaded(tmp_path, as_typed(FULL)) == loaded(tmp_path, FULL)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "map is missing"),
        ('map = "SG"\nslip = ', r"not valid TOML.*(line 2|end of document)"),
        ('map = "SG"\nslipp = 1', "unknown key 'slipp'. Did you mean 'slip'"),
        ('map = "SG"\n[rewards]\nstp = 1', "rewards: unknown key 'stp'. Did you mean 'step'"),
        ('map = "SG"\nslip = 0\nSlip = 1', "'slip' is given twice"),
        ('map = "S.G\\n.."', "row 1 .* has 2 cells, but row 0 has 3"),
        ('map = "S.G\\n.x."', "unknown 'x' at row 1, column 1"),
        ('map = "S  G"', "unknown ' ' at row 0, column 1"),
        ('map = "..G"', "no start"),
        ('map = "SG"\nslip = nan', "slip must be a finite number"),
        ('map = "SG"\nslip = "much"', "slip must be a number, not 'much'"),
        ('map = "SG"\nmoves = "kings"', "Did you mean 'king'"),
        ('map = "SG"\nwind = "^0 ."', r"unknown '\^0' at row 0, column 0"),
        ('map = "SG"\nwind = "."', "wind .* has 1 cells, but the map has 2"),
        ('map = "SG"\n[learning]\nalpha = 0', "alpha must be greater than 0"),
        ('map = "SG"\n[learning]\nalpha = 1.5', "alpha must be less than or equal to 1"),
        ('map = "SG"\n[learning]\nmethod = "sarza"', "Did you mean 'sarsa'"),
        ('map = "SG"\n[rewards]\nstep = 1e300', "rewards.step must be less"),
        (
            'map = "SAG"\n[cells.A]\nkind = "jump"\nto = [0, 2]',
            r"jump at \[0, 1\] leads to \[0, 2\]",
        ),
        ('map = "SAG"\n[cells.A]\nto = [0, 0]', 'needs kind = "jump"'),
        ('map = "SG"\n[cells.G]\nreward = 1', "cells.G"),
        ('format = 3\nmap = "SG"\nnovelty = 1', "format 3.*newer"),
        (f'map = "S{"." * 256}"', "257 columns is past the limit"),
        ('map = """' + "....\n" * 400_000 + '"""', "past the limit"),
        ("#" * (16 * 2**20 + 1), "limit of 16 MB"),
        ('map = "SG"'.encode("utf-16"), "not UTF-8"),
        (
            'start = "A"\n[[transitions]]\nfrom = "A"\naction = "go"\nto = "B"',
            "No transition leaves .*'B'",
        ),
        (
            'start = "A"\n[[transitions]]\nfrom = "A"\naction = "go"\nprobability = 0.5',
            "add up to 0.5",
        ),
        ('start = "A"\n[[transitions]]\nfrom = "A"', r"transitions\[1\].action is missing"),
    ],
    ids=lambda value: str(value)[:30].encode("ascii", "ignore").decode().replace("\0", ""),
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"world\.toml: .*{cause}"):
        loaded(tmp_path, text)


def test_too_many_transitions_are_refused():
    with pytest.raises(InputError, match="limit of 100,000"):
        graph(*[("A", "go", None, 0)] * 100_001)


def test_a_mistyped_built_in_name_suggests_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'windy'"):
        load_world("windi")


@given(grids(), st.text(max_size=20), st.booleans())
def test_load_undoes_save(world, name, over_a_file):
    world = replace(
        world, name=name, learning=Settings(alpha=0.3, seed=2**62), source=FULL * over_a_file
    )
    world = edits.with_policy(world, "learned", engine.solve(world, 0.5).greedy)
    assert read_any(world_text(world)).world == world


@given(st.lists(st.text(min_size=1, max_size=6), min_size=2, max_size=4, unique=True))
def test_load_undoes_save_for_a_graph_with_any_names(names):
    a, b = names[:2]
    world = graph(
        (a, b, b, 1.5, 0.25),
        (a, b, None, 0, 0.75),
        *((b, n, a, -1) for n in names),
        start={a: 0.3, b: 0.7},
    )
    world = edits.with_policy(world, "learned", engine.solve(world, 0.5).greedy)
    assert read_any(world_text(world)).world == world


def test_a_named_terminal_ends_the_episode_and_is_worth_0():
    rows = ("A", "play", "won", 4, 0.5), ("A", "play", "A", 1, 0.5), ("won", "again", "A", 9)
    with pytest.raises(InputError, match=r"No transition leaves .*terminal = \['won'\]"):
        engine.solve(graph(*rows[:2]))
    world = graph(*rows, terminal=["won"])
    assert engine.solve(world, 1).values.tolist() == [5, 0]
    assert world_text(world).startswith("format = 2")


@pytest.mark.parametrize(
    "keys",
    [
        {"terminal": "end"},
        {"states": ["lonely", "end", "A"], "places": {"A": [1.5, -2]}},
        {"start": []},
        {"transitions": []},
    ],
)
def test_load_undoes_save_for_a_graph_that_is_finished_or_not(keys):
    world = graph(("A", "go", "end", 1), **keys)
    assert read_any(world_text(world)).world == world


def test_a_long_list_is_saved_whole_with_its_comments_and_its_lesson(tmp_path):
    world = replace(random_graph(300, 2, 2, seed=0), name="No # comment")
    text = world_text(world, lesson={"title": "Mine"})
    world = loaded(tmp_path, "# First\n" + text.replace('"a1"\n', '"a1" # it\'s a row\n', 1))
    engine.save_world(replace(world, start={"s7": 1.0}), tmp_path / "saved.toml")
    saved = open_world(tmp_path / "saved.toml")
    assert (saved.world, saved.sections) == (
        replace(world, start={"s7": 1}),
        {"lesson": {"title": "Mine"}},
    )
    assert saved.world.source.startswith("# First\n# it's a row\nformat = 1\n")
    run = engine.Run(world)
    run.advance(steps=50)
    engine.save_run(run, tmp_path / "run.toml")
    assert engine.load_run(tmp_path / "run.toml").q.tolist() == run.q.tolist()


def test_saving_keeps_comments_and_all_that_did_not_change(tmp_path):
    world = loaded(tmp_path, FULL)
    assert world_text(world) == FULL
    edited = replace(
        edits.paint(world, [(2, 1)], Kind.WALL), name="Mine", rewards=world.rewards.but(step=-3)
    )
    assert world_text(edited) == FULL.replace("S.....", "S#....").replace(
        "My world", "Mine"
    ).replace("-2", "-3.0")


def test_a_save_that_fails_half_way_leaves_the_old_file_whole(tmp_path, monkeypatch):
    path = tmp_path / "world.toml"
    path.write_text(FULL, encoding="utf-8")

    def full_disk(descriptor):
        os.ftruncate(descriptor, 5)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match=r"Cannot write .*No space left"):
        save_world(grid("S.G"), path)
    assert path.read_text(encoding="utf-8") == FULL
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_that_cannot_be_written_to_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot write .*missing"):
        save_world(grid("SG"), tmp_path / "missing" / "world.toml")


def test_text_that_looks_like_a_formula_stays_text_in_csv(tmp_path):
    write_csv(tmp_path / "t.csv", [["=SUM(A1)", -1.5, np.float64(0.1).item(), None, 'a,"b']])
    assert (tmp_path / "t.csv").read_text(encoding="utf-8") == '\'=SUM(A1),-1.5,0.1,,"a,""b"\n'


def test_saving_a_world_over_its_file_keeps_the_lesson_or_the_run(tmp_path):
    lesson, run = tmp_path / "lesson.toml", tmp_path / "run.toml"
    lesson.write_text(FULL + '\n[lesson]\ntitle = "Mine"  # so far\n', encoding="utf-8")
    engine.save_run(engine.Run(grid("S.G")), run, "A note")
    for path in lesson, run:
        before = path.read_text("utf-8")
        save_world(load_world(path), path)
        assert path.read_text("utf-8") == before
    save_world(grid("SG"), lesson)
    assert open_world(lesson).sections == {"lesson": {"title": "Mine"}}


def test_a_save_that_would_drop_a_run_or_a_lesson_is_refused(tmp_path):
    lesson, run = tmp_path / "lesson.toml", tmp_path / "run.toml"
    lesson.write_text('map = "SG"\n[lesson]\ntitle = "Mine"\n', encoding="utf-8")
    engine.save_run(engine.Run(grid("S.G")), run)
    with pytest.raises(InputError, match="the run that it holds would be lost"):
        save_world(grid("S#G"), run)
    with pytest.raises(InputError, match="the lesson that it holds would be lost"):
        engine.save_run(engine.load_run(run), lesson)


def test_the_world_of_a_run_can_be_saved_by_itself(tmp_path):
    engine.save_run(engine.Run(grid("S.G")), tmp_path / "run.toml")
    world = load_world(tmp_path / "run.toml")
    save_world(world, tmp_path / "world.toml")
    assert open_world(tmp_path / "world.toml") == (world, {}, None)


COMMENTED = """format = 1
map = "S.G"

[lesson]
Title = "Mine"

[[lesson.figures]]
# why the first
Measure = "Length"  # not the return
runs = 7
agents = [
    # the careful one
    { settings = { method = "sarsa" } },
    { label = "Bold" },  # the bold one
]

[[lesson.figures]]
kind = "worlds"  # why the second

[[lesson.figures.agents]]
label = "Alone"  # on its own
"""


def with_agents(figure, *places):
    added = AgentSpec(settings=Settings(alpha=0.25), world={"rewards": {"step": -2}})
    return figure.but(agents=[[*figure.agents, added][place] for place in places])


@pytest.mark.parametrize(
    ("edit", "lost"),
    [
        (lambda one, two: [one, two], []),
        (lambda one, two: [one.but(runs=9, title="New"), two.but(episodes=3)], []),
        (lambda one, two: [with_agents(one, 0, 1, 2), with_agents(two, 0, 1)], []),
        (lambda one, two: [with_agents(one, 0, 2), two], []),
        (lambda one, two: [one, two, one], []),
        (lambda one, two: [with_agents(one, 0), two], ["# the bold one"]),
        (lambda one, two: [one], ["# why the second", "# on its own"]),
    ],
)
def test_saving_keeps_the_comments_inside_a_lessons_figures(edit, lost):
    reading = read_any(COMMENTED)
    lesson = lesson_from(reading.sections)
    edited = lesson.but(figures=edit(*lesson.figures))
    text = world_text(reading.world, lesson=edited.given)
    assert lesson_from(read_any(text).sections) == edited
    assert [comment for comment in re.findall("#.*", COMMENTED) if comment not in text] == lost


@given(grids(), grids())
def test_the_changes_between_two_worlds_turn_one_into_the_other(old, new):
    assert revised(old, changes_between(old, new)) == new
    assert changes_between(old, replace(old, name="Another name")) == {}


def test_a_file_that_another_program_holds_is_named_as_such_and_left_whole(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    save_world(grid("SG"), path := tmp_path / "held.toml")
    monkeypatch.setattr(type(path), "replace", refuse)
    with pytest.raises(InputError, match=r"held\.toml: Another program, such as Excel"):
        save_world(grid("S.G"), path)
    assert (engine.load_world(path).shape, list(tmp_path.iterdir())) == ((1, 2), [path])
