"""A Gymnasium environment's table `P` as a world, once sampled steps have borne it out."""

import copy
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from numbers import Integral
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from scipy.special import bdtr

from engine.arrays import Flags, Integers
from engine.errors import InputError, excerpt
from engine.files.schema import world_from
from engine.gym.environment import WorldEnv
from engine.mdp.table import Mdp
from engine.worlds.world import World, compile_world

Env = gymnasium.Env[Any, Any]
_RESETS, _STEPS = 1000, 20_000
_STEPS_A_PLAN, _LOOK_AHEAD = 500, 100
_FLUKE = 1e-9
"""Counts that are less likely than this, given the table, show that it is wrong."""


class Entry(NamedTuple):
    """One outcome in a table P."""

    chance: float
    next_state: int
    reward: float
    ends: bool
    noise: float = 0.0
    """The standard deviation of the reward, which only TD Lab's own environments tell."""

    def is_like(self, other: "Entry") -> bool:
        leeway = 1e-9 + 7 * max(self.noise, other.noise)
        same_reward = math.isclose(self.reward, other.reward, rel_tol=1e-6, abs_tol=leeway)
        same_place = self.ends or self.next_state == other.next_state
        return same_reward and self.ends == other.ends and same_place

    def __str__(self) -> str:
        where = "ends the episode" if self.ends else f"leads to state {self.next_state}"
        return f"pays {self.reward:g} and {where}"


Table = list[list[list[Entry]]]
"""By state and action."""


def _attribute(env: Env, name: str) -> Any:
    """From the outermost wrapper that has it. None if none does."""
    return env.get_wrapper_attr(name) if env.has_wrapper_attr(name) else None


def _table_of(env: Env) -> Table:
    table = _attribute(env, "P")
    if table is None:
        raise InputError(f"{env.unwrapped} has no table P of its transitions.")
    try:
        entries = [
            [
                [Entry(float(p), int(to), float(r), bool(ends)) for p, to, r, ends in table[s][a]]
                for a in range(len(table[s]))
            ]
            for s in range(len(table))
        ]
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(
            "P[state][action] must list (probability, next state, reward, terminated), with states "
            f"and actions numbered from 0 ({error!r})."
        ) from None
    if isinstance(own := env.unwrapped, WorldEnv) and table is own.P:
        for state, actions in enumerate(entries):
            for action, listed in enumerate(actions):
                noises = [branch.noise for branch in own.branches(state, action)]
                listed[:] = [e._replace(noise=n) for e, n in zip(listed, noises, strict=True)]
    return entries


@contextmanager
def _stand_in(env: Env) -> Iterator[Env]:
    """A copy to try steps on, which draws nothing. One that cannot be copied has to stand for itself."""
    with suppress(TypeError):
        env = copy.deepcopy(env)
    mode, env.unwrapped.render_mode = env.unwrapped.render_mode, None
    try:
        yield env
    finally:
        env.unwrapped.render_mode = mode


def _differs(what: str) -> InputError:
    return InputError(
        f"The environment does not do what its table P says: {what}. A wrapper or an option changes "
        "it: leave that out, or give the wrapper a P of its own."
    )


def _state(observation: Any, table: Table) -> int:
    if not (isinstance(observation, Integral) and 0 <= int(observation) < len(table)):
        raise _differs(
            f"it observes {excerpt(observation)}, which is not one of the table's states"
        )
    return int(observation)


def _is_plausible(seen: int, tries: int, chance: float) -> bool:
    """Whether something of that chance can come up so often, by a two-sided binomial test."""
    if not 0 < chance < 1 - 1e-9:
        return seen == round(chance) * tries
    return bool(min(bdtr(seen, tries, chance), bdtr(tries - seen, tries, 1 - chance)) > _FLUKE)


def _starts(env: Env, table: Table) -> dict[str, float]:
    """Those that the environment states, if it keeps to them. Otherwise those of many resets."""
    counts = Counter(_state(env.reset(seed=seed)[0], table) for seed in range(_RESETS))
    stated = _attribute(env, "initial_state_distrib")
    if stated is not None and len(stated) == len(table):
        chances = dict(enumerate(map(float, stated)))
        if all(_is_plausible(counts[state], _RESETS, chance) for state, chance in chances.items()):
            return {str(state): chance for state, chance in chances.items() if chance}
    return {str(state): count / _RESETS for state, count in sorted(counts.items())}


def _towards(mdp: Mdp, unseen: Flags) -> Integers:
    """By state, the action that leads soonest to an outcome that has not been seen yet."""
    values, novelty = np.zeros(mdp.state_count), mdp.total(unseen)
    for _ in range(_LOOK_AHEAD):
        q = novelty + 0.97 * mdp.total(np.append(values, (0.0, 0.0))[mdp.onward] * ~unseen)
        values = q.max(axis=1)
    return np.asarray(q.argmax(axis=1))


def _check_steps(env: Env, table: Table, mdp: Mdp) -> None:
    """Hold many steps against P. They head for what has not been seen, as chance seldom finds a goal."""
    seen: dict[tuple[int, int], Counter[Entry]] = defaultdict(Counter)
    unseen, random = np.ones(len(mdp.outcomes), bool), np.random.default_rng(0)
    state = _state(env.reset(seed=0)[0], table)
    for step in range(_STEPS):
        if step % _STEPS_A_PLAN == 0:
            plan = _towards(mdp, unseen)
        follows = step // _STEPS_A_PLAN % 2 and random.random() < 0.9
        action = int(plan[state] if follows else random.integers(len(table[state])))
        observation, reward, ends, truncated, _ = env.step(action)
        came = Entry(1.0, _state(observation, table), float(reward), bool(ends))
        possible = [entry for entry in table[state][action] if entry.chance]
        ways = [way for way, entry in enumerate(possible) if entry.is_like(came)]
        if not ways:
            raise _differs(f"action {action} in state {state} {came}, which P does not list")
        seen[state, action][possible[ways[0]]] += 1
        unseen[mdp.offsets[state * mdp.width + action] + np.array(ways)] = False
        state = _state(env.reset()[0], table) if ends or truncated else came.next_state
    for (state, action), counts in seen.items():
        entries = table[state][action]
        for entry in entries:
            chance = math.fsum(other.chance for other in entries if other.is_like(entry))
            count = sum(n for other, n in counts.items() if other.is_like(entry))
            if not _is_plausible(count, counts.total(), chance):
                raise _differs(
                    f"action {action} in state {state} {entry} in {count:,} of {counts.total():,} "
                    f"tries, where P has a chance of {chance:.3g}"
                )


def _transitions(table: Table) -> list[dict[str, Any]]:
    return [
        {
            "from": str(state),
            "action": str(action),
            "to": None if entry.ends else str(entry.next_state),
            "probability": entry.chance,
            "reward": entry.reward,
            "noise": entry.noise or None,
        }
        for state, actions in enumerate(table)
        for action, entries in enumerate(actions)
        for entry in entries
    ]


def stated_world(env: Env, starts: Iterable[int]) -> World:
    """The world of an environment's `P` table, taken on trust, with these starts unless it has its own."""
    start: object = [str(state) for state in starts]
    if (stated := _attribute(env, "initial_state_distrib")) is not None:
        start = {str(state): float(chance) for state, chance in enumerate(stated) if chance}
    name = env.spec.id if env.spec else ""
    return world_from({"name": name, "start": start, "transitions": _transitions(_table_of(env))})


def from_gymnasium(env: Env) -> World:
    """The world of an environment's `P` table, once sampled steps have borne that out.

    States and actions keep their numbers.
    """
    table = _table_of(env)
    transitions = _transitions(table)
    name = env.spec.id if env.spec else ""
    mdp = compile_world(world_from({"start": "0", "transitions": transitions}))
    with _stand_in(env) as trial:
        start = _starts(trial, table)
        _check_steps(trial, table, mdp)
    return world_from({"name": name, "start": start, "transitions": transitions})
