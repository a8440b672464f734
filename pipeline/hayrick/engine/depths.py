"""Which of a task's depths each row gets."""

import math
from collections.abc import Sequence
from functools import cache

_GOLDEN_SHARE = 0.381966


def depth_of(depths: Sequence[float], index: int, length: int) -> float:
    """Depths take turns, so that any first rows spread over them. They rotate with length."""
    count = len(depths)
    return sorted(depths)[(index + _turn_of(length)) * _stride(count) % count]


def middle_row(depths: Sequence[float], rows: int, length: int) -> int:
    """The one of a config's first rows that has the middle depth among them."""
    first = sorted(range(min(len(depths), rows)), key=lambda index: depth_of(depths, index, length))
    return first[len(first) // 2]


@cache
def _stride(count: int) -> int:
    """The step that visits every depth once, and keeps the first ones furthest apart."""
    steps = (step for step in range(1, count + 1) if math.gcd(step, count) == 1)
    return min(steps, key=lambda step: abs(step - count * _GOLDEN_SHARE))


def _turn_of(length: int) -> int:
    """A number that rises by one when the length doubles, and owes nothing to the grid's other lengths."""
    if not length:
        return 0
    doublings = (length & -length).bit_length() - 1
    return doublings + (length >> doublings) // 2
