"""95% intervals for weighted means of rows that come in clusters."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hayrick.results.outcome import Outcome

Floats = NDArray[np.float64]

_Z = 1.959964
_T_FOR_FEW_DEGREES = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}


class Sample(NamedTuple):
    """A value, a weight and a cluster's number for each row. Rows of one cluster may move together."""

    values: Floats
    weights: Floats
    clusters: NDArray[np.intp]

    @classmethod
    def of(cls, groups: Iterable[Sequence[Outcome]]) -> "Sample":
        """The scores of groups of rows, weighted so that every group with a score counts the same."""
        return cls.of_values([(row.score, row.cluster) for row in group] for group in groups)

    @classmethod
    def of_values(cls, groups: Iterable[Sequence[tuple[float | None, str | None]]]) -> "Sample":
        """The same, for rows that are given as their value and their cluster."""
        scored = [rows for group in groups if (rows := [row for row in group if row[0] is not None])]
        rows = [row for group in scored for row in group]
        sizes = np.array([len(group) for group in scored], dtype=np.intp)
        numbers: dict[object, int] = {}
        clusters = [numbers.setdefault(cluster or object(), len(numbers)) for _, cluster in rows]
        return cls(
            np.array([value for value, _ in rows], dtype=float),
            np.repeat(1 / (len(sizes) * sizes), sizes),
            np.array(clusters, dtype=np.intp),
        )

    @property
    def size(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> float:
        """Rounded, so that 17 of 20 rows reach a threshold of 0.85 whatever their weights round to."""
        return round(_sum(self.weights * self.values) / _sum(self.weights), 14)

    def by_cluster(self) -> tuple[Floats, Floats]:
        """Each cluster's weight, and its part of the mean."""
        weights = np.bincount(self.clusters, self.weights)
        totals = np.bincount(self.clusters, self.weights * self.values)
        return weights.astype(float), totals.astype(float)


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate_share(sample: Sample) -> Estimate:
    """The mean of scores from 0 to 1, with Wilson's interval for as many rows as the sample is worth.

    Independent rows of equal weight are worth their number. Clusters whose rows always agree are worth one
    row each, and so are clusters that give no evidence either way, as when every row is right.
    """
    mean = sample.mean
    weights, totals = sample.by_cluster()
    row_variance = _sum(sample.weights * (sample.values - mean) ** 2)
    mean_variance = _sum((totals - weights * mean) ** 2)

    # Imagine one more cluster that is all wrong, and one that is all right. Otherwise a few stray errors
    # would pass for proof that the rows of a cluster are independent.
    typical_weight = _sum(weights**2)
    imagined = mean**2 + (1 - mean) ** 2
    row_variance += typical_weight * imagined
    mean_variance += typical_weight**2 * imagined

    if_independent = 1 / _sum(sample.weights**2)
    worth = min(row_variance / mean_variance, if_independent)
    quantile = _Z if len(weights) == sample.size else _t_quantile(len(weights) + 1)
    return _wilson(mean, worth, quantile)


def estimate_difference(sample: Sample) -> Estimate:
    """The mean of paired differences from -1 to 1, with Student's interval over the clusters."""
    mean = sample.mean
    weights, totals = sample.by_cluster()
    count = len(weights)
    if count == 1:
        return Estimate(mean, -1.0, 1.0)
    squares = totals[abs(totals) > 1e-12] ** 2
    if not len(squares):
        # No cluster differs, which bounds the share of those that might.
        margin = _wilson(0.0, 1 / _sum(weights**2), _Z).high
        return Estimate(mean, -margin, margin)
    variance = _sum((totals - weights * mean) ** 2) * count / (count - 1)
    # Imagine one more cluster that differs, so that three or four alike do not make a finding.
    variance += _sum(squares) / len(squares)
    margin = _t_quantile(count - 1) * math.sqrt(variance)
    return Estimate(mean, max(mean - margin, -1.0), min(mean + margin, 1.0))


def _sum(numbers: Floats) -> float:
    """Exact, so that it is the same on every machine."""
    return math.fsum(numbers.tolist())


def _wilson(mean: float, n: float, quantile: float) -> Estimate:
    spread = quantile * math.sqrt(mean * (1 - mean) / n + (quantile / (2 * n)) ** 2)
    centre = mean + quantile**2 / (2 * n)
    scale = 1 + quantile**2 / n
    low = max((centre - spread) / scale, 0.0)
    high = min((centre + spread) / scale, 1.0)
    return Estimate(mean, min(low, mean), max(high, mean))


def _t_quantile(degrees: int) -> float:
    """The 97.5th percentile of Student's t, by its series in 1/degrees, which is good to 0.003."""
    if degrees in _T_FOR_FEW_DEGREES:
        return _T_FOR_FEW_DEGREES[degrees]
    return _Z + 2.3723 / degrees + 2.8225 / degrees**2 + 2.5558 / degrees**3
