"""Outcomes laid out in cells, and the words for them, as the figures and the page share both."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from hayrick.evaluation.results import Outcome, grouped, summarize, unverified
from hayrick.recipe import length_name

K = TypeVar("K")


@dataclass(frozen=True)
class Heatmap:
    task: str | None
    """None where the rows are tasks, not depths."""
    rows: list[str]
    columns: list[str]
    cells: dict[tuple[int, int], list[Outcome]]
    """By row and column. A place where the dataset has no row is absent."""

    @property
    def title(self) -> str:
        return self.task or "task by length"

    @property
    def row_title(self) -> str:
        return "Needle depth" if self.task else "Task"

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for cell in self.cells.values() for outcome in cell]


def has_prediction(outcomes: Iterable[Outcome]) -> bool:
    return any(outcome.status != "missing" for outcome in outcomes)


def attempted_tasks(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    return {task: rows for task, rows in grouped(outcomes, lambda o: o.task).items() if has_prediction(rows)}


def grids_of(outcomes: Iterable[Outcome]) -> list[Heatmap]:
    """Depth by length for each task that has depths, and task by length for the others together."""
    grids: list[Heatmap] = []
    flat: list[Outcome] = []
    for task, rows in attempted_tasks(outcomes).items():
        depths = {outcome.depth for outcome in rows}
        if depths == {None}:
            flat += rows
            continue
        numbers = sorted(depth for depth in depths if depth is not None)
        labels: dict[float | None, str] = dict(zip(numbers, _depth_labels(numbers), strict=True))
        if None in depths:
            labels[None] = "no depth"
        grids.append(_grid(task, rows, labels, lambda o: o.depth))
    if flat:
        grids.append(_grid(None, flat, {o.task: o.task for o in flat}, lambda o: o.task))
    return grids


def _grid(
    task: str | None, rows: list[Outcome], labels: dict[K, str], key: Callable[[Outcome], K]
) -> Heatmap:
    ys = {value: y for y, value in enumerate(labels)}
    xs = {length: x for x, length in enumerate(sorted({outcome.length for outcome in rows}))}
    cells = grouped(rows, lambda o: (ys[key(o)], xs[o.length]))
    return Heatmap(task, list(labels.values()), [length_name(length) for length in xs], cells)


def _depth_labels(depths: Sequence[float]) -> list[str]:
    """As few decimals as keep the depths apart."""
    for decimals in range(1, 10):
        labels = [f"{round(depth, decimals):.12g}%" for depth in depths]
        if len(set(labels)) == len(labels):
            break
    return labels


def caption(label: str, scorer: str | None) -> str:
    return f"{label}, scorer {scorer}" if scorer else label


def tally(outcomes: Sequence[Outcome]) -> str:
    """As in `8 scored (2 unverified); not scored: 1 failed, 3 cut off`."""
    summary = summarize(outcomes)
    text = f"{summary.n:,} scored"
    if count := unverified(outcomes):
        text += f" ({count:,} unverified)"
    if summary.unscored:
        counts = (f"{n:,} {status.replace('_', ' ')}" for status, n in sorted(summary.unscored.items()))
        text += f"; not scored: {', '.join(counts)}"
    return text


def is_incomplete(cell: Sequence[Outcome]) -> bool:
    """Whether the model was asked here, and yet some row has no score."""
    return has_prediction(cell) and any(outcome.score is None for outcome in cell)


def whole_percent(accuracy: float) -> str:
    """0 and 100 are never the result of rounding."""
    percent = round(100 * accuracy)
    return str(min(max(percent, 1), 99) if 0 < accuracy < 1 else percent)
