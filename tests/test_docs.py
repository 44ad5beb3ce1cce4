"""Every example in the README and the docs is run. `.ci/run` runs the README's set-up."""

import re
import shlex

import pytest

import engine
from engine.cli.main import main
from engine.experiments.figures import chart_of
from engine.experiments.lessons import lesson_from
from engine.experiments.page_pictures import picture_of
from engine.experiments.page_setup import setup_of
from engine.files.importing.legends import DIALECTS
from engine.files.reading import read_any
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    found = [
        pytest.param(block, id=page.stem)
        for page in PAGES
        for block in re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    ]
    assert found
    return found


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("block", [b for b in blocks("sh") if b.values[0].startswith("tdlab")])
def test_commands(block, request):
    def draw(arguments):
        pytest.importorskip("PySide6.QtWidgets", exc_type=ImportError)
        request.getfixturevalue("qapp")
        return pytest.importorskip("gui.launch").launch(arguments)

    for line in block.splitlines():
        assert main(shlex.split(line)[1:], draw) == 0, line


@pytest.mark.parametrize("block", blocks("python"))
def test_python_examples(block):
    assert "assert " in block
    exec(block, {})


@pytest.mark.parametrize("block", blocks("toml"))
def test_files(block):
    reading = read_any(block)
    lesson = lesson_from(reading.sections)
    for figure in lesson.figures:
        assert chart_of(reading.world, figure).series
    for page in lesson.pages:
        chart = picture_of(setup_of(reading.world, page), page)
        if page.steps:
            assert page.question.accepts(chart.pictures[0].run_state.records[-1].new)
        else:
            assert chart.series


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()


def test_every_method_setting_and_built_in_world_is_documented():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    names = [
        *engine.METHODS,
        *engine.Settings.model_fields,
        *engine.built_in_worlds(),
        *DIALECTS,
    ]
    assert [name for name in names if f"`{name}`" not in text] == []
