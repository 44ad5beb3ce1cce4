"""Why this action."""

from typing import NamedTuple

from engine.core.records import NO_ACTION, Record, Why
from engine.runs.state import RunState
from engine.wording import signed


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
    if record.why == Why.GIVEN:
        return ActionChoice("", [])
    then = _table_at_choice(run_state, record)
    policy = then.policy_in(state, record.epsilon, record.temperature)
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
    if record.temperature:
        which = "which does not look best" if record.why == Why.EXPLORED else "which looks best"
        rule = f"exp(Q / {signed(record.temperature)})"
        return ActionChoice(
            f"Softmax: with chances in proportion to {rule}, it drew {name}, {which}.", options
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
