"""Dynamic programming: working out V from the model, in sweeps."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine import exact
from engine.arrays import Flags, Floats
from engine.core.agent import Agent
from engine.exact.solution import chances_of
from engine.exact.truth import Truth
from engine.mdp.table import Mdp
from engine.methods.common.learned import Learned, Names
from engine.methods.common.method import Family, Method, OwnParameters
from engine.methods.common.settings import setting
from engine.methods.common.sweeping import SweepParameters, SweepStatus, SweptRow
from engine.methods.common.verdicts import Verdict
from engine.wording import signed

SWEEP_TOLERANCE = 1e-6
"""The gap that is allowed in every state, as a share of its exact value, or of 1."""
_MOST_BACKUPS = 200_000_000


class SweepSettings:
    """How sweeps go."""

    sweep: str = setting(
        "synchronous",
        "Sweeps are",
        "Whether a backup reads the previous sweep's values, or the newest ones.",
        choices={"synchronous": "synchronous", "in-place": "in place"},
        in_view=True,
        wording=lambda value: f"{value} sweeps",
    )
    escape_loops: bool = setting(
        True,
        "Escape free loops",
        "At gamma 1 a loop that pays nothing can hold sweeps at false values. Start them again from below.",
        matters=lambda settings: settings.gamma == 1,
    )


def sweep_parameters(mdp: Mdp, settings: Any, policy: Flags | None) -> SweepParameters:
    true, resting = np.zeros(mdp.state_count), None
    if settings.gamma == 1:
        true = settings.algorithm.converges_to(mdp, settings, policy)[0].values.copy()
    if settings.gamma == 1 and settings.escape_loops:
        chances = None if policy is None else chances_of(mdp.available, policy, settings.epsilon)
        resting = exact.free_loops(mdp, chances)
    resting = np.zeros(0, bool) if resting is None else resting
    return SweepParameters(settings.sweep == "in-place", true, resting)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class DynamicProgramming(Method):
    """A method that sweeps."""

    row_fields: tuple[type, ...] = (SweptRow,)
    status_fields: tuple[type, ...] = (SweepStatus,)
    own_settings: tuple[type, ...] = (SweepSettings,)
    own_parameters: OwnParameters = sweep_parameters

    family = Family.MODEL
    common_settings = frozenset({"initial"})
    looks_ahead = True
    sweeps = True
    episode_word = "sweep"
    step_word = "backup"

    def adapt(self, agent: Agent, settings: SweepSettings) -> None:
        agent.own_status.stalled, agent.own_status.escapes = False, 0
        if settings.sweep == "in-place":
            agent.rows["previous"] = agent.rows["v"]

    def usual_episodes(self, mdp: Mdp, settings: Any, policy: Flags | None) -> int:
        """At most: they stop by themselves. News travels a state a sweep, and a maze's way can take in half."""
        states = int(mdp.live.sum())
        return max(_MOST_BACKUPS // states, states // 2)

    def verdict(
        self, learned: Learned, truth: Truth, names: Names, settled: bool, worth: float | None
    ) -> Verdict:
        (states,) = np.nonzero(learned.mdp.live & np.isfinite(truth.values))
        values, true = learned.values[states], truth.values[states]
        gaps = np.abs(values - true) / np.maximum(np.abs(true), 1.0)
        worst = int(gaps.argmax())
        if gaps[worst] <= SWEEP_TOLERANCE:
            which = "every value" if len(states) == learned.mdp.live.sum() else "every finite value"
            return Verdict(True, f"Settled: {which} is exact to one part in a million.")
        gap = (
            f"{names.state_name(int(states[worst]))} has {signed(values[worst], 7)}, "
            f"and is truly worth {signed(true[worst], 7)}"
        )
        if settled and learned.settings.gamma == 1 and not learned.settings.escape_loops:
            return Verdict(
                False, f"The sweeps have stalled: {gap}. Escaping free loops is turned off."
            )
        return Verdict(False, f"Not settled: {gap}.")

    def reported(self, learned: Learned, own: SweepParameters) -> Floats:
        """Sweeps only ever run away where there is no finite value, so those states get the exact ±inf."""
        return np.where(np.isfinite(own.exact), learned.values, own.exact)
