"""What a learned model says of the world, and where that is no longer so."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Integers, Records
from engine.mdp.table import Happened, Mdp
from engine.methods.common.learned import Learned, Names
from engine.methods.common.model import outcomes_of
from engine.wording import listed, signed


class Beliefs(NamedTuple):
    """Both are states by actions."""

    leads_to: Integers
    """The state that the model expects most often, or -1 for an action that it does not know."""
    wrong: Flags
    """It expects something that the world no longer does."""


def _can_happen(mdp: Mdp, seen: Records, rewards: str) -> Flags:
    """Each outcome that was seen is held against all those of its pair. `rewards` names a field."""
    pairs = seen["state"].astype(np.int64) * mdp.width + seen["action"]
    first = mdp.offsets[pairs].astype(np.int64)
    counts = mdp.offsets[pairs + 1] - first
    whose = np.repeat(np.arange(len(seen)), counts)
    true = np.arange(len(whose)) + (first - counts.cumsum() + counts)[whose]
    after = seen["next_state"][whose]
    arrives = np.where(
        mdp.where(Happened.FELL)[true], np.isin(after, mdp.starts), after == mdp.landings[true]
    )
    alike = arrives & (mdp.where(Happened.ENDED)[true] == seen["terminated"][whose])
    whose, true = whose[alike], true[alike]
    paid, reward = mdp.effects["reward"][true], seen[rewards][whose]
    slack = np.where(mdp.noises[true] > 0, np.inf, 1e-9 * abs(paid))
    # A mean reward may lie between those of several outcomes with the same next state.
    some_as_high = np.bincount(whose, paid + slack >= reward, len(seen)) > 0
    return np.asarray(some_as_high & (np.bincount(whose, paid - slack <= reward, len(seen)) > 0))


def _reward_field(learned: Learned) -> str:
    return "mean_reward" if learned.settings.model == "counts" else "reward"


def beliefs_of(learned: Learned) -> Beliefs:
    assert learned.entries is not None
    shape, latest = learned.mdp.available.shape, learned.by_action("latest").astype(int)
    used = (
        np.arange(1, len(learned.entries))
        if learned.settings.model == "counts"
        else latest[latest > 0]
    )
    seen = learned.entries.take(used[np.argsort(learned.entries["count"][used], kind="stable")])
    beliefs = Beliefs(np.full(shape, -1), np.zeros(shape, bool))
    beliefs.leads_to[seen["state"], seen["action"]] = seen["next_state"]
    impossible = seen[~_can_happen(learned.mdp, seen, _reward_field(learned))]
    beliefs.wrong[impossible["state"], impossible["action"]] = True
    return beliefs


def belief_text(learned: Learned, names: Names, state: int, action: int) -> str:
    """Where the model has an action lead, and what it pays."""
    assert learned.entries is not None
    each = list(outcomes_of(learned.rows, learned.entries, state, action))
    each = (
        sorted(each, key=lambda seen: -seen.count)
        if learned.settings.model == "counts"
        else each[:1]
    )
    tries = sum(seen.count for seen in each)
    texts = (
        ("the end" if seen.terminated else names.state_name(int(seen.next_state)))
        + (f" {signed(100 * seen.count / tries, 3)}%" if len(each) > 1 else "")
        + f" for {signed(getattr(seen, _reward_field(learned)), 3)}"
        for seen in each
    )
    return listed(texts, most=3) or "unknown"
