"""95% intervals for weighted means of rows that come in clusters."""

from collections.abc import Iterable, Sequence
from math import fsum, sqrt
from operator import mul
from typing import NamedTuple, Self

_Z = 1.959964
_T_FOR_FEW_DEGREES = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}


class Sample(NamedTuple):
    """Weighted rows, and the clusters that they come in. Rows of one cluster may move together."""

    values: list[float]
    weights: list[float]
    cluster_weights: list[float]
    cluster_totals: list[float]
    """Each cluster's part of the mean."""

    @classmethod
    def of(cls, groups: Iterable[Sequence[tuple[float | None, str | None]]]) -> Self:
        """Rows as their value and their cluster, weighted so that each group with a value counts the same."""
        scored = [rows for group in groups if (rows := [(v, c) for v, c in group if v is not None])]
        values: list[float] = []
        weights: list[float] = []
        cluster_weights: dict[object, float] = {}
        totals: dict[object, float] = {}
        for rows in scored:
            weight = 1 / (len(scored) * len(rows))
            weights += [weight] * len(rows)
            for value, cluster in rows:
                key = cluster or object()
                values.append(value)
                cluster_weights[key] = cluster_weights.get(key, 0) + weight
                totals[key] = totals.get(key, 0) + weight * value
        return cls(values, weights, list(cluster_weights.values()), list(totals.values()))

    @property
    def size(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> float:
        """Rounded, so that 17 of 20 rows reach a threshold of 0.85 whatever their weights round to."""
        return round(_dot(self.weights, self.values) / fsum(self.weights), 14)

    def scatter(self, mean: float) -> float:
        """The sum of the squares of what each cluster adds to the mean beyond its share."""
        parts = zip(self.cluster_totals, self.cluster_weights, strict=True)
        return _squares([total - weight * mean for total, weight in parts])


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
    clusters = len(sample.cluster_weights)
    row_variance = _dot(sample.weights, [(value - mean) ** 2 for value in sample.values])
    mean_variance = sample.scatter(mean)

    # Imagine one more cluster that is all wrong, and one that is all right. Otherwise a few stray errors
    # would pass for proof that the rows of a cluster are independent.
    typical_weight = _squares(sample.cluster_weights)
    imagined = mean**2 + (1 - mean) ** 2
    row_variance += typical_weight * imagined
    mean_variance += typical_weight**2 * imagined

    if_independent = 1 / _squares(sample.weights)
    worth = min(row_variance / mean_variance, if_independent)
    quantile = _Z if clusters == sample.size else _t_quantile(clusters + 1)
    return _wilson(mean, worth, quantile)


def estimate_difference(sample: Sample) -> Estimate:
    """The mean of paired differences from -1 to 1, with Student's interval over the clusters."""
    mean = sample.mean
    count = len(sample.cluster_weights)
    if count == 1:
        return Estimate(mean, -1.0, 1.0)
    differing = [total for total in sample.cluster_totals if abs(total) > 1e-12]
    if not differing:
        # No cluster differs, which bounds the share of those that might.
        margin = _wilson(0.0, 1 / _squares(sample.cluster_weights), _Z).high
        return Estimate(mean, -margin, margin)
    variance = sample.scatter(mean) * count / (count - 1)
    # Imagine one more cluster that differs, so that three or four alike do not make a finding.
    variance += _squares(differing) / len(differing)
    margin = _t_quantile(count - 1) * sqrt(variance)
    return Estimate(mean, max(mean - margin, -1.0), min(mean + margin, 1.0))


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    """The sum is exact, so that it is the same on every machine."""
    return fsum(map(mul, left, right))


def _squares(numbers: Sequence[float]) -> float:
    return _dot(numbers, numbers)


def _wilson(mean: float, n: float, quantile: float) -> Estimate:
    spread = quantile * sqrt(mean * (1 - mean) / n + (quantile / (2 * n)) ** 2)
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
