"""Small worlds, random worlds, and other things that many tests use."""

import math
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from engine.core.stopping import StopAt
from engine.export.trace import ticks_of
from engine.files.schema import world_from
from engine.worlds.grid import Grid, Kind, Rewards, Special, inner_walls
from engine.worlds.moves import COMPASS

ROOT = Path(__file__).parents[1]
UP, RIGHT, DOWN, LEFT, UP_RIGHT, DOWN_RIGHT, DOWN_LEFT, UP_LEFT, STAY = range(9)


def grid(rows, **keys):
    """A grid from rows with / between them, and the other keys of a world file."""
    layers = {k: v.replace("/", "\n") for k, v in keys.items() if k in ("wind", "thin_walls")}
    return world_from({"map": rows.replace("/", "\n"), **keys, **layers})


def graph(*transitions, start="A", **keys):
    """Each transition is (from, action, to, reward) or that and a probability."""
    names = ("from", "action", "to", "reward", "probability")
    listed = [dict(zip(names, transition, strict=False)) for transition in transitions]
    return world_from({"start": start, "transitions": listed, **keys})


def records(run, **goal):
    return list(ticks_of(run, StopAt(**goal)))


def symbols(settings, notation, table=0):
    return settings.algorithm.equation(settings, notation, table)


def pseudocode(settings):
    return settings.algorithm.code_lines(settings)


def written(step):
    """An explanation's sums, as a reader sees them."""
    return [
        f"{name}: {''.join(piece.text for piece in pieces)}" for name, _, pieces in step.all_sums
    ]


def allowance(sd, runs, reference_runs):
    """Four standard errors of the difference between two means."""
    return 4 * sd * math.sqrt(1 / runs + 1 / reference_runs)


def wait_for(condition, idle=lambda: time.sleep(0.002)):
    """The limit only keeps a hang from lasting. It allows for compiling."""
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        idle()
    return result


@st.composite
def grids(draw, moves=("cardinal", "king", "king-or-stay", "left-right"), noisy=True):
    """Any grid that has a start."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.integers(1, 5)), draw(st.integers(2, 6))
    kinds = [
        Kind.FLOOR,
        Kind.WALL,
        Kind.START,
        Kind.GOAL,
        Kind.HOLE,
        Kind.CLIFF,
        65,
        66,
        68,
        69,
        70,
    ]
    cells = random.choice(kinds, shape, p=np.array([12, 4, 1, 2, 1, 1, 1, 1, 1, 1, 1]) / 26)
    start = [int(random.integers(side)) for side in shape]
    cells[*start] = Kind.START
    ways = np.array([(d.down, d.right) for d in COMPASS])[random.integers(4, size=shape)]
    wind = ways * random.choice(4, (*shape, 1), p=[0.7, 0.15, 0.1, 0.05]) * draw(st.booleans())
    specials = {
        65: Special(reward=float(random.integers(-3, 4)), noise=0.5 * noisy),
        66: Special(kind="jump", reward=2.0, to=start),
        68: Special(kind="jump"),
        69: Special(kind="goal", reward=7.0),
        70: Special(kind="exit", reward=-3.0),
    }
    world = Grid.of(
        cells,
        wind=wind.astype(np.int8),
        thin_walls=inner_walls(random.random((*shape, 2)) < draw(st.sampled_from([0, 0.2]))),
        specials=specials,
    )
    return replace(
        world,
        moves=draw(st.sampled_from(moves)),
        slip=draw(st.sampled_from([0.0, 0.2, 1.0])),
        gusts=draw(st.booleans()),
        wind_chance=draw(st.sampled_from([1.0, 1.0, 0.75, 0.0])),
        rewards=Rewards(step=draw(st.sampled_from([-1, 0, -0.04])), bump=-2, cliff=-9, hole=-5),
    )


@st.composite
def small_graphs(draw):
    states = "ABCD"[: draw(st.integers(1, 4))]
    transitions = []
    for state in states:
        for action in "xy"[: draw(st.integers(1, 2))]:
            for chance in draw(st.sampled_from([(1,), (1,), (0.5, 0.5), (0.25, 0.75)])):
                to, reward = (
                    draw(st.sampled_from([*states, state, None])),
                    draw(st.sampled_from([0, 0, -1, -2, 1])),
                )
                transitions.append((state, action, to, reward, chance))
    return graph(*transitions)


def random_graph(states, actions, outcomes, seed, ending=0.0):
    """Each outcome leads anywhere or, with that chance, ends the episode."""
    random, shape = np.random.default_rng(seed), (states, actions, outcomes)
    targets, rewards = random.integers(states, size=shape), random.normal(size=shape).round(3)
    chances, ends = random.dirichlet(np.ones(outcomes), shape[:2]), random.random(shape) < ending
    rows = [
        (
            f"s{at[0]}",
            f"a{at[1]}",
            None if ends[at] else f"s{targets[at]}",
            rewards[at],
            chances[at],
        )
        for at in np.ndindex(shape)
    ]
    return graph(*rows, start="s0")
