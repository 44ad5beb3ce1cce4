"""Settings in a few words, for legends, captions and reports."""

import re
from collections.abc import Sequence

from engine.settings.options import SETTINGS, Settings
from engine.wording import number

SYMBOLS = {name: about.symbol for name, about in SETTINGS.items() if about.symbol}
_ALWAYS = {"seed", *(name for name, about in SETTINGS.items() if about.in_view)}
_ACROSS_METHODS = ("alpha", "epsilon", "gamma", "exploring_starts")


def setting_text(settings: Settings, name: str, symbols: bool = True) -> str:
    value = getattr(settings, name)
    title = SYMBOLS[name] if symbols and name in SYMBOLS else name.replace("_", " ")
    if name == "alpha_schedule" and value == "settling":
        return f"{'α' if symbols else 'alpha'} settling after {settings.alpha_hold} episodes"
    if wording := SETTINGS[name].wording:
        return wording(value)
    if isinstance(value, bool):
        return title if value else f"no {title}"
    return f"{title} = {number(value, 8).replace(',', '') if isinstance(value, float) else value}"


def worth_naming(differing: Sequence[str], world_differs: bool = False) -> list[str]:
    """`alpha_hold` follows from the world and the other settings, so it is named only by itself."""
    if world_differs or len(differing) > 1:
        return [name for name in differing if name != "alpha_hold"]
    return list(differing)


def relabelled(label: str, old: Settings, new: Settings, name: str) -> str:
    """A user's label after one setting changed. Where it states that setting, it follows."""
    if name == "method":
        was, now = old.algorithm.title, new.algorithm.title
    else:
        was, now = setting_text(old, name), setting_text(new, name)
    return re.sub(rf"{re.escape(was)}(?!\.?\d)", lambda _: now, label)


def settings_line(settings: Settings, without: str = "", symbols: bool = True) -> str:
    """The main settings, the seed, and any other that is not at its default."""
    usual = Settings()
    names = [
        name
        for name in settings.in_effect
        if name not in ("method", "episodes", "alpha_hold", without)
        and (name in _ALWAYS or getattr(settings, name) != getattr(usual, name))
    ]
    return ", ".join(setting_text(settings, name, symbols) for name in names)


def labels_for(each: Sequence[Settings], symbols: bool = True) -> list[str]:
    """For each of some resolved settings, its method and whatever tells it from the others."""

    def differs(own: Settings, name: str) -> bool:
        """Other methods have their own defaults, so only a few settings are held against theirs."""
        rivals = [
            other
            for other in each
            if other.method == own.method or (name in _ACROSS_METHODS and name in other.in_effect)
        ]
        value = getattr(own, name)
        return value is not None and any(getattr(other, name) != value for other in rivals)

    def label(own: Settings) -> str:
        names = worth_naming([name for name in own.in_effect if differs(own, name)])
        parts = [setting_text(own, name, symbols) for name in names]
        return ", ".join([own.algorithm.title, *parts])

    return [label(settings) for settings in each]
