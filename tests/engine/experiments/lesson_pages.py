"""The pages of the built-in lessons, computed from their files."""

from functools import cache

import numpy as np

import engine
from engine.experiments.agents import resolve_agents, run_of, timed
from engine.experiments.lessons import lesson_from
from engine.experiments.page_pictures import picture_of
from engine.experiments.page_setup import first_options, setup_of
from engine.explain.explanation import Explanation
from engine.files.reading import open_world
from engine.mdp.routes import likeliest_routes


@cache
def opened(number):
    reading = open_world(engine.built_in_lessons()[number - 1])
    return reading.world, lesson_from(reading.sections)


class Shown:
    """A page, with one of its control's buttons pressed, or its runs stepped on."""

    def __init__(self, lesson, page, press=None, stepped=0):
        world, whole = opened(lesson)
        self.page = whole.pages[page - 1].stepped(stepped)
        options = first_options(world, self.page)
        if press is not None:
            options = [self.page.controls[0].values.index(press)]
        self.world, self.figure = self.setup = setup_of(world, self.page, options)
        self.question = self.page.question

    def chart(self, world=None, **changes):
        setup = self.setup._replace(world=world or self.world, figure=self.figure.but(**changes))
        return picture_of(setup, self.page)

    def curves(self, world=None, **changes):
        return [line.y for line in self.chart(world, **changes).series]

    @property
    def states(self):
        return [run_state for _, run_state in self.chart().pictures]

    @property
    def steps(self):
        return [Explanation(run_state) for run_state in self.states]

    @property
    def clicked(self):
        """The state that the question takes for right."""
        (name,) = self.question.states
        return self.world.state_named(name)

    def over_seeds(self, measure, runs=40):
        """For each agent, a measure of each of many runs. A picture of one must not mislead."""
        agents, steps = timed(resolve_agents(*self.setup), self.figure)
        return [
            np.array(
                [measure(run_of(agent, steps, n, lambda: None).run_state) for n in range(runs)]
            )
            for agent in agents
        ]


def route(run_state):
    return likeliest_routes(run_state.mdp, run_state.greedy)[0]


def moves(run_state):
    return len(route(run_state).states) - 1


def start_value(run_state):
    return run_state.mdp.start_value(run_state.values)


def valued(run_state):
    return np.count_nonzero(run_state.values)


def by_name(run_state):
    names = map(run_state.world.state_name, range(run_state.world.state_count))
    return dict(zip(names, run_state.values.tolist(), strict=True))
