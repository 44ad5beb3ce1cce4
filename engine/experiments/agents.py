"""A figure's agents in a given world: their worlds, settings, labels and runs."""

import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from engine.core.measures import Measure
from engine.core.stopping import StopAt
from engine.errors import CancelledError, InputError, excerpt, suggestion
from engine.experiments.comparing import combinations, equally_long, measure_named, on_equal_terms
from engine.experiments.parameters import (
    is_of_world,
    labels_in,
    numbers_of,
    texts_of,
    with_numbers,
    without_numbers,
)
from engine.experiments.specs import AgentSpec, Figure
from engine.experiments.study import WorldSwitch
from engine.files.disk import errors_in
from engine.files.revisions import dotted
from engine.runs.run import Run
from engine.settings.labels import relabelled, settings_line
from engine.settings.options import Settings
from engine.tasks.defaults import resolve
from engine.tasks.precompile import precompile_for, precompile_solver
from engine.tasks.task import goal_for, has_episodes
from engine.worlds.world import World, compile_world

CONTINUING_STEPS = 20_000
MOST_CURVES = 16
"""The labels of more would not fit beside the plot of a small window."""


class ResolvedAgent(NamedTuple):
    """An agent of a figure, with its world, label and every setting worked out."""

    label: str
    world: World
    settings: Settings
    """Resolved in full."""
    shade: float | None
    switch: WorldSwitch | None
    source: int
    """Which of the figure's agents it comes from. One with lists gives several."""
    listed: Mapping[str, float]
    """Its value from each list that has several."""

    @property
    def colour(self) -> str:
        return self.settings.algorithm.colour


def _lists_in_effect(spec: AgentSpec, world: World, swept: str | None) -> dict[str, list[float]]:
    """A list is like a single value: it waits for a method that has its setting, and a sweep wins."""
    in_effect = resolve(world, spec.settings).in_effect if spec.lists else []
    return {
        name: list(dict.fromkeys(values))
        for name, values in spec.lists.items()
        if name != swept and (is_of_world(name) or name in in_effect)
    }


def _curve_count(world: World, figure: Figure) -> int:
    lists = (_lists_in_effect(spec, world, figure.swept) for spec in figure.agents)
    return sum(prod(map(len, own.values())) for own in lists)


def _check_room(curves: int) -> None:
    if curves > MOST_CURVES:
        raise InputError(
            f"The agents and their lists make {curves:,} curves, and a figure has room for "
            f"{MOST_CURVES}. Give fewer values, or put one setting on the x axis with a sweep."
        )


def check_growth(world: World, old: Figure, new: Figure) -> None:
    """Refuse an edit that makes too many curves, unless it is a step towards fewer."""
    shared = new.world_in(world)
    if (curves := _curve_count(shared, new)) > _curve_count(shared, old):
        _check_room(curves)


def _unlisted(world: World, figure: Figure) -> list[ResolvedAgent]:
    """An agent for each combination of each one's lists, as yet with only the settings that it states."""
    shared, change = figure.world_in(world), figure.change
    _check_room(_curve_count(shared, figure))
    agents = []
    for source, spec in enumerate(figure.agents):
        with errors_in(f"The own world of agent {source + 1}"):
            own_world = spec.world_from(shared)
        lists = _lists_in_effect(spec, shared, figure.swept)
        for values in combinations(lists):
            own = with_numbers(own_world, values)
            settings = spec.settings.but(episodes=spec.settings.episodes or figure.episodes)
            settings = settings.but(**without_numbers(values))
            listed = {name: values[name] for name in values if len(lists[name]) > 1}
            switch = WorldSwitch.of(own, change.after, change.world) if change else None
            agents.append(ResolvedAgent(spec.label, own, settings, None, switch, source, listed))
    return agents


def _with_values(agent: ResolvedAgent, spec: AgentSpec) -> str:
    """The user's label, with the agent's values from the lists. One that it states is replaced."""
    label = spec.label
    if label and agent.listed:
        before = resolve(agent.world, spec.settings)
        for name in without_numbers(agent.listed):
            label = relabelled(label, before, agent.settings, name)
    unstated = [text for text in texts_of(agent.listed) if text not in label.split(", ")]
    return ", ".join(filter(None, [label, *unstated]))


def _labels(agents: Sequence[ResolvedAgent], figure: Figure) -> list[str]:
    """Where all come from one agent's lists, their values say enough. No two are the same."""
    automatic = labels_in([agent.world for agent in agents], [agent.settings for agent in agents])
    labels, seen = [], Counter[str]()
    for agent, label in zip(agents, automatic, strict=True):
        if agent.label or (agent.listed and len(figure.agents) == 1):
            label = _with_values(agent, figure.agents[agent.source])
        elif dotted(figure.agents[agent.source].world).keys() - numbers_of(agent.world).keys():
            label += ", own world"
        seen[label] += 1
        labels.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return labels


def _shade(agents: Sequence[ResolvedAgent], number: int) -> float | None:
    """An agent's place among those of its method, by the values of the numbers in which they differ."""
    own = agents[number]
    kin = [n for n, other in enumerate(agents) if other.settings.method == own.settings.method]
    if len(kin) == 1:
        return None
    values = {n: dict(agents[n].settings) | numbers_of(agents[n].world) for n in kin}
    listed = [name for n in kin for name in agents[n].listed]
    # The order must be the same for all of them, though they may have other settings in effect.
    others = [
        name for n in kin for name in (*agents[n].settings.in_effect, *numbers_of(agents[n].world))
    ]
    # `alpha_hold` follows from the other numbers, and need not rise with them.
    others.sort(key=lambda name: name == "alpha_hold")
    names = [
        name
        for name in (*listed, *others)
        if all(isinstance(values[n].get(name), int | float) for n in kin)
    ]
    kin.sort(key=lambda n: [values[n][name] for name in names])
    return kin.index(number) / (len(kin) - 1)


def resolve_agents(world: World, figure: Figure) -> list[ResolvedAgent]:
    """One for each curve. `world` suggests the settings that the agents do not state."""
    agents = _unlisted(world, figure)
    measures = [measure_named(figure.measure)] if figure.kind in ("curves", "sweep") else []
    asked = on_equal_terms([a.world for a in agents], [a.settings for a in agents], measures)
    agents = [
        agent._replace(settings=resolve(agent.world, settings))
        for agent, settings in zip(agents, asked, strict=True)
    ]
    return [
        agent._replace(label=label, shade=_shade(agents, number))
        for number, (agent, label) in enumerate(zip(agents, _labels(agents, figure), strict=True))
    ]


def steps_of(agents: Sequence[ResolvedAgent], figure: Figure) -> int | None:
    """How many steps they run for, unless their runs are counted in episodes."""
    if figure.steps or measure_named(figure.measure) is Measure.EPISODES:
        return figure.steps or CONTINUING_STEPS
    if not all(has_episodes(compile_world(agent.world), agent.settings) for agent in agents):
        return CONTINUING_STEPS
    return None


def timed(
    agents: Sequence[ResolvedAgent], figure: Figure
) -> tuple[list[ResolvedAgent], int | None]:
    """The agents with a common count of episodes, or else the count of steps that they run for."""
    if steps := steps_of(agents, figure):
        return list(agents), steps
    each = equally_long(
        [agent.world for agent in agents],
        [agent.settings for agent in agents],
        figure.kind != "worlds",
    )
    return [agent._replace(settings=own) for agent, own in zip(agents, each, strict=True)], None


def followed(world: World, state: str | None, action: str | None) -> tuple[int, int]:
    """The state and action that a user named. By default, the first start and its first action."""
    number = int(compile_world(world).starts[0]) if state is None else world.state_named(state)
    names = world.action_names(number)
    if action is not None and action not in names:
        raise InputError(f"That state has no action {excerpt(action)}. {suggestion(action, names)}")
    return number, names.index(action) if action else 0


def new_run(agent: ResolvedAgent, index: int) -> Run:
    """One of an agent's runs, before its first step."""
    return Run(replace(agent.world, learning=Settings()), agent.settings, index=index)


def run_of(agent: ResolvedAgent, steps: int | None, index: int, check: Callable[[], None]) -> Run:
    """One of an agent's runs, taken to its end. `check` is called often, and may raise to stop it."""
    run = new_run(agent, index)
    goal = goal_for(run.task, steps)

    def go(stop_at: StopAt) -> None:
        while not run.proceed(stop_at, 0.02):
            check()

    if agent.switch:
        go(agent.switch.first_part(goal))
        run.become(agent.switch.world, run.settings)
    go(goal)
    return run


def precompile_for_figure(world: World, figure: Figure, cancel: threading.Event) -> None:
    """Have what a figure needs compiled in another process."""
    ready = all(
        precompile_for(agent.world, agent.settings, cancel)
        for agent in resolve_agents(world, figure)
    )
    if not (ready and precompile_solver(cancel)):
        raise CancelledError


def caption_for(agents: Sequence[ResolvedAgent], how_many: str, without: str = "") -> str:
    """What the agents have in common once, and then what each has of its own."""
    parts = [settings_line(agent.settings, without).split(", ") for agent in agents]
    common = [part for part in parts[0] if all(part in others for others in parts)]
    own = [
        f"{agent.label}: {', '.join(rest)}"
        for agent, all_parts in zip(agents, parts, strict=True)
        if (rest := [part for part in all_parts if part not in common and part not in agent.label])
    ]
    title = agents[0].settings.algorithm.title
    if len(agents) > 1 and all(a.listed and a.source == 0 and title not in a.label for a in agents):
        common.insert(0, title)
    return ". ".join(filter(None, [agents[0].world.name, how_many, ", ".join(common), *own])) + "."
