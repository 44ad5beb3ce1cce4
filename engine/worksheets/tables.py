"""A worksheet's tables: the estimates, an episode's steps, and the outcomes of a backup."""

from collections import defaultdict
from collections.abc import Sequence

from engine.arrays import Floats, Records
from engine.core.records import NO_ACTION
from engine.methods.common.learned import Names, Table
from engine.methods.common.sweep_working import BackupWorking
from engine.wording import in_full
from engine.worksheets.sheet import SEPARATOR, Cells

_MOST_ACTIONS_ACROSS = 9


def _by_action(names: Names, symbol: str, values: Floats, states: Sequence[int]) -> Cells:
    each = sorted(map(names.action_names, states), key=len, reverse=True)
    actions = list(dict.fromkeys(name for own in each for name in own))
    is_wide = len(actions) > _MOST_ACTIONS_ACROSS
    rows = [[symbol, "by action"] if is_wide else [symbol, *actions]]
    for state in states:
        texts = map(in_full, values[state].tolist())
        own = dict(zip(names.action_names(state), texts, strict=False))
        if is_wide:
            cells = [SEPARATOR.join(f"{name}: {text}" for name, text in own.items())]
        else:
            cells = [own.get(name, "") for name in actions]
        rows.append([names.state_name(state), *cells])
    return rows


def estimate_tables(
    names: Names, tables: list[Table], values: Floats, states: Sequence[int], of_actions: bool
) -> list[Cells]:
    """`values` is tables by states by actions."""
    if of_actions:
        return [
            _by_action(names, table.symbol, own, states)
            for table, own in zip(tables, values, strict=True)
        ]
    numbers = map(in_full, values[0, states, 0].tolist())
    return [[["State", *map(names.state_name, states)], [tables[0].symbol, *numbers]]]


def step_table(names: Names, steps: Records) -> Cells:
    """A column for each given step, and one for where the last led."""
    columns = [["Step", "State", "Action", "Reward"]]
    for number, step in enumerate(steps, 1):
        action = names.action_names(step.state)[step.action]
        columns.append([str(number), names.state_name(step.state), action, in_full(step.reward)])
    last = steps[-1]
    if last.terminated:
        columns.append(["then", "the end", "", ""])
    else:
        is_known = last.next_action != NO_ACTION
        action = names.action_names(last.next_state)[last.next_action] if is_known else ""
        columns.append(["then", names.state_name(last.next_state), action, ""])
    return [list(row) for row in zip(*columns, strict=True)]


def _outcomes(work: BackupWorking, action: int) -> str:
    chances: dict[str, float] = defaultdict(float)
    for branch in work.after.mdp.branches(work.state, action):
        onward = "the end" if branch.ends else work.names.state_name(branch.next_state)
        chances[f"{in_full(branch.reward)} → {onward}"] += branch.probability
    return SEPARATOR.join(f"{in_full(chance)}: {outcome}" for outcome, chance in chances.items())


def outcome_table(work: BackupWorking) -> Cells:
    """A row for each action, with its chance under the policy if there is one."""
    chances = work.chances()
    rows = [["Action", *([] if chances is None else ["π"]), "Chance: reward → next state"]]
    for action, name in enumerate(work.names.action_names(work.state)):
        chance = [] if chances is None else [in_full(chances[action])]
        rows.append([name, *chance, _outcomes(work, action)])
    return rows
