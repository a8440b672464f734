"""Whether a server read the whole of a prompt.

A low count has three causes: the server cut the prompt, it left its cached tokens out of the count, or its
vocabulary packs the text more tightly than the dataset's. Rows that were read whole give each task's ratio.
A count far from it is looked into: a short excerpt measures the vocabulary, and the same prompt under a new
first line, which no cache holds, shows what the server can read. Padded to the size of the reply, it shows
whether the server kept the whole prompt while it wrote.
"""

import math
import secrets
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from hayrick.predictions.prediction import Usage

Row = Mapping[str, Any]
Count = Callable[[Row], int | None]

SHORT_ROW = 4096
"""The most tokens in a row that is cheap to learn from."""
USUAL_STEP = 1024
"""Most windows are multiples of it, and few are smaller."""
OVERFLOWED = "the prompt and the reply outgrew the server's window, so it dropped a part of the prompt"

_TOO_SHORT_TO_CUT = 256
_EXCERPT_TOKENS = 768
_EXCERPT_PIECES = 12
_TEMPLATE_SLACK = 32
_LARGEST_TEMPLATE = 600
_FIRST_LINE_TOKENS = 16
_ROUNDING = 4
_BARE_ANSWER = 32  # So short a reply is looked into only where it crosses a likely window.

# The share of the expected count that passes for a whole prompt, by where the expectation comes from.
_BY_TOKENIZER = 0.98
_BY_OTHER_ROWS = 0.9
_BY_EXCERPT = 0.85
_UNCONFIRMED_ENGLISH = 0.75
_UNCONFIRMED_OTHER = 0.6  # Passages differ more in their cost.
# With nothing to go by: on Russian a newer vocabulary may take a fifth of the tokens of gpt2.
_UNKNOWN_ENGLISH = 0.4
_UNKNOWN_OTHER = 0.15


@dataclass(frozen=True)
class Reading:
    """How much of a prompt the server read, cached tokens included, and should have. None is unknown."""

    tokens: int | None
    expected: int | None
    truncated: bool = False


@dataclass
class _Totals:
    """Of the rows of one task and length that were read whole."""

    rows: int = 0
    ours: int = 0
    theirs: int = 0


class TokenCounts:
    """Threads may share one.

    `ask_count` has the server count a row that is made up here, and gives None if it will not.
    A file's counts have no server behind them, and so no `ask_count`.
    `count_exactly` counts a row with the model's tokenizer.
    """

    def __init__(self, ask_count: Count | None, language: str, count_exactly: Count | None = None) -> None:
        self._ask_count = ask_count or (lambda row: None)
        # With no server to measure it, all that is counted beyond our own tokens may be a chat template.
        self._unmeasured_template = 0 if ask_count else _LARGEST_TEMPLATE
        self._count_exactly = count_exactly
        is_english = language.partition("-")[0] == "en"
        self._least_share = _UNKNOWN_ENGLISH if is_english else _UNKNOWN_OTHER
        self._unconfirmed = _UNCONFIRMED_ENGLISH if is_english else _UNCONFIRMED_OTHER
        self._whole: dict[str, dict[int, _Totals]] = defaultdict(dict)
        self._measures: dict[tuple[str, int], tuple[int, float] | None] = {}
        self._longest_whole = 0
        self._shortest_cut = math.inf
        self._most_held = 0
        self._least_dropped = math.inf
        self._cut_to: set[int] = set()
        self._cached_apart = False
        self._cached_unreported = False
        self._lock = threading.Lock()

    def learn(self, row: Row, tokens: int) -> None:
        """Take the server's count of a row that it read whole."""
        if row["prompt_tokens"] < _TOO_SHORT_TO_CUT:  # Mostly instructions and chat markup.
            return
        with self._lock:
            totals = self._whole[row["task"]].setdefault(row["length"], _Totals())
            totals.rows += 1
            totals.ours += row["prompt_tokens"]
            totals.theirs += tokens

    def expected(self, row: Row) -> int | None:
        """What the server should count for a row."""
        if self._count_exactly:
            return self._count_exactly(row)
        size: int = row["prompt_tokens"]
        with self._lock:
            known = self._whole[row["task"]].values()
            points = [(totals.ours / totals.rows, totals.theirs / totals.rows) for totals in known]
        if not points or size < _TOO_SHORT_TO_CUT:
            return None
        points.sort(key=lambda point: abs(math.log(point[0] / size)))
        ours, theirs = points[0]
        ratio = (theirs - min(max(theirs - ours, 0), self._unmeasured_template)) / ours
        # Two lengths tell the ratio from the overhead of a chat template.
        for other_ours, other_theirs in points[1:]:
            if abs(other_ours - ours) > ours / 4:
                ratio = max((other_theirs - theirs) / (other_ours - ours), ratio / 4)
                break
        return round(theirs + ratio * (size - ours))

    def take_ceiling(self, tokens: int) -> None:
        """Take a count for the most that the server reads."""
        with self._lock:
            self._cut_to.add(tokens)

    def is_ceiling(self, tokens: int) -> bool:
        """Whether the server has cut a prompt to this count."""
        return tokens in self._cut_to

    def would_be_cut(self, expected: int | None) -> bool:
        """Whether the server has cut a prompt of about this size, or a shorter one."""
        return expected is not None and expected >= 0.99 * self._shortest_cut

    def read(self, row: Row, usage: Usage, expected: int | None) -> Reading:
        """Judge the server's count of a row. This may send it further requests."""
        if usage.prompt_tokens is None:
            return Reading(None, expected)
        tokens = self._with_cached(usage, expected)
        if row["prompt_tokens"] < _TOO_SHORT_TO_CUT:
            return Reading(tokens, expected)
        surprising = tokens < _BY_OTHER_ROWS * (expected or row["prompt_tokens"])
        if row["prompt_tokens"] > USUAL_STEP:  # A cut may be slight.
            surprising |= tokens == self._longest_whole or tokens + _ROUNDING < (expected or math.inf)
        expected, least = self._least_whole(row, tokens, expected)
        if tokens < least:
            return self._explain(row, usage, expected, least)
        suspect = surprising or (_is_round(tokens) and tokens < (expected or math.inf))
        if tokens in self._cut_to or (suspect and self._is_a_ceiling(row, tokens)):
            return self._cut(tokens, expected)
        if self._cached_unreported and expected and tokens < _BY_TOKENIZER * expected:
            return Reading(None, expected)
        self._take_whole(row, tokens)
        return Reading(tokens, expected)

    def overflowed(self, row: Row, tokens: int, written: int) -> bool:
        """Whether a prompt of so many tokens and its reply outgrew the window, so that a part was dropped.

        This may send the server further requests, so threads take turns to call it.
        """
        total = tokens + written
        if total <= max(self._longest_whole, self._most_held):
            return False
        if total >= self._least_dropped:
            return True
        windows = [total // USUAL_STEP * USUAL_STEP, *self._cut_to]
        if written <= _BARE_ANSWER and not any(tokens <= window < total for window in windows):
            return False
        # The first probe is generous, to vouch for the other rows of this length too.
        held = self._ask_count(_uncached(row, padding=written + total // 20)) or 0
        if held < total:
            # A server that refuses what is too long drops nothing.
            exact = self._ask_count(_uncached(row, padding=written)) or total
            # The padding may be cheap, but only at the window does more of it count for no more.
            if exact <= tokens or held <= exact < total:
                self._least_dropped = total
                return True
        self._most_held = max(self._most_held, held, total)
        return False

    def _with_cached(self, usage: Usage, expected: int | None) -> int:
        """The count with its cached tokens, which most servers include and some report apart."""
        tokens = usage.prompt_tokens or 0
        cached = usage.cached_tokens or 0
        if cached > tokens:
            self._cached_apart = True
        if self._cached_apart:
            return tokens + cached
        # A prompt that was cut to half, and found in the cache, would add up as well.
        may_be_cut = _is_round(tokens) or cached > 0.85 * tokens
        if expected and tokens < 0.95 * expected and not may_be_cut:
            adds_up = math.isclose(tokens + cached, expected, rel_tol=0.04)
            return tokens + cached if adds_up else tokens
        return tokens

    def _least_whole(self, row: Row, tokens: int, expected: int | None) -> tuple[int | None, float]:
        """The best expectation, and the least count that passes for the whole row."""
        size = row["prompt_tokens"]
        if self._count_exactly and expected:
            return expected, _BY_TOKENIZER * expected - _TEMPLATE_SLACK
        if (expected or size <= SHORT_ROW) and tokens >= _BY_OTHER_ROWS * (expected or size):
            return expected, 0
        if measured := self._by_excerpt(row):
            # Whole rows are the better guide, unless the excerpt shows that they mislead at this length.
            if expected and measured > _BY_OTHER_ROWS * expected:
                return expected, _BY_OTHER_ROWS * expected
            return measured, _BY_EXCERPT * measured
        if expected:
            return expected, self._unconfirmed * expected
        return None, self._least_share * size

    def _by_excerpt(self, row: Row) -> int | None:
        """What the server should count for a row, going by one excerpt for each config."""
        config = (row["task"], row["length"])
        if config not in self._measures:
            self._measures[config] = self._measure(excerpt(row))
        if (measure := self._measures[config]) is None:
            return None
        overhead, ratio = measure
        return round(overhead + ratio * int(row["prompt_tokens"]))

    def _measure(self, part: Row) -> tuple[int, float] | None:
        """The tokens that the server adds to any prompt, and how many it counts for each of ours."""
        empty = self._ask_count(_uncached({**part, "input": ""}))
        full = self._ask_count(_uncached(part)) if empty else None
        if not empty or not full or full <= empty + _FIRST_LINE_TOKENS:
            return None
        return max(empty - _FIRST_LINE_TOKENS, 0), (full - empty) / part["prompt_tokens"]

    def _explain(self, row: Row, usage: Usage, expected: int | None, least: float) -> Reading:
        """Put a low count down to a cut or to a cache."""
        tokens = self._with_cached(usage, expected)
        if tokens in self._cut_to or self.would_be_cut(expected):
            return self._cut(tokens, expected)
        if self._cached_unreported and expected and expected <= 1.02 * self._longest_whole:
            return Reading(None, expected)
        again = self._ask_count(_uncached(row))
        if again is None or again < least or (again in self._cut_to):
            return self._cut(again or tokens, expected)
        self._take_whole(row, again)
        if tokens + (usage.cached_tokens or 0) >= least:
            self._cached_apart = True
            return Reading(tokens + (usage.cached_tokens or 0), expected)
        self._cached_unreported = True
        return Reading(None, expected)

    def _is_a_ceiling(self, row: Row, tokens: int) -> bool:
        """Whether a count is the most that the server reads: a longer prompt then gets no higher one."""
        if tokens < self._longest_whole:
            return False
        again = self._ask_count(_uncached(row))
        with self._lock:
            self._longest_whole = max(self._longest_whole, again if again and again > tokens else 0)
        return again is not None and again <= tokens

    def _take_whole(self, row: Row, tokens: int) -> None:
        self.learn(row, tokens)
        with self._lock:
            self._longest_whole = max(self._longest_whole, tokens)

    def _cut(self, tokens: int, expected: int | None) -> Reading:
        with self._lock:
            self._cut_to.add(tokens)
            self._shortest_cut = min(self._shortest_cut, expected or math.inf)
        return Reading(tokens, expected, truncated=True)


def excerpt(row: Row) -> dict[str, Any]:
    """A short row made of evenly spaced pieces of this one, from its first words to its last."""
    text = row["input"]
    tokens = min(_EXCERPT_TOKENS, row["prompt_tokens"] // 2)
    size = len(text) * tokens // row["prompt_tokens"] // _EXCERPT_PIECES
    starts = [(len(text) - size) * number // (_EXCERPT_PIECES - 1) for number in range(_EXCERPT_PIECES)]
    pieces = "".join(text[start : start + size] for start in starts)
    return {**row, "input": pieces, "messages": None, "prompt_tokens": tokens}


def with_text(row: Row, before: str, after: str) -> dict[str, Any]:
    """The row with text around its prompt."""
    turns = [dict(turn) for turn in row.get("messages") or ()]
    if turns:
        turns[0]["content"] = before + turns[0]["content"]
        turns[-1]["content"] += after
    return {**row, "input": before + row["input"] + after, "messages": turns or None}


def _uncached(row: Row, padding: int = 0) -> dict[str, Any]:
    """The row under a first line that no cache holds, and with about so many more tokens."""
    line = f"{secrets.randbelow(9 * 10**11) + 10**11} is this request's number.\n"
    return with_text(row, line, " the" * padding)


def _is_round(tokens: int) -> bool:
    """Whether a count is about a usual window, or half of one. Ollama cuts to half and 2 more."""
    return tokens > 500 and any((tokens + 2) % unit <= 6 for unit in (512, 1000))
