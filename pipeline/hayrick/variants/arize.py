"""Arize's test: a city's magic number hidden in prose, to report or to compute with."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from hayrick.variants import (
    Candidate,
    Cell,
    Draft,
    Frame,
    Line,
    Needle,
    Prose,
    Shown,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    ABSENT_ANSWER,
    CITIES,
    DIGITS,
    NO_DISTRACTORS,
    Absence,
    Names,
    Rng,
    Share,
    check_placeholders,
    draw_numbers,
    fill,
    fill_around,
    find_all,
    known_or_new,
    longest_literal,
    nouns,
    offered,
    pattern_of,
    read_needles,
    read_question,
    refuse_leak,
    scattered,
    the_one,
)

_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

# The worked examples use values that no row has, so they never give an answer away.
_DATE_NEEDLE = "The {city} magic_month is: {a} and the magic_day is:{b}."
_DATE_QUESTION = (
    "What is the magic date of {city}? "
    "Write the name of the month, a colon, and the magic_day in two digits. "
)
_PURPOSES = {
    "number": "Report a city's number",
    "date": "Turn a month's number and a day into a date",
    "date_mod": "Write a date whose month follows from a long number's remainder by 12",
    "date_cut": "Write a date whose month follows from a long number's last digit",
    "money": "Round two revenues, and give one as a percentage of the other",
    "join": "Join two numbers with a word from the question",
}
_TEXTS = {
    "number": {
        "needle": "The special magic {city} number is: {number}.",
        "question": "What is the special magic {city} number?",
    },
    "date": {
        "needle": _DATE_NEEDLE,
        "question": _DATE_QUESTION
        + "The magic_month is the number of the month: magic_month 4 and magic_day 30 would give April:30.",
    },
    "date_mod": {
        "needle": _DATE_NEEDLE,
        "question": _DATE_QUESTION + "The number of the month is the magic_month modulo 12, plus 1: "
        "magic_month 27 and magic_day 30 would give April:30.",
    },
    "date_cut": {
        "needle": _DATE_NEEDLE,
        "question": _DATE_QUESTION + "The number of the month is the last digit of the magic_month, plus 1: "
        "magic_month 53 and magic_day 30 would give April:30.",
    },
    "money": {
        "needle": "The revenue of {city} is the following for these years 2018_revenue is {a} "
        "and 2019_revenue is {b}.",
        "question": "What is the revenue summary of {city}? Join three parts with underscores: the 2018 and "
        "the 2019 revenue in millions, rounded to two decimals, and the 2019 revenue as a percentage of the "
        "2018 revenue, rounded to a whole number. "
        "Revenues of 404000 and 507000 would give $0.40m_$0.51m_125%.",
    },
    "join": {
        "needle": "The {city} magic number is: {a} and the secret number is:{b}.",
        "question": "What do you get by joining the magic number and the secret number of {city} "
        "with {joiner} between them? "
        "Magic number 12 and secret number 34 would give 12{joiner}34.",
    },
}
_JOINER = re.compile("_[a-z]+_")
_FORMS = {"money": "$<2018>m_$<2019>m_<percentage>%", "joined": "<joined numbers>", "date": "<month>:<day>"}
_SHAPES = {"money": "money", "join": "joined", "date": "date", "date_mod": "date", "date_cut": "date"}


class Arize(Variant):
    """The computing forms have gold such as `March:07`, `$4.04m_$5.07m_125%` and `4120967_otter_7731045`.
    Their `rivals` are the answers that the distractors would give.
    """

    name = "arize"
    summary = "Report a city's magic number hidden in prose, compute with it, or say that it is absent."
    scorers = ("numbers", "items", "absent")
    origin = origins.ARIZE
    newest_revision = 3

    form: Literal["number", "date", "date_mod", "date_cut", "money", "join"] = "number"
    """number reports the value; date, date_mod, date_cut, money and join compute with two values."""
    cities: Names = CITIES
    """The keys. A repeat counts once."""
    digits: int = Field(7, ge=3, le=18)
    """How many digits a number has."""
    distractors: int = Field(0, ge=0, le=500)
    """How many more needles have the same wording, but another city."""
    absent: Share = 0
    """The share of rows with no needle; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of a row with no needle."""
    needle: Line
    """Holds {city} and {number}; in the computing forms, {city}, {a} and {b}."""
    question: Line
    """Holds {city}; in the join form, {joiner} too."""
    prompt: Annotated[Frame, template("context", "question", optional=["absent_answer"])] = (
        "Answer the question from the context below."
        "\n\n#CONTEXT\n{context}\n#ENDCONTEXT\n\n#QUESTION\n{question} Use nothing but the context. "
        "If the answer is not there, reply {absent_answer}."
    )
    answer_prefix: str = "Answer:"
    months: tuple[Line, ...] = Field(_MONTHS, min_length=12, max_length=12)
    """The names of the months, for the date forms."""

    @model_validator(mode="before")
    @classmethod
    def _texts_of_form(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        return _TEXTS.get(str(values.get("form")), _TEXTS["number"]) | values

    @model_validator(mode="after")
    def _check_texts(self) -> Self:
        check_placeholders("needle", self.needle, ["city", *self._values])
        check_placeholders("question", self.question, ["city", "joiner"] if self.form == "join" else ["city"])
        if 1 + self.distractors > len(self.cities):
            raise ValueError(
                f"the needle and distractors need {1 + self.distractors} different cities; "
                f"there are {len(self.cities)}"
            )
        return self

    @property
    def _values(self) -> list[str]:
        return ["number"] if self.form == "number" else ["a", "b"]

    @property
    def uses_word_lists(self) -> bool:
        return self.form == "join"

    @property
    def purpose(self) -> str:
        return self._absence.describe(_PURPOSES[self.form])

    @property
    def default_reserve(self) -> int:
        return 200 if self.form == "number" else 400

    @property
    def _absence(self) -> Absence:
        return Absence(self.absent, self.absent_answer)

    @property
    def shortcut(self) -> str | None:
        return self._absence.shortcut(None if self.distractors else NO_DISTRACTORS)

    def candidates(self, row: Shown) -> list[Candidate]:
        facts = read_needles(row, pattern_of(self.needle, **dict.fromkeys(self._values, DIGITS)))
        joiner = "".join(_JOINER.findall(row.question)[:1])
        return offered(facts, lambda fact: [self._work_out(fact, joiner)]) if self.distractors else []

    def draft(self, cell: Cell) -> Draft:
        rng = cell.rng()
        city = rng.choice(self.cities)
        values, joiner, gold = self._draw(rng)
        question = fill(self.question, city=city, joiner=joiner)
        distractors, rivals = self._distractors(cell, city, joiner, gold)
        plain = self.form == "number"
        details: dict[str, object] = {"digits": [self.digits] * 2} if plain else {"shape": _SHAPES[self.form]}
        numbers = [each for each in (gold, *rivals) if each.isdigit()]
        lacks_needle = self._absence.lacks_needle(cell)
        if not lacks_needle:
            rivals.append(self.absent_answer)  # The prompt offers it in every row.
            details |= values
        draft = Draft(
            frame=fill_around(self.prompt, "context", question=question, absent_answer=self.absent_answer),
            haystack=Prose(terms=[longest_literal(self.needle)], numbers=numbers),
            needles=[Needle(fill(self.needle, city=city, **values), cell.depth, pinned=True), *distractors],
            question=question,
            answer_prefix=self.answer_prefix,
            target=[gold],
            answer=gold,
            aliases=[[gold.replace(":", ": ")]] if ":" in gold else (),
            rivals=rivals,
            scorer="numbers" if plain else "items",
            details={"city": city, **details},
            answer_form="<number>" if plain else _FORMS[_SHAPES[self.form]],
        )
        return self._absence.withhold(draft, cell) if lacks_needle else draft

    def _distractors(self, cell: Cell, city: str, joiner: str, gold: str) -> tuple[list[Needle], list[str]]:
        """Other cities' needles, and the answers that they would give."""
        rng = cell.rng("distractors")
        texts = []
        rivals = []
        for other in rng.sample([name for name in self.cities if name != city], self.distractors):
            rival = gold
            while rival == gold:
                values, _, rival = self._draw(rng, joiner)
            texts.append(fill(self.needle, city=other, **values))
            rivals.append(rival)
        return scattered(texts, cell), list(dict.fromkeys(rivals))

    def _draw(self, rng: Rng, joiner: str = "") -> tuple[dict[str, str], str, str]:
        """The needle's values, the joiner and the gold."""
        a, b = draw_numbers(rng, self.digits, 2)
        if self.form == "number":
            return {"number": a}, "", a
        if self.form == "join":
            joiner = joiner or f"_{rng.choice(nouns())}_"
            return {"a": a, "b": b}, joiner, f"{a}{joiner}{b}"
        if self.form == "money":
            a, b, gold = _draw_money(rng)
        else:
            a, b, gold = _draw_date(rng, self.form, int(a), self.months)
        return {"a": a, "b": b}, "", gold

    def solve(self, text: str) -> Solution:
        city = known_or_new(self.cities, self.question)
        question = read_question(self.question, text, city=city, joiner=_JOINER)
        slots = {"city": known_or_new(self.cities, self.needle)} | dict.fromkeys(self._values, DIGITS)
        facts = list(find_all(self.needle, text, **slots))
        spans = [fact.span() for fact in facts]
        relevant = [fact for fact in facts if fact["city"] == question["city"]]
        if not relevant and self.absent:
            return Solution([self.absent_answer], spans)
        fact = the_one(relevant, f"the needle of {question['city']}")
        answer = self._work_out(fact, question.groupdict().get("joiner", ""))
        refuse_leak(answer, text, [fact.span()])
        return Solution([answer], spans)

    def _work_out(self, fact: re.Match[str], joiner: str) -> str:
        if self.form == "number":
            return fact["number"]
        if self.form == "join":
            return fact["a"] + joiner + fact["b"]
        a = int(fact["a"])
        b = int(fact["b"])
        if self.form == "money" and a:
            millions = [f"${float(round(Fraction(amount, 10**6), 2)):.2f}m" for amount in (a, b)]
            return "_".join([*millions, f"{round(Fraction(100 * b, a))}%"])
        month = {"date": a, "date_mod": a % 12 + 1, "date_cut": int(fact["a"][-1]) + 1}.get(self.form, 0)
        if not 1 <= month <= 12:
            raise Unsolvable(f"nothing can be computed from {a} and {b}")
        return f"{self.months[month - 1]}:{b:02}"


def _draw_date(rng: Rng, form: str, number: int, months: Sequence[str]) -> tuple[str, str, str]:
    """The magic month, which is near `number` unless the form is plain, the day, and the date."""
    period = 10 if form == "date_cut" else 12
    month = rng.below(period)
    day = rng.between(1, 28)
    value = month + 1 if form == "date" else number - number % period + month
    if form != "date" and len(str(value)) != len(str(number)):
        value += period if value < number else -period
    return str(value), str(day), f"{months[month]}:{str(day).zfill(2)}"


def _draw_money(rng: Rng) -> tuple[str, str, str]:
    """Two revenues and their summary, drawn from the answer backwards."""
    for _ in range(1000):
        hundredths = rng.between(101, 999), rng.between(101, 999)
        a, b = (amount * 10_000 + rng.between(-4_900, 4_900) for amount in hundredths)
        percent = (200 * b + a) // (2 * a)
        # Working from the rounded millions must give the same percentage, with no tie to break.
        if all(abs(200 * y - 2 * percent * x) < x for x, y in ((a, b), hundredths)):
            millions = [f"${amount // 100}.{amount % 100:02}m" for amount in hundredths]
            return str(a), str(b), f"{millions[0]}_{millions[1]}_{percent}%"
    raise AssertionError("about half of all draws are fit")
