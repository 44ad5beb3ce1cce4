"""Why this action, and why this landing."""

from typing import NamedTuple

import numpy as np

from engine.core.records import NO_ACTION, Record, Why
from engine.mdp.table import Happened
from engine.runs.state import RunState
from engine.wording import signed
from engine.worlds.grid import Grid, Kind
from engine.worlds.moves import COMPASS
from engine.worlds.world import World


class Option(NamedTuple):
    """An action with its chance of being chosen."""

    action: str
    chance: float
    taken: bool


class ActionChoice(NamedTuple):
    """Why an action was taken, and what else could have been."""

    sentence: str
    options: list[Option]


def _percent(chance: float) -> str:
    return f"{signed(100 * chance, 3)}%"


def _table_at_choice(run_state: RunState, record: Record) -> RunState:
    """An action that was chosen as A′ was chosen during the tick before, ahead of its update."""
    earlier = run_state.records[-2] if len(run_state.records) > 1 else None
    is_early = (
        earlier is not None
        and earlier.next_action != NO_ACTION
        and earlier.episode == record.episode
    )
    return run_state.before(2 if is_early else 1)


def why_action(run_state: RunState, record: Record, worth: str) -> ActionChoice:
    """`worth` is what a greedy action has most of."""
    state, action, method = int(record.state), int(record.action), run_state.method
    names = run_state.world.action_names(state)
    if record.why == Why.DRIVEN:
        return ActionChoice(f"You chose {names[action]}.", [])
    then = _table_at_choice(run_state, record)
    policy = then.policy_in(state, record.epsilon)
    options = [
        Option(name, float(policy.probability(a)), a == action) for a, name in enumerate(names)
    ]
    ties, name = int(then.rows[state].ties), names[action]
    if len(names) == 1:
        return ActionChoice("It is the only action here.", options)
    if record.why == Why.EXPLORING_START:
        return ActionChoice(
            f"An exploring start: the state and {name} were both drawn at random.", options
        )
    if record.why == Why.EXPLORED:
        anyway = (
            ", which is greedy anyway" if then.policy_in(state, 0.0).probability(action) else ""
        )
        epsilon = _percent(record.epsilon)
        return ActionChoice(
            f"Exploration: the {epsilon} chance came up, and it drew {name}{anyway}.", options
        )
    if method.follows_policy:
        among = f", one of {ties} that it takes equally often" if ties > 1 else ""
        return ActionChoice(f"The policy says {name}{among}.", options)
    if ties > 1:
        return ActionChoice(
            f"A tie: {name} was drawn from the {ties} actions that look best.", options
        )
    return ActionChoice(f"Greedy: {name} has the highest {worth} here.", options)


def _plain_landing(grid: Grid, record: Record) -> str:
    (row, column), move = grid.cell(record.state), grid.directions[record.action]
    landing = grid.state_name(int(record.landing))
    if grid.cell(record.landing) == (row + move.down, column + move.right):
        return f"The move went as intended, to {landing}."
    return f"A wall was in the way, so it slid along that to {landing}."


def why_landing(world: World, record: Record) -> str:
    happened, landing = int(record.happened), world.state_name(int(record.landing))
    ended = bool(happened & Happened.ENDED)
    if not isinstance(world, Grid):
        return "The episode ended." if ended else f"It led to {landing}."
    if happened & Happened.JUMPED and world.kinds.flat[record.state] == Kind.EXIT:
        return "It took the exit, which ends the episode."
    if happened & Happened.JUMPED:
        return (
            f"Every action in a jump cell {'ends the episode' if ended else f'leads to {landing}'}."
        )
    causes = ["The move slipped sideways"] if happened & Happened.SLIPPED else []
    wind = world.wind[world.cell(record.state)].astype(int)
    if happened & Happened.BLOWN and wind.any():
        way = next(d.name for d in COMPASS if (d.down, d.right) == tuple(np.sign(wind)))
        change = bool(happened & Happened.GUST) - bool(happened & Happened.LULL)
        what = {1: "A gust", 0: "The wind", -1: "A lull in the wind"}[change]
        causes.append(f"{what} pushed it {abs(wind.sum()) + change} {way}")
    elif happened & Happened.LULL:
        causes.append("The wind dropped")
    if happened & Happened.BUMPED:
        return ". ".join([*causes, f"It bumped into a wall and stayed at {landing}."])
    if happened & Happened.FELL:
        start = world.state_name(int(record.next_state))
        result = (
            f"It fell off the cliff at {landing} and was put back at {start}. The episode goes on."
        )
    elif ended:
        end = "a hole" if world.kinds[world.cell(record.landing)] == Kind.HOLE else "the goal"
        result = f"It reached {end} at {landing}, which ends the episode."
    else:
        result = f"It landed at {landing}." if causes else _plain_landing(world, record)
    return ". ".join([*causes, result])
