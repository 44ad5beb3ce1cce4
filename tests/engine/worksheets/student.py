"""Someone who answers a worksheet from its printed text alone, in exact fractions."""

import re
from fractions import Fraction
from typing import NamedTuple

NUMBER = r"−?[\d,]*\d(?:[./]\d+)?(?:e−?\d+)?"
STATE = r"\[\d+, \d+\]|\(\d+, \d+\)|[^,;]+"
END = "the end"


def number(text):
    return Fraction(text.replace("−", "-").replace(",", ""))


def stated(name, text):
    found = re.search(rf"{name} (?:= |is )({NUMBER})", text)
    return number(found[1]) if found else None


class Move(NamedTuple):
    state: str
    action: str
    reward: Fraction
    onward: str
    then: str | None


def move_in(text):
    pattern = rf"(?:Imagined: )?({STATE}), (.+), reward ({NUMBER}) → ({STATE})(?:, then (.+))?"
    state, action, reward, onward, then = re.fullmatch(pattern, text).groups()
    return Move(state, action, number(reward), onward, then)


def moves_in(table):
    states, actions, rewards = (row[1:] for row in table[1:])
    return [
        Move(states[t], actions[t], number(rewards[t]), states[t + 1], actions[t + 1])
        for t in range(len(states) - 1)
    ]


def estimates_in(table):
    """By state and action. A V has the one action None."""
    head, *rows = table
    if head[0] == "State":
        cells = zip(head[1:], rows[0][1:], strict=True)
        return rows[0][0], {state: {None: number(cell)} for state, cell in cells}
    if head[1] == "by action":
        listed = {state: re.findall(rf"(\w+): ({NUMBER})", cell) for state, cell in rows}
        return head[0], {s: {a: number(text) for a, text in own} for s, own in listed.items()}
    return head[0], {
        state: {action: number(cell) for action, cell in zip(head[1:], cells, strict=True) if cell}
        for state, *cells in rows
    }


class Student:
    """They know the method's rule by its name, and nothing of the world or the run."""

    def __init__(self, method, sheet):
        self.method, self.sheet = method, sheet
        self.text = " ".join([*sheet.facts, *sheet.rules])
        self.gamma = stated("γ", self.text)
        self.tables = dict(map(estimates_in, sheet.tables))
        self.symbol = next(iter(self.tables))
        self.table = self.tables[self.symbol]
        self.errors = []

    def answers(self):
        """For each question, the numbers for its blanks."""
        found = []
        for part in self.sheet.parts:
            self.traces = {}
            self.earlier = {state: dict(own) for state, own in self.table.items()}
            for question in part.questions:
                self.facts = "; ".join([*question.facts, self.text])
                if question.outcomes:
                    found.append(self.back_up(question))
                elif part.steps:
                    found.append(self.update_late(question, moves_in(part.steps)))
                elif "has led to" in question.text:
                    found.append(self.update_by_counts(question.text))
                else:
                    found.append(self.update(move_in(question.text)))
        return found

    def column(self, action):
        return None if self.symbol == "V" else action

    def value(self, table, state, action):
        return 0 if state == END else table[state][self.column(action)]

    def policy(self, state):
        own, epsilon = self.table[state], stated("ε", self.text) or 0
        best = [action for action in own if own[action] == max(own.values())]
        return {
            a: Fraction(epsilon, len(own)) + Fraction((a in best) * (1 - epsilon), len(best))
            for a in own
        }

    def mean(self, state):
        if state == END:
            return 0
        return sum(chance * self.table[state][a] for a, chance in self.policy(state).items())

    def future(self, move):
        if move.onward == END:
            return 0
        if self.method in ("td", "td-lambda", "sarsa", "sarsa-lambda"):
            return self.value(self.table, move.onward, move.then)
        if self.method == "expected-sarsa":
            return self.mean(move.onward)
        own = self.table[move.onward]
        if self.method == "double-q":
            tie = re.search(r"a tie goes to ([^;]+?)(?:;| the coin| γ)", self.facts)
            best = [action for action in own if own[action] == max(own.values())]
            other = self.tables["Q2" if self.symbol == "Q1" else "Q1"]
            return other[move.onward][tie[1] if len(best) > 1 else best[0]]
        return max(own.values())

    def update(self, move):
        if self.method == "double-q":
            self.symbol = re.search(r"the coin picks (Q\d) to", self.facts)[1]
            self.table = self.tables[self.symbol]
        found = re.search(rf"the bonus is ({NUMBER}) × √(\d+)", self.facts)
        bonus = number(found[1]) * Fraction(int(found[2]) ** 0.5) if found else 0
        return self.learn(move, move.reward + bonus + self.gamma * self.future(move))

    def update_by_counts(self, text):
        state, action = re.search(rf"outcomes: ({STATE}), (.+) has led", text).groups()
        ways = re.findall(rf"to ({STATE}) (\d+) times?, with a mean reward of ({NUMBER})", text)
        total = sum(
            int(count)
            * (number(reward) + self.gamma * self.future(Move(state, action, 0, to, None)))
            for to, count, reward in ways
        )
        tries = sum(int(count) for _, count, _ in ways)
        return self.learn(Move(state, action, 0, "", None), total / tries)

    def learn(self, move, target):
        pair, own = (move.state, self.column(move.action)), self.table[move.state]
        error = target - own[pair[1]]
        self.errors.append(error)
        if "not greedy first" in self.text and own[pair[1]] < max(own.values()):
            self.traces = {}
        self.traces[pair] = 1 + ("adds 1" in self.text) * self.traces.get(pair, 0)
        name = "return" if re.match("mc|batch|n-step|tree", self.method) else "target"
        found = {name: target, "error" if name == "return" else "TD error": error}
        for (state, action), trace in self.traces.items():
            self.table[state][action] += stated("α", self.facts) * error * trace
            inside = state if action is None else f"{state}, {action}"
            found[f"new {self.symbol}({inside})"] = self.table[state][action]
        decay = self.gamma * (stated("λ", self.text) or 0)
        self.traces = {pair: decay * trace for pair, trace in self.traces.items() if decay}
        return found

    def update_late(self, question, moves):
        first = int(question.text.rpartition(" ")[2]) - 1
        n = stated("has n", self.text)
        reach = int(n) if n else 1 if "episodic" in self.method else len(moves)
        moves = moves[first : first + reach]
        if self.method == "tree-backup":
            return self.learn(moves[0], self.tree(moves))
        target = self.value(self.table if n else self.earlier, moves[-1].onward, moves[-1].then)
        for move in reversed(moves):
            target = move.reward + self.gamma * target
        return self.learn(moves[0], target)

    def tree(self, moves):
        move, *later = moves
        future = self.mean(move.onward)
        if later and (chance := self.policy(move.onward)[move.then]):
            future += chance * (self.tree(later) - self.table[move.onward][move.then])
        return move.reward + self.gamma * future

    def back_up(self, question):
        state = question.text.removeprefix("Back up ")
        table = self.table if "in place" in self.text else self.earlier
        head, *rows = question.outcomes
        pattern = rf"({NUMBER}): ({NUMBER}) → ({STATE})"
        values = [
            sum(
                number(chance) * (number(reward) + self.gamma * self.value(table, to, None))
                for chance, reward, to in re.findall(pattern, row[-1])
            )
            for row in rows
        ]
        new = max(values)
        if "π" in head:
            new = sum(number(row[1]) * value for row, value in zip(rows, values, strict=True))
        self.errors.append(new - self.table[state][None])
        self.table[state][None] = new
        return {f"new V({state})": new}


def check_against_the_key(method, sheet):
    """Where the key has an equals sign it must be exact. Returns the errors that the student found."""
    student = Student(method, sheet)
    for question, answers in zip(sheet.questions, student.answers(), strict=True):
        assert sorted(answers) == sorted(question.blanks)
        sums = {line.name: [piece.text for piece in line.pieces] for line in question.sums}
        for name, answer in answers.items():
            printed = number(sums[name][-1])
            if "≈" in "".join(sums[name]):
                assert abs(printed - answer) <= 1e-6 * max(abs(answer), 1e-3), (question.text, name)
            else:
                assert printed == answer, (question.text, name, printed, answer)
    return student.errors
