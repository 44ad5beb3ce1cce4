"""The runs under Side by side: two to four agents, each with an engine thread of its own."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from engine.charts.run_charts import Shown
from engine.errors import InputError
from engine.experiments.agents import ResolvedAgent, resolve_agents
from engine.experiments.specs import MOST_SHOWN, Figure
from engine.runner.snapshot import Setup, Snapshot
from engine.runs.events import begins_anew
from engine.worlds.world import World
from gui.model.document import new_number
from gui.model.live_run import LiveRun


class AgentRun(LiveRun):
    """The run of one of a figure's agents."""

    def __init__(self, agent: ResolvedAgent) -> None:
        super().__init__()
        self.agent = agent
        self._load(Setup(agent.world, agent.settings, new_number()))

    def _load(self, setup: Setup) -> None:
        self.setup = setup
        self.runner.load(setup)

    def is_unlike(self, agent: ResolvedAgent) -> bool:
        """Whether what it has learned would make no sense to that agent."""
        return begins_anew(self.agent.world, self.agent.settings, agent.world, agent.settings)

    def take_on(self, agent: ResolvedAgent, anew: bool) -> None:
        old, self.agent = self.agent, agent
        if anew:
            self.runner.pause()
        if anew or (old.world, old.settings) != (agent.world, agent.settings):
            key = new_number() if anew else self.setup.key
            self._load(Setup(agent.world, agent.settings, key, new_number()))

    def pause_after(self, count: int | None) -> None:
        """Have it pause after so many episodes, unless its agent has a count of its own."""
        if not self.agent.settings.episodes and count != self.setup.settings.episodes:
            self._load(replace(self.setup, settings=self.setup.settings.but(episodes=count)))

    @property
    def shown(self) -> Shown | None:
        progress = self.progress_of(self.setup.key)
        if progress is None:
            return None
        return Shown(progress, self.snapshot.truth, self.agent.label, self.agent.shade)


class Comparison(QObject):
    """Runs that go side by side. If one must start again, all do, so that it stays fair."""

    regrouped = Signal()
    """The agents have changed."""
    advanced = Signal(list)
    """These runs have something new to show."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.runs: list[AgentRun] = []
        self._problem: str | None = None

    def follow(self, world: World, figure: Figure) -> None:
        try:
            agents, self._problem = resolve_agents(world, figure.side_by_side)[:MOST_SHOWN], None
        except InputError as error:
            agents, self._problem = [], str(error)
        kept = list(zip(self.runs, agents, strict=False))
        anew = len(agents) != len(self.runs) or any(run.is_unlike(agent) for run, agent in kept)
        self._close_after(len(agents))
        for run, agent in kept:
            run.take_on(agent, anew)
        self.runs += map(AgentRun, agents[len(kept) :])
        self.regrouped.emit()

    def close(self) -> None:
        if self.runs:
            self._close_after(0)
            self.regrouped.emit()

    def _close_after(self, count: int) -> None:
        while len(self.runs) > count:
            self.runs.pop().runner.close()

    def poll(self) -> None:
        fresh = [run for run in self.runs if run.poll()]
        if fresh:
            self._level_counts()
            self.advanced.emit(fresh)

    def _level_counts(self) -> None:
        """All pause at the episode count of the one that needs the most."""
        learners = [run for run in self.runs if not run.agent.settings.algorithm.sweeps]
        counts = [shown.progress.usual_count or 0 for run in learners if (shown := run.shown)]
        for run in learners:
            run.pause_after(max(counts, default=0) or None)

    @property
    def shown(self) -> list[Shown]:
        """Those that are ready."""
        return [shown for run in self.runs if (shown := run.shown)]

    @property
    def snapshot(self) -> Snapshot:
        """One that speaks for all: one that has a problem, else one that is not ready, else the first."""
        each = [run.snapshot for run in self.runs] or [Snapshot(problem=self._problem)]
        first = min(each, key=lambda s: (not s.problem, not s.preparing, not s.active))
        return replace(first, evaluation=None)
