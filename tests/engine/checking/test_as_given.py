"""A recording as a run: its right numbers are those that checking found."""

import pytest

from engine import Run
from engine.checking.as_given import with_recording
from engine.checking.diagnosis import check_recording
from engine.checking.recording_files import read_recording
from engine.core.stopping import StopAt
from engine.export.trace import ticks_of
from tests.engine.checking.students import Student


@pytest.mark.parametrize(
    "student",
    [
        {"method": "td", "initial": "random"},
        {"method": "sarsa", "slip_at": 400, "world": "lake", "initial": 1.0},
        {"method": "expected-sarsa", "world": "taxi", "initial": "random"},
        {"method": "double-q"},
        {"method": "q-learning", "alpha": lambda episode, updates: 0.5 / (1 + episode)},
        {"method": "q-learning", "bug": "forgets old", "world": "drawn"},
    ],
)
def test_each_step_of_the_run_has_the_update_that_the_program_should_have_made(tmp_path, student):
    student = Student(**student)
    student.check()
    student.env.save(tmp_path / "mine.csv")
    recording = read_recording(tmp_path / "mine.csv")
    report = check_recording(recording)
    ticks = list(ticks_of(Run(with_recording(recording, report)), StopAt()))
    assert [tick["new"] for tick in ticks] == pytest.approx(report.expected, rel=1e-5, abs=1e-6)
