"""Counting-Stars: many counts spread evenly through prose, all of which are asked for."""

import json
import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from hayrick.variants import (
    Cell,
    Draft,
    Line,
    Needle,
    Prompt,
    Prose,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    DIGITS,
    NO_DISTRACTORS,
    Rng,
    check_placeholders,
    fill,
    fill_around,
    find_all,
    longest_literal,
    places_of,
    read_question,
)

_SMALLEST_COUNT = 3
_ENDS_IN_A_NUMBER = re.compile(r"[0-9]\s*\Z")
_ENDING = "Do not add them up.{form_request}"
_TEXTS = {
    "search": {
        "needle": "The little penguin counted {count} {star}.",
        "question": "List how many {star} the little penguin counted each time. " + _ENDING,
    },
    "reasoning": {
        "needle": "The little penguin counted {wrong} {star}, correction: {count} {star}.",
        "question": "List the correct number of {star} for each of the little penguin's counts. " + _ENDING,
    },
}


class CountingStars(Variant):
    """With the original's range, 32 blind guesses find about a quarter of the counts; raise `largest_count`
    to lower that floor. In a reply every comma parts two counts, so `1,204` is not 1204.
    """

    name = "counting_stars"
    summary = "List every count of stars that a little penguin makes in the course of a text."
    scorers = ("counts",)
    has_depth = False
    origin = origins.COUNTING_STARS
    newest_revision = 2

    form: Literal["search", "reasoning"] = "search"
    """In the reasoning form, each needle states a count that is off by one and then corrects it."""
    needles: int = Field(32, ge=1, le=500)
    """How many counts there are."""
    largest_count: int = Field(127, ge=_SMALLEST_COUNT, le=10**9)
    """Counts run from 3 to this."""
    star: Line = "★"
    """What is counted."""
    label: Line = "little_penguin"
    """The key of the answer's JSON object."""
    needle: Line
    """Holds {count} and {star}; in the reasoning form, {wrong} too."""
    question: Annotated[Line, template(optional=["star", "label", "form_request"])]
    form_request: Annotated[str, template(optional=["label"])] = (
        ' Reply only with JSON, as {"{label}": [x, x, x, ...]}.'
    )
    """Left out in a task with `answer_line`."""
    prompt: Prompt = "{context}\n\n{question}"
    answer_prefix: str = "Answer:"

    @model_validator(mode="before")
    @classmethod
    def _texts_of_form(cls, values: object) -> object:
        if not isinstance(values, dict):
            return values
        return _TEXTS.get(str(values.get("form")), _TEXTS["search"]) | values

    @model_validator(mode="after")
    def _check_needles(self) -> Self:
        counts = ["count", "wrong"] if self.form == "reasoning" else ["count"]
        check_placeholders("needle", self.needle, [*counts, "star"])
        needed = _SMALLEST_COUNT - 1 + self.needles * len(counts)
        if self.largest_count < needed:
            raise ValueError(f"{self.needles} needles need a `largest_count` of {needed} or more")
        return self

    @property
    def purpose(self) -> str:
        if self.form == "reasoning":
            return f"List {self.needles} counts, each as corrected"
        return f"List {self.needles} counts"

    @property
    def default_reserve(self) -> int:
        return 100 + self.needles * (len(str(self.largest_count)) + 3)

    @property
    def shortcut(self) -> str | None:
        if self.form == "search":
            return NO_DISTRACTORS
        return "The right count always comes last, so taking each hidden sentence's last number is enough."

    def draft(self, cell: Cell) -> Draft:
        counts, wrong = self._draw(cell.rng())
        form_request = cell.unless_answer_line(fill(self.form_request, label=self.label))
        question = fill(self.question, star=self.star, label=self.label, form_request=form_request)
        return Draft(
            frame=fill_around(self.prompt, "context", question=question),
            haystack=Prose(terms=[longest_literal(self.needle), self.star]),
            needles=[
                Needle(fill(self.needle, count=count, wrong=slip, star=self.star), 100 * place / self.needles)
                for place, (count, slip) in enumerate(zip(counts, wrong or counts, strict=True), start=1)
            ],
            question=question,
            answer_prefix=self.answer_prefix,
            target=[str(count) for count in counts],
            answer=json.dumps(counts if cell.answer_line else {self.label: counts}, ensure_ascii=False),
            rivals=[str(slip) for slip in wrong],
            scorer="counts",
            answer_form="[<count>, <count>, ...]",
        )

    def _draw(self, rng: Rng) -> tuple[list[int], list[int]]:
        """The counts, and in the reasoning form the wrong one of each."""
        if self.form == "search":
            return rng.sample(range(_SMALLEST_COUNT, self.largest_count + 1), self.needles), []
        # Pairs of neighbours that do not overlap, so that no wrong count is another needle's right one.
        lows = rng.sample(range(_SMALLEST_COUNT, self.largest_count, 2), self.needles)
        pairs = [rng.shuffled([low, low + 1]) for low in lows]
        return [count for count, _ in pairs], [slip for _, slip in pairs]

    def solve(self, text: str) -> Solution:
        question = read_question(self.question, text, star=self.star, label=self.label, form_request="")[0]
        facts = list(find_all(self.needle, text, count=DIGITS, wrong=DIGITS, star=self.star))
        if len(facts) != self.needles:
            raise Unsolvable(f"there are {len(facts)} counts, not {self.needles}")
        stated = [number for fact in facts for number in fact.groupdict().values()]
        if len(set(stated)) < len(stated):
            raise Unsolvable("a count is stated twice")
        spans = [fact.span() for fact in facts]
        # Small numbers are common in prose, and tell nothing unless they count stars.
        for place in places_of(self.star, text):
            before = text[max(place - 16, 0) : place]
            if not _ENDS_IN_A_NUMBER.search(before) or any(low <= place < high for low, high in spans):
                continue
            if not any(before[-3:] + self.star in wording for wording in (question, self.prompt)):
                raise Unsolvable(f"stars are counted outside a needle: …{before + self.star!r}")
        return Solution([fact["count"] for fact in facts], spans)
