import random
from dataclasses import replace

import pytest

from hayrick.results.effective import find_effective_length
from hayrick.results.results import Results
from hayrick.results.summary import mean_over_tasks, summarize
from simulated_models import LENGTHS, coverage, outcome, rows_at

K = 1024


def test_the_interval_of_independent_rows_is_wilsons():
    summary = summarize(rows_at(K, right=81, wrong=182))
    assert (round(summary.low, 4), round(summary.high, 4)) == (0.2553, 0.3662)


def test_ten_questions_at_eight_lengths_are_not_eighty_rows():
    summary = summarize(row for length in LENGTHS for row in rows_at(length, right=10))
    assert summary.n == 80
    assert 0.65 < summary.low <= summarize(rows_at(K, right=10)).low


@pytest.mark.parametrize("correlation", [0, 0.5, 1])
def test_intervals_that_pool_lengths_cover_the_truth(correlation):
    assert coverage(random.Random(1), 200, 10, correlation) >= 0.92


def test_rows_of_one_context_count_for_as_much_as_they_are_independent():
    def width(is_right):
        summary = summarize(outcome(n, K, float(is_right(n)), cluster=n // 10) for n in range(400))
        return summary.high - summary.low

    assert width(lambda n: n // 10 % 2) > 0.29
    assert width(lambda n: n % 2) < 0.12


def test_each_task_counts_once_in_the_mean_however_many_rows_it_has():
    summary = mean_over_tasks([*rows_at(K, right=900, task="large"), *rows_at(K, 2, 2, task="small")])
    assert summary.accuracy == 0.75
    assert summary.high - summary.low > 0.3


def test_the_range_is_shown_where_it_reaches_over_two_points():
    assert not summarize(rows_at(K, right=98, failed=2)).could_move
    summary = summarize(rows_at(K, right=90, wrong=5, failed=5))
    assert (summary.could_move, summary.least, summary.most, summary.causes) == (True, 0.9, 0.95, "5 failed")


def test_a_task_that_failed_whole_is_in_the_range_of_the_mean():
    summary = mean_over_tasks([*rows_at(K, right=10), *rows_at(K, task="other", failed=10)])
    assert (summary.accuracy, summary.least, summary.tasks) == (1, 0.5, 1)


@pytest.mark.parametrize(
    ("at_2k", "text"),
    [
        ({"right": 17, "wrong": 3}, "at least 4k"),
        ({"right": 19, "failed": 1}, "at least 4k"),
        ({"right": 16, "wrong": 4}, "1k (at 2k, accuracy is 80.0%)"),
        ({"wrong": 4, "missing": 16}, "1k (at 2k, accuracy is at most 80.0%: 16 missing)"),
        (
            {"right": 16, "wrong": 3, "failed": 1},
            "1k, no verdict beyond (at 2k, accuracy could be 80.0% to 85",
        ),
        ({"right": 12, "missing": 10}, "1k, no verdict beyond (at 2k, accuracy could be 54.5% to 100.0%"),
        ({"right": 12, "failed": 10}, "1k, no verdict beyond"),
        ({"right": 12, "not_asked": 10}, "1k, no verdict beyond"),
        ({"failed": 20}, "1k, no verdict beyond (at 2k, no row was scored: 20 failed)"),
        ({"missing": 20}, "1k, no verdict beyond (at 2k, nothing was run)"),
        ({"right": 1, "failed": 19}, "1k, no verdict beyond"),
        ({"wrong": 1, "failed": 19}, "1k, no verdict beyond"),
        ({"right": 12, "truncated": 30}, "1k, no verdict beyond"),
        ({"right": 5, "missing": 15}, "1k, no verdict beyond"),
        ({"right": 14, "cut_off": 6}, "1k, no verdict beyond"),
    ],
)
def test_the_effective_length_says_what_ended_it(at_2k, text):
    rows = [*rows_at(0, wrong=20), *rows_at(K, 20), *rows_at(2 * K, **at_2k), *rows_at(4 * K, 20)]
    assert str(find_effective_length(rows)).startswith(text)


def test_below_the_threshold_is_told_from_no_verdict():
    assert find_effective_length(rows_at(K, wrong=20)).brief == "below the threshold"
    assert find_effective_length(rows_at(K, failed=20)).brief == "no verdict"
    assert find_effective_length(rows_at(K, right=1)).brief == "no verdict"


def test_an_effective_length_holds_however_the_unscored_rows_are_filled_in():
    rng = random.Random(4)
    verdicts = set()
    for _ in range(150):
        skill, loss = rng.uniform(0.6, 1), rng.choice([0.03, 0.2])
        whole = [
            outcome(n, length, float(rng.random() < skill), task)
            for task, rows in (("a", 4), ("b", 15))
            for length in LENGTHS[:3]
            for n in range(rows)
        ]
        seen = [replace(row, status="failed", score=None) if rng.random() < loss else row for row in whole]
        found, truth = find_effective_length(seen), find_effective_length(whole)
        assert (found.length or 0) <= (truth.length or 0)
        if found.verdict != "no_verdict":
            assert (found.length, found.verdict) == (truth.length, truth.verdict)
        verdicts.add(found.verdict)
    assert len(verdicts) == 3


def test_length_0_is_a_control_outside_every_mean_over_lengths():
    results = Results("m", None, [*rows_at(0, wrong=10), *rows_at(K, 10), *rows_at(2 * K, 10)])
    assert results.official == {0: 0, K: 1, 2 * K: 1}
    assert (
        results.mean.accuracy == results.overall.accuracy == results.to_dict()["tasks"]["t"]["accuracy"] == 1
    )
    assert "0 (control)" in str(results)


def test_a_length_does_not_pass_because_its_hard_task_was_not_run():
    rows = [*rows_at(K, 20), *rows_at(K, 18, 2, task="hard"), *rows_at(2 * K, 20)]
    assert find_effective_length(rows).brief == "at least 2k"
    assert find_effective_length([*rows, *rows_at(2 * K, task="hard", missing=20)]).length == K


def test_a_large_grid_fits_one_screen_and_names_stay_text():
    rows = [
        row for task in range(13) for length in LENGTHS[:6] for row in rows_at(length, 2, task=f"t{task}")
    ]
    results = Results("<b>\x1b[2J", None, rows)
    lines = str(results).splitlines()
    assert len(lines) < 32 and max(map(len, lines)) <= 100
    assert "\x1b" not in str(results) and "<b>" not in results._repr_html_()
