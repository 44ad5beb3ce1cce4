import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt

import engine
from engine import Settings, load_world
from engine.runs.saving import run_text
from engine.worlds.grid import Kind
from gui.files.recovering import offer_recovery
from gui.model.jobs import Waiter
from tests.gui.user import CTRL, User
from tests.support import ROOT, grid, wait_for


def test_save_keeps_the_drawing_the_settings_and_the_comments(user, answers, tmp_path):
    path = tmp_path / "mine.toml"
    user.drag((0, 0), tool="Wall")
    user.choose(user.pages.agent.form.controls["method"], "SARSA")
    answers.append(path)
    user.press(Qt.Key.Key_S, CTRL)
    saved = load_world(path)
    assert (saved.cells[0, 0], saved.learning, saved.source[0]) == (
        Kind.WALL,
        Settings(method="sarsa"),
        "#",
    )
    assert (user.document.is_modified, user.window.places.recent) == (
        False,
        [str(path.resolve())],
    )
    user.drag((0, 1))
    user.command("Save")
    assert load_world(path).cells[0, 1] == Kind.WALL


def test_unsaved_work_is_dropped_only_when_the_user_says_so(user, answers, tmp_path):
    windy = engine.built_in_worlds()["windy"]
    user.drag((0, 0), tool="Wall")
    answers += [None, "save", None, None]
    user.window.opener.open(windy)
    user.window.opener.open(windy)
    assert not user.window.close()
    assert user.world.cells[0, 0] == Kind.WALL
    answers.append("drop")
    user.window.opener.open(windy)
    assert user.world == load_world("windy")


def test_a_bad_file_or_a_failed_save_gets_a_message_and_loses_nothing(user, answers, tmp_path):
    (tmp_path / "bad.toml").write_text('map = "S.G\\n<b>"', encoding="utf-8")
    user.drag((0, 0), tool="Wall")
    user.window.opener.open(tmp_path / "bad.toml")
    assert "unknown '<' at row 1, column 0" in user.complaint()
    answers.append(tmp_path / "gone" / "world.toml")
    user.command("Save")
    assert "Cannot write" in user.complaint()
    assert (user.world.cells[0, 0], user.document.is_modified) == (Kind.WALL, True)


def test_a_saved_run_opens_at_its_step_with_its_note(user, answers, tmp_path):
    path = tmp_path / "run.toml"
    user.run_flat_out()
    user.drag((0, 0), tool="Wall")
    user.command("Episode")
    user.click_plot(100)
    user.settle()
    run_state = user.run_state
    answers += [("Why <b>this</b> step?", True), path]
    user.command("Save the Run")
    other = User(tmp_path / "elsewhere")
    other.window.opener.open(path)
    other.wait(lambda: other.run_state and other.run_state.clock.steps)
    assert (
        other.run_state.checksum,
        other.pages.memo.words.toPlainText() == "Why <b>this</b> step?",
    ) == (
        run_state.checksum,
        True,
    )
    other.run_flat_out()
    assert other.world.cells[0, 0] == Kind.WALL
    other.leave()


def test_a_damaged_or_cancelled_replay_leaves_the_open_work_alone(user, tmp_path):
    run = engine.Run(load_world("windy"))
    text = run_text(run.history, run.run_state)
    (tmp_path / "cut.toml").write_text(text[:-60], encoding="utf-8")
    user.drag((0, 0), tool="Wall")
    user.window.opener.open(tmp_path / "cut.toml")
    assert "cut.toml" in user.complaint()

    run.status.ticks = 10**13
    (tmp_path / "long.toml").write_text(run_text(run.history, run.run_state), encoding="utf-8")
    user.window.opener.open(tmp_path / "long.toml")
    (waiter,) = user.wait(lambda: [w for w in user.window.findChildren(Waiter) if w.job.progress])
    waiter.job.cancel()
    user.wait(lambda: not user.window.findChildren(Waiter))
    assert (user.world.name, user.world.cells[0, 0]) == ("Cliff walk", Kind.WALL)


DOOMED = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from tests.gui.user import User

app, user = QApplication([]), User(Path(sys.argv[1]))
user.window.opener.open(Path(sys.argv[2]))
user.drag((0, 1), tool="Hole")
app.exec()
"""


def test_after_a_kill_the_next_launch_offers_the_drawing(qtbot, answers, tmp_path):
    home, own = tmp_path / "home", tmp_path / "own.toml"
    own.write_text('map = "S.G"', encoding="utf-8")
    with subprocess.Popen(
        [sys.executable, "-c", DOOMED, home, own], cwd=ROOT, env=os.environ
    ) as doomed:
        try:
            wait_for(lambda: list(home.glob("recovery/*.toml")))
            neighbour = User(home)
            offer_recovery(neighbour.window, neighbour.window.opener)
            neighbour.leave()
            assert answers.questions == [], "the work of a window that is still open is left alone"
        finally:
            doomed.kill()
    answers.append("recover")
    user = User(home)
    offer_recovery(user.window, user.window.opener)
    assert np.array_equal(user.world.cells, grid("SHG").cells)
    assert (user.document.is_modified, user.document.path, own.read_text("utf-8")) == (
        True,
        None,
        'map = "S.G"',
    )
    user.leave()
    assert list(home.glob("recovery/*.toml")) == []


def launched(*arguments, **environment):
    kept = {
        k: v
        for k, v in os.environ.items()
        if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE")
    }
    command = [sys.executable, ROOT / "main.py", *arguments]
    return subprocess.run(
        command, env=kept | environment, capture_output=True, text=True, timeout=120, check=False
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_the_user_is_told_what_to_do():
    done = launched()
    assert (done.returncode, "no display" in done.stderr or "apt install" in done.stderr) == (
        2,
        True,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings its libraries")
def test_without_qts_libraries_the_user_is_told_what_to_install(tmp_path):
    (tmp_path / "libEGL.so.1").write_bytes(b"")
    done = launched(LD_LIBRARY_PATH=str(tmp_path))
    assert (done.returncode, "apt install libegl1" in done.stderr) == (2, True)


@pytest.mark.parametrize(("name", "start"), [("out.png", b"\x89PNG"), ("out.svg", b"<?xml")])
def test_render_needs_no_display(tmp_path, name, start):
    done = launched("render", "cliff", "--runs", "3", "-o", tmp_path / name)
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / name).read_bytes().startswith(start)


def test_save_in_the_past_writes_the_world_on_show(user, answers, tmp_path):
    user.run_flat_out()
    user.drag((0, 0), tool="Wall")
    user.settle()
    user.click_plot(100)
    user.settle()
    answers.append(tmp_path / "then.toml")
    user.command("Save")
    assert load_world(tmp_path / "then.toml") == user.world == load_world("cliff")
    assert (user.document.is_modified, "without the later edits" in user.banner) == (True, True)


def opened(user, path, text):
    path.write_text(text, encoding="utf-8")
    user.window.opener.open(path)
    user.settle()
    return path


@pytest.mark.parametrize(("name", "form"), [("own.toml", 'map = "{}"'), ("map.txt", "{}")])
def test_a_file_that_is_edited_beside_the_window_is_read_again(user, tmp_path, name, form):
    path = opened(user, tmp_path / name, form.format("S..G"))
    user.command("Episode")
    user.settle()
    path.write_text(form.format("S?.G"), encoding="utf-8")
    user.wait(lambda: "cannot be used" in user.banner)
    assert user.world == grid("S..G")
    path.write_text(form.format("S.GG"), encoding="utf-8")
    user.wait(lambda: user.world == grid("S.GG"))
    user.settle()
    assert (user.document.is_modified, user.run_state.clock.episodes) == (False, 1)


def test_a_comment_that_was_added_elsewhere_survives_the_next_save(user, tmp_path):
    path = opened(user, tmp_path / "own.toml", 'map = "S..G"')
    path.write_text('# mine\nmap = "S..G"', encoding="utf-8")
    user.wait(lambda: "read again" in user.banner)
    user.drag((0, 1), tool="Hole")
    user.command("Save")
    assert path.read_text("utf-8").startswith("# mine")


@pytest.mark.parametrize(
    ("answer", "on_disk", "on_show"),
    [(None, "S.#G", "SH.G"), ("replace", "SH.G", "SH.G"), ("reload", "S.#G", "S.#G")],
)
def test_save_asks_before_it_replaces_changes_made_elsewhere(
    user, answers, tmp_path, answer, on_disk, on_show
):
    path = opened(user, tmp_path / "own.toml", 'map = "S..G"')
    user.drag((0, 1), tool="Hole")
    path.write_text('map = "S.#G"', encoding="utf-8")
    answers.append(answer)
    user.command("Save")
    assert (load_world(path), user.world) == (grid(on_disk), grid(on_show))


def driven(user):
    user.command("Drive with the Keyboard")
    for key in Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Right:
        user.press(key)
    user.settle()
    return user.run_state.checksum


def typed(user, text):
    user.command("Typed Episodes")
    homework = user.window.teaching.homework
    homework.episodes.setPlainText(text)
    return homework


def test_a_run_made_by_hand_is_dropped_only_when_the_user_says_so(user, answers, tmp_path):
    windy, checksum = engine.built_in_worlds()["windy"], driven(user)
    answers += [None, None]
    user.window.opener.open(windy)
    assert not user.window.close()
    assert all("driven or edited by hand" in question for question in answers.questions)
    user.command("Reset")
    user.settle()
    assert user.run_state.clock.steps == 0
    user.document.undo_stack.undo()
    user.settle()
    answers += ["save", ("", True), tmp_path / "run.toml"]
    user.window.opener.open(windy)
    assert engine.load_run(tmp_path / "run.toml").run_state.checksum == checksum
    assert user.world == load_world("windy")


def test_a_run_that_only_tried_other_settings_needs_no_saving(user):
    user.command("Episode")
    user.settle()
    user.type_into(user.pages.agent.form.controls["alpha"].field, "0.2")
    user.settle()
    assert (
        len(user.session.snapshot.progress.history.events),
        user.window.saver.may_drop_work(),
    ) == (1, True)


def test_typed_episodes_are_asked_about_saved_and_undone(user, answers, tmp_path):
    homework = typed(user, "(K, hop, L, -2)")
    homework.initial.setText("K = 4")
    user.type_into(homework.controls["alpha"], "0.5")
    answers += ["save", tmp_path / "mine.toml"]
    user.window.opener.open(engine.built_in_lessons()[4])
    assert answers.questions[0] == "The typed episodes are not saved."
    own = homework.episodes.toPlainText()
    assert own.startswith("A, 0, B, 0")
    homework.episodes.setPlainText("B, 7")
    user.window.stage.player.go_on()
    user.window.stage.player.typed.click()
    assert homework.episodes.toPlainText() == "B, 7"
    user.document.undo_stack.undo()
    assert homework.episodes.toPlainText() == own
    user.window.opener.open(tmp_path / "mine.toml")
    homework.work_out()
    assert homework.work.estimates["V(K)"] == 1
    homework.close()


def test_typed_episodes_with_two_readings_get_a_question(user):
    homework = typed(user, "(1, up, 2, 6)")
    homework.work_out()
    assert (homework.work, homework.answers.itemAt(0).widget().text()) == (
        None,
        "Steps (s, a, s′, r)",
    )
    homework.answers.itemAt(0).widget().click()
    homework.work_out()
    assert "1, up, reward 6 → cut short at 2" in homework.updates.toPlainText()
    homework.close()


def test_after_a_crash_typed_episodes_and_a_driven_run_come_back(user, answers, tmp_path):
    typed(user, "K, 3").close()
    checksum = driven(user)
    recovery, home = user.window.model.recovery, tmp_path / "other"
    user.wait(lambda: recovery.keep() or list(recovery.folder.glob("*.run")))
    user.wait(lambda: engine.load_run(recovery.path.with_suffix(".run")).steps == 3)
    shutil.copytree(
        recovery.folder, home / "recovery", ignore=shutil.ignore_patterns("*.lock", ".*")
    )
    answers.append("recover")
    other = User(home)
    offer_recovery(other.window, other.window.opener)
    other.wait(lambda: other.run_state and other.run_state.clock.steps)
    assert (other.run_state.checksum, other.document.state.lesson.typed) == (checksum, "K, 3")
    assert (other.document.state.home, bool(other.session.unsaved_run)) == (None, True)
    other.leave()


def test_the_windows_modules_load_before_numba_and_scipy_have_loaded():
    code = "import sys, gui.application; sys.exit(bool({'numba', 'scipy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
