"""Dyna-Q+: planning pays a bonus for what has long not been tried. Sutton and Barto, section 8.3."""

import math
from typing import Any, NamedTuple

import numpy as np

from engine import exact
from engine.arrays import Counts, Flags, Floats
from engine.core.acting import act
from engine.core.agent import Agent
from engine.core.records import Move
from engine.core.rng import below, draw, other_half
from engine.core.values import action_count
from engine.exact.solution import Solution
from engine.jit.marks import compiled
from engine.mdp.table import Mdp
from engine.methods.common.backups import to_the_best_action
from engine.methods.common.learned import Learned, Table
from engine.methods.common.method import Chapter
from engine.methods.common.model import any_visited, recall, remember
from engine.methods.common.planning import (
    Planner,
    PlanningSettings,
    begin_planning,
    count_planning_step,
    imagine,
    learn,
    planning_of,
    with_a_model,
)
from engine.methods.common.planning_working import PlanningWorking
from engine.methods.common.settings import setting
from engine.notation.equations import Sum, UpdateRule, rounding_of
from engine.notation.symbols import Piece, Role
from engine.validation import Spread
from engine.wording import counted, signed


class Dates:
    """What it keeps for each state, beside the model."""

    tried_at: Counts
    """By action, the real step on which it was last taken, or 0."""


@compiled
def step(agent: Agent) -> None:
    move = act(agent)
    learn(agent, move, bonus=0.0)
    remember(agent, move)
    agent.rows[move.state].tried_at[move.action] = agent.status.steps
    begin_planning(agent)


@compiled
def plan(agent: Agent) -> bool:
    random_bits = draw(agent.status)
    s = any_visited(agent, random_bits)
    a = below(other_half(random_bits), action_count(agent, s))
    tried_at = agent.rows[s].tried_at[a]
    move = recall(agent, s, a) if tried_at else Move(s, a, 0.0, s, False)
    imagine(agent, move, bonus=agent.own.kappa * math.sqrt(agent.status.steps - tried_at))
    return count_planning_step(agent)


class BonusSettings:
    """How curious it is."""

    kappa: Spread = setting(
        0.0001,
        "Bonus",
        "An imagined step is paid this times the root of the real steps since its action was tried.",
        symbol="κ",
        in_view=True,
    )


class Curiosity(NamedTuple):
    """Its settings, for compiled code."""

    planning_steps: int
    counts: bool
    kappa: float


def _parameters(mdp: Mdp, settings: Any, policy: Flags | None) -> Curiosity:
    return Curiosity(*planning_of(settings), float(settings.kappa))


def _limit(mdp: Mdp, settings: Any, policy: Flags | None) -> tuple[Solution, str]:
    return exact.best_policy(mdp, settings.gamma, 0.0), "q*, which the bonus makes Q overshoot"


# From here on, how it is shown and listed. None of it bears on the update.


def _bonuses(learned: Learned) -> Floats:
    """In the states that planning draws from. The latest date is the present."""
    dates = learned.by_action("tried_at")
    visited = dates.any(axis=1, keepdims=True)
    return np.asarray(learned.settings.kappa * np.sqrt(dates.max() - dates) * visited)


class _Working(PlanningWorking):
    """It also works out the bonus."""

    @property
    def tried_at(self) -> int:
        return int(self.after.rows[self.state].tried_at[self.record.action])

    def side_sums(self) -> list[Sum]:
        record = self.record
        if not record.bonus:
            return []
        since, f = int(record.step) - self.tried_at, rounding_of(record)
        kappa = Piece(f"{signed(record.bonus / math.sqrt(max(since, 1)), 5)} × √{since:,}")
        return [
            Sum(
                "bonus",
                Role.REWARD,
                [kappa, f.equals(record.bonus), f.piece(record.bonus, Role.REWARD)],
            )
        ]

    def remark_on_imagining(self) -> str:
        if not self.tried_at:
            return "The agent has not moved. It has never tried this action, and supposes that it does nothing."
        since = counted(int(self.record.step) - self.tried_at, "real step")
        return f"The agent has not moved. It last tried this action here {since} ago."


PSEUDOCODE = """
for each episode, from a start S:
  until S is terminal:
    choose A ε-greedily from Q  # choose
    take A; see R and S′  # act
    Q(S, A) ← Q(S, A) + α [R + γ max_{a} Q(S′, a) − Q(S, A)]  # update
    Model(S, A) ← R, S′  # update
    for each planning step:  # plan
      draw a visited s, and any a, untried for τ steps  # plan
      r, s′ ← Model(s, a), or 0, s if never tried  # plan
      Q(s, a) ← Q(s, a) + α [r + κ√τ + γ max_{b} Q(s′, b) − Q(s, a)]  # plan
    S ← S′
"""

DYNA_Q_PLUS = Planner(
    name="dyna-q-plus",
    title="Dyna-Q+",
    summary="Plans as Dyna-Q does, with a bonus for actions long untried, so it notices a changed world.",
    gist="adds a bonus for what is long untried",
    chapter=Chapter.PLANNING,
    colour="#d98200",
    step=step,
    late_update=plan,
    converges_to=_limit,
    overlays=(Table("tried_at", "bonus", "Bonus, κ√τ", _bonuses),),
    own_settings=(PlanningSettings, BonusSettings),
    own_parameters=_parameters,
    typed_settings=("planning_steps", "model", "kappa"),
    equation=UpdateRule(
        "Q($s, $a)",
        terms=(
            ("$r", Role.REWARD),
            (" + ", Role.PLAIN),
            ("bonus", Role.REWARD),
            (" + γ ", Role.PLAIN),
            ("max_{a} Q($s2, a)", Role.FUTURE),
        ),
    ),
    pseudocode=PSEUDOCODE,
    diagram=to_the_best_action,
    working=_Working,
    **with_a_model(rows=(Dates,)),
)
