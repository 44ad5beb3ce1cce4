"""Typed episodes on a world: which of its states and actions their words mean, and back to text."""

import re
from collections.abc import Sequence

from engine.checking import typed
from engine.checking.readings import AmbiguousEpisodesError
from engine.errors import InputError, excerpt, suggestion
from engine.mdp.table import Happened, Mdp
from engine.worlds.given import Episodes, Step
from engine.worlds.graph import ONLY_ACTION
from engine.worlds.grid import Grid
from engine.worlds.world import World, compile_world

_WAYS = {
    "up": ("u", "n", "north", "↑", "^"),
    "right": ("r", "e", "east", "→", ">"),
    "down": ("d", "s", "south", "↓", "v"),
    "left": ("l", "w", "west", "←", "<"),
    "up-right": ("ne", "northeast", "↗"),
    "down-right": ("se", "southeast", "↘"),
    "down-left": ("sw", "southwest", "↙"),
    "up-left": ("nw", "northwest", "↖"),
}
_MEANINGS = {word: way for way, words in _WAYS.items() for word in (way, *words)}


def _plain(word: str) -> str:
    return _MEANINGS.get(word.lower(), word.lower())


def _state_meant(world: World, word: str) -> int:
    if not isinstance(world, Grid) and word not in world.states:
        alike = [name for name in world.states if _as_word(name).lower() == word.lower()]
        word = alike[0] if len(alike) == 1 else word
    return world.state_named(word)


def _action_meant(world: World, state: int, word: str) -> int:
    names = world.action_names(state)
    alike = [name for name in names if name == word] or [
        name for name in names if _plain(_as_word(name)) == _plain(word)
    ]
    if len(alike) != 1:
        raise InputError(
            f"{world.state_name(state)} has no action {excerpt(word)}. {suggestion(word, names)}"
        )
    return names.index(alike[0])


def likeliest_action(mdp: Mdp, state: int, after: int | None) -> int | None:
    """The one that most often leads there or, for None, ends the episode. None if none does."""
    chances = []
    for action in range(mdp.action_counts[state]):
        pair = state * mdp.width + action
        ways = mdp.outcomes[mdp.offsets[pair] : mdp.offsets[pair + 1]]
        leads = (
            ways["happened"] & Happened.ENDED.value != 0
            if after is None
            else ways["landing"] == after
        )
        chances.append(ways["probability"][leads].sum())
    return chances.index(max(chances)) if any(chances) else None


def step_in(world: World, state: int, action: int, reward: float, after: int | None) -> Step:
    """A step into a cliff goes on from a start, and one into another state without actions ends."""
    mdp = compile_world(world)
    if after is not None and not mdp.live[after]:
        arrives = mdp.landings == after
        if (arrives & mdp.where(Happened.FELL)).any():
            after = int(mdp.starts[0])
        elif not arrives.any() and isinstance(world, Grid):
            raise InputError(f"No agent can be at {world.state_name(after)}.")
    ends = after is None or not mdp.live[after]
    next_state = None if after is None else world.key_of(after)
    return Step(
        world.key_of(state), world.action_names(state)[action], reward, next_state, bool(ends)
    )


def _placed(world: World, mdp: Mdp, step: typed.Step) -> Step:
    state = _state_meant(world, step.state)
    after = None if step.next_state is None else _state_meant(world, step.next_state)
    if not mdp.live[state]:
        raise InputError(f"No agent acts in {world.state_name(state)}.")
    if step.action == ONLY_ACTION and ONLY_ACTION not in world.action_names(state):
        action = likeliest_action(mdp, state, after) or 0
    else:
        action = _action_meant(world, state, step.action)
    placed = step_in(world, state, action, step.reward, after)
    if (
        step.next_action in (None, ONLY_ACTION)
        or placed.terminated
        or after is None
        or not mdp.live[after]
    ):
        return placed
    return placed._replace(
        next_action=world.action_names(after)[_action_meant(world, after, str(step.next_action))]
    )


def _joined(episodes: Sequence[Sequence[Step]]) -> list[list[Step]]:
    """An episode ends where the world ends it."""
    joined: list[list[Step]] = []
    for episode in episodes:
        joined.append([])
        for step in episode:
            if joined[-1] and joined[-1][-1].terminated:
                joined.append([])
            joined[-1].append(step)
    return joined


def episodes_on(world: World, text: str) -> Episodes:
    """By the one reading of the text that fits the world. Steps that could follow each other do."""
    mdp, found, errors = compile_world(world), dict[str, Episodes](), []
    for reading in typed.read_episodes(text, needs_actions=False):
        try:
            placed = [
                [_placed(world, mdp, step) for step in episode] for episode in reading.episodes
            ]
        except InputError as error:
            errors.append(error)
        else:
            found[reading.header] = Episodes.of(_joined(placed))
    if not found:
        raise errors[0]
    if (
        len({tuple(step[:4] for episode in each for step in episode) for each in found.values()})
        > 1
    ):
        raise AmbiguousEpisodesError.between(list(found))
    return min(found.values(), key=lambda episodes: episodes.count)


def _as_word(name: str) -> str:
    """A name that is not a pair of numbers cannot have separators in it."""
    return (
        name
        if re.fullmatch(r"[\[(]\d+, ?\d+[\])]", name)
        else re.sub(r"[\s,;|()\[\]#]+", "_", name)
    )


def text_of(world: World, episodes: Episodes) -> str:
    """As `episodes_on` reads it: a step a line or, if any has an A′ of its own, an episode a line."""

    def words(step: Step) -> list[str]:
        after = "end" if step.next_state is None else _as_word(world.key_name(step.next_state))
        return [
            _as_word(world.key_name(step.state)),
            _as_word(step.action),
            repr(step.reward).removesuffix(".0"),
            after,
        ]

    if any(episode[-1].next_action for episode in episodes):
        lines = ["s, a, r, …"]
        for episode in episodes:
            ending = [words(episode[-1])[-1], _as_word(episode[-1].next_action or "")]
            lines.append(
                ", ".join(
                    filter(None, [*(word for step in episode for word in words(step)[:3]), *ending])
                )
            )
    else:
        lines = ["s, a, r, s′"]
        for number, episode in enumerate(episodes, 1):
            lines += [f"Episode {number}", *(", ".join(words(step)) for step in episode)]
    return "\n".join(lines)
