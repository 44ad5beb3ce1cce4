"""Random numbers. The generator is SplitMix64, whose whole state is one word of a run's status."""

import math

from engine.core.state import Status
from engine.jit.marks import compiled, unsigned, word

_GOLDEN = word(0x9E3779B97F4A7C15)
_LOW_HALF = word(0xFFFFFFFF)


@compiled
def _mix(z: int) -> int:
    z = (z ^ (z >> word(30))) * word(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> word(27))) * word(0x94D049BB133111EB)
    return z ^ (z >> word(31))


@compiled
def seed_generator(status: Status, seed: int, run: int) -> None:
    status.random = _mix(_mix(word(seed) + _GOLDEN) + word(run) * _GOLDEN)


@compiled
def draw(status: Status) -> int:
    """64 random bits."""
    status.random += _GOLDEN
    return _mix(status.random)


@compiled
def fraction(bits: int) -> float:
    """The high half of a draw, as a number in [0, 1)."""
    return float(unsigned(bits >> word(32))) * 2.0**-32


@compiled
def comes_up(bits: int, chance: float) -> bool:
    """Whether `fraction(bits) < chance`. In integers the answer is there sooner."""
    return unsigned(bits >> word(32)) < math.ceil(chance * 2.0**32)


@compiled
def below(bits: int, count: int) -> int:
    """The low half of a draw, as one of 0 to count - 1."""
    return unsigned(((bits & _LOW_HALF) * word(count)) >> word(32))


@compiled
def other_half(bits: int) -> int:
    """For a second choice by `below`, from the same draw."""
    return bits >> word(32)


@compiled
def normal(status: Status) -> float:
    """A standard normal, by the Box-Muller transform."""
    radius = math.sqrt(-2.0 * math.log(1.0 - fraction(draw(status))))
    return radius * math.cos(2.0 * math.pi * fraction(draw(status)))
