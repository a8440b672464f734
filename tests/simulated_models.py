"""Results of made-up models, whose true accuracy is known. Run this file for the figures in the docs."""

import random

from hayrick.results.comparison import compare
from hayrick.results.outcome import Outcome
from hayrick.results.results import Results

LENGTHS = [1024 * 2**n for n in range(8)]


def outcome(index, length, score, task="t", status=None, cluster=None, **fields):
    status = status or ("failed" if score is None else "scored")
    config = f"{task}-{length}"
    cluster = f"{task}/{index if cluster is None else cluster}"
    return Outcome(f"{config}/{index}", config, task, length, None, status, score, cluster=cluster, **fields)


def rows_at(length, right=0, wrong=0, task="t", **unscored):
    """So many right rows, wrong rows, and rows of each other status."""
    kinds = [("scored", 1.0)] * right + [("scored", 0.0)] * wrong
    kinds += [(status, None) for status, count in unscored.items() for _ in range(count)]
    return [outcome(n, length, score, task, status) for n, (status, score) in enumerate(kinds)]


def chances(rng: random.Random, questions, correlation, lengths=LENGTHS):
    """A uniform number for each question and length. An event on it has this correlation across lengths."""
    table = {}
    for index in range(questions):
        own = rng.random()
        for length in lengths:
            table[index, length] = own if rng.random() < correlation**0.5 else rng.random()
    return table


def model(name, scores):
    """Results from whether the model is right at each question and length."""
    return Results(name, None, [outcome(index, length, float(s)) for (index, length), s in scores.items()])


def coverage(rng, trials, questions, correlation):
    """How often the interval over all lengths holds the true accuracy, which is from 30% to 98%."""
    covered = 0
    for _ in range(trials):
        truth = rng.uniform(0.3, 0.98)
        scores = {row: chance < truth for row, chance in chances(rng, questions, correlation).items()}
        summary = model("m", scores).overall
        covered += summary.low <= truth <= summary.high
    return covered / trials


def false_claims(rng, trials, questions, correlation, lengths=LENGTHS):
    """How often `compare` finds a difference between two models of one true accuracy."""
    claims = 0
    for _ in range(trials):
        truth = rng.uniform(0.5, 0.98)
        draws = [chances(rng, questions, correlation, lengths) for _ in "ab"]
        pair = [model("m", {row: chance < truth for row, chance in draw.items()}) for draw in draws]
        claims += compare(*pair).models[1].difference.significant
    return claims / trials


def losses_found(rng, trials, correlation):
    """How often `compare` finds, on 880 rows, a fall from 85% to 82% in which no wrong row becomes right."""
    found = 0
    for _ in range(trials):
        scores = {row: chance < 0.85 for row, chance in chances(rng, 110, correlation).items()}
        after = {row: is_right and rng.random() < 82 / 85 for row, is_right in scores.items()}
        found += compare(model("base", scores), model("new", after)).models[1].difference.high < 0
    return found / trials


if __name__ == "__main__":
    rng = random.Random(0)
    for correlation in (0, 0.5, 1):
        print(f"Correlation {correlation}")
        for questions, trials in ((10, 4000), (110, 1000)):
            covered = coverage(rng, trials, questions, correlation)
            claims = false_claims(rng, trials, questions, correlation)
            print(
                f"  {questions} questions, {trials} trials: {covered:.1%} covered, {claims:.1%} false claims"
            )
        print(f"  A loss of 3 points is found in {losses_found(rng, 300, correlation):.1%} of 300 trials")
