"""Accuracy over some rows, with its interval and with what could have moved it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from hayrick.results.intervals import Sample, estimate_share
from hayrick.results.outcome import Outcome, attempted, by_length, by_task

NOTABLE_MOVE = 0.02
"""A range is shown where it reaches further than this from the accuracy."""


@dataclass(frozen=True)
class Summary:
    """An accuracy from 0 to 1. Its figures are None where no row was scored."""

    n: int
    """The rows scored. Those of any other status are in `unscored`, and not in the accuracy."""
    accuracy: float | None
    low: float | None
    """With `high`, the 95% interval."""
    high: float | None
    unscored: dict[str, int]
    ended_on_budget: int = 0
    """The replies that did, scored or not."""
    least: float | None = None
    """The accuracy if every unscored row were wrong. Configs that were not run are left out."""
    most: float | None = None
    """The accuracy if every unscored row, and every reply that ended on the budget, were right."""
    tasks: int = 1
    """How many tasks have a scored row."""

    @property
    def could_move(self) -> bool:
        """Whether unscored rows or the answer budget could move the accuracy by over 2 points."""
        if self.accuracy is None or self.least is None or self.most is None:
            return False
        return round(max(self.accuracy - self.least, self.most - self.accuracy), 9) > NOTABLE_MOVE

    @property
    def causes(self) -> str:
        """What is behind the range, as in `3 failed, 12 ended on the budget`."""
        parts = [f"{count:,} {status.replace('_', ' ')}" for status, count in self.unscored.items()]
        if self.ended_on_budget > self.unscored.get("cut_off", 0):
            parts.append(f"{self.ended_on_budget:,} ended on the budget")
        return ", ".join(parts)


def summarize(outcomes: Iterable[Outcome]) -> Summary:
    """The mean over the scored rows."""
    return _mean_of_groups([list(outcomes)])


def mean_over_tasks(outcomes: Iterable[Outcome]) -> Summary:
    """The mean of the tasks' accuracies, in which a task with few rows counts as much as one with many."""
    return _mean_of_groups(list(by_task(outcomes).values()))


def length_summaries(outcomes: Iterable[Outcome]) -> dict[int, Summary]:
    """The mean over tasks at each length that was run, shortest first."""
    return {length: mean_over_tasks(some) for length, some in by_length(attempted(outcomes)).items()}


def _mean_of_groups(groups: Sequence[Sequence[Outcome]]) -> Summary:
    outcomes = [outcome for group in groups for outcome in group]
    unscored: dict[str, int] = dict(Counter(o.status for o in outcomes if o.score is None))
    ended_on_budget = sum(outcome.ended_on_budget for outcome in outcomes)
    sample = Sample.of(groups)
    if not sample.size:
        return Summary(0, None, None, None, unscored, ended_on_budget, tasks=0)
    accuracy, low, high = estimate_share(sample)
    least, most = _range(groups) if unscored or ended_on_budget else (accuracy, accuracy)
    tasks = len({outcome.task for outcome in outcomes if outcome.score is not None})
    return Summary(sample.size, accuracy, low, high, unscored, ended_on_budget, least, most, tasks)


def _range(groups: Sequence[Sequence[Outcome]]) -> tuple[float, float]:
    asked = [rows for rows in map(attempted, groups) if rows]
    least = fmean(fmean([outcome.score or 0.0 for outcome in rows]) for rows in asked)
    most = fmean(fmean([_at_best(outcome) for outcome in rows]) for rows in asked)
    return least, most


def _at_best(outcome: Outcome) -> float:
    return 1.0 if outcome.score is None or outcome.ended_on_budget else outcome.score
