"""95% intervals for weighted means of rows that come in clusters."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

_Z = 1.959964
_T_FOR_FEW_DEGREES = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}


class Observation(NamedTuple):
    """One row's value. Rows of one cluster may move together; the weights of a sample add up to 1."""

    value: float
    weight: float
    cluster: Hashable


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float


def estimate_share(sample: Sequence[Observation]) -> Estimate:
    """The mean of scores from 0 to 1, with Wilson's interval for as many rows as the sample is worth.

    Independent rows of equal weight are worth their number. Clusters whose rows always agree are worth one
    row each, and so are clusters that give no evidence either way, as when every row is right.
    """
    mean = _mean(sample)
    weights, totals = _clusters(sample)
    row_variance = math.fsum(row.weight * (row.value - mean) ** 2 for row in sample)
    mean_variance = _variance_of_mean(weights, totals, mean)

    # Imagine one more cluster that is all wrong, and one that is all right. Otherwise a few stray errors
    # would pass for proof that the rows of a cluster are independent.
    typical_weight = math.fsum(weight**2 for weight in weights)
    imagined = mean**2 + (1 - mean) ** 2
    row_variance += typical_weight * imagined
    mean_variance += typical_weight**2 * imagined

    if_independent = 1 / math.fsum(row.weight**2 for row in sample)
    worth = min(row_variance / mean_variance, if_independent)
    quantile = _Z if len(weights) == len(sample) else _t_quantile(len(weights) + 1)
    return _wilson(mean, worth, quantile)


def estimate_difference(sample: Sequence[Observation]) -> Estimate:
    """The mean of paired differences from -1 to 1, with Student's interval over the clusters."""
    mean = _mean(sample)
    weights, totals = _clusters(sample)
    count = len(weights)
    if count == 1:
        return Estimate(mean, -1.0, 1.0)
    squares = [total**2 for total in totals if abs(total) > 1e-12]
    if not squares:
        # No cluster differs, which bounds the share of those that might.
        margin = _wilson(0.0, 1 / math.fsum(weight**2 for weight in weights), _Z).high
        return Estimate(mean, -margin, margin)
    variance = _variance_of_mean(weights, totals, mean) * count / (count - 1)
    # Imagine one more cluster that differs, so that three or four alike do not make a finding.
    variance += math.fsum(squares) / len(squares)
    margin = _t_quantile(count - 1) * math.sqrt(variance)
    return Estimate(mean, max(mean - margin, -1.0), min(mean + margin, 1.0))


def _mean(sample: Sequence[Observation]) -> float:
    """Rounded, so that 17 of 20 rows reach a threshold of 0.85 whatever their weights round to."""
    total = math.fsum(row.weight * row.value for row in sample)
    return round(total / math.fsum(row.weight for row in sample), 14)


def _clusters(sample: Sequence[Observation]) -> tuple[list[float], list[float]]:
    """Each cluster's weight, and its part of the mean."""
    weights: dict[Hashable, float] = defaultdict(float)
    totals: dict[Hashable, float] = defaultdict(float)
    for value, weight, cluster in sample:
        weights[cluster] += weight
        totals[cluster] += weight * value
    return list(weights.values()), list(totals.values())


def _variance_of_mean(weights: Sequence[float], totals: Sequence[float], mean: float) -> float:
    return math.fsum((total - weight * mean) ** 2 for weight, total in zip(weights, totals, strict=True))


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
