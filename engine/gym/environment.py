"""A world as a Gymnasium environment."""

import os
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete

from engine.errors import InputError
from engine.files.layers import write_map
from engine.files.reading import load_world
from engine.mdp.table import Branch
from engine.worlds.grid import Grid
from engine.worlds.world import World, compile_world

Entry = tuple[float, int, float, bool]


class WorldEnv(gymnasium.Env[int, int]):
    """A world as an environment. An action that a state lacks does what its last one does."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self, world: World | str | os.PathLike[str] = "cliff", render_mode: str | None = None
    ) -> None:
        self.world = load_world(world) if isinstance(world, str | os.PathLike) else world
        self.render_mode = render_mode
        mdp = self._mdp = compile_world(self.world)
        self.observation_space = Discrete(mdp.state_count)  # type: ignore[assignment]
        self.action_space = Discrete(mdp.width)  # type: ignore[assignment]
        self.initial_state_distrib = np.bincount(mdp.starts, mdp.start_chances, mdp.state_count)
        self.P: dict[int, dict[int, list[Entry]]] = {
            state: {a: [b[:4] for b in self.branches(state, a)] for a in range(mdp.width)}
            for state in range(mdp.state_count)
        }
        self.s = int(mdp.starts[0])

    def branches(self, state: int, action: int) -> list[Branch]:
        count = int(self._mdp.action_counts[state])
        if not count:
            return [Branch(1.0, state, 0.0, True, 0, 0.0)]
        return self._mdp.branches(state, min(action, count - 1))

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self._mdp.available[self.s].astype(np.int8)}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.s = int(self.np_random.choice(self._mdp.starts, p=self._mdp.start_chances))
        return self.s, self._info()

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise InputError(f"The actions are 0 to {self._mdp.width - 1}, not {action!r}.")
        branches = self.branches(self.s, int(action))
        chances = [branch.probability for branch in branches]
        branch = branches[self.np_random.choice(len(branches), p=chances)]
        self.s = branch.next_state
        reward = float(self.np_random.normal(branch.reward, branch.noise))
        return self.s, reward, branch.ends, False, self._info()

    def render(self) -> Any:
        """The map with an @ for the agent, or the name of its state."""
        if self.render_mode is None:
            return None
        if not isinstance(self.world, Grid):
            return f"{self.world.state_name(self.s)}\n"
        text, place = write_map(self.world.cells), self.s + self.world.cell(self.s)[0]
        return f"{text[:place]}@{text[place + 1 :]}"
