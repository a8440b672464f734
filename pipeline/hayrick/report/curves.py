"""Accuracy against length, with a line for each model: a panel for each task, or the mean over tasks."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from hayrick.recipe import length_name
from hayrick.report.chart import log_places
from hayrick.report.drawing import MUTED, line_colour, wrapped
from hayrick.report.grids import attempted_tasks, caption, tally
from hayrick.report.standings import Standings
from hayrick.results.outcome import attempted, by_length
from hayrick.results.results import Results
from hayrick.results.summary import Summary, summarize

# With the 7 colours, 56 models look different.
_MARKERS = "os^DvPX*"
_THRESHOLD: dict[str, Any] = {"color": MUTED, "linestyle": "--", "linewidth": 0.8}
_RANGE: dict[str, Any] = {"linewidth": 5, "alpha": 0.2}
_ONE_PANEL = (7.0, 4.2)

_Lines = Mapping[int, Mapping[int, Summary]]
"""By the model's number, and then by length."""


def draw_curves(models: Mapping[str, Results]) -> Figure:
    """A panel for each task, with each model on its own rows. Call it within `figure_style`."""
    panels: dict[str, dict[int, dict[int, Summary]]] = {
        outcome.task: {} for results in models.values() for outcome in results.outcomes
    }
    for number, results in enumerate(models.values()):
        for task, outcomes in attempted_tasks(results.outcomes).items():
            panels[task][number] = {length: summarize(rows) for length, rows in by_length(outcomes).items()}
    return _draw(models, {task: lines for task, lines in panels.items() if lines})


def draw_mean(models: Mapping[str, Results], standings: Standings) -> Figure:
    """The mean over tasks, as the page's first table has it. Call it within `figure_style`."""
    names = list(models)
    no_score = dict.fromkeys(standings.lengths, summarize([]))
    lines = {names.index(model.name): no_score | model.lengths for model in standings.models}
    title = "Mean over tasks"
    if not standings.apart:
        title += ", on the rows in common at each length"
    return _draw(models, {title: lines})


def _draw(models: Mapping[str, Results], panels: Mapping[str, _Lines]) -> Figure:
    count = len(panels)
    columns = count if count <= 3 else min(4, math.ceil(math.sqrt(count)))
    rows = math.ceil(count / columns)
    width, height = _ONE_PANEL if count == 1 else (3.8 * columns, 2.7 * rows)
    figure = Figure(figsize=(width, height))
    places = figure.add_gridspec(rows, columns, left=0, right=1, top=1, bottom=0, wspace=0.16, hspace=0.4)
    threshold = next(iter(models.values())).threshold
    for number, (title, lines) in enumerate(panels.items()):
        axes = figure.add_subplot(places[divmod(number, columns)])
        _draw_panel(axes, lines, 0.85 * width / columns)
        axes.axhline(threshold, **_THRESHOLD)
        axes.set_title(wrapped(title, int(11 * width / columns)), loc="left", fontsize=10, y=1)
        if number % columns == 0:
            axes.set_ylabel("Accuracy")
        if number + columns >= count:
            axes.set_xlabel("Length (tokens)")
    figure.text(0, 1 + 0.45 / height, f"Accuracy against length: {caption(models.values())}", fontsize=12)

    key = [
        (Line2D([], [], **_look(number)), f"{name}: {tally(attempted(results.outcomes))}")
        for number, (name, results) in enumerate(models.items())
    ]
    key.append((Line2D([], [], **_THRESHOLD), f"Threshold, {100 * threshold:g}%. Bars are 95% intervals."))
    if any(s.could_move for lines in panels.values() for line in lines.values() for s in line.values()):
        meaning = "How far unscored rows or the answer budget could move a point."
        key.append((Line2D([], [], color=MUTED, **_RANGE), meaning))
    _add_legend(figure, key)
    return figure


def _add_legend(figure: Figure, key: Sequence[tuple[Line2D, str]]) -> None:
    width, height = figure.get_size_inches()
    handles = [handle for handle, _ in key]
    legend = figure.legend(
        handles, ["-"] * len(key), loc="upper left", bbox_to_anchor=(0, -0.5 / height), frameon=False
    )
    # Set afterwards, as a legend drops a label that starts with `_`.
    for text, (_, entry) in zip(legend.get_texts(), key, strict=True):
        text.set_text(wrapped(entry, int(13 * width)))


def _look(number: int) -> dict[str, Any]:
    marker = _MARKERS[number % len(_MARKERS)]
    return {"color": line_colour(number), "marker": marker, "markersize": 4, "linewidth": 1.4}


def _draw_panel(axes: Axes, lines: _Lines, inches: float) -> None:
    lengths = sorted({length for line in lines.values() for length in line})
    xs = log_places(lengths)
    span = xs[lengths[-1]] - xs[lengths[0]] or 1
    for place, (number, line) in enumerate(lines.items()):
        # Side by side, or models with equal scores would hide each other.
        shift = (place - (len(lines) - 1) / 2) * span * min(0.012, 0.06 / len(lines))
        _draw_line(axes, number, line, {length: x + shift for length, x in xs.items()})

    room = 0.085 * (max(len(length_name(length)) for length in lengths) + 0.3) * 1.1 * span / inches
    ticks = [lengths[-1]]
    for length in reversed(lengths[:-1]):
        if xs[ticks[-1]] - xs[length] >= room:
            ticks.append(length)
    axes.set_xticks([xs[length] for length in ticks], [length_name(length) for length in ticks])
    axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    axes.set(xlim=(xs[lengths[0]] - span / 20, xs[lengths[-1]] + span / 20), ylim=(-0.04, 1.04))
    axes.tick_params(labelsize=8)
    axes.grid(axis="y", color="#e5e5e5")
    axes.spines[["top", "right"]].set_visible(False)


def _draw_line(axes: Axes, number: int, line: Mapping[int, Summary], xs: Mapping[int, float]) -> None:
    points = []
    for length, summary in sorted(line.items()):
        figures = (summary.accuracy, summary.low, summary.high)
        points.append((xs[length], *(math.nan if value is None else value for value in figures)))
        if length == 0:
            points.append((xs[length], math.nan, math.nan, math.nan))
    across, accuracy, lows, highs = zip(*points, strict=True)
    axes.plot(across, accuracy, **_look(number))
    axes.vlines(across, lows, highs, color=line_colour(number), linewidth=1, alpha=0.6)
    if ranges := [(xs[length], s.least, s.most) for length, s in line.items() if s.could_move]:
        across, least, most = zip(*ranges, strict=True)
        axes.vlines(across, least, most, color=line_colour(number), **_RANGE)
