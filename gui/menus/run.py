"""The Run menu and the control bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QInputDialog, QMenu, QToolBar

from engine.core.stopping import Watch
from engine.mdp.table import Happened
from engine.runner.commands import Until
from engine.runner.runner import Runner
from engine.wording import signed
from engine.worlds.grid import Grid
from gui import icons
from gui.menus.speed import SpeedControl
from gui.model.view_state import Detail, Page
from gui.model.window_model import WindowModel
from gui.widgets.actions import Reworded, action, toggle, tool_button
from gui.widgets.text import Line

_DRIVING = "You are driving: the arrow keys move the agent, and it learns from those moves. Press D to stop."
_NUMBER_KEYS = "Here, the number keys choose its actions."


class RunMenu:
    """Sends commands to the runs on show, from the menu and from the control bar."""

    def __init__(self, menu: QMenu, bar: QToolBar, model: WindowModel, reworded: Reworded) -> None:
        self._parent, self.model = bar, model
        self.session, self.view_state, self.notices = model.session, model.view_state, model.notices
        self._icons, self._active = {False: icons.play(), True: icons.pause()}, False
        self.run = action(
            menu,
            "&Run",
            "Learn at the set speed, or pause.",
            self.run_or_pause,
            "Space",
            self._icons[False],
        )
        each = partial(self._for_each, menu)
        step = action(
            menu,
            "&Step",
            "One move, update or imagined step.",
            partial(model.step, 1),
            ".",
            icons.step(),
        )
        self._move = each(
            "Next &Move",
            "Go on to the next real move, past the imagined steps and late updates before it.",
            Runner.next_move,
            "Ctrl+Right",
            icons.step(),
        )
        episode = each(
            "Episode", "Finish this episode at once.", Runner.episode, ">", icons.episode()
        )
        action(
            menu,
            "Next &Line",
            "A finer step: choose, act, choose next, update.",
            self._next_line,
            "/",
        )
        self._add_untils(menu.addMenu("Run &Until"))
        menu.addSeparator()
        back = action(
            menu,
            "&Back",
            "Go back by one step.",
            partial(model.step, -1),
            ",",
            icons.step(back=True),
        )
        episode_back = each(
            "Episode Back",
            "Go back to the start of this episode.",
            Runner.episode_back,
            "<",
            icons.episode(back=True),
        )
        self.replay = each(
            "&Play This Episode",
            "Watch the episode on show from its start.",
            Runner.play_episode,
            "P",
        )
        self.latest = each("To the Latest Step", "Leave the past.", Runner.to_the_end, "Ctrl+End")
        reset = action(
            menu,
            "Rese&t",
            "Forget what was learned. The world stays.",
            self._reset,
            "Ctrl+R",
            icons.reset(),
        )
        menu.addSeparator()
        self.speed = SpeedControl(self.view_state, menu)
        self.drive = toggle(
            menu,
            "&Drive with the Keyboard",
            "Choose the agent's moves yourself.",
            self.view_state.set_driving,
            "D",
        )
        self.view_state.driving_changed.connect(self._follow_driving)
        self.counter = Line(Qt.AlignmentFlag.AlignRight)
        self._fill_bar(
            bar, [reset, episode_back, back, self.run, step, self._move, episode], episode_back
        )
        self._latest_button = tool_button(self.latest, Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.timeline_buttons = [
            self._latest_button,
            tool_button(self.replay, Qt.ToolButtonStyle.ToolButtonTextOnly),
        ]
        self._move.setIconText("Real move")
        self.replay.setIconText("Play episode")
        self.latest.setIconText("Latest")
        reworded.add(episode, episode_back, self.replay)

    def _for_each(
        self,
        menu: QMenu,
        text: str,
        tooltip: str,
        command: Callable[[Runner], None],
        keys: str,
        icon: QIcon | None = None,
    ) -> QAction:
        return action(menu, text, tooltip, partial(self.model.send, command), keys, icon)

    def _fill_bar(self, bar: QToolBar, commands: list[QAction], wordless: QAction) -> None:
        for command in commands:
            button = tool_button(command)
            if command is wordless:
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
            if command is self.run:
                button.setMinimumWidth(
                    button.sizeHint().width() + 2 * button.fontMetrics().horizontalAdvance("se")
                )
            place = bar.addWidget(button)
            if command is self._move:
                self._move_place = place
        bar.addSeparator()
        bar.addWidget(self.speed)
        bar.addWidget(self.counter)

    def _add_untils(self, menu: QMenu) -> None:
        for text, until in (
            ("A Fall", Until("a fall", Watch(happened=Happened.FELL.value))),
            ("An Exploratory Move", Until("an exploratory move", Watch(explored=True))),
            ("The Greedy Policy Is Optimal", Until("an optimal greedy policy")),
        ):
            action(
                menu,
                text,
                "Run flat out until then. Pause stops it sooner.",
                partial(self._until, until),
            )
        action(
            menu,
            "The Pinned Cell",
            "Run until the agent lands on the cell pinned with Inspect.",
            self._until_pinned,
        )
        action(
            menu,
            "A TD Error Above…",
            "Run until an update is larger than a size.",
            self._until_error,
        )

    def run_or_pause(self) -> None:
        is_busy = any(runner.is_busy for runner in self.model.runners)
        self.model.send(Runner.pause if is_busy else Runner.play)

    def _reset(self) -> None:
        if self.model.is_side_by_side:
            self.model.send(Runner.reset)
        else:
            self.notices.tell("")
            self.session.reset()

    def _next_line(self) -> None:
        self.view_state.set_page(Page.LEARN)
        self.view_state.set_detail(Detail.PSEUDOCODE, True)
        self.session.step_line()

    def _until(self, until: Until) -> None:
        self.model.send(lambda runner: runner.run_until(until))

    def _until_pinned(self) -> None:
        pinned = self.session.pinned
        if pinned is None:
            self.notices.tell(
                "First pin a cell: choose the Inspect tool, and click it.", is_problem=True
            )
        else:
            self._until(
                Until(self.model.document.current.world.state_name(pinned), Watch(landing=pinned))
            )

    def _until_error(self) -> None:
        size, accepted = QInputDialog.getDouble(
            self._parent, "Run until", "A TD error larger than", 1, 0, 1e12, 4
        )
        if accepted:
            self._until(Until(f"a TD error above {signed(size)}", Watch(error=float(size))))

    def _follow_driving(self, on: bool) -> None:
        self.drive.setChecked(on)
        if on:
            is_grid = isinstance(self.model.document.current.world, Grid)
            self.notices.keep_telling(_DRIVING if is_grid else f"{_DRIVING} {_NUMBER_KEYS}")
        else:
            self.notices.keep_telling("")

    def refresh(self, active: bool, in_the_past: bool, counter: str) -> None:
        if active != self._active:
            self._active = active
            self.run.setText("&Pause" if active else "&Run")
            self.run.setIcon(self._icons[active])
        self._latest_button.setVisible(in_the_past)
        method = self.model.document.current.settings.algorithm
        self._move_place.setVisible(method.learns_model)
        self.counter.say(counter)
        self.speed.show_rate(max((runner.pace for runner in self.model.runners), default=1))
