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
    Guesses,
    Items,
    Line,
    Locate,
    Pool,
    Prompt,
    Shown,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    ANSWER_REQUEST,
    COUNTING_RULES,
    Ints,
    adjectives,
    between,
    counts_by_place,
    fill,
    fill_around,
    mark_first,
    most_frequent,
    nouns,
    pools,
    single_words,
)

_SHORT_BELOW = 4096
_FORM = "<word>, <word>, ..."
_ASKING = "answer end form line one reply this with word your"  # A reply may use these about its list.
_EXAMPLE_COMMON = 10


class CommonWords(Variant):
    """When the word lists run out, hyphenated compounds follow.

    A common word is part of no other word, so even a substring rule cannot mistake it. A row's `needles`
    are the first use of each gold word.
    """

    name = "cwe"
    summary = "Name the words that a long numbered list repeats most often."
    scorers = ("listed",)
    origin = origins.RULER
    newest_revision = 2
    has_depth = False
    partial_credit = COUNTING_RULES

    common: int = Field(10, ge=1, le=100)
    """How many words are common, and asked for."""
    repeats: tuple[int, int] = (30, 3)
    """How often a common word stands in the list, and how often any other."""
    short_repeats: tuple[int, int] = (6, 1)
    """The same, at lengths below 4096."""
    example: str | None = None
    """A worked example before the prompt; it may be empty. By default it is the same task in short, as in
    RULER, and a task with `answer_line` has none."""
    question: Annotated[Line, template("count")] = "What are the {count} most common words in the above list?"
    prompt: Prompt = (
        "A numbered list of words follows. A few of them come up far more often than the rest: keep track "
        "of which.\n{context}\nQuestion: {question}"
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
        return (self.example or "") + head, tail

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        return counts_by_place(row, self.common)

    def draft(self, cell: Cell) -> Growing:
        often, seldom = self.short_repeats if cell.length < _SHORT_BELOW else self.repeats
        frequent = self.common * often
        room = pools.pool_size(cell.length)
        pool = word_pool(room)
        labels = pools.counting_from(1, 2 * room + frequent + seldom)
        request = ANSWER_REQUEST if cell.answer_line else ""
        usable, unmistakable = usable_ids("\n".join([*self._frame, self.answer_prefix, _ASKING, request]))
        gold = unmistakable[cell.rng().sample(range(len(unmistakable)), self.common)]
        plain = usable[~np.isin(usable, gold)]
        shuffled = plain[cell.haystack_rng("words").permutation(len(plain))]
        compounds = np.arange(len(single_words()), pool.size)
        others = np.concatenate([shuffled, compounds])
        target = [pool.render(number) for number in gold.tolist()]
        orders = cell.haystack_orders("order")
        head, tail = self._frame
        if self.example is None and not cell.answer_line:
            head = self._worked_example(cell, plain) + head

        def at_size(size: int, _locate: Locate) -> Draft:
            words = np.concatenate([gold.repeat(often), others[: size // seldom + 1].repeat(seldom)[:size]])
            words = words[orders.of(len(words))]
            needles, rest = mark_first(
                words, gold.tolist(), lambda place: f"{place + 1}. {pool.render(int(words[place]))}"
            )
            columns = {"label": (labels, rest), "word": (pool, words[rest])}
            return Draft(
                frame=(head, tail),
                haystack=Items("{label}. {word}", len(rest), columns, separator=" "),
                needles=needles,
                question=fill(self.question, count=self.common),
                answer_prefix=fill(self.answer_prefix, count=self.common),
                target=target,
                answer=", ".join(target),
                scorer="listed",
                details={"words": len(words), "repeats": [often, seldom]},
                answer_form=_FORM,
            )

        return Growing(at_size, fewest=seldom, most=min(len(others) * seldom, labels.size - frequent))

    def _worked_example(self, cell: Cell, usable: Ints) -> str:
        """A short list of other words, and its answer."""
        rng = cell.rng("example")
        rare, often, seldom = (10, 3, 1) if cell.length < _SHORT_BELOW else (30, 10, 3)
        count = min(self.common, _EXAMPLE_COMMON)
        words = [single_words()[usable[place]] for place in rng.sample(range(len(usable)), count + rare)]
        listing = _numbered(rng.shuffled(words[:count] * often + words[count:] * seldom))
        prompt = fill(self.prompt, context=listing, question=fill(self.question, count=count))
        return f"{prompt}\n{fill(self.answer_prefix, count=count)} {_numbered(words[:count])}\n\n"

    def solve(self, text: str) -> Solution:
        head, tail = self._frame
        # A worked example may stand first, and has the same opening.
        start = text.rfind(head + "1. ") if head else max(text.rfind("\n1. ") + 1, 0)
        frame = (text[: max(start, 0)] + head, tail)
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


def _numbered(words: list[str]) -> str:
    return " ".join(f"{place}. {word}" for place, word in enumerate(words, start=1))


@lru_cache(maxsize=2)
def _labels(bits: int) -> list[str]:
    return [f"{number}." for number in range(1, 2**bits)]


@cache
def _nested_words() -> tuple[str, ...]:
    """Those that are part of another, as "art" is of "party". They make compounds, and are never gold."""
    parts = {
        word[start : start + size]
        for word in single_words()
        for size in range(1, len(word))
        for start in range(len(word) - size + 1)
    }
    return tuple(word for word in single_words() if word in parts)


def word_pool(compounds: int) -> Pool:
    """The word lists, and after them as many compounds as a length needs."""
    plain = single_words()
    # Only these are safe to pair.
    parts = sorted({*adjectives(), *nouns()}.intersection(_nested_words()))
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
    words = single_words()
    nested = set(_nested_words())
    wording = wording.lower()
    usable = [number for number, word in enumerate(words) if word not in wording]
    unmistakable = [number for number in usable if words[number] not in nested]
    return np.array(usable, dtype=np.int64), np.array(unmistakable, dtype=np.int64)
