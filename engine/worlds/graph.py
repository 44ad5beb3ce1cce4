"""A world that lists its transitions."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from engine.errors import InputError, excerpt, suggestion
from engine.mdp.table import OUTCOME, Happened, Mdp
from engine.validation import Amount, Chance, Checked, Spread
from engine.worlds.base import WorldBase

MOST_TRANSITIONS = 100_000
MOST_ACTIONS = 1_024
LARGEST_TABLE = 2_000_000
ROUNDING = 1e-6
"""How far from 1 typed probabilities, such as three times 0.3333333, may add up."""

Name = Annotated[str, Field(min_length=1)]


class Transition(Checked):
    """One outcome of an action in a named state."""

    origin: Name = Field(alias="from")
    action: Name
    to: Name | None = None
    probability: Chance = 1.0
    reward: Amount = 0.0
    noise: Spread = 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Graph(WorldBase):
    """States and their actions are numbered in the order in which the list first names them."""

    start: Mapping[str, float]
    """Each start with its chance."""
    transitions: tuple[Transition, ...]

    @cached_property
    def choices(self) -> dict[str, dict[str, list[Transition]]]:
        """The transitions by state and by action."""
        found: dict[str, dict[str, list[Transition]]] = {}
        for transition in self.transitions:
            actions = found.setdefault(transition.origin, {})
            actions.setdefault(transition.action, []).append(transition)
        return found

    @cached_property
    def states(self) -> tuple[str, ...]:
        return tuple(self.choices)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.states)}

    @cached_property
    def width(self) -> int:
        return max(map(len, self.choices.values()), default=0)

    @cached_property
    def signature(self) -> object:
        return tuple((state, *actions) for state, actions in self.choices.items())

    @property
    def state_count(self) -> int:
        return len(self.choices)

    @property
    def policy_columns(self) -> list[int]:
        return list(range(self.width))

    @cached_property
    def has_chance(self) -> bool:
        return any(t.noise or 0 < t.probability < 1 for t in self.transitions)

    def state_name(self, state: int) -> str:
        return self.states[state]

    def state_named(self, name: str) -> int:
        if name not in self.numbers:
            raise InputError(
                f"There is no state {excerpt(name)}. {suggestion(name, self.states[:20])}"
            )
        return self.numbers[name]

    def action_names(self, state: int) -> tuple[str, ...]:
        return tuple(self.choices[self.states[state]])


def check_transition_count(count: int) -> None:
    if count > MOST_TRANSITIONS:
        raise InputError(f"Its {count:,} transitions are past the limit of {MOST_TRANSITIONS:,}.")


def check_graph(graph: Graph) -> None:
    if graph.width > MOST_ACTIONS or graph.width * len(graph.states) > LARGEST_TABLE:
        raise InputError(
            f"{len(graph.states):,} states with up to {graph.width:,} actions are past the limit "
            f"of {MOST_ACTIONS:,} actions a state and {LARGEST_TABLE:,} for states times actions."
        )
    mentions = [("start", name) for name in graph.start]
    mentions += [(f"transitions[{n}].to", t.to) for n, t in enumerate(graph.transitions, 1) if t.to]
    for key, name in mentions:
        if name not in graph.choices:
            hint = suggestion(name, graph.states[:20])
            raise InputError(f"{key}: no transition leaves the state {excerpt(name)}. {hint}")
    if abs((total := math.fsum(graph.start.values())) - 1) > ROUNDING:
        raise InputError(f"The chances of the starts add up to {total:.8g}, not 1.")
    for state, actions in graph.choices.items():
        for action, transitions in actions.items():
            total = math.fsum(t.probability for t in transitions)
            if abs(total - 1) > ROUNDING:
                raise InputError(
                    f"The probabilities of action {excerpt(action)} in state {excerpt(state)} "
                    f"add up to {total:.8g}, not 1."
                )


def compile_graph(graph: Graph) -> Mdp:
    outcomes = []
    counts = np.zeros((len(graph.states), graph.width), np.uint32)
    for state, actions in enumerate(graph.choices.values()):
        for action, transitions in enumerate(actions.values()):
            total = math.fsum(t.probability for t in transitions)
            possible = [t for t in transitions if t.probability > 0]
            counts[state, action] = len(possible)
            for t in possible:
                landing, happened = (graph.numbers[t.to], 0) if t.to else (state, Happened.ENDED)
                outcomes.append((t.reward, landing, happened, t.probability / total, t.noise))
    starts = {graph.numbers[name]: chance for name, chance in graph.start.items() if chance}
    return Mdp(
        outcomes=np.array(outcomes, OUTCOME),
        offsets=np.cumsum(np.append(0, counts), dtype=np.uint32),
        action_counts=np.count_nonzero(counts, axis=1).astype(np.uint16),
        starts=np.array(list(starts), np.uint32),
        start_chances=np.array(list(starts.values())) / math.fsum(starts.values()),
        width=graph.width,
    )
