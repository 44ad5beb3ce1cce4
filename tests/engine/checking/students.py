"""A student's loop, with any one of the usual mistakes planted in it."""

import csv
import random
from collections import defaultdict
from dataclasses import dataclass, field

import gymnasium
import numpy as np

from engine import Settings
from engine.files.recording_header import REQUIRED
from engine.gym import Recorder

WORLDS = {
    "cliff": lambda: gymnasium.make("CliffWalking-v1", max_episode_steps=40),
    "lake": lambda: gymnasium.make("FrozenLake-v1", max_episode_steps=8),
    "taxi": lambda: gymnasium.make("Taxi-v4", max_episode_steps=40),
    "drawn": lambda: gymnasium.make("TDLab-v0", world="grid-4x3", max_episode_steps=12),
}


@dataclass
class Student:
    """`first_slip` is the first step at which the mistake changed a number, by its own reckoning."""

    world: str = "cliff"
    method: str = "q-learning"
    bug: str = ""
    seed: int = 0
    steps: int = 600
    layout: str = "array"
    dtype: type = float
    initial: object = 0.0
    """A number, or "random"."""
    alpha: object = 0.5
    """A number, or a function of the episode and the entry's updates."""
    epsilon: object = 0.2
    gamma: float = 0.9
    argmax: bool = False
    slip_at: int = 0
    first_slip: int | None = None
    log: list = field(default_factory=list)

    def __post_init__(self):
        bare = WORLDS[self.world]()
        self.random = random.Random(self.seed)
        self.states, self.actions = int(bare.observation_space.n), int(bare.action_space.n)
        self.tables = [self.new_table() for _ in range(1 + (self.method == "double-q"))]
        self.env = Recorder(bare, self.tables[0] if len(self.tables) == 1 else tuple(self.tables))
        self.updates = defaultdict(int)
        self.episode = 0
        state, _ = self.env.reset(seed=self.seed)
        while len(self.log) < self.steps:
            self.play(state)
            state, _ = self.env.reset()
            self.episode += 1

    def first_value(self):
        return self.random.uniform(0, 2) if self.initial == "random" else self.initial

    def new_row(self):
        return [self.first_value() for _ in range(self.actions)]

    def new_table(self):
        if self.method == "td" and self.layout == "array":
            return np.array([self.first_value() for _ in range(self.states)], self.dtype)
        if self.method == "td":
            return defaultdict(self.first_value)
        return {
            "array": lambda: np.array([self.new_row() for _ in range(self.states)], self.dtype),
            "lists": lambda: [self.new_row() for _ in range(self.states)],
            "dict of arrays": lambda: defaultdict(lambda: np.array(self.new_row(), self.dtype)),
            "dict of lists": lambda: defaultdict(self.new_row),
            "dict of dicts": lambda: defaultdict(lambda: defaultdict(self.first_value)),
            "dict of pairs": lambda: defaultdict(self.first_value),
            "sparse": dict,
        }[self.layout]()

    def get(self, table, state, action):
        if self.method == "td":
            return table[state]
        if self.layout == "sparse":
            return table.get((state, action), self.initial)
        return table[state, action] if self.layout == "dict of pairs" else table[state][action]

    def put(self, table, state, action, value):
        if self.method == "td":
            table[state] = value
        elif self.layout in ("sparse", "dict of pairs"):
            table[state, action] = value
        else:
            table[state][action] = value

    def row(self, table, state):
        return [self.get(table, state, action) for action in range(self.actions)]

    def exploration(self):
        return self.epsilon(self.episode) if callable(self.epsilon) else self.epsilon

    def greedy(self, values):
        best = [action for action, value in enumerate(values) if value == max(values)]
        return best[0] if self.argmax else self.random.choice(best)

    def choose(self, state):
        if self.random.random() < self.exploration():
            return self.random.randrange(self.actions)
        rows = [self.row(table, state) for table in self.tables]
        return self.greedy([sum(values) for values in zip(*rows, strict=True)])

    def future(self, coin, state, action):
        values = self.row(self.tables[coin], state)
        if self.method == "double-q":
            return self.get(self.tables[1 - coin], state, self.greedy(values))
        if self.method == "expected-sarsa":
            epsilon = self.exploration()
            return (1 - epsilon) * max(values) + epsilon * sum(values) / len(values)
        return max(values) if self.method == "q-learning" else values[action]

    def play(self, state):
        action, over = self.choose(state), False
        while not over and len(self.log) < self.steps:
            after, reward, terminated, truncated, _ = self.env.step(action)
            over = terminated or truncated
            meant = following = self.choose(after)
            if self.bug == "redraws" and not over:
                following = self.choose(after)
            coin = self.random.randrange(len(self.tables))
            table = self.tables[coin]
            self.updates[coin, state, action] += 1
            alpha = self.alpha
            if callable(alpha):
                alpha = alpha(self.episode, self.updates[coin, state, action])
            old, future = self.get(table, state, action), self.future(coin, after, following)
            right = old + alpha * (reward + self.gamma * future * (not terminated) - old)
            if self.bug == "redraws":
                future = self.future(coin, after, meant)
            if self.bug == "looks from here":
                future = self.future(coin, state, following)
            if self.bug == "argmax here":
                future = self.get(table, after, self.greedy(self.row(table, state)))
            if self.bug == "same action":
                future = self.get(table, after, action)
            ends = {"never ends": False, "done": over}.get(self.bug, terminated)
            new = old + alpha * (reward + self.gamma * future * (not ends) - old)
            if self.bug == "forgets old":
                new += alpha * old
            if len(self.log) + 1 == self.slip_at:
                new = old + 0.3 * (new - old) if self.bug == "timid once" else new + 0.25
            written = after if self.bug == "writes there" else state
            self.put(table, written, action, new)
            got = self.get(table, state, action)
            self.log.append((state, action, reward, after, got, coin + 1))
            is_astray = written != state and not terminated
            if self.first_slip is None and (abs(got - right) > 1e-4 or is_astray):
                self.first_slip = len(self.log)
            state, action = after, following

    def settings(self, **changes):
        alpha = 0.5 if callable(self.alpha) else self.alpha
        epsilon = self.epsilon(0) if callable(self.epsilon) else self.epsilon
        stated = Settings(method=self.method, alpha=alpha, gamma=self.gamma, epsilon=epsilon)
        return stated.but(**changes)

    def check(self, **changes):
        return self.env.check(self.settings(**changes))

    def write_log(self, path, form="{!r}"):
        """As a program in another language would: the required columns, and the table if there are two."""
        names = [*REQUIRED, "table"][: 4 + len(self.tables)]
        rows = [[*row[:4], form.format(float(row[4])), row[5]][: len(names)] for row in self.log]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([names, *rows])
        return path
