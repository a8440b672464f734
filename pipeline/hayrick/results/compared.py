"""What a comparison finds, as data."""

from dataclasses import dataclass

from hayrick.results.differences import Difference
from hayrick.results.effective import EffectiveLength
from hayrick.results.notes import Note
from hayrick.results.results import Results
from hayrick.results.summary import Summary


@dataclass(frozen=True)
class Compared:
    """One model in a comparison. Its figures are its own, as `score` prints them."""

    name: str
    results: Results
    auc: float | None
    """The area under accuracy against the logarithm of length, over `Comparison.auc_lengths`, from 0 to 1."""
    effective_length: EffectiveLength
    difference: Difference | None
    """From the first model, over the lengths but 0. None for the first."""
    length_differences: dict[int, Difference]
    task_differences: dict[str, Difference]

    @property
    def lengths(self) -> dict[int, Summary]:
        """The mean over tasks at each length: official, unless `partial`."""
        return self.results.lengths

    @property
    def overall(self) -> Summary:
        """The mean over the configs of every length but 0."""
        return self.results.mean


@dataclass(frozen=True)
class Ranked:
    """A model's place by its mean, and its lead over the next."""

    model: str
    places: tuple[int, int]
    """The best and the worst that it could take, from 1. Unscored rows and ties set them apart."""
    next_model: str | None
    lead: Difference | None


@dataclass(frozen=True, repr=False)
class Findings:
    """The models side by side."""

    models: list[Compared]
    ranking: list[Ranked]
    """By the mean with every unscored row as wrong, so that missing rows lift no model."""
    best: str | None
    """The model that is better than each of the others, if one is."""
    best_in_part: tuple[list[int], Ranked] | None
    """Failing that, the lengths that every model has scores at, and the model that is the best there."""
    lengths: list[int]
    """Those that any model was asked at."""
    auc_lengths: list[int]
    """Those at which every model has a score for every row, but 0."""
    scope: str | None
    """As in `3 of 20 tasks, at 4k`, if differences and places are of only a part of the dataset."""
    of_tasks: bool
    """Whether the models are paired tasks, whose figures are no official scores."""
    notes: list[Note]
    """Which rows were compared, and then each model's warnings."""
