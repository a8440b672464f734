"""Parts of a variant's `candidates` and `shortcuts`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from hayrick.text.templates import compiled, parse
from hayrick.variants.base import Candidate, Guesses, Shown

NO_DISTRACTORS = "There are no distractors, so quoting what is out of place is enough."
"""A variant's `shortcut`, where that is so."""

_STRETCH = 400  # Characters that hold a whole line of any usual list.
_ANYTHING = re.compile(".+?")
_COUNTED = 2000
_PARTS = ("first", "middle", "last")
COUNTING_RULES = tuple(f"counting in the {part} {_COUNTED:,} characters" for part in _PARTS)


@lru_cache(maxsize=64)
def pattern_of(template: str, **slots: str | re.Pattern[str]) -> re.Pattern[str]:
    """A pattern for the filled template as a whole line.

    A slot is a fixed text, or a pattern that is captured by its name. One that is not given takes any text.
    """
    every_slot = dict.fromkeys(parse(template)[1], _ANYTHING) | slots
    pattern, _ = compiled(template, tuple(every_slot.items()))
    return re.compile(f"^{pattern.pattern}$", re.MULTILINE)


def read_needles(row: Shown, pattern: re.Pattern[str]) -> list[tuple[re.Match[str], float | None]]:
    """Each needle that has the pattern, with its depth."""
    return [(found, depth) for text, depth in row.needles if (found := pattern.search(text))]


def offered(
    needles: Sequence[tuple[re.Match[str], float | None]], answer: Callable[[re.Match[str]], Sequence[str]]
) -> list[Candidate]:
    """A candidate for each needle of `read_needles`."""
    return [Candidate(answer(found), found.string, depth) for found, depth in needles]


def _stretches(row: Shown, size: int) -> Iterator[tuple[str, int, int]]:
    """The first, the middle and the last `size` characters of the haystack, as a name and a span."""
    start, end = row.context
    for name, low in zip(_PARTS, (start, (start + end - size) // 2, end - size), strict=True):
        yield name, max(low, start), min(max(low, start) + size, end)


def lines_by_place(row: Shown, line: re.Pattern[str]) -> dict[str, Guesses]:
    """The shortcuts of a list in which each line offers a `value`: its first, middle and last line."""
    rules: dict[str, Guesses] = {}
    for name, low, high in _stretches(row, _STRETCH):
        values = [found["value"] for found in line.finditer(row.text[low:high])]
        place = {"first": 0, "middle": len(values) // 2, "last": -1}[name]
        rules[f"the {name} line"] = [[values[place]]] if values else []
    return rules


def counts_by_place(row: Shown, wanted: int) -> dict[str, Guesses]:
    """The shortcuts of a list of words: the most frequent in a short stretch of it."""
    rules: dict[str, Guesses] = {}
    for rule, (_, low, high) in zip(COUNTING_RULES, _stretches(row, _COUNTED), strict=True):
        counts = Counter(row.text[low:high].split())
        words = [word for word, _ in counts.most_common() if word[0].isalpha()]
        rules[rule] = [words[:wanted]]
    return rules
