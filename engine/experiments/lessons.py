"""A lesson: a few sentences, and the figures to compute in its world. Compare edits the same figures."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

import assets
from engine.experiments.specs import AgentSpec, Figure, Text
from engine.settings.options import Settings
from engine.validation import Checked


def _first_figure() -> list[Figure]:
    agents = [AgentSpec(settings=Settings(method=name)) for name in ("sarsa", "q-learning")]
    return [Figure(agents=agents)]


class TypedWith(Checked):
    """What typed episodes are worked out with."""

    settings: Settings = Field(default_factory=Settings)
    initial: Text = ""
    actions: Literal["shared", "own"] | None = None


class Lesson(Checked):
    """The `[lesson]` section of a world file."""

    title: Text = ""
    predict: Text = ""
    watch: Text = ""
    try_next: Text = ""
    typed: str = ""
    """Episodes for the typed-episodes window."""
    typed_with: TypedWith = Field(default_factory=TypedWith)
    figures: list[Figure] = Field(default_factory=_first_figure, min_length=1, max_length=12)

    def with_figure(self, number: int, figure: Figure) -> "Lesson":
        """In place of the one with that number or, past the last, after it."""
        return self.but(figures=[*self.figures[:number], figure, *self.figures[number + 1 :]])


class _LessonSections(Checked):
    """The part of a file that holds its lesson."""

    lesson: Lesson = Field(default_factory=Lesson)


def lesson_from(sections: Mapping[str, Any]) -> Lesson:
    return _LessonSections.check({"lesson": sections.get("lesson")}).lesson


def built_in_lessons() -> list[Path]:
    return sorted((assets.FOLDER / "lessons").glob("*.toml"))
