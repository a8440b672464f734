"""The passkey test: one number hidden in a filler that repeats."""

import re
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, model_validator

from hayrick.variants import (
    Cell,
    Draft,
    Growing,
    Items,
    Line,
    Needle,
    Prompt,
    Solution,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    ABSENT_ANSWER,
    ABSENT_INSTRUCTION,
    DIGITS,
    NO_DISTRACTORS,
    NOISE,
    Absence,
    AbsentInstruction,
    Share,
    any_of,
    fill,
    fill_around,
    find_all,
    read_question,
    refuse_leak,
    scattered,
    the_one,
)

# None is a synonym, such as "pass code", whose number would be a fair answer.
_OTHER_KEYS = (
    *("past key", "path key", "pack key", "page key", "park key", "part key", "pause key", "paste key"),
    *("bass key", "mass key", "class key", "brass key", "glass key", "pass fee", "pass kit", "pass day"),
)


class Passkey(Variant):
    name = "passkey"
    summary = "Report a pass key hidden among repeats of a few dull sentences."
    scorers = ("numbers", "absent")
    origin = origins.PASSKEY
    newest_revision = 2

    largest_value: int = Field(50_000, ge=1000, le=10**12)
    """Pass keys run from 1 to this."""
    key: Line = "pass key"
    """What the number is called."""
    distractors: int = Field(0, ge=0)
    """How many more numbers are hidden, each under one of `other_keys`."""
    absent: Share = 0
    """The share of rows with no needle; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of a row with no needle."""
    absent_instruction: AbsentInstruction = ABSENT_INSTRUCTION
    """Ends the prompt of every row, with a needle or not, if `absent` is above 0."""
    other_keys: tuple[Line, ...] = _OTHER_KEYS
    """What the numbers of distractors are called."""
    needle: Annotated[Line, template("key", "number")] = (
        "The {key} is {number}. Remember it. {number} is the {key}."
    )
    filler: Annotated[Line, template()] = NOISE
    question: Annotated[Line, template(optional=["key"])] = "What is the {key}?"
    prompt: Prompt = (
        "Most of the text below does not matter, but something important is hidden in it. "
        "Find it and keep it in mind: you will be asked about it.\n{context}\n{question}"
    )
    answer_prefix: Annotated[str, template(optional=["key"])] = "The {key} is"

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if len({key.casefold() for key in (self.key, *self.other_keys)}) <= len(self.other_keys):
            raise ValueError("`key` and `other_keys` must all differ")
        if self.distractors > len(self.other_keys):
            raise ValueError(
                f"{self.distractors} distractors need as many `other_keys`; there are {len(self.other_keys)}"
            )
        return self

    @property
    def purpose(self) -> str:
        return self._absence.describe("Report the pass key", self.distractors)

    @property
    def _absence(self) -> Absence:
        return Absence(self.absent, self.absent_answer, self.absent_instruction)

    @property
    def shortcut(self) -> str | None:
        return self._absence.shortcut(None if self.distractors else NO_DISTRACTORS)

    def draft(self, cell: Cell) -> Growing:
        rng = cell.rng()
        # A number that the wording holds would be given away.
        wording = (self.prompt, self.filler, self.needle, self.question, self.absent_instruction)
        taken = set(re.findall("[0-9]+", " ".join((*wording, self.key, *self.other_keys))))
        drawn = rng.sample(range(1, self.largest_value + 1), 1 + self.distractors + len(taken))
        gold, *rivals = [number for number in map(str, drawn) if number not in taken][: 1 + self.distractors]
        others = zip(rng.sample(self.other_keys, self.distractors), rivals, strict=True)
        needles = scattered([fill(self.needle, key=key, number=number) for key, number in others], cell)
        needles.append(Needle(fill(self.needle, key=self.key, number=gold), cell.depth, pinned=True))
        question = fill(self.question, key=self.key)
        draft = Draft(
            frame=fill_around(self.prompt, "context", question=question),
            haystack=Items(self.filler, 0),
            needles=needles,
            question=question,
            answer_prefix=fill(self.answer_prefix, key=self.key),
            target=[gold],
            answer=gold,
            rivals=rivals,
            details={"digits": [1, len(str(self.largest_value))], "shape": "number"},
            scorer="numbers",
            answer_form="<number>",
        )
        draft = self._absence.apply(draft, cell)
        return Growing(lambda size, _locate: replace(draft, haystack=Items(self.filler, size)))

    def solve(self, text: str) -> Solution:
        read_question(self.question, text, key=self.key)
        keys = re.compile(any_of([self.key, *self.other_keys]))
        facts = list(find_all(self.needle, text, key=keys, number=DIGITS))
        spans = [fact.span() for fact in facts]
        relevant = [fact for fact in facts if fact["key"] == self.key]
        if not relevant and self.absent:
            return Solution([self.absent_answer], spans)
        fact = the_one(relevant, f"the {self.key}")
        refuse_leak(fact["number"], text, [fact.span()])
        return Solution([fact["number"]], spans)
