"""Sets of actions as bits. With these tables, drawing one from a set takes no branch."""

import numpy as np

from engine.arrays import Flags, Integers
from engine.core.rng import below
from engine.jit.marks import compiled, unsigned

SET_WIDTH = 9
"""The actions that one set has room for. That is all of a grid's, and a graph's row has several sets."""

_BITS = np.arange(2**SET_WIDTH)[:, None] >> np.arange(16) & 1
_SIZES = _BITS.sum(axis=1).astype(np.uint8)
_MEMBERS = np.argsort(-_BITS, axis=1, kind="stable").astype(np.uint8).ravel()


@compiled
def size(actions: int) -> int:
    return unsigned(_SIZES[unsigned(actions)])


@compiled
def member(actions: int, n: int) -> int:
    """The action with n others before it."""
    return unsigned(_MEMBERS[unsigned(16 * actions + n)])


@compiled
def any_of(actions: int, bits: int) -> int:
    return member(actions, below(bits, size(actions)))


def sets_needed(width: int) -> int:
    return -(-width // SET_WIDTH)


def as_sets(flags: Flags) -> Integers:
    """From states by actions to states by sets."""
    width = flags.shape[1]
    worth = flags << np.arange(width) % SET_WIDTH
    return np.asarray(np.add.reduceat(worth, np.arange(0, width, SET_WIDTH), axis=1))


def as_flags(sets: Integers, width: int) -> Flags:
    """From states by sets to states by actions."""
    which, bit = np.divmod(np.arange(width), SET_WIDTH)
    return np.asarray(sets[:, which] & (1 << bit).astype(sets.dtype) != 0)
