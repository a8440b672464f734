"""The splits beside `test`, and the names of their configs."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, get_args

from hayrick.phrases import length_name
from hayrick.text.randomness import Rng

SplitName = Literal["train", "validation"]

TEST = "test"
FURTHER_SPLITS: tuple[SplitName, ...] = get_args(SplitName)
MIXED = "mixed"
"""Stands in a config's name for a range of lengths."""


def full_name(split: str, config: str) -> str:
    """`TASK-4k` for the test split, and `train/TASK-4k` for another. Digests and ids use this name."""
    return config if split == TEST else f"{split}/{config}"


def split_of(name: str) -> str:
    return name.rpartition("/")[0] or TEST


def bare_name(name: str) -> str:
    """The config's name without its split, as `load_dataset` takes it."""
    return name.rpartition("/")[2]


@dataclass(frozen=True)
class LengthRange:
    """The lengths from `min` to `max`. Each doubling of the length is equally likely."""

    min: int
    max: int

    def draw(self, rng: Rng) -> int:
        """One length. Only integers are used, so that every machine draws the same."""
        starts = self._doublings
        if len(starts) == 1:
            return rng.between(self.min, self.max)
        while True:
            start = rng.choice(starts)
            length = rng.between(start, 2 * start)
            if length <= self.max:
                return length

    @property
    def mean(self) -> int:
        spans = list(pairwise([*self._doublings, self.max]))
        # The last doubling may be cut short, and is then drawn less often.
        weights = [(high - low) / low for low, high in spans]
        middles = [(low + high) / 2 for low, high in spans]
        return round(sum(w * middle for w, middle in zip(weights, middles, strict=True)) / sum(weights))

    @property
    def _doublings(self) -> list[int]:
        """The length at which each doubling starts."""
        starts = [self.min]
        while 2 * starts[-1] < self.max:
            starts.append(2 * starts[-1])
        return starts


@dataclass(frozen=True)
class Split:
    samples: int
    """The rows of each of its configs."""
    lengths: tuple[int, ...] | LengthRange
    """If there are none, each task has its own."""

    def resolved(self) -> dict[str, Any]:
        data: dict[str, Any] = {"samples": self.samples}
        if isinstance(self.lengths, LengthRange):
            data["lengths"] = {"min": as_written(self.lengths.min), "max": as_written(self.lengths.max)}
        elif self.lengths:
            data["lengths"] = list(map(as_written, self.lengths))
        return data


def as_written(length: int) -> str | int:
    """A length as a resolved recipe holds it."""
    return length_name(length) if length and length % 1024 == 0 else length
