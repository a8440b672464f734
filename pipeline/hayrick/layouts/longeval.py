"""LongEval's line retrieval, as in LongChat's `testcases/N_lines.jsonl`."""

import re
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any

from hayrick.layouts.base import (
    Case,
    Fault,
    Layout,
    Reading,
    Record,
    Turns,
    Unread,
    last,
    number_of,
    text_of,
)

_QUESTION = re.compile(r"Tell me what is the <\w+> in line (?P<key>[^\n?]+)\?")
_LINE = re.compile(r"^line (?P<key>.+): \w+ is <(?P<value>\d+)>", re.MULTILINE)
_BUDGET = 100


class Longeval(Layout):
    name = "longeval"
    signs = ({"prompt", "expected_number"},)
    variant = "imported_longeval"
    exports = ("longchat",)
    license = "apache-2.0"
    suffix = ".jsonl"

    def case(self, record: Record, task: str | None) -> Case:
        number = number_of(record, "expected_number")
        if number is None:
            raise Unread("its `expected_number` is not a whole number")
        gold = str(number)
        return Case(
            turns=[("user", text_of(record, "prompt"))],
            task=task or "lines",
            target=[gold],
            answer=gold,
            scorer="last_number",
            max_new_tokens=_BUDGET,
            stated_tokens=number_of(record, "token_size"),
        )

    def solve(self, turns: Turns, task: str, details: Mapping[str, Any]) -> Reading:
        text = turns[0][1]
        asked = last(_QUESTION.finditer(text))
        lines = list(_LINE.finditer(text))
        if not lines:
            raise Unread("it has none of LongEval's lines")
        context = (lines[0].start(), lines[-1].end())
        found = [line for line in lines if line["key"] == asked["key"]]
        values = list(dict.fromkeys(line["value"] for line in found))
        if not values:
            return Reading(asked[0], context, Fault("no_answer", f"no line has the key {asked['key']}"))
        if len(values) > 1:
            fault = Fault("several_answers", f"the key {asked['key']} has the values {', '.join(values)}")
            return Reading(asked[0], context, fault)
        return Reading(asked[0], context, values, [line.span() for line in found])

    def window_of(self, tokens: Sequence[int]) -> int:
        """Its sizes are counts of lines, and lie too close for powers of two."""
        return max(round(median(tokens) / 100) * 100, 100)

    def refusal(self, row: Record) -> str | None:
        if reason := super().refusal(row):
            return reason
        return None if row["target"][0].isdecimal() else "its gold must be a number"

    def path(self, row: Record) -> str:
        return f"{row['task']}/testcases/{len(_lines_of(row))}_lines"

    def record(self, row: Record) -> dict[str, Any]:
        lines = _lines_of(row)
        asked = next((needle for needle in row["needles"] if needle["asked"]), None)
        line = row["input"][asked["start"] : asked["end"]] if asked else ""
        key = _LINE.match(line)
        return {
            "random_idx": [key and key["key"], lines.index(line) if line in lines else None],
            "expected_number": int(row["target"][0]),
            "num_lines": len(lines),
            "token_size": row["prompt_tokens"],
            "correct_line": line + "\n",
            "prompt": row["input"],
        }


def _lines_of(row: Record) -> list[str]:
    return str(row["input"][row["context_start"] : row["context_end"]]).splitlines()
