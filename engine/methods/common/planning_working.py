"""The ticks of the planning methods, worked out."""

from functools import cached_property

from engine.core.records import Tick
from engine.methods.common.model import Seen, outcomes_of
from engine.methods.common.working import Working, transition_text
from engine.wording import counted


class PlanningWorking(Working):
    """A real step, or one that is imagined."""

    @property
    def is_imagined(self) -> bool:
        return bool(self.record.kind == Tick.IMAGINE)

    @cached_property
    def outcomes(self) -> list[Seen]:
        """Those of this tick's pair that the model goes by."""
        assert self.after.entries is not None
        seen = list(
            outcomes_of(self.after.rows, self.after.entries, self.state, int(self.record.action))
        )
        return seen if self.after.settings.model == "counts" else seen[:1]

    @property
    def place(self) -> str:
        return f"{self.record.place:,} of {max(self.after.settings.planning_steps, self.record.place):,}"

    def heading(self) -> str:
        if not self.is_imagined:
            return super().heading()
        return f"Imagined step {self.place}: {transition_text(self.names, self.record)}"

    def remark(self) -> str:
        if self.is_imagined:
            return self.remark_on_imagining()
        return f"{super().remark()} The model remembers this step.".strip()

    def remark_on_imagining(self) -> str:
        if len(self.outcomes) > 1:
            tries = counted(sum(seen.count for seen in self.outcomes), "time")
            return f"The agent has not moved. It recalls one of the {tries} that it took this action here."
        return "The agent has not moved. It recalls what came of this action here."

    def question(self) -> str:
        return f"Imagined: {super().question()}" if self.is_imagined else super().question()

    def facts(self) -> list[str]:
        """Whatever it adds to a reward, as a sum that is yet to be worked out."""
        added = [f"the {line.name} is {line.pieces[0].text}" for line in self.side_sums()]
        return [*super().facts(), *added]

    def rules(self) -> list[str]:
        bonus = ["A step has a bonus only where one is stated."] if self.record.bonus else []
        return [*super().rules(), *bonus]
