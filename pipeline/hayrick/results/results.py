"""What one model scored on each row, and the figures that follow from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from hayrick.results.breakdown import breakdown
from hayrick.results.effective import (
    DEFAULT_THRESHOLD,
    ConfigSize,
    EffectiveLength,
    find_effective_length,
    rows_needed,
)
from hayrick.results.notes import Note, notes_on
from hayrick.results.outcome import Outcome, attempted, by_task, grouped, unverified
from hayrick.results.results_text import results_blocks
from hayrick.results.summary import Summary, length_summaries, summarize
from hayrick.results.tables import as_html, as_text, data_frame
from hayrick.scoring import NEWEST_RULES

__all__ = [
    "DEFAULT_THRESHOLD",
    "Outcome",
    "Results",
    "Summary",
    "effective_length",
    "grouped",
    "summarize",
    "unverified",
]

_FRAME_COLUMNS = (
    *("id", "config", "task", "length", "depth", "status", "score", "response", "reasoning"),
    *("finish_reason", "error", "tokens_read", "tokens_expected", "holds_gold", "verified"),
)


@dataclass(frozen=True, repr=False)
class Results:
    """One model's results on a dataset. They print as `hayrick score` prints them."""

    model: str
    """As the file names it, or else the file's name."""
    scorer: str | None
    """None for each row's own."""
    outcomes: list[Outcome]
    """One for each row of the chosen configs, in the dataset's order, but for the rows not asked."""
    duplicates: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    dataset: str = ""
    """As in `ruler@1.0.0`."""
    digest: str = ""
    rules: int = NEWEST_RULES
    """The number of the scoring rules."""
    threshold: float = DEFAULT_THRESHOLD
    """The accuracy that the effective length must keep."""
    truncated_below: float | None = None
    """The share of a row's tokens that marked truncation, if the user set one."""
    grid: Sequence[ConfigSize] = ()
    """The chosen configs, run or not."""
    same_as: Mapping[str, str] = field(default_factory=dict)
    """For each task that draws another's needles and haystack, that other task."""
    not_asked: int = 0
    """The rows that a limit left out on purpose."""
    epochs: int = 1
    """The most replies that one row's score is the mean of."""
    unscored_epochs: int = 0
    """Replies without a score, to rows that have one from another epoch."""

    @cached_property
    def overall(self) -> Summary:
        """The mean over all scored rows."""
        return summarize(self.outcomes)

    @cached_property
    def lengths(self) -> dict[int, Summary]:
        """The mean over tasks at each length that was run, shortest first."""
        return length_summaries(self.outcomes)

    @cached_property
    def tasks(self) -> dict[str, list[Outcome]]:
        """The outcomes of each task that was run, without its configs that were not."""
        return by_task(attempted(self.outcomes))

    @cached_property
    def notes(self) -> list[Note]:
        """What a reader must know before quoting a figure, in plain words."""
        return notes_on(self)

    def effective_length(self, task: str | None = None) -> EffectiveLength:
        """The effective length of the mean over tasks, or of one task."""
        outcomes = self.outcomes if task is None else [o for o in self.outcomes if o.task == task]
        return find_effective_length(outcomes, self.threshold, self.grid)

    def to_dict(self) -> dict[str, Any]:
        """What `hayrick score --json` prints."""
        return breakdown(self)

    def to_pandas(self) -> Any:
        """A data frame with a line for each row."""
        lines = [[self.model, *(getattr(o, name) for name in _FRAME_COLUMNS)] for o in self.outcomes]
        return data_frame(lines, ["model", *_FRAME_COLUMNS])

    def to_text(self, depths: bool = False) -> str:
        """What `hayrick score` prints."""
        return as_text(results_blocks(self, depths))

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return as_html(results_blocks(self, depths=False))


def effective_length(by_length: Mapping[int, Summary], threshold: float) -> int | None:
    """The longest length with enough scored rows that reaches the threshold, as every shorter one does.

    `Results.effective_length` also says what lies beyond it.
    """
    longest = None
    for length in sorted(by_length.keys() - {0}):
        summary = by_length[length]
        rows = summary.n + sum(summary.unscored.values())
        if summary.n < rows_needed(rows) or (summary.accuracy or 0) < threshold:
            break
        longest = length
    return longest
