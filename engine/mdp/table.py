"""The one table: for each state and action, what can happen and how likely it is."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.arrays import Byte, Flags, Floats, Index, Integers, Real, Records, layout
from engine.mdp.reaching import spread


class Happened(IntEnum):
    """The bits of an outcome's `happened`."""

    ENDED = 1
    FELL = 2
    SLIPPED = 4
    BLOWN = 8
    GUST = 16
    LULL = 32
    BUMPED = 64
    JUMPED = 128


class Effect:
    """What every step reads of its outcome, packed so that large worlds stay in the cache."""

    reward: Real
    next_state: Index
    """After a fall, the first of the starts."""
    happened: Byte


class Outcome:
    """One thing that can come of an action, with its probability and the noise in its reward."""

    reward: Real
    landing: Index
    """The next state, or after a fall the cliff from which the agent is sent to a start."""
    happened: Byte
    probability: Real
    noise: Real


EFFECT = layout(Effect)
OUTCOME = layout(Outcome)


class Branch(NamedTuple):
    """One way that an action can turn out, with falls followed back to the starts."""

    probability: float
    next_state: int
    reward: float
    ends: bool
    happened: int
    noise: float


@dataclass(frozen=True, eq=False)
class Mdp:
    """The outcomes of every state and action, and the states in which episodes start."""

    outcomes: Records
    offsets: Integers
    """The outcomes of action a in state s begin at offsets[s * width + a]."""
    action_counts: Integers
    """0 where the agent never acts: in walls, cliffs and terminal states."""
    starts: Integers
    start_chances: Floats
    width: int

    @property
    def state_count(self) -> int:
        return len(self.action_counts)

    @cached_property
    def live(self) -> Flags:
        return np.asarray(self.action_counts > 0)

    @cached_property
    def available(self) -> Flags:
        """States by actions: whether that state has that action."""
        return np.arange(self.width) < self.action_counts[:, None]

    @cached_property
    def pairs(self) -> Integers:
        """For each outcome, its state * width + action."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), np.diff(self.offsets))

    def where(self, what: Happened) -> Flags:
        """For each outcome, whether this happens in it."""
        return np.asarray(self.outcomes["happened"] & what.value != 0)

    def branches(self, state: int, action: int) -> list[Branch]:
        pair = state * self.width + action
        found = []
        for reward, landing, happened, chance, noise in self.outcomes[
            self.offsets[pair] : self.offsets[pair + 1]
        ].tolist():
            onward = [(landing, 1.0)]
            if happened & Happened.FELL:
                onward = list(zip(self.starts.tolist(), self.start_chances.tolist(), strict=True))
            ends = bool(happened & Happened.ENDED)
            found += [
                Branch(chance * share, to, reward, ends, happened, noise) for to, share in onward
            ]
        return found

    @cached_property
    def onward(self) -> Integers:
        """For each outcome, the next state. One past the last is a restart, and two past the end."""
        fell, ended = self.where(Happened.FELL), self.where(Happened.ENDED)
        beyond = [self.state_count, self.state_count + 1]
        return np.select([fell, ended], beyond, self.outcomes["landing"].astype(np.int32))

    @cached_property
    def chances(self) -> Floats:
        return np.ascontiguousarray(self.outcomes["probability"])

    @cached_property
    def noises(self) -> Floats:
        return np.ascontiguousarray(self.outcomes["noise"])

    @cached_property
    def landings(self) -> Integers:
        return np.ascontiguousarray(self.outcomes["landing"])

    @cached_property
    def effects(self) -> Records:
        effects = np.empty(len(self.outcomes), EFFECT)
        effects["reward"], effects["happened"] = self.outcomes["reward"], self.outcomes["happened"]
        effects["next_state"] = np.where(self.where(Happened.FELL), self.starts[0], self.landings)
        return effects

    def total(self, amounts: Floats | Flags) -> Floats:
        """States by actions: the expectation of something that is given for each outcome."""
        sums = np.bincount(self.pairs, self.chances * amounts, len(self.offsets) - 1)
        return np.asarray(sums, np.float64).reshape(-1, self.width)

    @cached_property
    def rewards(self) -> Floats:
        return self.total(self.outcomes["reward"])

    def start_value(self, values: Floats) -> float:
        with np.errstate(invalid="ignore"):
            weights = self.start_chances / self.start_chances.max()
            return float(np.sum(values[self.starts] * weights) / weights.sum())

    def look_ahead(self, values: Floats, gamma: float) -> Floats:
        """States by actions: Σ p(s', r | s, a) [r + γ V(s')]."""
        ahead = np.append(values, (self.start_value(values), 0.0))
        return self.rewards + gamma * self.total(ahead[self.onward])

    @cached_property
    def likeliest(self) -> Integers:
        """States by actions: the index of the likeliest outcome, the undisturbed one among equals."""
        disturbed = self.outcomes["happened"] & (Happened.SLIPPED | Happened.GUST | Happened.LULL)
        score = self.chances - 1e-9 * np.bitwise_count(disturbed)
        best = np.full(len(self.offsets) - 1, -1.0)
        np.maximum.at(best, self.pairs, score)
        (winners,) = np.nonzero(score == best[self.pairs])
        index = np.zeros(len(best), np.int32)
        index[self.pairs[winners[::-1]]] = winners[::-1]
        return index.reshape(-1, self.width)

    @cached_property
    def is_certain(self) -> bool:
        """Whether an action always has the same reward and next state."""
        one_way = len(self.outcomes) == np.count_nonzero(np.diff(self.offsets))
        scatters = len(self.starts) > 1 and self.where(Happened.FELL).any()
        return bool(one_way and not scatters and not self.outcomes["noise"].any())

    @cached_property
    def most_next_states(self) -> int:
        """At least as many as there are of (state, action, next state), with the end as a state."""
        return len(self.outcomes) + int(self.where(Happened.FELL).sum()) * (len(self.starts) - 1)

    def reached_by(self, taken: Flags) -> Flags:
        """The states in which an agent can come to act, if it takes only these actions."""
        reached, queue = np.zeros(self.state_count, bool), np.zeros(self.state_count, np.int64)
        reached[self.starts], queue[: len(self.starts)] = True, self.starts
        spread(
            self.offsets, self.onward, np.array(taken, order="C"), queue, len(self.starts), reached
        )
        return reached

    @cached_property
    def reachable(self) -> Flags:
        return self.reached_by(self.available)

    @cached_property
    def can_end(self) -> bool:
        """Whether any episode can end."""
        return bool(self.reachable[self.pairs[self.where(Happened.ENDED)] // self.width].any())
