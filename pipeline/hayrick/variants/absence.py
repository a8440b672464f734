"""Absence, after AbsenceBench: a list, then a copy of it that lacks a few lines."""

import re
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
    Prompt,
    Shown,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import DIGITS, fill, fill_around, pools, read_question, refuse_whole_leak

_CONTROL_LINES_PER_OMISSION = 24
_TOKENS_PER_OMISSION = 40
_ENTRY = re.compile(r"^[a-z]+-[a-z]+$", re.MULTILINE)


class Absence(Variant):
    """A list of word pairs fills half of the length, and a copy that lacks a few of them the other half.

    The `needles` are those lines, in the original. At length 0, the copy has 24 lines for each of them.
    """

    name = "absence"
    summary = "Name the few lines that a copy of a long list leaves out."
    scorers = ("items",)
    origin = origins.ABSENCE_BENCH
    has_depth = False

    jumble: int = Field(1, ge=1, le=1_000_000)
    """The difficulty: the copy shuffles each run of so many lines. With 1 it keeps their order."""
    omissions: int = Field(4, ge=1, le=100)
    """How many lines the copy lacks. Each is a share of the score."""
    divider: Line = "The copy:"
    """The line between the original and the copy."""
    question: Annotated[Line, template("count")] = (
        "Which lines of the original are missing from the copy? Name exactly {count}, in any order."
    )
    prompt: Prompt = (
        "Below is a list in which no line occurs twice, and then a copy of it. The copy leaves out a few "
        "lines and adds none. Its lines may have changed places.\n\nThe original:\n{context}\n\n{question}"
    )
    answer_prefix: str = "The missing lines are:"

    @property
    def uses_word_lists(self) -> bool:
        return True

    @property
    def purpose(self) -> str:
        order = f"shuffles each {self.jumble} lines" if self.jumble > 1 else "keeps the order"
        return f"The {self.omissions} lines missing from a copy that {order}"

    @property
    def default_reserve(self) -> int:
        return 200 + _TOKENS_PER_OMISSION * self.omissions

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        original = row.text[row.context[0] : row.text.index(f"\n\n{self.divider}\n", row.context[0])]
        return {
            "the first lines": [original.split("\n", self.omissions)[:-1]],
            "the last lines": [original.rsplit("\n", self.omissions)[1:]],
        }

    def draft(self, cell: Cell) -> Growing:
        lines = pools.word_pairs(pools.pool_size(cell.length))
        rng = cell.rng()
        missing = rng.distinct(pools.word_pairs(pools.pool_size(0)).size, self.omissions).tolist()
        gold = list(map(lines.render, missing))
        places = sorted(rng.fraction() for _ in gold)
        question = fill(self.question, count=self.omissions)

        def at_size(size: int, _locate: Locate) -> Draft:
            kept = pools.distinct_ids(cell.haystack_rng("lines"), lines, size, missing)
            order = np.lexsort(
                (cell.haystack_rng("order").integers(2**62, size), np.arange(size) // self.jumble)
            )
            # The divider takes the place of one spare item between the two lists.
            ids = np.concatenate([kept, kept[:1], kept[order]])
            divider = {size: f"\n{self.divider}"}
            return Draft(
                frame=fill_around(self.prompt, "context", question=question),
                haystack=Items("{line}", len(ids), {"line": (lines, ids)}, replaced=divider, loose=True),
                needles=[
                    Needle(line, gap=int(at * (size + 1))) for line, at in zip(gold, places, strict=True)
                ],
                question=question,
                answer_prefix=self.answer_prefix,
                answer_form="<line>, <line>, ..." if self.omissions > 1 else "<line>",
                target=gold,
                answer=", ".join(gold),
                scorer="items",
                details={"shape": "pair", "lines": size + self.omissions},
            )

        fewest = self.omissions * (1 if cell.length else _CONTROL_LINES_PER_OMISSION)
        return Growing(at_size, fewest, lines.size - self.omissions)

    def solve(self, text: str) -> Solution:
        wanted = int(read_question(self.question, text, count=DIGITS)["count"])
        original, divider, copy = text.partition(f"\n{self.divider}\n")
        if not divider:
            raise Unsolvable("there is no copy")
        listed = _distinct_lines(original)
        copied = _distinct_lines(copy)
        if added := copied - listed:
            raise Unsolvable(f"the copy adds {min(added)}")
        missing = sorted(listed - copied)
        if len(missing) != wanted:
            raise Unsolvable(f"{len(missing)} lines are missing, not {wanted}")
        starts = [f"\n{original}".index(f"\n{line}\n") for line in missing]
        spans = [(start, start + len(line)) for start, line in zip(starts, missing, strict=True)]
        for line in missing:
            refuse_whole_leak(line, text, spans)
        return Solution(missing, spans, ordered=False)


def _distinct_lines(text: str) -> set[str]:
    lines = _ENTRY.findall(text)
    distinct = set(lines)
    if len(distinct) != len(lines):
        raise Unsolvable("a line stands twice in one list")
    return distinct
