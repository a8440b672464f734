"""What one model scored on each row, and the figures that follow from it."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property

from hayrick.dataset.manifest import SHORT_DIGEST
from hayrick.results.effective import DEFAULT_THRESHOLD, EffectiveLength, find_effective_length
from hayrick.results.outcome import Outcome, attempted, by_length, by_task, without_control
from hayrick.results.summary import Summary, mean_over_configs, mean_over_tasks, summarize
from hayrick.scoring import NEWEST_RULES
from hayrick.scoring.official import official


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
    keep_budget: bool = False
    """Whether the user had replies that ended on their budget scored as they stand."""
    unasked: Sequence[Outcome] = ()
    """The dataset's other test rows: those beyond a limit, and those of configs that were not read."""
    chosen: Set[str] = frozenset()
    """The configs that `only` chose. Empty for all."""
    same_as: Mapping[str, str] = field(default_factory=dict)
    """For each task that draws another's needles and haystack, that other task."""
    without_original: Sequence[str] = ()
    """With the scorer `original`, the tasks that have rows for which there is no original's rule."""
    other_reader: str | None = None
    """A sentence, if the dataset's own score.py has other rules."""
    not_asked: int = 0
    """The rows that a limit left out on purpose."""
    epochs: int = 1
    """The most replies that one row's score is the mean of."""

    @property
    def address(self) -> str:
        """As in `ruler@1.0.0+bc8042b439de`."""
        return f"{self.dataset}+{self.digest[:SHORT_DIGEST]}"

    @cached_property
    def rows(self) -> list[Outcome]:
        """Every test row of the dataset. Figures are made from these, so that each knows what it lacks."""
        return [*self.outcomes, *self.unasked]

    @property
    def is_official(self) -> bool:
        """Whether the replies were scored as the dataset says, by each row's own scorer."""
        return self.scorer is None

    @cached_property
    def official(self) -> dict[int, float | None]:
        """The official score at each length of the dataset; None where any row has no score."""
        return official((row.task, row.length, row.score if self.is_official else None) for row in self.rows)

    @cached_property
    def lengths(self) -> dict[int, Summary]:
        """The mean over tasks at each length that was run, shortest first: official, unless `partial`."""
        summaries = {}
        for length, rows in by_length(self.rows).items():
            if any(row.has_prediction for row in rows):
                summary = mean_over_tasks(rows)
                # The two differ in their last bits, which could round to two printed figures.
                score = self.official[length]
                summaries[length] = summary if score is None else replace(summary, accuracy=score)
        return summaries

    @cached_property
    def mean(self) -> Summary:
        """The mean over the configs of every length but 0."""
        return mean_over_configs(without_control(self.rows))

    def mean_over(self, lengths: Iterable[int]) -> Summary | None:
        """The mean over the configs of these lengths but 0. None if a whole length has no score."""
        at = by_length(without_control(self.rows))
        chosen = [at[length] for length in lengths if length in at]
        if not all(any(row.score is not None for row in rows) for rows in chosen):
            return None
        if len(chosen) == len(at):
            return self.mean
        return mean_over_configs(row for rows in chosen for row in rows)

    @cached_property
    def overall(self) -> Summary:
        """The mean over the scored rows of every length but 0."""
        return summarize(without_control(self.rows))

    @cached_property
    def tasks(self) -> dict[str, list[Outcome]]:
        """The outcomes of each task that was run, without its configs that were not."""
        return by_task(attempted(self.outcomes))

    @cached_property
    def of_task(self) -> dict[str, "Scored"]:
        """The results of each task that was run, as if the dataset had no other."""
        unasked = by_task(self.unasked)
        return {
            task: replace(self, outcomes=outcomes, unasked=unasked.get(task, ()))
            for task, outcomes in by_task(self.outcomes).items()
            if task in self.tasks
        }

    @cached_property
    def chosen_rows(self) -> list[Outcome]:
        """The rows of the chosen configs, asked or not."""
        return [row for row in self.rows if not self.chosen or row.config in self.chosen]

    @cached_property
    def scope(self) -> str | None:
        """As in `3 of 20 tasks`, if only some were chosen."""
        chosen, every = (len({row.task for row in rows}) for rows in (self.chosen_rows, self.rows))
        return f"{chosen} of {every} tasks" if chosen < every else None

    def effective_length(self, task: str | None = None) -> EffectiveLength:
        """The effective length of the mean over the chosen tasks, or of one task."""
        tasks = {task} if task else {row.task for row in self.chosen_rows}
        longest = max((row.length for row in self.chosen_rows), default=0)
        rows = [row for row in self.rows if row.task in tasks and row.length <= longest]
        return replace(find_effective_length(rows, self.threshold), scope=None if task else self.scope)
