"""A prompt as a list of parts, which can be counted exactly without being written out."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from hayrick.engine.turns import count_messages, markup_tokens, opening
from hayrick.text.randomness import Ints
from hayrick.text.tokenizer import CONTEXT_CHARACTERS, Tokenizer
from hayrick.variants import Draft, Needle


# Parts are not frozen, as a row makes many and that takes three times as long.
@dataclass(slots=True)
class Seam:
    """A short text, counted after whatever stands before it."""

    text: str
    needle: Needle | None = None


@dataclass(slots=True)
class Bulk:
    """A long text whose cost under each tokenizer is known from a cache."""

    costs: Sequence[int]
    ending: str
    write: Callable[[], str]


Part = Seam | Bulk


class Placed(NamedTuple):
    needle: Needle
    start: int
    depth: float


class _Haystack:
    """The texts and costs of the parts, made once for all the rows that share them."""

    def __init__(self, parts: Sequence[Part], tokenizers: Sequence[Tokenizer]) -> None:
        self._parts = parts
        self._tokenizers = tokenizers
        self._counted: dict[str, tuple[list[list[int]], str]] = {}

    @cached_property
    def texts(self) -> list[str]:
        return [part.text if isinstance(part, Seam) else part.write() for part in self._parts]

    def costs_after(self, head: str) -> tuple[list[list[int]], str]:
        """For each tokenizer, the cost of `head` and of each part; and the text that they end with."""
        if head not in self._counted:
            endings = [head]
            for part in self._parts:
                ending = part.text if isinstance(part, Seam) else part.ending
                endings.append(endings[-1][-CONTEXT_CHARACTERS:] + ending)
            costs = [
                [tokenizer.cost("", head)]
                + [
                    tokenizer.cost(before, part.text) if isinstance(part, Seam) else part.costs[number]
                    for before, part in zip(endings, self._parts, strict=False)
                ]
                for number, tokenizer in enumerate(self._tokenizers)
            ]
            self._counted[head] = (costs, endings[-1])
        return self._counted[head]


class Layout:
    """A draft with its haystack. `summable` says for each tokenizer whether the parts' costs add up."""

    def __init__(
        self, draft: Draft, parts: Sequence[Part], tokenizers: Sequence[Tokenizer], summable: Sequence[bool]
    ) -> None:
        self.draft = draft
        self._frame = (opening(draft) + draft.frame[0], draft.frame[1])
        self._parts = parts
        self._tokenizers = tokenizers
        self._summable = summable
        self._haystack = _Haystack(parts, tokenizers)

    @cached_property
    def tokens(self) -> Ints:
        """The exact length of the prompt under each tokenizer."""
        counts = [
            sum(costs) if summable else tokenizer.count(self.text)
            for tokenizer, costs, summable in zip(self._tokenizers, self._costs, self._summable, strict=True)
        ]
        return np.array(counts, dtype=np.int64)

    @cached_property
    def need(self) -> Ints:
        """What must fit the budget: the longest prompt of the rows that share the haystack, with markup."""
        return reduce(np.maximum, [each.tokens + each._markup for each in (self, *self.others)])

    @cached_property
    def others(self) -> list["Layout"]:
        """The same haystack in the frame of each of the draft's `others`."""
        layouts = []
        for other in self.draft.others:
            own = {id(ours): theirs for ours, theirs in zip(self.draft.needles, other.needles, strict=True)}
            parts = [
                Seam(part.text, own[id(part.needle)]) if isinstance(part, Seam) and part.needle else part
                for part in self._parts
            ]
            alone = replace(other, others=()) if other.others else other
            layout = Layout(alone, parts, self._tokenizers, self._summable)
            layout._haystack = self._haystack
            layouts.append(layout)
        return layouts

    @property
    def _markup(self) -> int:
        return markup_tokens(count_messages(self.draft, self.text if self.draft.turns else ""))

    @cached_property
    def text(self) -> str:
        return "".join([self._frame[0], *self._haystack.texts, self._frame[1]])

    @property
    def context(self) -> tuple[int, int]:
        return len(self._frame[0]), len(self.text) - len(self._frame[1])

    @cached_property
    def haystack_tokens(self) -> int:
        return self._haystack_before[-1]

    @cached_property
    def depths(self) -> list[tuple[Needle, float]]:
        """Each needle, in the order of the text, with the share of the haystack's tokens before it."""
        size = max(self.haystack_tokens, 1)
        return [
            (part.needle, 100 * before / size)
            for part, before in zip(self._parts, self._haystack_before, strict=False)
            if isinstance(part, Seam) and part.needle
        ]

    def placed(self) -> list[Placed]:
        starts = []
        position = len(self._frame[0])
        for part, text in zip(self._parts, self._haystack.texts, strict=True):
            if isinstance(part, Seam) and part.needle:
                starts.append(position + text.index(part.needle.text))
            position += len(text)
        return [Placed(n, start, depth) for (n, depth), start in zip(self.depths, starts, strict=True)]

    @cached_property
    def _costs(self) -> list[list[int]]:
        """For each tokenizer: the cost of the frame's start, of each part, and of the frame's end."""
        head, tail = self._frame
        costs, before = self._haystack.costs_after(head)
        return [
            [*each, tokenizer.cost(before, tail)]
            for each, tokenizer in zip(costs, self._tokenizers, strict=True)
        ]

    @cached_property
    def _haystack_before(self) -> list[int]:
        totals = [0]
        for part, cost in zip(self._parts, self._costs[0][1:-1], strict=True):
            totals.append(totals[-1] + (0 if isinstance(part, Seam) and part.needle else cost))
        return totals


def nearest(positions: Ints, wanted: float) -> int:
    """The index of the sorted position that is closest to `wanted`."""
    values = positions.data  # For single values, Python's own search is quicker than numpy's.
    after = bisect_right(values, wanted, hi=len(values) - 1)
    return after - 1 if after and wanted - values[after - 1] <= values[after] - wanted else after
