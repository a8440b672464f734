"""Models side by side on some of the rows, as `compare` sets them, also where it cannot pair them all."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from hayrick.results.compared import Compared
from hayrick.results.comparison import Comparison, compare
from hayrick.results.notes import Note
from hayrick.results.outcome import Outcome, attempted
from hayrick.results.results import Results
from hayrick.results.summary import summarize


@dataclass(frozen=True)
class Standings:
    """Each model's figures by length. The paired models come first, led by their baseline."""

    comparison: Comparison | None
    """None unless two models or more can be paired."""
    apart: list[Compared]
    """The models that have nothing to be paired with. Their figures are of their own rows."""
    notes: list[Note]
    """Which rows were compared. Each model's own notes are in its results."""

    @property
    def paired(self) -> list[Compared]:
        return self.comparison.models if self.comparison else []

    @property
    def models(self) -> list[Compared]:
        return [*self.paired, *self.apart]

    @cached_property
    def lengths(self) -> list[int]:
        """Those that any model was asked at, shortest first."""
        return sorted({row.length for model in self.models for row in attempted(model.results.outcomes)})

    @property
    def is_uneven(self) -> bool:
        """Whether a paired model scored rows that its overall figure leaves out, as another did not."""
        return any(model.overall.n < model.results.overall.n for model in self.paired)

    def find(self, name: str) -> Compared | None:
        return next((model for model in self.models if model.name == name), None)


def standings_of(models: Mapping[str, Results]) -> Standings:
    """Pair the models with the first that has a score, as far as they share scored rows with it."""
    scored = {name: {o.id for o in r.outcomes if o.score is not None} for name, r in models.items()}
    first = next((name for name in models if scored[name]), next(iter(models)))
    names = [name for name in models if scored[name] & scored[first] and _alike(models[name], models[first])]
    if len(names) < 2:
        return Standings(None, [_alone(name, results) for name, results in models.items()], [])
    comparison = compare(*(models[name] for name in names), names=names)
    apart = [_alone(name, results) for name, results in models.items() if name not in names]
    own_kinds = {note.kind for name in names for note in models[name].notes}
    return Standings(comparison, apart, [n for n in comparison.notes if n.kind not in own_kinds])


def narrowed(results: Results, outcomes: list[Outcome]) -> Results:
    """The results of a part of one task's rows."""
    grid = [config for config in results.grid if config.task == outcomes[0].task]
    return replace(results, outcomes=outcomes, grid=grid)


def _alike(one: Results, other: Results) -> bool:
    return one.scorer == other.scorer


def _alone(name: str, results: Results) -> Compared:
    return Compared(
        name,
        results,
        results.lengths,
        overall=summarize(attempted(results.outcomes)),
        auc=None,
        effective_length=results.effective_length(),
        difference=None,
        length_differences={},
        task_differences={},
    )
