"""The Export menu."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from engine.charts.chart import Chart
from engine.charts.run_charts import caption_of
from engine.errors import InputError
from engine.export.csv import write_csv
from engine.export.frames import episode_frames, run_frames
from engine.export.tables import chart_rows, table_rows, value_rows
from engine.runs.run import Run
from engine.runs.state import RunState
from engine.worlds.world import World
from gui import theme
from gui.canvas.scene import Scene
from gui.export.pictures import Picture, chart_part, world_part
from gui.files.places import Places
from gui.menus.worksheet import WorksheetExport
from gui.model.jobs import Job, Waiter
from gui.model.window_model import WindowModel
from gui.widgets import dialogs
from gui.widgets.actions import Reworded, action, toggle

_Result = TypeVar("_Result")
Rows = Iterable[Sequence[object]]


def _as_placed(run_state: RunState, world: World) -> RunState:
    """With a graph's states where they have been dragged since the run began."""
    return replace(run_state, world=run_state.world.with_notes_of(world))


class Display(Protocol):
    """What is drawn at the moment."""

    @property
    def scenes(self) -> list[Scene]: ...

    def chart(self, whole: bool = False) -> Chart: ...


class ExportMenu:
    """Writes what is on show as a picture, a table, a worksheet or an animation."""

    def __init__(
        self,
        menu: QMenu,
        parent: QWidget,
        model: WindowModel,
        display: Display,
        places: Places,
        reworded: Reworded,
    ) -> None:
        self._parent = parent
        self.model = model
        self.display = display
        self.places = places
        self.session, self.document = model.session, model.document
        self.view_state, self.notices = model.view_state, model.notices
        self._worksheets = WorksheetExport(parent, model, places)
        tooltip = "Pictures are light, for print and slides, also when the window is dark."
        self._on_white = toggle(menu, "Always on White", tooltip, lambda on: None, on=True)
        menu.addSeparator()
        signed = "Its caption gives the settings and the seed."
        for name, make, key in (
            ("World", self.world_picture, "W"),
            ("Plot", self.plot_picture, "P"),
        ):
            for kind in ("PNG", "SVG"):
                action(menu, f"{name} as {kind}…", signed, partial(self._save_picture, make, kind))
            action(
                menu,
                f"Copy the {name} as a Picture",
                signed,
                partial(self._copy_picture, make),
                f"Ctrl+Shift+{key}",
            )
            menu.addSeparator()
        action(
            menu,
            "Curves as CSV…",
            "The points of the plot on show.",
            partial(self._save_rows, self._curve_rows, "-curves"),
        )
        action(
            menu,
            "Table as CSV…",
            "The figure's table of results.",
            partial(self._save_rows, self._table_rows, "-table"),
        )
        action(
            menu,
            "Q-values as CSV…",
            "Each estimate beside its true value.",
            partial(self._save_rows, self._value_rows, "-values"),
        )
        menu.addSeparator()
        action(
            menu,
            "Worksheet as PDF…",
            "Updates to work out by hand, with the key in a file of its own.",
            self._worksheet,
        )
        film = action(
            menu,
            "This Episode as GIF…",
            "An animation of the episode on show.",
            lambda: self._gif(episode_frames),
        )
        reworded.add(film)
        action(
            menu,
            "The Whole Run as GIF…",
            "An animation from the first step to the last.",
            lambda: self._gif(run_frames),
        )

    @property
    def _look(self) -> theme.Theme:
        return theme.LIGHT if self._on_white.isChecked() else theme.current()

    @property
    def _run_state(self) -> RunState:
        run_state = self.session.run_state
        if run_state is None:
            raise InputError("The run is not ready yet.")
        return run_state

    @property
    def _caption(self) -> str:
        progress = self.session.snapshot.progress
        if progress is None or self.session.run_state is None:
            return self.document.title
        return caption_of(progress)

    def world_picture(self) -> Picture:
        caption = self.display.chart().caption if self.model.is_side_by_side else self._caption
        return Picture([world_part(self.display.scenes)], caption, self._look)

    def plot_picture(self) -> Picture:
        chart = self.display.chart()
        return Picture([chart_part(chart)], chart.caption, self._look, chart.title)

    def _curve_rows(self) -> Rows:
        return chart_rows(self.display.chart(whole=True))

    def _table_rows(self) -> Rows:
        if not (chart := self.display.chart()).table:
            raise InputError("Tables of results are made under Figures.")
        return table_rows(chart)

    def _value_rows(self) -> Rows:
        return value_rows(self._run_state, self.session.snapshot.truth, self._caption)

    def _save(
        self,
        make: Callable[[], _Result],
        write: Callable[[Path, _Result], object],
        kinds: str,
        suffix: str,
    ) -> None:
        """What is exported is what was on show when the command was given."""

        def work() -> None:
            made = make()
            if path := self.places.ask_target("Export", kinds, suffix):
                write(path, made)
                self._announce(path)

        dialogs.attempt(self._parent, work)

    def _announce(self, path: Path) -> None:
        self.notices.tell(f"Exported {path.name}.")

    def _save_picture(self, make: Callable[[], Picture], kind: str) -> None:
        suffix = f".{kind.lower()}"
        self._save(
            make, lambda path, picture: picture.save(path), f"{kind} pictures (*{suffix})", suffix
        )

    def _copy_picture(self, make: Callable[[], Picture]) -> None:
        if dialogs.attempt(
            self._parent, lambda: QGuiApplication.clipboard().setImage(make().image())
        ):
            self.notices.tell("The picture is on the clipboard.")

    def _save_rows(self, make: Callable[[], Rows], ending: str) -> None:
        self._save(make, partial(write_csv, for_excel=True), "Tables (*.csv)", f"{ending}.csv")

    def _with_a_copy(
        self,
        kinds: str,
        suffix: str,
        work: Callable[[Run, Path, Job[_Result]], _Result],
        done: Callable[[Path, _Result], object],
    ) -> None:
        """The work gets a copy of the run to move about in, on a thread of its own."""

        def begin() -> None:
            _ = self._run_state
            copy = self.session.runner.fork()
            if path := self.places.ask_target("Export", kinds, suffix):
                job: Job[_Result] = Job(lambda job: work(copy.result(), path, job))

                def finish(result: _Result) -> None:
                    if dialogs.attempt(self._parent, lambda: done(path, result)):
                        self._announce(path)

                Waiter(
                    self._parent, "Exporting…", job, finish, partial(dialogs.complain, self._parent)
                )

        dialogs.attempt(self._parent, begin)

    def _worksheet(self) -> None:
        def begin() -> None:
            placed = _as_placed(self._run_state, self.document.state.world)
            self._worksheets.begin(placed, self._caption)

        dialogs.attempt(self._parent, begin)

    def _gif(self, frames: Callable[[Run], Iterator[tuple[float, RunState]]]) -> None:
        options, look, caption = self.view_state.options, self._look, self._caption
        world = self.document.state.world

        def work(run: Run, path: Path, job: Job[Path]) -> Path:
            from gui.export.animation import write_gif  # noqa: PLC0415 (Pillow would slow every launch)

            placed = ((share, _as_placed(each, world)) for share, each in frames(run))
            return write_gif(path, placed, options, look, caption, job.report)

        self._with_a_copy("Animations (*.gif)", ".gif", work, lambda path, _: None)
