"""What the methods with traces share beside the traces themselves: their settings, and how they are shown."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Flags
from engine.core.agent import Agent
from engine.mdp.table import Mdp
from engine.methods.common.control import Control
from engine.methods.common.eligibility import (
    Eligible,
    Faint,
    Traces,
    TraceStatus,
    clear_traces,
    drop_wiped,
)
from engine.methods.common.learned import Table
from engine.methods.common.prediction import Prediction
from engine.methods.common.settings import setting
from engine.methods.common.working import Credit, Working
from engine.notation.equations import Line, Sum, target_pieces, update_sums
from engine.notation.symbols import Notation, Piece, Role
from engine.validation import Chance
from engine.wording import counted, in_full, signed

TRACES = Table("z", "z", "Traces, z")
_LISTED = 3
"""How many of the largest changes a step names."""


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

    def rules(self) -> list[str]:
        settings = self.after.settings
        rise = (
            "sets its own trace to 1"
            if settings.eligibility == "replacing"
            else "adds 1 to its own trace"
        )
        return [
            *super().rules(),
            f"Each episode begins with every z at 0. A step {rise} before its update, and "
            f"multiplies all traces by γλ after it, with λ = {in_full(settings.lambda_)}.",
        ]

    def states_read(self) -> set[int]:
        return super().states_read() | set(np.nonzero(self.credit.traces)[0].tolist())


class _KeepsTraces:
    """A method that has a list to keep right when the world is edited."""

    def adapt(self, agent: Agent, settings: Any) -> None:
        drop_wiped(agent)


class TracedControl(_KeepsTraces, Control):
    """A method that learns Q with traces."""


class TracedPrediction(_KeepsTraces, Prediction):
    """A method that learns V with traces."""


WITH_TRACES: dict[str, Any] = {
    "end_episode": clear_traces,
    "can_diverge": True,
    "updates_many": True,
    "row_fields": (Traces,),
    "status_fields": (TraceStatus,),
    "entry_fields": (Eligible, Faint),
    "entries_needed": lambda mdp, settings, in_use: 2 * mdp.available.size,
    "overlays": (TRACES,),
    "own_settings": (TraceSettings,),
    "own_parameters": _parameters,
    "typed_settings": ("lambda", "eligibility"),
}
"""The fields of a `Method` that all those with traces have alike."""
