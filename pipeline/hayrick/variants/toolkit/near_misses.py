"""Distractors: keys that nearly match one another."""

import math
from collections.abc import Sequence
from itertools import product
from string import ascii_uppercase, digits
from typing import Literal

from hayrick.text.randomness import Rng
from hayrick.text.words import adjectives, nouns
from hayrick.variants.toolkit.pools import STRIDE, KeyStyle

KeyKind = Literal["words", "numbers", "uuids"]

# The version and the variant of a UUID4 are left alone, so that a look-alike is a UUID4 too.
_FREE_UUID_PLACES = [place for place in range(36) if place not in (8, 13, 14, 18, 19, 23)]
_OTHER_DIGITS = 15
_CHARACTERS: dict[str, tuple[str, Sequence[int]]] = {
    "numbers": (digits, range(1, 7)),
    "letters": (ascii_uppercase, range(6)),
    "uuids": (digits + "abcdef", _FREE_UUID_PLACES),
}
"""For each kind of key, its characters and the places that may change."""
MOST_NEAR_UUIDS = len(_FREE_UUID_PLACES) * _OTHER_DIGITS
MOST_NEAR_KEYS = 50  # A number has only 54 neighbours with its first digit.


def word_family(rng: Rng, key: str, count: int, first: Sequence[str], second: Sequence[str]) -> list[str]:
    """As `family`, for a key such as `quiet-river`. The keys fill a square of first by second words."""
    rows = min(max(math.isqrt(count - 1) + 1, math.ceil(count / len(second))), len(first))
    sides = [rng.sample(first, rows), rng.sample(second, math.ceil(count / rows))]
    return ["-".join(words) for words in _around(rng, key.split("-"), sides, count)]


def family(rng: Rng, kind: KeyStyle, key: str, count: int) -> list[str]:
    """`key` and keys that resemble it, `count` in all. They resemble each other as much, so none stands out.

    Numbers, letters and UUIDs differ in one place, or in as few as it takes to have so many.
    """
    if kind == "words":
        return word_family(rng, key, count, adjectives(), nouns())
    alphabet, free = _CHARACTERS[kind]
    width = next(width for width in range(1, len(free)) if len(alphabet) ** width >= count)
    side = next(side for side in range(1, len(alphabet) + 1) if side**width >= count)
    places = rng.sample(free, width)
    sides = [rng.sample(alphabet, side) if place in places else [own] for place, own in enumerate(key)]
    return ["".join(characters) for characters in _around(rng, key, sides, count)]


def _around(rng: Rng, key: Sequence[str], sides: Sequence[Sequence[str]], count: int) -> list[list[str]]:
    """Random cells of a grid, whose parts are renamed so that the first is `key`. Any cell may be that."""
    cells = rng.sample(list(product(*sides)), count)
    renamings = [{drawn: own, own: drawn} for drawn, own in zip(cells[0], key, strict=True)]
    return [[names.get(part, part) for names, part in zip(renamings, cell, strict=True)] for cell in cells]


def near_uuids(rng: Rng, key: str, count: int) -> list[str]:
    """Different UUIDs that each differ from `key` in one digit. They point to it, as a `family` does not."""
    changes = [
        (place, digit) for place in _FREE_UUID_PLACES for digit in "0123456789abcdef" if digit != key[place]
    ]
    return [key[:place] + digit + key[place + 1 :] for place, digit in rng.sample(changes, count)]


def near_keys(rng: Rng, kind: KeyKind, keys: Sequence[str], count: int, taken: Sequence[str]) -> list[str]:
    """`count` different keys outside `taken`, each one word or one character away from one of `keys`."""
    found: list[str] = []
    while len(found) < count:
        other = _altered(rng, kind, keys[len(found) % len(keys)])
        if other not in taken and other not in found:
            found.append(other)
    return found


def _altered(rng: Rng, kind: KeyKind, key: str) -> str:
    if kind == "words":
        adjective, noun = key.split("-")
        if rng.chance(0.5):
            return f"{adjective}-{rng.choice(nouns())}"
        return f"{rng.choice(adjectives())}-{noun}"
    if kind == "numbers":
        place = rng.between(1, len(key) - 1)
        character = rng.choice("0123456789")
    else:
        place = rng.choice(_FREE_UUID_PLACES)
        character = rng.choice("0123456789abcdef")
    return key[:place] + character + key[place + 1 :]


def near_ids(rng: Rng, number: int, radices: Sequence[int], count: int, shift: int = 0) -> list[int]:
    """Ids of a scattered pool whose texts differ from that of `number` in one part: a word or a character.

    `radices` says how many values each part has, the fastest first; `shift` is what the pool adds to an id.
    """
    span = math.prod(radices)
    plain = (number + shift) * STRIDE % span
    inverse = pow(STRIDE, -1, span)
    ids = []
    for change in rng.sample(range(sum(radices) - len(radices)), count):
        unit = 1
        for radix in radices:
            if change < radix - 1:
                break
            change -= radix - 1
            unit *= radix
        part = plain // unit % radix
        near = plain + ((part + 1 + change) % radix - part) * unit
        ids.append((near * inverse - shift) % span)
    return ids
