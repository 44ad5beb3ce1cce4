"""How a setting is declared, and the settings that many methods have."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from engine.validation import LARGEST_REWARD, Amount, AnyCase, Chance, Whole

LARGEST_COUNT = 10**15
Positive = Annotated[Whole, Field(ge=1, le=LARGEST_COUNT)]


class Setting(NamedTuple):
    """All that the files, the command line and the window need to know of a setting, but its type."""

    default: object
    title: str
    description: str
    symbol: str = ""
    choices: Mapping[str, str] = {}
    """The values that it can have, each with the window's words for it."""
    blank: str = ""
    """What it means to leave it out, where that is not a value."""
    in_view: bool = False
    """Whether the window shows it without being asked."""
    slider: bool = False
    """For a number from 0 to 1 that is in view."""
    wording: Callable[[Any], str] | None = None
    """A value in a few words, for legends, if `name = value` will not do."""
    matters: Callable[[Any], bool] = lambda settings: True
    """Whether it makes a difference, given the other settings."""


def setting(*parts: Any, **named: Any) -> Any:
    """A Setting, to stand as the value of an annotated attribute."""
    return Setting(*parts, **named)


class CommonSettings:
    """Those that are not any one method's own."""

    method: Annotated[str, AnyCase] = setting(
        "q-learning", "Method", "How the agent learns.", in_view=True
    )
    alpha: Annotated[float, Field(gt=0, le=1)] = setting(
        0.5,
        "Step size",
        "How far an update moves an estimate towards its target.",
        symbol="α",
        slider=True,
        in_view=True,
        matters=lambda settings: settings.alpha_schedule != "1/n",
    )
    epsilon: Chance = setting(
        0.1,
        "Exploration",
        "The chance of taking a random action instead of a greedy one.",
        symbol="ε",
        slider=True,
        in_view=True,
        matters=lambda settings: (
            settings.policy != "random"
            if settings.algorithm.follows_policy
            else not settings.is_softmax
        ),
    )
    exploration: str = setting(
        "epsilon-greedy",
        "Explores by",
        "A random action now and then, or every action by how good it looks.",
        choices={"epsilon-greedy": "ε-greedy", "softmax": "softmax"},
        wording=lambda value: value,
    )
    temperature: Annotated[float, Field(gt=0, le=LARGEST_REWARD)] = setting(
        1.0,
        "Temperature",
        "For softmax. An action that is worth this much less than another is taken e times less often.",
        in_view=True,
        matters=lambda settings: settings.is_softmax,
    )
    gamma: Chance = setting(
        1.0,
        "Discount",
        "What a reward is still worth one step later. At 1 nothing is discounted.",
        symbol="γ",
        slider=True,
        in_view=True,
    )
    initial: Amount = setting(
        0.0, "Initial value", "Where every estimate starts. A high value encourages exploring."
    )
    episodes: Positive | None = setting(
        None,
        "Episodes",
        "How many episodes to run. By default, enough for the world's size.",
        blank="automatic",
    )
    max_steps: Positive = setting(
        1_000_000, "Step limit", "An episode is cut short after this many steps."
    )
    seed: Annotated[Whole, Field(ge=0, le=2**63 - 1)] = setting(
        0, "Seed", "The same seed gives the same run, to the last digit."
    )
    policy: str | None = setting(
        None,
        "Policy",
        "The policy to evaluate. It explores with chance epsilon.",
        choices={
            "random": "random",
            "optimal": "optimal",
            "learned": "the one just learned",
            "painted": "painted on the grid",
        },
        in_view=True,
    )
    alpha_schedule: str = setting(
        "constant",
        "Step size is",
        "Whether the step size shrinks: with an estimate's updates, n, or, if settling, by episode.",
        choices={
            "constant": "constant",
            "1/n": "1/n",
            "decaying": "decaying",
            "settling": "held, then settling",
        },
    )
    alpha_halving: Positive = setting(
        100,
        "Halved after",
        "The updates of an estimate that halve a decaying step size.",
        matters=lambda settings: settings.alpha_schedule == "decaying",
    )
    alpha_hold: Positive = setting(
        500,
        "Held for",
        "The episodes before a settling step size falls. A change begins them again.",
        matters=lambda settings: settings.alpha_schedule == "settling",
    )
    epsilon_schedule: str = setting(
        "constant",
        "Exploration is",
        "Whether epsilon shrinks, by episode or by a state's visits.",
        choices={
            "constant": "constant",
            "decaying": "decaying by episode",
            "visits": "by a state's visits",
        },
        matters=lambda settings: not settings.is_softmax,
    )
    epsilon_halving: Positive = setting(
        100,
        "Halved after",
        "The episodes or visits that halve epsilon. At 1 it is epsilon / n.",
        matters=lambda settings: (
            settings.epsilon_schedule != "constant" and not settings.is_softmax
        ),
    )
    exploring_starts: bool = setting(
        False, "Exploring starts", "Begin each episode in a random state with a random action."
    )


STEP_SIZE = frozenset({"alpha", "alpha_schedule", "alpha_halving", "alpha_hold"})
EPSILON = frozenset({"epsilon", "epsilon_schedule", "epsilon_halving"})
EXPLORATION = EPSILON | {"exploration", "temperature"}
GIVEN_POLICY = frozenset({"policy", "epsilon"})
ACTING = frozenset({"seed", "max_steps"})
LEARNING = ACTING | {"initial", "exploring_starts"}


def declared_in(*classes: type) -> dict[str, Setting]:
    """The settings of some classes, by name. `lambda_` is `lambda` everywhere but in Python."""
    declared = {}
    for declaring in classes:
        for attribute in declaring.__annotations__:
            about = getattr(declaring, attribute, None)
            if not isinstance(about, Setting):
                raise TypeError(
                    f"{declaring.__name__}.{attribute} must be a setting(default, title, description)."
                )
            declared[attribute.removesuffix("_")] = about
    return declared
