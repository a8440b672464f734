"""Outcomes laid out in cells, and the words for them, as the figures and the page share both."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from typing import TypeVar

from hayrick.dataset.manifest import SHORT_DIGEST
from hayrick.recipe import length_name
from hayrick.results.outcome import Outcome, grouped, unverified
from hayrick.results.results import Results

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
        if labels := depth_names({outcome.depth for outcome in rows}):
            grids.append(_grid(task, rows, labels, lambda o: o.depth))
        else:
            flat += rows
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


def depth_names(depths: Set[float | None]) -> dict[float | None, str]:
    """A task's depths from the top, each with its label. It is empty if no row has a depth."""
    numbers = sorted(depth for depth in depths if depth is not None)
    names: dict[float | None, str] = dict(zip(numbers, _depth_labels(numbers), strict=True))
    if numbers and None in depths:
        names[None] = "no depth"
    return names


def _depth_labels(depths: Sequence[float]) -> list[str]:
    """As few decimals as keep the depths apart."""
    for decimals in range(1, 10):
        labels = [f"{round(depth, decimals):.12g}%" for depth in depths]
        if len(set(labels)) == len(labels):
            break
    return labels


def caption(models: Iterable[Results]) -> str:
    """The rows and the options behind a figure, as in `ruler@1.0.0+bc8042b439de, rules 2`."""
    return "; ".join(dict.fromkeys(map(_source, models)))


def _source(results: Results) -> str:
    parts = [f"{results.dataset}+{results.digest[:SHORT_DIGEST]}", f"rules {results.rules}"]
    if results.scorer:
        parts.append(f"scorer {results.scorer}")
    if results.truncated_below is not None:
        parts.append(f"truncated below {results.truncated_below:g}")
    return ", ".join(parts)


def tally(outcomes: Sequence[Outcome]) -> str:
    """As in `8 scored (2 unverified); not scored: 1 failed, 3 cut off`."""
    scored = [outcome for outcome in outcomes if outcome.score is not None]
    text = f"{len(scored):,} scored"
    doubts = {
        "ended on the budget": sum(1 for outcome in scored if outcome.ended_on_budget),
        "unverified": unverified(scored),
    }
    if any(doubts.values()):
        text += f" ({', '.join(f'{count:,} {doubt}' for doubt, count in doubts.items() if count)})"
    if unscored := Counter(outcome.status for outcome in outcomes if outcome.score is None):
        counts = (f"{n:,} {status.replace('_', ' ')}" for status, n in sorted(unscored.items()))
        text += f"; not scored: {', '.join(counts)}"
    return text


def is_incomplete(cell: Sequence[Outcome]) -> bool:
    """Whether the model was asked here, and yet some row has no score."""
    return has_prediction(cell) and any(outcome.score is None for outcome in cell)


def whole_percent(accuracy: float) -> str:
    """0 and 100 are never the result of rounding."""
    percent = round(100 * accuracy)
    return str(min(max(percent, 1), 99) if 0 < accuracy < 1 else percent)
