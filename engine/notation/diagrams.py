"""Backup diagrams: what an update looks at, with the branches that this one used."""

from enum import Enum
from typing import NamedTuple

from engine.notation.symbols import Role

_WIDEST = 10


class Shape(Enum):
    """The kinds of node in a backup diagram."""

    STATE = "state"
    ACTION = "action"
    TERMINAL = "terminal"
    MORE = "more"


class Node(NamedTuple):
    """A node of a backup diagram, with all that hangs from it."""

    shape: Shape
    role: Role | None
    """None on a branch that this update did not use."""
    children: tuple["Node", ...] = ()
    joined: str = ""
    """How the children are combined, such as max."""

    def trimmed(self) -> "Node":
        """With no more branches than there is room to draw."""
        return self._replace(children=tuple(child.trimmed() for child in self.children[:_WIDEST]))


def chain(role: Role | None, *shapes: Shape) -> Node:
    """Each shape hanging from the one before."""
    return Node(shapes[0], role, (chain(role, *shapes[1:]),) if shapes[1:] else ())
