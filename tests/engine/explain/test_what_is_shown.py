"""What is shown of a method: its equation, pseudocode and backup diagram."""

import re
from textwrap import dedent

import pytest

from engine import METHODS, Run, Settings
from engine.core.records import NO_ACTION, Tick
from engine.explain.explanation import Explanation
from engine.notation.diagrams import Shape
from engine.notation.pseudocode import Phase
from engine.notation.symbols import NOTATIONS, Role
from tests.engine.explain.shown import DIAGRAMS, EQUATIONS, PSEUDOCODE
from tests.support import graph, pseudocode, symbols, written

SIGNS = {Shape.STATE: "○", Shape.ACTION: "●", Shape.TERMINAL: "□", Shape.MORE: "⋮"}
FORK = graph(
    ("A", "stop", None, 5),
    ("A", "go", "B", 0),
    ("B", "worse", None, 1),
    ("B", "better", None, 2),
    ("B", "worst", None, 0),
)
A, GO, WORSE = 0, 1, 0


def plain(text):
    """Without the marks around subscripts."""
    return re.sub(r"_\{([^{}]*)\}", r"\1", text)


def equation(settings, table=0):
    lines = symbols(settings, NOTATIONS["stuttgart"], table)
    return "; ".join(plain("".join(piece.text for piece in line)) for line in lines)


def outline(node):
    text = SIGNS[node.shape] if node.role else f"~{SIGNS[node.shape]}"
    if node.joined:
        text += f" {node.joined}"
    if node.children:
        text += f"({' '.join(map(outline, node.children))})"
    return text


def an_update_of_the_start(method):
    """Late in a run. If it is sampled, the agent went to B, and any A′ is the worse action."""
    settings = Settings(method=method, epsilon=0.9, alpha=0.5, simulations=9)
    if method == "prioritized-sweeping":  # It must not have run out of errors to queue.
        settings = settings.but(alpha=0.001)
    run = Run(FORK, settings)
    if not METHODS[method].sweeps:
        run.advance(episodes=200)
    for _ in range(500):
        run.advance(ticks=1)
        record = run.run_state.record
        if record.kind in (Tick.BACKUP, Tick.SIMULATE) and record.state == A:
            return Explanation(run.run_state)
        if record.kind == Tick.REFIT:
            return Explanation(run.run_state)
        went_on = (record.state, record.action) == (A, GO) and record.kind != Tick.MOVE
        if went_on and record.next_action in (NO_ACTION, WORSE):
            return Explanation(run.run_state)
    raise AssertionError("there was no such update")


@pytest.mark.parametrize("method", METHODS)
def test_the_equation(method):
    assert equation(Settings(method=method)) == EQUATIONS[method]


def test_the_equation_follows_the_table_and_the_kind_of_sweep():
    assert equation(Settings(method="double-q"), table=1) == (
        "Q2(St, At) ← Q2(St, At) + α [Rt+1 + γ Q1(St+1, argmaxa Q2(St+1, a)) − Q2(St, At)]"
    )
    assert equation(Settings(method="value-iteration", sweep="in-place")) == (
        "V(St) ← maxa Σs′,r p(s′, r|St, a) [r + γ V(s′)]"
    )


def test_each_term_has_the_role_that_gives_it_its_colour():
    (line,) = symbols(Settings(method="q-learning"), NOTATIONS["stuttgart"])
    assert [(plain(text), role) for text, role, _ in line if role is not Role.PLAIN] == [
        ("Q(St, At)", Role.NEW),
        ("Q(St, At)", Role.OLD),
        ("Rt+1", Role.REWARD),
        ("maxa Q(St+1, a)", Role.FUTURE),
        ("Q(St, At)", Role.OLD),
    ]


@pytest.mark.parametrize("method", METHODS)
def test_the_pseudocode(method):
    lines = pseudocode(Settings(method=method))
    written = ["  " * line.depth + plain(line.text) for line in lines]
    assert written == dedent(PSEUDOCODE[method]).strip().splitlines()


@pytest.mark.parametrize("method", METHODS)
def test_a_method_that_chooses_its_next_action_says_so(method):
    run = Run(FORK, Settings(method=method, simulations=2))
    run.advance(episodes=20)
    chose = bool((run.records["next_action"] != NO_ACTION).any())
    shows = any(line.phase is Phase.CHOOSE_NEXT for line in pseudocode(run.settings))
    assert chose == shows == METHODS[method].chooses_first


def test_a_step_goes_through_the_lines_that_it_carries_out():
    run = Run(FORK, Settings(method="sarsa", epsilon=1.0))
    while run.run_state.clock.ticks == 0 or run.run_state.record.action != GO:
        run.advance(ticks=1)
    text_of = {line.phase: line.text for line in pseudocode(run.run_state.settings)}
    assert [text_of[phase][:9] for phase in Explanation(run.run_state).phases] == [
        "choose A ",
        "take A; s",
        "choose A′",
        "Q(S, A) ←",
    ]
    run.advance(ticks=1)
    assert Explanation(run.run_state).phases == [Phase.ACT, Phase.UPDATE]


@pytest.mark.parametrize("method", METHODS)
def test_the_backup_diagram(method):
    drawn = outline(an_update_of_the_start(method).diagram)
    assert re.sub("Q[12]", "Q?", drawn) == DIAGRAMS[method]


def labels(node):
    own = " ".join(filter(None, [node.edge, node.name, *map(str, node.values)]))
    return [own, *(text for child in node.children for text in labels(child))]


def back_at_b(method, **settings):
    """With α = 1, after B's actions were each taken once, and then A's `go`."""
    run = Run(FORK, Settings(method=method, alpha=1, epsilon=0.3, **settings))
    for action in GO, 0, GO, 1, GO, 2, GO:
        run.drive(action)
    return Explanation(run.run_state)


def test_a_diagram_has_this_steps_states_actions_and_numbers():
    step = back_at_b("q-learning")
    assert labels(step.diagram) == [
        "A, go Q = 2",
        "reward 0 B",
        "worse Q = 1",
        "better Q = 2",
        "worst Q = 0",
    ]
    assert written(step)[:2] == ["max: max(1, 2, 0) = 2", "target: 0 + 1 × 2 = 2"]
    assert labels(back_at_b("td").diagram) == ["A V = 2", "go", "reward 0 B V = 0"]


def test_an_expectation_is_written_out_with_its_chances():
    step = back_at_b("expected-sarsa")
    assert labels(step.diagram)[2:] == [
        "π 0.1 worse Q = 1",
        "π 0.8 better Q = 2",
        "π 0.1 worst Q = 0",
    ]
    assert written(step)[0] == "mean: 0.1 × 1 + 0.8 × 2 + 0.1 × 0 = 1.7"


def test_in_double_q_one_table_picks_and_the_other_values():
    run = Run(FORK, Settings(method="double-q", epsilon=1.0, alpha=0.1))
    differing = 0
    for _ in range(100):
        run.advance(ticks=1)
        step = Explanation(run.run_state)
        if step.record.next_state == 1:
            own, other = (f"Q{n + 1}" for n in (step.record.table, 1 - step.record.table))
            picker, valuer = (step.before.rows[1][name.lower()][:3] for name in (own, other))
            (b,) = step.diagram.children
            (picked,) = (a for a, action in enumerate(b.children) if action.role)
            assert b.joined == f"{own} picks, {other} values"
            assert b.children[picked].values == ((own, picker.max()), (other, step.record.future))
            assert written(step)[0].endswith(f") = {b.children[picked].name}")
            differing += valuer.argmax() != picked
    assert differing > 3


@pytest.mark.parametrize(
    ("method", "line"),
    [
        ("value-iteration", "max: max(5, 2) = 5"),
        ("policy-evaluation", "mean: 0.5 × 5 + 0.5 × 1 = 3"),
    ],
)
def test_a_backup_writes_out_how_the_actions_are_combined(method, line):
    run = Run(FORK, Settings(method=method, policy="random"))
    run.advance(ticks=3)
    step = Explanation(run.run_state)
    assert (written(step)[-2], labels(step.diagram)[1].endswith("stop q = 5")) == (line, True)


def test_a_wide_diagram_keeps_the_branch_that_was_used():
    world = graph(("A", "go", "B", 0), *(("B", f"a{n}", None, n) for n in range(14)))
    run = Run(world, Settings(alpha=1))
    for action in 0, 13, 0:
        run.drive(action)
    *_, used, others = Explanation(run.run_state).diagram.children[0].children
    assert (used.name, used.role, others.shape) == ("a13", Role.FUTURE, Shape.MORE)
