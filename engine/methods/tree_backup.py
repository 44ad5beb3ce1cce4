"""Tree backup: n steps off-policy, with no importance sampling. Sutton and Barto, section 7.5.

Each state on the way is worth the mean of its actions under the target policy, where the action that
was taken counts at the return that followed it and the others at their estimates.
"""

from typing import Any, NamedTuple

from engine.arrays import Flags
from engine.core.agent import Agent
from engine.core.recording import record_subject
from engine.core.records import NO_STATE, Move
from engine.core.updating import td_target, update_q
from engine.core.values import q
from engine.jit.marks import compiled, unsigned
from engine.mdp.table import Mdp
from engine.methods.common.control import Control
from engine.methods.common.method import Chapter
from engine.methods.common.target_policy import (
    TargetSettings,
    target_epsilon_of,
    target_policy,
    target_policys_q,
)
from engine.methods.common.tree_working import TreeWorking, down_the_tree
from engine.methods.common.waiting import (
    WITH_WAITING,
    StepSettings,
    Waiting,
    act_and_wait,
    has_terminated,
    is_due,
    take_oldest,
)
from engine.notation.equations import UpdateRule
from engine.notation.symbols import Role


@compiled
def step(agent: Agent) -> None:
    act_and_wait(agent)


@compiled
def update(agent: Agent) -> bool:
    oldest, epsilon = agent.own_status.oldest, agent.own.target_epsilon
    _record_step(agent, agent.entries[oldest])
    future = 0.0
    if not has_terminated(agent):
        future = target_policy(agent, agent.status.state, epsilon).expected_q()
    for index in range(agent.status.entries - 1, oldest, -1):
        later: Waiting = agent.entries[unsigned(index)]
        g = _return_of(agent, later, future)
        policy = target_policy(agent, later.state, epsilon)
        surprise = g - q(agent, later.state, later.action)
        future = policy.expected_q() + policy.probability(later.action) * surprise
    g = _return_of(agent, agent.entries[oldest], future)
    s, a = take_oldest(agent)
    update_q(agent, s, a, g)
    return is_due(agent)


@compiled
def _return_of(agent: Agent, step: Waiting, future: float) -> float:
    if agent.mode.recording:
        step.future = future
    return td_target(agent, step.reward, future)


@compiled
def _record_step(agent: Agent, step: Waiting) -> None:
    ended = step.next_state == NO_STATE
    record_subject(
        agent, step.step, Move(step.state, step.action, step.reward, step.next_state, ended)
    )


class TreeParameters(NamedTuple):
    """Its settings, for compiled code."""

    n: int
    target_epsilon: float


def _parameters(mdp: Mdp, settings: Any, policy: Flags | None) -> TreeParameters:
    return TreeParameters(settings.n, target_epsilon_of(settings))


TREE_BACKUP = Control(
    name="tree-backup",
    title="Tree backup",
    summary="Follows the next n steps for as far as the target policy would have taken them.",
    gist="off-policy: weighs in the actions not taken",
    chapter=Chapter.N_STEP,
    colour="#5d8f1c",
    step=step,
    late_update=update,
    converges_to=target_policys_q,
    own_settings=(StepSettings, TargetSettings),
    own_parameters=_parameters,
    typed_settings=("n", "target_epsilon"),
    defaults={"target_epsilon": 0.0},
    fewest_pairs=6250,  # As for Q(λ): early errors push values too low, and only exploring raises them.
    equation=UpdateRule(
        "Q($s, $a)",
        target="$gn",
        terms=(
            ("$r", Role.REWARD),
            (" + γ ", Role.PLAIN),
            ("[π($a2|$s2) $gn2 + Σ_{other a} π(a|$s2) Q($s2, a)]", Role.FUTURE),
        ),
    ),
    pseudocode="""
        for each episode, from a start S:
          until S is terminal:
            choose A ε-greedily from Q  # choose
            take A; see R and S′; this step waits  # act
            while n steps wait, or at the end any do:  # update
              G ← Σ_{a} π(a|S′) Q(S′, a)  # update
              for each but the oldest, last first: G ← π(a|s) (r + γ G) + Σ_{b≠a} π(b|s) Q(s, b)  # update
              for the oldest: Q(s, a) ← Q(s, a) + α [r + γ G − Q(s, a)]  # update
            S ← S′
    """,
    diagram=down_the_tree,
    working=TreeWorking,
    **WITH_WAITING,
)
