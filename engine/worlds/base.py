"""What grids and graphs have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from engine.arrays import Flags, frozen
from engine.settings.options import Settings
from engine.worlds.given import Episodes, InitialValues, StateKey


def same(one: Any, other: Any) -> bool:
    """Equality that looks inside arrays and mappings of arrays."""
    if one is other:
        return True
    if isinstance(one, np.ndarray):
        return np.array_equal(one, other)
    if isinstance(one, Mapping):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    return bool(one == other)


@dataclass(frozen=True, eq=False, kw_only=True)
class WorldBase(ABC):
    """A world never changes: an edit returns a new one."""

    name: str = ""
    learning: Settings = field(default_factory=Settings)
    """The settings that the world suggests."""
    policies: Mapping[str, Flags] = field(default_factory=dict)
    """The `painted` and `learned` policies: states by actions, true where the policy is greedy."""
    initial_values: InitialValues = field(default_factory=dict)
    """Where they say nothing, the setting `initial` holds."""
    episodes: Episodes | None = None
    """If there are any, a method that learns from experience is given these and samples none."""
    source: str = field(default="", compare=False, repr=False)
    """The text it was read from, whose comments are kept when it is saved."""

    def __post_init__(self) -> None:
        for value in (*vars(self).values(), *self.policies.values()):
            if isinstance(value, np.ndarray):
                frozen(value)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and all(
            same(getattr(self, f.name), getattr(other, f.name)) for f in fields(self) if f.compare
        )

    def __hash__(self) -> int:
        return hash(self.signature)

    @property
    @abstractmethod
    def signature(self) -> object:
        """Equal for two worlds that have the same states and actions, in the same order."""

    def is_numbered_like(self, other: "WorldBase") -> bool:
        """Whether a table of values means the same in both."""
        return self.signature == other.signature

    def is_given_like(self, other: "WorldBase") -> bool:
        """Whether a run begins with the same values in both, and has the same steps if those are given."""
        return same(self.initial_values, other.initial_values) and same(
            self.episodes, other.episodes
        )

    def with_notes_of(self, other: "WorldBase") -> Self:
        """With all of another world that has no bearing on a run, such as its name."""
        return replace(self, name=other.name, learning=other.learning, source=other.source)

    @property
    @abstractmethod
    def state_count(self) -> int: ...

    @property
    @abstractmethod
    def start_count(self) -> int: ...

    @property
    @abstractmethod
    def policy_columns(self) -> list[int]:
        """For each action, its column in `policies`."""

    @property
    @abstractmethod
    def has_chance(self) -> bool:
        """Whether its rules make moves or rewards random."""

    @cached_property
    def problem(self) -> str | None:
        """Why nothing can be learned in it yet, if that is so."""
        return None

    @abstractmethod
    def state_name(self, state: int) -> str: ...

    @abstractmethod
    def state_named(self, name: str) -> int:
        """The state that a user means by a name, or by a row and a column."""

    @abstractmethod
    def key_of(self, state: int) -> StateKey: ...

    @abstractmethod
    def state_with(self, key: StateKey) -> int | None:
        """None if the world has no such state, or no longer."""

    @abstractmethod
    def key_name(self, key: StateKey) -> str: ...

    @abstractmethod
    def key_named(self, name: str) -> StateKey:
        """The world need not have it."""

    @abstractmethod
    def action_names(self, state: int) -> tuple[str, ...]: ...
