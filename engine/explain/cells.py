"""What is known of one state, for its tooltip."""

import math
from collections import defaultdict
from typing import NamedTuple

from engine.exact.solution import why_not_finite
from engine.exact.truth import Truth
from engine.mdp.table import Happened
from engine.runs.state import RunState
from engine.wording import signed
from engine.worlds.grid import Grid, Kind

_MOST_ACTIONS = 12
_MOST_LANDINGS = 4


class ActionFacts(NamedTuple):
    """An action's estimate, its true value, and where it leads."""

    name: str
    estimate: str
    true: str
    leads_to: str
    greedy: bool


class StateFacts(NamedTuple):
    """A state's tooltip."""

    title: str
    lines: list[str]
    actions: list[ActionFacts]


def leads_to(run_state: RunState, state: int, action: int) -> str:
    chances: dict[str, float] = defaultdict(float)
    world, mdp = run_state.world, run_state.mdp
    pair = state * mdp.width + action
    for outcome in mdp.outcomes[mdp.offsets[pair] : mdp.offsets[pair + 1]]:
        place = world.state_name(int(outcome.landing))
        if outcome.happened & Happened.FELL.value:
            place = "a fall"
        elif outcome.happened & Happened.ENDED.value:
            place = "the end" if outcome.landing == state else f"{place}, the end"
        chances[place] += outcome.probability
    ranked = sorted(chances.items(), key=lambda item: -item[1])
    shown = [f"{place} {signed(100 * chance, 3)}%" for place, chance in ranked[:_MOST_LANDINGS]]
    return "; ".join(shown + [f"{len(ranked) - len(shown)} more"] * (len(ranked) > len(shown)))


def state_facts(run_state: RunState, truth: Truth | None, state: int) -> StateFacts:
    world, title = run_state.world, run_state.world.state_name(state)
    lines = []
    if isinstance(world, Grid):
        cell = world.cell(state)
        kind, key = Kind(world.kinds[cell]), int(world.cells[cell])
        title += f" {kind.name.lower()}"
        if key not in (Kind.FLOOR, Kind.WALL, Kind.START):
            noise = world.specials[key].noise if key in world.specials else 0
            lines.append(
                f"Reward {signed(world.reward_of(key))}" + f" ± {signed(noise)}" * bool(noise)
            )
    if not run_state.mdp.live[state]:
        return StateFacts(title, lines, [])
    value = (
        f"{'max Q' if run_state.method.learns_q else 'V'} = {signed(run_state.values[state], 5)}"
    )
    if truth:
        true = truth.values[state]
        value += (
            f", truly {signed(true, 5)}" if math.isfinite(true) else f"; {why_not_finite(true)}"
        )
    lines += [
        value,
        f"{'Backups' if run_state.method.sweeps else 'Visits'}: {run_state.visits[state]:,}",
    ]
    actions = [
        ActionFacts(
            name,
            signed(run_state.q[state, a], 5) + " (untried)" * (not run_state.tried[state, a]),
            signed(truth.solution.q[state, a], 5) if truth else "",
            leads_to(run_state, state, a),
            bool(run_state.greedy[state, a]),
        )
        for a, name in enumerate(world.action_names(state)[:_MOST_ACTIONS])
    ]
    return StateFacts(title, lines, actions)
