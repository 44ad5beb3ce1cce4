"""A number in few characters."""

import math
from functools import lru_cache

from engine.wording import signed

_UNITS = (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")


def _significant(text: str) -> int:
    return len("".join(filter(str.isdigit, text.partition("e")[0])).lstrip("0"))


@lru_cache(maxsize=4096)
def spellings(value: float) -> list[str]:
    """Ways to write it, from the most exact to the shortest."""
    if not math.isfinite(value):
        return [signed(value)]
    texts = [signed(value, digits) for digits in (3, 2, 1)] if abs(value) < 1e4 else []
    if abs(value) >= 1e3:
        scale, unit = next((scale, unit) for scale, unit in _UNITS if abs(value) >= scale)
        texts += [signed(value / scale, digits) + unit for digits in (3, 2, 1)]
    if abs(value) < 1:
        texts += [text.replace("0.", ".", 1) for text in texts]
        texts += (
            [f"{value:.0e}".replace("e-0", "e-").replace("-", "−")] if 0 < abs(value) < 0.01 else []
        )
    return sorted(dict.fromkeys(texts), key=lambda text: -_significant(text))


def cell_text(value: float, width: int) -> str:
    """As many digits as fit in about that many characters."""
    texts = spellings(float(value))
    return next((text for text in texts if len(text) <= width), min(texts, key=len))
