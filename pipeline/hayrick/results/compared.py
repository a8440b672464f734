"""What a comparison finds, as data."""

from dataclasses import dataclass

from hayrick.results.effective import EffectiveLength
from hayrick.results.notes import Note
from hayrick.results.results import Results
from hayrick.results.summary import Summary


@dataclass(frozen=True)
class Difference:
    """A model's accuracy less the first's, from -1 to 1, on the rows that both scored."""

    mean: float
    low: float
    """With `high`, the 95% interval."""
    high: float
    n: int
    """The pairs of rows."""
    better: int
    """With `worse`, on how many of them the model scored more than the first, and less."""
    worse: int

    @property
    def significant(self) -> bool:
        """Whether the interval excludes zero."""
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class Compared:
    """One model in a comparison."""

    name: str
    results: Results
    """All that it scored. Its effective length and its notes come from these."""
    lengths: dict[int, Summary]
    """The mean over tasks at each length, on the rows that all the models shown there scored."""
    overall: Summary
    """The mean over the rows that all the models scored."""
    auc: float | None
    """The area under accuracy against the logarithm of length, over `Comparison.auc_lengths`, from 0 to 1."""
    effective_length: EffectiveLength
    difference: Difference | None
    """Over all the rows that it and the first both scored. None for the first."""
    length_differences: dict[int, Difference]
    """Of the means over tasks."""
    task_differences: dict[str, Difference]


@dataclass(frozen=True, repr=False)
class Findings:
    """The models side by side."""

    models: list[Compared]
    lengths: list[int]
    """Those at which any model has a figure."""
    auc_lengths: list[int]
    """Those at which every model has one, but 0."""
    notes: list[Note]
    """Which rows were compared, and then each model's warnings."""
