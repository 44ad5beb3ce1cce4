"""Typed episodes, worked out by the loop's own functions, called as plain Python."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, copy_bytes
from engine.checking.typed import (
    NO_CHOICE,
    WHOLE_EPISODES,
    Parse,
    Step,
    is_exit,
    read_episodes,
    read_initial,
)
from engine.core.records import NO_ACTION, UPDATING, Move, Record
from engine.errors import InputError, excerpt, suggestion
from engine.files.schema import world_from
from engine.methods.common.method import Method
from engine.methods.common.working import transition_text
from engine.notation.equations import Sum
from engine.runs.state import ValueTables
from engine.settings.options import Settings
from engine.tasks.given import Learner
from engine.wording import signed
from engine.worlds.graph import Graph
from engine.worlds.world import World

MOST_NAMES = 60
ACTION_RULES = ("shared", "own")


class AmbiguousEpisodesError(InputError):
    """Two readings give different numbers. Without `headers`, the question is which actions states have."""

    def __init__(self, message: str, headers: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.headers = headers


class Worked(NamedTuple):
    """One update, with its arithmetic."""

    episode: int
    transition: str
    estimate: str
    record: Record
    sums: list[Sum]


class Link(NamedTuple):
    """One arrow of the Markov model that the episodes imply."""

    state: str
    next_state: str | None
    count: int  # type: ignore[assignment]
    probability: float
    reward: float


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


Initial = dict[tuple[str, ...], float]
Actions = dict[str, list[str]]
"""By state."""


def _own_actions(episodes: list[list[Step]], initial: Initial, acts: bool) -> Actions:
    """For each state, the actions that are taken in it or given an initial value there."""
    own: Actions = {}
    for step in (step for episode in episodes for step in episode):
        for state, action in (step.state, step.action), (step.next_state, step.next_action):
            if state is not None:
                own.setdefault(state, []).extend([action] if action else [])
    for key in filter(None, initial):
        if key[0] not in own:
            hint = suggestion(key[0], own)
            raise InputError(f"Initial values: no episode has a state {excerpt(key[0])}. {hint}")
        if len(key) == 2 and not acts:
            raise InputError(
                f"Initial values: this method has no value for an action, as in {' '.join(key)}."
            )
        own[key[0]] += key[1:]
    if max(len(own), len({action for names in own.values() for action in names})) > MOST_NAMES:
        raise InputError(f"That is past the limit of {MOST_NAMES} states, and as many actions.")
    return {state: list(dict.fromkeys(names)) for state, names in own.items()}


def _graph_of(own: Actions, shared: bool) -> Graph:
    """A world that only lends its names. A state where `exit` is taken gets no actions from others."""
    named = list(dict.fromkeys(action for names in own.values() for action in names))
    common = [action for action in named if not is_exit(action)] or named
    transitions = []
    for state, names in own.items():
        keeps_its_own = names and (not shared or any(map(is_exit, names)))
        transitions += [{"from": state, "action": a} for a in (names if keeps_its_own else common)]
    graph = world_from({"start": next(iter(own)), "transitions": transitions})
    assert isinstance(graph, Graph)
    return graph


def _moves(graph: Graph, episode: list[Step], method: Method) -> Iterator[tuple[Move, int]]:
    """Each with the action that follows it, if the method needs that."""
    for step in episode:
        state = after = graph.numbers[step.state]
        next_action = NO_ACTION
        if step.next_state is not None:
            after = graph.numbers[step.next_state]
        if step.next_state is not None and method.chooses_first:
            if step.next_action is None:
                raise InputError(f"{method.title} needs the action that follows {step.next_state}.")
            next_action = graph.action_names(after).index(step.next_action)
        action = graph.action_names(state).index(step.action)
        yield Move(state, action, step.reward, after, step.next_state is None), next_action


def _learner(
    graph: Graph, episodes: list[list[Step]], initial: Initial, settings: Settings
) -> Learner:
    learner = Learner(
        graph, settings.but(max_steps=max(map(len, episodes)), exploring_starts=False)
    )
    for state, name in enumerate(graph.states):
        usual = initial.get((name,), initial.get((), settings.initial))
        learner.set_estimates(
            state, [initial.get((name, a), usual) for a in graph.action_names(state)]
        )
    return learner


def _ticks(learner: Learner, graph: Graph, episodes: list[list[Step]]) -> Iterator[Record]:
    method = learner.machine.task.settings.algorithm
    for number, episode in enumerate(episodes, 1):
        for length, (move, next_action) in enumerate(_moves(graph, episode, method), 1):
            yield learner.learn(move, next_action, length == len(episode) and not move.terminated)
        if method.refits and number < len(episodes):
            learner.skip_late_updates()
        yield from learner.late_updates()


def _work(
    graph: Graph,
    episodes: list[list[Step]],
    initial: Initial,
    settings: Settings,
    with_sums: bool = True,
) -> tuple[list[tuple[Record, list[Sum]]], Floats]:
    """Each update with its sums, and the estimates at the end."""
    learner, method, updates = _learner(graph, episodes, initial, settings), settings.algorithm, []
    tables = ValueTables(learner.machine.task, learner.machine.rows)
    before = replace(tables, rows=copy_bytes(tables.rows))
    for record in _ticks(learner, graph, episodes):
        if with_sums and record.kind in UPDATING:
            after = replace(tables, rows=copy_bytes(tables.rows))
            updates.append(
                (record, method.working(record, before, after, graph, method.learns_q).sums())
            )
            before = after
    return updates, tables.estimates


def _links(episodes: list[list[Step]]) -> list[Link]:
    rewards: dict[str, dict[str | None, list[float]]] = defaultdict(lambda: defaultdict(list))
    for step in (step for episode in episodes for step in episode):
        rewards[step.state][step.next_state].append(step.reward)
    return [
        Link(state, after, len(seen), len(seen) / sum(map(len, onward.values())), fmean(seen))
        for state, onward in rewards.items()
        for after, seen in onward.items()
    ]


def _model(links: list[Link], episodes: list[list[Step]], gamma: float) -> World | None:
    if not {link.next_state for link in links} <= {None, *(link.state for link in links)}:
        return None
    firsts = [episode[0].state for episode in episodes]
    transitions = [
        {"from": s, "action": NO_CHOICE, "to": to, "probability": chance, "reward": reward}
        for s, to, _, chance, reward in links
    ]
    start = {state: firsts.count(state) / len(firsts) for state in dict.fromkeys(firsts)}
    learning = {"method": "td", "policy": "random", "gamma": gamma}
    return world_from(
        {"name": "Implied model", "start": start, "transitions": transitions, "learning": learning}
    )


class _Attempt(NamedTuple):
    """The work under one reading of the text."""

    reading: Parse
    graph: Graph
    updates: list[tuple[Record, list[Sum]]]
    estimates: Floats

    @property
    def numbers(self) -> list[object]:
        """What a student would hand in."""
        states = self.graph.states
        if not self.updates:
            return list(zip(states, self.estimates.tolist(), strict=True))
        return [(states[r.state], float(r.target), float(r.new)) for r, _ in self.updates]


def _attempt(reading: Parse, initial: Initial, settings: Settings, actions: str | None) -> _Attempt:
    learns_q = settings.algorithm.learns_q
    own = _own_actions(reading.episodes, initial, learns_q)
    graph = _graph_of(own, shared=actions != "own")
    attempt = _Attempt(reading, graph, *_work(graph, reading.episodes, initial, settings))
    has_exit = any(is_exit(action) for names in own.values() for action in names)
    if learns_q and actions is None and not has_exit and (other := _graph_of(own, False)) != graph:
        rival = _Attempt(reading, other, *_work(other, reading.episodes, initial, settings))
        if rival.numbers != attempt.numbers:
            state = next(s for s in own if len(other.choices[s]) < len(graph.choices[s]))
            lacking = next(a for a in graph.choices[state] if a not in other.choices[state])
            raise AmbiguousEpisodesError(
                f"The numbers depend on whether a state has actions that are not taken in it, as "
                f'{lacking} in {state}. Say that actions are "shared" by all states, or each one\'s "own".'
            )
    return attempt


def _agreed(text: str, initial: Initial, settings: Settings, actions: str | None) -> _Attempt:
    """The likeliest reading, if all that can be worked out give the same numbers."""
    attempts, errors = [], []
    for reading in read_episodes(text, settings.algorithm.learns_q):
        try:
            attempts.append(_attempt(reading, initial, settings, actions))
        except AmbiguousEpisodesError:
            raise
        except InputError as error:
            errors.append(error)
    if not attempts:
        raise errors[0]
    if any(attempt.numbers != attempts[0].numbers for attempt in attempts):
        headers = [attempt.reading.header for attempt in attempts]
        raise AmbiguousEpisodesError(
            f"This can be read as ({') or as ('.join(headers)}), and the numbers differ. "
            "Put the one you mean on a first line of its own.",
            headers,
        )
    return attempts[0]


def _how_read(reading: Parse, graph: Graph, learns_q: bool) -> list[str]:
    def told(episode: list[Step]) -> str:
        parts = [
            f"{s.state}, {'' if s.action == NO_CHOICE else f'{s.action}, '}reward {signed(s.reward, 12)}"
            for s in episode
        ]
        last = episode[-1].next_state
        return " → ".join([*parts, "the end" if last is None else f"cut short at {last}"])

    form = "an episode a line" if reading.order == WHOLE_EPISODES else f"steps ({reading.header})"
    lines = [f"Read as {form}."]
    for text, alike in groupby(map(told, reading.episodes)):
        times = len(list(alike))
        lines.append(text if times == 1 else f"{text}, {times} times")
    if learns_q:
        having: dict[str, list[str]] = defaultdict(list)
        for state, names in graph.choices.items():
            having[", ".join(names)].append(state)
        lines += [f"Actions in {', '.join(states)}: {names}" for names, states in having.items()]
    return lines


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
    reading, graph, made, estimates = _agreed(text, values, settings, actions)
    episodes = reading.episodes

    def name(state: int, action: int, table: str = "") -> str:
        own = graph.states[state]
        if method.learns_q:
            return f"Q{table}({own}, {graph.action_names(state)[action]})"
        return f"V{own}" if own.startswith("(") else f"V({own})"

    def batch_values(which: str) -> dict[str, float]:
        asked = Settings(method=which, gamma=settings.gamma, initial=settings.initial)
        return dict(
            zip(graph.states, _work(graph, episodes, values, asked, False)[1].tolist(), strict=True)
        )

    def transition(record: Record) -> str:
        text = transition_text(graph, record)
        nameless = graph.action_names(record.state) == (NO_CHOICE,) and not method.learns_q
        return text.replace(f", {NO_CHOICE},", ",", 1) if nameless else text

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
    links = _links(episodes)
    return Homework(
        updates,
        final,
        batch_values("batch-mc"),
        batch_values("batch-td"),
        links,
        _model(links, episodes, settings.gamma),
        _how_read(reading, graph, method.learns_q),
    )
