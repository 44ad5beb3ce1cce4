"""The model that some episodes imply."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

from engine.checking.typed import (
    Step,
)
from engine.files.schema import world_from
from engine.worlds.world import World


class Link(NamedTuple):
    """One arrow of the Markov model that the episodes imply."""

    state: str
    next_state: str | None
    count: int  # type: ignore[assignment]
    probability: float
    reward: float


def links_of(episodes: list[list[Step]]) -> list[Link]:
    rewards: dict[str, dict[str | None, list[float]]] = defaultdict(lambda: defaultdict(list))
    for step in (step for episode in episodes for step in episode):
        rewards[step.state][step.next_state].append(step.reward)
    return [
        Link(state, after, len(seen), len(seen) / sum(map(len, onward.values())), fmean(seen))
        for state, onward in rewards.items()
        for after, seen in onward.items()
    ]


def model_of(
    episodes: list[list[Step]], gamma: float, actions: Mapping[str, Iterable[str]] = {}
) -> World | None:
    """Each next state and reward that followed an action is a branch, with its share of that action's steps.

    `actions` are those that each state is to have. One that was never taken ends the episode, and pays 0.
    Without them, there is no model if nothing is known to follow some state.
    """
    seen: dict[tuple[str, str], Counter[tuple[str | None, float]]] = defaultdict(Counter)
    for step in (step for episode in episodes for step in episode):
        seen[step.state, step.action][step.next_state, step.reward] += 1
    pairs = [(state, action) for state, own in actions.items() for action in own] or list(seen)
    if not {after for outcomes in seen.values() for after, _ in outcomes} <= {
        None,
        *(state for state, _ in pairs),
    }:
        return None
    transitions = []
    for state, action in pairs:
        outcomes = seen[state, action] or Counter({(None, 0.0): 1})
        transitions += [
            {
                "from": state,
                "action": action,
                "to": after,
                "probability": count / outcomes.total(),
                "reward": reward,
            }
            for (after, reward), count in outcomes.items()
        ]
    firsts = [episode[0].state for episode in episodes]
    start = {state: firsts.count(state) / len(firsts) for state in dict.fromkeys(firsts)}
    learning = {"method": "td", "policy": "random", "gamma": gamma}
    return world_from(
        {"name": "Implied model", "start": start, "transitions": transitions, "learning": learning}
    )
