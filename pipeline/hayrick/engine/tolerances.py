"""How full a row must be and how near its depth, checked from the row itself."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from hayrick.dataset.formats import Row, token_counts
from hayrick.dataset.prompts import messages
from hayrick.engine.turns import markup_tokens
from hayrick.recipe import Task
from hayrick.variants import Blocks, Items, Prose

PROSE_SLACK = 16
"""How many tokens a prose row may fall short of its window. A verbatim row may add its longest line."""

DEPTH_POINTS = 1
"""How far a lone needle in prose may stand from the depth asked for, in percentage points.

In a verbatim row it may stand half of the row's longest line away, if that is more.
"""

BLOCKS_SHARE = 0.005
"""The share of its window that a row of blocks may leave unused, if that is more than a block."""

PAIR_SLACK = 1024
"""How many tokens shorter a task's prompt may be than that of a task paired with it."""

_BLOCKS_SLACK = 256  # One step of a Growing may add several short blocks.
_ROUNDING = 0.01
_SPACING_TOKENS = 4  # A needle's own spacing can be counted on either side of it.
_UNEVEN_POINTS = 10  # Beyond this, a share of the characters is checked by counting tokens.
_MOST_UNEVEN = 16  # How many times denser in tokens one part of a haystack can be than another.
_LONGEST_SENTENCE = 6000
_SAMPLE_CHARACTERS = 4096
_LINE = re.compile(r"[ \t\f\n]*[^\n]+")  # With the blank lines before it.


@dataclass(frozen=True)
class Gauges:
    """What makes the checks exact. Both are slow, and are used only on a row that is in doubt."""

    haystack: Callable[[], Prose | Items | Blocks | None] = lambda: None
    """The kind of haystack that the variant drafts."""
    count: Callable[[str], int] | None = None
    """Counts tokens under the dataset's first tokenizer."""


def fit_faults(row: Row, task: Task, gauges: Gauges) -> Iterator[str]:
    """Where a row does not fill its window, or its needles are not at the depths that it states."""
    if not row["length"]:
        if row["depth"] is not None:
            yield "it has a depth and no haystack"
        return
    yield from _fill_faults(row, task, gauges)
    yield from depth_faults(row, gauges.count, _UNEVEN_POINTS)
    if row["depth"] is not None:
        yield from _request_faults(row, task, gauges)


def _fill_faults(row: Row, task: Task, gauges: Gauges) -> Iterator[str]:
    text = row["input"]
    tokens = max(token_counts(row))
    # A token covers a byte or more, but a tokenizer may add one before a word.
    if tokens > len(text) and tokens > 2 * len(text.encode()):
        yield f"its {len(text):,} characters cannot be {tokens:,} tokens"
    unused = task.budget(row["length"]) - tokens - markup_tokens(len(messages(row)))
    slack = unused - _left_for_others(row, task)
    if slack <= PROSE_SLACK:
        return
    haystack = gauges.haystack()
    if isinstance(haystack, Prose):
        # The window may be filled under a further tokenizer, which the gauges lack.
        count = gauges.count if tokens == row["prompt_tokens"] else None
        full = task.verbatim and _within_a_line(slack - PROSE_SLACK, row, count)
    elif isinstance(haystack, Items) and not haystack.loose:
        full = _within_an_item(slack, row, haystack)
    else:
        full = slack <= max(_BLOCKS_SLACK, BLOCKS_SHARE * row["length"]) or _within_an_item(slack, row, None)
    if not full:
        yield f"its {tokens:,} tokens leave {unused:,} of its window unused"


def _left_for_others(row: Row, task: Task) -> int:
    """The tokens that a row may leave for the longer prompts of those that share its haystack."""
    tokens = PAIR_SLACK if task.paired else 0
    if task.variant.rows_per_draft > 1:
        tokens += len(row["input"]) - row["context_end"]
    return tokens


def _request_faults(row: Row, task: Task, gauges: Gauges) -> Iterator[str]:
    wanted = row["depth"] or 0.0
    if wanted not in task.depths:
        yield f"its depth {wanted:g} is none of the task's"
    miss = min((abs((needle["depth"] or 0) - wanted) for needle in row["needles"]), default=100)
    if miss <= DEPTH_POINTS + _ROUNDING:
        return
    # Only a lone needle in prose is promised the depth itself. Others take the nearest boundary.
    haystack = gauges.haystack()
    characters = miss / 100 * sum(map(len, hay_of(row)))
    if isinstance(haystack, Prose) and task.verbatim:
        near = _near_in_lines(row, miss, gauges)
    elif isinstance(haystack, Prose):
        near = len(row["needles"]) > 1 and characters <= min(2 * _longest_part(row, "\n"), _LONGEST_SENTENCE)
    elif isinstance(haystack, Items):
        near = _within_an_item(characters, row, haystack)
    else:
        *before, size = accumulate(map(len, hay_of(row)))
        placed = min((abs(place - wanted / 100 * size) for place in before), default=size)
        near = _within_an_item(min(characters, placed), row, None) or placed <= size * DEPTH_POINTS / 100
    if not near:
        yield f"its depth is {wanted:g}, and its nearest needle is {miss:.3g} points from there"


def _near_in_lines(row: Row, points: float, gauges: Gauges) -> bool:
    """Whether so many points of the haystack are at most half of its longest line."""
    if gauges.count:
        size = _tokens_before(row, gauges.count)[-1]
    else:
        # Never more than the haystack's tokens, as a token covers a byte or more.
        outside = len(row["input"].encode()) - sum(len(piece.encode()) for piece in hay_of(row))
        size = row["prompt_tokens"] - outside
    miss = (points - _ROUNDING) / 100 * size - _SPACING_TOKENS * len(row["needles"])
    return _within_a_line(2 * miss, row, gauges.count)


def _within_a_line(tokens: float, row: Row, count: Callable[[str], int] | None) -> bool:
    """Whether a line of the haystack takes so many tokens. Without a tokenizer, its bytes bound them."""
    lines = (line for piece in hay_of(row) for line in _LINE.findall(piece))
    long_enough = (line for line in lines if len(line.encode()) >= tokens)
    return any(count is None or count(line) >= tokens for line in long_enough)


def depth_faults(row: Row, count: Callable[[str], int] | None, trusted_points: float) -> Iterator[str]:
    """Needles that are not at their stated depth. One within `trusted_points` by characters passes."""
    size = row["context_end"] - row["context_start"] - sum(n["end"] - n["start"] for n in row["needles"])
    taken = row["context_start"]
    tokens_before: list[int] = []
    for place, needle in enumerate(row["needles"]):
        stated = needle["depth"]
        found = 100 * (needle["start"] - taken) / max(size, 1)
        taken += needle["end"] - needle["start"]
        if stated is None:
            yield "a needle in its haystack has no depth"
        elif abs(found - stated) <= trusted_points:
            continue
        elif count is None:
            if not _could_be(stated, found, size):
                yield f"a needle that is said to be at depth {stated:g} is near {found:.0f}"
        else:
            tokens_before = tokens_before or _tokens_before(row, count)
            total = max(tokens_before[-1], 1)
            allowed = total * DEPTH_POINTS / 100 + _SPACING_TOKENS * len(row["needles"])
            if abs(tokens_before[place] - stated / 100 * total) > allowed:
                found = 100 * tokens_before[place] / total
                yield f"a needle that is said to be at depth {stated:g} is at {found:.1f}"


def _tokens_before(row: Row, count: Callable[[str], int]) -> list[int]:
    """The haystack's tokens before each needle, and then in all."""
    return list(accumulate(count(piece) for piece in hay_of(row)))


def _could_be(stated: float, found: float, size: int) -> bool:
    """Whether a share of the tokens and a share of the characters can be those of one place."""
    if abs(stated - found) / 100 * size <= PROSE_SLACK * _SPACING_TOKENS:
        return True
    low, high = sorted((stated, found))
    return high * (100 - low) <= _MOST_UNEVEN * low * (100 - high)


def hay_of(row: Row) -> list[str]:
    """The haystack before each needle, and after the last."""
    starts = [row["context_start"], *(needle["end"] for needle in row["needles"])]
    ends = [*(needle["start"] for needle in row["needles"]), row["context_end"]]
    return [row["input"][start:end] for start, end in zip(starts, ends, strict=True)]


def _within_an_item(amount: float, row: Row, items: Items | None) -> bool:
    """Whether one item of the list could take so many tokens or characters. Bytes bound both."""
    separator = items.separator if items and items.separator else "\n"
    parts = items.template.count(separator) + 1 if items else 1
    fixed = sum(len(text.encode()) for text in (items.template, *items.fixed.values())) if items else 0
    # The item that did not fit is not in the row, and may be longer than any that is.
    return any(
        amount <= 2 * max(fixed, parts * _longest_part(row, separator, reach)) + PROSE_SLACK
        for reach in (_SAMPLE_CHARACTERS, len(row["input"]))
    )


def _longest_part(row: Row, separator: str, reach: int | None = None) -> int:
    end = min(row["context_end"], row["context_start"] + reach) if reach else row["context_end"]
    return max(len(part.encode()) for part in row["input"][row["context_start"] : end].split(separator))
