"""Results as rows for a spreadsheet. Each row carries the settings that made it."""

from collections.abc import Iterator, Sequence

from engine.charts.chart import blank_if_unknown
from engine.core.measures import Measure
from engine.experiments.parameters import differing_numbers
from engine.experiments.study import Result, labels_of
from engine.settings.options import Settings

Row = list[object]


def setting_names(each: Sequence[Settings]) -> list[str]:
    """Those that matter to any of the methods."""
    used = frozenset().union(*(settings.algorithm.settings for settings in each))
    return [name for name in Settings.model_fields if name in used and name != "episodes"]


def curve_rows(results: Sequence[Result], measure: Measure) -> Iterator[Row]:
    settings = [result.settings for result in results]
    names, unit = setting_names(settings), "step" if results[0].study.step_window else "episode"
    numbers = differing_numbers(result.study.world for result in results)
    keys = list(dict.fromkeys(key for own in numbers for key in own))
    yield ["label", unit, measure.key, "margin_95", "runs", "world", *names, *keys]
    for label, result, own in zip(labels_of(results), results, numbers, strict=True):
        origin = [
            result.runs,
            result.study.world.name,
            *(getattr(result.settings, n) for n in names),
            *map(own.get, keys),
        ]
        mean, margin = (map(blank_if_unknown, part.tolist()) for part in result.curve(measure))
        for point in zip(result.places.tolist(), mean, margin, strict=True):
            yield [label, *point, *origin]
