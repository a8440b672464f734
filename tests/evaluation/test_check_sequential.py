"""The decisions of `check`, with no server."""

import random
import runpy
from pathlib import Path

import pytest

from hayrick.running.check.sequential import LengthTest, climb


def decide(scores, rows=110, threshold=0.85):
    """The test of one length, fed one score at a time."""
    test = LengthTest(1024, {"t": rows}, threshold, care=0)
    for score in scores:
        test.add("t", score)
        if test.decision:
            break
    return test.decision, test.asked


def test_it_is_about_as_right_as_the_full_grid_for_a_tenth_of_the_tokens():
    simulate = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/simulated_checks.py"))["simulate"]
    figures = simulate(models=300, tasks=3, samples=44)
    assert figures.tokens <= 0.1
    assert figures.within_one >= 0.99
    assert figures.exact >= figures.exact_by_grid - 0.04 > 0.8


@pytest.mark.parametrize(
    ("scores", "options", "expected"),
    [
        ([1] * 110, {}, ("passed", 10)),
        ([0] * 110, {}, ("failed", 10)),
        ([0.85] * 110, {}, ("passed", 110)),
        ([0.849] * 110, {}, ("failed", 110)),
        ([1] * 110, {"threshold": 1}, ("passed", 110)),
        ([None] * 110, {}, ("no_verdict", 3)),
        ([1] * 4 + [None] + [1] * 105, {}, ("passed", 19)),
        ([1], {"rows": 1}, ("no_verdict", 1)),
    ],
)
def test_when_a_length_is_decided(scores, options, expected):
    assert decide(scores, **options) == expected


def test_a_required_length_takes_more_rows_to_pass():
    def ask(test, count):
        for _ in range(count):
            test.add("t", 1)

    grid = {1024: {"t": 110}, 2048: {"t": 110}}
    assert climb(grid, 0.85, ask)[-1].asked == 10
    assert climb(grid, 0.85, ask, required=2048)[-1].asked == 17


def test_rows_with_no_score_neither_pass_a_model_nor_fail_it():
    assert decide(([1] * 4 + [None]) * 22)[0] == "no_verdict"
    assert decide(([1] * 8 + [0, None]) * 11)[0] == "no_verdict"


def test_a_task_with_no_scores_keeps_the_others_from_passing():
    tasks = [f"t{number}" for number in range(11)]

    def ask(test, count):
        for row in range(test.asked, test.asked + count):
            test.add(tasks[row % 11], 1 if row % 11 else None)

    (test,) = climb({1024: dict.fromkeys(tasks, 100), 2048: dict.fromkeys(tasks, 100)}, 0.85, ask)
    assert test.decision == "no_verdict"
    assert test.asked < 40


def test_batches_waste_no_row():
    rng = random.Random(1)
    for _ in range(100):
        accuracy = rng.uniform(0.6, 1)
        scores = [float(rng.random() < accuracy) for _ in range(110)]

        def ask(test, count, scores=scores):
            for score in scores[test.asked : test.asked + count]:
                test.add("t", score)

        (test,) = climb({1024: {"t": 110}}, 0.85, ask)
        assert (test.decision, test.asked) == decide(scores)
