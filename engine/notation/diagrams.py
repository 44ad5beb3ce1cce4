"""Backup diagrams: what an update looks at, with the branches that this one used."""

from enum import Enum
from typing import NamedTuple

from engine.notation.equations import Sum
from engine.notation.symbols import Role
from engine.wording import signed

_WIDEST = 10


class Shape(Enum):
    """The kinds of node in a backup diagram."""

    STATE = "state"
    ACTION = "action"
    TERMINAL = "terminal"
    MORE = "more"


class Value(NamedTuple):
    """A number at a node, such as Q = −3."""

    symbol: str
    amount: float

    def __str__(self) -> str:
        return f"{self.symbol} = {signed(self.amount, 5)}"


class Node(NamedTuple):
    """A node of a backup diagram, with all that hangs from it."""

    shape: Shape
    role: Role | None
    """None on a branch that this update did not use."""
    children: tuple["Node", ...] = ()
    joined: str = ""
    """How the children are combined, such as max."""
    name: str = ""
    """Of this step's state or action."""
    values: tuple[Value, ...] = ()
    edge: str = ""
    """What lies on the way to it: a reward, or a chance."""
    written_out: tuple[Sum, ...] = ()
    """The combining of its children, with their numbers."""

    def trimmed(self) -> "Node":
        """With no more branches than there is room to draw."""
        kept = self.children
        if len(kept) > _WIDEST:
            used_first = sorted(range(len(kept)), key=lambda place: kept[place].role is None)
            kept = (*(kept[place] for place in sorted(used_first[: _WIDEST - 1])), OTHERS)
        return self._replace(children=tuple(child.trimmed() for child in kept))

    def unmarked(self) -> "Node":
        """Without a sign of which branches were used, or how."""
        children = tuple(child.unmarked() for child in self.children)
        if len(children) > 1:
            children = tuple(child._replace(role=None, edge="") for child in children)
        return self._replace(children=children, joined="")

    def all_written_out(self) -> list[Sum]:
        return [*self.written_out, *(s for child in self.children for s in child.all_written_out())]


OTHERS = Node(Shape.MORE, None)
"""Stands for the branches that are left out."""


def chain(role: Role | None, *shapes: Shape) -> Node:
    """Each shape hanging from the one before."""
    return Node(shapes[0], role, (chain(role, *shapes[1:]),) if shapes[1:] else ())
