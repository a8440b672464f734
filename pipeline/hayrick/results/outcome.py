"""What became of one row."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeVar

from hayrick.predictions.prediction import MEANINGS, Status
from hayrick.scoring.signs import Signs

K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Outcome:
    """One model's result on one row, with what is needed to say why it has no score."""

    id: str
    config: str
    task: str
    length: int
    depth: float | None
    status: Status | Literal["not_asked"]
    score: float | None = None
    """From 0 to 1; None unless the status is `scored`. Over several epochs, their mean."""
    response: str | None = None
    verified: bool = False
    """Whether the prediction carried this row's hash."""
    verdict: int | None = None
    """An LLM judge's, from 1 to 10."""
    cluster: str | None = None
    """The same for rows that are not independent: those of one question, or of one shared context."""
    finish_reason: str | None = None
    error: str | None = None
    reasoning: str | None = None
    server_model: str | None = None
    tokens_read: int | None = None
    """The prompt's tokens, as the server counted them."""
    tokens_expected: int | None = None
    """About how many the server should have counted."""
    ended_on_budget: int = 0
    """How many of the row's replies ended on the answer budget. Only epochs give a row several."""
    holds_gold: bool = False
    """Whether the reply scored 0 although the gold stands in it."""
    signs: Signs | None = None
    """What else a scored reply shows."""

    @property
    def has_prediction(self) -> bool:
        return self.status not in ("missing", "not_asked")

    @property
    def fault(self) -> str | None:
        """Why the row has no score, in plain words; None if it has one."""
        if self.status == "scored":
            return None
        if self.status == "not_asked":
            return "not asked"
        if self.status == "truncated" and not self.error and self.tokens_read and self.tokens_expected:
            return f"the server read {self.tokens_read:,} of about {self.tokens_expected:,} tokens"
        return self.error or MEANINGS[self.status]


def grouped(outcomes: Iterable[Outcome], key: Callable[[Outcome], K]) -> dict[K, list[Outcome]]:
    """The outcomes by a key, in the order in which the keys first appear."""
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[key(outcome)].append(outcome)
    return dict(groups)


def by_task(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    return grouped(outcomes, lambda outcome: outcome.task)


def by_config(outcomes: Iterable[Outcome]) -> dict[str, list[Outcome]]:
    return grouped(outcomes, lambda outcome: outcome.config)


def by_length(outcomes: Iterable[Outcome]) -> dict[int, list[Outcome]]:
    """The outcomes at each length, shortest first."""
    return dict(sorted(grouped(outcomes, lambda outcome: outcome.length).items()))


def by_depth(outcomes: Iterable[Outcome]) -> dict[float, list[Outcome]]:
    """The outcomes at each depth, from the start of the haystack. Those with no depth are left out."""
    groups = grouped(outcomes, lambda outcome: outcome.depth)
    return {depth: groups[depth] for depth in sorted(depth for depth in groups if depth is not None)}


def attempted(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """The outcomes of the configs that have some prediction. The other configs were not run."""
    outcomes = list(outcomes)
    configs = {outcome.config for outcome in outcomes if outcome.has_prediction}
    return [outcome for outcome in outcomes if outcome.config in configs]


def without_control(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """The outcomes but for those of length 0, which has no haystack."""
    return [outcome for outcome in outcomes if outcome.length]


def unverified(outcomes: Iterable[Outcome]) -> int:
    """How many scored rows had a prediction with no `row_hash`."""
    return sum(1 for outcome in outcomes if outcome.score is not None and not outcome.verified)


def unmarked(outcomes: Iterable[Outcome]) -> int:
    """How many scored replies had no marked answer, such as a line `Answer: ...`."""
    return sum(1 for outcome in outcomes if outcome.signs and not outcome.signs.marked)
