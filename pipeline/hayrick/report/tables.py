"""Tidy CSV files: a line for each row, for each cell, for each task at each length, and for each length."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path

from hayrick.predictions.prediction import MEANINGS
from hayrick.results.outcome import grouped, unverified
from hayrick.results.results import Results
from hayrick.results.summary import summarize
from hayrick.results.tables import no_formula

# Scripts may read columns by their place, so new ones go at the end.
_ROW = (
    *("id", "task", "length", "depth", "status", "score", "verified", "response"),
    *("finish_reason", "fault", "tokens_read", "holds_gold"),
)
_SUMMARY = ("n", "accuracy", "low", "high", "unverified", *MEANINGS, "ended_on_budget", "least", "most")
_SOURCE = ("digest", "scorer", "rules", "truncated_below")

_Lines = Iterable[Sequence[object]]


def write_tables(folder: Path, models: Mapping[str, Results]) -> None:
    _write(folder / "rows.csv", (*_ROW, *_SOURCE), models, _rows)
    for name, keys in {"cells": ("task", "length", "depth"), "lengths": ("task", "length")}.items():
        _write(
            folder / f"{name}.csv", (*keys, *_SUMMARY, *_SOURCE, "partial"), models, partial(_summaries, keys)
        )
    columns = ("length", "official", "partial_mean", "n", "low", "high", "least", "most", *_SOURCE)
    _write(folder / "official.csv", columns, models, _official)


def _rows(results: Results) -> Iterator[Sequence[object]]:
    source = attrgetter(*_SOURCE)(results)
    return ((*line, *source) for line in map(attrgetter(*_ROW), results.outcomes))


def _summaries(keys: Sequence[str], results: Results) -> Iterator[Sequence[object]]:
    source = attrgetter(*_SOURCE)(results)
    every = grouped(results.rows, attrgetter(*keys))
    for key in grouped(results.outcomes, attrgetter(*keys)):
        summary = summarize(every[key])
        figures = (summary.n, summary.accuracy, summary.low, summary.high)
        unscored = (summary.unscored.get(status, 0) for status in MEANINGS)
        could_move = (summary.ended_on_budget, summary.least, summary.most)
        yield *key, *figures, unverified(every[key]), *unscored, *could_move, *source, summary.partial


def _official(results: Results) -> Iterator[Sequence[object]]:
    for length, summary in results.lengths.items():
        official = results.official[length]
        mean = summary.accuracy if official is None else None
        figures = (summary.n, summary.low, summary.high, summary.least, summary.most)
        yield length, official, mean, *figures, *attrgetter(*_SOURCE)(results)


def _write(
    path: Path, columns: Sequence[str], models: Mapping[str, Results], lines_of: Callable[[Results], _Lines]
) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["dataset", "model", *columns])
        for name, results in models.items():
            for line in lines_of(results):
                values = (results.dataset, name, *line)
                writer.writerow([no_formula(value) if isinstance(value, str) else value for value in values])
