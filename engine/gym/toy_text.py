"""The world that an environment is, drawn as a grid where it is one of Gymnasium's own."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium.envs.toy_text import CliffWalkingEnv, FrozenLakeEnv

from engine.checking.q_tables import FROZEN_LAKE_ORDER
from engine.files.reading import built_in_worlds, load_world
from engine.files.schema import world_from
from engine.gym.environment import WorldEnv
from engine.gym.tables import Env, stated_world
from engine.worlds.moves import COMPASS
from engine.worlds.world import World

_LAKE_ACTIONS = [[direction.name for direction in COMPASS].index(n) for n in FROZEN_LAKE_ORDER]


def _slip(outcomes: list[Any]) -> float:
    """Where there are three outcomes, the first and the last go sideways."""
    return float(outcomes[0][0] + outcomes[2][0]) if len(outcomes) == 3 else 0.0


def _lake(env: FrozenLakeEnv) -> World:
    letters = np.asarray(env.desc).astype(str)
    acting = [state for state, letter in enumerate(letters.flat) if letter in "SF"]
    names = {"G": "goal", "H": "hole"}
    rewards = {"step": 0.0, "goal": 1.0, "hole": 0.0} | {
        names.get(letters.flat[after], "step"): float(reward)
        for state in acting
        for outcomes in env.P[state].values()
        for _, after, reward, _ in outcomes
    }
    rows = "".join("".join(row).replace("F", ".") + "\n" for row in letters)
    slip = _slip(env.P[acting[0]][0])
    return world_from({"name": "Frozen lake", "map": rows, "slip": slip, "rewards": rewards})


def world_of(env: Env, starts: Iterable[int]) -> tuple[World, list[int] | None] | None:
    """With the world's number for each action, if those differ. None if it has no table of its own."""
    bare = env.unwrapped
    if not hasattr(bare, "P") or env.observation_space != bare.observation_space:
        return None
    if isinstance(bare, WorldEnv):
        return bare.world, None
    if type(bare) is FrozenLakeEnv:
        return _lake(bare), _LAKE_ACTIONS
    if type(bare) is CliffWalkingEnv:
        cliff: Any = load_world(built_in_worlds()["cliff"])
        return replace(cliff, slip=_slip(bare.P[0][0]), source=""), None
    return stated_world(env, starts), None
