"""Typed episodes, with each update and what the batch methods make of them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.checking.implied import Link, links_of, model_of
from engine.checking.readings import agreed_reading, how_read
from engine.checking.typed import (
    read_initial,
)
from engine.checking.working_out import work_through
from engine.core.records import Record
from engine.errors import InputError, excerpt
from engine.methods.common.working import transition_text
from engine.notation.equations import Sum
from engine.settings.options import Settings
from engine.worlds.given import Episodes, Step
from engine.worlds.graph import ONLY_ACTION
from engine.worlds.world import World

ACTION_RULES = ("shared", "own")


class Worked(NamedTuple):
    """One update, with its arithmetic."""

    episode: int
    transition: str
    estimate: str
    record: Record
    sums: list[Sum]


class Homework(NamedTuple):
    """All that is worked out from typed episodes."""

    updates: list[Worked]
    estimates: dict[str, float]
    """After the last update, by the estimate's name."""
    batch_mc: dict[str, float]
    batch_td: dict[str, float]
    links: list[Link]
    model: World | None
    """None where an episode was cut in a state that nothing is known to follow."""
    reading: list[str]
    """How the text was read, in a few lines."""


def work_out(
    text: str, settings: Settings | None = None, initial: str = "", actions: str | None = None
) -> Homework:
    """Each update for some typed episodes, and what the batch methods make of them.

    `actions` says whether states have all the named actions ("shared") or only their "own".
    """
    if actions not in (None, *ACTION_RULES):
        raise InputError(f'actions must be "shared" or "own", not {excerpt(actions)}.')
    settings = (settings or Settings()).over(Settings(method="td"))
    method, values = settings.algorithm, read_initial(initial)
    if method.uses_model:
        raise InputError(f"{method.title} learns from the model, not from episodes.")
    reading, graph, made, estimates = agreed_reading(text, values, settings, actions)
    episodes = reading.episodes

    def name(state: int, action: int, table: str = "") -> str:
        own = graph.states[state]
        if method.learns_q:
            return f"Q{table}({own}, {graph.action_names(state)[action]})"
        return f"V{own}" if own.startswith("(") else f"V({own})"

    def batch_values(which: str) -> dict[str, float]:
        asked = Settings(method=which, gamma=settings.gamma, initial=settings.initial)
        return dict(
            zip(
                graph.states,
                work_through(graph, episodes, values, asked, False)[1].tolist(),
                strict=True,
            )
        )

    def transition(record: Record) -> str:
        text = transition_text(graph, record)
        nameless = graph.action_names(record.state) == (ONLY_ACTION,) and not method.learns_q
        return text.replace(f", {ONLY_ACTION},", ",", 1) if nameless else text

    updates = [
        Worked(
            int(r.episode),
            transition(r),
            name(r.state, r.action, str(r.table + 1) if method.estimates else ""),
            r,
            sums,
        )
        for r, sums in made
    ]
    table = estimates.reshape(graph.state_count, -1)
    final = {name(*at): float(value) for at, value in np.ndenumerate(table) if value > -np.inf}
    links = links_of(episodes)
    return Homework(
        updates,
        final,
        batch_values("batch-mc"),
        batch_values("batch-td"),
        links,
        model_of(episodes, settings.gamma),
        how_read(reading, graph, method.learns_q),
    )


def on_implied_model(
    text: str, settings: Settings, initial: str = "", actions: str | None = None
) -> World:
    """The model that some typed episodes imply, with those episodes and their initial values given."""
    values = read_initial(initial)
    reading, graph, *_ = agreed_reading(text, values, settings, actions)
    model = model_of(reading.episodes, settings.gamma, graph.choices)
    assert model is not None
    steps = (
        [
            Step(s.state, s.action, s.reward, s.next_state, s.next_state is None, s.next_action)
            for s in episode
        ]
        for episode in reading.episodes
    )
    return replace(
        model,
        learning=settings.but(
            policy="random", initial=values.get((), settings.given.get("initial"))
        ),
        initial_values={
            (key[0], key[1] if key[1:] else ""): value for key, value in values.items() if key
        },
        episodes=Episodes.of(steps),
    )
