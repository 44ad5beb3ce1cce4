"""The settings of a run: the common ones and every method's own, checked."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, get_type_hints

from pydantic import ValidationError, create_model, field_validator

from engine.errors import excerpt, suggestion
from engine.methods import METHODS
from engine.methods.common.method import Method
from engine.methods.common.settings import CommonSettings, declared_in
from engine.validation import AnyCase, Checked, refusal

_CLASSES = dict.fromkeys(
    (CommonSettings, *(own for method in METHODS.values() for own in method.own_settings))
)
SETTINGS = declared_in(*_CLASSES)
"""What is known of each setting, by name."""


def _fields() -> dict[str, Any]:
    """Each setting's type and default."""
    fields = {}
    for declaring in _CLASSES:
        for attribute, kind in get_type_hints(declaring, include_extras=True).items():
            name = attribute.removesuffix("_")
            about = SETTINGS[name]
            choice: Any = Literal[tuple(about.choices)] if about.choices else None
            fields[name] = (Annotated[choice, AnyCase] if choice else kind), about.default
    return fields


if TYPE_CHECKING:

    class _Fields(CommonSettings, Checked):
        """A type checker knows of the common settings. The others are for their methods to read."""

else:
    _Fields = create_model("_Fields", __base__=Checked, **_fields())


class Settings(_Fields):
    """What is not given here comes from the world's own suggestions, else from the defaults."""

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """A setting whose name is a keyword of Python is read with an underscore after it."""
            if name.endswith("_") and name[:-1] in SETTINGS:
                return getattr(self, name[:-1])
            return super().__getattr__(name)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise refusal(error) from None

    def __eq__(self, other: object) -> bool:
        """A value that is given is not the same as one left out, which a method may fill otherwise."""
        return (
            isinstance(other, Settings)
            and self.model_fields_set == other.model_fields_set
            and self.__dict__ == other.__dict__
        )

    def __hash__(self) -> int:
        return hash(tuple(self.__dict__.values()))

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

    @property
    def starts_at_random(self) -> bool:
        """Whether exploring starts are in effect, so that returns are not those of the world's start."""
        return self.exploring_starts and "exploring_starts" in self.algorithm.settings

    @property
    def is_softmax(self) -> bool:
        """Whether the agent explores by softmax."""
        return self.exploration == "softmax" and "exploration" in self.algorithm.settings

    @property
    def in_effect(self) -> list[str]:
        """The names of the settings that make a difference, given the others."""
        applying = self.algorithm.settings
        return [
            name for name, about in SETTINGS.items() if name in applying and about.matters(self)
        ]

    def over(self, suggested: "Settings", states: int = 0) -> "Settings":
        """These settings, with the gaps filled from a world's suggestions and the method's own."""
        method = METHODS[self.given.get("method", suggested.method)]
        own, suggested = method.defaults_for(states), self._narrowed(suggested)
        filled = {**suggested.given, **own, **self.given}
        if suggested.given.get("method", method.name) == method.name:
            filled = {**own, **suggested.given, **self.given}
        if "temperature" in filled:
            filled.setdefault("exploration", "softmax")
        return Settings(**filled)

    def _narrowed(self, suggested: "Settings") -> "Settings":
        """A step size that is given stays constant, though the suggested one would have settled."""
        if "alpha" in self.given and suggested.alpha_schedule == "settling":
            return suggested.but(alpha_schedule=None)
        return suggested

    def with_method(self, name: str) -> "Settings":
        """Another method, without the values that were chosen to suit the old one or misfit the new."""
        special = {*self.algorithm.defaults_for(0), *METHODS[name].defaults_for(0)}
        return self.but(method=name, **dict.fromkeys(special))

    def folded_into(self, suggested: "Settings") -> "Settings":
        """The suggestions that a world needs in order to give these settings by itself."""
        kept = self._narrowed(suggested)
        if (
            "method" in suggested.given
            and self.given.get("method", suggested.method) != suggested.method
        ):
            kept = kept.but(**dict.fromkeys(self.algorithm.defaults_for(0)))
        return kept.but(**self.given)
