"""Results as rows for a spreadsheet. Each row carries the settings that made it."""

import math
from collections.abc import Iterator, Sequence

from engine.learning.measures import Measure
from engine.settings.options import Settings
from engine.studies.comparing import labels_for
from engine.studies.study import Result

Row = list[object]


def blank_if_unknown(value: float) -> float | None:
    return value if math.isfinite(value) else None


def setting_names(each: Sequence[Settings]) -> list[str]:
    """Those that matter to any of the methods."""
    used = frozenset().union(*(settings.algorithm.settings for settings in each))
    return [name for name in Settings.model_fields if name in used and name != "episodes"]


def _rows(results: Sequence[Result], heading: Row, each: Sequence[list[Row]]) -> Iterator[Row]:
    settings = [result.settings for result in results]
    names = setting_names(settings)
    yield ["label", *heading, "runs", "world", *names]
    for label, result, rows in zip(labels_for(settings), results, each, strict=True):
        origin = [result.runs, result.study.world.name, *(getattr(result.settings, n) for n in names)]
        yield from ([label, *row, *origin] for row in rows)


def curve_rows(results: Sequence[Result], measure: Measure) -> Iterator[Row]:
    def points(result: Result) -> list[Row]:
        mean, margin = (map(blank_if_unknown, part.tolist()) for part in result.curve(measure))
        return [list(point) for point in zip(result.places.tolist(), mean, margin, strict=True)]

    unit = "step" if results[0].study.lap else "episode"
    return _rows(results, [unit, measure.key, "margin_95"], [points(result) for result in results])


def summary_rows(results: Sequence[Result], measure: Measure) -> Iterator[Row]:
    def summary(result: Result) -> list[Row]:
        figures = (*result.overall(measure), *result.late(measure), *result.final(measure))
        return [[measure.key, int(result.counts.sum()), *map(blank_if_unknown, figures)]]

    spans = [f"{span}{part}" for span in ("all", "last_fifth", "end") for part in ("", "_margin_95")]
    return _rows(results, ["measure", "episodes", *spans], [summary(result) for result in results])
