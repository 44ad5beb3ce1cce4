"""The settings of a run, each with its range, its default and a sentence that explains it."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, field_validator

from engine.errors import excerpt, suggestion
from engine.settings.methods import METHODS, Method
from engine.validation import Amount, AnyCase, Chance, Checked, Whole, refusal

LARGEST_COUNT = 10**15

AlphaSchedule = Literal["constant", "1/n", "decaying"]
EpsilonSchedule = Literal["constant", "decaying", "visits"]
PolicyName = Literal["random", "optimal", "learned", "painted"]
Positive = Annotated[Whole, Field(ge=1, le=LARGEST_COUNT)]


def _setting(default: object, title: str, description: str, **limits: Any) -> Any:
    return Field(default, title=title, description=description, **limits)


class Settings(Checked):
    """What is not given here comes from the world's own suggestions, else from the defaults."""

    method: Annotated[str, AnyCase] = _setting("q-learning", "Method", "How the agent learns.")
    alpha: float = _setting(
        0.5, "Step size", "How far an update moves an estimate towards its target.", gt=0, le=1
    )
    epsilon: Chance = _setting(
        0.1, "Exploration", "The chance of taking a random action instead of a greedy one."
    )
    gamma: Chance = _setting(
        1.0, "Discount", "What a reward is still worth one step later. At 1 nothing is discounted."
    )
    initial: Amount = _setting(
        0.0, "Initial value", "Where every estimate starts. A high value encourages exploring."
    )
    episodes: Positive | None = _setting(
        None, "Episodes", "How many episodes to run. By default, enough for the world's size."
    )
    max_steps: Positive = _setting(
        1_000_000, "Step limit", "An episode is cut short after this many steps."
    )
    seed: Whole = _setting(
        0, "Seed", "The same seed gives the same run, to the last digit.", ge=0, le=2**63 - 1
    )
    policy: Annotated[PolicyName, AnyCase] | None = _setting(
        None, "Policy", "The policy to evaluate. It explores with chance epsilon."
    )
    alpha_schedule: Annotated[AlphaSchedule, AnyCase] = _setting(
        "constant", "Step size is", "Whether the step size shrinks with an estimate's updates, n."
    )
    alpha_halving: Positive = _setting(
        100, "Halved after", "The updates of an estimate that halve a decaying step size."
    )
    epsilon_schedule: Annotated[EpsilonSchedule, AnyCase] = _setting(
        "constant", "Exploration is", "Whether epsilon shrinks, by episode or by a state's visits."
    )
    epsilon_halving: Positive = _setting(
        100, "Halved after", "The episodes or visits that halve epsilon. At 1 it is epsilon / n."
    )
    target_epsilon: Chance | None = _setting(
        None, "Target epsilon", "The exploration that the target assumes. 0 gives Q-learning."
    )
    exploring_starts: bool = _setting(
        False, "Exploring starts", "Begin each episode in a random state with a random action."
    )
    evaluation_sweeps: Positive = _setting(
        50, "Sweeps a policy", "The most sweeps spent evaluating a policy before improving it."
    )
    simulations: Whole = _setting(
        100, "Simulations", "How many returns are simulated for each action.", ge=2, le=10_000
    )
    horizon: Whole = _setting(
        1000, "Horizon", "A simulation stops after this many steps.", ge=1, le=100_000
    )

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise refusal(error) from None

    @field_validator("method")
    @classmethod
    def _known_method(cls, name: str) -> str:
        if name not in METHODS:
            raise ValueError(f"there is no method {excerpt(name)}. {suggestion(name, METHODS)}")
        return name

    @property
    def algorithm(self) -> Method:
        """The method that `method` names."""
        return METHODS[self.method]

    def over(self, suggested: "Settings") -> "Settings":
        """These settings, with the gaps filled from a world's suggestions and the method's own."""
        method = METHODS[self.given.get("method", suggested.method)]
        if suggested.given.get("method", method.name) == method.name:
            return Settings(**{**method.defaults, **suggested.given, **self.given})
        return Settings(**{**suggested.given, **method.defaults, **self.given})
