import contextlib

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import engine
from engine import METHODS, Change, InputError, Measure, Run, Settings, load_world
from engine.core.records import Tick
from engine.core.stopping import StopAt
from engine.files.reading import read_any
from engine.runs.saving import replay, run_text
from engine.worlds import edits
from engine.worlds.grid import Kind
from engine.worlds.moves import COMPASS
from tests.support import RIGHT, ROOT, UP, grid, records

WORLD = grid(
    "..A./.#C./S..G", slip=0.2, gusts=True, wind=". ^1 . .", cells={"A": {"reward": -2, "noise": 1}}
)
CLIFF = load_world("cliff")


def started(method, world=WORLD, **more):
    return Run(world, Settings(method=method, max_steps=25, simulations=3, horizon=10, **more))


def bits(run):
    run_state = run.run_state
    return (
        run_state.checksum,
        run_state.records.tolist(),
        run_state.visits.tolist(),
        run_state.status.rewards,
    )


@pytest.mark.parametrize("method", METHODS)
def test_stepping_running_seeking_and_a_batch_give_the_same_bits(method):
    stepped, ran, sought = (started(method, seed=5) for _ in range(3))
    for _ in range(700):
        stepped.advance(steps=1)
    ran.advance(steps=700)
    sought.advance(steps=5000)
    sought.seek(700)
    (batch,) = engine.compare(WORLD, runs=3, steps=700, **ran.settings.given)
    assert bits(stepped) == bits(ran) == bits(sought)
    assert ran.steps == 700
    assert np.array_equal(batch.first.q, ran.q)


cells = st.tuples(st.integers(0, 2), st.integers(0, 3))
moves = st.one_of(
    st.tuples(st.sampled_from(["steps", "ticks"]), st.integers(1, 400)),
    st.tuples(st.just("episodes"), st.integers(1, 3)),
    st.tuples(st.just("paint"), st.tuples(cells, st.sampled_from(list(Kind)[:6]))),
    st.tuples(st.just("wind"), cells),
    st.tuples(
        st.just("set"),
        st.sampled_from(
            [
                {"alpha": 0.9},
                {"epsilon": 0.6},
                {"gamma": 0.8},
                {"max_steps": 4},
                {"exploring_starts": True},
            ]
        ),
    ),
    st.tuples(st.just("drive"), st.integers(0, 3)),
    st.tuples(st.just("back"), st.floats(0, 1)),
)


def play(run, script):
    """Returns the bits that the run had at each tick where it stopped, in the future that remains."""
    seen = {}
    for what, how in script:
        with contextlib.suppress(InputError):
            if what == "paint":
                run.apply(Change(edits.paint(run.world, [how[0]], how[1])))
            elif what == "wind":
                run.apply(Change(edits.set_wind(run.world, [how], COMPASS[3], 1)))
            elif what == "set":
                run.apply(Change(settings=Settings(**how)))
            elif what == "drive":
                # The choice becomes part of the state at the tick that it is made on.
                run.advance(steps=0)
                seen.pop(run.ticks, None)
                seen = {tick: state for tick, state in seen.items() if tick < run.ticks}
                run.drive(how)
            elif what == "back":
                run.go_to(StopAt(ticks=int(how * run.ticks)))
            else:
                run.advance(**{what: how})
        seen = {tick: state for tick, state in seen.items() if tick <= run.furthest.ticks}
        seen[run.ticks] = bits(run)
    return seen


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=20)
@given(script=st.lists(moves, min_size=4, max_size=14), order=st.randoms(), thrifty=st.booleans())
def test_seeking_gives_the_bits_that_the_tick_had(method, script, order, thrifty):
    run = started(method)
    run.checkpoints.budget = 0 if thrifty else run.checkpoints.budget
    seen = list(play(run, script).items())
    order.shuffle(seen)
    for tick, state in seen:
        run.go_to(StopAt(ticks=tick))
        assert bits(run) == state


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=6)
@given(script=st.lists(moves, min_size=4, max_size=12))
def test_a_saved_run_opens_at_the_same_tick_with_the_same_future(tmp_path_factory, method, script):
    run, path = started(method), tmp_path_factory.getbasetemp() / "run.toml"
    play(run, script)
    engine.save_run(run, path, "For Tuesday")
    opened = engine.load_run(path)
    assert bits(opened) == bits(run)
    for each in run, opened:
        each.advance(steps=500)
    assert bits(opened) == bits(run)


def test_seek_takes_steps_and_q_is_a_read_only_copy():
    run = Run(CLIFF, Settings(method="sarsa", seed=1))
    run.advance(steps=1200)
    then = run.q
    run.advance(episodes=500)
    assert not np.array_equal(then, run.q)
    run.seek(1200)
    assert (type(run.steps), run.steps, run.q.shape) == (int, 1200, (48, 4))
    assert np.array_equal(then, run.q)
    with pytest.raises(ValueError, match="read-only"):
        run.q[0, 0] = 1


@pytest.mark.parametrize("bad", [{"steps": -1}, {"episodes": 1.5}, {}])
def test_a_bad_count_is_refused(bad):
    with pytest.raises(InputError, match=r"steps|episodes"):
        Run(CLIFF).advance(**bad)


def test_episodes_are_refused_where_none_can_end():
    with pytest.raises(InputError, match="steps="):
        Run(grid("S#G")).advance(episodes=1)


def test_drawing_keeps_what_was_learned_and_a_built_over_agent_restarts():
    run = Run(CLIFF)
    run.advance(steps=2000)
    while run.status.state == 36:
        run.advance(steps=1)
    q, state, episodes = run.q, int(run.status.state), run.episodes
    run.apply(Change(edits.paint(CLIFF, [CLIFF.cell(state)], Kind.WALL)))
    assert np.array_equal(np.delete(run.q, state, 0), np.delete(q, state, 0))
    assert (run.status.state, run.status.truncations, run.episodes) == (36, 1, episodes + 1)
    run.apply(Change(CLIFF))
    assert (run.status.state, run.status.truncations, run.events) == (state, 0, [])


def test_a_change_in_the_past_starts_a_new_future():
    run = Run(CLIFF)
    run.advance(episodes=50)
    run.apply(Change(settings=Settings(alpha=0.1)))
    run.advance(episodes=50)
    run.seek(100)
    assert (run.in_the_past, run.curve.episodes, run.settings.alpha) == (True, 100, 0.5)
    run.apply(Change(settings=Settings(epsilon=0.5)))
    assert (run.in_the_past, run.curve.episodes) == (False, run.episodes)
    assert [event.label for event in run.events] == ["epsilon = 0.5"]


def test_what_needs_a_new_run_is_refused_and_changes_nothing():
    run = Run(CLIFF)
    run.advance(steps=10)
    before = bits(run)
    for change in (
        Change(settings=Settings(seed=1)),
        Change(grid("SG")),
        Change(edits.erase(CLIFF, [(3, 0)])),
    ):
        with pytest.raises(InputError):
            run.apply(change)
    assert (bits(run), run.events) == (before, [])


def test_history_keeps_to_its_budget():
    run = Run(edits.blank_grid(60, 60))
    run.checkpoints.budget = 3 * 10**6
    for _ in range(60):
        run.advance(steps=1000)
        run.save()
    assert 2 < len(run.checkpoints) < 10
    assert run.checkpoints.size <= 3 * 10**6


def test_the_curve_bins_old_episodes_and_keeps_early_and_recent_ones_whole():
    run = Run(CLIFF)
    run.advance(episodes=50_001)
    points = run.curve.points("length")
    whole = engine.compare(CLIFF, runs=1, episodes=50_001)[0].means(Measure.LENGTH)
    assert (points.size.sum(), len(points.size) < 15_000) == (50_001, True)
    assert set(points.size[:4096]) == set(points.size[-1000:]) == {1}
    for end, size, mean, least, most in list(zip(*points, strict=True))[::37]:
        own = whole[end - size : end]
        assert (mean, least, most) == (pytest.approx(own.mean()), own.min(), own.max())


def test_sarsa_updates_with_the_action_that_the_driver_takes_next():
    run = Run(CLIFF, Settings(method="sarsa", alpha=0.5, initial=3))
    for action in UP, RIGHT, UP:
        run.drive(action)
    ticks = [
        (r.kind, r.action, r.next_action if r.kind == Tick.UPDATE else None) for r in run.records
    ]
    assert ticks == [
        (Tick.MOVE, UP, None), (Tick.UPDATE, UP, RIGHT), (Tick.MOVE, RIGHT, None),
        (Tick.UPDATE, RIGHT, UP), (Tick.MOVE, UP, None),
    ]  # fmt: skip
    assert run.q[36, UP] == 2.5


def test_a_fork_goes_its_own_way():
    run = Run(CLIFF)
    run.advance(steps=300)
    twin = run.fork()
    assert records(twin, steps=900) == records(run, steps=900)
    twin.seek(5)
    assert run.steps == 900


SAVED = (ROOT / "tests" / "data" / "saved-run.toml").read_text("utf-8")


def test_a_run_saved_in_format_1_still_replays_to_its_numbers():
    run = engine.load_run(ROOT / "tests" / "data" / "saved-run.toml")
    assert (run.steps, len(run.events), run.in_the_past) == (2500, 4, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SAVED.replace("format = 1", "format = 3"), "newer"),
        (SAVED.replace("alpha = 0.25", "alpha = 0.26"), "damaged"),
        (SAVED.partition("[run]")[0], "cut short"),
        (SAVED.rpartition("[[run.events]]")[0], "cut short"),
        ('map = "SG"', "not a saved run"),
    ],
    ids=["newer", "altered", "no run", "no last event", "a world"],
)
def test_a_damaged_run_file_is_refused(tmp_path, text, cause):
    (tmp_path / "run.toml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        engine.load_run(tmp_path / "run.toml")


def test_a_run_file_cut_anywhere_is_refused():
    for length in range(SAVED.index("holds") + 14, len(SAVED.rstrip()), 7):
        with pytest.raises(InputError):
            replay(read_any(SAVED[:length]))


def test_a_replay_that_differs_says_so():
    run, other = Run(CLIFF), Run(CLIFF, Settings(seed=1))
    for each in run, other:
        each.advance(steps=50)
    replayed = replay(read_any(run_text(run.history, other.run_state)))
    assert "does not give the numbers" in replayed.difference
