"""What a figure is to show: its kind, its agents and any change of world."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, field_validator

from engine.errors import suggestion
from engine.experiments.comparing import measure_named
from engine.experiments.parameters import MOST_VALUES, check_values, parameter_named, values_to_try
from engine.files.reading import built_in_worlds, load_world
from engine.files.revisions import dotted, revised
from engine.methods.common.settings import Positive
from engine.settings.labels import relabelled
from engine.settings.options import Settings
from engine.validation import AnyCase, Checked, Whole, whole
from engine.worlds.world import World

MOST_AGENTS = 12
MOST_SHOWN = 4
"""Of them, as runs side by side."""
_USUAL_LONG_RUNS = 4
FigureKind = Literal["curves", "sweep", "worlds", "estimates", "targets"]
Values = Annotated[
    list[Annotated[float, AfterValidator(whole)]], Field(min_length=1, max_length=MOST_VALUES)
]
Runs = Annotated[Whole, Field(ge=1, le=1_000_000)]
Text = Annotated[str, Field(max_length=5000)]


class AgentSpec(Checked):
    """One agent of a figure. What it does not state, it takes from the lesson's world and settings."""

    label: Text = ""
    settings: Settings = Field(default_factory=Settings)
    world: dict[str, Any] = Field(default_factory=dict)
    """Changes to the world, such as other moves."""
    lists: dict[str, Values] = Field(default_factory=dict)
    """Several values for numbers of the agent or its world. Each combination is a curve."""

    @field_validator("lists", mode="before")
    @classmethod
    def _known_parameters(cls, lists: object) -> object:
        if not isinstance(lists, Mapping):
            return lists
        return {parameter_named(name).name: values for name, values in dotted(lists).items()}

    def with_setting(self, name: str, value: Any, before: Settings) -> "AgentSpec":
        """One value, in place of any list. `before` is its settings in full, for its label to follow."""
        if name == "method":
            own = self.settings.but(method=before.method).with_method(value)
        else:
            own = self.settings.but(**{name: value})
        label = relabelled(self.label, before, before.but(**{name: value}), name)
        return self.with_list(name, None).but(settings=own, label=label or None)

    def with_list(self, name: str, values: Sequence[object] | None) -> "AgentSpec":
        """None takes that list away."""
        check_values(name, values or ())
        lists = {**self.lists, name: values}
        return self.but(lists={key: list(each) for key, each in lists.items() if each} or None)

    def world_from(self, world: World) -> World:
        return revised(world, self.world)


class WorldChange(Checked):
    """A change to the world after so many episodes."""

    after: Positive
    world: dict[str, Any]


class Figure(Checked):
    """What to compute and draw, and for which agents."""

    title: Text = ""
    kind: Annotated[FigureKind, AnyCase] = "curves"
    built_in: str | None = None
    """A built-in world to use in place of the lesson's own."""
    agents: list[AgentSpec] = Field(min_length=1, max_length=MOST_AGENTS)
    runs: Runs = 100
    episodes: Positive | None = None
    steps: Positive | None = None
    measure: str = "return"
    state: str | None = None
    action: str | None = None
    change: WorldChange | None = None
    parameter: str = "alpha"
    values: Values = Field(default=[0.1, 0.3, 0.5, 0.7, 0.9])
    long_episodes: Positive = 10_000
    """For a sweep's asymptotic half, as is the next."""
    long_runs: Annotated[Whole, Field(ge=0, le=1_000_000)] | None = None
    after: list[Annotated[Whole, Field(ge=0, le=10**7)]] = Field(
        default=[0, 1, 10, 100], min_length=1, max_length=12
    )
    """The episodes after which `estimates` shows the values."""

    @field_validator("measure")
    @classmethod
    def _known_measure(cls, name: str) -> str:
        return measure_named(name).key

    @field_validator("parameter")
    @classmethod
    def _known_parameter(cls, name: str) -> str:
        return parameter_named(name).name

    @field_validator("built_in")
    @classmethod
    def _known_world(cls, name: str) -> str:
        if name not in built_in_worlds():
            raise ValueError(
                f"there is no such built-in world. {suggestion(name, built_in_worlds())}"
            )
        return name

    @property
    def swept(self) -> str | None:
        """The parameter on the x axis, if one is."""
        return self.parameter if self.kind == "sweep" else None

    @property
    def can_change_world(self) -> bool:
        """Whether its kind takes notice of `change`."""
        return self.kind in ("curves", "sweep", "worlds")

    @property
    def asymptotic_runs(self) -> int:
        """By default a sweep that is crossed with a list has none, which would double its curves."""
        if self.long_runs is not None:
            return self.long_runs
        is_crossed = any(agent.lists.keys() - {self.parameter} for agent in self.agents)
        return 0 if is_crossed or self.steps else _USUAL_LONG_RUNS

    @property
    def side_by_side(self) -> "Figure":
        """Its agents as they run live: in the world on show, with their returns on one plot."""
        return self.but(built_in=None, kind=None, measure=None)

    def amended(self, **changes: Any) -> "Figure":
        """As `but`, where a length in steps replaces one in episodes, and the other way round."""
        lengths = ("episodes", "steps")
        outdated = dict.fromkeys(lengths) if any(map(changes.get, lengths)) else {}
        return self.but(**outdated | changes)

    def with_values(self, values: Sequence[object] | None) -> "Figure":
        """Other values for its x axis. None gives some usual ones."""
        check_values(self.parameter, values or ())
        return self.but(values=values or values_to_try(self.parameter, None))

    def world_in(self, world: World) -> World:
        """The world that its agents start from."""
        return load_world(built_in_worlds()[self.built_in]) if self.built_in else world
