"""The commands that need no window."""

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tqdm import tqdm

import engine
from engine.cli import reports
from engine.errors import InputError, excerpt, suggestion
from engine.files.tables import write_csv
from engine.learning.measures import Measure
from engine.learning.task import resolve
from engine.runs.run import Run
from engine.runs.tracing import COLUMNS, trace_rows
from engine.settings.options import Settings
from engine.studies.blocks import Job
from engine.studies.comparing import combinations, equally_long, measure_named
from engine.studies.running import Progress, run_studies
from engine.studies.study import Result, Study
from engine.studies.tables import curve_rows
from engine.worlds.edits import with_policy
from engine.worlds.world import World

_BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed} so far, {remaining} to go"


def _world(arguments: Namespace) -> World:
    world = engine.load_world(arguments.world)
    return replace(world, name=world.name or arguments.world)


def _given(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in Settings.model_fields}


def _study(world: World, settings: Settings, arguments: Namespace) -> Study:
    judged = not resolve(world, settings).algorithm.learns_q
    measures = (Measure.RETURN, Measure.LENGTH, *[Measure.RMS_ERROR] * judged)
    return Study(world, settings, arguments.runs, arguments.steps, measures)


def _carry_out(studies: Sequence[Study], arguments: Namespace) -> list[Result]:
    with tqdm(desc="Learning", total=1.0, delay=1, leave=False, disable=None, bar_format=_BAR) as bar:

        def report(progress: Progress) -> None:
            bar.update(min(progress.share, 0.999) - bar.n)

        return run_studies(studies, arguments.threads, report)


def _print(arguments: Namespace, data: Any, text: Any) -> None:
    print(json.dumps(data(), allow_nan=False) if arguments.json else text())


def learn(arguments: Namespace, *extra: Measure) -> Result:
    study = _study(_world(arguments), Settings(**_given(arguments)), arguments)
    return _carry_out([replace(study, measures=(*study.measures, *extra))], arguments)[0]


def _write_trace(study: Study, path: str) -> None:
    run, goal = Run(study.world, study.settings), Job(study).goal
    rows = tqdm(
        trace_rows(run, goal), "Tracing", unit=" steps", delay=1, leave=False, disable=None
    )
    write_csv(path, (row for part in ([COLUMNS], rows) for row in part))


def run(arguments: Namespace) -> None:
    if arguments.trace:
        study = _study(_world(arguments), Settings(**_given(arguments)), arguments)
        _write_trace(study, arguments.trace)
    result = learn(arguments)
    world = result.study.world
    if arguments.save_policy:
        engine.save_world(with_policy(world, "learned", result.first.greedy), arguments.save_policy)
    _print(arguments, lambda: reports.result_data(result), lambda: reports.result_text(result, world.name))


def _followed(world: World, arguments: Namespace) -> tuple[int | None, int]:
    """The state and action named by --state and --action."""
    state = None if arguments.state is None else world.state_named(arguments.state)
    if arguments.action is None:
        return state, 0
    names = world.action_names(int(engine.compile_world(world).starts[0]) if state is None else state)
    if arguments.action not in names:
        hint = suggestion(arguments.action, names)
        raise InputError(f"That state has no action {excerpt(arguments.action)}. {hint}")
    return state, names.index(arguments.action)


def compare(arguments: Namespace) -> None:
    world = _world(arguments)
    each = combinations(_given(arguments))
    each = equally_long(world, each) if arguments.steps is None else each
    studies = [_study(world, settings, arguments) for settings in each]
    judged = all(Measure.RMS_ERROR in study.measures for study in studies)
    measure = measure_named(arguments.measure or ("rms-error" if judged else "return"))
    state, action = _followed(world, arguments)
    studies = [
        replace(s, measures=tuple(dict.fromkeys((*s.measures, measure))), state=state, action=action)
        for s in studies
    ]
    results = _carry_out(studies, arguments)
    if arguments.csv:
        write_csv(arguments.csv, curve_rows(results, measure))
    _print(
        arguments,
        lambda: [reports.result_data(result) for result in results],
        lambda: reports.comparison_text(results, measure, world.name),
    )


def solve(arguments: Namespace) -> None:
    world = _world(arguments)
    asked = Settings(gamma=arguments.gamma, policy=arguments.policy, epsilon=arguments.epsilon)
    solution = engine.solve(world, **asked.given)
    values = reports.values_data(world, solution.values)
    data = {"start_value": solution.start_value, "values": values, "reasons": solution.reasons}
    _print(arguments, lambda: data, lambda: reports.solution_text(world, solution, asked, world.name))
