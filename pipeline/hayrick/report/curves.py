"""Lines of accuracy with their intervals: against length, or along a series of checkpoints."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from matplotlib.figure import Figure

from hayrick.recipe import length_name
from hayrick.report.chart import log_places
from hayrick.report.drawing import LINE, MUTED, Place, Sheet, line_colour, spaced, text_width, wrapped
from hayrick.results.summary import Summary

# Markers and dashes tell the lines apart in greyscale. With the 7 colours, 56 look different.
_MARKERS = "os^DvPX*"
_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)))
_POINTS = {"linestyle": "", "zorder": 3}

# In points.
_LEFT = 30
_GAP = 9
_NARROWEST_PANEL = 80
_KEY = 24

Panel = Mapping[str, Sequence[Summary | None]]
"""By the name of each line, its figure at each place of the axis."""


class Axis(NamedTuple):
    title: str
    labels: Sequence[str]
    places: Sequence[float]
    """Ascending."""
    has_control: bool = False
    """Whether the first place is length 0, which no line joins."""


def length_axis(lengths: Sequence[int]) -> Axis:
    places = log_places(lengths)
    labels = [length_name(length) for length in lengths]
    return Axis("Length (tokens)", labels, [places[length] for length in lengths], lengths[0] == 0)


def draw_curves(
    panels: Mapping[str, Panel], names: Sequence[str], axis: Axis, measure: str, inches: float
) -> Figure:
    """Panels by their titles, above one key to the lines' `names`. Call it within `figure_style`."""
    sheet = Sheet(inches)
    columns = max(1, min(len(panels), int((sheet.width - _LEFT) // (_NARROWEST_PANEL + _GAP))))
    width = (sheet.width - _LEFT - 2 - _GAP * (columns - 1)) / columns
    height = min(0.62 * width, 170)
    title_height = LINE * max(len(wrapped(title, width)) if title else 0 for title in panels) + 6
    step = title_height + height + 5
    for number, (title, lines) in enumerate(panels.items()):
        row, column = divmod(number, columns)
        frame = _Frame(sheet, axis, _LEFT + column * (width + _GAP), row * step + title_height, width, height)
        if title:
            sheet.paragraph(frame.left, row * step + 1, title, width)
        frame.draw_axes(label_x=number + columns >= len(panels), label_y=column == 0)
        for place, (name, summaries) in enumerate(lines.items()):
            # Side by side, or lines with equal scores would hide each other.
            shift = (place - (len(lines) - 1) / 2) * min(2.2, 0.06 * width / len(lines))
            frame.draw_line(summaries, names.index(name), shift)
    bottom = step * math.ceil(len(panels) / columns)
    sheet.text(5, (bottom + title_height - 5) / 2, f"{measure} (%)", "center", rotation=90)
    sheet.text((_LEFT + sheet.width) / 2, bottom + 14, axis.title, "center")
    key = [(name, _look(number)) for number, name in enumerate(names)]
    if any(s and s.n and s.partial for lines in panels.values() for line in lines.values() for s in line):
        key.append(
            ("hollow: partial", _look(0) | {"color": MUTED, "linestyle": "", "markerfacecolor": "white"})
        )
    return sheet.finish(_draw_key(sheet, key, bottom + 23) + 2)


def _look(number: int) -> dict[str, Any]:
    return {
        "color": line_colour(number),
        "marker": _MARKERS[number % len(_MARKERS)],
        "linestyle": _DASHES[number % len(_DASHES)],
        "markersize": 3.6,
        "markeredgewidth": 0.8,
        "linewidth": 1.0,
    }


def _draw_key(sheet: Sheet, key: Sequence[tuple[str, dict[str, Any]]], top: float) -> float:
    """In as many columns as fit. Returns where it ends."""
    room = min(max(text_width(name) for name, _ in key) + _KEY + 8, sheet.width)
    columns = min(len(key), int(sheet.width // room))
    left = (sheet.width - columns * room) / 2
    for start in range(0, len(key), columns):
        ends = []
        for column, (name, look) in enumerate(key[start : start + columns]):
            x = left + column * room
            middle = top + LINE / 2
            sheet.lines([[(x + 2, middle), (x + 20, middle)]], **look | {"marker": ""})
            sheet.lines([[(x + 11, middle)]], **look | _POINTS)
            ends.append(sheet.paragraph(x + _KEY, top, name, room - _KEY))
        top = max(ends) + 1
    return top


class _Frame(NamedTuple):
    """One panel's place on the sheet."""

    sheet: Sheet
    axis: Axis
    left: float
    top: float
    width: float
    height: float

    @property
    def xs(self) -> list[float]:
        first, last = self.axis.places[0], self.axis.places[-1]
        margin = max(
            text_width(self.axis.labels[-1]) / 2, text_width(self.axis.labels[0]) / 2 - 20, 0.05 * self.width
        )
        margin = min(margin, self.width / 3)
        shares = [(place - first) / (last - first) if last > first else 0.5 for place in self.axis.places]
        return [self.left + margin + share * (self.width - 2 * margin) for share in shares]

    def y(self, share: float | None) -> float:
        return self.top + self.height * (1 - (share or 0))

    def draw_axes(self, label_x: bool, label_y: bool) -> None:
        right, bottom = self.left + self.width, self.y(0)
        shares = (0, 0.25, 0.5, 0.75, 1) if self.height > 80 else (0, 0.5, 1)
        rules = [[(self.left, self.y(share)), (right, self.y(share))] for share in shares]
        self.sheet.lines(rules, color="#dddddd", linewidth=0.5, zorder=0)
        xs = self.xs
        frame = [[(self.left, self.top), (self.left, bottom), (right, bottom)]]
        ticks = [[(x, bottom), (x, bottom + 2)] for x in xs]
        self.sheet.lines([*frame, *ticks], color=MUTED, linewidth=0.6, zorder=1)
        if label_y:
            for share in shares:
                self.sheet.text(self.left - 3, self.y(share), f"{100 * share:g}", "right")
        if label_x:
            for n in spaced(xs, [text_width(label) + 3 for label in self.axis.labels]):
                self.sheet.text(xs[n], bottom + 11, self.axis.labels[n], "center", "baseline")

    def draw_line(self, summaries: Sequence[Summary | None], number: int, shift: float) -> None:
        look = _look(number) | ({"markersize": 2.6} if self.height < 80 else {})
        points = {
            n: (x + shift, s) for n, (x, s) in enumerate(zip(self.xs, summaries, strict=True)) if s and s.n
        }

        def place(n: int) -> Place:
            return points[n][0], self.y(points[n][1].accuracy)

        # A place with no score breaks the line.
        joined = [(a, b) for a, b in pairwise(points) if b == a + 1 and (a or not self.axis.has_control)]
        self.sheet.lines([(place(a), place(b)) for a, b in joined], **look | {"marker": ""})
        bars = [[(x, self.y(s.low)), (x, self.y(s.high))] for x, s in points.values()]
        self.sheet.lines(bars, color=look["color"], linewidth=0.6)
        ranges = [[(x, self.y(s.least)), (x, self.y(s.most))] for x, s in points.values() if s.could_move]
        self.sheet.lines(ranges, color=look["color"], linewidth=3, alpha=0.25)
        for n, (_, summary) in points.items():
            face = "white" if summary.partial else look["color"]
            self.sheet.lines([[place(n)]], **look | _POINTS, markerfacecolor=face)
