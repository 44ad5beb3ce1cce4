"""A page of a lesson: its words, its question, its picture and its controls."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from engine.charts.overlays import AnyLayer, layers_of
from engine.errors import suggestion
from engine.experiments.parameters import check_values, parameter_named, value_text
from engine.experiments.specs import MOST_AGENTS, AgentSpec, Figure, Text, Values
from engine.methods import METHODS
from engine.validation import Amount, AnyCase, Checked, Spread, Whole, tidy_name

MOST_CHOICES = 6
MOST_CONTROLS = 2
LAST_STEP = 100_000_000
_Label = Annotated[str, Field(min_length=1, max_length=200)]
_Markdown = Annotated[str, Field(max_length=10_000)]
_Step = Annotated[Whole, Field(ge=0, le=LAST_STEP)]
_Overlay = Literal["wedges", "greedy-path", "look-ahead", "not-optimal", "optimal-route"]
_VIEWS = {str(tidy_name(title)): layer for layer, title in layers_of(*METHODS.values()).items()}


class Question(Checked):
    """What is asked before a page is shown. It wants a choice, a number, a state, or only a thought."""

    ask: _Markdown = ""
    choices: list[_Label] = Field(default_factory=list, max_length=MOST_CHOICES)
    answer: str | Amount | None = None
    """The right choice, or the right number."""
    within: Spread = 0.0
    """How far a number may be from the answer."""
    states: list[_Label] = Field(default_factory=list, max_length=100)
    """Those that are right to click."""

    @model_validator(mode="after")
    def _has_one_kind_of_answer(self) -> Self:
        if self.states and (self.choices or self.answer is not None):
            raise ValueError("a question with states to click has no choices and no answer.")
        if (self.choices or isinstance(self.answer, str)) and self.answer not in self.choices:
            raise ValueError("the answer must be one of the choices or, without any, a number.")
        return self

    @property
    def wants_a_number(self) -> bool:
        return isinstance(self.answer, int | float)

    def accepts(self, reply: str | float) -> bool:
        """A choice or a number."""
        if isinstance(reply, str) or not isinstance(self.answer, int | float):
            return reply == self.answer
        return abs(reply - self.answer) <= self.within + 1e-9 * abs(self.answer)


class Control(Checked):
    """A row of buttons that vary a page's picture: values of one number, or changes to the world."""

    label: Text = ""
    parameter: str | None = None
    values: Annotated[Values, Field(max_length=MOST_CHOICES)] | None = None
    worlds: dict[_Label, dict[str, Any]] = Field(default_factory=dict, max_length=MOST_CHOICES)
    agent: Annotated[Whole, Field(ge=1, le=MOST_AGENTS)] | None = None
    """The only one whose number it sets."""

    @field_validator("parameter")
    @classmethod
    def _known_parameter(cls, name: str) -> str:
        return parameter_named(name).name

    @model_validator(mode="after")
    def _has_one_kind_of_option(self) -> Self:
        if self.parameter and self.values and not self.worlds:
            check_values(self.parameter, self.values)
        elif self.parameter or self.values or not self.worlds:
            raise ValueError("a control needs either a parameter and its values, or worlds.")
        return self

    @property
    def title(self) -> str:
        return self.label or (
            parameter_named(self.parameter).heading if self.parameter else "World"
        )

    @property
    def options(self) -> list[str]:
        return list(self.worlds or map(value_text, self.values or ()))


class LessonPage(Checked):
    """One picture, with a few sentences in Markdown."""

    title: Text = ""
    question: Question | None = None
    text: _Markdown = ""
    try_it: _Markdown = ""
    """What to do with the picture in the editor."""
    controls: list[Control] = Field(default_factory=list, max_length=MOST_CONTROLS)
    figure: Figure = Field(default_factory=lambda: Figure(kind="worlds", agents=[AgentSpec()]))
    step: _Step | Annotated[list[_Step], Field(min_length=1)] | None = None
    """The figure's agents are shown after so many presses of Step, for all or for each."""
    run: Annotated[Whole, Field(ge=0, le=10**6)] = 0
    """Which of their runs that is."""
    own_world: dict[str, Any] | None = None
    """A whole world, in place of the lesson's."""
    world: dict[str, Any] = Field(default_factory=dict)
    """Changes to the world."""
    episodes: Text = ""
    """Episodes to learn from, as they are typed."""
    implied: bool = False
    """Whether the world is the model that those imply."""
    view: str = "estimates"
    overlays: list[Annotated[_Overlay, AnyCase]] | None = None
    """By default, those that suit the methods."""
    cover: bool = False
    """Whether the gallery shows its picture."""

    @field_validator("view")
    @classmethod
    def _known_view(cls, name: str) -> str:
        if tidy_name(name) not in _VIEWS:
            raise ValueError(f"there is no such view. {suggestion(name, _VIEWS)}")
        return str(tidy_name(name))

    @model_validator(mode="after")
    def _fits_its_agents(self) -> Self:
        agents = len(self.figure.agents)
        if isinstance(self.step, list) and len(self.step) != agents:
            raise ValueError(f"give one step, or one for each of the {agents} agents.")
        if any((control.agent or 1) > agents for control in self.controls):
            raise ValueError("a control names an agent that the figure does not have.")
        if self.implied and not self.episodes:
            raise ValueError("an implied model needs episodes.")
        return self

    @property
    def layer(self) -> AnyLayer:
        return _VIEWS[self.view]

    def viewing(self, layer: AnyLayer) -> "LessonPage":
        return self.but(view=next(name for name, each in _VIEWS.items() if each == layer))

    def stepped(self, by: int) -> "LessonPage":
        """With its runs so many steps further on, or back."""
        steps = [min(max(step + by, 0), LAST_STEP) for step in self.steps]
        return self.but(step=steps) if by else self

    @property
    def steps(self) -> list[int]:
        """For each agent. A page that shows a figure has none."""
        if isinstance(self.step, int):
            return [self.step] * len(self.figure.agents)
        return self.step or []

    def with_picture_of(self, other: "LessonPage") -> "LessonPage":
        """Its own words, and those of its controls that still apply."""
        words = self.model_dump(
            include={"title", "question", "text", "try_it", "cover"}, exclude_unset=True
        )
        controls = [
            control
            for control in self.controls
            if control.parameter and (control.agent or 1) <= len(other.figure.agents)
        ]
        return other.but(**words, controls=controls or None)
