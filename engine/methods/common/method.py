"""What a method is: all that the loop, the window and the command line ask of one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any, ClassVar

from engine.arrays import Flags, Floats
from engine.core.agent import Agent
from engine.core.ticking import Algorithm, Hook, LateUpdate, no_late_update, nothing
from engine.errors import InputError
from engine.exact.truth import Truth
from engine.mdp.table import Mdp
from engine.methods.common.learned import Learned, Names, Table
from engine.methods.common.limits import Limit
from engine.methods.common.settings import declared_in
from engine.methods.common.verdicts import Verdict
from engine.methods.common.working import Diagram, Working
from engine.notation.equations import Equation
from engine.notation.pseudocode import CodeLine, code_lines

OwnParameters = Callable[[Mdp, Any, Flags | None], Any]
_SHORTEST_LIMIT = 200


def _no_parameters(mdp: Mdp, settings: Any, policy: Flags | None) -> int:
    return 0


class Chapter(Enum):
    """Those of Sutton and Barto, by which the methods are listed."""

    DYNAMIC_PROGRAMMING = "4  Dynamic programming"
    MONTE_CARLO = "5  Monte Carlo"
    TD = "6  Temporal-difference learning"
    N_STEP = "7  n-step bootstrapping"
    PLANNING = "8  Planning and learning"
    TRACES = "12  Eligibility traces"


class Family(Enum):
    """What a method learns, and from what."""

    CONTROL = "Control"
    PREDICTION = "Prediction"
    MODEL = "With the model"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Method(ABC):
    """One method. Most are a `Control` or a `Prediction`, which add how long it takes to learn.

    A parameter named `settings` is a run's Settings, which has every method's own.
    """

    name: str
    title: str
    summary: str
    gist: str = ""
    """What sets it apart, in a few words."""
    chapter: Chapter = Chapter.TD
    is_common: bool = False
    """It heads the list of methods."""
    colour: str

    # What it does
    step: Hook
    """One tick of an episode."""
    end_episode: Hook = nothing
    """Follows an episode's last move, within the same tick."""
    late_update: LateUpdate = no_late_update
    """One tick that is not a move, made while `status.updating` is set. Returns whether another is to come."""
    waits: bool = False
    """It learns nothing until an episode has ended, and its late updates follow by themselves."""
    can_diverge: bool = False
    """Its step may set `status.diverged`."""
    updates_many: bool = False
    """It changes many estimates for each move, and is faster if greedy actions are found on demand."""
    chooses_first: bool = False
    """Its step calls `choose_next`: it chooses A′ before it updates, and then takes that action."""
    converges_to: Limit
    """The exact values that its runs are judged against: one of `limits`, or a function like them."""

    # What it keeps. Each class lists annotated fields, which start at 0 and are checkpointed.
    row_fields: tuple[type, ...] = ()
    """For each state, in `agent.rows`."""
    status_fields: tuple[type, ...] = ()
    """For the run, in `agent.status`."""
    entry_fields: tuple[type, ...] = ()
    """For each item of `agent.entries`, a list with room for `entries_needed`."""
    entries_needed: Callable[[Mdp, Any, int], int] = lambda mdp, settings, in_use: 0
    """It may raise an InputError."""
    shows_entries: bool = False
    """Its working reads the entries, so they are copied for whoever is watching."""
    estimates: tuple[Table, ...] = ()
    """Fields of its rows that it learns in place of Q. They start at the initial value."""
    overlays: tuple[Table, ...] = ()
    """Others that are worth a look."""

    # What can be set
    own_settings: tuple[type, ...] = ()
    """Classes that declare settings, as `CommonSettings` does."""
    own_parameters: OwnParameters = _no_parameters
    """Makes `agent.own`, a number or a NamedTuple, from the table, the settings and the given policy."""
    typed_settings: tuple[str, ...] = ()
    """For typed episodes: the settings besides α and γ that bear on its updates there."""
    defaults: Mapping[str, object] = field(default_factory=dict)
    """They also win over the suggestions of a world that suggests another method."""
    step_limit: int = 0
    """If it cuts episodes short by default, the longest that it lets them be."""

    # How it is shown
    equation: Equation
    """Usually an `UpdateRule`."""
    pseudocode: str | Callable[[Any], str]
    """As `code_lines` reads it, or a function of the settings that gives that."""
    diagram: Diagram
    """Its backup diagram, usually one from `backups`."""
    working: type[Working] = Working
    """Puts a tick into sums and words, for the step panel and for worksheets."""
    imagines: bool = False
    """Its working has moves that it imagined, to be drawn on the world."""
    cuts_traces: bool = False
    """Some of its steps clear the traces, which is shown on the world."""
    chains_steps: bool = False
    """Its steps wait for their updates, and are drawn on the world meanwhile."""
    one_step: bool = False
    """It makes one update a step, and differs from its family's other such methods only in its target."""

    family: ClassVar[Family]
    common_settings: ClassVar[frozenset[str]]
    learns_q: ClassVar[bool] = False
    """Whether its estimates are of actions rather than of states."""
    looks_ahead: ClassVar[bool] = False
    """Whether it keeps no action values, so that those on show are worked out from V."""
    learns_model: ClassVar[bool] = False
    """Whether it keeps what `common/model.py` does, and imagines steps by that."""
    sweeps: ClassVar[bool] = False
    """Whether it goes through the states with no agent, until nothing changes."""
    averages: ClassVar[bool] = False
    """Whether its step size is 1/n, whatever the settings say."""
    refits: ClassVar[bool] = False
    """Whether its late updates start afresh, so that only the last episode's count."""
    episode_word: ClassVar[str] = "episode"
    step_word: ClassVar[str] = "step"

    def __post_init__(self) -> None:
        if self.own_settings and self.own_parameters is _no_parameters:
            raise TypeError(
                f"{self.name} has own_settings, and needs own_parameters to hand them to its step."
            )

    def __repr__(self) -> str:
        return f"<method {self.name}>"

    @property
    def uses_model(self) -> bool:
        return self.family is Family.MODEL

    @property
    def follows_policy(self) -> bool:
        return "policy" in self.settings

    @cached_property
    def settings(self) -> frozenset[str]:
        """The names of the settings that make a difference to it."""
        return self.common_settings | {
            "method",
            "gamma",
            "episodes",
            *declared_in(*self.own_settings),
        }

    @property
    def algorithm(self) -> Algorithm:
        shared = {name: getattr(self, name) for name in Algorithm._fields[:-1]}
        return Algorithm(**shared, takes_turns=not self.uses_model)

    def code_lines(self, settings: Any) -> list[CodeLine]:
        text = self.pseudocode if isinstance(self.pseudocode, str) else self.pseudocode(settings)
        return code_lines(text.replace("ε-greedily", "by softmax") if settings.is_softmax else text)

    def defaults_for(self, states: int) -> dict[str, object]:
        """A step limit of its own grows with the world, so that the goal stays within reach."""
        limit = {"max_steps": min(max(states, _SHORTEST_LIMIT), self.step_limit)}
        return {**self.defaults, **(limit if self.step_limit else {})}

    def suited_to(self, states: int, table: Callable[[], Mdp], settings: Any) -> dict[str, object]:
        """Settings that were not given, and that it chooses by looking at the world."""
        return {}

    def check(self, mdp: Mdp, settings: Any) -> None:
        """Raise an InputError if it cannot run."""
        if self.waits and not mdp.can_end:
            raise InputError(
                f"{self.title} waits for an episode to end, and none can: no goal or hole can be "
                "reached from a start. Open a way to one, or choose a method that learns at every step."
            )
        self.entries_needed(mdp, settings, 0)

    def adapt(self, agent: Agent, settings: Any) -> None:  # noqa: B027
        """Bring its own fields up to date, after the world or the settings changed in mid-run."""

    @abstractmethod
    def usual_episodes(self, mdp: Mdp, settings: Any, policy: Flags | None) -> int:
        """How many it takes to learn a world."""

    @abstractmethod
    def verdict(
        self, learned: Learned, truth: Truth, names: Names, settled: bool, worth: float | None
    ) -> Verdict:
        """Whether it has converged. `worth` is the greedy policy's return, if that is known."""

    def known(self, learned: Learned) -> Flags:
        """The states whose value says something."""
        return learned.mdp.live & ((learned.rows["visits"] > 0) | bool(learned.settings.initial))

    def tried(self, learned: Learned) -> Flags:
        """States by actions: whether the value on show rests on anything but the initial value."""
        counts = learned.rows["visits"][:, None] if self.looks_ahead else learned.updates
        return (counts > 0) & learned.mdp.available

    def reported(self, learned: Learned, own: Any) -> Floats:
        """The values to give as a run's result. `own` is its own parameters."""
        return learned.values
