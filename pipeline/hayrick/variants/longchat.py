"""LongEval's line retrieval: lines with random keys, and a question about one of them."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from hayrick.variants import (
    Candidate,
    Cell,
    Draft,
    Growing,
    Guesses,
    Items,
    LeftOut,
    Line,
    Locate,
    Needle,
    Pool,
    Prompt,
    Shown,
    Solution,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    ABSENT_ANSWER,
    ABSENT_INSTRUCTION,
    Absence,
    AbsentInstruction,
    Rng,
    Share,
    any_key,
    any_of,
    family,
    fill,
    fill_around,
    lines_by_place,
    offered,
    parse,
    pattern_of,
    pools,
    read_needles,
    read_question,
    scattered,
    solve_line,
    word_family,
)


def _key_words(words: tuple[str, ...]) -> tuple[str, ...]:
    for word in words:
        if re.search(r"[-\s]", word):
            raise ValueError(f"{word!r} holds a hyphen or a space, which a word of a key may not")
    return tuple(dict.fromkeys(words))


_Words = Annotated[tuple[Line, ...], AfterValidator(_key_words)]


_DRAWS = 1000
_HALF_A_KEY = ("the first line with the key's first word", "the first line with the key's second word")


@dataclass(frozen=True)
class _Query:
    """What one row asks, and the lines that it hides."""

    key: str
    value: str
    rivals: list[str]
    keys: list[str]
    key_ids: list[int]
    """What the filler must leave out."""
    value_id: int
    needles: list[Needle]


class Longchat(Variant):
    """Each line needs a key of its own, so a length that needs more keys than there are is refused."""

    name = "longchat"
    summary = "Report the value of one line among many lines with random keys."
    scorers = ("numbers", "absent")
    origin = origins.LONGCHAT
    newest_revision = 2
    partial_credit = _HALF_A_KEY

    keys: pools.KeyStyle = "words"
    """What lines are keyed by: words, numbers, letters or uuids."""
    adjectives: _Words = ()
    """The first words of the keys; by default, an English list. A repeat counts once."""
    nouns: _Words = ()
    """Their second words. Give both lists or neither."""
    largest_value: int = Field(50_000, ge=100, le=10**6)
    """Values run from 1 to this."""
    distractors: int = Field(0, ge=0, le=500)
    """How many more lines have keys of one family with the asked key: made of the same few words, or
    differing in a character or two. Each key of the family has look-alikes, so they point to none."""
    absent: Share = 0
    """The share of rows with no needle; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of a row with no needle."""
    absent_instruction: AbsentInstruction = ABSENT_INSTRUCTION
    """Ends the prompt of every row, with a needle or not, if `absent` is above 0."""
    questions_per_context: int = Field(1, ge=1, le=200)
    """So many rows in a run share all of their input up to the question."""
    field: Line = "REGISTER_CONTENT"
    """What the value is called."""
    line: Annotated[Line, template("key", "value", optional=["field"])] = "line {key}: {field} is <{value}>"
    question: Annotated[Line, template("key", optional=["field", "form_request"])] = (
        "Tell me what is the <{field}> in line {key}?{form_request}"
    )
    form_request: str = " I need the number."
    """Left out in a task with `answer_line`."""
    prompt: Prompt = (
        "A record follows. Each of its lines has a key and holds one number. Keep track of which number "
        "belongs to which key: after the record you will be asked for one of them.\n\n"
        "{context}\n\nNow the record is over. {question}"
    )
    answer_prefix: Annotated[str, template(optional=["key", "field"])] = "Line <{key}>: <{field}> is"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.questions_per_context > 1 and parse(self.prompt)[1][0] != "context":
            raise ValueError("with `questions_per_context`, {question} must stand after {context}")
        if bool(self.adjectives) != bool(self.nouns):
            raise ValueError("give both `adjectives` and `nouns`, or neither")
        if self.nouns and self.keys == "words" and self.distractors >= (most := self._keys().size):
            raise ValueError(f"these words make {most} keys, so `distractors` is too high")
        return self

    @property
    def uses_word_lists(self) -> bool:
        return self.keys == "words" and not self.nouns

    @property
    def _absence(self) -> Absence:
        return Absence(self.absent, self.absent_answer, self.absent_instruction)

    @property
    def purpose(self) -> str:
        return self._absence.describe("Report the value of the line with a given key", self.distractors)

    @property
    def shortcut(self) -> str | None:
        return self._absence.shortcut(None)

    def candidates(self, row: Shown) -> list[Candidate]:
        lines = read_needles(row, pattern_of(self.line, field=self.field)) if self.distractors else []
        return offered(lines, lambda line: [line["value"]])

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        line = pattern_of(self.line, field=self.field)
        rules = lines_by_place(row, line)
        if self.keys == "words":
            first, _, second = self._asked_key(row.question).partition("-")
            for rule, half in zip(_HALF_A_KEY, (f"{first}-", f"-{second}"), strict=True):
                start = row.text.rfind("\n", 0, row.text.find(half, *row.context) + 1) + 1
                rules[rule] = [[found["value"]]] if (found := line.match(row.text, start)) else []
        return rules

    def draft(self, cell: Cell) -> Growing:
        filler_keys = self._keys(pools.pool_size(cell.length))
        values = pools.counting_from(1, self.largest_value)
        queries: list[_Query] = []
        for row in cell.rows():
            queries.append(self._query(row, filler_keys, values, queries))
        taken_keys = [number for query in queries for number in query.key_ids]
        taken_values = [query.value_id for query in queries]

        def at_size(size: int, _locate: Locate) -> Draft:
            key_ids = pools.distinct_ids(cell.haystack_rng("keys"), filler_keys, size, taken_keys)
            value_ids = pools.any_ids(cell.haystack_rng("values"), values, size, taken_values)
            columns = {"key": (filler_keys, key_ids), "value": (values, value_ids)}
            lines = Items(self.line, size, columns, fixed={"field": self.field})
            return Draft.sharing(
                self._absence.apply(self._asking(query, queries, lines, row), row)
                for query, row in zip(queries, cell.rows(), strict=True)
            )

        return Growing(at_size, most=filler_keys.size - len(taken_keys))

    def _query(self, cell: Cell, filler_keys: Pool, values: Pool, earlier: list[_Query]) -> _Query:
        """Draw a row's lines, again and again until they clash with none of the earlier rows'."""
        taken_keys = {key for query in earlier for key in query.keys}
        taken_values = {value for query in earlier for value in (query.value, *query.rivals)}
        rng = cell.rng()
        for _ in range(_DRAWS):
            key_id = rng.below(self._keys().size)
            value_id = rng.below(values.size)
            keys, key_ids = self._family(rng, key_id, filler_keys)
            if values.render(value_id) not in taken_values and taken_keys.isdisjoint(keys):
                break
        else:
            raise LeftOut("too few keys or values for so many questions")
        key, *other_keys = keys
        value = values.render(value_id)
        golds = [value_id, *(query.value_id for query in earlier)]
        rival_ids = pools.any_ids(cell.rng("rivals"), values, self.distractors, golds)
        rivals = [values.render(number) for number in rival_ids.tolist()]
        look_alikes = [
            fill(self.line, key=other, field=self.field, value=rival)
            for other, rival in zip(other_keys, rivals, strict=True)
        ]
        needles = scattered(look_alikes, cell)
        if not self._absence.lacks_needle(cell):
            asked_line = fill(self.line, key=key, field=self.field, value=value)
            needles.insert(0, Needle(asked_line, cell.depth, pinned=True))
        return _Query(key, value, rivals, keys, key_ids, value_id, needles)

    def _asking(self, asked: _Query, queries: list[_Query], lines: Items, cell: Cell) -> Draft:
        """The draft that holds the lines of all queries, and asks one."""
        form_request = cell.unless_answer_line(self.form_request)
        question = fill(self.question, key=asked.key, field=self.field, form_request=form_request)
        needles = [
            needle if query is asked else replace(needle, asked=False, pinned=False)
            for query in queries
            for needle in query.needles
        ]
        digits = [1, len(str(self.largest_value))]
        return Draft(
            frame=fill_around(self.prompt, "context", question=question),
            haystack=lines,
            needles=needles,
            question=question,
            answer_prefix=fill(self.answer_prefix, key=asked.key, field=self.field),
            target=[asked.value],
            answer=asked.value,
            rivals=list(dict.fromkeys(asked.rivals)),
            scorer="numbers",
            details={"key": asked.key, "lines": lines.count + len(needles), "digits": digits},
            answer_form="<number>",
        )

    def _keys(self, size: int | None = None) -> Pool:
        if self.keys == "words" and self.nouns:
            return pools.own_pairs(self.adjectives, self.nouns, size)
        return pools.keys(self.keys, size)

    def _family(self, rng: Rng, key_id: int, filler_keys: Pool) -> tuple[list[str], list[int]]:
        """The asked key and then the distractors', and the ids that the filler must leave out."""
        key = self._keys().render(key_id)
        if self.keys == "words" and self.nouns:
            keys = word_family(rng, key, 1 + self.distractors, self.adjectives, self.nouns)
        else:
            keys = family(rng, self.keys, key, 1 + self.distractors)
        could_clash = self.distractors and self.keys != "uuids"
        return keys, pools.ids_of(filler_keys, keys) if could_clash else [key_id]

    def solve(self, text: str) -> Solution:
        wording = [self.prompt, self.question, self.form_request, self._absence.closing]
        key = self._asked_key(text)
        return solve_line(self.line, text, key, self.field, wording, self._absence.if_missing)

    def _asked_key(self, text: str) -> str:
        pattern = any_key(self.question)
        if self.keys == "words" and self.nouns:
            # Only the lists can tell where a key ends in a text without spaces.
            pattern = re.compile(f"(?:{any_of(self.adjectives)})-(?:{any_of(self.nouns)})")
        return read_question(self.question, text, key=pattern, field=self.field, form_request="")["key"]
