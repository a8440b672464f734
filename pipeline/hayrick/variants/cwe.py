"""RULER's common words extraction: name the words that a numbered list repeats most."""

from collections import Counter
from functools import cache, lru_cache
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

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
    adjectives,
    between,
    fill,
    fill_around,
    mark_first,
    most_frequent,
    nouns,
    pools,
    verbs,
)

_SHORT_BELOW = 4096
_EXAMPLE = """\
An example comes first.

1. pebble 2. violin 3. meadow 4. pebble 5. kettle 6. violin 7. saddle 8. pebble 9. violin 10. walnut
Question: What are the 2 most common words in the above list?
Answer: 1. pebble 2. violin

"""


class CommonWords(Variant):
    """When the word lists run out, hyphenated compounds follow.

    A common word is part of no other word, so even a substring rule cannot mistake it. A row's `needles`
    are the first use of each gold word.
    """

    name = "cwe"
    summary = "Name the words that a long numbered list repeats most often."
    scorers = ("listed",)
    origin = origins.RULER
    has_depth = False

    common: int = Field(10, ge=1, le=100)
    """How many words are common, and asked for."""
    repeats: tuple[int, int] = (30, 3)
    """How often a common word stands in the list, and how often any other."""
    short_repeats: tuple[int, int] = (6, 1)
    """The same, at lengths below 4096."""
    example: str = _EXAMPLE
    """A worked example, which stands before the prompt. It may be empty."""
    question: Annotated[Line, template("count")] = "What are the {count} most common words in the above list?"
    prompt: Prompt = (
        "A numbered list of words follows. A few of them come up far more often than the rest: keep track "
        "of which.\n\n{context}\nQuestion: {question}"
    )
    answer_prefix: Annotated[str, template(optional=["count"])] = (
        "Answer: The top {count} words that appear most often in the list are:"
    )

    @model_validator(mode="after")
    def _check_repeats(self) -> Self:
        for name in ("repeats", "short_repeats"):
            often, seldom = getattr(self, name)
            if not 1 <= seldom < often <= 10_000:
                raise ValueError(f"`{name}` must be two counts from 1 to 10000, the larger one first")
        return self

    @property
    def uses_word_lists(self) -> bool:
        return True

    @property
    def purpose(self) -> str:
        return f"Name the {self.common} most common words of a list"

    @property
    def default_reserve(self) -> int:
        return 200 + 16 * self.common  # Room for a list in bold, with counts.

    @property
    def _frame(self) -> tuple[str, str]:
        head, tail = fill_around(self.prompt, "context", question=fill(self.question, count=self.common))
        return self.example + head, tail

    @property
    def shortcut(self) -> str:
        return (
            "With the default counts, counting in the last 2,000 characters alone scores 0.87 at 4k. "
            "Counting in the last twentieth scores 0.27 at 32k and 0.18 at 128k."
        )

    def draft(self, cell: Cell) -> Growing:
        often, seldom = self.short_repeats if cell.length < _SHORT_BELOW else self.repeats
        frequent = self.common * often
        room = pools.pool_size(cell.length)
        pool = word_pool(room)
        labels = pools.counting_from(1, 2 * room + frequent + seldom)
        usable, unmistakable = usable_ids("\n".join([*self._frame, self.answer_prefix]))
        gold = unmistakable[cell.rng().sample(range(len(unmistakable)), self.common)]
        plain = usable[~np.isin(usable, gold)]
        others = np.concatenate(
            [
                plain[cell.haystack_rng("words").permutation(len(plain))],
                np.arange(len(plain_words()), pool.size),
            ]
        )
        target = [pool.render(number) for number in gold.tolist()]
        orders = cell.haystack_orders("order")

        def at_size(size: int, _locate: Locate) -> Draft:
            words = np.concatenate([gold.repeat(often), others[: size // seldom + 1].repeat(seldom)[:size]])
            words = words[orders.of(len(words))]
            needles, rest = mark_first(
                words, gold.tolist(), lambda place: f"{place + 1}. {pool.render(int(words[place]))}"
            )
            columns = {"label": (labels, rest), "word": (pool, words[rest])}
            return Draft(
                frame=self._frame,
                haystack=Items("{label}. {word}", len(rest), columns, separator=" "),
                needles=needles,
                question=fill(self.question, count=self.common),
                answer_prefix=fill(self.answer_prefix, count=self.common),
                target=target,
                answer=", ".join(target),
                scorer="listed",
                details={"words": len(words), "repeats": [often, seldom]},
            )

        return Growing(at_size, fewest=seldom, most=min(len(others) * seldom, labels.size - frequent))

    def solve(self, text: str) -> Solution:
        frame = self._frame
        listing = between(frame, text)
        parts = listing.split(" ")
        count = len(parts) // 2
        if parts[::2] != _labels(count.bit_length())[:count]:
            raise Unsolvable("the list is not one word after each of the numbers from 1")
        words = most_frequent(Counter(parts[1::2]), self.common, frame)
        spans = []
        for word in words:
            place = listing.index(word)
            start = listing.rfind(" ", 0, place - 1) + 1
            spans.append((len(frame[0]) + start, len(frame[0]) + place + len(word)))
        return Solution(words, spans, ordered=False)


@lru_cache(maxsize=2)
def _labels(bits: int) -> list[str]:
    return [f"{number}." for number in range(1, 2**bits)]


@cache
def plain_words() -> tuple[str, ...]:
    return tuple(sorted({*adjectives(), *nouns(), *verbs()}))


@cache
def _nested_words() -> tuple[str, ...]:
    """Those that are part of another, as "art" is of "party". They make compounds, and are never gold."""
    parts = {
        word[start : start + size]
        for word in plain_words()
        for size in range(1, len(word))
        for start in range(len(word) - size + 1)
    }
    return tuple(word for word in plain_words() if word in parts)


def word_pool(compounds: int) -> Pool:
    """The word lists, and after them as many compounds as a length needs."""
    plain = plain_words()
    parts = _nested_words()
    span = len(parts) ** 2

    def render(number: int) -> str:
        if number < len(plain):
            return plain[number]
        first, second = divmod(number * pools.STRIDE % span, len(parts))
        return f"{parts[first]}-{parts[second]}"

    return Pool("words and compounds", len(plain) + min(compounds, span), render, shared=True)


@lru_cache(maxsize=8)
def usable_ids(wording: str) -> tuple[Ints, Ints]:
    """The plain words that `wording` does not hold, and those of them that are part of no other word."""
    words = plain_words()
    nested = set(_nested_words())
    wording = wording.lower()
    usable = [number for number, word in enumerate(words) if word not in wording]
    unmistakable = [number for number in usable if words[number] not in nested]
    return np.array(usable, dtype=np.int64), np.array(unmistakable, dtype=np.int64)
