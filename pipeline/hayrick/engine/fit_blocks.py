"""Filling a window with whole texts, which are counted directly."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from hayrick.engine.layout import Bulk, Layout, Part, Seam, nearest
from hayrick.engine.spec import RowSpec
from hayrick.engine.tolerances import BLOCKS_SHARE, PROSE_SLACK
from hayrick.errors import RecipeError
from hayrick.text.randomness import Ints
from hayrick.text.tokenizer import last_word
from hayrick.variants import Blocks, Draft, Growing, Locate, Needle

_CHUNK_CHARACTERS = 2**13
_FIRST_STEP = 32
_LARGEST_LEAP = 24  # A rate is trusted for so many times the amount that it was measured on.
_GUESSES = 10  # After these the search bisects, so it always ends.

Costs = dict[tuple[str, str], list[int]]
"""What each chunk of a row costs after its last word. The tries of one fit share most of their chunks."""


def take_blocks(draft: Draft, smallest: Layout, spec: RowSpec) -> Layout:
    """The layout with as many of a plain draft's blocks as fit."""
    assert isinstance(draft.haystack, Blocks)
    supply = _Supply(draft.haystack.texts)
    costs: Costs = {}
    return _search(
        lambda size: blocks_layout(draft, supply.texts[:size], spec, costs),
        supply,
        smallest,
        spec,
    )


def grow_blocks(growing: Growing, locate: Locate, smallest: Layout, spec: RowSpec) -> Layout:
    """The layout of a Growing's blocks at a size that fills the window."""
    costs: Costs = {}

    def at_size(size: int) -> Layout:
        draft = growing.at_size(size, locate)
        assert isinstance(draft.haystack, Blocks)
        return blocks_layout(draft, list(draft.haystack.texts), spec, costs)

    return grow_loosely(at_size, growing, smallest, spec)


def grow_loosely(
    at_size: Callable[[int], Layout], growing: Growing, smallest: Layout, spec: RowSpec
) -> Layout:
    """The layout of any Growing at a size that nearly fills the window."""
    return _search(at_size, _Steps(growing, spec.budget), smallest, spec)


class _Supply:
    """Blocks that are drawn as they are needed. Their tokens grow with their characters."""

    fewest = 0
    first_amount = _CHUNK_CHARACTERS

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts: list[str] = []
        self._source = iter(texts)
        self._totals = [0]

    def amount(self, size: int) -> int:
        return self._totals[size]

    def size_for(self, amount: float, least: int) -> int:
        """The size of about that amount, and at least `least`, unless the blocks run out before."""
        while self._totals[-1] < amount or len(self.texts) < least:
            if (text := next(self._source, None)) is None:
                return len(self.texts)
            self.texts.append(text)
            self._totals.append(self._totals[-1] + len(text) + 1)
        return max(bisect_left(self._totals, amount) - 1, least)


class _Steps:
    """The sizes of a Growing. Its tokens grow with its size."""

    first_amount = _FIRST_STEP

    def __init__(self, growing: Growing, budget: int) -> None:
        self.fewest = growing.fewest
        self._most = budget + growing.fewest if growing.most is None else growing.most

    def amount(self, size: int) -> int:
        return size - self.fewest

    def size_for(self, amount: float, least: int) -> int:
        return min(max(self.fewest + int(amount), least), self._most)


def _search(
    at_size: Callable[[int], Layout], sizes: _Supply | _Steps, smallest: Layout, spec: RowSpec
) -> Layout:
    """Guess sizes from the rate so far, until one leaves little unused or the next one is too large."""
    enough = max(PROSE_SLACK, int(spec.budget * BLOCKS_SHARE))
    best = smallest
    fitting = sizes.fewest
    too_many = None
    amount = float(sizes.first_amount)
    guesses = 0
    while spec.budget - best.need.max() > enough and fitting + 1 != too_many:
        size = sizes.size_for(amount, fitting + 1)
        if size == fitting:
            raise RecipeError(
                f"The haystack runs out after {best.need.max():,} of the {spec.budget:,} tokens. "
                "Use a shorter length, or give the task more text."
            )
        if too_many is not None:
            size = min(size, too_many - 1) if guesses < _GUESSES else (fitting + too_many) // 2
        layout = at_size(size)
        if layout.need.max() <= spec.budget:
            best = layout
            fitting = size
        else:
            too_many = size
        rates = np.maximum(layout.need - smallest.need, 1) / sizes.amount(size)
        amount = float(((spec.budget - enough / 2 - smallest.need) / rates).min())
        amount = min(amount, _LARGEST_LEAP * sizes.amount(size))
        guesses += 1
    return best


def block_at(blocks: Blocks, depth: float) -> int:
    """The number of blocks before a depth."""
    totals = _characters_before(list(blocks.texts), blocks.separator)
    return nearest(totals, depth / 100 * totals[-1])


def blocks_layout(draft: Draft, texts: Sequence[str], spec: RowSpec, costs: Costs) -> Layout:
    """The draft with just these blocks, and its needles between them."""
    assert isinstance(draft.haystack, Blocks)
    separator = draft.haystack.separator
    totals = _characters_before(texts, separator)
    needles: dict[int, list[Needle]] = defaultdict(list)
    for needle in sorted(draft.needles, key=lambda needle: needle.depth):
        gap = nearest(totals, needle.depth / 100 * totals[-1]) if needle.gap is None else needle.gap
        if not 0 <= gap <= len(texts):
            raise RecipeError(f"A needle has the gap {gap}, and there are {len(texts)} blocks.")
        needles[gap].append(needle)
    chunk_ends = totals.searchsorted(np.arange(_CHUNK_CHARACTERS, totals[-1], _CHUNK_CHARACTERS)).tolist()
    pieces: list[tuple[str, Needle | None]] = []
    # The first block stands alone, as its cost depends on the frame.
    for start, stop in pairwise(sorted({0, min(1, len(texts)), len(texts), *needles, *chunk_ends})):
        pieces += ((needle.text, needle) for needle in needles[start])
        pieces.append((separator.join(texts[start:stop]), None))
    pieces += ((needle.text, needle) for needle in needles[len(texts)])
    parts: list[Part] = []
    before = ""
    for piece, hidden in pieces:
        text = separator + piece if parts else piece
        if parts and not hidden:
            parts.append(Bulk(_cost(before, text, spec, costs), text, partial(str, text)))
        else:
            parts.append(Seam(text, hidden))
        before = last_word(before + text[-_CHUNK_CHARACTERS:])
    spaced = any(character.isspace() for character in separator) and not spec.recount
    summable = [spaced and tokenizer.splits_on_whitespace for tokenizer in spec.tokenizers]
    return Layout(draft, parts, spec.tokenizers, summable)


def _cost(before: str, text: str, spec: RowSpec, costs: Costs) -> list[int]:
    if (before, text) not in costs:
        costs[before, text] = [each.count(before + text) - each.cost("", before) for each in spec.tokenizers]
    return costs[before, text]


def _characters_before(texts: Sequence[str], separator: str) -> Ints:
    totals = np.zeros(len(texts) + 1, dtype=np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + len(separator), out=totals[1:])
    return totals
