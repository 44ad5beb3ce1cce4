"""What a method is handed: one run's state, with the world and the settings that it runs under."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

from engine.arrays import Floats, Integers, Records
from engine.core.records import Record
from engine.core.state import RECORDS_KEPT, Memory, Status
from engine.jit.marks import by_reference, compiled

_Result = TypeVar("_Result")


class Environment(NamedTuple):
    """The Mdp, in the form that the loop samples."""

    effects: Records
    """For each outcome, what every step reads of it."""
    landings: Integers
    chances: Floats
    noises: Floats
    offsets: Integers
    starts: Integers
    start_limits: Floats
    """The running sum of the starts' chances."""
    reachable: Integers
    """The states that exploring starts draws from."""
    given: Records
    """If there are any, these steps are made in place of sampled ones."""
    width: int
    certain: bool
    """Every action has just one outcome."""
    noisy: bool
    has_exits: bool
    endless: bool
    """No episode can end, so a settling step size counts steps."""


class Parameters(NamedTuple):
    """The settings that all methods share, as compiled code takes them."""

    gamma: float
    alpha: float
    alpha_decay: float
    """The step size of an estimate's nth update is alpha / (1 + alpha_decay * (n - 1))."""
    alpha_hold: int
    """After this many episodes without a change, the step size falls as their count rises."""
    epsilon: float
    epsilon_decay: float
    """As `alpha_decay`, with n counting episodes or, if `by_visits`, a state's visits."""
    by_visits: bool
    temperature: float
    """Of softmax exploration, or 0 for ε-greedy."""
    exploring_starts: bool
    max_steps: int
    seed: int


class Probe(NamedTuple):
    """What is measured as a run goes on, beyond each episode's return and length."""

    whole_episodes: int
    """How many episodes get a bin each: a power of two, at least BINS_A_DOUBLING."""
    states: Integers
    truth: Floats
    """The true values of those states, by action or in one column, for the RMS error."""
    state: int = -1
    """The state whose estimate is followed, and in which the choices of `action` are counted."""
    action: int = -1
    step_window: int = 0
    """Close a bin after every so many steps, not after episodes: for continuing tasks."""


class Inputs(NamedTuple):
    """All that the runs of one loop share."""

    memory: Memory
    environment: Environment
    parameters: Parameters
    own: Any
    probe: Probe
    slots: Integers
    """Room to note, by state, where among the old rows its row is."""


class Mode(NamedTuple):
    """What a stretch of ticks may leave out. Where these are constants, the compiler drops the rest."""

    learns_q: bool
    watched: bool
    """Someone may look at the run's counts and episodes."""
    caches_greedy: bool
    """Each update of a grid's Q brings its row's greedy actions up to date."""
    recording: bool
    """Someone may look at these very ticks."""
    plain: bool
    """Nothing is random but the ε-greedy choice of actions, nothing decays, and nobody is driving."""


class Agent(NamedTuple):
    """One run. Its `rows` are its tables, by state."""

    status: Status
    rows: Records
    entries: Records
    record: Record
    """The numbers of this tick, if the mode is `recording`."""
    lane: int
    environment: Environment
    parameters: Parameters
    own: Any
    """The method's own parameters."""
    own_status: Any
    """`status` again, for the fields that the method added."""
    inputs: Inputs
    mode: Mode


class Reader(Protocol):
    """What it takes to read the estimates: an Agent, or `KeptRows`."""

    @property
    def rows(self) -> Records: ...

    @property
    def mode(self) -> Mode: ...


class KeptRows(NamedTuple):
    """A run's rows, apart from the run."""

    rows: Records
    mode: Mode


def watched(learns_q: bool) -> Mode:
    """The mode that leaves nothing out, for calling compiled functions as plain Python."""
    return Mode(learns_q, watched=True, caches_greedy=True, recording=True, plain=False)


@compiled
def in_lane(
    inputs: Inputs, lane: int, mode: Mode, function: Callable[..., _Result], *arguments: Any
) -> _Result:
    """Call a function with a lane's agent, whose `record` is that of the tick about to be made."""
    memory = inputs.memory
    status: Status = memory.status[lane]
    agent = Agent(
        status,
        memory.rows[lane],
        memory.entries[lane],
        memory.records[status.ticks & (RECORDS_KEPT - 1)],
        lane,
        inputs.environment,
        inputs.parameters,
        inputs.own,
        status,
        inputs,
        mode,
    )
    return function(by_reference(agent), *arguments)
