"""Figures about rows that add up from shards to configs: token counts, and what shortcuts would score."""

import json
from collections import Counter
from typing import Self

from pydantic import BaseModel, Field

from hayrick.dataset.baselines import Baselines
from hayrick.dataset.formats import Row
from hayrick.dataset.manifest import TokenRange
from hayrick.scoring import score
from hayrick.variants import Variant

_ANSWERS_KEPT = 10_000  # Keeps memory flat where nearly every row has an answer of its own.


class RowStats(BaseModel):
    rows: int = 0
    tokens: list[TokenRange] = Field(default_factory=list)
    answers: Counter[str] = Field(default_factory=Counter)
    last_candidate: float | None = None
    """The sum of its scores."""
    left_out: Counter[str] = Field(default_factory=Counter)

    def add(self, row: Row, variant: Variant) -> None:
        self.rows += 1
        counts = json.loads(row["details"]).get("tokens", [row["prompt_tokens"]])
        self._add_tokens([TokenRange(min=count, max=count, total=count) for count in counts])
        self.answers[json.dumps(sorted(row["target"]))] += 1
        needles = [row["input"][needle["start"] : needle["end"]] for needle in row["needles"]]
        if (guess := variant.last_candidate(needles, row["question"])) is not None:
            self.last_candidate = (self.last_candidate or 0) + score(row, guess)

    def merge(self, other: Self) -> None:
        self.rows += other.rows
        self._add_tokens(other.tokens)
        self.answers = Counter(dict((self.answers + other.answers).most_common(_ANSWERS_KEPT)))
        self.left_out += other.left_out
        if other.last_candidate is not None:
            self.last_candidate = (self.last_candidate or 0) + other.last_candidate

    def baselines(self) -> Baselines:
        guess = set(json.loads(self.answers.most_common(1)[0][0]))
        targets = ((json.loads(answer), count) for answer, count in self.answers.items())
        # Naming some of a row's items, and nothing else, earns their share.
        earned = sum(
            count * len(guess) / len(items) if items else count
            for items, count in targets
            if guess.issubset(items)
        )
        last = None if self.last_candidate is None else round(self.last_candidate / self.rows, 4)
        return Baselines(most_common_answer=round(earned / self.rows, 4), last_candidate=last)

    def _add_tokens(self, ranges: list[TokenRange]) -> None:
        if self.tokens and ranges:
            ranges = [
                TokenRange(min=min(a.min, b.min), max=max(a.max, b.max), total=a.total + b.total)
                for a, b in zip(self.tokens, ranges, strict=True)
            ]
        self.tokens = ranges or self.tokens
