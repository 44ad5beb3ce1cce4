"""What is known of one state, for its tooltip."""

import math
from typing import NamedTuple

from engine.exact.solution import why_not_finite
from engine.exact.truth import Truth
from engine.methods.common.beliefs import belief_text
from engine.methods.common.outcomes import leads_to
from engine.runs.state import RunState
from engine.wording import signed
from engine.worlds.grid import Grid, Kind

_MOST_ACTIONS = 12


class ActionFacts(NamedTuple):
    """An action's estimate, its true value, and where it leads."""

    name: str
    estimate: str
    true: str
    leads_to: str
    believed: str
    """Where a learned model has it lead, if there is one."""
    greedy: bool


class StateFacts(NamedTuple):
    """A state's tooltip."""

    title: str
    lines: list[str]
    actions: list[ActionFacts]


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
                f"Reward {signed(world.reward_of(key))}" + (f" ± {signed(noise)}" if noise else "")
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
            signed(run_state.q[state, a], 5) + ("" if run_state.tried[state, a] else " (untried)"),
            signed(truth.solution.q[state, a], 5) if truth else "",
            leads_to(run_state.mdp, world, state, a),
            belief_text(run_state, world, state, a) if run_state.method.learns_model else "",
            bool(run_state.greedy[state, a] and run_state.tried[state].any()),
        )
        for a, name in enumerate(world.action_names(state)[:_MOST_ACTIONS])
    ]
    return StateFacts(title, lines, actions)
