"""An update as an equation: first in symbols, then with the recorded numbers."""

from typing import NamedTuple

from engine.arrays import Floats
from engine.core.records import NO_STATE, Record
from engine.notation.symbols import Notation, Piece, Role, Rounding
from engine.runs.state import RunState, ValueTables
from engine.settings.methods import Driver, Method
from engine.settings.options import Settings
from engine.wording import signed, with_margin

Line = list[Piece]
_MOST_TERMS = 3


class Sum(NamedTuple):
    """One line of arithmetic. Its last piece is the result."""

    name: str
    role: Role
    pieces: Line


def _estimate(method: Method, notation: Notation, table: int, hat: str = "") -> str:
    index = "_{$own}" if method.double and not hat else ""
    return notation.spell(f"Q{hat}{index}($s, $a)" if method.learns_q else f"V{hat}($s)", table)


def symbols(settings: Settings, notation: Notation, table: int = 0) -> list[Line]:
    """The update of the settings' method."""
    method = settings.algorithm

    def piece(template: str, role: Role = Role.PLAIN) -> Piece:
        return Piece(notation.spell(template, table), role)

    own, assigns = _estimate(method, notation, table), Piece(f" {notation.assigns} ")
    new, old, reward = Piece(own, Role.NEW), Piece(own, Role.OLD), piece("$r", Role.REWARD)
    if method.sweeps:
        future = piece("V(s′)", Role.FUTURE)
        if settings.sweep == "synchronous":
            new, future = piece("V_{k+1}($s)", Role.NEW), piece("V_{k}(s′)", Role.FUTURE)
        onward = [piece("r", Role.REWARD), Piece(" + γ "), future, Piece("]")]
        return [[new, assigns, piece(f"{method.future} Σ_{{s′,r}} p(s′, r|$s, a) ["), *onward]]
    if method.driver is Driver.ROLLOUT:
        return [[piece("Q($s, a)", Role.NEW), assigns, piece("(1/n) Σ_{k} G_{k}", Role.TARGET)]]
    target = [reward, Piece(" + γ "), piece(method.future, Role.FUTURE)]
    if method.driver is Driver.BATCH:
        return [[Piece("Σ_{visits} ["), *target, Piece(" − "), new, Piece("] = 0")]]
    step = Piece(" + (1/n) [" if method.averages else " + α [")
    if not (notation.names_target or method.future == "$g2"):
        return [[new, assigns, old, step, *target, Piece(" − "), old, Piece("]")]]
    hatted = _estimate(method, notation, table, "\N{COMBINING CIRCUMFLEX ACCENT}")
    named = Piece(hatted, Role.TARGET) if notation.names_target else piece("$g", Role.TARGET)
    return [
        [named, Piece(" = "), *target],
        [new, assigns, old, step, named, Piece(" − "), old, Piece("]")],
    ]


def update_sums(record: Record, method: Method) -> list[Sum]:
    r, error = record, record.target - record.old
    f = Rounding((r.reward, r.future, r.target, r.old, r.new))
    gamma, alpha = (
        Piece(signed(value, 5), Role.PLAIN, float(value)) for value in (r.gamma, r.alpha)
    )
    plus, times = Piece(" + "), Piece(" × ")
    target = [
        f.piece(r.reward, Role.REWARD),
        plus,
        gamma,
        times,
        f.piece(r.future, Role.FUTURE, True),
    ]
    gap = [f.piece(r.target, Role.TARGET), Piece(" − "), f.piece(r.old, Role.OLD, True)]
    new = [f.piece(r.old, Role.OLD), plus, alpha, times, f.piece(error, Role.ERROR, True)]
    returns = method.future == "$g2"
    return [
        Sum(
            "return" if returns else "target",
            Role.TARGET,
            [*target, f.equals(r.reward, r.future, r.target), f.piece(r.target, Role.TARGET)],
        ),
        Sum(
            "error" if returns else "TD error",
            Role.ERROR,
            [*gap, f.equals(r.target, r.old), f.piece(error, Role.ERROR)],
        ),
        Sum("new value", Role.NEW, [*new, f.equals(r.old, error, r.new), f.piece(r.new, Role.NEW)]),
    ]


def update_remark(record: Record, method: Method) -> str:
    if record.next_state == NO_STATE:
        return "The episode ended here, and a terminal state is worth 0."
    if record.truncated and method.future == "$g2":
        return "The episode was cut short, so this return is completed with an estimate."
    if record.truncated and not method.waits:
        return "The step limit cut the episode here. That is not an end, so the target bootstraps."
    if method.waits and method.future != "$g2":
        return "The bootstrap term is the estimate as it stood before this episode's updates."
    return ""


def change_sum(record: Record, name: str = "new value") -> Sum:
    f = Rounding((record.old, record.new))
    pieces = [f.piece(record.old, Role.OLD), Piece(" → "), f.piece(record.new, Role.NEW)]
    return Sum(name, Role.NEW, pieces)


def backup_sums(
    run_state: RunState, before: ValueTables, record: Record, chances: Floats | None
) -> list[Sum]:
    """Each action's value, as the loop found it, with the terms that it added up."""
    state, values = int(record.state), run_state.backed_up[record.state]
    names = run_state.world.action_names(state)
    f, sums = Rounding(values[: len(names)]), []
    for action, name in enumerate(names):
        branches, terms = run_state.mdp.branches(state, action), list[Piece]()
        for branch in branches if len(branches) <= _MOST_TERMS else ():
            future = 0.0 if branch.ends else before.read_by_backups[branch.next_state]
            term = [f.piece(branch.reward, Role.REWARD), Piece(f" + {signed(record.gamma)} × ")]
            term.append(f.piece(future, Role.FUTURE, True))
            if len(branches) > 1:
                term = [
                    Piece(f"{' + ' * bool(terms)}{signed(branch.probability, 3)} ["),
                    *term,
                    Piece("]"),
                ]
            terms += term
        name += "" if chances is None else f", π {signed(chances[action], 3)}"
        terms = terms or [Piece(f"Σ over {len(branches)} outcomes")]
        sums.append(
            Sum(
                name,
                Role.PLAIN,
                [*terms, f.equals(values[action]), f.piece(values[action], Role.TARGET)],
            )
        )
    return sums


def rollout_sums(run_state: RunState, state: int, simulated: int) -> list[Sum]:
    """The mean simulated return of each action so far, and its standard error."""
    rows = zip(
        run_state.world.action_names(state),
        run_state.q[state],
        run_state.standard_errors[state],
        strict=False,
    )
    return [
        Sum(
            name,
            Role.PLAIN,
            [Piece(with_margin(mean, error).replace("-", "−"), Role.TARGET, float(mean))],
        )
        if action < simulated
        else Sum(name, Role.PLAIN, [Piece("not yet simulated")])
        for action, (name, mean, error) in enumerate(rows)
    ]
