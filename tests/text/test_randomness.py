from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hayrick.text.randomness import Orders, Rng, spread
from hayrick.text.words import CITIES, adjectives, nouns, word_lists_hash


def test_the_streams_never_change():
    rng = Rng(0, "task", 1)
    assert [rng.below(1000), rng.fraction(), rng.sample("abcdef", 3), rng.uuid()] == [
        127,
        0.3426083975600115,
        ["c", "f", "d"],
        "009311e5-bf51-4ff8-8b03-581b4f379733",
    ]
    assert rng.integers(100, 4).tolist() == [61, 71, 66, 80]
    assert rng.permutation(5).tolist() == [2, 3, 0, 1, 4]
    assert rng.distinct(100, 4).tolist() == [45, 49, 39, 38]
    assert spread(3, "task") == 0.15036104997814337


def test_the_word_lists_never_change():
    assert word_lists_hash() == "efa42317af5242280dde37fb9077da46a8ab80140956c967b742d7fa094a7f6e"
    assert len(set(CITIES)) == len(CITIES) == 80
    assert not set(adjectives()) & set(nouns())
    assert len(adjectives()) * len(nouns()) >= 2**20  # Enough for a row of ten million tokens.


@given(st.integers(1, 3000), st.floats(0, 1), st.integers())
def test_distinct_numbers_differ_and_extend_a_shorter_draw(bound, share, seed):
    count = int(bound * share)
    drawn = Rng(seed).distinct(bound, count).tolist()
    assert len(set(drawn) & set(range(bound))) == len(drawn) == count
    assert Rng(seed).distinct(bound, count // 2).tolist() == drawn[: count // 2]


@pytest.mark.parametrize("count", [0, 1, 2, 64, 1000])
def test_shuffles_keep_every_item(count):
    assert sorted(Rng().permutation(count)) == sorted(Rng().shuffled(range(count))) == list(range(count))


def test_drawing_more_than_there_is_fails():
    with pytest.raises(ValueError, match="cannot draw 3 of 2"):
        Rng().sample("ab", 3)
    with pytest.raises(ValueError, match="cannot draw 3 of 2"):
        Rng().distinct(2, 3)


def test_spread_keeps_any_first_values_apart():
    values = sorted(spread(index, "task") for index in range(100))
    assert min(high - low for low, high in pairwise(values)) > 0.003


def test_orders_are_the_streams_permutations():
    orders = Orders("x")
    for count in (0, 1, 1000, 990, 1023, 1024, 1030, 5, 1000):
        assert orders.of(count).tolist() == Rng("x").permutation(count).tolist()
