"""All that the loop needs of a world and its settings, and how long it runs."""

from typing import Any, NamedTuple

from engine.arrays import Flags, Floats, Records
from engine.core.stopping import StopAt
from engine.errors import InputError
from engine.mdp.table import Mdp
from engine.methods.common.settings import LARGEST_COUNT
from engine.settings.options import Settings
from engine.validation import check_count


class Task(NamedTuple):
    """A world's table with the settings that it is learned under."""

    mdp: Mdp
    settings: Settings
    policy: Flags | None = None
    """States by actions: the greedy actions of the policy to evaluate."""
    own: Any = 0
    """The method's own parameters."""
    initial: Floats | None = None
    """As `initial_table` gives it."""
    given: Records | None = None
    """The steps to make, if they are not sampled."""


def has_episodes(mdp: Mdp, settings: Settings) -> bool:
    """Whether there are episodes to count. A sweep counts as one."""
    return settings.algorithm.sweeps or mdp.can_end


def check_episodes(mdp: Mdp, settings: Settings, instead: str) -> None:
    if not has_episodes(mdp, settings):
        raise InputError(
            "No episode can end in this world: no goal or hole can be reached from a start. "
            f"Ask for a number of steps instead, with {instead}."
        )


def usual_episodes(task: Task) -> int:
    """How many episodes, or at most how many sweeps, it takes to learn this world."""
    if task.given is not None:
        return int((task.given["terminated"] | task.given["truncated"]).sum())
    return task.settings.algorithm.usual_episodes(task.mdp, task.settings, task.policy)


def goal_for(task: Task, steps: int | None = None) -> StopAt:
    """Where a whole run ends: after these steps or else after its episodes."""
    if steps is not None:
        return StopAt(steps=check_count("steps", steps, 1, LARGEST_COUNT))
    settings = task.settings
    if task.given is not None:
        return StopAt(episodes=usual_episodes(task))
    check_episodes(task.mdp, settings, "--steps")
    return StopAt(
        episodes=settings.episodes or usual_episodes(task),
        until_settled=settings.algorithm.sweeps and not settings.episodes,
    )
