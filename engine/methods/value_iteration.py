"""Value iteration. Sutton and Barto, section 4.4."""

from engine.core.agent import Agent
from engine.core.values import greatest
from engine.jit.marks import compiled
from engine.methods.common.dynamic_programming import DynamicProgramming
from engine.methods.common.free_loops import escape, settle_if
from engine.methods.common.limits import optimal_v
from engine.methods.common.method import Chapter
from engine.methods.common.sweep_working import (
    BackupWorking,
    BellmanRule,
    by_kind_of_sweep,
    over_the_best,
)
from engine.methods.common.sweeping import back_up, ends_sweep, look_ahead


@compiled
def step(agent: Agent) -> None:
    if agent.own_status.stalled:
        escape(agent)
        return
    s = look_ahead(agent)
    back_up(agent, s, greatest(agent, s, agent.rows[s].q))
    if ends_sweep(agent):
        settle_if(agent, not agent.own_status.moved)


PSEUDOCODE = """
for each sweep k, until V stops changing:
  for each state S:
    V_{k+1}(S) ← max_{a} Σ_{s′,r} p(s′, r|S, a) [r + γ V_{k}(s′)]  # update
"""

VALUE_ITERATION = DynamicProgramming(
    name="value-iteration",
    title="Value iteration",
    summary="Sweeps the states, backing each up from its best action.",
    gist="sweeps the true model for the best values",
    chapter=Chapter.DYNAMIC_PROGRAMMING,
    is_common=True,
    colour="#6f87a3",
    step=step,
    converges_to=optimal_v,
    equation=BellmanRule("max_{a}"),
    pseudocode=by_kind_of_sweep(PSEUDOCODE),
    diagram=over_the_best,
    working=BackupWorking,
)
