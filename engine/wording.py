"""Numbers as people read them."""

import math
import sys
from collections.abc import Iterable
from fractions import Fraction

_SPELLED = str.maketrans(
    {
        "−": "-",
        "∞": "inf",
        "α": "alpha",
        "γ": "gamma",
        "ε": "epsilon",
        "λ": "lambda",
        "κ": "kappa",
        "θ": "theta",
    }
)


def number(value: float, digits: int = 4) -> str:
    """About that many significant digits, with thousands separators and no trailing zeros."""
    if not math.isfinite(value):
        return "?" if math.isnan(value) else "inf" if value > 0 else "-inf"
    if abs(value) < sys.float_info.min:
        return "0"
    if not 1e-4 <= abs(value) < 1e13:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{float(mantissa):g}e{int(exponent)}"
    places = max(digits - 1 - math.floor(math.log10(abs(value))), 0)
    text = f"{value:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def signed(value: float, digits: int = 4) -> str:
    """As `number`, with a real minus sign and ±∞."""
    if math.isinf(value):
        return "+∞" if value > 0 else "−∞"
    return number(value, digits).replace("-", "−")


def is_short(value: float) -> bool:
    """Whether it has at most eight decimals, but for the computer's own rounding."""
    return math.isclose(value, round(value, 8), rel_tol=1e-13, abs_tol=1e-12)


def in_full(value: float) -> str:
    """As `signed`, with all the digits that someone needs to work with it. A third is 1/3."""
    if is_short(value):
        return signed(round(value, 8), 13)
    fraction = Fraction(value).limit_denominator(200)
    if math.isclose(value, fraction, rel_tol=1e-12):
        return str(fraction).replace("-", "−")
    return signed(value, 10)


def in_ascii(text: str) -> str:
    """Our own symbols spelled out, for a terminal that may lack them."""
    return text.translate(_SPELLED)


def with_margin(mean: float, margin: float) -> str:
    """A mean and its interval, to the digits that the interval warrants."""
    if not (math.isfinite(margin) and margin > 1e-7 * abs(mean)):
        return number(mean)
    places = min(max(1 - math.floor(math.log10(margin)), 0), 10)
    return f"{mean:,.{places}f} ± {margin:,.{places}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[str], most: int = 6) -> str:
    every = list(words)
    return ", ".join(every[:most]) + (
        f" and {len(every) - most:,} more" if len(every) > most else ""
    )
