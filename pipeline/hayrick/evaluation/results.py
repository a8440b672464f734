"""What one model scored on each row, and the figures that follow from it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from hayrick.evaluation.prediction import Status

K = TypeVar("K", bound=Hashable)

DEFAULT_THRESHOLD = 0.85
_Z = 1.959964


@dataclass(frozen=True, slots=True)
class Outcome:
    id: str
    config: str
    task: str
    length: int
    depth: float | None
    status: Status
    score: float | None = None
    """From 0 to 1; None unless the status is `scored`."""
    response: str | None = None
    verified: bool = False
    """Whether the prediction carried this row's hash."""
    verdict: int | None = None
    """An LLM judge's, from 1 to 10."""


@dataclass(frozen=True)
class Results:
    model: str
    """As the file names it, or else the file's name."""
    scorer: str | None
    """None for each row's own."""
    outcomes: list[Outcome]
    """One for each row of the chosen configs, in the dataset's order."""
    duplicates: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Summary:
    n: int
    """The rows scored. Those of any other status are in `unscored`, and not in the accuracy."""
    accuracy: float | None
    low: float | None
    high: float | None
    unscored: dict[str, int]


def summarize(outcomes: Iterable[Outcome]) -> Summary:
    scores: list[float] = []
    unscored: Counter[str] = Counter()
    for outcome in outcomes:
        if outcome.score is None:
            unscored[outcome.status] += 1
        else:
            scores.append(outcome.score)
    if not scores:
        return Summary(0, None, None, None, dict(unscored))
    accuracy = math.fsum(scores) / len(scores)
    return Summary(len(scores), accuracy, *_wilson(accuracy, len(scores)), dict(unscored))


def unverified(outcomes: Iterable[Outcome]) -> int:
    return sum(outcome.score is not None and not outcome.verified for outcome in outcomes)


def grouped(outcomes: Iterable[Outcome], key: Callable[[Outcome], K]) -> dict[K, list[Outcome]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[key(outcome)].append(outcome)
    return dict(groups)


def effective_length(by_length: Mapping[int, Summary], threshold: float) -> int | None:
    """The longest scored length that reaches the threshold, as every shorter one does."""
    longest = None
    for length in sorted(by_length):
        accuracy = by_length[length].accuracy
        if length and accuracy is not None:
            if accuracy < threshold:
                break
            longest = length
    return longest


def _wilson(mean: float, n: int) -> tuple[float, float]:
    """Wilson's 95% interval. Partial credit varies less than 0 or 1, so there it errs wide."""
    spread = _Z * math.sqrt(mean * (1 - mean) / n + (_Z / (2 * n)) ** 2)
    centre = mean + _Z**2 / (2 * n)
    scale = 1 + _Z**2 / n
    return min(max((centre - spread) / scale, 0.0), mean), max(min((centre + spread) / scale, 1.0), mean)
