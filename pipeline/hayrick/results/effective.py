"""The effective length: how far a model keeps to a threshold, and how sure that is."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from hayrick.recipe import length_name
from hayrick.results.outcome import Outcome, by_length, by_task, without_control
from hayrick.results.summary import bounds, mean_over_tasks

DEFAULT_THRESHOLD = 0.85
_ENOUGH_ROWS = 10
_FEWEST_ROWS = 2

Verdict = Literal["at_least", "below_threshold", "no_verdict"]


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
    scope: str | None = None
    """As in `3 of 20 tasks`, where the user chose only some."""

    @property
    def brief(self) -> str:
        """For a table's cell, as in `8k`, `at least 128k` or `8k, no verdict beyond`."""
        return f"{self._reach} (partial: {self.scope})" if self.scope else self._reach

    @property
    def _reach(self) -> str:
        if self.length is None:
            return "below the threshold" if self.verdict == "below_threshold" else "no verdict"
        name = length_name(self.length)
        if self.verdict == "at_least":
            return f"at least {name}"
        return f"{name}, no verdict beyond" if self.verdict == "no_verdict" else name

    def __str__(self) -> str:
        remarks = "; ".join(filter(None, [self.reason, self.scope and f"partial: {self.scope}"]))
        return f"{self._reach} ({remarks})" if remarks else self._reach


def find_effective_length(
    outcomes: Iterable[Outcome], threshold: float = DEFAULT_THRESHOLD
) -> EffectiveLength:
    """Climb the lengths but 0, by the mean over tasks. Give it the unscored rows too.

    A length passes, or fails, only if it would whatever its unscored rows had scored.
    """
    reached = None
    for length, rows in by_length(without_control(outcomes)).items():
        if stop := _stop(rows, threshold):
            verdict, reason = stop
            return EffectiveLength(reached, verdict, length, f"at {length_name(length)}, {reason}")
        reached = length
    if reached is None:
        return EffectiveLength(None, "no_verdict", reason="no length above 0 was run")
    return EffectiveLength(reached, "at_least")


def rows_needed(rows: int) -> int:
    """The smallest sample that can stand for a length's rows: 10, or half of a small number."""
    return max(_FEWEST_ROWS, min(_ENOUGH_ROWS, math.ceil(rows / 2)))


def _stop(outcomes: Sequence[Outcome], threshold: float) -> tuple[Verdict, str] | None:
    """Why the climb ends at the length of these rows; None if it goes on."""
    if not any(outcome.has_prediction for outcome in outcomes):
        return "no_verdict", "nothing was run"
    if len(outcomes) < _FEWEST_ROWS:
        return "no_verdict", "there is only one row"
    least, most = bounds(by_task(outcomes).values())
    if least >= threshold:
        return None
    if least == most:
        return "below_threshold", f"accuracy is {most:.1%}"
    summary = replace(mean_over_tasks(outcomes), ended_on_budget=0)
    if not summary.n:
        return "no_verdict", f"no row was scored: {summary.causes}"
    if most < threshold:
        return "below_threshold", f"accuracy is at most {most:.1%}: {summary.causes}"
    return "no_verdict", f"accuracy could be {least:.1%} to {most:.1%}: {summary.causes}"
