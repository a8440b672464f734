"""Find a reply's marked answer: `Answer:`, `Final Answer:`, `\\boxed{}`, `<answer>`, `Ответ:` or `答案：`."""

import re

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.markup import BOX

LABEL = r"(?:\b(?:final )?answer|\b(?:окончательный |итоговый |финальный )?ответ|(?:最[终后])?(?:答案|回答))"
_MARK = regex(
    rf"{BOX}|(?:{LABEL}[是为]?|\b答)[*_ ]{{0,3}}[:：]|^#{{1,6}} {LABEL}\b|【{LABEL}】",
    re.IGNORECASE | re.MULTILINE,
)
_MOST_LINES_APART = 2


def has_mark(text: str) -> bool:
    """Whether plain text marks anything as its answer."""
    return _MARK.search(text) is not None


def marked_start(text: str, end: int) -> int | None:
    """Where the last marked answer before `end` starts, in plain text.

    Marks that follow one another are read together: they are the parts of one answer, or rival guesses.
    """
    starts = [mark.start() for mark in _MARK.finditer(text, 0, end)]
    if not starts:
        return None
    start = starts.pop()
    while starts and are_adjacent(text[starts[-1] : start]):
        start = starts.pop()
    return start


def are_adjacent(between: str) -> bool:
    """Whether no line of working stands between two marks."""
    lines = [line for line in between.split("\n") if line.strip()]
    return len(lines) < _MOST_LINES_APART or (len(lines) == _MOST_LINES_APART and len(lines[1].split()) < 3)
