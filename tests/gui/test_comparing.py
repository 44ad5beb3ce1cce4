import csv
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest

import engine
from engine import METHODS, Run, Settings
from engine.runner.snapshot import Setup, Snapshot
from engine.worlds import edits
from engine.worlds.grid import Kind
from gui.model.document import State
from gui.model.view_state import Page
from gui.panels.messages import news
from tests.gui.user import LEFT, count_of, pixels
from tests.support import ROOT, grid

SARSA, Q_LEARNING = METHODS["sarsa"].colour, METHODS["q-learning"].colour


def chart(user):
    user.wait(lambda: not user.pages.figures.is_busy)
    return user.pages.figures.chart


def test_side_by_side_under_one_control_bar(user):
    user.command("Side by side")
    agents = user.pages.compare.agents
    for method in list(METHODS.values())[2:4]:
        QTest.mouseClick(agents.adder, LEFT)
        user.choose(agents.form.controls["method"], method.title)
    user.type_into(agents.form.controls["alpha"].field, "0.3")
    user.settle()
    view = user.pages.views[1]
    QTest.mouseClick(view.viewport(), LEFT, pos=view.projection.centre((0, 0)).toPoint())
    user.run_flat_out()
    assert user.world.cells[0, 0] == Kind.WALL
    run_states = [view.shown.run_state for view in user.pages.views]
    for run_state, method in zip(run_states, list(METHODS)[:4], strict=True):
        own = {"double-q": {"alpha": 0.3}, "sarsa": {"alpha": 0.5, "alpha_schedule": "settling"}}
        alone = Run(user.world, Settings(method=method, **own.get(method, {})))
        alone.advance(episodes=run_state.clock.episodes)
        assert run_state.checksum == alone.run_state.checksum
        assert count_of(METHODS[method].colour, pixels(user.pages.timeline.plot), 45) > 200
    assert len({run_state.clock.episodes for run_state in run_states}) == 1


def test_the_figure_follows_a_wall_and_any_of_its_runs_can_be_opened(user):
    user.command("Figures")
    assert chart(user).marks[0].at == -13
    assert (
        min(count_of(colour, pixels(user.pages.figures.plot), 45) for colour in (SARSA, Q_LEARNING))
        > 500
    )
    user.drag((2, 5), tool="Wall")
    assert chart(user).marks[0].at == -15
    QTest.mouseClick(user.pages.figures.as_table, LEFT)
    assert "±" in user.pages.figures.table.item(1, 4).text()

    user.pages.compare.agents.runs.wanted.emit(0, 42)
    user.wait(lambda: user.window.model.view_state.page is Page.LEARN)
    user.settle()
    alone = Run(user.world, Settings(method="sarsa", alpha=0.5), index=42)
    alone.advance(episodes=500)
    assert user.run_state.checksum == alone.run_state.checksum


def test_a_long_comparison_fills_in_and_can_be_cancelled(user):
    user.command("Figures")
    figures = user.pages.figures
    user.type_into(user.pages.compare.figure_form.controls["runs"], "1e6")
    user.wait(
        lambda: figures.is_busy and len(figures.chart.series) == 2 and 0 < figures.chart.share < 1
    )
    QTest.mouseClick(figures.stop, LEFT)
    assert (figures.is_busy, figures.chart.caption.startswith("Cancelled")) == (False, True)


def test_a_sweep_from_the_form(user):
    user.command("Figures")
    controls = user.pages.compare.figure_form.controls
    user.choose(controls["kind"], "A sweep over one setting")
    user.choose(controls["parameter"], "Exploration ε")
    user.type_into(controls["values"], "0, 0.2")
    assert [(line.label, line.x.tolist()) for line in chart(user).series[::2]] == [
        ("SARSA, interim", [0, 0.2]),
        ("SARSA, asymptotic", [0, 0.2]),
    ]
    user.type_into(controls["values"], "0 7")
    assert "epsilon must be" in user.pages.compare.figure_form.complaint.message
    assert controls["values"].text() == "0, 0.2"


def test_the_figures_of_a_file_are_saved_with_it(user, answers, tmp_path):
    user.command("Add a Figure")
    user.choose(user.pages.compare.figure_form.controls["measure"], "RMS error")
    answers.append(tmp_path / "lesson.toml")
    user.command("Save")
    user.window.model.start_over(State(edits.blank_grid(2, 2)))
    user.window.opener.open(tmp_path / "lesson.toml")
    measures = [figure.measure for figure in user.document.state.lesson.figures]
    assert measures == ["return", "rms-error"]


def exported(user, answers, command, path):
    answers.append(path)
    user.command(command)
    user.wait(lambda: f"Exported {path.name}" in user.banner)
    return path


def test_pictures_show_the_same_as_png_and_svg_and_say_what_made_them(user, answers, tmp_path):
    user.type_into(user.pages.world_form.name, "<A & B>")
    user.run_flat_out()
    for what in "World", "Plot":
        png = QImage(str(exported(user, answers, f"{what} as PNG", tmp_path / f"{what}.png")))
        svg = exported(user, answers, f"{what} as SVG", tmp_path / f"{what}.svg")
        drawn = QImage(png.size(), QImage.Format.Format_RGB32)
        with QPainter(drawn) as painter:
            QSvgRenderer(str(svg)).render(painter)
        assert np.abs(pixels(drawn) - pixels(png)).mean() < 4 < pixels(png).std()
        description = ElementTree.parse(svg).findtext("{*}desc")
        assert description == png.text("Description")
        assert all(
            part in description for part in ("<A & B>", "α = 0.5", "seed = 0", "500 episodes")
        )
        assert "<image" not in svg.read_text("utf-8")
    user.command("Copy the World as a Picture")
    assert QGuiApplication.clipboard().image().width() == 1920


def test_tables(user, answers, tmp_path):
    def rows(command):
        with exported(user, answers, command, tmp_path / f"{command[:3]}.csv").open(
            encoding="utf-8-sig", newline=""
        ) as file:
            return list(csv.DictReader(file))

    user.run_flat_out()
    user.truth()
    curve, values = rows("Curves as CSV"), rows("Q-values as CSV")
    returns = user.session.snapshot.progress.curve.points("discounted").mean
    assert [
        float(row["Return"]) for row in curve if row["series"] == "each episode"
    ] == returns.tolist()
    assert [float(row["q"]) for row in values] == user.run_state.q[
        user.run_state.mdp.live
    ].ravel().tolist()
    assert ("seed = 0" in values[0]["made with"], values[-4]["true q"]) == (True, "-13.0")
    user.command("Figures")
    chart(user)
    assert [row["Agent"] for row in rows("Table as CSV")] == ["SARSA", "Q-learning"]


def test_animations_leave_the_run_where_it_was(user, answers, tmp_path):
    user.run_flat_out()
    run_state = user.run_state
    with Image.open(
        exported(user, answers, "This Episode as GIF", tmp_path / "episode.gif")
    ) as film:
        assert film.n_frames == user.session.snapshot.progress.curve.recent["length"][-1] + 1
        assert b"seed = 0" in film.info["comment"]
    with Image.open(exported(user, answers, "The Whole Run as GIF", tmp_path / "run.gif")) as film:
        assert film.n_frames > 50
    assert user.run_state.checksum == run_state.checksum


def test_an_export_to_a_full_disk_leaves_the_earlier_file_whole(
    user, answers, sheets, tmp_path, monkeypatch
):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    sheets.append(lambda dialog: None)
    for command in (
        "World as SVG",
        "Plot as PNG",
        "Q-values as CSV",
        "Worksheet as PDF",
        "This Episode as GIF",
    ):
        path = tmp_path / f"old.{command[-3:].lower()}"
        path.write_bytes(b"old")
        answers.append(path)
        user.command(command)
        assert ("No space left" in user.complaint(), path.read_bytes()) == (True, b"old")


def test_presenting_fills_the_screen_and_enlarges_the_content_but_not_the_controls(user):
    def heights(*widgets):
        return np.array([widget.fontMetrics().height() for widget in widgets])

    pages = user.pages
    content = pages.banner, pages.step.sums, user.view, pages.timeline.plot, pages.details.diagram
    controls = user.window.menuBar(), pages.agent.form, pages.world_panel.layer, pages.details.quiz
    before = heights(*content), heights(*controls)
    user.command("Presentation Mode")
    assert user.window.isFullScreen()
    assert (heights(*content) > before[0]).all()
    assert (heights(*controls) == before[1]).all()
    user.drag((0, 0))
    assert (pages.tools.isVisible(), user.document.is_modified) == (False, False)
    user.press(Qt.Key.Key_Escape)
    assert (user.window.isFullScreen(), (heights(*content) == before[0]).all()) == (False, True)


def test_titles_and_labels_outlast_other_changes(user):
    user.command("Figures")
    controls, agents = user.pages.compare.figure_form.controls, user.pages.compare.agents
    user.type_into(controls["title"], "Mine")
    user.type_into(agents.label, "Careful, seed = 0")
    user.choose(controls["measure"], "RMS error")
    user.choose(controls["kind"], "Each agent's world")
    user.type_into(agents.form.controls["alpha"].field, "0.2")
    user.type_into(agents.form.controls["seed"], "7")
    figure = user.window.model.figure
    assert (figure.title, figure.agents[0].label) == ("Mine", "Careful, seed = 7")


def test_opening_a_run_under_learn_leaves_the_lesson_alone(user, tmp_path):
    path = tmp_path / "windy.toml"
    path.write_bytes((ROOT / "tests/data/format-1/lessons/08-windy.toml").read_bytes())
    user.window.opener.open(path)
    user.command("Figures")
    own, curves = user.world, [line.y.tolist() for line in chart(user).series]
    user.pages.compare.agents.runs.wanted.emit(2, 0)
    user.wait(lambda: user.window.model.view_state.page is Page.LEARN)
    user.drag((0, 0), tool="Wall")
    assert (user.world.moves, user.world.gusts, user.document.is_modified) == ("king", True, False)
    user.command("Save")
    assert engine.load_world(path) == own
    user.command("Figures")
    assert (user.world, [line.y.tolist() for line in chart(user).series]) == (own, curves)
    user.document.undo_stack.undo()
    user.settle()
    assert (user.window.model.view_state.page, user.run_state.clock.steps) == (Page.LEARN, 8000)


def test_the_wait_names_the_method_that_is_being_compiled():
    setup = Setup(grid("S.G"), Settings(method="sarsa"))
    text, _ = news(Snapshot(setup=setup, preparing=True), "Q-learning", quizzing=False)
    assert text.startswith("Getting SARSA ready.")
