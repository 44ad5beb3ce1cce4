"""Where an action leads, in words."""

from collections import defaultdict

from engine.mdp.table import Happened, Mdp
from engine.methods.common.learned import Names
from engine.wording import signed

_MOST_LANDINGS = 4


def leads_to(mdp: Mdp, names: Names, state: int, action: int) -> str:
    chances: dict[str, float] = defaultdict(float)
    pair = state * mdp.width + action
    for outcome in mdp.outcomes[mdp.offsets[pair] : mdp.offsets[pair + 1]]:
        place = names.state_name(int(outcome.landing))
        if outcome.happened & Happened.FELL.value:
            place = "a fall"
        elif outcome.happened & Happened.ENDED.value:
            place = "the end" if outcome.landing == state else f"{place}, the end"
        chances[place] += outcome.probability
    ranked = sorted(chances.items(), key=lambda item: -item[1])
    shown = [f"{place} {signed(100 * chance, 3)}%" for place, chance in ranked[:_MOST_LANDINGS]]
    if len(ranked) > len(shown):
        shown.append(f"{len(ranked) - len(shown)} more")
    return "; ".join(shown)
