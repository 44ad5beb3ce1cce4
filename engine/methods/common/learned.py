"""What a method is shown of a run, when it is asked to explain or to judge it."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from engine.arrays import Flags, Floats, Integers, Records
from engine.core.policies import Policy
from engine.mdp.table import Mdp


class Table(NamedTuple):
    """A method's own field of the rows, which can be laid over the world.

    It has a value for each action. For a method that learns V, the first stands for the state.
    """

    field: str
    symbol: str
    title: str
    worked_out: "Callable[[Learned], Floats] | None" = None
    """For one that is not kept, but follows from its field."""


class Names(Protocol):
    """A world's names for its states and actions."""

    def state_name(self, state: int) -> str: ...

    def action_names(self, state: int) -> tuple[str, ...]: ...


class Learned(Protocol):
    """A run's tables. `ValueTables` says what each of these is."""

    @property
    def mdp(self) -> Mdp: ...

    @property
    def settings(self) -> Any: ...

    @property
    def rows(self) -> Records: ...

    @property
    def entries(self) -> Records | None: ...

    @property
    def values(self) -> Floats: ...

    @property
    def q(self) -> Floats: ...

    @property
    def raw_estimates(self) -> Floats: ...

    @property
    def greedy(self) -> Flags: ...

    @property
    def preferred(self) -> Flags: ...

    @property
    def updates(self) -> Integers: ...

    def by_action(self, field: str) -> Floats: ...

    def policy_in(self, state: int, epsilon: float, temperature: float = 0.0) -> Policy: ...
