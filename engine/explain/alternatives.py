"""What the other one-step methods would have aimed at, on the same move and table."""

from functools import lru_cache
from typing import NamedTuple

from engine.core.records import NO_ACTION, NO_STATE, Move, Record, Tick
from engine.files.schema import world_from
from engine.methods import METHODS
from engine.methods.common.method import Method
from engine.runs.state import RunState
from engine.settings.options import Settings
from engine.tasks.learner import Learner
from engine.worlds.world import World

_HERE, _THERE = 0, 1
_MOST_NEXT_ACTIONS = 10


class Alternative(NamedTuple):
    """The target that another method would have on the same step."""

    method: Method
    targets: dict[str, float]
    """One target under "", or one for each A' where the method needs one and none was chosen."""


def has_alternatives(method: Method) -> bool:
    """Whether the other methods differ from this one in their target alone."""
    return method.one_step and method.learns_q


@lru_cache(maxsize=8)
def _two_states(next_actions: int) -> World:
    onward = [{"from": "there", "action": str(a)} for a in range(next_actions)]
    return world_from({"start": "here", "transitions": [{"from": "here", "action": "go"}, *onward]})


def _learner(method: Method, record: Record, ahead: list[float]) -> Learner:
    """One that knows S′ as the run does."""
    settings = Settings(method=method.name, gamma=record.gamma, epsilon=record.target_epsilon)
    if record.target_temperature:
        settings = settings.but(exploration="softmax", temperature=record.target_temperature)
    learner = Learner(_two_states(len(ahead)), settings)
    learner.set_estimates(_THERE, ahead)
    return learner


def alternatives(before: RunState, record: Record) -> list[Alternative]:
    """Those of its family. Each is found by having the method itself learn from the move."""
    if record.kind not in (Tick.LEARN, Tick.UPDATE):
        return []
    methods = [m for m in METHODS.values() if m.one_step and m.family is before.method.family]
    if record.next_state == NO_STATE:
        return [Alternative(method, {"": float(record.reward)}) for method in methods]
    names = before.world.action_names(int(record.next_state))
    ahead = before.raw_estimates[record.next_state, : len(names)].tolist()
    move = Move(_HERE, 0, record.reward, _THERE, False)

    def targets(method: Method) -> dict[str, float]:
        if method is before.method:
            return {"": float(record.target)}
        next_actions = {"": int(record.next_action)}
        if method.chooses_first and record.next_action == NO_ACTION:
            next_actions = {name: a for a, name in enumerate(names[:_MOST_NEXT_ACTIONS])}
        learner = _learner(method, record, ahead)
        return {name: float(learner.learn(move, a).target) for name, a in next_actions.items()}

    return [Alternative(method, targets(method)) for method in methods]
