"""The official score of a dataset."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean


def official(rows: Iterable[tuple[str, int, float | None]]) -> dict[int, float | None]:
    """At each length, the mean over the tasks of each task's mean; None if any row there has no score.

    Give it the task, length and score of every test row of the dataset, with None for a row without a score.
    """
    scores: dict[int, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    incomplete = set()
    for task, length, score in rows:
        if score is None:
            incomplete.add(length)
        else:
            scores[length][task].append(score)
    return {
        length: None if length in incomplete else fmean(map(fmean, scores[length].values()))
        for length in sorted({*scores, *incomplete})
    }
