"""The settings that nobody gave. They are meant to learn, which `python -m tests.survey` checks."""

import math
from functools import lru_cache

import numpy as np

from engine.mdp.table import Happened, Mdp
from engine.settings.options import Settings
from engine.worlds.grid import Grid, Kind
from engine.worlds.world import World, compile_world

FEWEST_EPISODES = 500
_FEWEST_PAIRS, _FEWEST_PAIRS_WITH_CHANCE = 150, 625
"""For control, a smaller world takes as long as one with this many pairs of state and action."""
THOROUGH = {"simulations": 10_000, "horizon": 300}
SMALL, _MIDDLING = 200, 1000
"""The most states of a small world, and of one of middling size."""
_FEWEST_ENDINGS = 50
"""How many of the thorough simulations from the start must be expected to end, in a middling world."""


def round_up(episodes: float) -> int:
    """To a multiple of 500, or of half a power of ten."""
    unit = max(FEWEST_EPISODES, 5 * 10 ** (len(str(int(episodes))) - 2))
    return int(max(math.ceil(episodes / unit), 1) * unit)


def episodes_to_spread(settings: Settings, estimates: int) -> int:
    """An update passes on the share α of its news, and to one estimate only."""
    if settings.algorithm.learns_q:
        estimates = max(estimates, _FEWEST_PAIRS)
    return round_up(settings.algorithm.pace.passes * estimates / max(settings.alpha, 0.005))


def _with_step_size(world: World, given: Settings, settings: Settings) -> Settings:
    """A step size that someone chose is constant. The method's own settles, so that noise dies out."""
    method, stated = settings.algorithm, settings.given
    suggested = "alpha" in world.learning.given and settings.alpha == world.learning.alpha
    if "alpha" not in stated:
        settings = settings.but(alpha=method.alpha)
    if not ("alpha" in given.given or suggested or "alpha_schedule" in stated):
        settings = settings.but(alpha_schedule="settling")
    if settings.alpha_schedule != "settling" or "alpha_hold" in stated:
        return settings
    estimates = world.state_count
    if method.learns_q:
        estimates *= len(world.policy_columns)
        if world.has_chance:
            estimates = max(estimates, _FEWEST_PAIRS_WITH_CHANCE)
    return settings.but(alpha_hold=episodes_to_spread(settings, estimates))


def _chance_of_ending(mdp: Mdp, steps: int) -> float:
    """Of random play from a start, within that many steps."""
    at_once = mdp.total(mdp.where(Happened.ENDED))
    chances = np.zeros(mdp.state_count)
    for _ in range(steps):
        later = mdp.total(np.append(chances, (mdp.start_value(chances), 0.0))[mdp.onward])
        chances = ((at_once + later) * mdp.available).sum(axis=1) / np.maximum(mdp.action_counts, 1)
    return mdp.start_value(chances)


@lru_cache(maxsize=8)
def _repays_thoroughness(world: World) -> bool:
    """Whether the most simulations can find the best action. If not, they only keep the user waiting."""
    has_cliff = isinstance(world, Grid) and (world.kinds == Kind.CLIFF).any()
    if has_cliff or world.problem or world.state_count > _MIDDLING:
        return False
    if world.state_count <= SMALL:
        return True
    ending = _chance_of_ending(compile_world(world), THOROUGH["horizon"])
    return ending * THOROUGH["simulations"] >= _FEWEST_ENDINGS


def _with_simulations(world: World, settings: Settings) -> Settings:
    if settings.given.keys().isdisjoint(THOROUGH) and _repays_thoroughness(world):
        return settings.but(**THOROUGH)
    return settings


def _usual_policy(world: World) -> str:
    if "painted" in world.policies:
        return "painted"
    return "random" if isinstance(world, Grid) and world.moves == "left-right" else "optimal"


def _with_policy(world: World, given: Settings, settings: Settings) -> Settings:
    """A painted policy is followed as painted, unless it was asked to explore."""
    settings = settings.but(policy=settings.policy or _usual_policy(world))
    suggested = world.learning
    is_for_prediction = suggested.policy == "painted" or suggested.algorithm.follows_policy
    meant_for_it = "epsilon" in suggested.given and is_for_prediction
    if settings.policy == "painted" and not ("epsilon" in given.given or meant_for_it):
        return settings.but(epsilon=0.0)
    return settings


def resolve(world: World, given: Settings | None = None) -> Settings:
    """The settings that a run in this world would have."""
    given = given or Settings()
    settings = given.over(world.learning, world.state_count)
    if "alpha" in settings.algorithm.settings:
        settings = _with_step_size(world, given, settings)
    if "simulations" in settings.algorithm.settings:
        settings = _with_simulations(world, settings)
    if settings.algorithm.follows_policy:
        settings = _with_policy(world, given, settings)
    return settings
