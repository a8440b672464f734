"""The effective length: how far a model keeps to a threshold, and how sure that is."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from hayrick.phrases import counted, some_of
from hayrick.recipe import length_name
from hayrick.results.outcome import Outcome, attempted, by_length, by_task, cut_off_as_wrong, grouped
from hayrick.results.summary import Summary, mean_over_tasks

DEFAULT_THRESHOLD = 0.85
_ENOUGH_ROWS = 10
_FEWEST_ROWS = 2

Verdict = Literal["at_least", "below_threshold", "no_verdict"]


class ConfigSize(NamedTuple):
    """A config of the dataset, whether or not it was run."""

    task: str
    length: int
    rows: int


@dataclass(frozen=True)
class EffectiveLength:
    """The longest length that reaches the threshold, as every shorter one does, and what lies beyond it."""

    length: int | None
    """None if not even the shortest length is known to reach the threshold."""
    verdict: Verdict
    """`at_least`: there is no longer length. Otherwise it speaks of `next_length`."""
    next_length: int | None = None
    reason: str | None = None
    """Why the climb ended at `next_length`, in plain words."""

    @property
    def brief(self) -> str:
        """For a table's cell, as in `8k`, `at least 128k` or `8k, no verdict beyond`."""
        if self.length is None:
            return "below the threshold" if self.verdict == "below_threshold" else "no verdict"
        name = length_name(self.length)
        if self.verdict == "at_least":
            return f"at least {name}"
        return f"{name}, no verdict beyond" if self.verdict == "no_verdict" else name

    def __str__(self) -> str:
        return f"{self.brief} ({self.reason})" if self.reason else self.brief


def find_effective_length(
    outcomes: Iterable[Outcome], threshold: float = DEFAULT_THRESHOLD, grid: Sequence[ConfigSize] = ()
) -> EffectiveLength:
    """Climb the lengths but 0, by the mean over the tasks that were run.

    `grid` lists the configs that could have been run. Without it, they are those of the outcomes.
    """
    outcomes = list(outcomes)
    asked = attempted(outcomes)
    tasks = {outcome.task for outcome in asked}
    configs = [config for config in grid or _grid_of(outcomes) if config.task in tasks and config.length]
    if not configs:
        return EffectiveLength(None, "no_verdict", reason="no length above 0 was run")
    at_length = by_length(asked)
    reached = None
    for length in sorted({config.length for config in configs}):
        here = [config for config in configs if config.length == length]
        if stop := _stop(at_length.get(length, []), here, threshold):
            verdict, reason = stop
            return EffectiveLength(reached, verdict, length, f"at {length_name(length)}, {reason}")
        reached = length
    return EffectiveLength(reached, "at_least")


def rows_needed(rows: int) -> int:
    """How many of a length's rows must be scored for a verdict: 10, or half of a small number."""
    return max(_FEWEST_ROWS, min(_ENOUGH_ROWS, math.ceil(rows / 2)))


def _grid_of(outcomes: Sequence[Outcome]) -> list[ConfigSize]:
    groups = grouped(outcomes, lambda outcome: (outcome.task, outcome.length))
    return [ConfigSize(task, length, len(rows)) for (task, length), rows in groups.items()]


def _stop(
    outcomes: Sequence[Outcome], configs: Sequence[ConfigSize], threshold: float
) -> tuple[Verdict, str] | None:
    """Why the climb ends at the length of these rows; None if it goes on."""
    if not outcomes:
        return "no_verdict", "nothing was run"
    summary = mean_over_tasks(outcomes)
    if summary.accuracy is None:
        return "no_verdict", f"no row was scored: {replace(summary, ended_on_budget=0).causes}"
    gap = _gap(outcomes, configs, summary)
    if gap and _best_case(summary, len(configs)) >= threshold:
        return "no_verdict", gap
    if summary.accuracy < threshold:
        reason = f"accuracy is {summary.accuracy:.1%}"
        if (summary.most or 0) >= threshold:
            reason += f", but could be {summary.most:.1%}: {summary.causes}"
        return "below_threshold", reason
    # A model that never comes to an answer must not pass on the rows where it did.
    strict = map(cut_off_as_wrong, outcomes)
    if "cut_off" in summary.unscored and (mean_over_tasks(strict).accuracy or 0) < threshold:
        return "no_verdict", f"it depends on {counted(summary.unscored['cut_off'], 'cut-off row')}"
    return None


def _gap(outcomes: Sequence[Outcome], configs: Sequence[ConfigSize], summary: Summary) -> str | None:
    """What keeps the scored rows of a length from standing for all of them."""
    tasks = by_task(outcomes)
    if absent := [config.task for config in configs if config.task not in tasks]:
        return f"nothing was run of {some_of(absent, 3)}"
    for task, rows in tasks.items():
        statuses = Counter(outcome.status for outcome in rows)
        asked = len(rows) - statuses["missing"]
        if statuses["scored"] < asked / 2:
            return f"{statuses['scored']:,} of {counted(asked, 'row')} of {task} could be scored"
    needed = rows_needed(sum(config.rows for config in configs))
    if summary.n < needed:
        return f"it takes {needed} scored rows, not {summary.n}"
    return None


def _best_case(summary: Summary, tasks: int) -> float:
    """The highest accuracy that too few rows leave open. A few can show a failure, though not a success."""
    if summary.n < _FEWEST_ROWS:
        return 1.0
    seen = max(summary.high or 0, summary.most or 0)
    return (seen * summary.tasks + tasks - summary.tasks) / tasks
