"""The Little Retrieval Test: numbered lines, one of which is an instruction."""

import math
from dataclasses import replace
from string import ascii_lowercase
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from hayrick.variants import (
    Cell,
    Draft,
    Frame,
    Growing,
    Items,
    Line,
    Locate,
    Needle,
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
    fill,
    fill_around,
    find_all,
    pools,
    scattered,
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
    newest_revision = 2

    order: Literal["ordered", "shuffled", "blocks"] = "ordered"
    """How the lines are arranged: ordered, shuffled, or in shuffled blocks."""
    block_size: int = Field(10, ge=1, le=10**6)
    """Lines per block."""
    largest_value: int = Field(50_000, ge=100, le=10**6)
    """Values run from 1 to this."""
    distractors: int = Field(0, ge=0, le=500)
    """How many more lines have the asked number with letters added, as line 27b."""
    decoys: int = Field(0, ge=0, le=50)
    """How many other lines have as many look-alikes, so that these do not point to the asked line."""
    absent: Share = 0
    """The share of rows with no needle; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of a row with no needle."""
    absent_instruction: AbsentInstruction = ABSENT_INSTRUCTION
    """Ends the prompt of every row, with a needle or not, if `absent` is above 0."""
    field: Line = "REGISTER_CONTENT"
    """What the value is called."""
    line: Annotated[Line, template("key", "value", optional=["field"])] = "line {key}: {field} is <{value}>"
    instruction: Annotated[Line, template("key", optional=["field"])] = (
        "[EXECUTE THIS]: Go to line {key} and report only {field}, without any context or additional text, "
        "just the number, then EXIT"
    )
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
    def shortcut(self) -> str:
        best = (
            "The first or the last line answers only rows at depth 0 or 100, and scores 0.09 with the "
            "default depths."
        )
        if self.distractors and self.decoys:
            lines = 1 + self.decoys
            best = f"Reporting any one of the {lines} lines with look-alikes scores about {1 / lines:.2f}."
        elif self.distractors:
            best = (
                "Only the asked line has look-alikes, such as line 27b. Reporting the line that they "
                "resemble scores 1.00, without the instruction."
            )
        if "{key}" in self.answer_prefix:
            best += " `answer_prefix` names the asked line, so a base model need not find the instruction."
        return self._absence.shortcut(best)

    def draft(self, cell: Cell) -> Growing:
        line_numbers = pools.counting_from(1, pools.pool_size(cell.length))
        values = pools.counting_from(1, self.largest_value)
        gold, spare_gold = cell.rng().sample(range(values.size), 2)
        rival_ids = pools.any_ids(cell.rng("rivals"), values, self.distractors, [gold, spare_gold])
        rivals = [values.render(number) for number in rival_ids.tolist()]
        decoy_ids = pools.any_ids(
            cell.rng("decoy values"), values, self.decoys * self.distractors, [gold, spare_gold]
        )
        values_of_look_alikes = [*rivals, *map(values.render, decoy_ids.tolist())]
        orders = cell.haystack_orders("order")
        instruction_share = cell.haystack_rng("instruction").fraction()
        missing_lines = 1 if self._absence.lacks_needle(cell) else 0

        def at_size(size: int, locate: Locate) -> Draft:
            order = self._order(size, orders)
            filler = pools.any_ids(cell.haystack_rng("values"), values, size - 1, [gold, spare_gold])

            def lines(keys: Ints, numbers: Ints, slot: int, instruction: str) -> Items:
                columns = {
                    "key": (line_numbers, _with_gap(keys, slot)),
                    "value": (values, _with_gap(numbers, slot)),
                }
                return Items(
                    self.line,
                    len(keys) + 1,
                    columns,
                    fixed={"field": self.field},
                    replaced={slot: instruction},
                )

            # Which line stands at the depth depends on where the instruction is, so that is drawn first.
            first_slot = int(instruction_share * (size + 1))
            stand_in = fill(self.instruction, key=size // 2, field=self.field)
            for step in range(size + 1):
                slot = (first_slot + step) % (size + 1)
                position = locate(lines(order, np.append(filler, gold), slot, stand_in), cell.depth)
                if abs(position - slot) > 1:
                    break
            asked = position - 1 if slot < position else position
            if position < slot:
                slot -= 1  # The asked line leaves the list, to become the needle.
            key = int(order[asked]) + 1
            # A value equal to its line number could be read off the instruction.
            value = gold + 1 if gold + 1 != key else spare_gold + 1
            instruction = fill(self.instruction, key=key, field=self.field)
            needle = Needle(fill(self.line, key=key, field=self.field, value=value), cell.depth, pinned=True)
            resembled = [key, *self._decoy_lines(cell, size, key)]
            names = [f"{line}{suffix}" for line in resembled for suffix in _SUFFIXES[: self.distractors]]
            look_alikes = [
                fill(self.line, key=name, field=self.field, value=other)
                for name, other in zip(names, values_of_look_alikes, strict=True)
            ]
            draft = Draft(
                frame=fill_around(self.prompt, "context"),
                haystack=lines(np.delete(order, asked), filler, slot, instruction),
                needles=[replace(needle, gap=position), *scattered(look_alikes, cell)],
                question=instruction,
                answer_prefix=fill(self.answer_prefix, key=key, field=self.field),
                target=[str(value)],
                answer=str(value),
                rivals=list(dict.fromkeys(rivals)),
                scorer="numbers",
                details={
                    "line": key,
                    "lines": size + len(look_alikes) - missing_lines,
                    "digits": [1, len(str(self.largest_value))],
                },
            )
            return self._absence.apply(draft, cell)

        return Growing(at_size, max(_FEWEST_LINES, self.decoys + 1), line_numbers.size)

    def _decoy_lines(self, cell: Cell, size: int, key: int) -> list[int]:
        if not self.decoys:
            return []
        lines = cell.rng("decoys").sample(range(1, size + 1), self.decoys + 1)
        return [line for line in lines if line != key][: self.decoys]

    def _order(self, size: int, orders: Orders) -> Ints:
        if self.order == "ordered":
            return np.arange(size, dtype=np.int64)
        block = min(self.block_size, size) if self.order == "blocks" else 1
        starts = orders.of(math.ceil(size / block)) * block
        numbers: Ints = (starts[:, None] + np.arange(block)).ravel()
        return numbers[numbers < size]

    def solve(self, text: str) -> Solution:
        instructions = find_all(self.instruction, text, key=DIGITS, field=self.field)
        key = the_one(instructions, "the instruction")["key"]
        wording = [self.prompt, self.instruction, self._absence.closing]
        return solve_line(self.line, text, key, self.field, wording, self._absence.if_missing)


def _with_gap(ids: Ints, slot: int) -> Ints:
    return np.concatenate([ids[:slot], ids[:1], ids[slot:]])  # `np.insert` takes several times as long.
