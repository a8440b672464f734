"""Lengths and depths, as people write them."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from hayrick.errors import RecipeError
from hayrick.phrases import length_name
from hayrick.recipe.limits import MAX_LENGTH
from hayrick.recipe.source import show

Spacing = Literal["linear", "sigmoid"]

_UNITS = {"m": 2**20, "k": 2**10, "": 1}
# No leading zeros, and no fraction without a unit: [128,000] and 128.000 are not what they seem to YAML.
_LENGTH = re.compile(r"(0|[1-9][0-9_]{0,20})(?:(\.[0-9]{1,10})? ?([kKmM]))?")
_DEPTH = re.compile(r"([0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)([eE]-[0-9]+)? ?%?")


def parse_length(text: str | int) -> int:
    match = _LENGTH.fullmatch(str(text).strip())
    if not match:
        raise RecipeError(
            f"{show(text)} is not a length. Write 4096, 4k or 1M, with no thousands separator, "
            "and several as a list: [1k, 4k]."
        )
    unit = _UNITS[(match[3] or "").lower()]
    length = Fraction(match[1].replace("_", "") + (match[2] or "")) * unit
    if length.denominator != 1:
        raise RecipeError(f"{text} is not a whole number of tokens (k is 1024). Write {round(length)}.")
    if length > MAX_LENGTH:
        raise RecipeError(f"{text} is too long: a length may be {length_name(MAX_LENGTH)} at most.")
    return int(length)


def parse_depth(text: object) -> float:
    if not isinstance(text, str) or not _DEPTH.fullmatch(text) or (depth := float(text.rstrip(" %"))) > 100:
        raise ValueError(f"{show(text)} is not a percentage from 0 to 100")
    return depth


def look_like_fractions(depths: Sequence[float]) -> bool:
    """Whether 0.5 was more likely meant as the middle than as half a percent."""
    return all(depth <= 1 for depth in depths) and any(0 < depth < 1 for depth in depths)


def spread_depths(count: int, spacing: Spacing = "linear") -> tuple[float, ...]:
    if count == 1:
        return (50.0,)
    depths = [100 * step / (count - 1) for step in range(count)]
    if spacing == "sigmoid":
        depths[1:-1] = [100 / (1 + math.exp(-0.1 * (depth - 50))) for depth in depths[1:-1]]
    return tuple(round(depth, 3) for depth in depths)
