"""e to a power, by arithmetic alone. The platforms' own `exp` differ in the last bit, and runs must not."""

import math

import numpy as np

from engine.jit.marks import compiled, unsigned

_LOWEST = -690.0
"""Below this the result is 0, short of the denormal numbers."""
_LN_2_HIGH, _LN_2_LOW = 0.6931471803691238, 1.9082149292705877e-10
"""Their sum is ln 2. The first has so few bits that its multiples are exact."""
_HALVES = np.ldexp(1.0, -np.arange(1000, dtype=np.int32))
_SERIES = tuple(1 / math.factorial(power) for power in range(13, -1, -1))


@compiled
def exp_of_negative(x: float) -> float:
    """For x of 0 or less. It is 2⁻ᵏ times the series for what is left of x."""
    if not x > _LOWEST:
        return 0.0
    halvings = int(0.5 - x * (1 / _LN_2_HIGH))
    rest, total = x + halvings * _LN_2_HIGH + halvings * _LN_2_LOW, 0.0
    for coefficient in _SERIES:
        total = total * rest + coefficient
    return float(total * _HALVES[unsigned(halvings)])
