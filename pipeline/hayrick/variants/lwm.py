"""The Large World Model's test: several cities have numbers, and some are asked for."""

import re
from typing import Annotated, Self

from pydantic import Field, model_validator

from hayrick.variants import (
    Cell,
    Draft,
    Line,
    Needle,
    PromptWithRequest,
    Prose,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    ABSENT_ANSWER,
    ABSENT_INSTRUCTION,
    CITIES,
    DIGITS,
    NO_DISTRACTORS,
    Absence,
    AbsentInstruction,
    Names,
    Rng,
    Share,
    any_of,
    depths_of,
    draw_numbers,
    fill,
    fill_around,
    find_all,
    known_or_new,
    longest_literal,
    read_question,
    refuse_leak,
    the_one,
)


class Lwm(Variant):
    """Depth places the first city of the question.

    Each number must be given for its own city. A row with no needle lacks all the asked cities, and keeps
    the others.
    """

    name = "lwm"
    summary = "Several cities have magic numbers hidden in prose; report those of the cities asked for."
    scorers = ("numbers", "absent")
    origin = origins.LWM
    newest_revision = 2

    needles: int = Field(4, ge=1, le=500)
    """How many cities have a number."""
    retrieve: int = Field(ge=1)
    """How many of them are asked for; by default, all."""
    cities: Names = CITIES
    """The keys. A repeat counts once."""
    digits: int = Field(7, ge=3, le=18)
    """How many digits a number has."""
    distractors: int = Field(0, ge=0, le=500)
    """How many more cities have a number that is not asked for."""
    absent: Share = 0
    """The share of rows with no needle; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of a row with no needle."""
    absent_instruction: AbsentInstruction = ABSENT_INSTRUCTION
    """Ends the prompt of every row, with a needle or not, if `absent` is above 0."""
    needle: Annotated[Line, template("city", "number")] = "The special magic {city} number is: {number}."
    question: Annotated[Line, template("city")] = "What is the special magic number for {city}?"
    """Asked when `retrieve` is 1."""
    plural_question: Annotated[Line, template("cities")] = "What are the special magic numbers for {cities}?"
    comma: str = Field(", ", min_length=1)
    """Stands between the cities of a question."""
    last_comma: str = Field(", and ", min_length=1)
    """Stands before its last city."""
    prompt: PromptWithRequest = (
        "Read the document, then answer the question after it. Use nothing but the document{form_request}."
        "\n\n<context>\n{context}\n</context>\n\n{question}"
    )
    form_request: str = ", and be brief"
    """Left out in a task with `answer_line`."""
    answer_prefix: str = "Answer:"

    @model_validator(mode="before")
    @classmethod
    def _ask_for_all(cls, values: object) -> object:
        return {"retrieve": values.get("needles", 4)} | values if isinstance(values, dict) else values

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        if self.retrieve > self.needles:
            raise ValueError(f"cannot retrieve {self.retrieve} of {self.needles} needles")
        if self.needles + self.distractors > len(self.cities):
            raise ValueError(
                f"needles and distractors need {self.needles + self.distractors} different cities; "
                f"there are {len(self.cities)}"
            )
        if self.needles + self.distractors > 9 * 10 ** (self.digits - 1):
            raise ValueError(f"there are too few numbers of {self.digits} digits for so many needles")
        return self

    @property
    def purpose(self) -> str:
        hidden = self.needles + self.distractors
        return self._absence.describe(f"Report {self.retrieve} of {hidden} hidden numbers")

    @property
    def _absence(self) -> Absence:
        return Absence(self.absent, self.absent_answer, self.absent_instruction)

    @property
    def shortcut(self) -> str | None:
        alone = self.retrieve == self.needles + self.distractors
        return self._absence.shortcut(NO_DISTRACTORS if alone else None)

    def draft(self, cell: Cell) -> Draft:
        rng = cell.rng()
        facts = self._draw_facts(rng, cell)
        depths = depths_of(cell, len(facts), group=self.retrieve)
        needles = [
            Needle(
                fill(self.needle, city=city, number=number),
                depth=depths[place],
                asked=place < self.retrieve,
                pinned=place == 0,
            )
            for place, (city, number) in enumerate(facts.items())
        ]
        asked = list(facts)[: self.retrieve]
        unasked = {city: number for city, number in facts.items() if city not in asked}
        question = self._question_about(asked)
        details: dict[str, object] = {"keys": asked, "numbers": facts}
        if self._absence.lacks_needle(cell):
            details = {"missing": asked, "numbers": unasked, "digits": [self.digits] * 2}
        form_request = cell.unless_answer_line(self.form_request)
        draft = Draft(
            frame=fill_around(self.prompt, "context", question=question, form_request=form_request),
            haystack=Prose(terms=[longest_literal(self.needle)], numbers=list(facts.values())),
            needles=needles,
            question=question,
            answer_prefix=self.answer_prefix,
            target=[facts[city] for city in asked],
            answer=", ".join(f"{city}: {facts[city]}" for city in asked),
            rivals=list(unasked.values()),
            scorer="numbers",
            details=details,
            answer_form="<city>: <number>, <city>: <number>, ..." if self.retrieve > 1 else "<number>",
        )
        return self._absence.apply(draft, cell)

    def _draw_facts(self, rng: Rng, cell: Cell) -> dict[str, str]:
        """The number of each city, those that are asked for first."""
        cities = rng.sample(self.cities, self.needles)
        numbers = draw_numbers(rng, self.digits, self.needles)
        if self.distractors:
            extra = cell.rng("distractors")
            cities += extra.sample([city for city in self.cities if city not in cities], self.distractors)
            spare = draw_numbers(extra, self.digits, len(cities))
            numbers += [number for number in spare if number not in numbers][: self.distractors]
        return dict(zip(cities, numbers, strict=True))

    def _question_about(self, cities: list[str]) -> str:
        if len(cities) == 1:
            return fill(self.question, city=cities[0])
        return fill(self.plural_question, cities=self.comma.join(cities[:-1]) + self.last_comma + cities[-1])

    def solve(self, text: str) -> Solution:
        asked = self._read_asked(text)
        facts = list(find_all(self.needle, text, city=known_or_new(self.cities, self.needle), number=DIGITS))
        if len({fact["city"] for fact in facts}) < len(facts):
            raise Unsolvable("a city has two needles")
        spans = [fact.span() for fact in facts]
        if self.absent and not any(fact["city"] in asked for fact in facts):
            return Solution([self.absent_answer], spans)
        answers = [
            the_one((f for f in facts if f["city"] == name), f"the needle of {name}") for name in asked
        ]
        for fact in answers:
            refuse_leak(fact["number"], text, [fact.span()])
        return Solution([fact["number"] for fact in answers], spans)

    def _read_asked(self, text: str) -> list[str]:
        """The cities that the question names."""
        city = any_of(self.cities)
        if self.retrieve == 1:
            return [read_question(self.question, text, city=re.compile(city))["city"]]
        listing = re.compile(f"(?:{city})(?:(?:{any_of([self.comma, self.last_comma])})(?:{city}))+")
        longest = sum(len(name + self.comma + self.last_comma) for name in self.cities)
        question = read_question(self.plural_question, text, longest, cities=listing)
        return re.findall(city, question["cities"])
