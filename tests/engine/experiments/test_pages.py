"""A lesson's pages: what a file may say of them, and what their pictures come to."""

import pytest

from engine import Change, InputError, Run, Settings, compute_figure, load_world
from engine.experiments.lessons import Lesson, lesson_from
from engine.experiments.page_pictures import page_of_figure, page_of_runs, picture_of
from engine.experiments.page_setup import first_options, setup_of
from engine.experiments.pages import LessonPage, Question
from engine.experiments.specs import Figure
from engine.files.reading import open_world
from engine.files.writing import world_text
from tests.support import ROOT, grid

CLIFF = load_world("cliff")
ONE = Figure(kind="worlds", agents=[{}])


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ({"question": {"choices": ["a"], "answer": "b"}}, "one of the choices"),
        ({"question": {"answer": "b"}}, "one of the choices"),
        ({"question": {"states": ["A"], "answer": 1}}, "states to click"),
        ({"controls": [{"parameter": "alpha"}]}, "a parameter and its values"),
        ({"controls": [{"parameter": "gamma", "values": [2]}]}, "gamma must"),
        ({"controls": [{"parameter": "gamma", "values": [1], "agent": 2}]}, "names an agent"),
        ({"step": [1, 2]}, "one for each"),
        ({"implied": True}, "needs episodes"),
        ({"view": "true value"}, "true-values"),
    ],
)
def test_a_page_that_makes_no_sense_is_refused_by_its_number(page, message):
    with pytest.raises(InputError, match=rf"pages\[2\].*{message}"):
        lesson_from({"lesson": {"pages": [{}, page]}})


def test_a_number_is_right_within_what_the_question_allows():
    near, exact = Question(answer=0.3, within=0.01), Question(answer=0.3)
    assert [near.accepts(reply) for reply in (0.29, 0.31, 0.32)] == [True, True, False]
    assert [exact.accepts(reply) for reply in (0.1 + 0.2, 0.3001)] == [True, False]


def test_controls_begin_at_the_figures_own_value_and_change_one_agent_or_the_world():
    agents = [{"label": "α = 0.5", "settings": {"alpha": 0.5}}, {"settings": {"alpha": 0.5}}]
    controls = [
        {"parameter": "alpha", "values": [0.1, 0.5], "agent": 1},
        {"worlds": {"Dry": {}, "Icy": {"slip": 0.2}}},
    ]
    page = LessonPage.check({"figure": {"agents": agents}, "controls": controls})
    assert first_options(CLIFF, page) == [1, 0]
    world, figure = setup_of(CLIFF, page, [0, 1])
    assert [(a.label, a.settings.alpha) for a in figure.agents] == [("α = 0.1", 0.1), ("", 0.5)]
    assert world.slip == 0.2


def test_a_page_made_of_a_run_keeps_it_whatever_becomes_of_the_lessons_world():
    run = Run(CLIFF, index=3)
    run.advance(ticks=321)
    page = page_of_runs(CLIFF, ONE, [run.run_state], 3)
    ((_, again),) = picture_of(setup_of(grid("S.G"), page), page).pictures
    assert (again.clock, again.q.tolist()) == (run.clock, run.run_state.q.tolist())


def test_a_run_that_cannot_be_replayed_makes_no_page():
    run = Run(CLIFF)
    run.advance(ticks=5)
    run.apply(Change(settings=Settings(alpha=1)))
    run.advance(ticks=5)
    with pytest.raises(InputError, match="changed on the way"):
        page_of_runs(CLIFF, ONE, [run.run_state], 0)


def test_a_pages_figure_is_computed_by_its_number(tmp_path):
    pages = [LessonPage(step=1), page_of_figure(grid("S..G"), Figure(agents=[{}], runs=2))]
    path = tmp_path / "lesson.toml"
    path.write_text(world_text(CLIFF, lesson=Lesson().with_pages(pages).given), encoding="utf-8")
    assert "format = 2" in path.read_text(encoding="utf-8")
    assert compute_figure(path, 2).marks[0].at == -3
    with pytest.raises(InputError, match="a step of a run"):
        compute_figure(path, 1)


@pytest.mark.parametrize(
    "path",
    sorted((ROOT / "tests/data/format-1/lessons").glob("*.toml")),
    ids=lambda path: path.stem,
)
def test_a_lesson_of_format_1_has_a_page_for_each_figure(path):
    lesson = lesson_from(open_world(path).sections)
    pages = lesson.with_pages(lesson.played).pages
    assert [page.figure for page in pages] == lesson.figures
    texts = pages[0].question.ask, pages[-1].text, pages[-1].try_it
    assert [text.replace("\\", "") for text in texts] == [
        lesson.predict,
        lesson.watch,
        lesson.try_next,
    ]
