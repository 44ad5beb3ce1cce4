"""Where a worksheet's updates come from."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.arrays import Records
from engine.runs.events import pack
from engine.runs.run import Run
from engine.runs.state import RunState
from engine.settings.options import Settings
from engine.worksheets.numbers import StartingTable
from engine.worksheets.request import Request, StepKind
from engine.worksheets.updates import Update
from engine.worlds.world import World


class Worked(NamedTuple):
    """The updates to ask about."""

    updates: list[Update]
    steps: Records | None = None
    """Those that the run was given."""


Plan = Callable[[], Worked | None]
"""Works out chosen steps from the table as it now stands. None if they do not make a sheet."""


class Source(ABC):
    """A way to choose steps, which suits a run's method and world."""

    def __init__(self, run_state: RunState) -> None:
        self.run_state = run_state

    @property
    @abstractmethod
    def kinds(self) -> frozenset[StepKind]:
        """Those that can be asked for."""

    @property
    @abstractmethod
    def most_questions(self) -> int:
        """No sheet can have more."""

    @abstractmethod
    def plan(
        self,
        request: Request,
        settings: Settings,
        table: StartingTable,
        random: np.random.Generator,
    ) -> Plan | None:
        """One try at choosing steps."""

    def run_from(self, table: StartingTable, world: World, settings: Settings) -> Run:
        policy = pack(self.run_state.task.policy)
        return Run(world, settings, policy=policy, inherited=table.inheritance())
