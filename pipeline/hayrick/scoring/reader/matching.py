"""Find items in normalized text as wholes, never as parts of longer words or numbers."""

import unicodedata
from functools import lru_cache

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.normalizing import normalize

Span = tuple[int, int]

# Scripts that put no space around a word. Korean has spaces, but attaches its particles.
_UNSPACED_SCRIPT = regex(
    "[\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff"  # Thai, Lao, Myanmar, Jamo, Khmer
    "\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff]"  # Han, kana, Hangul
)
_GROUPED_NUMBER = regex(r"(?<![0-9])[0-9]{1,3}(?:,[0-9]{3}(?![0-9]))++")
_DECIMAL_POINT = regex(r"(?<=[0-9])\.[0-9]")


def flatten(text: str) -> str:
    """Remove layout from normalized text: emphasis, digit grouping, extra spaces, spaces at commas."""
    text = " ".join(text.replace("*", "").replace("`", "").split())
    if "," in text:
        text = _GROUPED_NUMBER.sub(lambda number: number[0].replace(",", ""), text)
        text = text.replace(", ", ",").replace(" ,", ",")
    return text


@lru_cache(maxsize=4096)
def flat_item(item: str) -> str:
    """A gold item or rival in the form in which it stands in flattened text."""
    return flatten(normalize(item))


def find_whole(item: str, text: str) -> list[Span]:
    """The places where `item` stands whole in `text`."""
    spans: list[Span] = []
    start = text.find(item) if item else -1
    while start >= 0:
        end = start + len(item)
        whole = stands_alone(text, start, end)
        if whole:
            spans.append((start, end))
        start = text.find(item, end if whole else start + 1)
    return spans


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether neither end of the span runs on into a longer word or a decimal number."""
    if start > 0 and (
        (_needs_space(text[start - 1]) and _needs_space(text[start])) or _DECIMAL_POINT.match(text, start - 1)
    ):
        return False
    return end == len(text) or not (
        (_needs_space(text[end]) and _needs_space(text[end - 1])) or _DECIMAL_POINT.match(text, end)
    )


def outermost(spans: list[Span]) -> set[Span]:
    """The spans that lie inside no longer one: "new york" but not its "york"."""
    kept: set[Span] = set()
    reach = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end > reach:
            kept.add((start, end))
            reach = end
    return kept


@lru_cache(maxsize=4096)
def _needs_space(character: str) -> bool:
    """Whether two such characters side by side belong to one word."""
    if "\ufe00" <= character <= "\ufe0f":  # Variation selectors are marks, but belong to emoji.
        return False
    return unicodedata.category(character)[0] in "LMN" and not _UNSPACED_SCRIPT.match(character)
