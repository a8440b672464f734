"""The climb of `hayrick check` beside the full grid, on made-up models whose true accuracy is known."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from hayrick.results.effective import DEFAULT_THRESHOLD
from hayrick.running.check.sequential import LengthTest, climb, longest_passed

LENGTHS = [1024 * 2**doublings for doublings in range(8)]

Scores = dict[int, list[float]]
"""For each length, the score of each row. The rows take the tasks in turn."""


@dataclass(frozen=True)
class Model:
    """Its accuracy falls from a plateau to a floor, along a logistic curve in the length's logarithm."""

    plateau: float
    floor: float
    knee: float
    width: float
    """In doublings of the length."""

    @classmethod
    def draw(cls, rng: random.Random) -> "Model":
        return cls(
            plateau=rng.uniform(0.95, 1),
            floor=rng.uniform(0, 0.5),
            knee=1024 * 2 ** rng.uniform(1, 9),  # From 2k to 512k.
            width=rng.uniform(0.1, 0.8),
        )

    def accuracy(self, length: int) -> float:
        left = 1 / (1 + math.exp(math.log2(length / self.knee) / self.width))
        return self.floor + (self.plateau - self.floor) * left


@dataclass(frozen=True)
class Figures:
    """Shares, from 0 to 1."""

    tokens: float
    """Of those that the full grid sends for all the models."""
    within_one: float
    exact: float
    exact_by_grid: float


def simulate(models: int, tasks: int, samples: int, seed: int = 0) -> Figures:
    """Check so many models. The check and the full grid see the same replies."""
    rng = random.Random(seed)
    rows = tasks * samples
    tokens = 0
    errors = []
    grid_errors = []
    for _ in range(models):
        model = Model.draw(rng)
        accuracies = {length: model.accuracy(length) for length in LENGTHS}
        scores = {length: [float(rng.random() < p) for _ in range(rows)] for length, p in accuracies.items()}
        truth = _lengths_passed(list(accuracies.values()))
        tests = _check(scores, tasks, samples)
        found = sum(1 for length in LENGTHS if length <= (longest_passed(tests) or 0))
        tokens += sum(test.asked * test.length for test in tests)
        errors.append(abs(found - truth))
        grid_errors.append(_lengths_passed([sum(some) / rows for some in scores.values()]) - truth)
    return Figures(
        tokens=tokens / (models * rows * sum(LENGTHS)),
        within_one=(errors.count(0) + errors.count(1)) / models,
        exact=errors.count(0) / models,
        exact_by_grid=grid_errors.count(0) / models,
    )


def _check(scores: Scores, tasks: int, samples: int) -> list[LengthTest]:
    names = [f"task{number}" for number in range(tasks)]

    def ask(test: LengthTest, count: int) -> None:
        for row in range(test.asked, test.asked + count):
            test.add(names[row % tasks], scores[test.length][row])

    return climb({length: dict.fromkeys(names, samples) for length in LENGTHS}, DEFAULT_THRESHOLD, ask)


def _lengths_passed(accuracies: Sequence[float]) -> int:
    failed = (place for place, accuracy in enumerate(accuracies) if accuracy < DEFAULT_THRESHOLD)
    return next(failed, len(accuracies))
