"""`tdlab figure`: a file's figure as the options amend it, and its chart as data and as text."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from engine.charts.chart import Chart
from engine.cli.arguments import changes_in, check_change, settings_in, sweep_in
from engine.cli.reports import columns, finite
from engine.errors import InputError
from engine.experiments.comparing import as_list
from engine.experiments.figures import figure_numbered
from engine.experiments.lessons import Lesson
from engine.experiments.page_setup import PageSetup
from engine.experiments.specs import MOST_AGENTS, AgentSpec, Figure
from engine.settings.options import Settings
from engine.tasks.defaults import resolve
from engine.wording import in_ascii
from engine.worlds.world import World


def _of_methods(world: World, figure: Figure, names: Sequence[object]) -> list[AgentSpec]:
    """The figure's own agents of those methods, and a new one for each that it lacks."""
    agents = []
    for name in names:
        wanted = Settings(method=name)
        own = [a for a in figure.agents if resolve(world, a.settings).method == wanted.method]
        agents += own or [AgentSpec(settings=wanted)]
    if len(agents) > MOST_AGENTS:
        raise InputError(f"A figure has room for {MOST_AGENTS} agents, not {len(agents)}.")
    return agents


def _given(world: World, agent: AgentSpec, name: str, values: Sequence[object]) -> AgentSpec:
    if len(values) > 1:
        return agent.with_list(name, values)
    return agent.with_setting(name, values[0], resolve(world, agent.settings))


def _with_agents(world: World, figure: Figure, arguments: Namespace) -> Figure:
    given = settings_in(arguments) | arguments.world_lists
    methods = given.pop("method")
    agents = _of_methods(figure.world_in(world), figure, methods) if methods else figure.agents
    if len(given["episodes"] or ()) == 1:
        figure = figure.amended(episodes=given.pop("episodes")[0])
    for name, value in given.items():
        if value is not None:
            agents = [_given(world, agent, name, as_list(value)) for agent in agents]
    return figure.but(agents=agents)


def _with_change(figure: Figure, arguments: Namespace) -> Figure:
    after, changes = arguments.change_after, changes_in(arguments)
    if figure.change:
        after = figure.change.after if after is None else after
        changes = changes or figure.change.world
    else:
        check_change(after, changes)
    return figure if after is None else figure.but(change={"after": after, "world": changes})


def figure_asked_for(world: World, lesson: Lesson, arguments: Namespace) -> PageSetup:
    """Where the file has no figures, it is of the world's own method."""
    has_figures = bool(lesson.pages) or "figures" in lesson.model_fields_set
    world, figure = figure_numbered(world, lesson, arguments.number)
    if not has_figures:
        figure = Figure(agents=[AgentSpec()])
    figure = _with_change(_with_agents(world, figure, arguments), arguments)
    methods = [resolve(world, agent.settings).algorithm for agent in figure.agents]
    if not has_figures and not any(method.learns_q for method in methods):
        figure = figure.but(measure="rms-error")
    if sweep := sweep_in(arguments):
        long_runs = figure.long_runs if figure.swept else 0
        figure = figure.but(kind="sweep", parameter=sweep[0], long_runs=long_runs)
        figure = figure.with_values(sweep[1])
    keys = {key: getattr(arguments, key) for key in ("runs", "steps", "measure", "state", "action")}
    given = {key: value for key, value in keys.items() if value is not None}
    return PageSetup(world, figure.amended(**given))


def chart_data(chart: Chart) -> dict[str, Any]:
    return {
        "title": chart.title,
        "caption": chart.caption,
        "x_label": chart.x_label,
        "y_label": chart.y_label,
        **({"x_names": list(chart.x_names)} if chart.x_names else {}),
        "series": [
            {
                "label": line.label,
                "x": line.x.tolist(),
                "y": finite(line.y),
                "margin": None if line.margin is None else finite(line.margin),
            }
            for line in chart.series
        ],
        "marks": [{"label": m.label, "x" if m.upright else "y": m.at} for m in chart.marks],
        "table": chart.table_rows,
    }


def chart_text(chart: Chart) -> str:
    table = columns([[in_ascii(cell) for cell in row] for row in chart.table])
    return "\n\n".join(filter(None, [in_ascii(chart.title), table, in_ascii(chart.caption)]))
