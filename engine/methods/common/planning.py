"""What the planning methods share: after each real step come imagined ones, a tick each."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from engine.core.agent import Agent
from engine.core.recording import record_imagined
from engine.core.records import Move
from engine.core.updating import td_target, update_q
from engine.core.values import max_q
from engine.jit.marks import compiled
from engine.mdp.table import Mdp
from engine.methods.common.control import Control
from engine.methods.common.model import Known, ModelStatus, Seen, Visited, mend, outcomes_needed
from engine.methods.common.settings import setting
from engine.validation import Whole


@compiled
def learn(agent: Agent, move: Move, bonus: float) -> None:
    """Q-learning's update, for a step that is real or imagined."""
    best_next = 0.0 if move.terminated else max_q(agent, move.next_state)
    update_q(agent, move.state, move.action, td_target(agent, move.reward + bonus, best_next))


@compiled
def imagine(agent: Agent, move: Move, bonus: float) -> None:
    record_imagined(agent, move, bonus)
    learn(agent, move, bonus)


@compiled
def begin_planning(agent: Agent) -> None:
    agent.status.cursor = 0
    agent.status.updating = agent.own.planning_steps > 0


@compiled
def count_planning_step(agent: Agent) -> bool:
    """Returns whether another is allowed."""
    agent.status.cursor += 1
    if agent.mode.recording:
        agent.record.place = agent.status.cursor
    return bool(agent.status.cursor < agent.own.planning_steps)


class PlanningSettings:
    """How much is planned, and by what."""

    planning_steps: Annotated[Whole, Field(ge=0, le=10**9)] = setting(
        5, "Planning steps", "How many imagined steps follow each real one.", in_view=True
    )
    model: str = setting(
        "last-outcome",
        "Model keeps",
        "What is remembered of each action. Where moves are random, the last outcome alone misleads.",
        choices={"last-outcome": "the last outcome", "counts": "counts of all outcomes"},
        wording=lambda value: f"{value} model",
    )


class Planning(NamedTuple):
    """The same, for compiled code."""

    planning_steps: int
    counts: bool


def planning_of(settings: PlanningSettings) -> Planning:
    return Planning(settings.planning_steps, settings.model == "counts")


class Planner(Control):
    """A method that learns Q, and a model to plan with."""

    learns_model = True

    def suited_to(self, states: int, table: Callable[[], Mdp], settings: Any) -> dict[str, object]:
        return {} if "model" in settings.given or table().is_certain else {"model": "counts"}

    def adapt(self, agent: Agent, settings: Any) -> None:
        if mend(agent):
            agent.status.updating = False
            self.mended(agent)

    def mended(self, agent: Agent) -> None:
        """Some of the model has been forgotten."""


def with_a_model(
    rows: tuple[type, ...] = (), status: tuple[type, ...] = (), entries: tuple[type, ...] = ()
) -> dict[str, Any]:
    """The fields of a `Method` that give it room for a model, and for whatever else it keeps."""
    return {
        "row_fields": (Known, *rows),
        "status_fields": (ModelStatus, *status),
        "entry_fields": (Seen, Visited, *entries),
        "entries_needed": outcomes_needed,
        "shows_entries": True,
        "updates_many": True,
    }
