"""An update as an equation: first in symbols, then with the recorded numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from engine.core.records import Record
from engine.notation.symbols import Notation, Piece, Role, Rounding
from engine.wording import signed

Line = list[Piece]
_MOST_OPERANDS = 10
_HAT = "\N{COMBINING CIRCUMFLEX ACCENT}"


class Equation(Protocol):
    """A method's update in symbols. `table` is the one that is updated, where there are several."""

    def __call__(self, settings: Any, notation: Notation, table: int = 0) -> list[Line]: ...


class Sum(NamedTuple):
    """One line of arithmetic. Its last piece is the result."""

    name: str
    role: Role
    pieces: Line


def target_pieces(future: str, notation: Notation, table: int = 0) -> Line:
    return [
        notation.piece("$r", Role.REWARD),
        Piece(" + γ "),
        notation.piece(future, Role.FUTURE, table),
    ]


class UpdateRule(NamedTuple):
    """estimate ← estimate + α [R + γ future − estimate]

    In each part `_{...}` is a subscript, and `$s`, `$a2` and the like follow the notation.
    """

    estimate: str
    future: str = ""
    target: str = ""
    """The target's own name, if it has one. It then gets a line to itself."""
    step_size: str = "α"
    terms: tuple[tuple[str, Role], ...] = ()
    """The whole target, if it is not R + γ future."""

    def __call__(self, settings: Any, notation: Notation, table: int = 0) -> list[Line]:
        new, old = (notation.piece(self.estimate, role, table) for role in (Role.NEW, Role.OLD))

        def update(*target: Piece) -> Line:
            moved = [Piece(f" + {self.step_size} ["), *target, Piece(" − "), old, Piece("]")]
            return [new, Piece(f" {notation.assigns} "), old, *moved]

        target, name = target_pieces(self.future, notation, table), self.target
        if self.terms:
            target = [notation.piece(*term) for term in self.terms]
        if notation.names_target and not (self.terms and name):
            name = self.estimate[0] + _HAT + self.estimate[self.estimate.index("(") :]
        if not name:
            return [update(*target)]
        named = notation.piece(name, Role.TARGET)
        return [[named, Piece(" = "), *target], update(named)]


def rounding_of(record: Record) -> Rounding:
    """For all the sums of an update, so that a number reads the same in each."""
    return Rounding(
        (record.reward, record.bonus, record.future, record.target, record.old, record.new)
    )


def update_sums(record: Record, target_name: str, error_name: str, *factors: float) -> list[Sum]:
    """The target, the error and the new value. The error is scaled by α, and by any other factors."""
    r, error, f = record, record.target - record.old, rounding_of(record)

    def times(value: float) -> Line:
        return [Piece(signed(value, 5), Role.PLAIN, float(value)), Piece(" × ")]

    plus, scales = Piece(" + "), [piece for value in (r.alpha, *factors) for piece in times(value)]
    bonus = [f.piece(r.bonus, Role.REWARD), plus] if r.bonus else []
    target = [f.piece(r.reward, Role.REWARD), plus, *bonus, *times(r.gamma)]
    target += [f.piece(r.future, Role.FUTURE, True), f.equals(r.reward, r.future, r.target)]
    gap = [f.piece(r.target, Role.TARGET), Piece(" − "), f.piece(r.old, Role.OLD, True)]
    new = [f.piece(r.old, Role.OLD), plus, *scales, f.piece(error, Role.ERROR, True)]
    return [
        Sum(target_name, Role.TARGET, [*target, f.piece(r.target, Role.TARGET)]),
        Sum(error_name, Role.ERROR, [*gap, f.equals(r.target, r.old), f.piece(error, Role.ERROR)]),
        Sum("new value", Role.NEW, [*new, f.equals(r.old, error, r.new), f.piece(r.new, Role.NEW)]),
    ]


def change_sum(record: Record, name: str = "new value") -> Sum:
    f = Rounding((record.old, record.new))
    pieces = [f.piece(record.old, Role.OLD), Piece(" → "), f.piece(record.new, Role.NEW)]
    return Sum(name, Role.NEW, pieces)


def _listed(terms: Sequence[Line], between: str) -> Line:
    shown = terms if len(terms) <= _MOST_OPERANDS else [*terms[:_MOST_OPERANDS], [Piece("…")]]
    return [piece for term in shown for piece in (Piece(between), *term)][1:]


def max_sum(
    values: Sequence[float], f: Rounding, role: Role, name: str = "max", picked: str = ""
) -> Sum:
    """max(…) and the greatest value or, for an argmax, the action that was picked."""
    operands = _listed([[f.piece(value, Role.PLAIN)] for value in values], ", ")
    result = Piece(picked, role) if picked else f.piece(max(values), role)
    opening = Piece("argmax(" if picked else "max(")
    return Sum(name, role, [opening, *operands, Piece(") = "), result])


def weighted(chances: Sequence[float], terms: Sequence[Line]) -> Line:
    """The sum of the terms that have any chance, each times that."""
    products = [
        [Piece(signed(chance, 4), Role.PLAIN, chance), Piece(" × "), *term]
        for chance, term in zip(chances, terms, strict=True)
        if chance
    ]
    return _listed(products, " + ")


def mean_sum(
    chances: Sequence[float], values: Sequence[float], mean: float, f: Rounding, role: Role
) -> Sum:
    """Each value times its chance, and the mean that the loop found."""
    terms = weighted(chances, [[f.piece(value, Role.PLAIN, True)] for value in values])
    return Sum("mean", role, [*terms, f.equals(*values, mean), f.piece(mean, role)])
