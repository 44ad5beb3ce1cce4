"""All that can be said of the last tick."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from engine.arrays import Floats
from engine.core.records import MOVING, NO_ACTION, NO_STATE, Record, Tick
from engine.exact.solution import chances_of
from engine.explain import equations, reasons
from engine.explain.diagrams import Node, backup_diagram, used_next_actions
from engine.explain.pseudocode import Phase, phases_of
from engine.explain.undoing import before_updates
from engine.notation.symbols import Notation, Role
from engine.runs.state import RunState
from engine.settings.methods import Driver
from engine.wording import signed
from engine.worlds.world import World


class Highlight(NamedTuple):
    """A state, or some of its actions, that one term of an update came from."""

    role: Role
    state: int
    actions: tuple[int, ...] = ()


def transition_text(world: World, record: Record) -> str:
    state, after = int(record.state), int(record.next_state)
    action = world.action_names(state)[record.action]
    onward = "the end" if after == NO_STATE else world.state_name(after)
    if record.next_action != NO_ACTION and after != NO_STATE:
        onward += f", then {world.action_names(after)[record.next_action]}"
    return f"{world.state_name(state)}, {action}, reward {signed(record.reward)} → {onward}"


@dataclass(frozen=True, eq=False)
class Explanation:
    """Of a run that has had a tick."""

    run_state: RunState

    @cached_property
    def record(self) -> Record:
        return self.run_state.records[-1]  # type: ignore[no-any-return]

    @cached_property
    def before(self) -> RunState:
        return before_updates(self.run_state)

    @property
    def moved(self) -> bool:
        return self.record.kind in MOVING

    @property
    def can_be_asked(self) -> bool:
        """Whether there is a new value that a student could work out."""
        return self.record.kind in (Tick.LEARN, Tick.UPDATE, Tick.BACKUP)

    @cached_property
    def phases(self) -> list[Phase]:
        return phases_of(self.run_state, self.record)

    @property
    def heading(self) -> str:
        record, world = self.record, self.run_state.world
        state = world.state_name(int(record.state))
        match Tick(record.kind):
            case Tick.LEARN | Tick.MOVE:
                return f"Step {record.step:,}: {transition_text(world, record)}"
            case Tick.UPDATE:
                return f"Update for step {record.step:,}: {transition_text(world, record)}"
            case Tick.REFIT:
                return f"Episode {record.episode:,} is over, and the batch is solved again"
            case Tick.BACKUP:
                return f"Sweep {record.episode:,}: backup of {state}"
            case Tick.ESCAPE:
                return "The sweeps have stalled at false values, and start again from below"
            case Tick.IMPROVE:
                return f"Sweep {record.episode:,}: the policy at {state} is made greedy"
        return f"Simulating {world.action_names(int(record.state))[record.action]} from {state}"

    def symbols(self, notation: Notation) -> list[equations.Line]:
        return equations.symbols(self.run_state.settings, notation, int(self.record.table))

    @cached_property
    def sums(self) -> list[equations.Sum]:
        run_state, record = self.run_state, self.record
        if record.kind in (Tick.LEARN, Tick.UPDATE):
            return equations.update_sums(record, run_state.method)
        if record.kind in (Tick.REFIT, Tick.ESCAPE):
            return [
                equations.change_sum(record, f"V({run_state.world.state_name(int(record.state))})")
            ]
        if run_state.method.sweeps:
            change = [equations.change_sum(record)] if record.kind == Tick.BACKUP else []
            return (
                equations.backup_sums(
                    run_state, self.before, record, self.chances if change else None
                )
                + change
            )
        if run_state.method.driver is Driver.ROLLOUT:
            done = run_state.mdp.width if self.moved else int(record.action) + 1
            return equations.rollout_sums(run_state, int(record.state), done)
        return []

    @property
    def remark(self) -> str:
        record, method = self.record, self.run_state.method
        if record.kind in (Tick.LEARN, Tick.UPDATE):
            return equations.update_remark(record, method)
        if method.driver is Driver.ROLLOUT:
            return f"Mean ± standard error of {self.run_state.settings.simulations:,} simulated returns."
        if record.kind == Tick.IMPROVE:
            names, best = (
                self.run_state.world.action_names(int(record.state)),
                self.run_state.preferred,
            )
            return f"It now takes {' or '.join(n for a, n in enumerate(names) if best[record.state, a])}."
        if record.kind == Tick.ESCAPE:
            return (
                "At γ = 1 a loop that pays nothing gives the Bellman equation more than one "
                "solution. So all values are lowered alike until none is too high, and those that "
                "can loop for ever for nothing are raised to 0. From there, sweeps rise to the true one."
            )
        if record.kind == Tick.BACKUP and self.run_state.settings.sweep == "in-place":
            return "In place: it reads the newest values, this sweep's included."
        if record.kind == Tick.BACKUP:
            return "Synchronous: it reads the values as they were before this sweep."
        if record.kind == Tick.MOVE:
            waits_for = "the episode to end" if method.waits else "your next move, which is its A′"
            return f"No update yet: it waits for {waits_for}."
        return ""

    @cached_property
    def choice(self) -> reasons.ActionChoice | None:
        return reasons.why_action(self.run_state, self.record) if self.moved else None

    @property
    def chances(self) -> Floats | None:
        """For a backup that averages over a policy, each action's chance."""
        run_state, record = self.run_state, self.record
        if run_state.method.rule != "policy_value":
            return None
        available, greedy = run_state.mdp.available[record.state], run_state.preferred[record.state]
        return chances_of(available, greedy, record.target_epsilon)

    @property
    def landing(self) -> str:
        return reasons.why_landing(self.run_state.world, self.record) if self.moved else ""

    @cached_property
    def alternatives(self) -> list[reasons.Alternative]:
        return reasons.alternatives(self.run_state, self.before, self.record)

    @cached_property
    def diagram(self) -> Node:
        return backup_diagram(self.run_state, self.before, self.record)

    @cached_property
    def highlights(self) -> list[Highlight]:
        """The cells and arrows that the terms came from."""
        record, method, state = self.record, self.run_state.method, int(self.record.state)
        if record.kind == Tick.ESCAPE:
            return [Highlight(Role.OLD, state)]
        if method.sweeps:
            actions = range(self.run_state.mdp.action_counts[state])
            onward = {
                b.next_state
                for a in actions
                for b in self.run_state.mdp.branches(state, a)
                if not b.ends
            }
            return [
                *(Highlight(Role.FUTURE, s) for s in sorted(onward)),
                Highlight(Role.OLD, state),
            ]
        if record.kind == Tick.SIMULATE:
            return [Highlight(Role.TARGET, state, (int(record.action),))]
        if record.kind not in (Tick.LEARN, Tick.UPDATE):
            return []
        found = [Highlight(Role.OLD, state, (int(record.action),) if method.learns_q else ())]
        if record.kind == Tick.LEARN:
            found.insert(0, Highlight(Role.REWARD, int(record.landing)))
        if record.next_state != NO_STATE:
            used = used_next_actions(self.before, record) if method.learns_q else []
            found.insert(-1, Highlight(Role.FUTURE, int(record.next_state), tuple(used)))
        return found

    def is_right(self, guess: float) -> bool:
        """Whether a prediction of the new value is as near as rounding by hand allows."""
        record = self.record
        size = max(abs(record.new), abs(record.old), abs(record.target))
        return bool(abs(guess - record.new) <= max(1e-3 * abs(record.new), 2e-4 * size))
