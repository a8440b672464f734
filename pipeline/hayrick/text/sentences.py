"""Cutting text into sentences or lines, each with the whitespace before it, so that they join up to it."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from hayrick.text.corpus import PARAGRAPH_BREAK
from hayrick.text.decoding import UNSPACED

_UNSPACED_END = re.compile(r"[。！？]+[”’」』）》)\"]*")
# Chinese and Japanese, and then Thai, Lao, Tibetan, Burmese and Khmer.
_WITHOUT_SPACES = re.compile(f"[{UNSPACED}\u0e00-\u109f\u1780-\u17ff]")
_LINE = re.compile(r"(?:\n[ \t\f]*(?=\n))*+\n[^\n]*")
_LONGEST_WORD = 30
_PUNKT_PIECE = 50_000  # nltk gives up on a call that takes five seconds.
_LONGEST_SENTENCE = 6000
_LONGEST_RUN_ON = 400
_RUN_ON_PIECE = 120


def split_sentences(text: str, abbreviations: tuple[str, ...]) -> list[str]:
    """The sentences of clean prose."""
    ends = [0]
    position = 0
    for paragraph in text.split(PARAGRAPH_BREAK):
        if paragraph:
            ends += (position + end for end in _paragraph_ends(paragraph, abbreviations))
        position += len(paragraph) + len(PARAGRAPH_BREAK)
    return [text[start:end] for start, end in pairwise(ends)]


def split_lines(text: str) -> list[str]:
    """The lines of a text that starts with a line break. Each has the break and any blank lines before it."""
    return _LINE.findall(text)


def cut_points(text: str, inside_words: bool = False) -> list[int]:
    """Where a sentence can be cut: before its spaces, or between characters where it has few spaces."""
    start = len(text) - len(text.lstrip())
    spaces = [match.start() for match in re.compile(" ").finditer(text, start)]
    longest_word = max(b - a for a, b in pairwise([start, *spaces, len(text)]))
    if _WITHOUT_SPACES.search(text):
        inside_words = True
    if longest_word <= _LONGEST_WORD and not inside_words:
        return spaces
    return [place for place in range(start + 1, len(text)) if _parts_characters(text, place)]


def _parts_characters(text: str, place: int) -> bool:
    before = text[place - 1]
    after = text[place]
    is_mark = unicodedata.category(after) in ("Mn", "Mc", "Me", "Sk")
    # Accents, joined emoji, skin tones and flags are several code points but one character.
    return not (
        before.isspace() or "\u200d" in (before, after) or is_mark or "\U0001f1e6" <= before <= "\U0001f1ff"
    )


def _paragraph_ends(paragraph: str, abbreviations: tuple[str, ...]) -> Iterator[int]:
    ends = {0, len(paragraph), *(match.end() for match in _UNSPACED_END.finditer(paragraph))}
    for start in range(0, len(paragraph), _PUNKT_PIECE):
        piece = paragraph[start : start + _PUNKT_PIECE]
        for _, end in _punkt(abbreviations).span_tokenize(piece):
            if piece[end : end + 1] == " " and piece[end:].strip():
                ends.add(start + end)
    for start, end in pairwise(sorted(ends)):
        if end - start > (_LONGEST_RUN_ON if paragraph[end - 1].isalnum() else _LONGEST_SENTENCE):
            yield from _run_on_ends(paragraph, start, end)
        yield end


def _run_on_ends(paragraph: str, start: int, end: int) -> Iterator[int]:
    """Text with no full stop still needs places for needles."""
    while end - start > 2 * _RUN_ON_PIECE:
        cuts = cut_points(paragraph[start : start + _RUN_ON_PIECE])
        at_spaces = [cut for cut in cuts if paragraph[start + cut] == " "]
        start += (at_spaces or cuts or [_RUN_ON_PIECE])[-1]
        yield start


@cache
def _punkt(abbreviations: tuple[str, ...]) -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = {word.lower().removesuffix(".") for word in abbreviations}
    return PunktSentenceTokenizer(parameters)
