"""What theory promises for the chosen schedules, in sentences."""

from engine.settings.options import Settings


def _step_size(settings: Settings) -> tuple[bool, str]:
    if settings.alpha_schedule == "constant":
        return (
            False,
            "A constant α does not meet the stochastic-approximation conditions: Σα² is infinite.",
        )
    return True, "The step size meets the stochastic-approximation conditions: Σα = ∞ and Σα² < ∞."


def _exploration(settings: Settings) -> tuple[bool, str]:
    if settings.is_softmax:
        return False, "A constant temperature is not GLIE: it never becomes greedy."
    shrinks = settings.epsilon_schedule != "constant" or not settings.epsilon
    if not shrinks:
        return False, "A constant ε is not GLIE: it explores for ever, but never becomes greedy."
    if settings.exploring_starts:
        return True, "This is GLIE: exploring starts try everything for ever, and ε goes to 0."
    if not settings.epsilon:
        return False, "ε = 0 is not GLIE: it is greedy, but need not try every action."
    if settings.epsilon_schedule == "visits":
        return True, "ε by visit count is GLIE: it goes to 0, yet tries every action for ever."
    return (
        False,
        "ε decaying by episode is not sure to be GLIE: remote states may stop being explored.",
    )


def convergence_notes(settings: Settings) -> list[str]:
    names = settings.algorithm.settings
    checks = {"alpha_schedule": _step_size, "epsilon_schedule": _exploration}
    verdicts = [check(settings) for name, check in checks.items() if name in names]
    notes = [sentence for _, sentence in verdicts]
    if any(met for met, _ in verdicts):
        notes.append(
            "Such conditions promise something in the limit only, not after any number of episodes."
        )
    return notes
