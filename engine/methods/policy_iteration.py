"""Policy iteration, with a limit on the sweeps that evaluate each policy. Sutton and Barto, section 4.3."""

from typing import NamedTuple

from engine.arrays import Count, Flag, Flags, Floats
from engine.core.agent import Agent
from engine.core.policies import behaviour
from engine.core.recording import record_change
from engine.core.records import NO_ACTION, Tick
from engine.core.values import greatest, mark_greedy, v
from engine.jit.marks import compiled
from engine.mdp.table import Mdp
from engine.methods.common.dynamic_programming import (
    DynamicProgramming,
    SweepSettings,
    sweep_parameters,
)
from engine.methods.common.free_loops import escape, settle_if
from engine.methods.common.limits import optimal_v
from engine.methods.common.method import Chapter
from engine.methods.common.settings import Positive, setting
from engine.methods.common.sweep_working import (
    BellmanRule,
    ExpectationWorking,
    by_kind_of_sweep,
    over_the_best,
    over_the_policy,
)
from engine.methods.common.sweeping import (
    SweepStatus,
    back_up,
    ends_sweep,
    look_ahead,
    note_change,
)
from engine.methods.common.working import Working
from engine.notation.diagrams import Node
from engine.notation.equations import Sum

_TIE = 1e-12
"""Action values this close, relative to their size, are equal: rounding must not decide a tie."""


class Turn(SweepStatus):
    """What it keeps for the run: that of all sweeps, and which of its two jobs it is at."""

    improving: Flag
    evaluations: Count
    """The sweeps that it has spent on this policy."""


@compiled
def step(agent: Agent) -> None:
    turn: Turn = agent.own_status
    if turn.stalled:
        escape(agent)
        turn.improving, turn.evaluations = True, 0
    elif turn.improving:
        improve(agent)
    else:
        evaluate(agent)


@compiled
def evaluate(agent: Agent) -> None:
    turn: Turn = agent.own_status
    s = look_ahead(agent)
    back_up(agent, s, behaviour(agent, s).expected_q())
    if ends_sweep(agent):
        turn.evaluations += 1
        turn.improving = not turn.moved or turn.evaluations >= agent.own.evaluation_sweeps
        settle_if(agent, agent.status.settled)


@compiled
def improve(agent: Agent) -> None:
    turn: Turn = agent.own_status
    s = look_ahead(agent)
    best = greatest(agent, s, agent.rows[s].q)
    mark_greedy(agent, s, best - _TIE * abs(best))
    record_change(agent, Tick.IMPROVE, s, NO_ACTION, v(agent, s), v(agent, s))
    note_change(agent, s, v(agent, s), best)
    if ends_sweep(agent):
        turn.improving, turn.evaluations = False, 0
        settle_if(agent, not turn.moved)


class IterationSettings:
    """How long each policy is evaluated."""

    evaluation_sweeps: Positive = setting(
        50, "Sweeps a policy", "The most sweeps spent evaluating a policy before improving it."
    )


class IterationParameters(NamedTuple):
    """SweepParameters, and that setting."""

    in_place: bool
    exact: Floats
    resting: Flags
    evaluation_sweeps: int


def _parameters(mdp: Mdp, settings: IterationSettings, policy: Flags | None) -> IterationParameters:
    return IterationParameters(*sweep_parameters(mdp, settings, policy), settings.evaluation_sweeps)


class _IterationWorking(ExpectationWorking):
    """A backup, or making the policy greedy in one state."""

    @property
    def improves(self) -> bool:
        return bool(self.record.kind == Tick.IMPROVE)

    def heading(self) -> str:
        if not self.improves:
            return super().heading()
        state = self.names.state_name(self.state)
        return f"Sweep {self.record.episode:,}: the policy at {state} is made greedy"

    def sums(self) -> list[Sum]:
        return self.action_sums(None) if self.improves else super().sums()

    def remark(self) -> str:
        if not self.improves:
            return super().remark()
        names, best = self.names.action_names(self.state), self.after.preferred[self.state]
        return f"It now takes {' or '.join(name for a, name in enumerate(names) if best[a])}."


def _diagram(work: Working) -> Node:
    return over_the_best(work) if work.record.kind == Tick.IMPROVE else over_the_policy(work)


PSEUDOCODE = """
until π stops changing:
  for each sweep k of a few, for each state S:
    V_{k+1}(S) ← Σ_{a} π(a|S) Σ_{s′,r} p(s′, r|S, a) [r + γ V_{k}(s′)]  # update
  for each state S:
    make π(S) greedy about V  # improve
"""

POLICY_ITERATION = DynamicProgramming(
    name="policy-iteration",
    title="Policy iteration",
    summary="Starts from the random policy, evaluates it, makes it greedy, and repeats.",
    gist="evaluates, improves, and repeats",
    chapter=Chapter.DYNAMIC_PROGRAMMING,
    colour="#3e9e50",
    step=step,
    converges_to=optimal_v,
    status_fields=(Turn,),
    own_settings=(SweepSettings, IterationSettings),
    own_parameters=_parameters,
    equation=BellmanRule("Σ_{a} π(a|$s)"),
    pseudocode=by_kind_of_sweep(PSEUDOCODE),
    diagram=_diagram,
    working=_IterationWorking,
)
