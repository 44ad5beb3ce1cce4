"""A table as sparse matrices, in the one form that every exact question is put in.

Discounting is a chance of 1 - γ that the episode ends. A fixed policy is a problem with one action.
An ε-greedy agent's problem has each action mixed with the random one.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from engine.arrays import Flags, Floats
from engine.mdp.table import Happened, Mdp


@dataclass(frozen=True, eq=False)
class Problem:
    """Its nodes are the states and, last, the restart after a fall. Tables are nodes by actions."""

    onward: sparse.csr_array
    """From each node and action, the discounted chance of each next node."""
    reward: Floats
    stop_probability: Floats
    """The chance of no next node, kept apart as 1 - Σ onward would round."""
    ending: Floats
    """The part of that which is the episode really ending."""
    reward_probability: Floats
    """The chance of a reward other than 0."""
    allowed: Flags

    @property
    def width(self) -> int:
        return int(self.allowed.shape[1])

    @cached_property
    def backward(self) -> sparse.csc_array:
        return self.onward.tocsc()

    def mixed(self, weights: sparse.csr_array, allowed: Flags) -> "Problem":
        """The problem whose actions are mixtures of this one's."""
        tables = (self.reward, self.stop_probability, self.ending, self.reward_probability)
        reward, stop_probability, ending, reward_probability = (
            (weights @ t.ravel()).reshape(allowed.shape) for t in tables
        )
        return Problem(
            sparse.csr_array(weights @ self.onward),
            reward,
            stop_probability,
            ending,
            reward_probability,
            allowed,
        )

    def _averaging(self, policy: Floats) -> sparse.csr_array:
        (pairs,) = np.nonzero(policy.ravel())
        entries = policy.ravel()[pairs], (pairs // self.width, pairs)
        return sparse.csr_array(entries, shape=(len(policy), policy.size))

    def following(self, policy: Floats) -> "Problem":
        """Under a policy, given as each action's chance in each state."""
        policy = np.vstack([policy, self.allowed[-1]])
        return self.mixed(self._averaging(policy), policy.sum(axis=1, keepdims=True) > 0)

    def exploring(self, epsilon: float) -> "Problem":
        uniform = self._averaging(self.allowed / np.maximum(self.allowed.sum(axis=1), 1)[:, None])
        at_random = uniform[np.repeat(np.arange(len(self.allowed)), self.width)]
        weights = (1 - epsilon) * sparse.eye_array(self.allowed.size) + epsilon * at_random
        return self.mixed(sparse.csr_array(weights), self.allowed)

    def discounted(self, gamma: float) -> "Problem":
        return replace(
            self,
            onward=self.onward * gamma,
            stop_probability=1 - gamma * (1 - self.stop_probability),
        )


def problem_of(mdp: Mdp, gamma: float) -> Problem:
    restart, width = mdp.state_count, mdp.width
    goes_on = (mdp.onward <= restart) & (gamma > 0)
    entries = (
        np.append(gamma * mdp.chances[goes_on], mdp.start_chances),
        (
            np.append(mdp.pairs[goes_on], np.full(len(mdp.starts), restart * width, np.int32)),
            np.append(mdp.onward[goes_on], mdp.starts).astype(np.int32),
        ),
    )

    def with_restart(table: Floats) -> Floats:
        return np.vstack([table, np.zeros(width)])

    ending = mdp.total(mdp.where(Happened.ENDED))
    return Problem(
        onward=sparse.csr_array(entries, shape=((restart + 1) * width, restart + 1)),
        reward=with_restart(mdp.rewards),
        stop_probability=with_restart(ending + (1 - gamma) * (1 - ending)),
        ending=with_restart(ending),
        reward_probability=with_restart(mdp.total(mdp.outcomes["reward"] != 0)),
        allowed=np.vstack([mdp.available, np.arange(width) == 0]),
    )
