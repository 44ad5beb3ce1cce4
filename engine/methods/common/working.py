"""A tick, worked out. A method whose ticks are not plain TD updates replaces what it must."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from engine.arrays import Flags, Floats, Records
from engine.core.records import NO_ACTION, NO_STATE, TOWARDS_A_TARGET, Record, Tick, Why
from engine.methods.common.learned import Learned, Names, Table
from engine.notation.diagrams import Node
from engine.notation.equations import Sum, update_sums
from engine.notation.symbols import Role
from engine.wording import in_full, signed


class Highlight(NamedTuple):
    """A state, or some of its actions, that one term of an update came from."""

    role: Role
    state: int
    actions: tuple[int, ...] = ()


class Credit(NamedTuple):
    """How a step shared out its TD error. Both are states by actions, or one column for V."""

    traces: Floats
    """The z by which each estimate moved."""
    cut: Flags
    """The traces that it cleared first."""


class Chain(NamedTuple):
    """The steps that wait for their updates or, on an update, those that its return is made of."""

    first_step: int
    last_step: int


def transition_text(names: Names, record: Record, spell: Callable[[float], str] = signed) -> str:
    state, after = int(record.state), int(record.next_state)
    action = names.action_names(state)[record.action]
    onward = "the end" if after == NO_STATE else names.state_name(after)
    if record.next_action != NO_ACTION and after != NO_STATE:
        onward += f", then {names.action_names(after)[record.next_action]}"
    return f"{names.state_name(state)}, {action}, reward {spell(record.reward)} → {onward}"


@dataclass(frozen=True, eq=False)
class Working:
    """The last tick of a method that moves one estimate towards a target, as it goes."""

    record: Record
    before: Learned
    after: Learned
    names: Names
    of_actions: bool
    """Whether the estimates are Q and not V."""

    target_name: ClassVar[str] = "target"
    error_name: ClassVar[str] = "TD error"
    worth: ClassVar[str] = "value"
    """What the greedy action has most of."""
    waits_for: ClassVar[str] = "your next move, which is its A′"

    @property
    def state(self) -> int:
        return int(self.record.state)

    @property
    def terminated(self) -> bool:
        return bool(self.record.next_state == NO_STATE)

    @property
    def updates(self) -> bool:
        return self.record.kind in TOWARDS_A_TARGET

    @property
    def symbol(self) -> str:
        """Of the table that is updated."""
        return "Q" if self.of_actions else "V"

    @property
    def old_value(self) -> float:
        """That of S, or of S and A, before this tick."""
        if self.record.kind != Tick.MOVE:
            return float(self.record.old)
        row = self.before.rows[self.state]
        return float(row.q[self.record.action] if self.of_actions else row.v)

    def values_in(self, state: int, field: str = "q") -> list[float]:
        """Of each action, before the update."""
        return list(self.before.rows[state][field][: len(self.names.action_names(state))].tolist())

    def chances_in(self, state: int, epsilon: float, temperature: float = 0.0) -> list[float]:
        """Likewise, under a policy that is ε-greedy or, with a temperature, softmax."""
        policy = self.before.policy_in(state, epsilon, temperature)
        return [float(policy.probability(a)) for a in range(len(self.values_in(state)))]

    def target_chances(self, state: int) -> list[float]:
        """Under the policy that an expected target would average over."""
        return self.chances_in(state, self.record.target_epsilon, self.record.target_temperature)

    def next_values(self, field: str = "q") -> list[float]:
        return self.values_in(int(self.record.next_state), field)

    def pair_name(self, state: int, action: int) -> str:
        """Of an estimate. Its cell may since have become an exit, which has other actions."""
        names = self.names.action_names(state)
        own = f", {names[action] if action < len(names) else '?'}" if self.of_actions else ""
        return self.names.state_name(state) + own

    def heading(self) -> str:
        opening = "Update for step" if self.record.kind == Tick.UPDATE else "Step"
        return f"{opening} {self.record.step:,}: {transition_text(self.names, self.record)}"

    def sums(self) -> list[Sum]:
        return update_sums(self.record, self.target_name, self.error_name) if self.updates else []

    def side_sums(self) -> list[Sum]:
        """Those that the target draws on, beyond what its diagram writes out."""
        return []

    def remark(self) -> str:
        if self.record.kind == Tick.MOVE:
            return f"No update yet: it waits for {self.waits_for}."
        if self.terminated:
            return "The episode ended here, and a terminal state is worth 0."
        return self.remark_on_target()

    def remark_on_target(self) -> str:
        """For an update whose S′ is not terminal."""
        if self.record.truncated and self.record.why == Why.GIVEN:
            return (
                "The episode's given steps stop here. That is not an end, so the target bootstraps."
            )
        if self.record.truncated:
            return "The episode was cut short here. That is not an end, so the target bootstraps."
        return ""

    def highlights(self, diagram: Node) -> list[Highlight]:
        """The cells and arrows that the terms came from."""
        record, found = self.record, []
        if not self.updates:
            return []
        if record.kind == Tick.LEARN:
            found.append(Highlight(Role.REWARD, int(record.landing)))
        if not self.terminated:
            found.append(
                Highlight(Role.FUTURE, int(record.next_state), self._next_actions(diagram))
            )
        own = (int(record.action),) if self.of_actions else ()
        return [*found, Highlight(Role.OLD, self.state, own)]

    def _next_actions(self, diagram: Node) -> tuple[int, ...]:
        if self.record.next_action != NO_ACTION:
            return (int(self.record.next_action),)
        branches = diagram.children[0].children if self.of_actions else ()
        return tuple(a for a, branch in enumerate(branches) if branch.role)

    def imagined(self) -> Records | None:
        """The moves that this tick only thought of, each with a `state`, a `landing` and a `path`."""
        return None

    @property
    def credit(self) -> Credit | None:
        """For a method with traces."""
        return None

    @property
    def chain(self) -> Chain | None:
        """For an n-step method."""
        return None

    def question(self) -> str:
        """The update as a worksheet poses it."""
        return transition_text(self.names, self.record, in_full)

    def facts(self) -> list[str]:
        """What a worksheet must say of this update, beyond its question and the table."""
        return [f"α = {in_full(self.record.alpha)}"]

    def rules(self) -> list[str]:
        """What a worksheet must say once, beyond the equation."""
        return ["Make the updates in order: each uses the results of those before it."]

    def states_read(self) -> set[int]:
        """Those whose estimates someone needs in order to make this update."""
        return {self.state, int(self.record.next_state)} - {NO_STATE}

    def tables_given(self) -> list[Table]:
        """Those that a worksheet starts from."""
        return [Table("q", "Q", "Q")] if self.of_actions else [Table("v", "V", "V")]


def target_policy_rule(record: Record) -> str:
    """For a worksheet on an update that averages over π."""
    if record.target_temperature:
        return f"π(a|s) is in proportion to exp(Q(s, a) / {in_full(record.target_temperature)})."
    if not record.target_epsilon:
        return "π is greedy, and shares its chance evenly among equals."
    return (
        f"π shares ε = {in_full(record.target_epsilon)} evenly among all actions, and the rest "
        "evenly among the greedy ones."
    )


Diagram = Callable[[Working], Node]
