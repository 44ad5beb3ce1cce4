"""Each method's pseudocode, and the lines that one tick goes through."""

from enum import Enum, auto
from typing import NamedTuple

from engine.core.records import NO_ACTION, Record, Tick
from engine.explain.equations import symbols
from engine.notation.symbols import BRIEF
from engine.runs.state import RunState
from engine.settings.methods import Driver, Method
from engine.settings.options import Settings


class Phase(Enum):
    """A part of a step, which has a line of the pseudocode."""

    CHOOSE = auto()
    ACT = auto()
    CHOOSE_NEXT = auto()
    UPDATE = auto()
    IMPROVE = auto()


class CodeLine(NamedTuple):
    """A line of pseudocode, and how far it is indented."""

    depth: int
    text: str
    phase: Phase | None = None


def _moving(method: Method) -> list[CodeLine]:
    how = "ε-greedily from Q" if method.learns_q else "by the policy"
    how = "ε-greedily from Q_{1} + Q_{2}" if method.double else how
    choose, act = f"choose A {how}", CodeLine(2, "take A; see R and S′", Phase.ACT)
    loop = CodeLine(1, "until S is terminal:")
    if method.chooses_first:
        ahead = CodeLine(2, f"choose A′ {how}", Phase.CHOOSE_NEXT)
        return [CodeLine(1, choose, Phase.CHOOSE), loop, act, ahead]
    return [loop, CodeLine(2, choose, Phase.CHOOSE), act]


def pseudocode(settings: Settings) -> list[CodeLine]:
    method = settings.algorithm
    *target, rule = ("".join(piece.text for piece in line) for line in symbols(settings, BRIEF))
    update = CodeLine(2, rule, Phase.UPDATE)
    if method.sweeps:
        sweep = [CodeLine(1, "for each state S:"), update]
        each = "for each sweep k" if settings.sweep == "synchronous" else "for each sweep"
        if not method.improves:
            return [CodeLine(0, f"{each}, until V stops changing:"), *sweep]
        improve = CodeLine(2, "make π(S) greedy about V", Phase.IMPROVE)
        evaluate = CodeLine(1, f"{each} of a few, for each state S:")
        return [CodeLine(0, "until π stops changing:"), evaluate, update, sweep[0], improve]
    begin = CodeLine(0, "for each episode, from a start S:")
    onward = CodeLine(2, "S ← S′; A ← A′" if method.chooses_first else "S ← S′")
    if method.driver is Driver.ROLLOUT:
        simulate = CodeLine(2, f"for each a, simulate random play: {rule}", Phase.UPDATE)
        loop, _, act = _moving(method)
        return [begin, loop, simulate, CodeLine(2, "choose the best A", Phase.CHOOSE), act, onward]
    if method.driver is Driver.ONLINE:
        coin = [CodeLine(2, "by a coin's flip, swap the roles of 1 and 2")] * method.double
        return [begin, *_moving(method), *coin, update, onward]
    if method.driver is Driver.BATCH:
        solve = CodeLine(1, f"over all episodes, solve {rule}", Phase.UPDATE)
        return [begin, *_moving(method), onward, solve]
    each = "first visit" if method.first_visit else "step"
    targets = CodeLine(
        1, f"work back: {target[0]}" if target else "take all targets from the old estimates"
    )
    return [
        begin,
        *_moving(method),
        onward,
        targets,
        CodeLine(1, f"for each {each}, in order:"),
        update,
    ]


def phases_of(run_state: RunState, record: Record) -> list[Phase]:
    if record.kind == Tick.ESCAPE:
        return []
    if record.kind == Tick.IMPROVE:
        return [Phase.IMPROVE]
    if record.kind not in (Tick.LEARN, Tick.MOVE):
        return [Phase.UPDATE]
    opens = len(run_state.trail) == 1
    return [
        *[Phase.CHOOSE] * (opens or not run_state.method.chooses_first),
        Phase.ACT,
        *[Phase.CHOOSE_NEXT] * bool(record.next_action != NO_ACTION),
        *[Phase.UPDATE] * bool(record.kind == Tick.LEARN),
    ]
