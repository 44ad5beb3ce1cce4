"""Learning from moves that are given and not sampled, by the loop's own functions as plain Python."""

import copy
from collections.abc import Iterator, Sequence

import numpy as np

from engine.core.acting import hold, make, start_episode
from engine.core.loop import begin
from engine.core.records import NO_ACTION, Move, Record, Tick
from engine.core.ticking import ticking
from engine.core.values import find_greedy, set_v
from engine.settings.options import Settings
from engine.tasks.machine import Machine
from engine.tasks.task import Task
from engine.tasks.variants import variant_for
from engine.worlds.world import World, compile_world


class Learner:
    """A run that is fed its moves. The world only lends its states and actions."""

    def __init__(self, world: World, settings: Settings) -> None:
        mdp, self._method = compile_world(world), settings.algorithm
        task = Task(mdp, settings, None, self._method.own_parameters(mdp, settings, None))
        self.machine = Machine(variant_for(self._method, world), task)
        # Any state may follow any other.
        self.machine.make_room(
            self.machine.entries_needed(task) + mdp.available.size * mdp.state_count
        )
        self._ticking = ticking(self._method.algorithm)
        with np.errstate(over="ignore"):  # The generator's arithmetic is meant to wrap round.
            begin(self.machine.agent, self.machine.blank, 0)

    def set_estimates(self, state: int, values: Sequence[float]) -> None:
        """One for each action or, for a method that learns V, just one."""
        agent = self.machine.agent
        if not self._method.learns_q:
            set_v(agent, state, values[0])
            return
        for field in ("q", *(table.field for table in self._method.estimates)):
            agent.rows[state][field][: len(values)] = values
        set_v(agent, state, find_greedy(agent, state))

    def _tick(self) -> Record:
        agent = self.machine.agent
        with np.errstate(over="ignore"):
            self._ticking.tick(agent, 1)
        return copy.copy(agent.record)

    def learn(self, move: Move, next_action: int = NO_ACTION, truncated: bool = False) -> Record:
        """The tick of one move. `next_action` is for a method that chooses first."""
        agent = self.machine.agent
        make(agent, move)
        hold(agent, move)
        agent.status.action = next_action
        agent.status.truncated = truncated
        updates = agent.rows[move.state].updates
        before = updates.sum()
        record = self._tick()
        record.kind = Tick.LEARN if updates.sum() > before else Tick.MOVE
        return record

    def late_updates(self) -> Iterator[Record]:
        """The ticks that follow the last move, if there are any."""
        while self.machine.status.updating:
            yield self._tick()

    def skip_late_updates(self) -> None:
        self.machine.status.episodes += 1
        start_episode(self.machine.agent)
