"""Holding one row's gold to what a solver finds in its prompt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hayrick.layouts.base import Fault, Layout, Reading, Turns, Unread
from hayrick.phrases import cut_short, some_of

SOLVED = "solved"
UNREAD = "unread"


@dataclass(frozen=True)
class Verdict:
    """What was found in a row. One that is unread is never faulty."""

    reading: Reading | None = None
    fault: Fault | None = None
    unread: str | None = None
    """Why nothing can be said of the gold."""
    is_solved: bool = False
    """Whether the text bears out the gold, as that of a duplicate may."""

    @property
    def name(self) -> str:
        return self.fault.kind if self.fault else UNREAD if self.unread else SOLVED


def judge(
    layout: Layout, turns: Turns, task: str, details: Mapping[str, Any], gold: Sequence[str]
) -> Verdict:
    """Solve the prompt, and only then look at the gold."""
    try:
        reading = layout.solve(turns, task, details)
    except Unread as reason:
        return Verdict(unread=str(reason))
    if reading.answer is None:
        return Verdict(reading, unread="no rule can answer a question about documents")
    if isinstance(reading.answer, Fault):
        return Verdict(reading, reading.answer)
    if set(reading.answer) == set(gold):
        return Verdict(reading, is_solved=True)
    found = _shown(reading.answer, gold)
    difference = f"the text gives {found}, and the gold is {_shown(gold, reading.answer)}"
    return Verdict(reading, Fault("wrong_gold", difference))


def _shown(items: Sequence[str], others: Sequence[str]) -> str:
    """Those that the others lack come first, as a long list is cut."""
    ordered = sorted(items, key=set(others).__contains__)
    return f"[{some_of([cut_short(item, 60) for item in ordered], 5)}]"
