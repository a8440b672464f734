"""Accuracy over some rows, with its interval and with what could have moved it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from hayrick.results.intervals import Sample, estimate_share
from hayrick.results.outcome import Outcome, by_config, by_task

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
    """The scored replies that did. One that ended before any answer is unscored, as `cut_off`."""
    least: float | None = None
    """The accuracy if every unscored row were wrong."""
    most: float | None = None
    """The accuracy if every unscored row, and every reply that ended on the budget, were right."""
    tasks: int = 1
    """How many tasks have a scored row."""
    partial: bool = False
    """Whether some of the rows that the figure should stand on have no score."""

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
        if self.ended_on_budget:
            parts.append(f"{self.ended_on_budget:,} ended on the budget")
        return ", ".join(parts)


def summarize(outcomes: Iterable[Outcome]) -> Summary:
    """The mean over the scored rows."""
    return _mean_of_groups([list(outcomes)])


def mean_over_tasks(outcomes: Iterable[Outcome]) -> Summary:
    """The mean of the tasks' accuracies, in which a task with few rows counts as much as one with many."""
    return _mean_of_groups(list(by_task(outcomes).values()))


def mean_over_configs(outcomes: Iterable[Outcome]) -> Summary:
    """The mean of the configs' accuracies. Where every task has every length, that of the lengths' means."""
    return _mean_of_groups(list(by_config(outcomes).values()))


def bounds(groups: Iterable[Sequence[Outcome]]) -> tuple[float, float]:
    """The mean of the groups' means if every unscored row were wrong, and if every one were right."""
    groups = list(groups)
    least, most = (
        fmean(fmean([unknown if o.score is None else o.score for o in rows]) for rows in groups)
        for unknown in (0.0, 1.0)
    )
    return round(least, 14), round(most, 14)  # As `Sample.mean` is.


def _mean_of_groups(groups: Sequence[Sequence[Outcome]]) -> Summary:
    outcomes = [outcome for group in groups for outcome in group]
    scored = [outcome for outcome in outcomes if outcome.score is not None]
    statuses = [outcome.status for outcome in outcomes if outcome.score is None]
    unscored: dict[str, int] = {status: statuses.count(status) for status in dict.fromkeys(statuses)}
    if not scored:
        return Summary(0, None, None, None, unscored, tasks=0, partial=True)
    ended = sum(1 for outcome in scored if outcome.ended_on_budget)
    accuracy, low, high = estimate_share(Sample.of([(o.score, o.cluster) for o in rows] for rows in groups))
    least = bounds(groups)[0] if unscored else accuracy
    most = fmean(fmean(map(_at_best, rows)) for rows in groups) if unscored or ended else accuracy
    tasks = len({outcome.task for outcome in scored})
    return Summary(len(scored), accuracy, low, high, unscored, ended, least, most, tasks, bool(unscored))


def _at_best(outcome: Outcome) -> float:
    return 1.0 if outcome.score is None or outcome.ended_on_budget else outcome.score
