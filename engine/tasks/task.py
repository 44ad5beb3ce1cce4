"""All that the loop needs of a world and its settings, and what it cannot take."""

from typing import NamedTuple

from engine.arrays import Flags, Floats
from engine.errors import InputError
from engine.mdp.table import Mdp
from engine.settings.methods import Driver
from engine.settings.options import Settings

LONGEST_TRAJECTORY = 5_000_000
MOST_SIMULATED_STEPS = 10_000_000


class Task(NamedTuple):
    """A world's table with the settings that it is learned under."""

    mdp: Mdp
    settings: Settings
    policy: Flags | None = None
    """States by actions: the greedy actions of the policy to evaluate."""
    exact: Floats | None = None
    """For sweeps at gamma 1, the values that they should come to. Not all need be finite."""
    resting: Flags | None = None
    """If those sweeps can stall at other values, the states that can loop for ever for nothing."""


def check_task(mdp: Mdp, settings: Settings) -> None:
    method = settings.algorithm
    if method.waits and not mdp.can_end:
        raise InputError(
            f"{method.title} waits for an episode to end, and none can: no goal or hole can be "
            "reached from a start. Open a way to one, or choose a method that learns at every step."
        )
    if method.driver is Driver.EPISODIC and settings.max_steps > LONGEST_TRAJECTORY:
        raise InputError(
            f"{method.title} remembers the whole episode, so max_steps must be at most "
            f"{LONGEST_TRAJECTORY:,}, not {settings.max_steps:,}."
        )
    simulated = settings.simulations * settings.horizon
    if method.driver is Driver.ROLLOUT and simulated > MOST_SIMULATED_STEPS:
        raise InputError(
            f"simulations times horizon must be at most {MOST_SIMULATED_STEPS:,}, not {simulated:,}."
        )


def has_episodes(mdp: Mdp, settings: Settings) -> bool:
    """Whether there are episodes to count. A sweep counts as one."""
    return settings.algorithm.sweeps or mdp.can_end


def check_episodes(mdp: Mdp, settings: Settings, instead: str) -> None:
    if not has_episodes(mdp, settings):
        raise InputError(
            "No episode can end in this world: no goal or hole can be reached from a start. "
            f"Ask for a number of steps instead, with {instead}."
        )
