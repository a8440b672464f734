"""Equations, after GSM-Infinite: shuffled definitions of quantities, a few of which give the asked value."""

import operator
import re
from collections.abc import Iterator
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
from hayrick.variants.toolkit import (
    DIGITS,
    Ints,
    Names,
    Rng,
    any_of,
    fill,
    fill_around,
    find_all,
    pools,
    read_question,
)

_LARGEST = 999
_LARGEST_FACTOR = 9
_PLUS, _MINUS, _TIMES = range(3)
_OPERATORS_TO_DRAW = (_PLUS, _PLUS, _MINUS, _MINUS, _TIMES)
_TOKENS_PER_STEP = 40

_NAME = re.compile("[a-z]+-[a-z]+")
_OPERAND = re.compile(f"{_NAME.pattern}|[0-9]+")


class Equations(Variant):
    """Each line defines a quantity from numbers and other quantities, and the lines are shuffled.

    The filler is more such lines, which build on the needed ones, so no search by topic can drop it. The
    answer, and every value on the way to it, is from 1 to 999.
    """

    name = "equations"
    summary = "Work out a quantity from a shuffled list of equations, few of which bear on it."
    scorers = ("one_count",)
    origin = origins.GSM_INFINITE
    has_depth = False

    operations: int = Field(8, ge=1, le=256)
    """The difficulty: how many lines the answer needs. Each adds 40 tokens to the default `reserve`."""
    questions_per_context: int = Field(1, ge=1, le=64)
    """How many rows in a run ask about one list. Their answers need none of the same lines."""
    equation: Annotated[Line, template("name", "left", "operator", "right")] = (
        "{name} equals {left} {operator} {right}."
    )
    operators: Annotated[Names, Field(min_length=3, max_length=3)] = ("plus", "minus", "times")
    """The words for adding, subtracting and multiplying."""
    question: Annotated[Line, template("name")] = "What is the value of {name}?"
    prompt: Prompt = (
        "Each line below defines one quantity, whose name is two words joined by a hyphen. The lines are in "
        "no order, so a quantity may be used before it is defined.\n\n{context}\n\n{question}"
    )
    answer_prefix: str = "The value is"

    @property
    def uses_word_lists(self) -> bool:
        return True

    @property
    def purpose(self) -> str:
        return f"A value that takes {self.operations} operations"

    @property
    def default_reserve(self) -> int:
        return 200 + _TOKENS_PER_STEP * self.operations

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        name = read_question(self.question, row.question, name=_NAME)["name"]
        lines = (line for line, _ in row.needles if name in line)
        return {"a number beside the asked name": [[each] for line in lines for each in DIGITS.findall(line)]}

    def draft(self, cell: Cell) -> Growing:
        names = pools.word_pairs(pools.pool_size(cell.length))
        rng = cell.rng()
        common_names = pools.word_pairs(pools.pool_size(0))  # Every length has these.
        needed = rng.distinct(common_names.size, self.rows_per_draft * self.operations)
        unused = map(names.render, needed.tolist())
        asked = []
        lines: list[tuple[str, str, float]] = []
        for _ in range(self.rows_per_draft):
            name = next(unused)
            value = rng.between(1, _LARGEST)
            asked.append((name, value))
            definitions = list(self._define(name, value, self.operations, unused, rng))
            lines += [(name, line, 100 * rng.fraction()) for line in definitions]
        orders = cell.haystack_orders("lines")

        def at_size(size: int, _locate: Locate) -> Draft:
            haystack = self._filler(cell, names, needed, size).at(orders.of(size))
            return Draft.sharing(self._row(name, value, lines, haystack) for name, value in asked)

        return Growing(at_size, most=names.size - len(needed))

    def _define(self, name: str, value: int, steps: int, unused: Iterator[str], rng: Rng) -> Iterator[str]:
        """So many lines that give `name` this value. They are made from the answer back to the numbers."""
        sign, left, right = _operation(value, rng)
        rest = steps - 1
        # Giving one side all the rest makes long chains, and parting it makes branches.
        left_steps = 0 if sign == _TIMES else rng.choice([0, rest, rng.between(0, rest)])
        written = []
        for operand, its_steps in ((left, left_steps), (right, rest - left_steps)):
            written.append(next(unused) if its_steps else str(operand))
            if its_steps:
                yield from self._define(written[-1], operand, its_steps, unused, rng)
        yield fill(self.equation, name=name, left=written[0], operator=self.operators[sign], right=written[1])

    def _filler(self, cell: Cell, names: Pool, needed: Ints, size: int) -> Items:
        """So many lines. Each uses only earlier ones, so none is circular."""
        defined = pools.distinct_ids(cell.haystack_rng("names"), names, size + len(needed), [])
        defined = defined[~np.isin(defined, needed)][:size]
        known = np.concatenate([needed, defined])

        def draw(purpose: str, bound: int) -> Ints:
            return cell.haystack_rng(purpose).integers(bound, size)

        def operand(side: str) -> Ints:
            earlier = known[draw(f"{side} name", 2**62) % np.arange(len(needed), len(known))]
            return np.where(draw(f"{side} kind", 2), _LARGEST + earlier, draw(f"{side} number", _LARGEST))

        signs = np.array(_OPERATORS_TO_DRAW)[draw("operator", len(_OPERATORS_TO_DRAW))]
        left = np.where(signs == _TIMES, 1 + draw("factor", _LARGEST_FACTOR - 1), operand("left"))
        operands = Pool(
            f"1 to {_LARGEST}, then {names.name}",
            _LARGEST + names.size,
            lambda number: str(number + 1) if number < _LARGEST else names.render(number - _LARGEST),
            shared=True,
        )
        columns = {
            "name": (names, defined),
            "left": (operands, left),
            "operator": (pools.listed(self.operators), signs),
            "right": (operands, operand("right")),
        }
        return Items(self.equation, size, columns, loose=True)

    def _row(self, name: str, value: int, lines: list[tuple[str, str, float]], haystack: Items) -> Draft:
        question = fill(self.question, name=name)
        return Draft(
            frame=fill_around(self.prompt, "context", question=question),
            haystack=haystack,
            needles=[Needle(line, depth, asked=owner == name) for owner, line, depth in lines],
            question=question,
            answer_prefix=self.answer_prefix,
            answer_form="<number>",
            target=[str(value)],
            answer=str(value),
            scorer="one_count",
            details={"name": name, "equations": haystack.count + len(lines)},
        )

    def solve(self, text: str) -> Solution:
        arithmetic = dict(zip(self.operators, (operator.add, operator.sub, operator.mul), strict=True))
        slots = {"left": _OPERAND, "operator": re.compile(any_of(arithmetic)), "right": _OPERAND}
        spans: list[Span] = []

        def evaluate(term: str, waiting: tuple[str, ...]) -> int:
            if term.isdigit():
                return int(term)
            if term in waiting:
                raise Unsolvable(f"{term} is defined by itself")
            found = find_all(self.equation, text, name=term, **slots)
            whole = [line for line in found if not text[line.start() - 1 : line.start()].isalpha()]
            if len(whole) != 1:
                raise Unsolvable(f"{term} is defined {len(whole)} times")
            (line,) = whole
            spans.append(line.span())
            left, right = (evaluate(line[side], (*waiting, term)) for side in ("left", "right"))
            return int(arithmetic[line["operator"]](left, right))

        value = evaluate(read_question(self.question, text, name=_NAME)["name"], ())
        return Solution([str(value)], spans, complete=False)


def _operation(value: int, rng: Rng) -> tuple[int, int, int]:
    """An operator and two operands that give the value."""
    factors = [factor for factor in range(2, _LARGEST_FACTOR + 1) if value % factor == 0]
    possible = {_PLUS: value > 1, _MINUS: value < _LARGEST, _TIMES: bool(factors)}
    sign = rng.choice([sign for sign in _OPERATORS_TO_DRAW if possible[sign]])
    if sign == _PLUS:
        part = rng.between(1, value - 1)
        return sign, part, value - part
    if sign == _MINUS:
        taken = rng.between(1, _LARGEST - value)
        return sign, value + taken, taken
    factor = rng.choice(factors)
    return sign, factor, value // factor
