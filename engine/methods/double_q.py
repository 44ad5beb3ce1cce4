"""Double Q-learning. Sutton and Barto, section 6.7.

The maximum of noisy estimates is too high on average. So there are two tables: one picks the best
next action, and the other, whose noise had no say in the pick, values it. With step sizes that die away
suitably, both tables tend to q*.
"""

from engine.arrays import Reals
from engine.core.acting import act, given_table
from engine.core.agent import Agent
from engine.core.rng import comes_up, draw
from engine.core.updating import td_target, td_update
from engine.core.values import argmax, set_q
from engine.jit.marks import compiled
from engine.methods.common.backups import from_the_root, next_actions
from engine.methods.common.control import Control
from engine.methods.common.learned import Table
from engine.methods.common.limits import optimal_q
from engine.methods.common.working import Working
from engine.notation.diagrams import Node, Value
from engine.notation.equations import Sum, UpdateRule, max_sum, rounding_of
from engine.notation.symbols import Piece, Role


class TwoTables:
    """The fields that it adds to each state's row, with a value for each action.

    The row's usual `q` holds their mean, and the agent acts ε-greedily on that.
    """

    q1: Reals
    q2: Reals


TABLES = (
    Table(field="q1", symbol="Q1", title="First table, Q1"),
    Table(field="q2", symbol="Q2", title="Second table, Q2"),
)


@compiled
def step(agent: Agent) -> None:
    s, a, r, s_next, terminated = act(agent)  # Choose A, take it, and see R and S′.
    here: TwoTables = agent.rows[s]
    there: TwoTables = agent.rows[s_next]

    # One draw of 64 bits: the high 32 flip a fair coin, and the low 32 break ties evenly.
    random_bits = draw(agent.status)
    q2_learns = given_table(agent) == 2 if given_table(agent) else comes_up(random_bits, 0.5)
    learner = here.q2 if q2_learns else here.q1
    picker = there.q2 if q2_learns else there.q1
    valuer = there.q1 if q2_learns else there.q2

    value_next = 0.0
    if not terminated:
        value_next = valuer[argmax(agent, s_next, picker, random_bits)]
    target = td_target(agent, r, value_next)  # R + γ × that
    # old + α (target − old), where α may go by how often this table has been updated at (s, a)
    learner[a] = td_update(agent, s, a, old=learner[a], target=target, table=int(q2_learns))
    set_q(agent, s, a, (here.q1[a] + here.q2[a]) / 2)


# From here on, how it is shown and listed. None of it bears on the update.


def _picker_and_valuer(work: Working) -> tuple[Table, Table]:
    return TABLES[work.record.table], TABLES[1 - work.record.table]


def _best_by_picker(work: Working) -> list[int]:
    values = work.next_values(_picker_and_valuer(work)[0].field)
    return [a for a, value in enumerate(values) if value == max(values)]


def _picked(work: Working) -> int:
    """The best action by the picker. Of several, one that the valuer gives the recorded worth."""
    worths = work.next_values(_picker_and_valuer(work)[1].field)
    return next((a for a in _best_by_picker(work) if worths[a] == work.record.future), 0)


def _picking_and_valuing(work: Working) -> Node:
    """S′, whose actions have their values in both tables."""
    picker, valuer = _picker_and_valuer(work)
    picks, worths = work.next_values(picker.field), work.next_values(valuer.field)
    future, f = float(work.record.future), rounding_of(work.record)
    picked = _picked(work)
    node = next_actions(work, [picked], picker.symbol, picks)
    actions = tuple(
        action._replace(values=(*action.values, Value(valuer.symbol, worth)))
        for action, worth in zip(node.children, worths, strict=True)
    )
    name = actions[picked].name
    looked_up = [
        Piece(f"{valuer.symbol}({node.name}, {name}) = "),
        f.piece(future, Role.FUTURE),
    ]
    return node._replace(
        children=actions,
        joined=f"{picker.symbol} picks, {valuer.symbol} values",
        written_out=(
            max_sum(picks, f, Role.FUTURE, f"{picker.symbol} picks", picked=name),
            Sum(f"{valuer.symbol} values", Role.FUTURE, looked_up),
        ),
    )


class _DoubleWorking(Working):
    """An update that depends on the coin, and on how a tie was broken."""

    @property
    def symbol(self) -> str:
        return TABLES[self.record.table].symbol

    def facts(self) -> list[str]:
        facts = [*super().facts(), f"the coin picks {self.symbol} to update"]
        if not self.terminated and len(_best_by_picker(self)) > 1:
            names = self.names.action_names(int(self.record.next_state))
            facts.append(f"a tie goes to {names[_picked(self)]}")
        return facts

    def rules(self) -> list[str]:
        return [*super().rules(), "Where the coin picks Q2, the two tables swap their roles."]

    def tables_given(self) -> list[Table]:
        return list(TABLES)


PSEUDOCODE = """
for each episode, from a start S:
  until S is terminal:
    choose A ε-greedily from (Q_{1} + Q_{2}) / 2  # choose
    take A; see R and S′  # act
    by a coin's flip, swap the roles of 1 and 2
    Q_{1}(S, A) ← Q_{1}(S, A) + α [R + γ Q_{2}(S′, argmax_{a} Q_{1}(S′, a)) − Q_{1}(S, A)]  # update
    S ← S′
"""

DOUBLE_Q = Control(
    name="double-q",
    title="Double Q-learning",
    summary="Keeps two tables: one picks the best next action and the other values it.",
    gist="one table picks, the other values",
    colour="#b565c9",
    step=step,
    one_step=True,
    converges_to=optimal_q,
    row_fields=(TwoTables,),
    estimates=TABLES,
    typed_settings=("seed",),
    defaults={"alpha": 0.02},  # With larger steps it learns to jump into holes.
    passes=1.6,  # Each table gets half the updates, so its runs are twice the usual length.
    stretch_with_chance=2,
    equation=UpdateRule("Q_{$own}($s, $a)", future="Q_{$other}($s2, argmax_{a} Q_{$own}($s2, a))"),
    pseudocode=PSEUDOCODE,
    diagram=lambda work: from_the_root(work, lambda: _picking_and_valuing(work)),
    working=_DoubleWorking,
)
