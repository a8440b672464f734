"""Figures for a paper, each with its caption."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from hayrick.errors import HayrickError
from hayrick.phrases import counted, some_of
from hayrick.recipe import length_name
from hayrick.report.checkpoints import checkpoint_axis
from hayrick.report.curves import Panel, draw_curves, length_axis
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
    control = ["Length 0 is a control, with no haystack."] if 0 in _lengths(models) else []
    return Plot(figure, " ".join([subject, *control, source, *lacks]))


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
    names, axis, key = checkpoint_axis(list(models))
    lines = {length_label(n): [models[name].lengths.get(n) for name in names] for n in _lengths(models)}
    measure, subject = _measure(models, task)
    figure = draw_curves({"": lines}, list(lines), axis, measure, inches)
    sentences = [f"{subject} of each checkpoint, with a line for each length.", key, _bars(models)]
    return Plot(figure, " ".join(filter(None, sentences)))


def _heatmap(models: Models, task: str | None, inches: float) -> Plot:
    lengths = _lengths(models)
    tasks = list(dict.fromkeys(task for results in models.values() for task in results.tasks))
    if len(tasks) > 1:
        grids = {name: _grid(results.of_task, lengths) for name, results in models.items()}
        subject = "by task and by length"
    elif grids := {name: grid for name, own in models.items() if (grid := _depth_grid(own, lengths)).rows}:
        subject = f"on {tasks[0]}, by the needle's depth and by length"
    else:
        grids = {tasks[0]: _grid(models, lengths)}
        subject = f"on {tasks[0]}, which has no depths, by length"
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


def _depth_grid(results: Scored, lengths: Sequence[int]) -> Grid:
    """It has no rows if the task has no depths."""
    cells = grouped(attempted(results.rows), lambda row: (row.depth, row.length))
    depths = depth_names({depth for depth, _ in cells})
    ys = {depth: y for y, depth in enumerate(depths)}
    summaries = {(ys[d], lengths.index(n)): summarize(rows) for (d, n), rows in cells.items() if depths}
    return Grid("Needle depth", list(depths.values()), [length_name(length) for length in lengths], summaries)


def _grid(rows: Mapping[str, Scored], lengths: Sequence[int]) -> Grid:
    """A row for each of these tasks or models."""
    summaries = {
        (y, lengths.index(length)): summary
        for y, own in enumerate(rows.values())
        for length, summary in own.lengths.items()
    }
    return Grid(None, list(rows), [length_name(length) for length in lengths], summaries)
