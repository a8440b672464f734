"""RULER's frequent words extraction: name the top words of a text whose frequencies follow Zipf's law."""

from collections import Counter
from functools import lru_cache
from math import isqrt
from string import ascii_lowercase
from typing import Annotated

import numpy as np
from pydantic import Field

from hayrick.variants import (
    Cell,
    Draft,
    Growing,
    Items,
    Line,
    Locate,
    Pool,
    Prompt,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    Ints,
    between,
    fill,
    fill_around,
    mark_first,
    most_frequent,
    pools,
)

_DOTS = "..."
_LETTERS = 6
_RIVALS = 20
_CODES = pools.letters(ascii_lowercase, _LETTERS, 2**16)
_WORDS = Pool(
    "dots and coded words",
    _CODES.size,
    lambda number: _CODES.render(number) if number else _DOTS,
    shared=True,
)


@lru_cache(maxsize=4)
def _ranks(dots: int) -> Ints:
    """Ranks from 0, in an order in which the k-th stands 1/k² as often as the first in every beginning."""
    turns = [np.arange(rank**2, dots + 1, rank**2) for rank in range(1, isqrt(dots) + 1)]
    ranks = np.arange(len(turns), dtype=np.int64).repeat([len(each) for each in turns])
    return ranks[np.concatenate(turns).argsort(kind="stable")]


class FrequentWords(Variant):
    """The word of rank k stands 1/k² as often as the first, which is `...`.

    The answer is the `top` ranks after the dots.
    """

    name = "fwe"
    summary = "Name the most frequent coded words of a text whose word frequencies follow Zipf's law."
    scorers = ("listed",)
    origin = origins.RULER
    has_depth = False

    top: int = Field(3, ge=1, le=20)
    """How many of the most frequent words are asked for."""
    question: Annotated[Line, template("count")] = (
        "What are the {count} most frequent words in the above coded text?"
    )
    prompt: Prompt = (
        "The text below is made of coded words and dots. Keep count of how often each coded word comes up, "
        "and ignore the dots.\n\n{context}\nQuestion: {question} Give the words only, with no explanation."
    )
    answer_prefix: Annotated[str, template(optional=["count"])] = (
        "Answer: The {count} most frequent words in the coded text are:"
    )

    @property
    def purpose(self) -> str:
        return f"Name the {self.top} most frequent coded words of a text"

    @property
    def _frame(self) -> tuple[str, str]:
        return fill_around(self.prompt, "context", question=fill(self.question, count=self.top))

    @property
    def shortcut(self) -> str:
        return (
            "Any part of the text has much the same frequencies. For the top 3, counting in the last 2,000 "
            "characters alone scores 0.97 at 4k and 0.94 at 128k, where the last twentieth scores 1.00."
        )

    def draft(self, cell: Cell) -> Growing:
        # With this many dots or more, the last word asked for is always ahead of the next.
        last = (self.top + 1) ** 2
        following = (self.top + 2) ** 2
        fewest_dots = last * following // (following - last) + 1
        ranks = _ranks(max(cell.length, fewest_dots))
        codes = pools.distinct_ids(cell.rng(), _WORDS, int(ranks.max()), [0])
        by_rank = np.concatenate([[0], codes])
        gold = codes[: self.top].tolist()
        target = [_WORDS.render(number) for number in gold]
        runners_up = [_WORDS.render(number) for number in codes[self.top :][:_RIVALS].tolist()]
        orders = cell.haystack_orders("order")

        def at_size(size: int, _locate: Locate) -> Draft:
            words = by_rank[ranks[orders.of(size)]]
            needles, rest = mark_first(words, gold, lambda place: _WORDS.render(int(words[place])))
            return Draft(
                frame=self._frame,
                haystack=Items("{word}", len(rest), {"word": (_WORDS, words[rest])}, separator=" "),
                needles=needles,
                question=fill(self.question, count=self.top),
                answer_prefix=fill(self.answer_prefix, count=self.top),
                target=target,
                answer=", ".join(target),
                rivals=runners_up[: int(ranks[:size].max()) - self.top],
                scorer="listed",
                details={"words": size},
            )

        return Growing(at_size, fewest=len(_ranks(fewest_dots)), most=len(ranks))

    def solve(self, text: str) -> Solution:
        frame = self._frame
        coded = between(frame, text)
        counts = Counter(coded.replace(f"{_DOTS} ", "").split(" "))
        del counts[_DOTS]
        for word in counts:
            if len(word) != _LETTERS or not word.isalpha():
                raise Unsolvable(f"{word!r} is not a coded word")
        words = most_frequent(counts, self.top, frame)
        starts = [len(frame[0]) + coded.index(word) for word in words]
        return Solution(words, [(start, start + _LETTERS) for start in starts], ordered=False)
