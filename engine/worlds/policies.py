"""Policies that need no solving. A policy is its greedy actions, as states by actions."""

import numpy as np

from engine.arrays import Flags
from engine.errors import InputError
from engine.mdp.table import Mdp
from engine.worlds.world import World


def stated_policy(world: World, mdp: Mdp, name: str) -> Flags:
    """The greedy actions of the random policy or of one that the world keeps."""
    if name == "random":
        return mdp.available
    if name == "learned" and name not in world.policies:
        raise InputError("There is no learned policy yet. Run a control method first.")
    kept = world.policies.get(name)
    greedy = mdp.available if kept is None else kept[:, world.policy_columns] & mdp.available
    return np.where(greedy.any(axis=1, keepdims=True), greedy, mdp.available)
