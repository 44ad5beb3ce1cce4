"""The settings that nobody gave. They are meant to learn, which `python -m tests.survey` checks."""

from functools import partial

from engine.methods.common.sampled import Sampled
from engine.settings.options import Settings
from engine.worlds.grid import Grid
from engine.worlds.world import World, compile_world

_PASSES_A_START = 5
_FEWEST_PAIRS_WITH_CHANCE = 625
"""For control, a smaller world with chance takes as long as one with this many pairs of state and action."""


def _with_step_size(method: Sampled, world: World, given: Settings, settings: Settings) -> Settings:
    """A step size that someone chose is constant. The method's own settles, so that noise dies out."""
    stated = settings.given
    suggested = "alpha" in world.learning.given and settings.alpha == world.learning.alpha
    if "alpha" not in stated:
        settings = settings.but(alpha=method.fallback_alpha)
    if not ("alpha" in given.given or suggested or "alpha_schedule" in stated):
        settings = settings.but(alpha_schedule="settling")
    if settings.alpha_schedule != "settling" or "alpha_hold" in stated:
        return settings
    # Where episodes are short, a start is updated only in those that begin there.
    estimates = max(world.state_count, _PASSES_A_START * world.start_count)
    if method.learns_q:
        estimates = world.state_count * len(world.policy_columns)
        if world.has_chance:
            estimates = max(estimates, _FEWEST_PAIRS_WITH_CHANCE)
    return settings.but(alpha_hold=method.episodes_to_spread(settings, estimates))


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
    method = settings.algorithm
    if isinstance(method, Sampled) and "alpha" in method.settings:
        settings = _with_step_size(method, world, given, settings)
    if not world.problem:
        suited = method.suited_to(world.state_count, partial(compile_world, world), settings)
        settings = settings.but(**suited) if suited else settings
    if world.episodes and not method.uses_model:
        settings = settings.but(
            max_steps=max(settings.max_steps, world.episodes.longest), exploring_starts=None
        )
    if method.follows_policy:
        settings = _with_policy(world, given, settings)
    return settings
