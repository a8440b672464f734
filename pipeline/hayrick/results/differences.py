"""The paired difference of two models, and whether it holds whatever their unscored rows score."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hayrick.results.intervals import Estimate, Sample, estimate_difference
from hayrick.results.outcome import Outcome

Verdict = Literal["better", "worse", "no_clear_difference", "no_verdict"]


class Pair(NamedTuple):
    """What became of one row for a model, and for the one that it is set against."""

    row: Outcome
    base: Outcome

    def change(self, unknown: float | None = None) -> float | None:
        """The gain over the base. A missing score of the model is `unknown`, and of the base the opposite."""
        own, base = self.row.score, self.base.score
        if unknown is None:
            return None if own is None or base is None else own - base
        return (unknown if own is None else own) - (1 - unknown if base is None else base)


@dataclass(frozen=True)
class Difference:
    """A model's accuracy less another's, from -1 to 1, on the rows that both scored."""

    mean: float
    low: float
    """With `high`, the 95% interval."""
    high: float
    n: int
    """The pairs of rows."""
    better: int
    """With `worse`, on how many of them the model scored more than the other, and less."""
    worse: int
    unscored: int
    """The rows that either has no score for. With any, the mean and its interval are partial."""
    least: float
    """With `most`, the range that those rows leave open for the mean."""
    most: float
    verdict: Verdict
    """`no_verdict` if it hangs on the unscored rows."""

    @property
    def significant(self) -> bool:
        """Whether the interval excludes zero, and would whatever the unscored rows had scored."""
        return self.verdict in ("better", "worse")


def difference_of(pairs: Iterable[Pair]) -> Difference | None:
    """The mean over the configs of their mean changes; None if no row has both scores."""
    configs: dict[str, list[Pair]] = {}
    for pair in pairs:
        configs.setdefault(pair.row.config, []).append(pair)

    def sample(unknown: float | None) -> Sample:
        return Sample.of([(p.change(unknown), p.row.cluster) for p in some] for some in configs.values())

    seen = sample(None)
    if not seen.size:
        return None
    unscored = sum(map(len, configs.values())) - seen.size
    estimate = worst = best = estimate_difference(seen)
    if unscored:
        worst, best = estimate_difference(sample(0)), estimate_difference(sample(1))
    verdicts = set(map(_verdict, (estimate, worst, best)))
    return Difference(
        *estimate,
        n=seen.size,
        better=sum(1 for change in seen.values if change > 0),
        worse=sum(1 for change in seen.values if change < 0),
        unscored=unscored,
        least=worst.mean,
        most=best.mean,
        verdict=verdicts.pop() if len(verdicts) == 1 else "no_verdict",
    )


def _verdict(estimate: Estimate) -> Verdict:
    if estimate.low > 0:
        return "better"
    return "worse" if estimate.high < 0 else "no_clear_difference"
