import numpy as np
import pytest
from hypothesis import given, strategies as st

from engine import METHODS, Change, Run, Settings, load_world
from engine.core.records import NO_STATE, TOWARDS_A_TARGET, Tick, Why
from engine.explain.cells import state_facts
from engine.explain.events import what_happened
from engine.explain.explanation import Explanation
from engine.export.frames import episode_frames
from engine.notation.symbols import NOTATIONS, Role
from engine.tasks.preparing import truth_for
from tests.support import DOWN, RIGHT, UP, UP_RIGHT, grid, pseudocode, symbols

WORLD = grid(
    "..A./.#C./S..G", slip=0.2, gusts=True, wind=". ^1 . .", cells={"A": {"reward": -2, "noise": 1}}
)


def text(pieces):
    return "".join(piece.text for piece in pieces)


def shown(piece):
    return float(piece.text.strip("()").replace("−", "-").replace(",", ""))


def worked(pieces):
    """What a reader makes of a sum of products."""
    terms = text(pieces).replace("−", "-").split(" + ")
    return sum(np.prod([float(part.strip("()")) for part in term.split(" × ")]) for term in terms)


def walk(run, ticks):
    for _ in range(ticks):
        before = run.run_state
        run.advance(ticks=1)
        yield before, Explanation(run.run_state)


@pytest.mark.parametrize("method", METHODS)
@given(seed=st.integers(0, 2))
def test_the_numbers_on_show_are_the_recorded_ones_and_add_up(method, seed):
    run = Run(
        WORLD, Settings(method=method, seed=seed, gamma=0.9, max_steps=12, simulations=3, horizon=5)
    )
    lines = {line.phase for line in pseudocode(Settings(method=method))}
    for before, step in walk(run, 90):
        record = step.record
        assert step.heading
        assert step.diagram.children
        assert set(step.phases) <= lines
        assert all(text(line) for notation in NOTATIONS.values() for line in step.symbols(notation))
        assert (step.before.estimates == before.estimates).all()
        if record.kind in TOWARDS_A_TARGET:
            (*terms, future, target), (_, old, error), (_, *factors, _, new) = (
                [piece for piece in line.pieces if piece.value is not None] for line in step.sums
            )
            assert [p.value for p in (future, target, old, new)] == [
                record.future,
                record.target,
                record.old,
                record.new,
            ]
            rewards = [p for p in terms if p.role is Role.REWARD]
            assert len(rewards) > 1 or rewards[0].value == record.reward
            last_digit = 1e-3 * max(abs(shown(p)) for p in (*rewards, future, target, old, new))
            assert worked(step.sums[0].pieces[:-2]) == pytest.approx(
                shown(target), abs=len(rewards) * last_digit / 5
            )
            assert shown(target) - shown(old) == pytest.approx(shown(error), abs=last_digit / 5)
            assert shown(old) + np.prod([*map(shown, factors), shown(error)]) == pytest.approx(
                shown(new), abs=last_digit / 5
            )
        elif record.kind == Tick.BACKUP:
            values = [line.pieces[-1].value for line in step.sums[:-1]]
            read = run.task.mdp.look_ahead(step.before.rows["previous"], 0.9)
            assert values == pytest.approx(read[record.state])
            chances = step.working.chances()
            assert record.new == pytest.approx(
                max(values) if chances is None else np.dot(chances, values)
            )


@pytest.mark.parametrize("method", ["sarsa", "q-learning", "double-q", "td", "mc-control"])
def test_the_probabilities_are_those_that_held_when_the_action_was_chosen(method):
    run = Run(
        grid("S./.G"), Settings(method=method, epsilon=0.2, max_steps=6, exploring_starts=False)
    )
    for _, step in walk(run, 400):
        if step.moved:
            (taken,) = (option for option in step.choice.options if option.taken)
            assert sum(option.chance for option in step.choice.options) == pytest.approx(1)
            assert step.record.why == Why.EXPLORED or taken.chance > 0.2
            assert ("Exploration" in step.choice.sentence) == (step.record.why == Why.EXPLORED)


def test_either_decks_notation():
    def written(name):
        return [text(line) for line in symbols(Settings(method="td"), NOTATIONS[name])]

    assert written("stuttgart") == ["V(S_{t}) ← V(S_{t}) + α [R_{t+1} + γ V(S_{t+1}) − V(S_{t})]"]
    assert written("illinois") == [
        "V̂(s_{i}) = r_{i} + γ V(s_{i+1})",
        "V(s_{i}) = V(s_{i}) + α [V̂(s_{i}) − V(s_{i})]",
    ]


def test_the_pseudocode_follows_the_notation():
    lines = [line.text for line in pseudocode(Settings(method="sarsa"))]
    assert [NOTATIONS["stuttgart"].in_code(line) for line in lines] == lines
    assert [NOTATIONS["illinois"].in_code(line) for line in lines[3:]] == [
        "take a_{i}; see r_{i} and s_{i+1}",
        "choose a_{i+1} ε-greedily from Q",
        "Q(s_{i}, a_{i}) = Q(s_{i}, a_{i}) + α [r_{i} + γ Q(s_{i+1}, a_{i+1}) − Q(s_{i}, a_{i})]",
        "i = i + 1",
    ]


@pytest.mark.parametrize(
    ("world", "action", "words"),
    [
        (grid("S.G"), RIGHT, "as intended, to [0, 1]"),
        (grid("S.G"), UP, "bumped"),
        (grid("SCG"), RIGHT, "fell off the cliff at [0, 1] and was put back at [0, 0]"),
        (grid("S...G", wind=">2 . . . ."), DOWN, "The wind pushed it 2 right. It landed at [0, 2]"),
        (grid("../S./..", slip=1), RIGHT, "slipped"),
        (grid("SH"), RIGHT, "a hole"),
        (grid("S.G", moves="king"), UP_RIGHT, "slid along"),
    ],
)
def test_why_this_landing(world, action, words):
    run = Run(world)
    run.drive(action)
    assert words in Explanation(run.run_state).landing


@pytest.mark.parametrize(
    ("rows", "action", "words", "sentence"),
    [
        ("../../S.", RIGHT, "blown 2 up", "The wind pushed it 2 up. It landed at [0, 1]."),
        ("../S./..", RIGHT, "blown 1 up", "blew 2 up, but a wall or the edge stopped it after 1."),
        ("S./../..", RIGHT, "wind blocked", "blew 2 up, but a wall or the edge was in the way."),
        ("../S./..", UP, "wind blocked", "in the way. It landed at [0, 0]."),
        ("../../S.", DOWN, "blown 2 up", "pushed it 2 up. It landed at [1, 0]."),
        ("S./../..", UP, "wind blocked, bumped", "in the way. It bumped into a wall and stayed"),
    ],
)
def test_the_wind_is_said_to_push_only_as_far_as_it_did(rows, action, words, sentence):
    run = Run(grid(rows, wind="^2 ./^2 ./^2 ."))
    run.drive(action)
    assert what_happened(run.world, run.run_state.record) == words
    assert sentence in Explanation(run.run_state).landing


def test_the_other_methods_targets_and_the_cells_behind_the_terms():
    run = Run(load_world("cliff"), Settings(method="sarsa"))
    run.advance(steps=2000)
    for before, step in walk(run, 12):
        r = step.record
        if r.next_state != NO_STATE:
            q = before.q[r.next_state]
            targets = {method.name: found[""] for method, found in step.alternatives}
            futures = {
                "sarsa": q[r.next_action],
                "q-learning": q.max(),
                "double-q": q.max(),
                "expected-sarsa": 0.9 * q.max() + 0.1 * q.mean(),
            }
            assert targets == pytest.approx(
                {name: r.reward + future for name, future in futures.items()}
            )
            lit = {h.role: (h.state, h.actions) for h in step.highlights}
            assert (lit[Role.OLD], lit[Role.FUTURE]) == (
                (r.state, (r.action,)),
                (r.next_state, (r.next_action,)),
            )
            assert [node.role is not None for node in step.diagram.children[0].children] == [
                a == r.next_action for a in range(4)
            ]


def test_making_a_policy_greedy_is_drawn_as_a_max():
    run = Run(grid("S.G"), Settings(method="policy-iteration", evaluation_sweeps=1))
    joined = {step.record.kind: step.diagram.joined for _, step in walk(run, 4)}
    assert joined == {Tick.BACKUP: "Σ", Tick.IMPROVE: "max"}


def test_a_cells_facts():
    run = Run(load_world("frozen-lake"))
    facts = state_facts(run.run_state, truth_for(run.task), 0)
    assert facts.lines == ["max Q = 0, truly 0.54203", "Visits: 0"]
    assert facts.actions[UP].leads_to == "[0, 0] 66.7%; [0, 1] 33.3%"


def test_the_paths_that_rollout_shows_are_those_whose_returns_it_averaged():
    run = Run(grid("S../..G"), Settings(method="rollout", simulations=16, horizon=40))
    run.advance(ticks=2)
    step = Explanation(run.run_state)
    moves = step.working.imagined()
    paths = [moves[moves["path"] == number] for number in range(1, 17)]
    assert {(path[0].state, path[0].landing) for path in paths} == {(0, 1)}
    assert all((path["state"][1:] == path["landing"][:-1]).all() for path in paths)
    assert -np.mean([len(path) for path in paths]) == pytest.approx(step.record.new)


def test_an_episodes_frames_begin_at_its_start_with_nothing_of_the_one_before():
    run = Run(load_world("cliff"))
    run.advance(episodes=300)
    first, *later = (run_state for _, run_state in episode_frames(run))
    assert (first.status.state, first.record, len(first.trail)) == (36, None, 0)
    assert {run_state.record.episode for run_state in later} == {300}


def test_a_step_whose_cell_has_been_built_over_is_not_explained():
    run = Run(grid("S../..G"))
    run.drive(RIGHT)
    run.apply(Change(world=grid("S#./..G")))
    assert run.run_state.record is None


def test_the_max_reads_the_same_where_it_is_found_and_where_it_is_used():
    run = Run(load_world("cliff"))
    run.advance(episodes=40)
    for _, step in walk(run, 200):
        if step.record.next_state != NO_STATE:
            found, target = (line.pieces for line in step.all_sums[:2])
            (used,) = (piece for piece in target if piece.role is Role.FUTURE)
            assert shown(found[-1]) == shown(used)


def test_a_step_size_that_is_not_the_one_set_is_explained():
    run = Run(load_world("cliff"))
    remarks = []
    for _ in range(2):
        run.advance(episodes=300)
        run.advance(ticks=1)
        remarks.append(Explanation(run.run_state).remark)
    assert remarks == ["", "α has fallen from 0.5, by its schedule."]


def test_of_very_many_actions_a_backup_writes_out_the_best():
    run = Run(load_world("gambler"))
    run.advance(steps=50)
    titles = [each.name for each in Explanation(run.run_state).sums]
    assert (len(titles) < 8, "50" in titles) == (True, True)
