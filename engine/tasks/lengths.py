"""How long a run is when nobody says: long enough for news to spread, and for noise to average out."""

import math

from engine import exact
from engine.core.stopping import StopAt
from engine.exact.solution import chances_of
from engine.settings.methods import Driver
from engine.settings.options import LARGEST_COUNT
from engine.tasks.defaults import FEWEST_EPISODES, SMALL, THOROUGH, episodes_to_spread, round_up
from engine.tasks.task import Task, check_episodes
from engine.validation import check_count

_MOST_BACKUPS = 200_000_000
_MOST_STEPS = 300_000_000
_PRECISION = 0.035
"""The standard error, as a share of the start's value, that prediction aims for."""
_SIMULATED_STEPS = 100_000_000
_FEWEST_ROLLOUTS, _MOST_ROLLOUTS = 10, 200


def _sweeps(task: Task) -> int:
    """They stop by themselves. News travels a state a sweep, and a maze's way can take in half."""
    states = int(task.mdp.live.sum())
    return max(_MOST_BACKUPS // states, states // 2)


def _rollouts(task: Task) -> int:
    """Few, unless random play soon ends and so is quick to simulate."""
    mdp, settings = task.mdp, task.settings
    random = chances_of(mdp.available, mdp.available, 1.0)
    length = exact.episodes_of(mdp, 1.0, random).length
    if not length < settings.horizon:
        # Along a long way many choices are close, and it takes more episodes to show their shares.
        is_thorough = settings.simulations == THOROUGH["simulations"]
        return _FEWEST_ROLLOUTS * (3 if is_thorough and mdp.state_count > SMALL else 1)
    affordable = _SIMULATED_STEPS / (settings.simulations * mdp.width * length**2)
    return min(max(int(affordable) // 10 * 10, _FEWEST_ROLLOUTS), _MOST_ROLLOUTS)


def _control(task: Task) -> int:
    mdp, settings = task.mdp, task.settings
    spread = episodes_to_spread(settings, int(mdp.action_counts[mdp.reachable].sum()))
    if settings.alpha_schedule != "settling":
        return spread
    pace = settings.algorithm.pace
    stretch = pace.stretch if mdp.is_certain else pace.stretch_with_chance
    if stretch == 1:
        return spread
    affordable = _MOST_STEPS / math.sqrt(mdp.state_count)
    return round_up(min(settings.alpha_hold * stretch, affordable))


def _prediction(task: Task) -> int:
    mdp, settings, method = task.mdp, task.settings, task.settings.algorithm
    assert task.policy is not None
    chances = chances_of(mdp.available, task.policy, settings.epsilon)
    episodes = exact.episodes_of(mdp, settings.gamma, chances)
    if not math.isfinite(episodes.length + episodes.deviation):
        return FEWEST_EPISODES
    # The mean of this many returns would be precise enough.
    returns = (episodes.deviation / (_PRECISION * episodes.value)) ** 2 if episodes.value else 0.0
    if method.rule == "monte_carlo" and not method.first_visit:
        returns *= 2 * max(episodes.visits, 1.0) - 1
    if "alpha" not in method.settings or settings.alpha_schedule == "1/n":
        needed = returns
    elif settings.alpha_schedule == "settling":
        # A step size of α averages about 2 / α returns.
        needed = settings.alpha_hold * max(2.0, settings.alpha * returns / 2)
    else:
        needed = 2 * episodes_to_spread(settings, int(mdp.reachable.sum()))
    return round_up(min(needed, _MOST_STEPS / max(episodes.length, 10.0)))


def usual_episodes(task: Task) -> int:
    """How many episodes, or at most how many sweeps, it takes to learn this world."""
    method = task.settings.algorithm
    if method.sweeps:
        return _sweeps(task)
    if method.driver is Driver.ROLLOUT:
        return _rollouts(task)
    return _control(task) if method.learns_q else _prediction(task)


def goal_for(task: Task, steps: int | None = None) -> StopAt:
    """Where a whole run ends: after these steps or else after its episodes."""
    if steps is not None:
        return StopAt(steps=check_count("steps", steps, 1, LARGEST_COUNT))
    settings = task.settings
    check_episodes(task.mdp, settings, "--steps")
    return StopAt(
        episodes=settings.episodes or usual_episodes(task),
        until_settled=settings.algorithm.sweeps and not settings.episodes,
    )
