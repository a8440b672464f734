"""Tidy CSV files: a line for each row, for each cell, and for each length."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path

from hayrick.predictions.prediction import MEANINGS
from hayrick.results.outcome import grouped, unverified
from hayrick.results.results import Results
from hayrick.results.summary import summarize

# Scripts may read columns by their place, so new ones go at the end.
_ROW = (
    *("id", "task", "length", "depth", "status", "score", "verified", "response"),
    *("finish_reason", "fault", "tokens_read", "holds_gold"),
)
_SUMMARY = ("n", "accuracy", "low", "high", "unverified", *MEANINGS, "ended_on_budget", "least", "most")
_SOURCE = ("digest", "scorer", "rules", "truncated_below")

_Lines = Iterable[Sequence[object]]


def write_tables(folder: Path, models: Mapping[str, Results]) -> None:
    _write(folder / "rows.csv", _ROW, models, lambda results: map(attrgetter(*_ROW), results.outcomes))
    for name, keys in {"cells": ("task", "length", "depth"), "lengths": ("task", "length")}.items():
        _write(folder / f"{name}.csv", (*keys, *_SUMMARY), models, partial(_summaries, keys))


def _summaries(keys: Sequence[str], results: Results) -> Iterator[Sequence[object]]:
    for key, outcomes in grouped(results.outcomes, attrgetter(*keys)).items():
        summary = summarize(outcomes)
        figures = (summary.n, summary.accuracy, summary.low, summary.high)
        unscored = (summary.unscored.get(status, 0) for status in MEANINGS)
        could_move = (summary.ended_on_budget, summary.least, summary.most)
        yield *key, *figures, unverified(outcomes), *unscored, *could_move


def _write(
    path: Path, columns: Sequence[str], models: Mapping[str, Results], lines_of: Callable[[Results], _Lines]
) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["dataset", "model", *columns, *_SOURCE])
        for name, results in models.items():
            source = attrgetter(*_SOURCE)(results)
            for line in lines_of(results):
                values = (results.dataset, name, *line, *source)
                writer.writerow(_as_text(value) if isinstance(value, str) else value for value in values)


def _as_text(text: str) -> str:
    """Keep a spreadsheet from reading a formula. A leading `'` is doubled, so that this can be undone."""
    if text.startswith(("'", "\t", "\r", "\n")) or text.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{text}"
    return text
