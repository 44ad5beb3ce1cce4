"""Giving a world its steps and initial values one at a time, as an editor does."""

from dataclasses import replace
from typing import TypeVar

from engine.checking.placing import likeliest_action, step_in
from engine.errors import InputError
from engine.mdp.table import Mdp
from engine.validation import Amount, Checked
from engine.worlds.given import Episodes, Step
from engine.worlds.graph import Graph
from engine.worlds.grid import LEAVING, Grid, Kind
from engine.worlds.world import compile_world

_World = TypeVar("_World", Grid, Graph)
MOST_EDITED_STEPS = 20_000


class _Numbers(Checked):
    """Checks them as a world file's would be checked."""

    value: Amount = 0.0
    reward: Amount = 0.0


def with_initial_value(world: _World, state: int, action: str, value: object) -> _World:
    """With no action's name it is the state's value. None takes a value away."""
    pair = world.key_of(state), action
    values = {other: old for other, old in world.initial_values.items() if other != pair}
    if value is not None:
        values[pair] = _Numbers.check({"value": value}).value
    return replace(world, initial_values=values)


def _steps_of(grid: Grid) -> list[list[Step]]:
    if grid.episodes and len(grid.episodes.steps) > MOST_EDITED_STEPS:
        raise InputError(f"More than {MOST_EDITED_STEPS:,} given steps cannot be edited by hand.")
    return list(grid.episodes or ())


def where_it_stands(grid: Grid) -> int:
    """Where the last given episode has come to or, if that is over, the first start."""
    episodes = grid.episodes
    if episodes and not (last := episodes.steps[-1]).terminated:
        state = grid.state_with(episodes.states[last.next_state])
        if state is not None:
            return state
    return int(compile_world(grid).starts[0])


def _usual_reward(grid: Grid, mdp: Mdp, state: int, action: int, after: int | None) -> float:
    """What the world pays for that outcome or, if it has none such, for arriving there."""
    pair = state * mdp.width + action
    for reward, landing, *_ in mdp.outcomes[mdp.offsets[pair] : mdp.offsets[pair + 1]].tolist():
        if after in (landing, None):
            return float(reward)
    if after is None or grid.kinds.flat[after] in LEAVING:
        return grid.rewards.step
    return grid.reward_of(int(grid.cells.flat[after]))


def with_step(grid: Grid, state: int, clicked: int, action: str | None, reward: object) -> Grid:
    """A step goes on the last episode if it begins where that stands. What is None is as the world has it."""
    mdp, names = compile_world(grid), grid.action_names(state)
    if not mdp.live[state]:
        raise InputError(f"No agent acts in {grid.state_name(state)}.")
    after: int | None = clicked
    if grid.kinds.flat[state] == Kind.EXIT:
        after, action = None, names[0]
    elif grid.kinds.flat[clicked] == Kind.WALL:
        (row, column), (to_row, to_column) = grid.cell(state), grid.cell(clicked)
        aimed = [
            way.name
            for way in grid.directions
            if (way.down, way.right) == (to_row - row, to_column - column)
        ]
        after, action = state, action or next(iter(aimed), None)
    elif clicked == state and action is None:
        raise InputError(
            f"The agent stands at {grid.state_name(state)}. Click where it lands next or, if it "
            "stays there, first choose its action under the tools."
        )
    if action is not None and action not in names:
        raise InputError(f"This world has no move '{action}'. Choose other moves under World.")
    number = names.index(action) if action else likeliest_action(mdp, state, after)
    if number is None:
        raise InputError(
            f"No action leads from {grid.state_name(state)} to {grid.state_name(clicked)}. "
            "Choose one in the tool's list, or drag from another cell."
        )
    paid = _usual_reward(grid, mdp, state, number, after)
    if reward is not None:
        paid = _Numbers.check({"reward": reward}).reward
    step, episodes = step_in(grid, state, number, paid, after), _steps_of(grid)
    if episodes and not episodes[-1][-1].terminated and episodes[-1][-1].next_state == step.state:
        episodes[-1].append(step)
    else:
        episodes.append([step])
    return replace(grid, episodes=Episodes.of(episodes))


def without_last_step(grid: Grid) -> Grid:
    episodes = _steps_of(grid)
    if episodes:
        episodes[-1].pop()
    return replace(grid, episodes=Episodes.of(episodes) if any(episodes) else None)
