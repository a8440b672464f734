"""Grids of accuracy: depths by lengths for a task, or tasks by lengths."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure

from hayrick.report.drawing import LINE, MUTED, Sheet, spaced, text_width, wrapped
from hayrick.report.wording import whole_percent
from hayrick.results.results_text import MARK
from hayrick.results.summary import Summary

# It is even in lightness, so it reads the same in greyscale and to the colour-blind.
SCALE = mpl.colormaps["viridis"]
_NO_SCORE = {"facecolors": "white", "edgecolors": "#999999", "hatch": "/////", "linewidths": 0.3}

# In points.
_ROW = 11
_TALLEST = 220
_BAR = 90


class Grid(NamedTuple):
    row_title: str | None
    """None where the rows speak for themselves, and each must have its label."""
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[tuple[int, int], Summary]
    """By row and column. A place where nothing was run is absent."""


def draw_heatmaps(grids: Mapping[str, Grid], inches: float) -> Figure:
    """The grids by their titles, one below the other, above one scale. Call it within `figure_style`."""
    sheet = Sheet(inches)
    top = 0.0
    for title, grid in grids.items():
        top = _draw_grid(sheet, grid, title, top)
    summaries = [summary for grid in grids.values() for summary in grid.cells.values()]
    return sheet.finish(_draw_key(sheet, summaries, top))


def _draw_grid(sheet: Sheet, grid: Grid, title: str, top: float) -> float:
    """Returns where it ends."""
    labels = ["\n".join(wrapped(label, 0.45 * sheet.width)) for label in grid.rows]
    widest = max(text_width(line) for label in labels for line in label.split("\n"))
    left = widest + (LINE + 8 if grid.row_title else 5)
    width = (sheet.width - left - 1) / len(grid.columns)
    height: float = _ROW * max(label.count("\n") + 1 for label in labels)
    if grid.row_title:
        height = min(max(height, 66 / len(labels)), _TALLEST / len(labels))
    top = (sheet.paragraph(left, top, title, sheet.width - left) if title else top) + 3
    bottom = top + height * len(labels)

    cells = {(left + x * width, top + y * height): summary for (y, x), summary in grid.cells.items()}
    scores = {corner: summary.accuracy for corner, summary in cells.items() if summary.accuracy is not None}
    colours = [SCALE(float(accuracy)) for accuracy in scores.values()]
    sheet.boxes(list(scores), width, height, facecolors=colours, edgecolors="white", linewidths=0.4)
    sheet.boxes([corner for corner in cells if corner not in scores], width, height, **_NO_SCORE)
    has_room = width >= text_width(f"100{MARK}") and height >= LINE - 1
    for (x, y), accuracy in scores.items():
        text = (whole_percent(accuracy) if has_room else "") + (MARK if cells[x, y].partial else "")
        if text:
            ink = "white" if accuracy < 0.45 else "black"
            sheet.text(x + width / 2, y + height / 2 + 2.6, text, "center", "baseline", color=ink)

    ys = [top + (y + 0.5) * height for y in range(len(labels))]
    for y in spaced(ys, [LINE - 1] * len(ys)):
        sheet.text(left - 3, ys[y], labels[y], "right")
    xs = [left + (x + 0.5) * width for x in range(len(grid.columns))]
    sizes = [text_width(label) + 3 for label in grid.columns]
    inside = [x for x in range(len(xs)) if xs[x] + sizes[x] / 2 <= sheet.width + 1] or [0]
    for x in spaced(xs[: len(inside)], sizes):
        sheet.lines([[(xs[x], bottom), (xs[x], bottom + 2)]], color=MUTED, linewidth=0.6)
        sheet.text(xs[x], bottom + LINE, grid.columns[x], "center", "baseline")
    if grid.row_title:
        sheet.text(5, (top + bottom) / 2, grid.row_title, "center", rotation=90)
    sheet.text((left + sheet.width) / 2, bottom + 18, "Length (tokens)", "center")
    return bottom + 27


def _draw_key(sheet: Sheet, summaries: Sequence[Summary], top: float) -> float:
    """Returns where it ends."""
    middle = top + LINE / 2
    left = text_width("Accuracy: 0") + 5
    bar = min(_BAR, sheet.width - left - 30)
    sheet.text(1, middle, "Accuracy: 0")
    steps = range(50)
    colours = [SCALE(step / steps[-1]) for step in steps]
    corners = [(left + bar * step / len(steps), top + 1) for step in steps]
    sheet.boxes(corners, bar / len(steps), LINE - 2, facecolors=colours, edgecolors=colours, linewidths=0.3)
    sheet.text(left + bar + 3, middle, "100%")
    words = []
    if any(summary.n and summary.partial for summary in summaries):
        words.append(f"{MARK} Partial: some rows have no score.")
    if not all(summary.n for summary in summaries):
        words.append("Hatched: no score.")
    bottom = top + LINE + 2
    for sentence in words:
        bottom = sheet.paragraph(1, bottom, sentence, sheet.width - 2)
    return bottom + 1
