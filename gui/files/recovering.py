"""Offering back the work that a crash left unsaved."""

import time
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.errors import InputError
from engine.experiments.lessons import lesson_from
from engine.files.reading import open_world
from engine.runs.saving import Replayed
from gui.files.opening import Opener
from gui.model.document import State, new_number
from gui.widgets import dialogs


def offer_recovery(parent: QWidget, opener: Opener) -> None:
    """Recovered work has no path, so that saving it cannot write over the user's own file unasked."""
    recovery = opener.model.recovery
    for orphan in recovery.orphans():
        try:
            reading = open_world(orphan.path)
            state = State(reading.world, lesson=lesson_from(reading.sections))
            when = time.strftime("%d %B, %H:%M", time.localtime(orphan.path.stat().st_mtime))
        except (InputError, OSError):
            orphan.lock.unlock()
            continue
        name = state.world.name or "an untitled world"
        question = f"TD Lab was stopped with unsaved work: {name}, from {when}."
        answer = dialogs.ask(
            parent, question, {"recover": "Recover", "discard": "Discard"}, "Later"
        )
        if answer == "recover" and opener.saver.may_drop_work():
            opener.model.start_over(state, modified=True)
            _recover_run(parent, opener, state, recovery.adopt(orphan))
            return
        if answer == "discard":
            orphan.discard()
        orphan.lock.unlock()


def _recover_run(parent: QWidget, opener: Opener, state: State, path: Path) -> None:
    typed = " The typed episodes are under Lessons." if state.lesson.typed else ""
    news = f"Your work is back. Save it to keep it.{typed}"

    def done(replayed: Replayed) -> None:
        if opener.document.state is state:
            opener.model.adopt(
                replayed.run, replace(state, key=new_number()).resuming(replayed.run)
            )
            opener.notices.tell(news)

    opener.notices.tell(news)
    if path.exists():
        dialogs.attempt(parent, lambda: opener.replay_in_background(open_world(path), path, done))
