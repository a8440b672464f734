"""Parting a corpus into a share for each split, so that no text stands in two."""

import re
from collections.abc import Iterator

from hayrick.dataset.parting import FRAGMENT_BYTES, earlier_splits
from hayrick.text.corpus import PARAGRAPH_BREAK
from hayrick.text.dealing import STRIPES
from hayrick.text.index import Sentences

_LONGEST_STRIPE = 250  # Sentences. Any corpus that is read only in part has stripes of this size.
_FRAGMENT_END = re.compile(r"[.!?][\"'”’»)\]}]*\s|[。！？\n]")
_AROUND_A_FRAGMENT = " \t\f.!?\"'”’»)]}」』）》"


def percent_of(split: str) -> int:
    """About how much of a corpus a split gets."""
    return 100 * STRIPES.count(split) // len(STRIPES)


def share_text(sentences: Sentences, split: str, tested: Sentences, verbatim: bool) -> bytes:
    """A split's stripes of a corpus, without what also stands in an earlier split's stripes of `tested`."""
    taken: set[str] = set()
    for earlier in earlier_splits(split):
        for stripe in _stripes(tested, earlier):
            for number in stripe:
                taken |= _marks(tested[number], verbatim)
    texts = []
    for stripe in _stripes(sentences, split):
        kept = (sentences[number] for number in stripe)
        text = "".join(each for each in kept if not taken or taken.isdisjoint(_marks(each, verbatim)))
        if text:
            texts.append(text if verbatim else PARAGRAPH_BREAK + text.lstrip())
    return "".join(texts).encode()


def inner_fragments(text: str) -> set[str]:
    """The fragments of a stretch of haystack, but for the first and last, which a fit may have cut."""
    return _long_ones(_FRAGMENT_END.split(text)[1:-1])


def _stripes(sentences: Sentences, split: str) -> Iterator[range]:
    count = len(sentences)
    size = max(1, min(_LONGEST_STRIPE, count // len(STRIPES)))
    for turn, start in enumerate(range(0, count, size)):
        if STRIPES[turn % len(STRIPES)] == split:
            yield range(start, min(start + size, count))


def _marks(sentence: str, verbatim: bool) -> set[str]:
    """What a sentence is recognised by: itself, and the fragments that `verify` can find in a row.

    Short lines are not recognised, as code could not do without its `}` and `return`.
    """
    whole = _long_ones([sentence.strip()]) if verbatim else {sentence.strip()}
    return whole | _long_ones(_FRAGMENT_END.split(sentence))


def _long_ones(pieces: list[str]) -> set[str]:
    fragments = (piece.strip(_AROUND_A_FRAGMENT) for piece in pieces)
    return {fragment for fragment in fragments if len(fragment.encode()) >= FRAGMENT_BYTES}
