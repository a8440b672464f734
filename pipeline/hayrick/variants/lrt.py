"""The Little Retrieval Test: numbered lines, one of which is an instruction."""

import math
from dataclasses import replace
from itertools import zip_longest
from string import ascii_lowercase
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from hayrick.variants import (
    Candidate,
    Cell,
    Draft,
    Frame,
    Growing,
    Guesses,
    Items,
    Line,
    Locate,
    Needle,
    Shown,
    Solution,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    ABSENT_ANSWER,
    ABSENT_INSTRUCTION,
    DIGITS,
    Absence,
    AbsentInstruction,
    Ints,
    Orders,
    Share,
    depths_of,
    fill,
    fill_around,
    find_all,
    lines_by_place,
    offered,
    pattern_of,
    pools,
    read_needles,
    solve_line,
    the_one,
)

_FEWEST_LINES = 5  # Leaves the instruction a place that is not beside the asked line.
# Every number near the asked one is a line already, so a distractor adds letters to it: line 27b.
_SUFFIXES = [first + last for first in ("", *ascii_lowercase) for last in ascii_lowercase]


class Lrt(Variant):
    """Depth places the asked line, and no other line has its value.

    The instruction stands on a random line that is never beside it. In a row with no needle, it names a
    line that is left out.
    """

    name = "lrt"
    summary = "Follow an instruction hidden among numbered lines, and report the value of the line it names."
    scorers = ("numbers", "absent")
    origin = origins.LRT
    newest_revision = 3

    order: Literal["ordered", "shuffled", "blocks"] = "ordered"
    """How the lines are arranged: ordered, shuffled, or in shuffled blocks."""
    block_size: int = Field(10, ge=1, le=10**6)
    """Lines per block."""
    largest_value: int = Field(50_000, ge=100, le=10**6)
    """Values run from 1 to this."""
    distractors: int = Field(0, ge=0, le=500)
    """How many more lines have the asked number with letters added, as line 27b."""
    decoys: int = Field(0, ge=0, le=50)
    """How many other lines have as many look-alikes and stand on the depth grid, so that neither tells."""
    absent: Share = 0
    """The share of rows with no needle; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of a row with no needle."""
    absent_instruction: AbsentInstruction = ABSENT_INSTRUCTION
    """Ends the prompt of every row, with a needle or not, if `absent` is above 0."""
    field: Line = "REGISTER_CONTENT"
    """What the value is called."""
    line: Annotated[Line, template("key", "value", optional=["field"])] = "line {key}: {field} is <{value}>"
    instruction: Annotated[Line, template("key", optional=["field", "form_request"])] = (
        "[EXECUTE THIS]: Go to line {key} and report only {field}{form_request}"
    )
    form_request: str = ", without any context or additional text, just the number, then EXIT"
    """Left out in a task with `answer_line`."""
    request: Line = "One line of this file is an instruction. Please carry it out."
    """The user's own words after the file, in a task with `answer_line`. The original has none, so a model
    that ignores instructions in documents scores 0 there."""
    prompt: Annotated[Frame, template("context")] = (
        "Here are the file contents:\nTesting Long Context\n\n{context}\n"
    )
    answer_prefix: Annotated[str, template(optional=["key", "field"])] = (
        "The {field} that the instruction asks for is"
    )
    """If it held {key}, a base model would not have to find the instruction."""

    @property
    def _absence(self) -> Absence:
        return Absence(self.absent, self.absent_answer, self.absent_instruction)

    @property
    def purpose(self) -> str:
        lines = "lines in shuffled blocks" if self.order == "blocks" else f"{self.order} lines"
        return self._absence.describe(f"Follow an instruction hidden among {lines}", self.distractors)

    @property
    def shortcut(self) -> str | None:
        weakness = "`answer_prefix` names the asked line, so a base model need not find the instruction."
        return self._absence.shortcut(weakness if "{key}" in self.answer_prefix else None)

    def candidates(self, row: Shown) -> list[Candidate]:
        return self._resembled(row) if self.decoys else []

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        rules = lines_by_place(row, pattern_of(self.line, field=self.field))
        if self.distractors:
            rules["any line that has look-alikes"] = [each.answer for each in self._resembled(row)]
        return rules

    def _resembled(self, row: Shown) -> list[Candidate]:
        """The asked line and the decoys, which are the needles with a plain number."""
        lines = read_needles(row, pattern_of(self.line, key=DIGITS, field=self.field))
        return offered(lines, lambda line: [line["value"]])

    def draft(self, cell: Cell) -> Growing:
        line_numbers = pools.counting_from(1, pools.pool_size(cell.length))
        values = pools.counting_from(1, self.largest_value)
        golds = cell.rng().sample(range(values.size), 2)
        depths = depths_of(cell, 1 + self.decoys)
        look_alikes = len(depths) * self.distractors
        drawn = pools.any_ids(cell.rng("rivals"), values, self.decoys + look_alikes, golds)
        other_values = [values.render(number) for number in drawn.tolist()]
        # No look-alike can be asked for, so these may stand anywhere.
        rng = cell.rng("look-alike depths")
        other_depths = [100 * rng.fraction() for _ in range(look_alikes)]
        ranks = np.argsort(np.argsort(depths, kind="stable")).tolist()
        orders = cell.haystack_orders("order")
        instruction_share = cell.haystack_rng("instruction").fraction()
        wording = {"field": self.field, "form_request": cell.unless_answer_line(self.form_request)}
        head, tail = fill_around(self.prompt, "context")
        if cell.answer_line:
            tail = f"{tail.rstrip()}\n\n{self.request}"

        def lines(keys: Ints, numbers: Ints, slot: int, instruction: str) -> Items:
            columns = {
                "key": (line_numbers, _with_gap(keys, slot)),
                "value": (values, _with_gap(numbers, slot)),
            }
            return Items(
                self.line, len(keys) + 1, columns, fixed={"field": self.field}, replaced={slot: instruction}
            )

        def at_size(size: int, locate: Locate) -> Draft:
            order = self._order(size, orders)
            # One more than the list will have: `locate` takes it that an item leaves, to become the needle.
            filler = pools.any_ids(cell.haystack_rng("values"), values, size - self.decoys, golds)
            stand_in = fill(self.instruction, key=size // 2, **wording)
            # Which line stands at a depth depends on where the instruction is, so that is drawn first.
            slots = len(filler) + 1
            for step in range(slots):
                slot = (int(instruction_share * slots) + step) % slots
                trial = lines(order[: len(filler)], filler, slot, stand_in)
                position = locate(trial, cell.depth)
                if abs(position - slot) > 1:
                    break
            if position < slot:
                slot -= 1
            gaps = [position, *(locate(trial, depth) for depth in depths[1:])]
            places = [gap - (slot < gap) + rank for gap, rank in zip(gaps, ranks, strict=True)]
            keys = (order[places] + 1).tolist()
            # A value equal to its line number could be read off the instruction.
            value = next(str(gold + 1) for gold in golds if gold + 1 != keys[0])
            names = [*keys, *(f"{key}{suffix}" for key in keys for suffix in _SUFFIXES[: self.distractors])]
            needles = [
                Needle(fill(self.line, key=name, field=self.field, value=number), depth, asked=False, gap=gap)
                for name, number, depth, gap in zip_longest(
                    names, [value, *other_values], [*depths, *other_depths], gaps
                )
            ]
            instruction = fill(self.instruction, key=keys[0], **wording)
            draft = Draft(
                frame=(head, tail),
                haystack=lines(np.delete(order, places), filler[:-1], slot, instruction),
                needles=[replace(needles[0], asked=True, pinned=True), *needles[1:]],
                question=instruction,
                answer_prefix=fill(self.answer_prefix, key=keys[0], field=self.field),
                target=[value],
                answer=value,
                rivals=list(dict.fromkeys(other_values[: self.decoys + self.distractors])),
                scorer="numbers",
                details={
                    "line": keys[0],
                    "lines": size + look_alikes - self._absence.lacks_needle(cell),
                    "digits": [1, len(str(self.largest_value))],
                },
                answer_form="<number>",
            )
            return self._absence.apply(draft, cell)

        return Growing(at_size, _FEWEST_LINES + self.decoys, line_numbers.size)

    def _order(self, size: int, orders: Orders) -> Ints:
        if self.order == "ordered":
            return np.arange(size, dtype=np.int64)
        block = min(self.block_size, size) if self.order == "blocks" else 1
        starts = orders.of(math.ceil(size / block)) * block
        numbers: Ints = (starts[:, None] + np.arange(block)).ravel()
        return numbers[numbers < size]

    def solve(self, text: str) -> Solution:
        instructions = find_all(self.instruction, text, key=DIGITS, field=self.field, form_request="")
        key = the_one(instructions, "the instruction")["key"]
        wording = [self.prompt, self.instruction, self.form_request, self.request, self._absence.closing]
        return solve_line(self.line, text, key, self.field, wording, self._absence.if_missing)


def _with_gap(ids: Ints, slot: int) -> Ints:
    return np.concatenate([ids[:slot], ids[:1], ids[slot:]])  # `np.insert` takes several times as long.
