"""A released path. New code imports from `hayrick.variants.toolkit`."""

from hayrick.variants.toolkit.near_misses import near_ids, near_uuids
from hayrick.variants.toolkit.pools import (
    KeyStyle,
    any_ids,
    counting_from,
    distinct_ids,
    keys,
    letters,
    numbers,
    own_pairs,
    pool_size,
    uuids,
    word_pairs,
)

__all__ = [
    "KeyStyle",
    "any_ids",
    "counting_from",
    "distinct_ids",
    "keys",
    "letters",
    "near_ids",
    "near_uuids",
    "numbers",
    "own_pairs",
    "pool_size",
    "uuids",
    "word_pairs",
]
