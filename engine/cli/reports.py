"""Results as JSON data and as text."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.charts.chart import measure_title
from engine.core.measures import Measure
from engine.experiments.parameters import differing_numbers
from engine.experiments.study import (
    Result,
    Study,
    divergence_text,
    labels_of,
    lengths_text,
    mean_text,
)
from engine.settings.labels import settings_line
from engine.wording import counted, in_ascii, number, signed, with_margin
from engine.worlds.grid import Grid, Kind
from engine.worlds.world import World

_ALWAYS = {"method", "alpha", "epsilon", "gamma", "initial", "episodes", "max_steps", "seed"}
_KEYS = {Measure.RETURN: "returns", Measure.LENGTH: "lengths"}
_AT_THE_END = (Measure.EPISODES, Measure.RMS_ERROR, Measure.ESTIMATE)
_MOST_STATES, _MOST_COLUMNS = 2000, 40


def finite(values: Floats) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def by_state(world: World, entries: Sequence[Any]) -> Any:
    """A grid's as a list of rows, with None for walls and cliffs. Another world's by name."""
    if not isinstance(world, Grid):
        return dict(zip(world.states, entries, strict=True))
    void = np.isin(world.kinds, (Kind.WALL, Kind.CLIFF)).ravel().tolist()
    cells = [None if is_void else entry for entry, is_void in zip(entries, void, strict=True)]
    width = world.shape[1]
    return [cells[first : first + width] for first in range(0, len(cells), width)]


def values_data(world: World, values: Floats) -> Any:
    return by_state(world, finite(values))


def learned_values(result: Result) -> Floats:
    return result.first.method.reported(result.first, result.first.task.own)


def _evenly(result: Result, measure: Measure, width: int) -> Floats:
    """The means, merged into points that all span the same number of episodes."""
    means, counts = result.means(measure), result.counts
    firsts = np.flatnonzero((np.cumsum(counts) - counts) % width == 0)
    if width == 1 or measure in _AT_THE_END:
        return np.asarray(means[np.append(firsts[1:], len(means))[: len(firsts)] - 1])
    return np.asarray(np.add.reduceat(means * counts, firsts) / np.add.reduceat(counts, firsts))


def result_data(result: Result) -> dict[str, Any]:
    settings = result.settings
    width = 1 << (int(result.counts.max(initial=1)) - 1).bit_length()
    curves = {
        _KEYS.get(measure, measure.name.lower()): finite(_evenly(result, measure, width))
        for measure in result.study.measures
    }
    shown = settings.model_dump(include=_ALWAYS | settings.algorithm.settings)
    return {
        "settings": shown | ({"episodes": None} if result.study.steps else {}),
        "runs": result.runs,
        "steps": result.steps,
        "seconds": result.seconds,
        "truncated": result.truncated,
        "diverged": result.diverged,
        "converged": result.verdict.converged,
        "verdict": in_ascii(result.verdict.sentence),
        **(
            {}
            if settings.algorithm.sweeps
            else {"reward_per_step": result.total_reward / result.steps}
        ),
        **({"episodes_per_point": width} if width > 1 else {}),
        **({"steps_per_point": result.study.step_window} if result.study.step_window else {}),
        **curves,
        "values": values_data(result.study.last_world, learned_values(result)),
    }


def comparison_data(results: Sequence[Result]) -> list[dict[str, Any]]:
    """Where their worlds differ, each says what its own has."""
    numbers = differing_numbers(result.study.world for result in results)
    return [
        result_data(result) | ({"world": own} if own else {})
        for result, own in zip(results, numbers, strict=True)
    ]


def columns(rows: Sequence[Sequence[str]], first_left: bool = True) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if first_left and not place else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    )


def fits_in_print(world: World) -> bool:
    is_too_wide = isinstance(world, Grid) and world.shape[1] > _MOST_COLUMNS
    return world.state_count <= _MOST_STATES and not is_too_wide


def grid_text(grid: Grid, texts: Sequence[str]) -> str:
    """A text for each state, but the map's own sign where nobody acts."""
    signs: dict[int, str] = {Kind.WALL: "#", Kind.CLIFF: "C", Kind.GOAL: "G", Kind.HOLE: "H"}
    cells = [
        signs.get(kind, text) for kind, text in zip(grid.kinds.ravel().tolist(), texts, strict=True)
    ]
    return columns(np.array(cells).reshape(grid.shape).tolist(), first_left=False)


def values_text(world: World, values: Floats) -> str:
    if not fits_in_print(world):
        return "The world is too large to print its values here: use --json."
    texts = [in_ascii(signed(value)) for value in values.tolist()]
    if isinstance(world, Grid):
        return grid_text(world, texts)
    return columns(list(zip(world.states, texts, strict=True)))


def _cut_text(results: Sequence[Result]) -> list[str]:
    return [
        f"{result.settings.algorithm.title}: {counted(result.truncated, 'episode')} cut short at "
        f"max_steps = {result.settings.max_steps:,}."
        for result in results
        if result.truncated and not result.study.world.episodes
    ]


def result_text(result: Result, name: str) -> str:
    settings = result.settings
    method = result.settings.algorithm
    episodes = int(result.counts.sum())
    length = lengths_text([result]) if result.diverged else counted(episodes, method.episode_word)
    lines = [
        f"{method.title} on {name}: {settings_line(settings, symbols=False)}",
        f"{counted(result.runs, 'run')} of {length}, "
        f"{counted(result.steps, method.step_word)} in {number(result.seconds, 2)} s",
    ]
    if result.diverged:
        lines.append(f"{divergence_text(result)}.")
    elif not method.sweeps and episodes and result.first.mdp.can_end:
        roams = ", from random starts" if settings.starts_at_random else ""
        lines.append(
            f"Over the last fifth of the episodes{roams}: return {with_margin(*result.late(Measure.RETURN))}, "
            f"length {with_margin(*result.late(Measure.LENGTH))}"
        )
    elif not method.sweeps:
        lines.append(f"Reward per step: {number(result.total_reward / result.steps)}")
    if episodes and not result.diverged and Measure.RMS_ERROR in result.study.measures:
        lines.append(f"RMS error at the end: {mean_text(*result.final(Measure.RMS_ERROR))}")
    lines.append(("First run: " if result.runs > 1 else "") + in_ascii(result.verdict.sentence))
    whose = " of the first run" if result.runs > 1 else ""
    heading = f"\n{'max Q' if method.learns_q else 'V'}{whose}:"
    table = values_text(result.study.world, learned_values(result))
    return "\n".join([*lines, *_cut_text([result]), heading, table])


def _change_text(study: Study) -> str:
    if study.switch is None:
        return ""
    return f". The world changes after {counted(study.switch.after, 'step' if study.steps else 'episode')}"


def _table_text(
    results: Sequence[Result], labels: Sequence[str], measure: Measure, name: str
) -> str:
    first, settings = results[0], results[0].settings
    rows = [["", f"all {settings.algorithm.episode_word}s", "last fifth", "at the end"]]
    title = measure_title(measure, settings)
    has_episodes = first.first.mdp.can_end or settings.algorithm.sweeps
    if not has_episodes:
        rows, title = [["", "reward per step"]], "Reward"
    for label, result in zip(labels, results, strict=True):
        figures = (result.overall(measure), result.late(measure), result.final(measure))
        diverged = bool(result.diverged)
        rate = mean_text(result.total_reward / result.steps, math.nan, diverged)
        rows.append(
            [label, *([mean_text(*f, diverged) for f in figures] if has_episodes else [rate])]
        )
    # A list for a setting that a method lacks gives it the same row several times.
    table = columns(list(dict.fromkeys(map(tuple, rows))))
    intervals = ", with 95% intervals" if first.runs > 1 else ""
    return (
        f"{title} on {name}{intervals}: mean of {counted(first.runs, 'run')} of "
        f"{lengths_text(results)}{_change_text(first.study)}\n{table}"
    )


def comparison_text(results: Sequence[Result], measure: Measure, name: str) -> str:
    """Agents for which the measure means different things get a table each."""
    each = [result.settings for result in results]
    labels, groups = labels_of(results), dict[str, list[int]]()
    for place, settings in enumerate(each):
        groups.setdefault(measure_title(measure, settings), []).append(place)
    tables = [
        _table_text([results[n] for n in group], [labels[n] for n in group], measure, name)
        for group in groups.values()
    ]
    used = [
        f"{settings.algorithm.title}: {settings_line(settings, symbols=False)}" for settings in each
    ]
    diverged = [
        f"{label}: {divergence_text(result)}."
        for label, result in zip(labels, results, strict=True)
        if result.diverged
    ]
    return "\n\n".join([*tables, "\n".join([*dict.fromkeys(used), *_cut_text(results), *diverged])])
