"""A lesson: its pages, and the figures that Compare edits."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

import assets
from engine.experiments.pages import LessonPage, Question
from engine.experiments.specs import AgentSpec, Figure, Text
from engine.settings.options import Settings
from engine.validation import Checked

MOST_PAGES = 60
_MARKUP = re.compile(r"[\\`*_~\[\]<>&#|!]|^[-+=]|(?<=\d)[.)](?= )", re.MULTILINE)


def _as_markdown(plain: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", plain)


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
    topic: Text = ""
    """Its heading in the gallery."""
    pages: list[LessonPage] = Field(default_factory=list, max_length=MOST_PAGES)
    predict: Text = ""
    watch: Text = ""
    try_next: Text = ""
    """These three are plain text about the figures, for a lesson without pages."""
    typed: str = ""
    """Episodes for the typed-episodes window."""
    typed_with: TypedWith = Field(default_factory=TypedWith)
    figures: list[Figure] = Field(default_factory=_first_figure, min_length=1, max_length=12)

    @property
    def played(self) -> list[LessonPage]:
        """Its pages. Words about its figures make a page of each, and the first asks for the prediction."""
        if self.pages or not any((self.title, self.predict, self.watch, self.try_next)):
            return self.pages
        question = Question(ask=_as_markdown(self.predict)) if self.predict else None
        return [
            LessonPage(
                title=figure.title,
                question=None if number else question,
                text=_as_markdown(self.watch),
                try_it=_as_markdown(self.try_next),
                figure=figure,
            )
            for number, figure in enumerate(self.figures)
        ]

    @property
    def written(self) -> list[LessonPage]:
        """The same for its author, for whom a title alone makes no page."""
        return self.played if any((self.predict, self.watch, self.try_next)) else self.pages

    @property
    def cover(self) -> LessonPage:
        """The page whose picture stands for it."""
        return next((page for page in self.pages if page.cover), self.played[0])

    def with_pages(self, pages: Sequence[LessonPage]) -> "Lesson":
        """They take the place of any words about its figures."""
        written = [page.given for page in pages]
        return self.but(pages=written or None, predict=None, watch=None, try_next=None)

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
