"""Distractors: keys that nearly match the asked one, and places for their needles."""

import math
from collections.abc import Sequence
from typing import Literal

from hayrick.text.randomness import Rng
from hayrick.text.words import adjectives, nouns
from hayrick.variants.draft import Cell, Needle
from hayrick.variants.toolkit.pools import STRIDE

KeyKind = Literal["words", "numbers", "uuids"]

# The version and the variant of a UUID4 are left alone, so that a look-alike is a UUID4 too.
_FREE_UUID_PLACES = [place for place in range(36) if place not in (8, 13, 14, 18, 19, 23)]
_OTHER_DIGITS = 15
MOST_NEAR_UUIDS = len(_FREE_UUID_PLACES) * _OTHER_DIGITS
MOST_NEAR_KEYS = 50  # A number has only 54 neighbours with its first digit.


def scattered(texts: list[str], cell: Cell) -> list[Needle]:
    """Unasked needles at random depths, which are the same at every length."""
    rng = cell.rng("distractor depths")
    return [Needle(text, 100 * rng.fraction(), asked=False) for text in texts]


def near_uuids(rng: Rng, key: str, count: int) -> list[str]:
    """Different UUIDs that each differ from `key` in one digit."""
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
