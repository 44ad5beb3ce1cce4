"""The values of the Markov model that a batch of transitions implies.

This is Gaussian elimination on sparse rows, in the form that never subtracts: a pivot is the sum of
the ways out of a state. So it keeps its digits where episodes are very long, and a pivot of exactly
0 shows that the data never leave a set of states, which then keep the values they had.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.core.records import NO_STATE
from engine.jit.marks import allocating


class Counted(NamedTuple):
    """What has followed each state, as linked lists. Item 0 is in none, and ends each."""

    first: Integers
    """By state, as is the next."""
    reward_sums: Floats
    next_states: Integers
    """By item, as are the next two."""
    counts: Integers
    links: Integers


@allocating
def _visited_in_order(first: Integers, starts: Integers) -> Integers:
    """Starts come last: falls lead to them from anywhere, which would fill every row."""
    visited = first > 0
    is_start = np.zeros(len(visited), np.bool_)
    is_start[starts] = True
    return np.concatenate((np.flatnonzero(visited & ~is_start), np.flatnonzero(visited & is_start)))


@allocating
def solve_counts(counted: Counted, starts: Integers, gamma: float, values: Floats) -> None:
    """Write into `values` the V with n(s) V(s) = Σ R + γ Σ n(s, s') V(s') for each visited s."""
    states = _visited_in_order(counted.first, starts)
    size = len(states)
    rank = np.full(len(values), -1, np.int64)
    rank[states] = np.arange(size)
    # Once eliminated, row i reads V_i = known_i + Σ weights V_j, over later j alone.
    known, leak, work = np.zeros(size), np.zeros(size), np.zeros(size)
    first = np.zeros(size + 1, np.int64)
    columns, weights = np.empty(size, np.uint32), np.empty(size)
    for i in range(size):
        known[i] = counted.reward_sums[states[i]]
        low = high = i
        item = counted.first[states[i]]
        while item:
            after, count, item = (
                counted.next_states[item],
                counted.counts[item],
                counted.links[item],
            )
            onward = 0.0 if after == NO_STATE else gamma * count
            leak[i] += count - onward
            if onward and rank[after] < 0:
                known[i] += onward * values[after]
                leak[i] += onward
            elif onward:
                work[rank[after]] += onward
                low, high = min(low, rank[after]), max(high, rank[after])
        for k in range(low, i):
            share, work[k] = work[k], 0.0
            if share:
                known[i] += share * known[k]
                leak[i] += share * leak[k]
                for entry in range(first[k], first[k + 1]):
                    work[columns[entry]] += share * weights[entry]
                if first[k + 1] > first[k]:
                    high = max(high, columns[first[k + 1] - 1])
        work[i] = 0.0
        pivot = leak[i] + work[i + 1 : high + 1].sum()
        known[i], leak[i] = (
            (known[i] / pivot, leak[i] / pivot) if pivot else (values[states[i]], 1.0)
        )
        used = first[i]
        if used + high - i > len(columns):
            columns, weights = (
                np.concatenate((columns, columns)),
                np.concatenate((weights, weights)),
            )
        for j in range(i + 1, high + 1):
            if work[j]:
                columns[used], weights[used], work[j] = j, work[j] / pivot, 0.0
                used += 1
        first[i + 1] = used
    for i in range(size - 1, -1, -1):
        for entry in range(first[i], first[i + 1]):
            known[i] += weights[entry] * known[columns[entry]]
        values[states[i]] = known[i]
