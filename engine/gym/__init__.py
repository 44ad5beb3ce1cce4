"""The bridge to Gymnasium, in both directions. It needs the `gymnasium` extra.

gymnasium.make("engine.gym:TDLab-v0", world="maze.toml")
"""

import gymnasium

from engine.gym.environment import WorldEnv
from engine.gym.recorder import Recorder
from engine.gym.tables import from_gymnasium

__all__ = ["Recorder", "WorldEnv", "from_gymnasium"]

gymnasium.register("TDLab-v0", entry_point="engine.gym:WorldEnv")
