"""A world that lists its transitions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from engine.errors import InputError, excerpt, suggestion
from engine.mdp.table import OUTCOME, Happened, Mdp
from engine.validation import Amount, Chance, Checked, Spread
from engine.worlds.base import WorldBase
from engine.worlds.given import StateKey

MOST_TRANSITIONS = 100_000
MOST_ACTIONS = 1_024
LARGEST_TABLE = 2_000_000
ONLY_ACTION = "go"
"""The name of an action that was given none."""
FURTHEST_PLACE = 5000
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


Place = tuple[float, float]
"""x to the right and y down. A state's circle is about 1 across."""


def states_named(
    transitions: Sequence[Transition],
    terminal: Iterable[str],
    listed: Iterable[str],
    starts: Iterable[str],
) -> tuple[str, ...]:
    """In their order: as listed, then as `from` first names them, and then the rest."""
    origins, targets = [t.origin for t in transitions], [t.to for t in transitions if t.to]
    return tuple(dict.fromkeys([*listed, *origins, *terminal, *targets, *starts]))


@dataclass(frozen=True)
class Dynamics:
    """The states, and what their actions do. Worlds that differ in other things share it."""

    states: tuple[str, ...]
    terminal: frozenset[str]
    """These end the episode. Any transitions from them are kept, but not used."""
    transitions: tuple[Transition, ...]

    @classmethod
    def of(
        cls,
        transitions: Sequence[Transition],
        terminal: Sequence[str] = (),
        states: Sequence[str] = (),
        starts: Iterable[str] = (),
    ) -> "Dynamics":
        check_transition_count(len(transitions))
        names = states_named(transitions, terminal, states, starts)
        dynamics = cls(names, frozenset(terminal), tuple(transitions))
        if dynamics.width > MOST_ACTIONS or dynamics.width * len(names) > LARGEST_TABLE:
            raise InputError(
                f"{len(names):,} states with up to {dynamics.width:,} actions are past the limit "
                f"of {MOST_ACTIONS:,} actions a state and {LARGEST_TABLE:,} for states times actions."
            )
        return dynamics

    @cached_property
    def choices(self) -> dict[str, dict[str, list[Transition]]]:
        """The transitions by state and by action. Actions are in the order that they are named in."""
        found: dict[str, dict[str, list[Transition]]] = {state: {} for state in self.states}
        for transition in self.transitions:
            if transition.origin not in self.terminal:
                found[transition.origin].setdefault(transition.action, []).append(transition)
        return found

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.states)}

    @cached_property
    def width(self) -> int:
        return max([1, *map(len, self.choices.values())])

    @cached_property
    def signature(self) -> tuple[tuple[str, ...], ...]:
        return tuple((state, *actions) for state, actions in self.choices.items())

    @cached_property
    def has_chance(self) -> bool:
        return any(t.noise or 0 < t.probability < 1 for t in self.transitions)

    @cached_property
    def wrong_totals(self) -> dict[tuple[str, str], float]:
        """By state and action, the sums of probabilities that are not 1."""
        totals = (
            ((state, action), math.fsum([t.probability for t in transitions]))
            for state, actions in self.choices.items()
            for action, transitions in actions.items()
        )
        return {pair: total for pair, total in totals if abs(total - 1) > ROUNDING}

    @cached_property
    def dead_ends(self) -> list[str]:
        """The states that a transition leads to, but that have no action and are not terminal."""
        idle = {state for state, actions in self.choices.items() if not actions} - self.terminal
        used = (t for t in self.transitions if t.to in idle and t.origin not in self.terminal)
        return list(dict.fromkeys(t.to for t in used if t.to))


@dataclass(frozen=True, eq=False, kw_only=True)
class Graph(WorldBase):
    """Named states and actions, with the starts and where the states are drawn."""

    start: Mapping[str, float]
    """Each start with its chance."""
    dynamics: Dynamics
    places: tuple[Place | None, ...] = ()
    """By state, if any has a place of its own."""

    @property
    def states(self) -> tuple[str, ...]:
        return self.dynamics.states

    @property
    def choices(self) -> dict[str, dict[str, list[Transition]]]:
        return self.dynamics.choices

    @property
    def signature(self) -> object:
        return self.dynamics.signature

    @property
    def state_count(self) -> int:
        return len(self.states)

    @property
    def start_count(self) -> int:
        return len(self.start)

    @property
    def policy_columns(self) -> list[int]:
        return list(range(self.dynamics.width))

    @property
    def has_chance(self) -> bool:
        return self.dynamics.has_chance

    def is_numbered_like(self, other: WorldBase) -> bool:
        """States and actions may have been renamed, but none has moved or been added."""
        if not isinstance(other, Graph) or self.dynamics is other.dynamics:
            return isinstance(other, Graph)
        pairs = zip(self.choices.values(), other.choices.values(), strict=True)
        return _keeps_order(self.states, other.states) and all(
            _keeps_order(tuple(own), tuple(theirs)) for own, theirs in pairs
        )

    def with_notes_of(self, other: WorldBase) -> Self:
        places = other.places if isinstance(other, Graph) else ()
        return replace(super().with_notes_of(other), places=places)

    def state_name(self, state: int) -> str:
        return self.states[state]

    def state_named(self, name: str) -> int:
        if name not in self.dynamics.numbers:
            raise InputError(
                f"There is no state {excerpt(name)}. {suggestion(name, self.states[:20])}"
            )
        return self.dynamics.numbers[name]

    def key_of(self, state: int) -> StateKey:
        return self.states[state]

    def state_with(self, key: StateKey) -> int | None:
        return self.dynamics.numbers.get(key) if isinstance(key, str) else None

    def key_name(self, key: StateKey) -> str:
        return str(key)

    def key_named(self, name: str) -> StateKey:
        return name

    def action_names(self, state: int) -> tuple[str, ...]:
        return tuple(self.choices[self.states[state]])

    @cached_property
    def problem(self) -> str | None:
        dynamics = self.dynamics
        for (state, action), total in dynamics.wrong_totals.items():
            return (
                f"The probabilities of action {excerpt(action)} in state {excerpt(state)} "
                f"add up to {total:.8g}, not 1."
            )
        for state in dynamics.dead_ends:
            return (
                f"No transition leaves the state {excerpt(state)}.{self._likely_meant(state)} "
                f"Give it an action, or mark it as terminal (in a file: terminal = [{excerpt(state)}])."
            )
        if not self.start:
            return "The world has no start. Mark one of its states as the start."
        for state in self.start:
            if state in dynamics.terminal:
                return f"The start, {excerpt(state)}, is terminal, so nothing can happen."
            if not self.choices[state]:
                return (
                    f"No transition leaves the start, {excerpt(state)}.{self._likely_meant(state)}"
                )
        if abs((total := math.fsum(self.start.values())) - 1) > ROUNDING:
            return f"The chances of the starts add up to {total:.8g}, not 1."
        return None

    def _likely_meant(self, name: str) -> str:
        acting = [state for state in self.states[:1000] if self.choices[state]]
        nearest = get_close_matches(name[:100], acting, n=1, cutoff=0.7)
        return f" Did you mean {excerpt(nearest[0])}?" if nearest else ""


def _keeps_order(names: Sequence[str], others: Sequence[str]) -> bool:
    """Whether there are as many of each, and the names that both have are in the same places."""
    if len(names) != len(others) or names == others:
        return names == others
    changed = [pair for pair in zip(names, others, strict=True) if pair[0] != pair[1]]
    return {old for old, _ in changed}.isdisjoint(new for _, new in changed)


def check_transition_count(count: int) -> None:
    if count > MOST_TRANSITIONS:
        raise InputError(f"Its {count:,} transitions are past the limit of {MOST_TRANSITIONS:,}.")


def compile_graph(graph: Graph) -> Mdp:
    dynamics, outcomes = graph.dynamics, []
    numbers, terminal, ended = dynamics.numbers, dynamics.terminal, Happened.ENDED.value
    counts = np.zeros((graph.state_count, dynamics.width), np.uint32)
    for state, actions in enumerate(dynamics.choices.values()):
        for action, transitions in enumerate(actions.values()):
            total = math.fsum([t.probability for t in transitions])
            possible = [t for t in transitions if t.probability > 0]
            counts[state, action] = len(possible)
            for t in possible:
                landing = numbers[t.to] if t.to else state
                happened = ended if t.to is None or t.to in terminal else 0
                outcomes.append((t.reward, landing, happened, t.probability / total, t.noise))
    starts = {numbers[name]: chance for name, chance in graph.start.items() if chance}
    return Mdp(
        outcomes=np.array(outcomes, OUTCOME),
        offsets=np.cumsum(np.append(0, counts), dtype=np.uint32),
        action_counts=np.count_nonzero(counts, axis=1).astype(np.uint16),
        starts=np.array(list(starts), np.uint32),
        start_chances=np.array(list(starts.values())) / math.fsum(starts.values()),
        width=dynamics.width,
    )
