"""Batch TD: the values at which all the TD updates so far cancel. Sutton and Barto, section 6.3.

Those are the values of the Markov model that the data imply. So it counts what followed each state,
and after each episode solves that model.
"""

from typing import Any

import numpy as np

from engine.arrays import Count, Index, Real
from engine.core.acting import act
from engine.core.agent import Agent
from engine.core.recording import keep_old_row, record_change
from engine.core.records import NO_ACTION, NO_STATE, Tick
from engine.core.values import v
from engine.errors import InputError
from engine.jit.marks import compiled, unsigned
from engine.mdp.table import Happened, Mdp
from engine.methods.common.backups import to_next_state
from engine.methods.common.fixed_point import Counted, solve_counts
from engine.methods.common.prediction import BatchPrediction
from engine.methods.common.working import Working
from engine.notation.equations import Line, Sum, change_sum, target_pieces
from engine.notation.symbols import Notation, Piece, Role

MOST_COUNTS = 8_000_000


class Followed:
    """What it keeps for each state."""

    reward_sum: Real
    first: Index
    """The entry of the first state that followed it, or 0."""


class Successor:
    """A state that has followed another, and how often."""

    count: Count
    state: Index
    link: Index
    """The entry of the next state that followed the same one, or 0."""


@compiled
def step(agent: Agent) -> None:
    s, _, r, s_next, terminated = act(agent)
    agent.rows[s].reward_sum += r
    agent.entries[_entry_for(agent, s, unsigned(NO_STATE if terminated else s_next))].count += 1


@compiled
def refit(agent: Agent) -> bool:
    rows, entries, starts = agent.rows, agent.entries, agent.environment.starts
    old = v(agent, starts[0])
    for s in range(len(rows)):
        if rows[s].first:
            keep_old_row(agent, s)
    counted = Counted(
        rows["first"], rows["reward_sum"], entries["state"], entries["count"], entries["link"]
    )
    solve_counts(counted, starts, agent.parameters.gamma, rows["v"])
    record_change(agent, Tick.REFIT, starts[0], NO_ACTION, old, v(agent, starts[0]))
    return False


@compiled
def _entry_for(agent: Agent, s: int, s_next: int) -> int:
    last, entry = unsigned(0), agent.rows[s].first
    while entry:
        if agent.entries[entry].state == s_next:
            return unsigned(entry)
        last, entry = entry, agent.entries[entry].link
    entry = unsigned(max(agent.status.entries, 1))
    agent.status.entries = entry + 1
    new: Successor = agent.entries[entry]
    new.state, new.count, new.link = s_next, 0, 0
    if last:
        agent.entries[last].link = entry
    else:
        agent.rows[s].first = entry
    return unsigned(entry)


def _successors_needed(mdp: Mdp, settings: Any, in_use: int) -> int:
    ways = int(np.diff(mdp.offsets[:: mdp.width]).max())
    if mdp.where(Happened.FELL).any():
        ways += len(mdp.starts)
    needed = in_use + mdp.state_count * min(ways, mdp.state_count + 1)
    if needed > MOST_COUNTS:
        raise InputError(
            f"Batch TD would need more than {MOST_COUNTS:,} counts in this world. "
            "Use fewer starts, fewer moves or a smaller world."
        )
    return needed + 1


def _equation(settings: Any, notation: Notation, table: int = 0) -> list[Line]:
    error = [*target_pieces("V($s2)", notation), Piece(" − "), notation.piece("V($s)", Role.NEW)]
    return [[Piece("Σ_{visits} ["), *error, Piece("] = 0")]]


class _RefitWorking(Working):
    """A move, or the new fit that follows an episode."""

    waits_for = "the episode to end"

    def heading(self) -> str:
        if self.record.kind == Tick.MOVE:
            return super().heading()
        return f"Episode {self.record.episode:,} is over, and the batch is solved again"

    def sums(self) -> list[Sum]:
        if self.record.kind == Tick.MOVE:
            return []
        return [change_sum(self.record, f"V({self.names.state_name(self.state)})")]

    def remark(self) -> str:
        return super().remark() if self.record.kind == Tick.MOVE else ""


class _BatchTd(BatchPrediction):
    """Each fit replaces the one before."""

    refits = True


BATCH_TD = _BatchTd(
    name="batch-td",
    title="Batch TD",
    summary="Finds the values at which the TD updates of all episodes so far cancel out.",
    gist="solves the model that the episodes imply",
    colour="#8467d7",
    step=step,
    late_update=refit,
    waits=True,
    row_fields=(Followed,),
    entry_fields=(Successor,),
    entries_needed=_successors_needed,
    equation=_equation,
    pseudocode="""
        for each episode, from a start S:
          until S is terminal:
            choose A by the policy  # choose
            take A; see R and S′  # act
            S ← S′
          over all episodes, solve Σ_{visits} [R + γ V(S′) − V(S)] = 0  # update
    """,
    diagram=to_next_state,
    working=_RefitWorking,
)
