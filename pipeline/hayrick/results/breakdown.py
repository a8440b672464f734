"""A model's results by length, task and depth, as plain data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any, get_args

from hayrick.predictions.prediction import Status
from hayrick.results.effective import EffectiveLength, find_effective_length
from hayrick.results.notes import notes_on
from hayrick.results.outcome import Outcome, by_depth, by_task, grouped, unverified
from hayrick.results.scored import Scored
from hayrick.results.summary import Summary, summarize


def breakdown(results: Scored) -> dict[str, Any]:
    """What `hayrick score --json` prints."""
    outcomes = results.outcomes
    return {
        "dataset": results.dataset,
        "digest": results.digest,
        "model": results.model,
        "scorer": results.scorer,
        "rules": results.rules,
        "threshold": results.threshold,
        "truncated_below": results.truncated_below,
        "lengths": lengths_data(results.lengths),
        **effective_data(results.effective_length()),
        "notes": [asdict(note) for note in notes_on(results)],
        "counts": counts_data(results),
        "zeros_with_gold": [outcome.id for outcome in outcomes if outcome.holds_gold],
        "overall": asdict(results.overall) | _judged(outcomes),
        "tasks": {task: _task(some, results) for task, some in by_task(outcomes).items()},
        "configs": {name: _config(some) for name, some in grouped(outcomes, lambda o: o.config).items()},
    }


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
        "ended_on_budget": results.overall.ended_on_budget,
        "zeros_with_gold": sum(1 for outcome in outcomes if outcome.holds_gold),
    }


def mean_rating(outcomes: Sequence[Outcome]) -> float | None:
    """The mean of an LLM judge's verdicts; None where there are none."""
    verdicts = [outcome.verdict for outcome in outcomes if outcome.verdict is not None]
    return fmean(verdicts) if verdicts else None


def _task(outcomes: list[Outcome], results: Scored) -> dict[str, Any]:
    effective = find_effective_length(outcomes, results.threshold, results.grid)
    return {**_figures(outcomes), **effective_data(effective), "depths": _depths(outcomes)}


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
