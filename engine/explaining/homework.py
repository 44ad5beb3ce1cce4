"""Typed episodes, worked out by the loop's own functions, called as plain Python."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError, excerpt, suggestion
from engine.explaining.equations import Sum, update_sums
from engine.explaining.explanation import transition_text
from engine.explaining.typed import NO_CHOICE, Step, read_episodes, read_initial
from engine.files.schema import world_from
from engine.learning import rules
from engine.learning.acting import Move, bare_move
from engine.learning.drivers import batch, episodic
from engine.learning.loop import begin
from engine.learning.machine import Machine
from engine.learning.notes import record
from engine.learning.records import NO_ACTION, NO_STATE, Record, Tick
from engine.learning.state import Sim
from engine.learning.task import Task
from engine.learning.updating import learn, write
from engine.learning.variants import variant_for
from engine.runs.moment import Tables
from engine.settings.methods import Driver, Family
from engine.settings.options import Settings
from engine.worlds.graph import Graph
from engine.worlds.world import World, compile_world

MOST_NAMES = 60


class Worked(NamedTuple):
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
    updates: list[Worked]
    estimates: dict[str, float]
    """After the last update, by the estimate's name."""
    batch_mc: dict[str, float]
    batch_td: dict[str, float]
    links: list[Link]
    model: World | None
    """None where an episode was cut in a state that nothing is known to follow."""


def _stage(episodes: list[list[Step]], initial: dict[tuple[str, ...], float], acts: bool) -> Graph:
    """A world that only lends its names. Every state has every action that is mentioned."""
    steps = [step for episode in episodes for step in episode]
    states = list(dict.fromkeys(s for step in steps for s in (step.state, step.next_state) if s))
    named = [a for step in steps for a in (step.action, step.next_action) if a]
    actions = list(dict.fromkeys([*named, *(key[1] for key in initial if len(key) == 2)]))
    if max(len(states), len(actions)) > MOST_NAMES:
        raise InputError(f"That is past the limit of {MOST_NAMES} states, and as many actions.")
    for key in filter(None, initial):
        if key[0] not in states:
            hint = suggestion(key[0], states)
            raise InputError(f"Initial values: no episode has a state {excerpt(key[0])}. {hint}")
        if len(key) == 2 and not acts:
            raise InputError(
                f"Initial values: this method has no value for an action, as in {' '.join(key)}."
            )
    transitions = [{"from": state, "action": action} for state in states for action in actions]
    stage = world_from({"start": states[0], "transitions": transitions})
    assert isinstance(stage, Graph)
    return stage


def _moves(stage: Graph, episode: list[Step], first: int, settings: Settings) -> Iterator[Move]:
    actions, method = stage.action_names(0), settings.algorithm
    for number, step in enumerate(episode, first):
        after, next_action = NO_STATE, NO_ACTION
        if step.next_state is not None:
            after = stage.numbers[step.next_state]
            if method.chooses_first and step.next_action is None:
                raise InputError(f"{method.title} needs the action that follows {step.next_state}.")
            next_action = (
                actions.index(str(step.next_action)) if method.chooses_first else NO_ACTION
            )
        cut = number == first + len(episode) - 1 and after != NO_STATE
        state, action = stage.numbers[step.state], actions.index(step.action)
        yield bare_move(number, state, action, step.reward, after, next_action, cut)


def _learn_from(sim: Sim, settings: Settings, moves: list[Move]) -> Iterator[None]:
    """Pauses after each update, when its record is in the ring."""
    method, agent = settings.algorithm, sim.agent
    rule = getattr(rules, method.rule)
    for agent.length, move in enumerate(moves, 1):
        agent.steps, agent.state, agent.action = move.step, move.next_state, move.next_action
        if method.driver is Driver.ONLINE:
            record(sim, Tick.LEARN, move, learn(sim, rule, move))
            yield
        elif method.driver is Driver.EPISODIC:
            episodic.remember(sim, move)
        else:
            batch.tally(sim, move)
        sim.rows[move.state].visits += 1
    if method.driver is Driver.EPISODIC:
        episodic.set_targets(sim, rule, moves[-1].cut)
        while agent.busy:
            episodic.update_next(sim, True)
            yield
    agent.episodes += 1


def _work(
    stage: Graph,
    episodes: list[list[Step]],
    initial: dict[tuple[str, ...], float],
    settings: Settings,
) -> tuple[list[Record], Floats]:
    settings = settings.but(max_steps=max(map(len, episodes)), exploring_starts=False)
    task = Task(compile_world(stage), settings)
    machine = Machine(variant_for(settings.algorithm, stage), task, 0)
    slots = np.zeros((len(machine.memory.successors), stage.state_count + 1, 2), np.int64)
    machine.memory = machine.memory._replace(successors=slots)
    sim, records, step = machine.sim, list[Record](), 1
    with np.errstate(over="ignore"):  # The generator's arithmetic is meant to wrap round.
        begin(sim, False)
        for state, name in enumerate(stage.states):
            for action, word in enumerate(stage.action_names(state)):
                keys = [(name, word)] * settings.algorithm.learns_q + [(name,), ()]
                value = next((initial[key] for key in keys if key in initial), settings.initial)
                for table in range(1 + settings.algorithm.double):
                    write(sim, state, action, table, value)
        for episode in episodes:
            updates = _learn_from(sim, settings, list(_moves(stage, episode, step, settings)))
            # No ticks are counted here, so each record lands in the first place of the ring.
            records.extend(machine.memory.records[0].copy() for _ in updates)
            step += len(episode)
        if settings.algorithm.driver is Driver.BATCH:
            batch.refit(sim)
    return records, Tables(task, machine.memory.rows).estimates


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


def work_out(text: str, settings: Settings | None = None, initial: str = "") -> Homework:
    """Each update for some typed episodes, and what the batch methods make of them."""
    settings = (settings or Settings()).over(Settings(method="td"))
    method = settings.algorithm
    if method.family is Family.MODEL:
        raise InputError(f"{method.title} learns from the model, not from episodes.")
    episodes, values = read_episodes(text, method.learns_q), read_initial(initial)
    stage = _stage(episodes, values, method.learns_q)
    actions = stage.action_names(0)

    def name(state: int, action: int, table: str = "") -> str:
        own = stage.states[state]
        return f"Q{table}({own}, {actions[action]})" if method.learns_q else f"V({own})"

    def batch_values(which: str) -> dict[str, float]:
        found = _work(
            stage,
            episodes,
            values,
            Settings(method=which, gamma=settings.gamma, initial=settings.initial),
        )
        return dict(zip(stage.states, found[1].tolist(), strict=True))

    records, estimates = _work(stage, episodes, values, settings)
    updates = [
        Worked(
            int(r.episode),
            transition_text(stage, r).replace(f", {NO_CHOICE},", ",", actions == (NO_CHOICE,)),
            name(r.state, r.action, str(r.table + 1) * method.double),
            r,
            update_sums(r, method),
        )
        for r in records
    ]
    table = estimates.reshape(stage.state_count, -1)
    final = {name(*place): float(value) for place, value in np.ndenumerate(table)}
    links = _links(episodes)
    model = _model(links, episodes, settings.gamma)
    return Homework(
        updates, final, batch_values("batch-mc"), batch_values("batch-td"), links, model
    )
