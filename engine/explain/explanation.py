"""All that can be said of the last tick. Its method works it out, and this adds the world's side."""

import math
from dataclasses import dataclass
from functools import cached_property

from engine.core.records import MOVING, NO_ACTION, UPDATING, Record, Tick, Why
from engine.explain import events, reasons
from engine.explain.alternatives import Alternative, alternatives
from engine.methods.common.working import Highlight, Working
from engine.notation.diagrams import Node
from engine.notation.equations import Line, Sum
from engine.notation.pseudocode import Phase
from engine.notation.symbols import Notation
from engine.runs.state import RunState
from engine.wording import signed

_PHASES = {Tick.ESCAPE: [], Tick.IMPROVE: [Phase.IMPROVE], Tick.IMAGINE: [Phase.PLAN]}
"""Of the ticks that are neither moves nor updates."""


@dataclass(frozen=True, eq=False)
class Explanation:
    """The last tick of a run that has had one."""

    run_state: RunState

    @cached_property
    def record(self) -> Record:
        return self.run_state.records[-1]  # type: ignore[no-any-return]

    @cached_property
    def before(self) -> RunState:
        return self.run_state.before()

    @cached_property
    def working(self) -> Working:
        now = self.run_state
        return now.method.working(self.record, self.before, now, now.world, now.method.learns_q)

    @property
    def moved(self) -> bool:
        return self.record.kind in MOVING

    @property
    def can_be_asked(self) -> bool:
        """Whether there is a new value that a student could work out."""
        return self.record.kind in UPDATING

    @cached_property
    def phases(self) -> list[Phase]:
        """The lines of the pseudocode that the tick went through."""
        record = self.record
        if not self.moved:
            return _PHASES.get(Tick(record.kind), [Phase.UPDATE])
        was_chosen_before = self.run_state.method.chooses_first and len(self.run_state.trail) > 1
        phases = [Phase.ACT] if was_chosen_before else [Phase.CHOOSE, Phase.ACT]
        if record.next_action != NO_ACTION:
            phases.append(Phase.CHOOSE_NEXT)
        if record.kind == Tick.LEARN:
            phases.append(Phase.UPDATE)
        return phases

    @property
    def heading(self) -> str:
        return self.working.heading()

    def symbols(self, notation: Notation) -> list[Line]:
        now = self.run_state
        return now.method.equation(now.settings, notation, int(self.record.table))

    @cached_property
    def sums(self) -> list[Sum]:
        return self.working.sums()

    @cached_property
    def all_sums(self) -> list[Sum]:
        """With the max or the mean written out, ahead of the line that uses it."""
        if not self.can_be_asked:
            return self.sums
        place = len(self.sums) - 1 if self.record.kind == Tick.BACKUP else 0
        drawn_on = [*self.working.side_sums(), *self.whole_diagram.all_written_out()]
        return [*self.sums[:place], *drawn_on, *self.sums[place:]]

    @property
    def remark(self) -> str:
        remark, settings = self.working.remark(), self.run_state.settings
        has_fallen = "alpha" in settings.in_effect and self.record.alpha < settings.alpha
        if self.working.updates and has_fallen and settings.alpha_schedule != "constant":
            return f"{remark} α has fallen from {signed(settings.alpha)}, by its schedule.".strip()
        return remark

    @cached_property
    def choice(self) -> reasons.ActionChoice | None:
        if not self.moved:
            return None
        return reasons.why_action(self.run_state, self.record, self.working.worth)

    @property
    def landing(self) -> str:
        is_plainly_given = self.record.why == Why.GIVEN and not self.record.happened
        if not self.moved or is_plainly_given:
            return ""
        return events.why_landing(self.run_state.world, self.record)

    @property
    def claimed(self) -> float | None:
        """The new value that someone's program worked out on this step, if the run is of its recording."""
        given = self.run_state.task.given
        if given is None or self.record.kind != Tick.LEARN:
            return None
        value = float(given[self.record.step - 1].claimed)
        return None if math.isnan(value) else value

    @property
    def claim_is_right(self) -> bool:
        """To the digits that are shown of it."""
        record, claimed = self.record, self.claimed
        size = max(abs(record.old), abs(record.target))
        return claimed is not None and math.isclose(
            claimed, record.new, rel_tol=1e-5, abs_tol=1e-6 * size
        )

    @cached_property
    def alternatives(self) -> list[Alternative]:
        return alternatives(self.before, self.record)

    @cached_property
    def whole_diagram(self) -> Node:
        return self.run_state.method.diagram(self.working)

    @property
    def diagram(self) -> Node:
        return self.whole_diagram.trimmed()

    @cached_property
    def highlights(self) -> list[Highlight]:
        return self.working.highlights(self.whole_diagram)
