"""What a lesson's page comes to: its world and its figure, as its controls stand."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.checking.homework import on_implied_model
from engine.checking.placing import episodes_on
from engine.experiments.agents import resolve_agents
from engine.experiments.pages import Control, LessonPage
from engine.experiments.parameters import is_of_world, numbers_of, with_numbers
from engine.experiments.specs import Figure
from engine.files.disk import errors_in
from engine.files.revisions import revised
from engine.files.schema import world_from
from engine.settings.options import Settings
from engine.tasks.defaults import resolve
from engine.worlds.world import World


class PageSetup(NamedTuple):
    """A figure, and the world that it is computed in."""

    world: World
    figure: Figure


def _as_written(world: World, page: LessonPage) -> PageSetup:
    with errors_in("The page's world"):
        world = page.figure.world_in(world_from(page.own_world) if page.own_world else world)
        if page.implied:
            settings = resolve(world, page.figure.agents[0].settings)
            method = "td" if settings.algorithm.uses_model else settings.method
            world = on_implied_model(page.episodes, Settings(method=method, gamma=settings.gamma))
        world = revised(world, page.world)
        if page.episodes and not page.implied:
            world = replace(world, episodes=episodes_on(world, page.episodes))
    return PageSetup(world, page.figure.but(built_in=None))


def _with_option(setup: PageSetup, control: Control, option: int) -> PageSetup:
    (world, figure), name = setup, control.parameter
    if not (name and control.values):
        return PageSetup(revised(world, list(control.worlds.values())[option]), figure)
    value = control.values[option]
    if is_of_world(name) and control.agent is None:
        return PageSetup(with_numbers(world, {name: value}), figure)
    agents = list(figure.agents)
    for number, agent in enumerate(agents):
        if control.agent not in (None, number + 1):
            continue
        if is_of_world(name):
            agents[number] = agent.with_list(name, [value])
        else:
            agents[number] = agent.with_setting(name, value, resolve(world, agent.settings))
    return PageSetup(world, figure.but(agents=agents))


def first_options(world: World, page: LessonPage) -> list[int]:
    """For each control, the value that the figure has if that is among its options, or else the first."""
    agents, options = resolve_agents(*_as_written(world, page)), []
    for control in page.controls:
        agent = next(each for each in agents if each.source == (control.agent or 1) - 1)
        value = (dict(agent.settings) | numbers_of(agent.world)).get(control.parameter or "")
        values = control.values or []
        options.append(values.index(value) if value in values else 0)
    return options


def setup_of(world: World, page: LessonPage, options: Sequence[int] | None = None) -> PageSetup:
    """`options` has the chosen one of each control."""
    setup = _as_written(world, page)
    if options is None:
        options = first_options(world, page)
    for control, option in zip(page.controls, options, strict=True):
        with errors_in(f"The control {control.title}"):
            setup = _with_option(setup, control, option)
    return setup
