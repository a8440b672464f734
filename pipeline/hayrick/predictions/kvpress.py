"""Finding the rows of kvpress's predictions, which have no id: by their task, gold and question."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hayrick.dataset import Dataset
from hayrick.errors import HayrickError
from hayrick.phrases import cut_short, some_of
from hayrick.predictions.prediction import Described, Prediction
from hayrick.recipe import length_name

_COLUMNS = ("id", "task", "length", "question", "target")


def with_ids(
    dataset: Dataset, configs: Sequence[str], predictions: Sequence[Prediction], source: Path
) -> list[Prediction]:
    """The predictions with the ids of their rows, which must all be of one length."""
    rows: dict[tuple[str, str], list[Any]] = defaultdict(list)
    for config in configs:
        for row in dataset.columns(config, _COLUMNS):
            rows[row["task"], next(iter(row["target"]), "[]")].append(row)
    fitting = [_fitting(rows, p.described) if p.described else [] for p in predictions]
    length = _length(dataset, fitting, source)
    taken: set[str] = set()
    named = []
    for prediction, candidates in zip(predictions, fitting, strict=True):
        ids = [row["id"] for row in candidates if row["length"] == length]
        if ids:  # Rows that look alike are taken in their order.
            row_id = next((row_id for row_id in ids if row_id not in taken), ids[0])
            taken.add(row_id)
            prediction = replace(prediction, id=row_id)
        elif described := prediction.described:
            prediction = replace(prediction, id=f"{described.task}: {cut_short(described.gold, 40)}")
        named.append(prediction)
    return named


def _fitting(rows: dict[tuple[str, str], list[Any]], described: Described) -> list[Any]:
    # With `query_aware`, kvpress moves the question into the context, which it does not save.
    return [
        row
        for row in rows.get((described.task, described.gold), ())
        if not described.question or row["question"].strip() in described.question
    ]


def _length(dataset: Dataset, fitting: Sequence[Sequence[Any]], source: Path) -> int:
    """The one length that has a row for each prediction that any has."""
    found: list[set[int]] = [{row["length"] for row in rows} for rows in fitting if rows]
    if not found:
        raise HayrickError(
            f"No prediction in {source} has the task, question and answer of a chosen row of "
            f"{dataset.manifest.label}. Score them against the rows that they were made on."
        )
    lengths = set.intersection(*found)
    if len(lengths) != 1:
        names = some_of([length_name(length) for length in sorted(lengths or set.union(*found))], 8)
        raise HayrickError(
            f"The predictions in {source} have no id, and fit rows of several lengths ({names}). "
            "Score one length's file at a time, and name that length with --only."
        )
    return lengths.pop()
