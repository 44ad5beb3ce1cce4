"""What a teacher asks of a worksheet."""

from dataclasses import dataclass
from enum import Enum
from string import ascii_uppercase

from engine.validation import check_count

MOST_QUESTIONS = 20
LETTERS = ascii_uppercase
"""Of the variants."""
_LARGEST_SEED = 2**63 - 1


class StepKind(Enum):
    """A kind of step that can be asked for."""

    FALL = "a fall"
    EXPLORING = "an exploring move"
    ENDING = "an ending"


@dataclass(frozen=True)
class Request:
    """With a run's state, it determines the sheets."""

    questions: int = 6
    kinds: frozenset[StepKind] = frozenset()
    """Each sheet has a question on each of these."""
    round_numbers: bool = True
    variants: int = 1
    seed: int = 0

    def __post_init__(self) -> None:
        check_count("The number of questions", self.questions, 1, MOST_QUESTIONS)
        check_count("The number of variants", self.variants, 1, len(LETTERS))
        check_count("The seed", self.seed, 0, _LARGEST_SEED)


def in_words(kinds: frozenset[StepKind]) -> str:
    """Such as "a fall and an ending"."""
    words = [kind.value for kind in StepKind if kind in kinds]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
