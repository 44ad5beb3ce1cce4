"""Choosing a worksheet's steps: short walks that lead up to the kinds of step that are wanted."""

import math
from collections import deque
from typing import Any

import numpy as np

from engine.arrays import Flags, Integers
from engine.worksheets.possible import PossibleSteps
from engine.worksheets.request import StepKind

Walk = list[int]
"""Steps of `PossibleSteps`, each beginning where the one before it led."""

_USUAL_LENGTH = 3
_LONGEST_WAY_OUT = 24
_MOST_SEARCHED = 2000
_EXPLORING_WEIGHT = 0.15
"""Of an action that is not greedy, beside one that is."""


class Walker:
    """Draws the walks of one sheet. No transition comes twice, and no estimate twice in a walk."""

    def __init__(self, possible: PossibleSteps, greedy: Flags, random: np.random.Generator) -> None:
        self._possible, self._random = possible, random
        self._method = possible.task.settings.algorithm
        explores = ~greedy[possible.states, possible.actions]
        self._of_kind = {
            StepKind.EXPLORING: explores,
            StepKind.FALL: possible.falls,
            StepKind.ENDING: possible.ends,
        }
        self._weights = possible.outcomes["probability"] * np.where(explores, _EXPLORING_WEIGHT, 1)
        self._free = np.ones(len(explores), bool)

    def walks(self, count: int, kinds: frozenset[StepKind]) -> list[Walk]:
        """With that many steps, or more if they must reach an ending. Fewer, if no more are found."""
        walks: list[Walk] = []
        missing = [kind for kind in self._of_kind if kind in kinds]
        while missing or count > 0:
            if self._method.waits:
                walk = self._episode(count, missing)
            else:
                length = min(self._usual_length, math.ceil(count / max(len(missing), 1)))
                walk = self._walk_to(missing[0] if missing else None, length)
            if not walk:
                break
            walks.append(walk)
            count -= len(walk)
            missing = [kind for kind in missing if not self._of_kind[kind][walk].any()]
        return walks

    def single_steps(self, count: int) -> list[Walk]:
        """Up to that many more, wherever they may be."""
        return list(filter(None, (self._walk_to(None, 1) for _ in range(count))))

    @property
    def _usual_length(self) -> int:
        settings: Any = self._possible.task.settings
        if self._method.learns_model:
            return 1
        return int(settings.n) + 2 if self._method.chains_steps else _USUAL_LENGTH

    def _estimates(self, steps: Walk | Integers) -> Integers:
        possible = self._possible
        columns = possible.actions[steps] if self._method.learns_q else 0
        return possible.states[steps] * possible.task.mdp.width + columns

    def _use(self, step: int) -> None:
        possible = self._possible
        near = list(possible.out_of(int(possible.states[step])))
        self._free[near] &= possible.transitions[near] != possible.transitions[step]

    def _draw(self, among: Flags, beside: Walk) -> Walk:
        """One of these steps that may join a walk, or else none."""
        steps = np.flatnonzero(among & self._free)
        steps = steps[~np.isin(self._estimates(steps), self._estimates(beside))]
        if not len(steps):
            return []
        weights = self._weights[steps]
        step = int(self._random.choice(steps, p=weights / weights.sum()))
        self._use(step)
        return [step]

    def _led_up_to(self, walk: Walk, length: int, exploring: bool = False) -> Walk:
        """With steps put ahead of it. If `exploring`, one of them explores where it can."""
        while walk and len(walk) < length:
            leading = self._possible.next_states == self._possible.states[walk[0]]
            step = (
                self._draw(leading & self._of_kind[StepKind.EXPLORING], walk) if exploring else []
            )
            exploring = exploring and not step
            if not (step := step or self._draw(leading, walk)):
                break
            walk = step + walk
        return walk

    def _walk_to(self, kind: StepKind | None, length: int) -> Walk:
        last = self._draw(self._of_kind[kind] if kind else self._free, [])
        return self._led_up_to(last, length)

    def _episode(self, length: int, missing: list[StepKind]) -> Walk:
        """A walk that ends, for a method that learns nothing until then."""
        exploring = StepKind.EXPLORING in missing
        if StepKind.FALL not in missing:
            return self._led_up_to(self._walk_to(StepKind.ENDING, 1), length, exploring)
        fall = self._walk_to(StepKind.FALL, 1)
        way_out = self._way_out(fall[0]) if fall else []
        if not way_out:
            return []
        for step in way_out:
            self._use(step)
        return self._led_up_to(fall + way_out, max(length, len(way_out) + 2), exploring)

    def _way_out(self, fall: int) -> Walk:
        """The shortest from where a fall led to an ending. It keeps clear of where the fall began."""
        possible = self._possible
        start, seen = int(possible.next_states[fall]), {int(possible.states[fall])}
        if start in seen:
            return []
        seen.add(start)
        queue: deque[tuple[int, Walk]] = deque([(start, [])])
        while queue and len(seen) < _MOST_SEARCHED:
            state, way = queue.popleft()
            for step in filter(self._free.__getitem__, possible.out_of(state)):
                if possible.ends[step]:
                    return [*way, step]
                onward = int(possible.next_states[step])
                if onward not in seen and len(way) + 1 < _LONGEST_WAY_OUT:
                    seen.add(onward)
                    queue.append((onward, [*way, step]))
        return []
