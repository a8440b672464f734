"""What one model scored on each row, and the figures that follow from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from hayrick.results.effective import (
    DEFAULT_THRESHOLD,
    ConfigSize,
    EffectiveLength,
    find_effective_length,
)
from hayrick.results.outcome import Outcome, attempted, by_task
from hayrick.results.summary import Summary, length_summaries, summarize
from hayrick.scoring import NEWEST_RULES


@dataclass(frozen=True, repr=False)
class Scored:
    """One model's outcomes on a dataset, how they were scored, and their means."""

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

    def effective_length(self, task: str | None = None) -> EffectiveLength:
        """The effective length of the mean over tasks, or of one task."""
        outcomes = self.outcomes if task is None else [o for o in self.outcomes if o.task == task]
        return find_effective_length(outcomes, self.threshold, self.grid)
