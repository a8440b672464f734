"""Laying out whole texts, which are counted directly."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from hayrick.engine.layout import Bulk, Layout, Part, Seam, nearest
from hayrick.engine.spec import RowSpec
from hayrick.errors import RecipeError
from hayrick.text.randomness import Ints
from hayrick.text.tokenizer import CONTEXT_CHARACTERS, Tokenizer, last_word
from hayrick.variants import Blocks, Draft, Needle

_CHUNK_CHARACTERS = 2**14

Costs = dict[tuple[str, str], list[int]]
"""What each chunk of a row costs after its last word. The tries of one fit share most of their chunks."""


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
    tokenizers = spec.tokenizers
    parts: list[Part] = []
    before = draft.frame[0]
    for piece, hidden in pieces:
        text = separator + piece if parts else piece
        if parts and not hidden:
            parts.append(Bulk(_cost(before, text, tokenizers, costs), text, partial(str, text)))
        else:
            parts.append(Seam(text, hidden))
        before = last_word(before + text[-CONTEXT_CHARACTERS:])
    spaced = any(character.isspace() for character in separator) and not spec.recount
    summable = [spaced and tokenizer.splits_on_whitespace for tokenizer in tokenizers]
    return Layout(draft, parts, tokenizers, summable)


def _cost(before: str, text: str, tokenizers: Sequence[Tokenizer], costs: Costs) -> list[int]:
    if (before, text) not in costs:
        costs[before, text] = [each.count(before + text) - each.cost("", before) for each in tokenizers]
    return costs[before, text]


def _characters_before(texts: Sequence[str], separator: str) -> Ints:
    totals = np.zeros(len(texts) + 1, dtype=np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + len(separator), out=totals[1:])
    return totals
