"""Figures about rows that add up from shards to configs: token counts, and what shortcuts would score."""

import json
from collections import Counter
from typing import Self

from pydantic import BaseModel, Field

from hayrick.dataset.baselines import Baselines
from hayrick.dataset.formats import Row, token_counts
from hayrick.dataset.manifest import TokenRange
from hayrick.engine.shortcuts import CHANCE, credits_of, overlap
from hayrick.recipe import Task

_ANSWERS_KEPT = 10_000  # Keeps memory flat where nearly every row has an answer of its own.
_PARTS = 10**9  # Credits are whole numbers, so that their sum does not depend on the shards.


class RowStats(BaseModel):
    rows: int = 0
    tokens: list[tuple[int, int, int]] = Field(default_factory=list)
    """For each tokenizer: the fewest tokens of a row, the most, and their sum."""
    answers: Counter[str] = Field(default_factory=Counter)
    earned: Counter[str] = Field(default_factory=Counter)
    """The sum of each rule's credits."""
    left_out: Counter[str] = Field(default_factory=Counter)

    def add(self, row: Row, task: Task) -> None:
        self.rows += 1
        self._add_tokens([(count, count, count) for count in token_counts(row)])
        self.answers[json.dumps(sorted(row["target"]))] += 1
        for name, credit in credits_of(row, task).items():
            self.earned[name] += round(credit * _PARTS)

    def merge(self, other: Self) -> None:
        self.rows += other.rows
        self._add_tokens(other.tokens)
        self.answers = Counter(dict((self.answers + other.answers).most_common(_ANSWERS_KEPT)))
        self.left_out += other.left_out
        self.earned.update(other.earned)

    def token_ranges(self) -> list[TokenRange]:
        return [TokenRange(min=fewest, max=most, total=total) for fewest, most, total in self.tokens]

    def baselines(self) -> Baselines:
        means = {name: round(parts / _PARTS / self.rows, 4) for name, parts in sorted(self.earned.items())}
        chance = means.pop(CHANCE, None)
        return Baselines(most_common_answer=round(self._best_constant(), 4), chance=chance, shortcuts=means)

    def _best_constant(self) -> float:
        """The commonest answer or, if that earns more, as many of the commonest items."""
        golds = [(set(json.loads(answer)), count) for answer, count in sorted(self.answers.items())]
        commonest, _ = max(golds, key=lambda each: each[1])
        items = Counter(item for gold, count in golds for item in sorted(gold) * count)
        guesses = (list(commonest), [item for item, _ in items.most_common(len(commonest))])
        earned = (sum(count * overlap(guess, gold) for gold, count in golds) for guess in guesses)
        return max(earned) / self.rows

    def _add_tokens(self, ranges: list[tuple[int, int, int]]) -> None:
        if self.tokens and ranges:
            ranges = [
                (min(fewest, low), max(most, high), total + more)
                for (fewest, most, total), (low, high, more) in zip(self.tokens, ranges, strict=True)
            ]
        self.tokens = ranges or self.tokens
