"""RULER's frequent words extraction: name the top words of a text whose frequencies follow Zipf's law."""

from collections import Counter
from functools import cache, lru_cache
from math import isqrt
from string import ascii_lowercase
from typing import Annotated

import numpy as np
from pydantic import Field

from hayrick.variants import (
    Candidate,
    Cell,
    Draft,
    Frame,
    Growing,
    Guesses,
    Items,
    Line,
    Locate,
    Pool,
    Shown,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    COUNTING_RULES,
    Ints,
    between,
    counts_by_place,
    fill,
    fill_around,
    is_harmless,
    mark_first,
    most_frequent,
    pools,
)

_DOTS = "..."
_LETTERS = 6
_RIVALS = 20


@cache
def _words() -> Pool:
    codes = pools.letters(ascii_lowercase, _LETTERS, 2**14)
    return pools.listed([_DOTS, *filter(is_harmless, map(codes.render, range(codes.size)))])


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
    newest_revision = 2
    has_depth = False
    partial_credit = COUNTING_RULES

    top: int = Field(3, ge=1, le=20)
    """How many of the most frequent words are asked for."""
    question: Annotated[Line, template("count")] = (
        "What are the {count} most frequent words in the above coded text?"
    )
    prompt: Annotated[Frame, template("context", "question", optional=["count", "form_request"])] = (
        "Keep count of how often each coded word comes up in the coded text below, and find the {count} most "
        "frequent. {context}\nQuestion: {form_request}Ignore the dots '...'. {question}"
    )
    form_request: str = "Give no explanation. "
    """Left out in a task with `answer_line`."""
    answer_prefix: Annotated[str, template(optional=["count"])] = (
        "Answer: According to the coded text above, the {count} most frequent words are:"
    )

    @property
    def purpose(self) -> str:
        return f"Name the {self.top} most frequent coded words of a text"

    def _frame(self, form_request: str) -> tuple[str, str]:
        question = fill(self.question, count=self.top)
        return fill_around(
            self.prompt, "context", question=question, count=self.top, form_request=form_request
        )

    @property
    def shortcut(self) -> str:
        return "Any part of the text has much the same frequencies, so the rest need not be read."

    def candidates(self, row: Shown) -> list[Candidate]:
        return []  # Its needles are only the gold's first uses.

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        return counts_by_place(row, self.top)

    def draft(self, cell: Cell) -> Growing:
        pool = _words()
        frame = self._frame(cell.unless_answer_line(self.form_request))
        # With this many dots or more, the last word asked for is always ahead of the next.
        last = (self.top + 1) ** 2
        following = (self.top + 2) ** 2
        fewest_dots = last * following // (following - last) + 1
        ranks = _ranks(max(cell.length, fewest_dots))
        codes = pools.distinct_ids(cell.rng(), pool, int(ranks.max()), [0])
        by_rank = np.concatenate([[0], codes])
        gold = codes[: self.top].tolist()
        target = [pool.render(number) for number in gold]
        runners_up = [pool.render(number) for number in codes[self.top :][:_RIVALS].tolist()]
        orders = cell.haystack_orders("order")

        def at_size(size: int, _locate: Locate) -> Draft:
            words = by_rank[ranks[orders.of(size)]]
            needles, rest = mark_first(words, gold, lambda place: pool.render(int(words[place])))
            return Draft(
                frame=frame,
                haystack=Items("{word}", len(rest), {"word": (pool, words[rest])}, separator=" "),
                needles=needles,
                question=fill(self.question, count=self.top),
                answer_prefix=fill(self.answer_prefix, count=self.top),
                target=target,
                answer=", ".join(target),
                rivals=runners_up[: int(ranks[:size].max()) - self.top],
                scorer="listed",
                details={"words": size},
                answer_form="<word>, <word>, ...",
            )

        return Growing(at_size, fewest=len(_ranks(fewest_dots)), most=len(ranks))

    def solve(self, text: str) -> Solution:
        frame = self._frame(self.form_request if self.form_request in text else "")
        coded = between(frame, text)
        counts = Counter(coded.replace(f"{_DOTS} ", "").split(" "))
        del counts[_DOTS]
        for word in counts:
            if len(word) != _LETTERS or not word.isalpha():
                raise Unsolvable(f"{word!r} is not a coded word")
        words = most_frequent(counts, self.top, frame)
        starts = [len(frame[0]) + coded.index(word) for word in words]
        return Solution(words, [(start, start + _LETTERS) for start in starts], ordered=False)
