"""Each task's cells, with every model's rows in them: what the page draws, and what a reader can open."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from hayrick.phrases import some_of
from hayrick.report.wording import depth_names
from hayrick.results.differences import Difference, Pair, difference_of
from hayrick.results.notes import usual_fault
from hayrick.results.outcome import Outcome, attempted, by_length, grouped
from hayrick.results.scored import Scored
from hayrick.results.summary import Summary, summarize


@dataclass(frozen=True)
class Share:
    """One model's part in a cell."""

    outcomes: list[Outcome]
    summary: Summary
    difference: Difference | None
    """From the first model."""

    @property
    def unscored(self) -> float:
        """The share of its rows that have no score."""
        return 1 - self.summary.n / len(self.outcomes)


@dataclass(frozen=True)
class Cell:
    """The rows of a task at one length: those at one depth, or all of them."""

    number: int
    task: str
    length: int
    depth: str | None
    """As the page names it; None for all depths."""
    shares: dict[str, Share]
    """By model. A model that was not asked here has none."""

    @property
    def accuracies(self) -> list[float]:
        return [s.summary.accuracy for s in self.shares.values() if s.summary.accuracy is not None]


@dataclass(frozen=True)
class TaskCells:
    """A task's table of models by lengths, and its heatmaps if it has depths."""

    name: str
    models: dict[str, Scored]
    """The results on this task of the models that ran it."""
    lengths: dict[int, Cell]
    depths: dict[str, dict[int, Cell]]
    """By depth, and then by length."""

    @property
    def smallest_cells(self) -> list[Cell]:
        """The cells that hold each row once."""
        lines = self.depths.values() or [self.lengths]
        return [cell for line in lines for cell in line.values()]

    @property
    def cells(self) -> list[Cell]:
        return [cell for line in (self.lengths, *self.depths.values()) for cell in line.values()]


@dataclass(frozen=True)
class Fault:
    """A model's rows at one length that have no score, for one kind of reason."""

    model: str
    length: int
    rows: list[Outcome]
    """Those with the most common fault come first."""
    out_of: int

    @property
    def label(self) -> str:
        return f"{len(self.rows):,} of {self.out_of:,} {self.rows[0].status.replace('_', ' ')}"

    @property
    def tasks(self) -> str:
        return some_of(list(dict.fromkeys(row.task for row in self.rows)), 3)


def task_cells(models: Mapping[str, Scored]) -> list[TaskCells]:
    """The tasks that any model ran. Their cells are numbered from 0, in the order of `TaskCells.cells`."""
    numbers = count()
    first = next(iter(models))
    tasks = []
    for task in dict.fromkeys(outcome.task for results in models.values() for outcome in results.outcomes):
        ran = {name: results.of_task[task] for name, results in models.items() if task in results.tasks}
        if not ran:
            continue
        rows = {name: attempted(own.rows) for name, own in ran.items()}
        lengths = _line(rows, first, None, numbers)
        groups = {name: grouped(own, lambda outcome: outcome.depth) for name, own in rows.items()}
        depths = {
            label: _line({name: own.get(depth, []) for name, own in groups.items()}, first, label, numbers)
            for depth, label in depth_names({depth for own in groups.values() for depth in own}).items()
        }
        tasks.append(TaskCells(task, ran, lengths, depths))
    return tasks


def faults(models: Mapping[str, Scored]) -> Iterator[Fault]:
    """Every row that was due and has no score, by model, length and status."""
    for name, results in models.items():
        for length, due in by_length(attempted(results.outcomes)).items():
            unscored = (outcome for outcome in due if outcome.score is None)
            for rows in grouped(unscored, lambda outcome: outcome.status).values():
                usual = usual_fault(rows).fault
                yield Fault(name, length, sorted(rows, key=lambda row: row.fault != usual), len(due))


def _line(
    rows: Mapping[str, Sequence[Outcome]], first: str, depth: str | None, numbers: Iterator[int]
) -> dict[int, Cell]:
    """A cell for each length of these models' rows, which are of one task."""
    bases = {row.id: row for row in rows.get(first, ())}
    shares: dict[int, dict[str, Share]] = {}
    for name, own in rows.items():
        for length, outcomes in by_length(own).items():
            pairs = (Pair(row, bases[row.id]) for row in outcomes if row.id in bases)
            difference = None if name == first else difference_of(pairs)
            shares.setdefault(length, {})[name] = Share(outcomes, summarize(outcomes), difference)
    task = next(row.task for own in rows.values() for row in own)
    return {length: Cell(next(numbers), task, length, depth, shares[length]) for length in sorted(shares)}
