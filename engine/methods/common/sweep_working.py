"""A backup from the model, written out and drawn."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from engine.core.records import Tick
from engine.mdp.table import Branch
from engine.methods.common.working import Highlight, Working
from engine.notation.diagrams import OTHERS, Node, Shape, Value
from engine.notation.equations import Line, Sum, change_sum, max_sum, mean_sum
from engine.notation.symbols import Notation, Piece, Role, Rounding
from engine.wording import signed

_MOST_TERMS = 3
_FEW_OUTCOMES = 4
_MOST_ACTIONS = 10


class BellmanRule(NamedTuple):
    """V(s) ← some combination, over the actions, of Σ p [r + γ V(s′)]"""

    over_actions: str

    def __call__(self, settings: Any, notation: Notation, table: int = 0) -> list[Line]:
        new, old = ("V", "V") if settings.sweep == "in-place" else ("V_{k+1}", "V_{k}")
        return [
            [
                notation.piece(f"{new}($s)", Role.NEW),
                Piece(f" {notation.assigns} "),
                notation.piece(self.over_actions + " Σ_{s′,r} p(s′, r|$s, a) ["),
                Piece("r", Role.REWARD),
                Piece(" + γ "),
                Piece(f"{old}(s′)", Role.FUTURE),
                Piece("]"),
            ]
        ]


def by_kind_of_sweep(text: str) -> Callable[[Any], str]:
    """Pseudocode that is written for synchronous sweeps. In place, it loses the sweep's number."""
    in_place = text.replace("sweep k", "sweep").replace("_{k+1}", "").replace("_{k}", "")
    return lambda settings: in_place if settings.sweep == "in-place" else text


def _action_values(work: Working) -> list[float]:
    """As the loop found them."""
    return list(work.after.rows[work.state].q[: work.after.mdp.action_counts[work.state]].tolist())


def _chances(work: Working) -> list[float]:
    policy = work.after.policy_in(work.state, work.record.target_epsilon)
    return [float(policy.probability(a)) for a in range(len(_action_values(work)))]


def _outcome(work: Working, branch: Branch, role: Role | None) -> Node:
    chance = f"p {signed(branch.probability, 3)}, " if branch.probability < 1 else ""
    edge = f"{chance}r {signed(branch.reward)}"
    if branch.ends:
        return Node(Shape.TERMINAL, role, name="the end", edge=edge)
    value = Value("V", float(work.before.rows[branch.next_state].previous))
    name = work.names.state_name(branch.next_state)
    return Node(Shape.STATE, role, name=name, values=(value,), edge=edge)


def _over_outcomes(work: Working, used: Sequence[bool], edges: Sequence[str]) -> Node:
    """Where there are many outcomes, only the actions that were used show theirs."""
    actions, values = [], _action_values(work)
    each = [work.after.mdp.branches(work.state, a) for a in range(len(used))]
    are_few = sum(map(len, each)) <= _FEW_OUTCOMES
    for a, name in enumerate(work.names.action_names(work.state)):
        role = Role.FUTURE if used[a] else None
        branches = each[a] if role or are_few else []
        ends = [_outcome(work, branch, role) for branch in branches[:_MOST_TERMS]]
        if len(branches) > _MOST_TERMS:
            ends.append(OTHERS)
        value = (Value("q", values[a]),)
        actions.append(
            Node(Shape.ACTION, role, tuple(ends), name=name, values=value, edge=edges[a])
        )
    name, own = work.names.state_name(work.state), (Value("V", work.old_value),)
    return Node(Shape.STATE, Role.OLD, tuple(actions), name=name, values=own)


def over_the_best(work: Working) -> Node:
    values = _action_values(work)
    root = _over_outcomes(work, [value == max(values) for value in values], [""] * len(values))
    return root._replace(
        joined="max", written_out=(max_sum(values, Rounding(values), Role.TARGET),)
    )


def over_the_policy(work: Working) -> Node:
    chances = _chances(work)
    edges = [f"π {signed(chance, 3)}" for chance in chances]
    root = _over_outcomes(work, [chance > 0 for chance in chances], edges)
    values = _action_values(work)
    mean = mean_sum(chances, values, float(work.record.new), Rounding(values), Role.TARGET)
    return root._replace(joined="Σ", written_out=(mean,))


class BackupWorking(Working):
    """A backup that takes the best action's value, or an escape from false values."""

    @property
    def in_place(self) -> bool:
        return bool(self.after.settings.sweep == "in-place")

    @property
    def escapes(self) -> bool:
        return bool(self.record.kind == Tick.ESCAPE)

    def chances(self) -> list[float] | None:
        """Of each action, for a backup that averages over a policy."""
        return None

    def heading(self) -> str:
        if self.escapes:
            return "The sweeps have stalled at false values, and start again from below"
        return f"Sweep {self.record.episode:,}: backup of {self.names.state_name(self.state)}"

    def _terms(self, branches: list[Branch], f: Rounding) -> Line:
        if len(branches) > _MOST_TERMS:
            return [Piece(f"Σ over {len(branches)} outcomes")]
        terms: Line = []
        for branch in branches:
            future = 0.0 if branch.ends else self.before.rows[branch.next_state].previous
            term = [
                f.piece(branch.reward, Role.REWARD),
                Piece(f" + {signed(self.record.gamma)} × "),
            ]
            term.append(f.piece(future, Role.FUTURE, True))
            if len(branches) > 1:
                opening = f"{' + ' if terms else ''}{signed(branch.probability, 3)} ["
                term = [Piece(opening), *term, Piece("]")]
            terms += term
        return terms

    def action_sums(self, chances: list[float] | None) -> list[Sum]:
        """Each action's value, with the terms that the loop added up."""
        values, sums = _action_values(self), []
        f = Rounding(values)
        names, shown = self.names.action_names(self.state), self._actions_shown()
        for a, name in ((a, names[a]) for a in shown):
            terms = self._terms(self.after.mdp.branches(self.state, a), f)
            title = name if chances is None else f"{name}, π {signed(chances[a], 3)}"
            result = [f.equals(values[a]), f.piece(values[a], Role.TARGET)]
            sums.append(Sum(title, Role.PLAIN, [*terms, *result]))
        if len(shown) < len(names):
            sums.append(
                Sum("", Role.PLAIN, [Piece(f"and {len(names) - len(shown)} worth no more")])
            )
        return sums

    def _actions_shown(self) -> list[int]:
        """All of them, or the best few of very many."""
        values = _action_values(self)
        best_first = sorted(range(len(values)), key=lambda a: -values[a])
        return sorted(best_first if len(values) <= _MOST_ACTIONS else best_first[:4])

    def sums(self) -> list[Sum]:
        if self.escapes:
            return [change_sum(self.record, f"V({self.names.state_name(self.state)})")]
        return [*self.action_sums(self.chances()), change_sum(self.record)]

    def remark(self) -> str:
        if self.escapes:
            return (
                "At γ = 1 a loop that pays nothing gives the Bellman equation more than one "
                "solution. So all values are lowered alike until none is too high, and those that "
                "can loop for ever for nothing are raised to 0. From there, sweeps rise to the true one."
            )
        if self.in_place:
            return "In place: it reads the newest values, this sweep's included."
        return "Synchronous: it reads the last sweep's values."

    def highlights(self, diagram: Node) -> list[Highlight]:
        mdp = self.after.mdp
        actions = [] if self.escapes else self._actions_shown()
        onward = {b.next_state for a in actions for b in mdp.branches(self.state, a) if not b.ends}
        return [
            *(Highlight(Role.FUTURE, s) for s in sorted(onward)),
            Highlight(Role.OLD, self.state),
        ]

    def question(self) -> str:
        return f"Back up {self.names.state_name(self.state)}"

    def facts(self) -> list[str]:
        return []

    def rules(self) -> list[str]:
        if self.in_place:
            return [
                "Back up these states alone, in place: each uses the results of those before it."
            ]
        return ["The sweep is synchronous: every backup reads the table as it is printed."]

    def states_read(self) -> set[int]:
        mdp = self.after.mdp
        each = (mdp.branches(self.state, a) for a in range(mdp.action_counts[self.state]))
        return {self.state, *(b.next_state for branches in each for b in branches if not b.ends)}


class ExpectationWorking(BackupWorking):
    """A backup that averages over a policy."""

    def chances(self) -> list[float] | None:
        return _chances(self)
