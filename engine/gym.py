"""The bridge to Gymnasium, in both directions. It needs the `gymnasium` extra.

gymnasium.make("engine.gym:TDLab-v0", world="maze.toml")
"""

import os
from collections import Counter
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete

from engine.errors import InputError
from engine.files.layers import write_map
from engine.files.reading import load_world
from engine.files.schema import world_from
from engine.worlds.grid import Grid
from engine.worlds.mdp import Branch
from engine.worlds.world import World, compile_world

Entry = tuple[float, int, float, bool]
_RESETS = 1000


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
            state: {a: [b[:4] for b in self._branches(state, a)] for a in range(mdp.width)}
            for state in range(mdp.state_count)
        }
        self.s = int(mdp.starts[0])

    def _branches(self, state: int, action: int) -> list[Branch]:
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
        branches = self._branches(self.s, int(action))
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


def _starts(env: gymnasium.Env[Any, Any]) -> dict[str, float]:
    """An environment that does not state where it starts is asked, by resetting it many times."""
    chances = getattr(env, "initial_state_distrib", None)
    if chances is not None:
        return {str(state): float(chance) for state, chance in enumerate(chances) if chance}
    counts = Counter(int(env.reset(seed=seed)[0]) for seed in range(_RESETS))
    return {str(state): count / _RESETS for state, count in sorted(counts.items())}


def from_gymnasium(env: gymnasium.Env[Any, Any]) -> World:
    """The world of an environment's `P` table. States and actions keep their numbers."""
    table = getattr(env.unwrapped, "P", None)
    if table is None:
        raise InputError(f"{env.unwrapped} has no table P of its transitions.")
    transitions = [
        {
            "from": str(state),
            "action": str(action),
            "to": None if ends else str(int(after)),
            "probability": float(chance),
            "reward": float(reward),
        }
        for state in range(len(table))
        for action in range(len(table[state]))
        for chance, after, reward, ends in table[state][action]
    ]
    name = env.spec.id if env.spec else ""
    return world_from({"name": name, "start": _starts(env.unwrapped), "transitions": transitions})


gymnasium.register("TDLab-v0", entry_point="engine.gym:WorldEnv")
