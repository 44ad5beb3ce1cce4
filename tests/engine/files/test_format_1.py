"""What users saved with format 1 opens whole, and their runs replay to the bit."""

import json
import sys
import tomllib
from dataclasses import replace

import pytest

import engine
from engine import METHODS
from engine.core.stopping import StopAt
from engine.experiments.agents import resolve_agents
from engine.experiments.lessons import lesson_from
from engine.files.reading import open_world
from engine.files.writing import world_text
from engine.runs.saving import replay
from engine.worlds.world import compile_world
from tests.support import ROOT

CORPUS = ROOT / "tests" / "data" / "format-1"
EXPECTED = json.loads((CORPUS / "expected.json").read_text("utf-8"))


def check_world(world, expected):
    keys = tomllib.loads(world_text(replace(world, source="")))
    assert keys == {"format": 1, **expected["keys"]}
    assert compile_world(world).action_counts.sum() == expected["actions"]
    assert engine.solve(world).start_value == pytest.approx(expected["start_value"], abs=1e-8)


@pytest.mark.parametrize("name", EXPECTED["worlds"])
def test_a_world_opens_whole(name):
    check_world(engine.load_world(CORPUS / "worlds" / f"{name}.toml"), EXPECTED["worlds"][name])


@pytest.mark.parametrize("name", EXPECTED["lessons"])
def test_a_lesson_opens_whole(name):
    path = CORPUS / "lessons" / f"{name}.toml"
    reading = open_world(path)
    lesson = lesson_from(reading.sections)
    check_world(reading.world, EXPECTED["lessons"][name])
    assert lesson.given == tomllib.loads(path.read_text("utf-8"))["lesson"]
    for figure in lesson.figures:
        assert len(resolve_agents(reading.world, figure)) == len(figure.agents)


@pytest.mark.parametrize("name", EXPECTED["runs"])
def test_a_run_replays_to_the_bit_and_again_once_it_is_saved_anew(name, tmp_path):
    if name.startswith("noisy") and sys.platform != "linux":
        pytest.skip("format 1 takes its noise from the C library, and these were saved on Linux")
    expected = EXPECTED["runs"][name]
    first = replay(open_world(CORPUS / "runs" / f"{name}.toml"))
    assert (first.difference, first.note) == (None, f"A note on {name}.\nIts second line.")
    engine.save_run(first.run, tmp_path / "again.toml")
    for run in first.run, engine.load_run(tmp_path / "again.toml"):
        assert (run.ticks, len(run.events)) == (expected["saved_at"], expected["events"])
        run.go_to(StopAt(ticks=expected["later"]))
        assert run.run_state.checksum == expected["checksum"]


def test_the_corpus_has_a_run_of_each_method_that_format_1_had():
    assert len(EXPECTED["runs"].keys() & METHODS.keys()) == 16
