"""The commands that need no window."""

import json
import sys
import threading
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from tqdm import tqdm

from engine.charts.chart import Chart
from engine.cli import reports, streams
from engine.cli.arguments import changes_in, check_change, choices_in, read_world, settings_in
from engine.cli.checking import checked
from engine.cli.figures import chart_data, chart_text, figure_asked_for
from engine.cli.outputs import check_outputs
from engine.cli.solutions import solution_data, solution_text
from engine.core.measures import Measure
from engine.errors import InputError
from engine.experiments.agents import followed
from engine.experiments.comparing import as_list, contest, measure_named
from engine.experiments.curves import learning_curves
from engine.experiments.figures import chart_of, one_run
from engine.experiments.lessons import lesson_from
from engine.experiments.parameters import without_numbers
from engine.experiments.running import StudyProgress, run_studies
from engine.experiments.specs import Figure
from engine.experiments.study import Result, Study, WorldSwitch
from engine.export.csv import write_csv
from engine.export.results import curve_rows
from engine.export.tables import chart_rows, table_rows
from engine.export.trace import COLUMNS, trace_rows
from engine.files.disk import errors_in
from engine.files.reading import Reading, built_in_worlds, finished, locate
from engine.files.writing import save_world
from engine.runs.run import Run
from engine.runs.state import RunState
from engine.settings.options import Settings
from engine.tasks import solving
from engine.tasks.defaults import resolve
from engine.tasks.preparing import task_for
from engine.tasks.task import goal_for
from engine.wording import in_ascii
from engine.worlds.edits import with_policy
from engine.worlds.grid import Grid
from engine.worlds.world import World

tqdm.monitor_interval = 0
_BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed} so far, {remaining} to go"


def _read(arguments: Namespace) -> Reading:
    reading = read_world(arguments, choices_in(arguments))
    world = finished(reading, arguments.world)
    check_outputs(arguments, reading)
    if reading.imported:
        for remark in reading.imported.remarks:
            streams.remark(remark)
        if isinstance(world, Grid) and not world.has_goal:
            streams.remark("It has no goal. --goal ROW,COLUMN places one.")
    return reading


def _world(arguments: Namespace) -> World:
    """A built-in world's figures are worth a remark only if the world changes in them."""
    reading, name = _read(arguments), arguments.world
    if locate(name) not in built_in_worlds().values():
        for section in reading.sections:
            streams.remark(
                f"Only the world and its settings are used here. The window opens its {section}."
            )
    elif lesson_from(reading.sections).figures[0].change and not getattr(arguments, "change", None):
        streams.remark(f"The world does not change here. It does in 'tdlab figure {name}'.")
    return reading.world


def _named(world: World, arguments: Namespace) -> World:
    return replace(world, name=world.name or arguments.world)


def _study(world: World, settings: Settings, arguments: Namespace) -> Study:
    measures = [Measure.RETURN, Measure.LENGTH]
    if not resolve(world, settings).algorithm.learns_q:
        measures.append(Measure.RMS_ERROR)
    return Study(world, settings, arguments.runs, arguments.steps, tuple(measures))


def _is_unwatched() -> bool:
    return sys.stderr is None or not sys.stderr.isatty()


@contextmanager
def _progress_bar() -> Iterator[Callable[[float], object]]:
    """It appears only on a terminal, and only once the work has taken a second."""
    with tqdm(
        desc="Learning", total=1.0, delay=1, leave=False, disable=_is_unwatched(), bar_format=_BAR
    ) as bar:
        yield lambda share: bar.update(min(share, 0.999) - bar.n)


def _carry_out(studies: Sequence[Study], arguments: Namespace) -> list[Result]:
    with _progress_bar() as show:

        def report(progress: StudyProgress) -> None:
            show(progress.share)

        return run_studies(studies, arguments.threads, report)


def _print(arguments: Namespace, data: Any, text: Any) -> None:
    streams.show(json.dumps(data(), allow_nan=False) if arguments.json else text())


def _write_trace(study: Study, path: str) -> None:
    run = Run(study.world, study.settings)
    goal = goal_for(run.task, study.steps)
    rows = tqdm(
        trace_rows(run, goal),
        "Tracing",
        unit=" steps",
        delay=1,
        leave=False,
        disable=_is_unwatched(),
    )
    write_csv(path, (row for part in ([COLUMNS], rows) for row in part))


def run(arguments: Namespace) -> None:
    world = _world(arguments)
    study = _study(world, Settings(**settings_in(arguments)), arguments)
    if arguments.trace:
        _write_trace(study, arguments.trace)
    (result,) = _carry_out([study], arguments)
    if arguments.save_policy:
        save_world(with_policy(world, "learned", result.first.greedy), arguments.save_policy)
    _print(
        arguments,
        lambda: reports.result_data(result),
        lambda: reports.result_text(result, world.name or arguments.world),
    )


def _remark_on_idle_lists(given: Mapping[str, Any], each: Sequence[Settings]) -> None:
    methods = " or ".join(dict.fromkeys(settings.algorithm.title for settings in each))
    for name, values in without_numbers(given).items():
        if len(as_list(values)) > 1 and not any(name in own.in_effect for own in each):
            streams.remark(f"With these settings, {name} makes no difference to {methods}.")


def compare(arguments: Namespace) -> None:
    world = _named(_world(arguments), arguments)
    after, changes = arguments.change_after, changes_in(arguments)
    check_change(after, changes)
    given = settings_in(arguments) | arguments.world_lists
    each = contest(world, given, [Measure.RETURN], arguments.steps)
    studies = [_study(own_world, settings, arguments) for own_world, settings in each]
    _remark_on_idle_lists(given, [resolve(*agent) for agent in each])
    judged = all(Measure.RMS_ERROR in study.measures for study in studies)
    measure = measure_named(arguments.measure or ("rms-error" if judged else "return"))
    state, action = followed(world, arguments.state, arguments.action)

    def measured(study: Study) -> Study:
        usual = () if measure is Measure.EPISODES else study.measures
        return replace(
            study,
            measures=tuple(dict.fromkeys((*usual, measure))),
            state=state,
            action=action,
            switch=WorldSwitch.of(study.world, after, changes) if changes else None,
        )

    studies = list(map(measured, studies))
    results = _carry_out(studies, arguments)
    if arguments.csv:
        write_csv(arguments.csv, curve_rows(results, measure))
    _print(
        arguments,
        lambda: reports.comparison_data(results),
        lambda: reports.comparison_text(results, measure, world.name),
    )


def figure(arguments: Namespace) -> Chart:
    """Returns the chart, for -o to draw."""
    reading = _read(arguments)
    world = _named(reading.world, arguments)
    with errors_in(arguments.world):
        lesson = lesson_from(reading.sections)
    world, asked = figure_asked_for(world, lesson, arguments)
    with _progress_bar() as show:

        def report(chart: Chart) -> None:
            show(chart.share)

        chart = chart_of(world, asked, report)
    if arguments.csv:
        write_csv(arguments.csv, chart_rows(chart) if chart.series else table_rows(chart))
    _print(arguments, lambda: chart_data(chart), lambda: chart_text(chart))
    return chart


def solve(arguments: Namespace) -> None:
    world = _named(_world(arguments), arguments)
    asked = Settings(gamma=arguments.gamma, policy=arguments.policy, epsilon=arguments.epsilon)
    solution = solving.solve(world, **asked.given)
    _print(
        arguments,
        lambda: solution_data(world, solution),
        lambda: solution_text(world, solution, asked, world.name),
    )


def check(arguments: Namespace) -> int:
    """Returns the exit status."""
    if arguments.set and not arguments.world:
        raise InputError("--set changes the world that --world names. Give that too.")
    found = checked(arguments, _read(arguments).world if arguments.world else None)
    _print(
        arguments,
        lambda: found.data | {"sentences": found.sentences},
        lambda: in_ascii("\n".join(found.sentences)).replace("×", "*").replace("′", "'"),
    )
    return 0 if found.is_right else 1


def rendering(arguments: Namespace) -> tuple["RunState", "Chart"]:
    """For `render`: the end of the first run, and the curve of all."""
    world, settings = _named(_world(arguments), arguments), Settings(**settings_in(arguments))
    resolved = resolve(world, settings)
    goal = goal_for(task_for(world, resolved), arguments.steps)
    drawn = Figure.check(
        {
            "agents": [{"settings": settings}],
            "runs": arguments.runs,
            "episodes": None if arguments.steps or goal.until_settled else goal.episodes,
            "steps": arguments.steps,
            "measure": "rms-error" if resolved.algorithm.follows_policy else "return",
        }
    )
    with _progress_bar() as show:

        def report(chart: "Chart") -> None:
            show(chart.share)

        chart = learning_curves(world, drawn, report, threading.Event(), arguments.threads)
    return one_run(world, drawn, 0, 0, lambda: None).run_state, chart
