"""A world's initial values and given episodes, in the numbering of its table."""

import numpy as np

from engine.arrays import Floats, Integers, Records, frozen
from engine.core.records import GIVEN_STEP, NO_ACTION, NO_STATE
from engine.errors import InputError, excerpt
from engine.mdp.table import Happened, Mdp
from engine.methods.common.method import Method
from engine.settings.options import Settings
from engine.worlds.given import Episodes
from engine.worlds.world import World


def initial_table(world: World, mdp: Mdp, method: Method) -> Floats | None:
    """States by actions, or one column for V. It has NaN where no value is given."""
    if not (world.initial_values and "initial" in method.settings):
        return None
    table = np.full((mdp.state_count, mdp.width if method.learns_q else 1), np.nan)
    # A state's value comes first, so that those of its actions replace it.
    for (key, action), value in sorted(world.initial_values.items(), key=lambda item: item[0][1]):
        state = world.state_with(key)
        if state is None or not mdp.live[state]:
            continue
        if not action:
            table[state, : mdp.action_counts[state]] = value
        elif method.learns_q and action in world.action_names(state):
            table[state, world.action_names(state).index(action)] = value
    return frozen(table)


def _outcome_of(mdp: Mdp, state: int, action: int, after: int, terminated: bool) -> tuple[int, int]:
    """The landing and what happened, by the likeliest way in which the world could do that."""
    pair = state * mdp.width + action
    ways = mdp.outcomes[mdp.offsets[pair] : mdp.offsets[pair + 1]].tolist()
    for _, landing, happened, *_ in sorted(ways, key=lambda way: -way[3]):
        arrives = after in mdp.starts if happened & Happened.FELL else after in (landing, NO_STATE)
        if arrives and terminated == bool(happened & Happened.ENDED):
            return landing, happened
    return state if after == NO_STATE else after, Happened.ENDED.value if terminated else 0


def _acting_state(world: World, mdp: Mdp, episodes: Episodes, index: int) -> int:
    state = world.state_with(episodes.states[index])
    if state is None or not mdp.live[state]:
        raise InputError(
            f"the world has no state {excerpt(world.key_name(episodes.states[index]))} to act in."
        )
    return state


def _action_in(world: World, state: int, name: str) -> int:
    if name not in world.action_names(state):
        raise InputError(f"{world.state_name(state)} has no action {excerpt(name)}.")
    return world.action_names(state).index(name)


def _numbered(world: World, mdp: Mdp, episodes: Episodes, step: np.record) -> tuple[int, ...]:
    """State, action, landing, what happened, next state and next action."""
    state = _acting_state(world, mdp, episodes, step.state)
    action, after, then = (
        _action_in(world, state, episodes.actions[step.action]),
        NO_STATE,
        NO_ACTION,
    )
    if not step.terminated:
        after = _acting_state(world, mdp, episodes, step.next_state)
    elif step.next_state != NO_STATE:
        found = world.state_with(episodes.states[step.next_state])
        after = NO_STATE if found is None else found
    if step.next_action != NO_ACTION and not step.terminated:
        then = _action_in(world, after, episodes.actions[step.next_action])
    landing, happened = _outcome_of(mdp, state, action, after, bool(step.terminated))
    return state, action, landing, happened, landing if step.terminated else after, then


def _kinds_of(steps: Records) -> tuple[Integers, Integers]:
    """The first step of each kind, and each step's kind. Steps of a kind differ in their numbers alone."""
    kinds = steps["terminated"].astype(np.int64)
    for field in "state", "action", "next_state", "next_action":
        kinds = np.unique((kinds << 32) + steps[field], return_inverse=True)[1]
    return np.unique(kinds, return_index=True)[1], kinds


def _without_open_ends(given: Records) -> Records:
    """For a method that needs A′: a step that is cut short without one is left out."""
    open_ended = given["truncated"] & (given["next_action"] == NO_ACTION)
    given["truncated"][:-1] |= open_ended[1:] & ~given["terminated"][:-1]
    if open_ended.all():
        raise InputError(
            "This method needs the action that follows a step. Give one more step, or that action."
        )
    return np.compress(~open_ended, given)


def _copy_recorded(episodes: Episodes, given: Records, settings: Settings) -> None:
    """A program's numbers suit any one-step method. The bootstrap terms are those of the one checked."""
    checked = episodes.checked_with
    is_checked = checked and (checked.method, checked.epsilon) == (
        settings.method,
        settings.epsilon,
    )
    for field in "claimed", "old", "future":
        holds = is_checked if field == "future" else settings.algorithm.one_step
        given[field] = episodes.steps[field] if holds else np.nan


def given_steps(world: World, mdp: Mdp, settings: Settings) -> Records | None:
    """None if the method is to sample its steps, or needs none."""
    episodes, method = world.episodes, settings.algorithm
    if episodes is None or method.uses_model:
        return None
    steps, given = episodes.steps, np.zeros(len(episodes.steps), GIVEN_STEP)
    firsts, kinds = _kinds_of(steps)
    numbered = np.zeros((len(firsts), 6), np.uint32)
    for kind in np.argsort(firsts):
        try:
            numbered[kind] = _numbered(world, mdp, episodes, steps[firsts[kind]])
        except InputError as error:
            raise InputError(f"Given step {firsts[kind] + 1:,} does not fit: {error}") from None
    for column, field in enumerate(
        ("state", "action", "landing", "happened", "next_state", "next_action")
    ):
        given[field] = numbered[kinds, column]
    for field in "reward", "alpha", "table", "terminated":
        given[field] = steps[field]
    given["truncated"] = steps["last"] & ~steps["terminated"]
    _copy_recorded(episodes, given, settings)
    (going_on,) = np.nonzero(~steps["last"] & ~steps["terminated"])
    if len(astray := going_on[given["state"][going_on + 1] != given["next_state"][going_on]]):
        raise InputError(
            f"Given step {astray[0] + 2:,} does not begin where the one before it led."
        )
    given["next_action"][going_on] = given["action"][going_on + 1]
    is_recorded = np.isfinite(steps["claimed"]).any()
    return _without_open_ends(given) if method.chooses_first and not is_recorded else given
