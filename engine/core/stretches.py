"""Ticking up to a limit: one run alone, or several that take turns."""

from engine.core.acting import is_driven
from engine.core.agent import Agent, Inputs, Mode, in_lane
from engine.core.episode_log import close_window
from engine.core.recording import is_noticed
from engine.core.state import Status
from engine.core.stopping import StopAt, has_arrived
from engine.core.ticking import Hook, Ticker
from engine.core.values import refresh_greedy
from engine.jit.marks import compiled


@compiled
def _is_plain(inputs: Inputs) -> bool:
    world, p, status = inputs.environment, inputs.parameters, inputs.memory.status[0]
    is_random = not world.certain or world.noisy or len(world.starts) > 1
    decays = p.alpha_decay or p.epsilon_decay or world.endless
    is_soft = p.temperature > 0
    is_given = status.held or is_driven(status) or len(world.given) > 0
    return not (
        is_random or world.has_exits or decays or is_soft or inputs.probe.state >= 0 or is_given
    )


@compiled
def _clear_ticks(agent: Agent, stop_at: StopAt) -> int:
    """How many ticks are sure to pass no limit of ticks or steps. It closes a window that is full."""
    status, window = agent.status, agent.inputs.probe.step_window
    if window and status.steps == (status.bins + 1) * window:
        close_window(agent)
    if has_arrived(status, stop_at):
        return 0
    if stop_at.until_settled or stop_at.watching:
        return 1
    steps = min(stop_at.steps, (status.bins + 1) * window) if window else stop_at.steps
    if len(agent.environment.given):
        steps = min(steps, len(agent.environment.given))
    return max(min(stop_at.ticks - status.ticks, steps - status.steps), 1)


@compiled
def _repeat(tick: Ticker, inputs: Inputs, mode: Mode, count: int) -> None:
    while count > 0:
        count -= in_lane(inputs, 0, mode, tick, 1 if mode.recording else count)[0]


@compiled
def run_alone(
    tick: Ticker,
    inputs: Inputs,
    learns_q: bool,
    caches_greedy: bool,
    stop_at: StopAt,
    effort: int,
    to_record: int,
) -> int:
    """Returns the effort that is left, or -1 if it ran out. The last `to_record` ticks leave records."""
    status: Status = inputs.memory.status[0]
    recorded = Mode(learns_q, watched=True, caches_greedy=True, recording=True, plain=False)
    general = Mode(
        learns_q, watched=True, caches_greedy=caches_greedy, recording=False, plain=False
    )
    plain = Mode(learns_q, watched=True, caches_greedy=caches_greedy, recording=False, plain=True)
    is_stale = False
    while True:
        clear = in_lane(inputs, 0, general, _clear_ticks, stop_at)
        count = min(clear, effort, max(stop_at.episodes - status.episodes, 1))
        recording = count <= to_record
        if is_stale and recording:
            in_lane(inputs, 0, recorded, refresh_greedy)
        if count == 0:
            return -1 if clear else effort
        is_stale = not (recording or caches_greedy)
        if not recording:
            count -= to_record
        # The same code each way, but with its mode a constant, what is not needed is compiled out.
        if recording:
            _repeat(tick, inputs, recorded, count)
        elif _is_plain(inputs):
            _repeat(tick, inputs, plain, count)
        else:
            _repeat(tick, inputs, general, count)
        effort -= count
        if stop_at.watching and in_lane(inputs, 0, general, is_noticed, stop_at.watch):
            return effort


@compiled
def _take_turns(
    prepare: Hook, tick: Ticker, inputs: Inputs, mode: Mode, lanes: int, rounds: int, episodes: int
) -> int:
    """A tick for each lane whose bit is set, round after round, or until one has had its episodes.

    Returns the rounds that were made.
    """
    for done in range(1, rounds + 1):
        arrived = False
        for lane in range(len(inputs.memory.status)):
            if lanes >> lane & 1:
                in_lane(inputs, lane, mode, prepare)
        for lane in range(len(inputs.memory.status)):
            if lanes >> lane & 1 and in_lane(inputs, lane, mode, tick, 1)[1]:
                arrived |= inputs.memory.status[lane].episodes >= episodes
        if arrived:
            return done
    return rounds


@compiled
def run_together(
    prepare: Hook,
    tick: Ticker,
    inputs: Inputs,
    learns_q: bool,
    stop_at: StopAt,
    effort: int,
    lanes: int,
) -> int:
    """As `run_alone`. A step waits for the one before it, so a processor has room for several runs."""
    general = Mode(learns_q, watched=False, caches_greedy=False, recording=False, plain=False)
    plain = Mode(learns_q, watched=False, caches_greedy=False, recording=False, plain=True)
    while True:
        under_way, rounds = 0, (effort + lanes - 1) // lanes
        for lane in range(lanes):
            count = in_lane(inputs, lane, general, _clear_ticks, stop_at)
            if count:
                under_way, rounds = under_way | 1 << lane, min(rounds, count)
        if not under_way:
            return effort
        if effort == 0:
            return -1
        if _is_plain(inputs):
            rounds = _take_turns(prepare, tick, inputs, plain, under_way, rounds, stop_at.episodes)
        else:
            rounds = _take_turns(
                prepare, tick, inputs, general, under_way, rounds, stop_at.episodes
            )
        effort = max(effort - rounds * lanes, 0)
