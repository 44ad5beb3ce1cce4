"""The search for the states that an agent can come to. It is compiled, as it follows every edit."""

from engine.arrays import Flags, Integers
from engine.jit.marks import EntryPoint


def _spread(
    offsets: Integers, onward: Integers, taken: Flags, queue: Integers, waiting: int, reached: Flags
) -> None:
    states, width = taken.shape
    while waiting:
        waiting -= 1
        state = queue[waiting]
        for action in range(width):
            pair = state * width + action
            for after in onward[offsets[pair] : offsets[pair + 1]]:
                if taken[state, action] and after < states and not reached[after]:
                    reached[after], queue[waiting] = True, after
                    waiting += 1


spread = EntryPoint(_spread, "spread_forward")
