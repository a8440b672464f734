"""A model's results by length, task and depth, as plain data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any, get_args

from hayrick.predictions.prediction import Status
from hayrick.results.effective import EffectiveLength
from hayrick.results.notes import Note, notes_on
from hayrick.results.outcome import (
    Outcome,
    by_config,
    by_depth,
    by_task,
    unmarked,
    unverified,
    without_control,
)
from hayrick.results.scored import Scored
from hayrick.results.summary import Summary, summarize


def breakdown(results: Scored) -> dict[str, Any]:
    """What `hayrick score --json` prints."""
    outcomes = results.outcomes
    tasks = by_task(results.rows)
    configs = by_config(results.rows)
    return {
        "official": official_data(results),
        "dataset": results.dataset,
        "digest": results.digest,
        "model": results.model,
        "scorer": results.scorer,
        "rules": results.rules,
        "threshold": results.threshold,
        "truncated_below": results.truncated_below,
        "lengths": lengths_data(results.lengths),
        **effective_data(results.effective_length()),
        "notes": notes_data(notes_on(results)),
        "counts": counts_data(results),
        "zeros_with_gold": [outcome.id for outcome in outcomes if outcome.holds_gold],
        "mean": asdict(results.mean),
        "overall": asdict(results.overall) | _judged(outcomes),
        "tasks": {task: _task(task, tasks[task], results) for task in by_task(outcomes)},
        "configs": {name: _config(configs[name]) for name in by_config(outcomes)},
    }


def official_data(results: Scored) -> dict[str, float | None]:
    return {str(length): score for length, score in results.official.items()}


def notes_data(notes: Sequence[Note]) -> list[dict[str, Any]]:
    return [asdict(note) | {"examples": list(note.examples)} for note in notes]


def lengths_data(lengths: Mapping[int, Summary]) -> dict[str, Any]:
    return {str(length): asdict(summary) for length, summary in lengths.items()}


def effective_data(effective: EffectiveLength) -> dict[str, Any]:
    return {"effective_length": effective.length, "effective": asdict(effective) | {"text": str(effective)}}


def counts_data(results: Scored) -> dict[str, int]:
    outcomes = results.outcomes
    statuses = Counter(outcome.status for outcome in outcomes)
    return {
        **{status: statuses[status] for status in get_args(Status)},
        "not_asked": results.not_asked,
        "duplicate": len(results.duplicates),
        "unknown": len(results.unknown),
        "unverified": unverified(outcomes),
        "unmarked": unmarked(outcomes),
        "ended_on_budget": sum(1 for o in outcomes if o.ended_on_budget and o.score is not None),
        "zeros_with_gold": sum(1 for outcome in outcomes if outcome.holds_gold),
    }


def mean_rating(outcomes: Sequence[Outcome]) -> float | None:
    """The mean of an LLM judge's verdicts; None where there are none."""
    verdicts = [outcome.verdict for outcome in outcomes if outcome.verdict is not None]
    return fmean(verdicts) if verdicts else None


def _task(task: str, rows: list[Outcome], results: Scored) -> dict[str, Any]:
    rows = without_control(rows)
    return {**_figures(rows), **effective_data(results.effective_length(task)), "depths": _depths(rows)}


def _config(outcomes: list[Outcome]) -> dict[str, Any]:
    first = outcomes[0]
    return {"task": first.task, "length": first.length, **_figures(outcomes), "depths": _depths(outcomes)}


def _depths(outcomes: list[Outcome]) -> dict[str, Any]:
    return {f"{depth:g}": _figures(some) for depth, some in by_depth(outcomes).items()}


def _figures(outcomes: list[Outcome]) -> dict[str, Any]:
    return asdict(summarize(outcomes)) | _judged(outcomes)


def _judged(outcomes: list[Outcome]) -> dict[str, Any]:
    count = sum(1 for outcome in outcomes if outcome.verdict is not None)
    return {"judge": {"n": count, "mean": mean_rating(outcomes)}} if count else {}
