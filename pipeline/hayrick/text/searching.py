"""Finding every place of a short text in a long one, sooner than a plain search does."""

from mmap import mmap

import numpy as np

_LONG_TEXT = 2**16
_SAMPLE = 4096
_RARE_IN_SAMPLE = 3
_COMMON_CHARACTERS = frozenset(" acdehilmnorstu")
_STRETCH = 2**18  # What is compared at once stays in the processor's cache.


def places_of(value: str, text: str) -> list[int]:
    """Every offset at which `value` starts."""
    clue = clue_to(value, text)
    offset = value.index(clue)
    places = []
    hit = text.find(clue, offset)
    while hit >= 0:
        if text.startswith(value, hit - offset):
            places.append(hit - offset)
        hit = text.find(clue, hit + 1)
    return places


def clue_to(value: str, text: str) -> str:
    """What to search for: a character of `value` that is rare in the text, or else all of `value`.

    Python passes over a text about ten times as fast for one character as for several.
    """
    if len(text) < _LONG_TEXT or _COMMON_CHARACTERS.issuperset(value):
        return value
    # One stretch, as every nth character could miss a letter of a sentence that repeats.
    middle = len(text) // 2
    sample = text[middle : middle + _SAMPLE]
    rarest = min(set(value) - _COMMON_CHARACTERS, key=sample.count)
    return rarest if sample.count(rarest) <= _RARE_IN_SAMPLE else value


def places_in_file(value: bytes, content: mmap) -> list[int]:
    """Every offset at which `value`, which is not empty, starts. Its rarest bytes are compared first."""
    codes = np.frombuffer(content, dtype=np.uint8)
    middle = len(codes) // 2
    sample = content[middle : middle + _SAMPLE]
    first, *others = sorted(range(len(value)), key=lambda offset: sample.count(value[offset]))
    second = others[0] if others else first
    end = len(codes) - len(value) + 1
    found = [np.zeros(0, dtype=np.int64)]
    for low in range(0, end, _STRETCH):
        high = min(low + _STRETCH, end)
        alike = codes[low + first : high + first] == value[first]
        alike &= codes[low + second : high + second] == value[second]
        found.append(low + np.flatnonzero(alike))
    starts = np.concatenate(found)
    for offset in others:
        starts = starts[codes[starts + offset] == value[offset]]
    return list(starts.tolist())
