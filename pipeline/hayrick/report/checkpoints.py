"""Where the checkpoints of a series stand on its axis, by the numbers in their names."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from hayrick.report.curves import Axis

_NUMBER = re.compile(r"(\d{1,15}(?:\.\d+)?(?:[kMBT](?![A-Za-z]))?)")
_UNITS = {"k": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}


class Series(NamedTuple):
    names: list[str]
    """From left to right."""
    axis: Axis
    key: str
    """What a caption must add to tell which checkpoint stands where."""


def checkpoint_axis(names: Sequence[str]) -> Series:
    """Names that differ only in one number, as `step-500` and `step-2k`, stand at that number.

    Others stand evenly, in their order.
    """
    labels, pattern = _differing_number(names)
    steps = {_value(label): (name, label) for name, label in zip(names, labels, strict=False)}
    if len(steps) < len(names):
        axis = Axis("Checkpoint", names, range(len(names)))
        return Series(list(names), axis, f"From the left: {', '.join(names)}.")
    places = sorted(steps)
    ordered = [steps[place] for place in places]
    title = "Checkpoint"
    if places[0] > 0 and _closest(logs := list(map(math.log, places))) > 2 * _closest(places):
        title, places = "Checkpoint (log scale)", logs
    axis = Axis(title, [label for _, label in ordered], places)
    key = "" if pattern == "N" else f"Checkpoint N is {pattern}."
    return Series([name for name, _ in ordered], axis, key)


def _differing_number(names: Sequence[str]) -> tuple[list[str], str]:
    """That number of each name, and the names with N in its place. Both are empty if there is none."""
    pieces = [_NUMBER.split(name) for name in names]  # The numbers are at the odd places.
    if len(set(map(len, pieces))) == 1:
        differing = [n for n, column in enumerate(zip(*pieces, strict=True)) if len(set(column)) > 1]
        if len(differing) == 1 and (n := differing[0]) % 2:
            return [own[n] for own in pieces], "".join([*pieces[0][:n], "N", *pieces[0][n + 1 :]])
    return [], ""


def _value(number: str) -> float:
    return float(number.rstrip("".join(_UNITS))) * _UNITS.get(number[-1], 1)


def _closest(places: Sequence[float]) -> float:
    """The smallest gap, as a share of the whole span."""
    return min(b - a for a, b in pairwise(places)) / (places[-1] - places[0])
