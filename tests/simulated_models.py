"""Results of made-up models, whose true accuracy is known."""

import random

from hayrick.evaluation.results import Outcome, Results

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
