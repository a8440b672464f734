import random

import pytest

from hayrick.predictions.file_counts import Count, read_counts

K = 1024
DOUBLING = [K * 2**n for n in range(8)]


def served(count, lengths=DOUBLING, seed=0):
    """Eleven depths at each length, counted by `count(our tokens, depth)`."""
    rng = random.Random(seed)
    rows = [
        (length, depth, length - 100 - rng.randrange(30)) for length in lengths for depth in range(0, 101, 10)
    ]
    return [Count("t", length, depth, ours, round(count(ours, depth))) for length, depth, ours in rows]


def truncated(counts, language="en"):
    """How many rows are found truncated at each length."""
    found = {}
    for count, reading in zip(counts, read_counts(counts, language), strict=True):
        if reading.truncated:
            found[count.length] = found.get(count.length, 0) + 1
    return found


@pytest.mark.parametrize("lengths", [DOUBLING, [512, K, 2 * K], [32 * K], [4 * K, 128 * K]])
@pytest.mark.parametrize(("ratio", "markup"), [(1, 0), (0.55, 30), (1.66, 30), (1, 550)])
def test_another_vocabulary_and_a_template_are_not_truncation(lengths, ratio, markup):
    assert truncated(served(lambda ours, depth: ratio * ours + markup, lengths)) == {}


def test_a_far_leaner_vocabulary_is_learnt():
    assert truncated(served(lambda ours, depth: 0.2 * ours + 250), "ru") == {}


def test_a_halved_prompt_is_found_although_it_is_over_half_of_our_count():
    counts = served(lambda ours, depth: 20_482 if 1.66 * ours > 40_960 else 1.66 * ours, DOUBLING[:6])
    assert truncated(counts) == {32 * K: 11}
    assert read_counts(counts, "en")[-1].expected == pytest.approx(54_200, rel=0.01)


@pytest.mark.parametrize("lengths", [DOUBLING, DOUBLING[2:], [4 * K], [8 * K, 128 * K]])
def test_every_length_at_the_ceiling_is_found_even_the_shortest(lengths):
    counts = served(lambda ours, depth: min(ours + 30, 2048), lengths)
    assert truncated(counts) == {length: 11 for length in lengths if length > 2048}


def test_a_ceiling_is_found_on_a_fine_grid():
    lengths = [K * n for n in range(4, 41, 2)]
    counts = served(lambda ours, depth: min(1.05 * ours, 32 * K), lengths)
    assert truncated(counts) == {length: 11 for length in lengths if length > 32 * K} | {32 * K: 11}


def test_a_server_that_counts_only_uncached_tokens_truncates_nothing():
    assert truncated(served(lambda ours, depth: ours * (1 - depth / 100) + 40)) == {}


def test_truncation_is_found_behind_a_cache():
    counts = served(lambda ours, depth: min(ours, 8192) * (1 - depth / 200))
    assert truncated(counts) == {length: 11 for length in DOUBLING if length > 8192}


def test_later_questions_on_a_context_may_be_counted_as_little():
    def context(first):
        return [Count("t", 4 * K, 0, 4000, theirs, context="c") for theirs in (first, 90, 91)]

    assert truncated(context(4030)) == {}
    assert truncated(context(1000)) == {4 * K: 3}


def test_cached_tokens_that_are_reported_apart_are_added():
    counts = [Count("t", K, None, 1000, 1000), Count("t", K, None, 1000, 100, cached=900)]
    assert [reading.tokens for reading in read_counts(counts, "en")] == [1000, 1000]
    assert truncated(counts) == {}


def test_a_cached_instruction_may_be_most_of_a_short_row():
    counts = [Count("t", 0, None, 300, theirs, preamble=200) for theirs in (330, 110, 120)]
    assert truncated(counts) == {}


def test_rows_that_lose_a_few_tokens_to_a_known_ceiling_are_found():
    counts = served(lambda ours, depth: min(ours + 150, 4096), DOUBLING[:4])
    assert truncated(counts) == {4 * K: 11, 8 * K: 11}
