"""The numbers that can be laid over a world."""

from enum import Enum
from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats
from engine.exact.solution import best_actions
from engine.exact.truth import Truth
from engine.runs.moment import Tables
from engine.settings.methods import Driver


class Layer(Enum):
    ESTIMATE = "Estimates"
    TRUE = "True values"
    ERROR = "Error"
    VISITS = "Visits"
    FIRST = "First table, Q1"
    SECOND = "Second table, Q2"


class Overlay(NamedTuple):
    layer: Layer
    title: str
    values: Floats
    """By state."""
    known: Flags
    """The states whose value says something."""
    by_action: Floats | None
    """The same quantity for each action, where there is one."""
    q: Floats
    """What the arrows show, as are the next two."""
    greedy: Flags
    tried: Flags
    remark: str = ""


def overlay_of(tables: Tables, truth: Truth | None, layer: Layer) -> Overlay:
    """The estimates stand in for a layer that cannot be had."""
    mdp, method = tables.mdp, tables.method
    name = "max Q" if method.learns_q else "V"
    remark = "Arrows over V look one step ahead, which needs the model." * tables.looks_ahead
    known = np.asarray(tables.tried.any(axis=1))
    if method.driver is Driver.ROLLOUT:
        known = tables.updates[:, 0] > 0
    elif tables.settings.initial and "initial" in method.settings:
        known = mdp.live
    own = Overlay(
        Layer.ESTIMATE,
        name,
        tables.values,
        known,
        tables.q,
        tables.q,
        tables.greedy,
        tables.tried,
        remark,
    )
    if layer is Layer.VISITS:
        by_action = tables.updates.astype(float) if method.learns_q else None
        visits = tables.visits.astype(float)
        return own._replace(
            layer=layer,
            title="Visits",
            values=visits,
            known=mdp.live & (visits > 0),
            by_action=by_action,
        )
    if layer in (Layer.FIRST, Layer.SECOND) and method.double:
        table = int(layer is Layer.SECOND)
        q, tried = tables.twin(table), tables.rows["updates"][:, table, : mdp.width] > 0
        return Overlay(
            layer, f"max Q{table + 1}", q.max(axis=1), known, q, q, best_actions(mdp, q), tried
        )
    if truth is None or layer not in (Layer.TRUE, Layer.ERROR):
        return own
    solution, live = truth.solution, truth.solution.mdp.live & mdp.live
    if layer is Layer.TRUE:
        return Overlay(
            layer,
            f"True {name}",
            truth.values,
            live,
            solution.q,
            solution.q,
            solution.greedy,
            mdp.available,
            remark,
        )
    with np.errstate(invalid="ignore"):
        errors = tables.values - truth.values, tables.q - solution.q
    return own._replace(
        layer=layer, title="Error", values=errors[0], known=live, by_action=errors[1]
    )
