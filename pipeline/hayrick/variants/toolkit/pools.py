"""Keys and values for list haystacks, and draws from them. Different ids of a pool give different texts."""

import hashlib
import uuid
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from hayrick.errors import RecipeError
from hayrick.text.randomness import Ints, Rng
from hayrick.text.words import adjectives, nouns
from hayrick.variants.draft import Pool

KeyStyle = Literal["words", "numbers", "letters", "uuids"]

# Filler is drawn from this many keys, or more for a long row, so that each is counted once for all rows.
_SMALLEST_POOL = 2**16
_FEWEST_TOKENS_PER_ITEM = 4
_LARGEST_SEARCHED = 2**23
STRIDE = 2**61 - 1  # A prime, so multiplying by it permutes any smaller range.


def _shared(name: str, size: int, render: Callable[[int], str]) -> Pool:
    return Pool(name, size, render, shared=True)


def pool_size(length: int) -> int:
    """How many keys are enough to fill a row of this length without a repeat."""
    return max(_SMALLEST_POOL, 1 << (length // _FEWEST_TOKENS_PER_ITEM).bit_length())


def listed(values: Sequence[str]) -> Pool:
    """Your own values, each once."""
    unique = tuple(dict.fromkeys(values))
    return _shared(f"listed {hash(unique)}", len(unique), unique.__getitem__)


def counting_from(first: int, size: int) -> Pool:
    """`size` numbers in order."""
    return _shared(f"counting from {first}", size, lambda number: str(first + number))


def numbers(low: int, high: int, size: int | None = None) -> Pool:
    """Numbers from `low` to `high`: all of them, or `size` that are scattered over the range."""
    span = high - low + 1
    return _shared(f"numbers {low}-{high}", min(size or span, span), lambda n: str(low + n * STRIDE % span))


def word_pairs(size: int | None = None) -> Pool:
    """An English adjective and a noun, as in `quiet-river`."""
    return _pairs("word pairs", adjectives(), nouns(), size)


def own_pairs(first: Sequence[str], second: Sequence[str], size: int | None = None) -> Pool:
    """Pairs of words that hold no hyphen or space."""
    digest = hashlib.sha256(f"{' '.join(first)}-{' '.join(second)}".encode()).hexdigest()
    return _pairs(f"word pairs {digest}", first, second, size)


def _pairs(name: str, first: Sequence[str], second: Sequence[str], size: int | None) -> Pool:
    span = len(first) * len(second)

    def render(number: int) -> str:
        adjective, noun = divmod(number * STRIDE % span, len(second))
        return f"{first[adjective]}-{second[noun]}"

    return _shared(name, min(size or span, span), render)


def letters(alphabet: str, width: int, size: int | None = None) -> Pool:
    """Strings of `width` characters of the alphabet.

    With an alphabet of 2, 4, 8 or 16 characters, the first strings differ only in their first places.
    """
    span = len(alphabet) ** width

    def render(number: int) -> str:
        number = (number + 1) * STRIDE % span
        return "".join(alphabet[number // len(alphabet) ** place % len(alphabet)] for place in range(width))

    return _shared(f"{width} of {alphabet}", min(size or span, span), render)


def uuids(name: str, size: int | None = None) -> Pool:
    """UUIDs. Pools of different names share none."""

    def render(number: int) -> str:
        return str(uuid.UUID(bytes=hashlib.sha256(f"{name} {number}".encode()).digest()[:16], version=4))

    return _shared(f"uuids {name}", size or 2**62, render)


def keys(style: KeyStyle, size: int | None = None) -> Pool:
    """Keys of a style. With a `size`, the first keys of the whole pool."""
    match style:
        case "words":
            return word_pairs(size)
        case "numbers":
            return numbers(1_000_000, 9_999_999, size)
        case "letters":
            return letters("ABCDEFGHIJKLMNOPQRSTUVWXYZ", 6, size)
        case "uuids":
            return uuids("keys", size)


def ids_of(pool: Pool, texts: Sequence[str]) -> list[int]:
    """The ids of those texts that are in the pool, for a draw's `without`."""
    ids = _ids_by_text(pool) if pool.shared else _ids_by_text.__wrapped__(pool)
    return [ids[text] for text in texts if text in ids]


@lru_cache(maxsize=4)
def _ids_by_text(pool: Pool) -> dict[str, int]:
    if pool.size > _LARGEST_SEARCHED:
        raise RecipeError(f"`ids_of` searches {_LARGEST_SEARCHED:,} values at most. Give the pool a `size`.")
    return {pool.render(number): number for number in range(pool.size)}


def distinct_ids(rng: Rng, pool: Pool, count: int, without: list[int]) -> Ints:
    """Different ids, none of them in `without`. A longer draw begins with the shorter one."""
    ids = rng.distinct(pool.size, min(count + len(without), pool.size))
    for unwanted in without:
        ids = ids[ids != unwanted]
    return ids[:count]


def any_ids(rng: Rng, pool: Pool, count: int, without: list[int]) -> Ints:
    """Ids that may repeat, none of them in `without`. A longer draw begins with the shorter one."""
    unwanted = sorted({number for number in without if number < pool.size})
    ids = rng.integers(pool.size - len(unwanted), count)
    for number in unwanted:
        ids += (ids >= number).astype(np.int64)
    return ids
