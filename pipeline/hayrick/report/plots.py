"""Figures for a paper, each with its caption."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from hayrick.errors import HayrickError
from hayrick.phrases import counted, some_of
from hayrick.recipe import length_name
from hayrick.report.curves import Axis, Panel, draw_curves, length_axis
from hayrick.report.heatmap import Grid, draw_heatmaps
from hayrick.report.wording import depth_names
from hayrick.results.notes import caveats
from hayrick.results.outcome import attempted, grouped
from hayrick.results.results_text import length_label, scoring_words
from hayrick.results.scored import Scored
from hayrick.results.summary import Summary, summarize

Models = Mapping[str, Scored]


class Plot(NamedTuple):
    figure: Figure
    caption: str


def plot(kind: str, models: Models, task: str | None, inches: float) -> Plot:
    """A figure of one of `KINDS`, of one task or of all. Call it within `figure_style`."""
    if task is not None:
        for name, results in models.items():
            if task not in results.tasks:
                known = some_of(list(results.tasks), 30)
                raise HayrickError(f"{name} has no prediction for the task {task!r}, only for: {known}.")
        models = {name: results.of_task[task] for name, results in models.items()}
    figure, subject = KINDS[kind](models, task, inches)
    first = next(iter(models.values()))
    source = f"On {first.address}, {scoring_words(first)}."
    lacks = (line for name, results in models.items() for line in caveats(name, results))
    return Plot(figure, " ".join([subject, source, *lacks]))


def _curve(models: Models, task: str | None, inches: float) -> Plot:
    lengths = _lengths(models)
    measure, subject = _measure(models, task)
    figure = draw_curves({"": _lines(models, lengths)}, list(models), length_axis(lengths), measure, inches)
    return Plot(figure, f"{subject} against length. {_bars(models)}")


def _tasks(models: Models, task: str | None, inches: float) -> Plot:
    lengths = _lengths(models)
    tasks = dict.fromkeys(task for results in models.values() for task in results.tasks)
    ran = {task: {n: r.of_task[task] for n, r in models.items() if task in r.tasks} for task in tasks}
    panels = {task: _lines(own, lengths) for task, own in ran.items()}
    figure = draw_curves(panels, list(models), length_axis(lengths), "Accuracy", inches)
    return Plot(figure, f"Accuracy against length on each task. {_bars(*ran.values())}")


def _series(models: Models, task: str | None, inches: float) -> Plot:
    places = _steps(list(models))
    names = sorted(models, key=places.__getitem__)
    lines = {length_label(n): [models[name].lengths.get(n) for name in names] for n in _lengths(models)}
    measure, subject = _measure(models, task)
    axis = Axis("Checkpoint", names, [places[name] for name in names])
    figure = draw_curves({"": lines}, list(lines), axis, measure, inches)
    return Plot(figure, f"{subject} of each checkpoint, with a line for each length. {_bars(models)}")


def _heatmap(models: Models, task: str | None, inches: float) -> Plot:
    lengths = _lengths(models)
    task, *others = tasks = list(dict.fromkeys(task for results in models.values() for task in results.tasks))
    grids = {name: _depth_grid(results, lengths) for name, results in models.items()} if not others else {}
    subject = f"on {task}, by the needle's depth and by length"
    if not any(grid.rows for grid in grids.values()):
        grids = {name: _task_grid(results, tasks, lengths) for name, results in models.items()}
        subject = "by task and by length"
    grids = {name: grid for name, grid in grids.items() if grid.rows}
    sizes = [
        summary.n + sum(summary.unscored.values()) for g in grids.values() for summary in g.cells.values()
    ]
    rows = counted(max(sizes), "row") if min(sizes) == max(sizes) else f"{min(sizes)} to {max(sizes)} rows"
    return Plot(draw_heatmaps(grids, inches), f"Accuracy in % {subject}. A cell has {rows}.")


KINDS: dict[str, Callable[[Models, str | None, float], Plot]] = {
    "curve": _curve,
    "tasks": _tasks,
    "heatmap": _heatmap,
    "series": _series,
}


def _lengths(models: Models) -> list[int]:
    return sorted({length for results in models.values() for length in results.lengths})


def _lines(models: Models, lengths: Sequence[int]) -> Panel:
    return {name: [results.lengths.get(length) for length in lengths] for name, results in models.items()}


def _summaries(models: Models) -> list[Summary]:
    return [summary for results in models.values() for summary in results.lengths.values() if summary.n]


def _measure(models: Models, task: str | None) -> tuple[str, str]:
    """What the figures are, for the axis and for the caption."""
    if task is not None:
        return "Accuracy", f"Accuracy on {task}"
    if all(summary.partial for summary in _summaries(models)):
        return "Partial mean", "Partial mean over tasks"
    if all(results.is_official for results in models.values()):
        return "Official score", "Official score (the mean over tasks)"
    return "Mean over tasks", "Mean over tasks"


def _bars(*panels: Models) -> str:
    summaries = [summary for models in panels for summary in _summaries(models)]
    text = "Bars are 95% intervals."
    if any(summary.partial for summary in summaries):
        text += " Hollow points are partial: some of their rows have no score."
    if any(summary.could_move for summary in summaries):
        text += " Pale bars show how far unscored rows or the answer budget could move a point."
    return text


def _steps(names: Sequence[str]) -> dict[str, float]:
    """Names that are numbers, as `500` or `2k`, stand at them. Others stand evenly, in their order."""
    found = [re.fullmatch(r"(\d{1,15}(?:\.\d+)?)([kMBT]?)", name) for name in names]
    steps = [float(m[1]) * math.pow(1000, " kMBT".index(m[2] or " ")) for m in found if m]
    return dict(zip(names, steps if len(set(steps)) == len(names) else range(len(names)), strict=True))


def _depth_grid(results: Scored, lengths: Sequence[int]) -> Grid:
    """It has no rows if the task has no depths."""
    cells = grouped(attempted(results.rows), lambda row: (row.depth, row.length))
    depths = depth_names({depth for depth, _ in cells})
    ys = {depth: y for y, depth in enumerate(depths)}
    summaries = {(ys[d], lengths.index(n)): summarize(rows) for (d, n), rows in cells.items() if depths}
    return Grid("Needle depth", list(depths.values()), [length_name(length) for length in lengths], summaries)


def _task_grid(results: Scored, tasks: Sequence[str], lengths: Sequence[int]) -> Grid:
    summaries = {
        (tasks.index(task), lengths.index(length)): summary
        for task, own in results.of_task.items()
        for length, summary in own.lengths.items()
    }
    return Grid(None, tasks, [length_name(length) for length in lengths], summaries)
