"""Rollout: before each move, simulate random play after each action. Sutton and Barto, section 8.10."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from engine import exact
from engine.arrays import Counts, Flags, Index, Reals, Records, Small
from engine.core.acting import act, discount_further
from engine.core.agent import Agent
from engine.core.recording import keep_old_row, record_change
from engine.core.records import Tick
from engine.core.rng import below, draw
from engine.core.sampling import sample
from engine.core.values import action_count, find_greedy, mean_q, set_v
from engine.errors import InputError
from engine.exact.solution import Solution, chances_of
from engine.exact.truth import Truth
from engine.jit.marks import compiled
from engine.mdp.table import Happened, Mdp
from engine.methods.common.learned import Learned, Names
from engine.methods.common.method import Chapter, Family, Method
from engine.methods.common.settings import ACTING, setting
from engine.methods.common.verdicts import TOLERANCE, Verdict, slack
from engine.methods.common.working import Highlight, Working
from engine.notation.diagrams import Node, Shape, Value, chain
from engine.notation.equations import Line, Sum
from engine.notation.symbols import Notation, Piece, Role
from engine.validation import Whole
from engine.wording import number, signed, with_margin

MOST_SIMULATED_STEPS = 10_000_000
_THOROUGH = {"simulations": 10_000, "horizon": 300}
_SMALL, _MIDDLING = 200, 1000
"""The most states of a small world, and of one of middling size."""
_FEWEST_ENDINGS = 50
"""How many of the thorough simulations from the start must be expected to end, in a middling world."""
_STEPS_A_RUN = 100_000_000
_FEWEST_EPISODES, _MOST_EPISODES = 10, 200
_SHOWN_SIMULATIONS, _SHOWN_STEPS = 16, 40


class Simulated:
    """What it keeps for each state, beside the mean simulated returns in `q`."""

    standard_errors: Reals
    choices: Counts


class Imagined:
    """A move of one of the last tick's first simulations, kept to be drawn."""

    state: Index
    landing: Index
    path: Small


@compiled
def step(agent: Agent) -> None:
    """A tick simulates one action. After the last of them, a tick takes the best."""
    s, a = agent.status.state, agent.status.cursor
    row = agent.rows[s]
    keep_old_row(agent, s)
    if a == action_count(agent, s):
        agent.status.cursor = 0
        row.choices[act(agent).action] += 1
        return
    agent.status.entries = 0
    old = row.q[a]
    row.q[a], row.standard_errors[a] = mean_return(agent, s, a)
    record_change(agent, Tick.SIMULATE, s, a, old, row.q[a])
    agent.status.cursor += 1
    if agent.status.cursor == action_count(agent, s):
        find_greedy(agent, s)
        set_v(agent, s, mean_q(agent, s))
        row.updates[0, 0] += 1


@compiled
def simulate(agent: Agent, s: int, a: int, number: int) -> float:
    """The return of one action followed by random play, up to the horizon."""
    total, discount = 0.0, 1.0
    shown = _SHOWN_STEPS if agent.mode.recording and number <= _SHOWN_SIMULATIONS else 0
    for t in range(agent.own.horizon):
        move, outcome = sample(agent, s, a)
        if t < shown:
            _keep_move(agent, s, outcome, number)
        total += discount * move.reward
        discount = discount_further(discount, agent.parameters.gamma)
        if move.terminated:
            break
        s = move.next_state
        a = below(draw(agent.status), action_count(agent, s))
    return total


@compiled
def _keep_move(agent: Agent, s: int, outcome: int, path: int) -> None:
    move: Imagined = agent.entries[agent.status.entries]
    move.state, move.landing, move.path = s, agent.environment.landings[outcome], path
    agent.status.entries += 1


@compiled
def mean_return(agent: Agent, s: int, a: int) -> tuple[float, float]:
    """The mean of the simulated returns and its standard error, by Welford's method."""
    count = agent.own.simulations
    mean = squares = 0.0
    for n in range(1, count + 1):
        result = simulate(agent, s, a, n)
        gap = result - mean
        mean += gap / n
        squares += gap * (result - mean)
    return mean, math.sqrt(squares / (count - 1) / count)


class RolloutSettings:
    """How much is simulated."""

    simulations: Annotated[Whole, Field(ge=2, le=10_000)] = setting(
        100, "Simulations", "How many returns are simulated for each action."
    )
    horizon: Annotated[Whole, Field(ge=1, le=100_000)] = setting(
        1000, "Horizon", "A simulation stops after this many steps."
    )


class Effort(NamedTuple):
    """The same, for compiled code."""

    simulations: int
    horizon: int


def _random_policy_values(mdp: Mdp, settings: Any, policy: Flags | None) -> tuple[Solution, str]:
    return exact.evaluate(mdp, settings.gamma, mdp.available, 0.0), "vπ of the random base policy"


@lru_cache(maxsize=8)
def _chance_of_ending(mdp: Mdp, steps: int) -> float:
    """Of random play from a start, within that many steps."""
    at_once = mdp.total(mdp.where(Happened.ENDED))
    chances = np.zeros(mdp.state_count)
    for _ in range(steps):
        later = mdp.total(np.append(chances, (mdp.start_value(chances), 0.0))[mdp.onward])
        chances = ((at_once + later) * mdp.available).sum(axis=1) / np.maximum(mdp.action_counts, 1)
    return mdp.start_value(chances)


def _repays_thoroughness(mdp: Mdp) -> bool:
    """Whether the most simulations can find the best action. If not, they only keep the user waiting."""
    if mdp.where(Happened.FELL).any():
        return False
    if mdp.state_count <= _SMALL:
        return True
    return (
        _chance_of_ending(mdp, _THOROUGH["horizon"]) * _THOROUGH["simulations"] >= _FEWEST_ENDINGS
    )


def _why_it_errs(learned: Learned, truth: Truth, names: Names) -> str:
    """From the state in which it has chosen wrongly most often."""
    solution, settings = truth.solution, learned.settings
    # An edit may have taken away an action that it chose.
    is_wrong = learned.mdp.available & ~solution.greedy
    mistakes = learned.by_action("choices") * is_wrong * (learned.updates[:, :1] > 0)
    if not mistakes.any():
        return "Random play values its choices alike, though some are slower."
    state, action = map(int, np.unravel_index(mistakes.argmax(), mistakes.shape))
    best = int(solution.greedy[state].argmax())
    true, error = (
        solution.q[state],
        math.hypot(*learned.rows[state].standard_errors[[best, action]]),
    )
    name, lead = names.state_name(state), float(true[best] - true[action])
    simulated = float(learned.q[state, best])
    if abs(simulated - true[best]) > 4 * error:
        return (
            f"Simulations stop after {settings.horizon:,} steps, too soon for random play: at {name} "
            f"they give {signed(simulated)} for a true {signed(true[best])}."
        )
    needed = settings.simulations * (2 * error / lead) ** 2
    return (
        f"At {name} the best action leads by {signed(lead, 2)}, with a standard error of "
        f"{signed(error, 2)}: telling them apart takes about {number(float(f'{needed:.1e}'))} simulations."
    )


class _Rollout(Method):
    """It keeps nothing between visits, so it is judged by the choices that it has made."""

    family = Family.MODEL
    common_settings = ACTING

    def suited_to(self, states: int, table: Callable[[], Mdp], settings: Any) -> dict[str, object]:
        is_free = settings.given.keys().isdisjoint(_THOROUGH)
        is_thorough = is_free and states <= _MIDDLING and _repays_thoroughness(table())
        return dict(_THOROUGH) if is_thorough else {}

    def check(self, mdp: Mdp, settings: RolloutSettings) -> None:
        simulated = settings.simulations * settings.horizon
        if simulated > MOST_SIMULATED_STEPS:
            raise InputError(
                f"simulations times horizon must be at most {MOST_SIMULATED_STEPS:,}, not {simulated:,}."
            )

    def usual_episodes(self, mdp: Mdp, settings: RolloutSettings, policy: Flags | None) -> int:
        """Few, unless random play soon ends and so is quick to simulate."""
        length = exact.episodes_of(mdp, 1.0, chances_of(mdp.available, mdp.available, 1.0)).length
        if not length < settings.horizon:
            # Along a long way many choices are close, and it takes more episodes to show their shares.
            is_thorough = settings.simulations == _THOROUGH["simulations"]
            return _FEWEST_EPISODES * (3 if is_thorough and mdp.state_count > _SMALL else 1)
        affordable = _STEPS_A_RUN / (settings.simulations * mdp.width * length**2)
        return min(max(int(affordable) // 10 * 10, _FEWEST_EPISODES), _MOST_EPISODES)

    def verdict(
        self, learned: Learned, truth: Truth, names: Names, settled: bool, worth: float | None
    ) -> Verdict:
        mdp, sought, choices = learned.mdp, truth.sought_return, learned.by_action("choices")
        has_been = choices.any(axis=1, keepdims=True)
        counts = np.where(has_been, choices, exact.most_direct(truth.solution))
        chances = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        worth = exact.evaluate_chances(mdp, learned.settings.gamma, chances).start_return
        opening = f"Its choices so far return {signed(worth)}"
        goal = f"the {signed(sought)} that exact simulations would give"
        if worth >= sought - slack(sought):
            return Verdict(True, f"{opening}, no more than {TOLERANCE:.0%} short of {goal}.")
        return Verdict(False, f"{opening}, short of {goal}. {_why_it_errs(learned, truth, names)}")

    def known(self, learned: Learned) -> Flags:
        return learned.updates[:, 0] > 0

    def tried(self, learned: Learned) -> Flags:
        return np.asarray((learned.updates > 0) | (learned.by_action("q") != 0))


def _equation(settings: Any, notation: Notation, table: int = 0) -> list[Line]:
    mean = Piece("(1/n) Σ_{k} G_{k}", Role.TARGET)
    return [[notation.piece("Q($s, a)", Role.NEW), Piece(f" {notation.assigns} "), mean]]


def _is_simulated(work: Working, action: int) -> bool:
    """Whether an action has had its simulations, on this visit."""
    return bool(work.record.kind == Tick.MOVE or action <= work.record.action)


def _diagram(work: Working) -> Node:
    plays, row = [], work.after.rows[work.state]
    for a, name in enumerate(work.names.action_names(work.state)):
        role = Role.FUTURE if a == work.record.action else None
        play = chain(role, Shape.ACTION, Shape.STATE, Shape.MORE, Shape.TERMINAL)
        values = (Value("Q", float(row.q[a])),) if _is_simulated(work, a) else ()
        plays.append(play._replace(name=name, values=values))
    return Node(Shape.STATE, Role.OLD, tuple(plays), "max", work.names.state_name(work.state))


class _RolloutWorking(Working):
    """The simulations of one action, or the move that follows them all."""

    worth = "simulated return"

    def heading(self) -> str:
        if self.record.kind == Tick.MOVE:
            return super().heading()
        action = self.names.action_names(self.state)[self.record.action]
        return f"Simulating {action} from {self.names.state_name(self.state)}"

    def sums(self) -> list[Sum]:
        row, sums = self.after.rows[self.state], []
        for a, name in enumerate(self.names.action_names(self.state)):
            found = Piece("not yet simulated")
            if _is_simulated(self, a):
                text = with_margin(row.q[a], row.standard_errors[a]).replace("-", "−")
                found = Piece(text, Role.TARGET, float(row.q[a]))
            sums.append(Sum(name, Role.PLAIN, [found]))
        return sums

    def remark(self) -> str:
        count = self.after.settings.simulations
        remark = f"Mean ± standard error of {count:,} simulated returns."
        if self.record.kind == Tick.MOVE:
            return remark
        return f"{remark} The first {min(count, _SHOWN_SIMULATIONS)} are drawn, for up to {_SHOWN_STEPS} steps."

    def imagined(self) -> Records | None:
        return None if self.record.kind == Tick.MOVE else self.after.entries

    def highlights(self, diagram: Node) -> list[Highlight]:
        if self.record.kind == Tick.MOVE:
            return []
        return [Highlight(Role.TARGET, self.state, (int(self.record.action),))]


ROLLOUT = _Rollout(
    name="rollout",
    title="Rollout",
    summary="Before each move, simulates random play after each action and takes the best.",
    gist="simulates random play before each move",
    chapter=Chapter.PLANNING,
    colour="#a08a3c",
    step=step,
    converges_to=_random_policy_values,
    row_fields=(Simulated,),
    entry_fields=(Imagined,),
    entries_needed=lambda mdp, settings, in_use: _SHOWN_SIMULATIONS * _SHOWN_STEPS,
    shows_entries=True,
    imagines=True,
    own_settings=(RolloutSettings,),
    own_parameters=lambda mdp, settings, policy: Effort(settings.simulations, settings.horizon),
    step_limit=1000,
    equation=_equation,
    pseudocode="""
        for each episode, from a start S:
          until S is terminal:
            for each a, simulate random play: Q(S, a) ← (1/n) Σ_{k} G_{k}  # update
            choose the best A  # choose
            take A; see R and S′  # act
            S ← S′
    """,
    diagram=_diagram,
    working=_RolloutWorking,
)
