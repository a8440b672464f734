"""Accuracy against length: a panel for each task, a line for each model."""

import math
from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from hayrick.evaluation.report.drawing import MUTED, wrapped
from hayrick.evaluation.report.grids import attempted_tasks, caption, tally
from hayrick.evaluation.results import Outcome, Results, grouped, summarize
from hayrick.recipe import length_name

# Okabe and Ito's colour-blind safe set, without its yellow. With 8 markers, 56 models look different.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^DvPX*"
_THRESHOLD: dict[str, Any] = {"color": MUTED, "linestyle": "--", "linewidth": 0.8}


def draw_curves(models: Mapping[str, Results], label: str, threshold: float) -> Figure:
    """Call it within `figure_style`."""
    attempts = [attempted_tasks(results.outcomes) for results in models.values()]
    first = next(iter(models.values()))
    every = dict.fromkeys(outcome.task for results in models.values() for outcome in results.outcomes)
    tasks = [task for task in every if any(task in attempt for attempt in attempts)]
    columns = len(tasks) if len(tasks) <= 3 else min(4, math.ceil(math.sqrt(len(tasks))))
    rows = math.ceil(len(tasks) / columns)
    width, height = (7.0, 4.2) if len(tasks) == 1 else (3.8 * columns, 2.7 * rows)
    figure = Figure(figsize=(width, height))
    places = figure.add_gridspec(rows, columns, left=0, right=1, top=1, bottom=0, wspace=0.16, hspace=0.4)
    for number, task in enumerate(tasks):
        axes = figure.add_subplot(places[divmod(number, columns)])
        lines = {n: attempt[task] for n, attempt in enumerate(attempts) if task in attempt}
        _draw_panel(axes, lines, 0.85 * width / columns)
        axes.axhline(threshold, **_THRESHOLD)
        axes.set_title(wrapped(task, 40), loc="left", fontsize=10, y=1)
        if number % columns == 0:
            axes.set_ylabel("Accuracy")
        if number + columns >= len(tasks):
            axes.set_xlabel("Length (tokens)")
    title = f"Accuracy against length: {caption(label, first.scorer)}"
    figure.text(0, 1 + 0.45 / height, title, fontsize=12)

    handles = [Line2D([], [], **_look(n)) for n in range(len(models))] + [Line2D([], [], **_THRESHOLD)]
    entries = [
        wrapped(f"{name}: {tally([o for task in attempt.values() for o in task])}", int(13 * width))
        for name, attempt in zip(models, attempts, strict=True)
    ]
    entries.append(f"Threshold, {100 * threshold:g}%. Bars are 95% intervals.")
    legend = figure.legend(
        handles, ["-"] * len(handles), loc="upper left", bbox_to_anchor=(0, -0.5 / height), frameon=False
    )
    # Set afterwards, as a legend drops a label that starts with `_`.
    for text, entry in zip(legend.get_texts(), entries, strict=True):
        text.set_text(entry)
    return figure


def _look(number: int) -> dict[str, Any]:
    colour = _COLOURS[number % len(_COLOURS)]
    marker = _MARKERS[number % len(_MARKERS)]
    return {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.4}


def _draw_panel(axes: Axes, lines: Mapping[int, list[Outcome]], inches: float) -> None:
    lengths = sorted({outcome.length for outcomes in lines.values() for outcome in outcomes})
    xs = {length: math.log2(length) for length in lengths if length}
    if lengths[0] == 0:  # It has no place on a log axis, so it stands apart, on the left.
        low = min(xs.values(), default=0)
        high = max(xs.values(), default=0)
        xs[0] = low - max(1, (high - low) / 7)
    span = xs[lengths[-1]] - xs[lengths[0]] or 1
    for place, (number, outcomes) in enumerate(lines.items()):
        # Side by side, or models with equal scores would hide each other.
        shift = (place - (len(lines) - 1) / 2) * span * min(0.012, 0.06 / len(lines))
        points = []
        for length, rows in sorted(grouped(outcomes, lambda o: o.length).items()):
            summary = summarize(rows)
            x = xs[length] + shift
            points.append(
                (x, *(math.nan if v is None else v for v in (summary.accuracy, summary.low, summary.high)))
            )
            if length == 0:
                points.append((x, math.nan, math.nan, math.nan))
        across, accuracy, lows, highs = zip(*points, strict=True)
        axes.plot(across, accuracy, **_look(number))
        axes.vlines(across, lows, highs, color=_look(number)["color"], linewidth=1, alpha=0.6)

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
