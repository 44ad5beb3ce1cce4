"""What control and prediction share: both learn from sampled steps, at a step size."""

import math
from abc import ABC
from dataclasses import dataclass
from typing import Any

from engine.methods.common.method import Method

FEWEST_EPISODES = 500
MOST_STEPS = 300_000_000
"""A run whose length is not given is cut down to about this."""


def round_up(episodes: float) -> int:
    """To a multiple of 500, or of half a power of ten."""
    unit = max(FEWEST_EPISODES, 5 * 10 ** (len(str(int(episodes))) - 2))
    return int(max(math.ceil(episodes / unit), 1) * unit)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Sampled(Method, ABC):
    """A method that learns from experience. Its figures are those that the defaults survey needs."""

    fallback_alpha: float | None = None
    """Its step size where neither `defaults`, the world nor the user gives one."""
    passes: float = 0.8
    """News has spread through a world after this many episodes for each estimate, at α = 1."""

    def episodes_to_spread(self, settings: Any, estimates: int) -> int:
        """An update passes on the share α of its news, and to one estimate only."""
        return round_up(self.passes * estimates / max(settings.alpha, 0.005))
