"""The numbers that a worksheet starts from: its settings, and its table of estimates."""

import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats
from engine.methods.common.method import Method
from engine.methods.common.traces import TRACES
from engine.runs.inheriting import Inheritance, inheritance_from
from engine.runs.state import RunState
from engine.settings.options import Settings
from engine.tasks.inputs import blank_rows
from engine.tasks.task import Task
from engine.tasks.variants import variant_for

_ROUND_ALPHAS = 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 1.0
_SHIFTS = -3, -2, -1, 1, 2, 3
"""In units."""
_OWN_DIGITS = 4


class Estimate(NamedTuple):
    """A place in a starting table. For V, its action is 0."""

    table: int
    state: int
    action: int


def round_alpha(alpha: float) -> float:
    """A few hundredths, such as 0.02, are round already."""
    if alpha < _ROUND_ALPHAS[0] and alpha == round(alpha, 2):
        return alpha
    return min(_ROUND_ALPHAS, key=lambda each: abs(each - alpha))


def sheet_settings(task: Task, round_numbers: bool) -> Settings:
    """A sheet has no past for a schedule to go by, unless its episodes are given."""
    settings, method = task.settings, task.settings.algorithm
    settings = settings.but(epsilon_schedule="constant")
    # With traces, a schedule would give each estimate of one update a step size of its own.
    if task.given is None or TRACES in method.overlays:
        settings = settings.but(alpha_schedule="constant")
    return settings.but(alpha=round_alpha(settings.alpha)) if round_numbers else settings


def _power_below(size: float) -> float:
    return float(10.0 ** math.floor(math.log10(size)))


def _fields(method: Method) -> list[str]:
    return [table.field for table in method.estimates] or ["q" if method.learns_q else "v"]


def _rounded(values: Floats, step: Floats | float) -> Floats:
    """To multiples of a power of ten. Equal numbers come out as equal bits, so that ties hold."""
    return np.asarray(np.round(np.round(values / step) * step, 12))


class StartingTable:
    """Estimates to begin with, as tables by states by actions. At first they are the run's own."""

    def __init__(self, run_state: RunState) -> None:
        self._task = task = run_state.task
        self._rows = blank_rows(variant_for(run_state.method, run_state.world), task)
        # Given episodes are asked about from their beginning, wherever the run may be.
        rows = run_state.rows if task.given is None else self._rows
        each = [rows[field].reshape(len(rows), -1) for field in _fields(run_state.method)]
        self.values: Floats = np.stack(each)[..., : task.mdp.width].astype(float)
        self.unit = self._unit()
        """The power of ten that round estimates are multiples of."""

    def _unit(self) -> float:
        """1 where a step usually pays about that, and 0.1 where only a goal does."""
        mdp = self._task.mdp
        rewards = abs(mdp.outcomes["reward"]) + mdp.noises
        usual, largest = float(np.median(rewards)), float(rewards.max())
        unit = _power_below(usual) if usual >= 1 else _power_below(largest or 1) / 10
        size = float(np.median(abs(self.values[:, mdp.live])))
        return max(unit, _power_below(size) / 10) if size else unit

    def make_round(self) -> None:
        self.values = _rounded(self.values, self.unit)

    def round_long_numbers(self) -> None:
        """For a table that someone gave, whose 0.25 is to stay."""
        is_short = np.isclose(self.values, self.values.round(2), rtol=1e-12, atol=0)
        self.values = np.where(is_short, self.values, _rounded(self.values, self.unit))

    def cut_to_print(self) -> None:
        """To a few digits more than the unit has."""
        self.values = _rounded(self.values, self.unit / 10**_OWN_DIGITS)

    def shift_all(self, random: np.random.Generator) -> None:
        """By a few units each. An estimate does not take a sign that no reward has."""
        shifts = self.unit * random.choice((0, *_SHIFTS), self.values.shape)
        shifted, mdp = np.round(self.values + shifts, 12), self._task.mdp
        rewards = mdp.outcomes["reward"]
        if (rewards >= 0).all() and (self.values >= 0).all():
            shifted = abs(shifted)
        elif (rewards <= 0).all() and (self.values <= 0).all():
            shifted = -abs(shifted)
        self.values = shifted

    def shift(self, estimate: Estimate, random: np.random.Generator) -> None:
        """By a few units, and away from 0 if it would cross that."""
        old, shift = self.values[estimate], self.unit * random.choice(_SHIFTS)
        self.values[estimate] = round(old - shift if old * (old + shift) < 0 else old + shift, 12)

    @property
    def greedy(self) -> Flags:
        """States by actions: what the agent would do with it, unless it explored."""
        task, available = self._task, self._task.mdp.available
        if not task.settings.algorithm.learns_q:
            return available if task.policy is None else task.policy & available
        q = np.where(available, self.values.mean(axis=0), -np.inf)
        return np.asarray(available & (q == q.max(axis=1, keepdims=True)))

    def inheritance(self) -> Inheritance:
        """For a run to begin with."""
        rows, method, width = self._rows, self._task.settings.algorithm, self._task.mdp.width
        if not method.learns_q:
            rows["v"] = self.values[0, :, 0]
            return inheritance_from(rows, self._task)
        rows["q"][:, :width] = self.values.mean(axis=0)
        for field, values in zip(_fields(method), self.values, strict=True):
            rows[field][:, :width] = values
        return inheritance_from(rows, self._task)
