import re
import threading
from dataclasses import replace

import pytest
from PySide6.QtGui import QTextDocumentFragment

from engine import Settings, load_world
from engine.worksheets.making import SheetMaker
from engine.worksheets.request import StepKind
from engine.worlds.coordinates import Coordinates
from gui.canvas import rulers
from gui.export import worksheet
from gui.export.pdf import pdf_of
from gui.model.document import State
from tests.gui.test_pdf import page_count
from tests.gui.user import words
from tests.support import graph


@pytest.fixture
def printed(monkeypatch):
    """For each PDF that is made, the text of each of its sections."""
    files = []

    def noting(title, sections):
        sections = list(sections)
        texts = (" ".join(b for b in each.blocks if isinstance(b, str)) for each in sections)
        plain = (QTextDocumentFragment.fromHtml(text).toPlainText() for text in texts)
        files.append([" ".join(text.split()) for text in plain])
        return pdf_of(title, sections)

    monkeypatch.setattr(worksheet, "pdf_of", noting)
    return files


def export(user, answers, path, *more_answers):
    answers.extend([path, *more_answers])
    user.command("Worksheet as PDF")
    user.wait(lambda: f"Exported {path.name}" in user.banner)


def begin(user, world, **settings):
    user.window.model.start_over(State(replace(world, learning=Settings(**settings))))
    user.settle()


def test_variants_go_in_one_file_and_their_answers_in_another(
    user, answers, sheets, printed, tmp_path
):
    def fill_in(dialog):
        assert list(dialog.kinds) == list(StepKind)
        dialog.variants.setText("3")

    begin(user, load_world("cliff"))
    user.run_flat_out()
    checksum = user.run_state.checksum
    sheets.append(fill_in)
    export(user, answers, tmp_path / "quiz.pdf")
    for name in "quiz.pdf", "quiz-key.pdf":
        assert page_count((tmp_path / name).read_bytes()) == 3
    for letter, sheet, key in zip("ABC", *printed, strict=True):
        assert sheet.startswith(f"Worksheet {letter}: Q-learning")
        assert key.startswith(f"Key to worksheet {letter}")
        assert len(re.findall(r"new Q\([^)]*\) _", sheet)) == key.count("new Q(") == 6
        assert ("a fall" in key, "a fall" in sheet, "×" in sheet) == (True, False, False)
    assert user.run_state.checksum == checksum


def test_a_key_that_exists_is_replaced_only_if_the_user_agrees(user, answers, sheets, tmp_path):
    path, key = tmp_path / "quiz.pdf", tmp_path / "quiz-key.pdf"
    key.write_bytes(b"old")
    sheets.extend([lambda dialog: None] * 2)
    answers.extend([path, None])
    user.command("Worksheet as PDF")
    assert "quiz-key.pdf, which already exists" in answers.questions[-1]
    assert (path.exists(), key.read_bytes()) == (False, b"old")
    export(user, answers, path, True)
    assert key.read_bytes().startswith(b"%PDF")


def test_no_sheet_is_written_if_its_key_cannot_be(user, answers, sheets, tmp_path):
    (tmp_path / "quiz-key.pdf").mkdir()
    sheets.append(lambda dialog: None)
    answers.extend([tmp_path / "quiz.pdf", True])
    user.command("Worksheet as PDF")
    assert "not an ordinary file" in user.complaint()
    assert not (tmp_path / "quiz.pdf").exists()


def test_the_dialog_says_at_once_what_cannot_be_had(user, sheets):
    def try_out(dialog):
        assert (list(dialog.kinds), dialog.questions.text()) == ([StepKind.ENDING], "2")
        for text, complaint in ("3", "only 2 different steps"), ("<b>", "not '<b>'"):
            dialog.questions.setText(text)
            assert complaint in words(dialog.complaint)
            assert not dialog.confirm.isEnabled()
        dialog.reject()

    begin(user, graph(("A", "go", "B", 1), ("B", "go", None, 2)))
    sheets.append(try_out)
    user.command("Worksheet as PDF")


def test_a_method_with_nothing_to_ask_is_refused_before_the_dialog(user):
    begin(user, load_world("cliff"), method="rollout")
    user.command("Worksheet as PDF")
    assert "no updates to work out by hand" in user.complaint()


@pytest.mark.parametrize("method", ["q-learning", "n-step-sarsa", "value-iteration"])
def test_names_are_printed_as_they_were_typed(user, answers, sheets, printed, tmp_path, method):
    state, action = "<b>A&amp;", "<i>go"
    begin(user, graph((state, action, "B", 1), ("B", "go", None, 2), start=state), method=method)
    sheets.append(lambda dialog: None)
    export(user, answers, tmp_path / "quiz.pdf")
    for (text,) in printed:
        assert (state in text, action in text) == (True, True)
        assert text.count("A&") == text.count(state)


def test_rulers_and_questions_follow_a_change_of_coordinates(
    user, answers, sheets, printed, tmp_path, monkeypatch
):
    begin(user, load_world("cliff"))
    user.command("Step")
    user.document.edit_world("", replace(user.world, coordinates=Coordinates(True, 1)))
    user.settle()
    labels, paint = [], rulers.paint_rulers

    def noting(painter, projection, grid, theme):
        labels.extend(text for _, text in rulers.row_ticks(grid, projection.size, painter.font()))
        paint(painter, projection, grid, theme)

    monkeypatch.setattr(rulers, "paint_rulers", noting)
    sheets.append(lambda dialog: None)
    export(user, answers, tmp_path / "quiz.pdf")
    assert labels == ["4", "3", "2", "1"]
    assert "(12, 2), down, reward −1 → the end" in printed[0][0]


def test_the_window_goes_on_while_sheets_are_made(user, answers, sheets, tmp_path, monkeypatch):
    may_go_on, make = threading.Event(), SheetMaker.sheets
    monkeypatch.setattr(SheetMaker, "sheets", lambda *given: may_go_on.wait(10) and make(*given))
    sheets.append(lambda dialog: None)
    answers.append(tmp_path / "quiz.pdf")
    user.command("Worksheet as PDF")
    may_go_on.set()
    user.wait(lambda: "Exported quiz.pdf" in user.banner)
