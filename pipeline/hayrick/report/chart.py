"""The page's own colours and line charts. Places are percentages, so a chart fits any screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from matplotlib.colors import LinearSegmentedColormap, to_hex

from hayrick.recipe import length_name
from hayrick.results.compared import Findings
from hayrick.results.summary import Summary

# It darkens steadily towards 0, so that failures stand out, in grey and to the colour-blind too.
_ACCURACY = LinearSegmentedColormap.from_list(
    "accuracy", [(0, "#5e2038"), (0.3, "#b0503f"), (0.6, "#e5a56d"), (0.85, "#efdfb0"), (1, "#dcefe2")]
)
_DIFFERENCE = LinearSegmentedColormap.from_list("difference", ["#d9784f", "#f6f5f1", "#5c9bd1"])
LARGEST_DIFFERENCE = 0.5
_CLOSEST_TICKS = 12


class Point(NamedTuple):
    x: float
    length: int
    summary: Summary


class Line(NamedTuple):
    name: str
    points: list[Point]
    joined: list[tuple[Point, Point]]
    """The neighbours. A length with no score breaks the line, and length 0 stands apart."""


@dataclass(frozen=True)
class Chart:
    ticks: dict[str, float]
    lines: list[Line]


@cache
def accuracy_style(accuracy: float) -> str:
    """The CSS of a cell with this accuracy."""
    background = f"background:{to_hex(_ACCURACY(float(accuracy)))}"
    return f"{background};color:#fff" if accuracy < 0.38 else background


def accuracy_gradient() -> str:
    return ", ".join(to_hex(_ACCURACY(step / 20)) for step in range(21))


@cache
def difference_style(difference: float) -> str:
    """The CSS of a cell with this difference."""
    return f"background:{to_hex(_DIFFERENCE(0.5 + difference / LARGEST_DIFFERENCE / 2))}"


def difference_gradient() -> str:
    return ", ".join(to_hex(_DIFFERENCE(step / 2)) for step in range(3))


def log_places(lengths: Sequence[int]) -> dict[int, float]:
    """Where ascending lengths stand on a log axis. Length 0 has no place on it, and stands to the left."""
    places = {length: math.log2(length) for length in lengths if length}
    if lengths[0] == 0:
        low = min(places.values(), default=0)
        high = max(places.values(), default=0)
        places[0] = low - max(1, (high - low) / 7)
    return places


def chart_of(comparison: Findings) -> Chart:
    """A line for each model, through the figures of its table. There must be two lengths or more."""
    lengths = comparison.lengths
    places = log_places(lengths)
    first = places[lengths[0]]
    span = places[lengths[-1]] - first
    xs = {length: 5 + 90 * (place - first) / span for length, place in places.items()}

    models = comparison.models
    lines = []
    for number, model in enumerate(models):
        # Side by side, or models with equal scores would hide each other.
        shift = (number - (len(models) - 1) / 2) * min(1.0, 5 / len(models))
        points = {
            length: Point(round(xs[length] + shift, 1), length, summary)
            for length, summary in model.lengths.items()
            if summary.n
        }
        joined = [(points[a], points[b]) for a, b in pairwise(lengths) if a and a in points and b in points]
        lines.append(Line(model.name, list(points.values()), joined))

    ticks = [lengths[-1]]
    for length in reversed(lengths[:-1]):
        if xs[ticks[-1]] - xs[length] >= _CLOSEST_TICKS:
            ticks.append(length)
    return Chart({length_name(length): round(xs[length], 1) for length in ticks}, lines)
