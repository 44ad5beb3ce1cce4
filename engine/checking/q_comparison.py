"""Holding a finished Q table against the exact answer."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from engine import exact
from engine.arrays import Flags, Floats
from engine.errors import InputError
from engine.exact.solution import Solution, best_actions
from engine.mdp.table import Mdp
from engine.methods.common.verdicts import slack
from engine.settings.options import Settings
from engine.wording import counted, listed, signed
from engine.worlds.world import World, compile_world

_SAME = 1e-6


@dataclass(frozen=True, eq=False)
class TableReport:
    """How near a table is to the exact values, and what acting on it is worth."""

    is_right: bool
    """Whether its return, and its value at the start, are within a tenth of the exact ones."""
    start_value: float
    greedy_return: float
    exact_return: float
    largest_error: float
    """Among the states that can be reached."""
    wrong_states: list[int]
    """Those of them in which it prefers an action that is not among the best."""
    sentences: list[str]
    exact: Floats = field(repr=False)

    def __str__(self) -> str:
        return "\n".join(self.sentences)


def _start_value(mdp: Mdp, q: Floats) -> float:
    return mdp.start_value(q.max(axis=1, where=mdp.available, initial=-np.inf))


def _errors(q: Floats, solution: Solution) -> Floats:
    mdp = solution.mdp
    compared = mdp.available & mdp.reachable[:, None] & np.isfinite(solution.q)
    return np.abs(np.subtract(q, solution.q, out=np.zeros_like(q), where=compared))


def _largest_error(q: Floats, world: World, solution: Solution) -> str:
    errors = _errors(q, solution)
    if errors.max() <= _SAME:
        return "Every value is exact."
    state, action = divmod(int(errors.argmax()), q.shape[1])
    return (
        f"The largest error is in Q({world.state_name(state)}, {world.action_names(state)[action]}): "
        f"{signed(q[state, action])}, where the exact value is {signed(solution.q[state, action])}."
    )


def _wrong_choices(world: World, wrong: Flags, on_the_way: Flags) -> Iterator[str]:
    if not wrong.any():
        yield "It prefers a best action in every state that can be reached."
        return
    met = [world.state_name(state) for state in np.flatnonzero(wrong & on_the_way).tolist()]
    yield (
        f"It prefers an action that is not the best in {counted(int(wrong.sum()), 'state')}. "
        + (
            f"Acting on it, an agent meets {listed(met)}."
            if met
            else "An agent that acts on it meets none."
        )
    )


def check_q_table(q: Floats, world: World, settings: Settings | None = None) -> TableReport:
    """Against the values that a method tends to: q*, unless an on-policy method is given."""
    given = settings or Settings()
    held_to = given.but(method=given.method).over(world.learning)
    if not (held_to.algorithm.learns_q and held_to.algorithm.one_step):
        raise InputError(f"A Q table cannot be held to {held_to.method}. Leave the method out.")
    mdp, q = compile_world(world), np.asarray(q, float)
    if q.shape != mdp.available.shape:
        raise InputError(f"The table must be {mdp.state_count:,} states by {mdp.width} actions.")
    solution, target = held_to.algorithm.converges_to(mdp, held_to, None)
    if solution.start_value is None:
        raise InputError("The start has no finite value to hold it against. Give a gamma below 1.")
    with np.errstate(invalid="ignore"):
        greedy = best_actions(mdp, q)
    start, exact_start = (_start_value(mdp, values) for values in (q, solution.q))
    earned, best = (
        exact.evaluate(mdp, solution.gamma, actions, 0.0).start_return
        for actions in (greedy, solution.greedy)
    )
    is_right = abs(start - exact_start) <= slack(exact_start) and best - earned <= slack(best)
    wrong = np.asarray(mdp.reachable & (greedy & ~solution.greedy).any(axis=1))
    sentences = [
        f"The table is {'' if is_right else 'not '}within a tenth of the exact answer: "
        f"{target}, with γ = {signed(solution.gamma)}.",
        f"It values the start at {signed(start)}, and acting greedily on it earns {signed(earned)}. "
        f"The exact table gives {signed(exact_start)} and {signed(best)}.",
        *_wrong_choices(world, wrong, mdp.reached_by(greedy)),
        _largest_error(q, world, solution),
    ]
    return TableReport(
        is_right=is_right,
        start_value=start,
        greedy_return=earned,
        exact_return=best,
        largest_error=float(_errors(q, solution).max()),
        wrong_states=np.flatnonzero(wrong).tolist(),
        sentences=sentences,
        exact=solution.q,
    )
