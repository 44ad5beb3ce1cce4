"""Eligibility traces, by which one TD error moves every estimate that was used lately."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Flags, Index, Reals
from engine.core.acting import NEGLIGIBLE
from engine.core.agent import Agent
from engine.core.recording import keep_old_row, record_update
from engine.core.schedules import step_size
from engine.core.updating import count_update
from engine.core.values import q, set_q, set_v, v
from engine.jit.marks import compiled
from engine.mdp.table import Mdp
from engine.methods.common.control import Control
from engine.methods.common.learned import Table
from engine.methods.common.prediction import Prediction
from engine.methods.common.settings import setting
from engine.methods.common.verdicts import DIVERGED
from engine.methods.common.working import DIGITS, Credit, Working
from engine.notation.equations import Line, Sum, target_pieces, update_sums
from engine.notation.symbols import Notation, Piece, Role
from engine.validation import Chance
from engine.wording import counted, signed


class Traces:
    """What it keeps for each state."""

    z: Reals
    """By action. A method that learns V uses the first alone, and 0 for every `a` below."""


class Eligible:
    """A pair whose trace is not 0. `agent.entries` lists them, and `agent.status.entries` counts them.

    So a step's work does not grow with the world.
    """

    state: Index
    action: Index


TRACES = Table("z", "z", "Traces, z")
_LISTED = 3
"""How many of the largest changes a step names."""


@compiled
def _estimate(agent: Agent, s: int, a: int) -> float:
    return q(agent, s, a) if agent.mode.learns_q else v(agent, s)


@compiled
def update_with_traces(agent: Agent, s: int, a: int, target: float) -> None:
    """Raise the trace of (s, a), move every estimate by its TD error, and let the traces decay."""
    old, alpha = _estimate(agent, s, a), count_update(agent, s, a, table=0)
    raise_trace(agent, s, a)
    update_eligible(agent, delta=target - old)
    decay_traces(agent, agent.parameters.gamma * agent.own.lambda_)
    new = _estimate(agent, s, a)
    record_update(agent, table=0, old=old, target=target, alpha=alpha, new=new)
    agent.status.diverged = abs(new) > DIVERGED


@compiled
def raise_trace(agent: Agent, s: int, a: int) -> None:
    z = agent.rows[s].z
    if not z[a]:
        pair: Eligible = agent.entries[agent.status.entries]
        pair.state, pair.action = s, a
        agent.status.entries += 1
    z[a] = 1.0 if agent.own.replacing else z[a] + 1.0


@compiled
def update_eligible(agent: Agent, delta: float) -> None:
    """Each estimate moves by α δ z. Where α decays by visits, each has its own."""
    alpha = step_size(agent, 1)
    for index in range(agent.status.entries):
        s, a = agent.entries[index].state, agent.entries[index].action
        if agent.parameters.alpha_decay:
            alpha = step_size(agent, agent.rows[s].updates[0, a])
        old = _estimate(agent, s, a)
        new = old + alpha * delta * agent.rows[s].z[a]
        keep_old_row(agent, s)  # Its trace is about to decay.
        if new == old:
            continue  # Most traces of a long episode are too small to make a difference.
        if agent.mode.learns_q:
            set_q(agent, s, a, new)
        else:
            set_v(agent, s, new)


@compiled
def decay_traces(agent: Agent, factor: float) -> None:
    """Tiny values still break ties, so a trace is dropped only when it is about to underflow."""
    kept = 0
    for index in range(agent.status.entries):
        s, a = agent.entries[index].state, agent.entries[index].action
        z = agent.rows[s].z
        z[a] *= factor
        if z[a] > NEGLIGIBLE:
            agent.entries[kept].state, agent.entries[kept].action = s, a
            kept += 1
        else:
            z[a] = 0.0
    agent.status.entries = kept


@compiled
def clear_traces(agent: Agent) -> None:
    decay_traces(agent, 0.0)


class TraceSettings:
    """How traces rise and fall."""

    lambda_: Chance = setting(
        0.3,
        "Trace decay",
        "Each step multiplies every trace by gamma times this. 0 gives the one-step method.",
        symbol="λ",
        slider=True,
        in_view=True,
    )
    eligibility: str = setting(
        "replacing",
        "Traces are",
        "Whether each visit adds 1 to a trace, or sets it to 1.",
        choices={"accumulating": "accumulating", "replacing": "replacing"},
        in_view=True,
        wording=lambda value: f"{value} traces",
    )


class TraceParameters(NamedTuple):
    """The same, for compiled code."""

    lambda_: float
    replacing: bool


def _parameters(mdp: Mdp, settings: TraceSettings, policy: Flags | None) -> TraceParameters:
    return TraceParameters(float(settings.lambda_), settings.eligibility == "replacing")


class TraceRule(NamedTuple):
    """The equation of a method with traces: the TD error, and then what it does to every estimate."""

    estimate: str
    """That of the step just taken, such as Q($s, $a)."""
    future: str

    def __call__(self, settings: Any, notation: Notation, table: int = 0) -> list[Line]:
        delta, old = Piece("δ", Role.ERROR), notation.piece(self.estimate, Role.OLD)
        each = self.estimate.replace("$", "")
        where = each[2:-1]
        return [
            [delta, Piece(" = "), *target_pieces(self.future, notation), Piece(" − "), old],
            [
                Piece(each, Role.NEW),
                Piece(f" {notation.assigns} {each} + α "),
                delta,
                Piece(f" z({where}), for all {where}"),
            ],
        ]


def raised(settings: TraceSettings, trace: str) -> str:
    """The line of pseudocode that raises a trace."""
    return f"{trace} ← 1" if settings.eligibility == "replacing" else f"{trace} ← {trace} + 1"


class TraceWorking(Working):
    """The update of the estimate just used. The remark names the largest of the others."""

    @property
    def column(self) -> int:
        return int(self.record.action) if self.of_actions else 0

    @property
    def cuts(self) -> bool:
        """Whether this step cleared the traces before it raised its own."""
        return False

    @cached_property
    def credit(self) -> Credit:
        """A move that waits for its update leaves the traces as they are."""
        earlier = self.before.by_action("z")[:, : self.before.raw_estimates.shape[1]]
        traces = np.zeros_like(earlier) if self.cuts else earlier.copy()
        if self.updates:
            own = self.state, self.column
            replacing = self.after.settings.eligibility == "replacing"
            traces[own] = 1.0 if replacing else traces[own] + 1.0
        return Credit(traces, cut=(earlier > 0) & self.cuts)

    def sums(self) -> list[Sum]:
        if not self.updates:
            return []
        trace = float(self.credit.traces[self.state, self.column])
        return update_sums(self.record, self.target_name, self.error_name, trace)

    def remark(self) -> str:
        old, new = self.before.raw_estimates, self.after.raw_estimates
        changed = new != old
        changed[self.state, self.column] = False
        if not changed.any():
            return super().remark()
        with np.errstate(invalid="ignore"):
            places, changes = np.argwhere(changed), new[changed] - old[changed]
        largest = np.argsort(-abs(changes), kind="stable")[:_LISTED]
        listed = "; ".join(
            f"{self.pair_name(*places[index].tolist())} ({signed(changes[index], 3)})"
            for index in largest
        )
        others, more = counted(len(places), "value"), "; …" if len(places) > _LISTED else "."
        return f"{super().remark()} δ also moved {others}: {listed}{more}".strip()

    def facts(self) -> list[str]:
        settings = self.after.settings
        return [f"λ = {signed(settings.lambda_, DIGITS)}", f"traces are {settings.eligibility}"]

    def tables_given(self) -> list[Table]:
        return [*super().tables_given(), TRACES]


class _KeepsTraces:
    """A method that has a list to keep right when the world is edited."""

    def adapt(self, agent: Agent, settings: Any) -> None:
        """An edit can wipe a state's traces. Decaying by 1 only takes those pairs off the list."""
        decay_traces(agent, 1.0)


class TracedControl(_KeepsTraces, Control):
    """A method that learns Q with traces."""


class TracedPrediction(_KeepsTraces, Prediction):
    """A method that learns V with traces."""


WITH_TRACES: dict[str, Any] = {
    "end_episode": clear_traces,
    "can_diverge": True,
    "updates_many": True,
    "row_fields": (Traces,),
    "entry_fields": (Eligible,),
    "entries_needed": lambda mdp, settings, in_use: mdp.available.size,
    "overlays": (TRACES,),
    "own_settings": (TraceSettings,),
    "own_parameters": _parameters,
    "typed_settings": ("lambda", "eligibility"),
}
"""The fields of a `Method` that all those with traces have alike."""
