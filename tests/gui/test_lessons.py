"""Playing a lesson, trying its pages out, and writing one."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

import engine
from engine.experiments.lessons import lesson_from
from engine.files.reading import open_world
from gui.lessons.gallery import Gallery
from gui.model.view_state import LessonView, Page
from gui.widgets.markdown import Prose
from tests.gui.user import CTRL, LEFT, count_of, pixels, spin, words
from tests.support import ROOT

Key = Qt.Key


def playing(user, lesson, page=1):
    user.window.opener.open(engine.built_in_lessons()[lesson - 1])
    player = user.window.stage.player
    player.open_at(page - 1)
    return player


def drawn(user, picture):
    user.wait(lambda: not picture.is_busy)
    spin()
    assert not picture.complaint.message
    return picture


def tried(user, button):
    button.click()
    user.wait(lambda: user.document.state.trial)
    user.settle()


@pytest.mark.parametrize("lesson", range(1, 17))
def test_a_clicker_goes_through_each_lesson_and_every_page_fits(user, lesson):
    player = playing(user, lesson)
    for number, page in enumerate(player.pages):
        assert (player.number, player.is_asking) == (number, page.question is not None)
        if player.is_asking:
            user.press(Key.Key_PageDown)
        if page.figure.asymptotic_runs and page.figure.swept:
            user.wait(lambda: player.picture.chart.series)
        else:
            assert np.ptp(pixels(drawn(user, player.picture)), axis=2).max() > 50, "it has colour"
        assert not player.question.complaint.message
        assert player.text.visibleRegion().boundingRect() == player.text.rect()
        assert player.picture.width() > 0.65 * user.window.width()
        user.press(Key.Key_PageDown)
    assert (user.window.width(), user.window.height()) == (1280, 650)


def test_the_figure_and_the_text_wait_for_a_reply(user):
    player = playing(user, 9, 4)
    picture = drawn(user, player.picture)
    assert not any(each.isVisible() for each in (picture.plot, player.text, player.controls[0]))
    user.press(Key.Key_2)
    assert all(each.isVisible() for each in (picture.plot, player.text, player.controls[0]))
    assert words(player.question.verdict).split() == ["✗", "Q-learning", "✓", "SARSA"]
    user.press(Key.Key_Left)
    user.press(Key.Key_Right)
    assert (player.number, player.is_asking, user.run_state.clock.ticks) == (3, False, 0)


def test_a_number_is_typed_and_a_step_hides_its_answer_until_then(user):
    player = playing(user, 3)
    picture = drawn(user, player.picture)
    state = picture.worlds.scenes[0].world.state((1, 3))
    assert "0.56" not in words(picture.workings[0].sums)
    assert picture.worlds.scenes[0].run_state.values[state] == 0.4
    user.type_into(player.question.number, "half")
    assert "Type a number" in player.question.complaint.message
    player.question.number.clear()
    player.setFocus()
    for key in Key.Key_Period, Key.Key_5, Key.Key_6, Key.Key_Return:
        user.press(key)
    assert (words(player.question.verdict), "0.56" in words(picture.workings[0].sums)) == (
        "✓ 0.56",
        True,
    )
    user.press(Key.Key_S)
    assert "Step 7" in words(drawn(user, picture).workings[0].heading)


@pytest.mark.parametrize(("cell", "verdict"), [((2, 1), "✓ [2, 1]"), ((0, 6), "✗ [0, 6]")])
def test_a_state_is_clicked(user, cell, verdict):
    player = playing(user, 1, 4)
    view = drawn(user, player.picture).target
    QTest.mouseClick(view.viewport(), LEFT, pos=view.projection.centre(cell).toPoint())
    assert words(player.question.verdict).startswith(verdict)


def test_a_control_computes_the_picture_again(user):
    player = playing(user, 12)
    player.go_on()
    for place, n in (0, 1), (3, 9), (3, 9):
        QTest.mouseClick(player.controls[0].buttons[place], LEFT)
        (scene,) = drawn(user, player.picture).worlds.scenes
        assert np.count_nonzero(scene.run_state.values) == n
        assert [b.isChecked() for b in player.controls[0].buttons[:4]].index(True) == place


def test_trying_a_page_has_a_way_back_and_never_asks_to_save(user, answers, tmp_path):
    player = playing(user, 8, 2)
    own, strip = user.world, user.window.stage.strip
    tried(user, player.try_it)
    assert (user.run_state.clock.steps, player.isVisible()) == (3030, False)
    strip.whole.click()
    assert "SARSA makes the TD update" in strip.words.text
    user.drag((0, 0), tool="Wall")
    user.command("Step")
    user.settle()
    changed = user.world
    assert user.window.saver.may_drop_work()
    answers.append(tmp_path / "tried.toml")
    user.command("Save")
    assert engine.load_world(tmp_path / "tried.toml").cells.tolist() == changed.cells.tolist()
    strip.back.click()
    assert (player.isVisible(), player.number, user.world, strip.isVisible()) == (
        True,
        1,
        own,
        False,
    )
    assert user.window.saver.may_drop_work()


def test_a_tried_figure_is_in_the_pages_own_world_and_has_the_tools_in_full_screen(user):
    player = playing(user, 1, 5)
    user.command("Presentation Mode")
    tried(user, player.try_it)
    assert user.pages.tools.isVisible()
    assert (user.window.model.view_state.page, user.world.shape) == (Page.FIGURES, (5, 5))


def test_a_lesson_of_format_1_is_played_with_its_words_as_plain_text(user, tmp_path):
    text = (ROOT / "tests/data/format-1/lessons/09-cliff.toml").read_text("utf-8")
    odd = "1. q* or *v*, <b>a_b_c</b> &amp; ![x](y) `z` #"
    (tmp_path / "old.toml").write_text(text.replace('predict = "', f'predict = "{odd} '), "utf-8")
    user.window.opener.open(tmp_path / "old.toml")
    player = user.window.stage.player
    assert (len(player.pages), player.question.ask.text[: len(odd)]) == (3, odd)


def test_markdown_has_lists_and_line_breaks_and_loads_nothing(qtbot, tmp_path):
    red = QImage(40, 40, QImage.Format.Format_RGB32)
    red.fill(QColor("red"))
    red.save(path := (tmp_path / "red.png").as_posix())
    prose = Prose()
    qtbot.addWidget(prose)
    prose.say(f'One\n*two* ![red]({path}) <img src="{path}">\n\n- three')
    prose.resize(900, 200)
    assert prose.text.split("\n") == ["One", f'two  <img src="{path}">', "three"]
    assert count_of("red", pixels(prose)) == 0
    prose.close()


def test_a_teacher_writes_a_lesson_from_what_is_on_screen(user, answers, tmp_path):
    view_state, authoring = user.window.model.view_state, user.window.stage.authoring
    for _ in range(3):
        user.command("Step")
    user.settle()
    user.command("Add This as a Page")
    assert view_state.lesson_view is LessonView.AUTHORING
    QTest.keyClicks(authoring.title, "Mine <b>")
    QTest.keyClicks(authoring.form.title, "Third step")
    user.choose(authoring.form.kind, "A choice")
    authoring.form.choices.setPlainText("Up\nDown")
    user.choose(authoring.form.right_choice, "Down")
    authoring.add.click()
    user.drag((0, 0), tool="Wall")
    user.command("Figures")
    user.window.stage.strip.keep.click()
    user.choose(authoring.form.controls[0].parameter, "Step size α")
    user.type_into(authoring.form.controls[0].values, "0.1 7")
    assert "alpha must" in authoring.complaint.message
    user.type_into(authoring.form.controls[0].values, "0.1 1")
    authoring.up.click()
    authoring.remove.click()
    authoring.list.setFocus()
    user.press(Key.Key_Z, CTRL)
    answers.append(tmp_path / "mine.toml")
    user.command("Save")
    lesson = lesson_from(open_world(tmp_path / "mine.toml").sections)
    figure, step = lesson.pages
    assert (lesson.title, step.title, step.steps, step.question.answer) == (
        "Mine <b>",
        "Third step",
        [3],
        "Down",
    )
    assert (figure.controls[0].values, figure.own_world["map"][0], step.own_world["map"][0]) == (
        [0.1, 1],
        "#",
        ".",
    )

    authoring.list.setCurrentRow(1)
    tried(user, authoring.change)
    user.command("Step")
    user.settle()
    user.window.stage.strip.keep.click()
    step = user.document.state.lesson.pages[1]
    assert (step.title, step.steps, user.document.is_modified) == ("Third step", [4], True)


def test_the_gallery_has_topics_pictures_own_lessons_and_what_was_finished(user, sheets, tmp_path):
    (tmp_path / "own.toml").write_text('map = "S.G"\n[[lesson.pages]]\ntext = "Hello"', "utf-8")
    user.window.opener.open(tmp_path / "own.toml")
    playing(user, 2, 3).go_on()
    playing(user, 3, 5)

    def look(gallery: Gallery):
        bare = gallery.tiles[2].icon().cacheKey()
        user.wait(lambda: gallery.tiles[2].icon().cacheKey() != bare)
        finished = [tile.text().split("\n")[0] for tile in gallery.tiles if "✓" in tile.text()]
        assert (len(gallery.tiles), finished) == (17, ["own", "Rollout"])
        gallery.tiles[0].click()

    sheets.append(look)
    user.command("Gallery")
    assert user.window.stage.player.text.text == "Hello"


def test_the_player_follows_its_file_and_the_look_can_change_behind_it(user, tmp_path):
    page = '[[lesson.pages]]\nquestion = {{ ask = "{}", states = ["[0, 0]"] }}'
    (path := tmp_path / "own.toml").write_text('map = "S.G"\n' + page.format("Old"), "utf-8")
    user.window.opener.open(path)
    path.write_text('map = "S.G"\n' + page.format("Newer"), "utf-8")
    user.wait(lambda: user.window.stage.player.question.ask.text == "Newer")
    path.write_text('map = "S.G"', "utf-8")
    user.wait(lambda: user.window.model.view_state.lesson_view is LessonView.AUTHORING)
    user.window.model.view_state.look_changed.emit()


def test_a_new_lesson_keeps_the_world_and_none_of_the_open_lessons_pages(user):
    playing(user, 8)
    user.command("New Lesson")
    assert (user.window.stage.authoring.isVisible(), user.world.shape) == (True, (7, 10))
    assert not user.document.state.lesson.played
