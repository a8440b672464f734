"""Michelangelo's Latent List: Python statements change a list, and nearly all of them are undone."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from string import ascii_lowercase
from typing import Annotated

import numpy as np
from pydantic import Field

from hayrick.variants import (
    Cell,
    Draft,
    Growing,
    Guesses,
    Items,
    Line,
    Locate,
    Needle,
    Pool,
    Prompt,
    Shown,
    Solution,
    Span,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import DIGITS, Ints, Rng, fill, fill_around, read_question, the_one

_VALUES = range(100, 1000)
_SHORTEST = 8
"""A list is never shorter, so any statement may use an index below this."""
_VIEW = 4
_LASTING = -1
_TOKENS_PER_STEP = 60
_METHODS = ("append", "insert", "insert", "insert", "pop", "remove", "reverse")
"""Lasting statements go through these in rounds, so that no kind is missing."""

# A block leaves any list without x as it was. x comes first and goes last, so the list is never back early.
_BLOCKS = (
    "append({x}) pop()",
    "append({x}) remove({x})",
    "insert({i},{x}) pop({i})",
    "insert({i},{x}) remove({x})",
    "insert({i},{x}) append({y}) pop() pop({i})",
    "append({x}) insert({i},{y}) pop({i}) pop()",
    "insert({i},{x}) reverse() reverse() pop({i})",
    "append({x}) reverse() insert(0,{y}) reverse() pop() remove({x})",
)
_LONGEST_BLOCK = 6
_FORMS = (
    *("append({x})", "remove({x})", "pop()", "reverse()"),
    *(f"insert({index},{{x}})" for index in range(_SHORTEST)),
    *(f"pop({index})" for index in range(_SHORTEST)),
)

_Call = tuple[str, tuple[int, ...]]
"""A method of a list, and its arguments."""


@dataclass(frozen=True)
class _History:
    """A list's first values, and the calls that are not undone."""

    start: Sequence[int]
    calls: Sequence[_Call]

    def result(self, without: int | None = None) -> list[int]:
        """The list at the end, perhaps without one call. A later call that then fails is passed over."""
        values = list(self.start)
        for turn, (method, arguments) in enumerate(self.calls):
            if turn != without:
                with suppress(ValueError, IndexError):
                    getattr(values, method)(*arguments)
        return values

    def decisive(self, view: slice) -> int:
        """How many of the calls would change the sum of the slice, if each alone were lost."""
        gold = sum(self.result()[view])
        return sum(sum(self.result(without=turn)[view]) != gold for turn in range(len(self.calls)))

    def statements(self, name: str) -> list[str]:
        return [f"{name}.{method}({', '.join(map(str, arguments))})" for method, arguments in self.calls]


class LatentList(Variant):
    """A few statements change a list for good. The rest come in short blocks that undo themselves.

    The statements of several lists are interleaved one by one. The gold comes from the lasting statements
    alone, and the solver runs them all. `details.decisive` counts the lasting ones that the gold rests on.
    """

    name = "latent_list"
    summary = "Follow a Python list through many statements, few of which have a lasting effect."
    scorers = ("one_count",)
    origin = origins.LATENT_LIST
    has_depth = False

    operations: int = Field(5, ge=1, le=64)
    """The difficulty: how many statements have a lasting effect. Each adds 60 to the default `reserve`."""
    questions_per_context: int = Field(1, ge=1, le=8)
    """How many rows in a run share one program. Each asks about a list of its own."""
    question: Annotated[Line, template("view")] = "What is the value of {view} after the last statement?"
    prompt: Prompt = "The Python statements below are run in order.\n\n{context}\n\n{question}"
    answer_prefix: str = "The value is"

    @property
    def purpose(self) -> str:
        return f"A list after {self.operations} lasting changes"

    @property
    def default_reserve(self) -> int:
        return 200 + _TOKENS_PER_STEP * self.operations

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        name, view = self._read_view(row.question)
        first = next(line for line, _ in row.needles if line.startswith(f"{name} = "))
        return {"the list as it started": [[str(sum(map(int, DIGITS.findall(first)[view])))]]}

    def draft(self, cell: Cell) -> Growing:
        rng = cell.rng()
        rows = self.rows_per_draft
        # No value stands twice, and the filler uses none of these, so `remove` takes the one that is meant.
        lasting = rng.sample(_VALUES, rows * (_SHORTEST + self.operations))
        histories = {ascii_lowercase[row]: self._history(lasting[row::rows], rng) for row in range(rows)}
        drafts = [self._row(name, history, rng) for name, history in histories.items()]
        shares = np.sort([[rng.fraction() for _ in range(self.operations)] for _ in histories])
        spare = np.setdiff1d(_VALUES, lasting) - _VALUES.start
        statements = Pool("list statements", rows * len(_FORMS) * len(_VALUES), _statement, shared=True)

        def at_size(size: int, _locate: Locate) -> Draft:
            streams = [
                _stream(row, (size + row) // rows, shares[row], spare, cell.haystack_rng(f"list {row}"))
                for row in range(rows)
            ]
            # Were the blocks kept whole, a run of odd length on one list would give a lasting statement away.
            turns = np.arange(rows).repeat([len(stream) for stream in streams])
            turns = turns[cell.haystack_rng("turns").permutation(len(turns))]
            ids = np.empty(len(turns), dtype=np.int64)
            ids[turns.argsort(kind="stable")] = np.concatenate(streams)
            places = np.flatnonzero(ids == _LASTING)
            needles = _needles(histories, turns[places], places - np.arange(len(places)))
            filler = np.delete(ids, places)
            haystack = Items("{statement}", len(filler), {"statement": (statements, filler)}, loose=True)
            return Draft.sharing(
                replace(
                    draft, haystack=haystack, needles=[replace(n, asked=n.text[0] == name) for n in needles]
                )
                for name, draft in zip(histories, drafts, strict=True)
            )

        return Growing(at_size)

    def _history(self, values: list[int], rng: Rng) -> _History:
        """Calls that never bring the list back to an earlier state, so that none of them is undone."""
        start = values[:_SHORTEST]
        states = [start]
        calls: list[_Call] = []
        methods: list[str] = []
        while len(calls) < self.operations:
            methods = methods or list(_METHODS)
            state = list(states[-1])
            new = values[_SHORTEST + len(calls)]
            method = rng.choice(methods)
            arguments = {
                "append": (new,),
                "insert": (rng.below(_SHORTEST), new),
                "pop": rng.choice([(), (rng.below(_SHORTEST),)]),
                "remove": (rng.choice(state),),
                "reverse": (),
            }[method]
            getattr(state, method)(*arguments)
            if len(state) >= _SHORTEST and state not in states:
                methods.remove(method)
                states.append(state)
                calls.append((method, arguments))
        return _History(start, calls)

    def _row(self, name: str, history: _History, rng: Rng) -> Draft:
        """The row that asks about one list, as yet without its statements."""
        first = rng.between(0, len(history.result()) - _VIEW)
        view = slice(first, first + _VIEW)
        gold = str(sum(history.result()[view]))
        question = fill(self.question, view=f"sum({name}[{view.start}:{view.stop}])")
        return Draft(
            frame=fill_around(self.prompt, "context", question=question),
            haystack=Items("", 0),
            needles=[],
            question=question,
            answer_prefix=self.answer_prefix,
            answer_form="<number>",
            target=[gold],
            answer=gold,
            scorer="one_count",
            details={"decisive": history.decisive(view)},
        )

    def _read_view(self, text: str) -> tuple[str, slice]:
        wording = self.question.replace("{view}", "sum({name}[{start}:{stop}])")
        asked = read_question(wording, text, name=re.compile("[a-z]"), start=DIGITS, stop=DIGITS)
        return asked["name"], slice(int(asked["start"]), int(asked["stop"]))

    def solve(self, text: str) -> Solution:
        name, view = self._read_view(text)
        made = the_one(re.finditer(rf"{name} = \[([0-9, ]+)\]", text), f"the assignment to {name}")
        state = tuple(map(int, made[1].split(",")))
        # Each state on the way, with the statement that led to it. Coming back to one erases the detour.
        way: dict[tuple[int, ...], Span] = {state: made.span()}
        for statement in re.finditer(rf"\n{name}\.(\w+)\(([0-9, ]*)\)", text):
            if statement.start() < made.start():
                raise Unsolvable(f"{name} is used before it is assigned")
            state = _after(state, statement[1], statement[2])
            if state in way:
                while next(reversed(way)) != state:
                    way.popitem()
            else:
                way[state] = (statement.start() + 1, statement.end())
        if not view.start < view.stop <= len(state):
            raise Unsolvable(f"the slice is empty, or passes the end of {name}")
        return Solution([str(sum(state[view]))], list(way.values()), complete=False)


def _needles(histories: Mapping[str, _History], owners: Ints, gaps: Ints) -> list[Needle]:
    """The assignments, and then the lasting statements. Each has its list in `owners`, and its gap."""
    needles = [Needle(f"{name} = {list(history.start)}", gap=0) for name, history in histories.items()]
    waiting = [iter(history.statements(name)) for name, history in histories.items()]
    placed = zip(owners.tolist(), gaps.tolist(), strict=True)
    return needles + [Needle(next(waiting[owner]), gap=gap) for owner, gap in placed]


def _stream(owner: int, blocks: int, shares: Sequence[float], spare: Ints, rng: Rng) -> Ints:
    """The statements on one list: blocks of filler, and _LASTING after each of those shares of them."""
    kinds, x, y = rng.integers(2**62, 3 * blocks).reshape(blocks, 3).T
    forms, takes_x, takes_y = _block_tables()[:, kinds % (len(_BLOCKS) * _SHORTEST)]
    values = takes_x * spare[x % len(spare), None] + takes_y * spare[y % len(spare), None]
    ids = (owner * len(_FORMS) + forms) * len(_VALUES) + values
    ends = np.append(0, (forms >= 0).sum(axis=1).cumsum())
    return np.insert(ids[forms >= 0], ends[[int(share * (blocks + 1)) for share in shares]], _LASTING)


@cache
def _block_tables() -> Ints:
    """For each block with each index: its statements' places in _FORMS or -1, and which take x, and y."""
    tables = np.full((3, len(_BLOCKS) * _SHORTEST, _LONGEST_BLOCK), -1)
    for kind, (block, index) in enumerate(product(_BLOCKS, range(_SHORTEST))):
        for turn, call in enumerate(block.replace("{i}", str(index)).split()):
            tables[:, kind, turn] = _FORMS.index(call.replace("{y}", "{x}")), "{x}" in call, "{y}" in call
    return tables


def _statement(number: int) -> str:
    kind, value = divmod(number, len(_VALUES))
    owner, form = divmod(kind, len(_FORMS))
    return f"{ascii_lowercase[owner]}.{fill(_FORMS[form], x=_VALUES[value]).replace(',', ', ')}"


def _after(state: tuple[int, ...], method: str, written: str) -> tuple[int, ...]:
    """The solver's interpreter: the list after one statement. No row is ever run as code."""
    match method, [int(argument) for argument in written.split(",") if argument]:
        case "append", [value]:
            return (*state, value)
        case "insert", [index, value]:
            return (*state[:index], value, *state[index:])
        case "pop", [] if state:
            return state[:-1]
        case "pop", [index] if index < len(state):
            return state[:index] + state[index + 1 :]
        case "remove", [value] if value in state:
            index = state.index(value)
            return state[:index] + state[index + 1 :]
        case "reverse", []:
            return state[::-1]
    raise Unsolvable(f"{method}({written}) fails on {list(state)}")
