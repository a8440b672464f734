"""Each task's cells, with every model's rows in them: what the page draws, and what a reader can open."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count

from hayrick.report.grids import depth_names
from hayrick.report.standings import Standings, narrowed, standings_of
from hayrick.results.compared import Difference
from hayrick.results.outcome import Outcome, by_length, grouped
from hayrick.results.results import Results
from hayrick.results.summary import Summary, summarize


@dataclass(frozen=True)
class Share:
    """One model's part in a cell."""

    outcomes: list[Outcome]
    summary: Summary
    in_common: Summary | None
    """Its figure in the task's table, on the rows that the other models scored too. A depth has none."""
    difference: Difference | None
    """From the task's baseline, on the rows of the cell that both scored."""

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


@dataclass(frozen=True)
class TaskCells:
    """A task's table of models by lengths, and its heatmaps if it has depths."""

    name: str
    standings: Standings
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


def task_cells(models: Mapping[str, Results]) -> list[TaskCells]:
    """The tasks that any model ran. Their cells are numbered from 0, in the order of `TaskCells.cells`."""
    numbers = count()
    in_order = dict.fromkeys(outcome.task for results in models.values() for outcome in results.outcomes)
    tasks = []
    for task in in_order:
        ran = {name: narrowed(r, r.tasks[task]) for name, r in models.items() if task in r.tasks}
        if not ran:
            continue
        standings = standings_of(ran)
        lengths = _line(ran, standings, None, numbers)
        depths = {
            depth: _line(there, _paired_as(standings, there), depth, numbers)
            for depth, there in _by_depth(ran).items()
        }
        tasks.append(TaskCells(task, standings, lengths, depths))
    return tasks


def _by_depth(models: Mapping[str, Results]) -> dict[str, dict[str, Results]]:
    """Each model's results at each depth of one task. It is empty for a task that has no depths."""
    groups = {name: grouped(r.outcomes, lambda outcome: outcome.depth) for name, r in models.items()}
    names = depth_names({depth for own in groups.values() for depth in own})
    return {
        label: {name: narrowed(models[name], own[depth]) for name, own in groups.items() if depth in own}
        for depth, label in names.items()
    }


def _paired_as(whole: Standings, part: Mapping[str, Results]) -> Standings | None:
    """The standings on a part of a task, unless they would have another baseline than the task has."""
    if not whole.paired:
        return None
    paired = {model.name: part[model.name] for model in whole.paired if model.name in part}
    if not paired:
        return None
    standings = standings_of(paired)
    return standings if standings.models[0].name == whole.paired[0].name else None


def _line(
    models: Mapping[str, Results], standings: Standings | None, depth: str | None, numbers: Iterator[int]
) -> dict[int, Cell]:
    """A cell for each length of these results, which are of one task."""
    shares: dict[int, dict[str, Share]] = {}
    for name, results in models.items():
        compared = standings and standings.find(name)
        for length, outcomes in by_length(results.outcomes).items():
            difference = compared.length_differences.get(length) if compared else None
            in_common = compared.lengths.get(length) if compared and depth is None else None
            shares.setdefault(length, {})[name] = Share(outcomes, summarize(outcomes), in_common, difference)
    task = next(iter(models.values())).outcomes[0].task
    return {length: Cell(next(numbers), task, length, depth, shares[length]) for length in sorted(shares)}
