"""Watkins's Q(λ): Q-learning with traces, which exploring cuts. Sutton and Barto, section 12.10."""

from engine.core.acting import act
from engine.core.agent import Agent
from engine.core.updating import td_target
from engine.core.values import max_q, q
from engine.jit.marks import compiled
from engine.methods.common.backups import to_the_best_action
from engine.methods.common.eligibility import clear_traces, update_with_traces
from engine.methods.common.limits import optimal_q
from engine.methods.common.method import Chapter
from engine.methods.common.traces import (
    WITH_TRACES,
    TracedControl,
    TraceRule,
    TraceSettings,
    TraceWorking,
    raised,
)
from engine.wording import counted


@compiled
def step(agent: Agent) -> None:
    s, a, r, s_next, terminated = act(agent)
    if q(agent, s, a) < max_q(agent, s):
        clear_traces(agent)
    best_next = 0.0 if terminated else max_q(agent, s_next)
    update_with_traces(agent, s, a, td_target(agent, r, best_next))


def _pseudocode(settings: TraceSettings) -> str:
    return f"""
        for each episode, from a start S, with every z(s, a) = 0:
          until S is terminal:
            choose A ε-greedily from Q  # choose
            take A; see R and S′  # act
            if A was not greedy, every z(s, a) ← 0  # update
            δ ← R + γ max_{{a}} Q(S′, a) − Q(S, A)  # update
            {raised(settings, "z(S, A)")}  # update
            for all s, a:  # update
              Q(s, a) ← Q(s, a) + α δ z(s, a)  # update
              z(s, a) ← γ λ z(s, a)  # update
            S ← S′
    """


class _Working(TraceWorking):
    """It also tells of a cut."""

    @property
    def cuts(self) -> bool:
        return self.updates and not self.before.greedy[self.state, self.record.action]

    def remark(self) -> str:
        cleared = int(self.credit.cut.sum())
        if not cleared:
            return super().remark()
        cut = f"The action was not greedy, which cleared {counted(cleared, 'trace')}: δ moves this value alone."
        return f"{cut} {super().remark()}".strip()

    def rules(self) -> list[str]:
        return [*super().rules(), "An action that is not greedy first sets every z to 0."]


Q_LAMBDA = TracedControl(
    name="q-lambda",
    title="Watkins's Q(λ)",
    summary="Passes each TD error back along the path, as far as the last action that was not greedy.",
    gist="off-policy: exploring cuts the traces",
    chapter=Chapter.TRACES,
    colour="#a8431f",
    step=step,
    converges_to=optimal_q,
    # Early errors push values below the true ones, and then only exploring raises them again.
    fewest_pairs=6250,
    equation=TraceRule("Q($s, $a)", future="max_{a} Q($s2, a)"),
    pseudocode=_pseudocode,
    diagram=to_the_best_action,
    working=_Working,
    cuts_traces=True,
    **WITH_TRACES,
)
