"""The picture of a grid."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from hayrick.report.drawing import MUTED, SCALE, colours, wrapped
from hayrick.report.grids import Heatmap, is_incomplete, tally, whole_percent
from hayrick.results.results_text import MARK, MARK_MEANS
from hayrick.results.summary import summarize

# In inches.
_LINE = 0.19
_CHARACTER = 0.085
_LARGEST = 14.0


def draw_heatmap(grid: Heatmap, title: str, subtitle: str) -> Figure:
    """Call it within `figure_style`."""
    rows = len(grid.rows)
    columns = len(grid.columns)
    width = min(max(0.62 * columns, 3.6), max(9.0, min(0.26 * columns, _LARGEST)))
    height = min(max(0.32 * rows, 1.2), max(6.5, 0.22 * rows))
    if grid.task:  # Depths may go unlabelled; tasks may not.
        height = min(height, _LARGEST)
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((0, 0, 1, 1))

    values = np.full((rows, columns), np.nan)
    roomy = width / columns >= 0.4 and height / rows >= 0.21
    summaries = {place: summarize(cell) for place, cell in grid.cells.items()}
    for (y, x), summary in summaries.items():
        if summary.accuracy is None:
            continue
        values[y, x] = summary.accuracy
        text = whole_percent(summary.accuracy) if roomy else ""
        if summary.could_move:
            text += MARK
        if text:
            ink = colours(summary.accuracy)[1]
            axes.text(x, y, text, color=ink, ha="center", va="center", in_layout=False)
    mesh = axes.pcolormesh(
        np.arange(columns + 1) - 0.5,
        np.arange(rows + 1) - 0.5,
        np.ma.masked_invalid(values),
        cmap=SCALE,
        vmin=0,
        vmax=1,
        edgecolors="white",
        linewidth=0.5,
    )
    axes.set_ylim(rows - 0.5, -0.5)
    _label(axes, grid, width / columns, height / rows)
    marked = _mark_incomplete(axes, grid, width / columns, height / rows)

    bar = figure.add_axes((1 + 0.15 / width, 0, 0.15 / width, 1))
    figure.colorbar(
        mesh, cax=bar, label="Accuracy", format=PercentFormatter(1), ticks=[0, 0.25, 0.5, 0.75, 1]
    )
    axes.annotate(subtitle, (0, 1), (0, 7), xycoords=axes.transAxes, textcoords="offset points", color=MUTED)
    axes.set_title(wrapped(title, max(45, int(9 * width))), loc="left", pad=22, y=1)
    notes = [wrapped(f"Rows: {tally(grid.outcomes)}.", max(65, int(14 * width)))]
    if np.isnan(values).any():
        notes.append("Blank: no score.")
    if marked:
        notes.append("Cut corner: some of the cell's rows were not scored.")
    if any(summary.could_move for summary in summaries.values()):
        notes.append(wrapped(MARK_MEANS, max(65, int(14 * width))))
    axes.annotate(
        "\n".join(notes),
        (0, 0),
        (0, -8),
        xycoords=(axes.transAxes, axes.xaxis.label),
        textcoords="offset points",
        va="top",
        color=MUTED,
        fontsize=8,
    )
    return figure


def _label(axes: Axes, grid: Heatmap, cell_width: float, cell_height: float) -> None:
    upright = _CHARACTER * (max(map(len, grid.columns)) + 1) <= cell_width
    xs = _spaced(len(grid.columns), cell_width)
    axes.set_xticks(xs, [grid.columns[x] for x in xs], rotation=0 if upright else 90)
    ys = _spaced(len(grid.rows), cell_height)
    axes.set_yticks(ys, [grid.rows[y] for y in ys])
    axes.set(xlabel="Length (tokens)", ylabel=grid.row_title)
    axes.tick_params(length=2, color=MUTED)
    axes.spines[:].set_color("#bbbbbb")


def _spaced(count: int, inches_each: float) -> list[int]:
    """The places that have room for a label, always with the first and the last."""
    step = math.ceil(_LINE / inches_each)
    return [*range(0, count - step, step), count - 1]


def _mark_incomplete(axes: Axes, grid: Heatmap, cell_width: float, cell_height: float) -> bool:
    side = min(0.12, 0.6 * cell_width, 0.6 * cell_height)
    dx = side / cell_width
    dy = side / cell_height
    corners = [(x + 0.5, y - 0.5) for (y, x), cell in grid.cells.items() if is_incomplete(cell)]
    triangles = [[(x, y), (x - dx, y), (x, y + dy)] for x, y in corners]
    axes.add_collection(PolyCollection(triangles, fc="white", ec="black", lw=0.6), autolim=False)
    return bool(corners)
