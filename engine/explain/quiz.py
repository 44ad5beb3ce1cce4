"""Questions on an update: first which value goes into the target, and then the arithmetic."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.core.records import Tick
from engine.explain.explanation import Explanation
from engine.notation.diagrams import Node, Shape
from engine.wording import signed


class Candidate(NamedTuple):
    """A value that might go into the target."""

    label: str
    value: float
    ends: bool = False
    """It says that the episode has ended."""

    def __str__(self) -> str:
        return f"{self.label}: {signed(self.value, 5)}"


class Judgement(NamedTuple):
    """What is said to an answer."""

    is_right: bool
    sentence: str


def _is_same(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-9)


def _offered(node: Node) -> Iterator[Candidate]:
    """The numbers in a part of a backup diagram."""
    for symbol, amount in node.values:
        if node.shape is Shape.MORE:
            yield Candidate(f"the {symbol} from there", amount)
        else:
            yield Candidate(f"{symbol} of {node.name}", amount)
    for child in node.children:
        yield from _offered(child)


@dataclass(frozen=True, eq=False)
class Quiz:
    """On a tick whose new value can be worked out by hand."""

    step: Explanation

    @cached_property
    def candidates(self) -> list[Candidate]:
        """The values that might go into the target. A backup has no target, and so offers none."""
        record, work = self.step.record, self.step.working
        if record.kind == Tick.BACKUP:
            return []
        found = [c for child in self.step.diagram.children for c in _offered(child)]
        if work.terminated:
            found.append(Candidate("the old value", float(record.old)))
        else:
            estimate = float(work.before.values[record.next_state])
            name = work.names.state_name(int(record.next_state))
            if not any(_is_same(c.value, estimate) for c in found):
                found.append(
                    Candidate(f"{'max Q' if work.of_actions else 'V'} of {name}", estimate)
                )
            if work.of_actions:
                mean = np.dot(work.target_chances(int(record.next_state)), work.next_values())
                found.append(
                    Candidate(
                        f"the {'softmax' if record.target_temperature else 'ε-greedy'} mean",
                        float(mean),
                    )
                )
            if not any(_is_same(c.value, record.future) for c in found):
                found.append(Candidate("the mean", float(record.future)))
        return [*found, Candidate("nothing, as it is over", 0.0, ends=True)]

    def _who_would(self, matches: Callable[[float], bool]) -> str:
        """Another method that has such a target, if there is one."""
        others = [
            other
            for other in self.step.alternatives
            if other.method is not self.step.run_state.method
        ]
        # A method that has just one target here is the likelier one to have been in mind.
        for method, targets in sorted(others, key=lambda other: len(other.targets)):
            for action, target in targets.items():
                if matches(target):
                    return f"{method.title}, with {action} as A′," if action else method.title
        return ""

    def judge_choice(self, choice: Candidate) -> Judgement:
        record, terminated = self.step.record, self.step.working.terminated
        if choice.ends == terminated and _is_same(choice.value, record.future):
            return Judgement(True, "✓ Yes. Now work out the new value.")
        if terminated:
            return Judgement(False, "No: the episode ended here, and nothing follows an end.")
        if choice.ends:
            return Judgement(False, "No: the episode did not end here, so the future counts.")
        target, method = record.reward + record.gamma * choice.value, self.step.run_state.method
        who = self._who_would(lambda other: _is_same(other, target)) if record.gamma else ""
        opening = f"No, that is what {who} would use." if who else "No."
        return Judgement(False, f"{opening} {method.title} uses {signed(record.future, 5)}.")

    def _is_near(self, guess: float, answer: float) -> bool:
        """As near as rounding by hand allows."""
        record = self.step.record
        size = max(abs(record.new), abs(record.old), abs(record.target))
        return bool(abs(guess - answer) <= max(1e-3 * abs(answer), 2e-4 * size))

    def judge_value(self, guess: float) -> Judgement:
        record, said = self.step.record, signed(guess, 6)
        if self._is_near(guess, record.new):
            return Judgement(True, "✓ Correct.")
        who = self._who_would(
            lambda target: self._is_near(guess, record.old + record.alpha * (target - record.old))
        )
        if who:
            return Judgement(False, f"Not quite: {said} is what {who} would give.")
        if self._is_near(guess, record.target):
            return Judgement(
                False, f"Not quite: {said} is the target. The value moves α of the way there."
            )
        return Judgement(False, f"Not quite: you said {said}. Follow the sums above.")
