"""A figure's agents in a given world: their worlds, settings, labels and runs."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.core.measures import Measure
from engine.core.stopping import StopAt
from engine.errors import CancelledError, InputError, excerpt, suggestion
from engine.experiments.comparing import equally_long, measure_named, on_equal_terms
from engine.experiments.lessons import Figure
from engine.experiments.study import WorldSwitch
from engine.files.revisions import revised
from engine.runs.run import Run
from engine.settings.labels import labels_for, settings_line
from engine.settings.options import Settings
from engine.tasks.defaults import resolve
from engine.tasks.precompile import precompile_for, precompile_solver
from engine.tasks.task import goal_for, has_episodes
from engine.worlds.world import World, compile_world

CONTINUING_STEPS = 20_000


class ResolvedAgent(NamedTuple):
    """An agent of a figure, with its world, label and every setting worked out."""

    label: str
    world: World
    settings: Settings
    """Resolved in full."""
    shade: float | None
    switch: WorldSwitch | None

    @property
    def colour(self) -> str:
        return self.settings.algorithm.colour


def _shade(each: Sequence[Settings], number: int) -> float | None:
    """An agent's place among those of its method, by the value of a number in which they differ."""
    kin = [n for n, other in enumerate(each) if other.method == each[number].method]
    if len(kin) == 1:
        return None
    for name in each[number].in_effect:
        values = {n: getattr(each[n], name) for n in kin}
        if (
            all(isinstance(value, int | float) for value in values.values())
            and len(set(values.values())) > 1
        ):
            kin.sort(key=values.__getitem__)
            break
    return kin.index(number) / (len(kin) - 1)


def resolve_agents(world: World, figure: Figure) -> list[ResolvedAgent]:
    """`world` suggests the settings that the agents do not state."""
    shared = figure.world_in(world)
    worlds = [agent.world_from(shared) for agent in figure.agents]
    asked = [
        agent.settings.but(episodes=agent.settings.episodes or figure.episodes)
        for agent in figure.agents
    ]
    averaged = figure.kind in ("curves", "sweep")
    asked = on_equal_terms(worlds, asked, [measure_named(figure.measure)] if averaged else [])
    each = [resolve(own, settings) for own, settings in zip(worlds, asked, strict=True)]
    agents = []
    for number, (agent, own, settings, label) in enumerate(
        zip(figure.agents, worlds, each, labels_for(each), strict=True)
    ):
        change = figure.change
        switch = WorldSwitch(change.after, revised(own, change.world)) if change else None
        agents.append(
            ResolvedAgent(agent.label or label, own, settings, _shade(each, number), switch)
        )
    return agents


def timed(
    agents: Sequence[ResolvedAgent], figure: Figure
) -> tuple[list[ResolvedAgent], int | None]:
    """The agents with a common count of episodes, or else the count of steps that they run for."""
    if figure.steps or measure_named(figure.measure) is Measure.EPISODES:
        return list(agents), figure.steps or CONTINUING_STEPS
    if not all(has_episodes(compile_world(agent.world), agent.settings) for agent in agents):
        return list(agents), CONTINUING_STEPS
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


def run_of(agent: ResolvedAgent, steps: int | None, index: int, check: Callable[[], None]) -> Run:
    """One of an agent's runs, taken to its end. `check` is called often, and may raise to stop it."""
    run = Run(replace(agent.world, learning=Settings()), agent.settings, index=index)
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


def one_run(
    world: World, figure: Figure, number: int, index: int, check: Callable[[], None]
) -> Run:
    """One of the runs behind a figure. For a sweep, it has the agent's own setting."""
    agents, steps = timed(resolve_agents(world, figure), figure)
    return run_of(agents[number], steps, index, check)


def caption_for(agents: Sequence[ResolvedAgent], how_many: str, without: str = "") -> str:
    """What the agents have in common once, and then what each has of its own."""
    parts = [settings_line(agent.settings, without).split(", ") for agent in agents]
    common = [part for part in parts[0] if all(part in others for others in parts)]
    own = [
        f"{agent.label}: {', '.join(rest)}"
        for agent, all_parts in zip(agents, parts, strict=True)
        if (rest := [part for part in all_parts if part not in common and part not in agent.label])
    ]
    return ". ".join(filter(None, [agents[0].world.name, how_many, ", ".join(common), *own])) + "."
