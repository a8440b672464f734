"""Key-value retrieval from Lost in the Middle: one value of a JSON object of UUIDs."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from hayrick.variants import (
    Cell,
    Draft,
    Growing,
    Guesses,
    Items,
    Line,
    Locate,
    Needle,
    Prompt,
    Shown,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    ABSENT_ANSWER,
    ABSENT_INSTRUCTION,
    MOST_NEAR_UUIDS,
    UUID,
    Absence,
    AbsentInstruction,
    Share,
    depths_of,
    family,
    fill,
    fill_around,
    lines_by_place,
    parse,
    places_of,
    pools,
    read_question,
    refuse_leak,
    the_one,
)

_PAIR = '"{key}": "{value}",'
_ANY_PAIR = re.compile(rf'"{UUID.pattern}": "(?P<value>{UUID.pattern})"')
_INSTRUCTION = "Look up the value of the given key in the JSON object below.\n\n"
_DATA = "JSON data:\n{context}\n\n{question}"
# UUIDs are slow to count, so filler comes from a pool that is not much larger than one row needs.
_SMALLEST_POOL = 2**13
_FEWEST_TOKENS_PER_PAIR = 16


@dataclass(frozen=True)
class _Query:
    """What one row asks. Each decoy is a key, its value and its depth."""

    cell: Cell
    key: str
    value: str
    decoys: list[tuple[str, str, float]]


class KeyValue(Variant):
    """The haystack is valid JSON with one pair of UUIDs on each line.

    Its braces stand just outside `context_start` and `context_end`.
    """

    name = "key_value"
    summary = "Report the value of one key in a JSON object of random UUIDs."
    scorers = ("items", "absent")
    origin = origins.KEY_VALUE
    newest_revision = 2

    query_aware: bool = False
    """Whether the key is also given before the data."""
    distractors: int = Field(0, ge=0, le=MOST_NEAR_UUIDS)
    """How many more pairs have a key like the asked one. These keys all differ in the same digit (above
    15, in two or three), so they point to none."""
    absent: Share = 0
    """The share of rows with no needle; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of a row with no needle."""
    absent_instruction: AbsentInstruction = ABSENT_INSTRUCTION
    """Ends the prompt of every row, with a needle or not, if `absent` is above 0."""
    questions_per_context: int = Field(1, ge=1, le=200)
    """So many rows in a run share all of their input up to the question."""
    question: Annotated[Line, template("key")] = 'Key: "{key}"'
    prompt: Prompt
    """{context} is the whole object, with its braces."""
    answer_prefix: str = "Corresponding value:"

    @model_validator(mode="before")
    @classmethod
    def _prompt_of_form(cls, values: object) -> object:
        if not isinstance(values, dict):
            return values
        # A recipe's scalars arrive as typed, so "false" must be parsed. The field reports what cannot be.
        query_aware = False
        with suppress(ValidationError):
            query_aware = TypeAdapter(bool).validate_python(values.get("query_aware", False))
        opening = _INSTRUCTION + "{question}\n\n" if query_aware else _INSTRUCTION
        return {"prompt": opening + _DATA} | values

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if self.questions_per_context > 1 and parse(self.prompt)[1][0] != "context":
            raise ValueError("with `questions_per_context`, {question} must stand after {context}")
        if self.query_aware and parse(self.prompt)[1][0] != "question":
            raise ValueError("with `query_aware`, the prompt must hold {question} before {context}")
        return self

    @property
    def purpose(self) -> str:
        task = "Report the value of a key"
        if self.query_aware:
            task += " that is also given first"
        return self._absence.describe(task, self.distractors)

    @property
    def _absence(self) -> Absence:
        return Absence(self.absent, self.absent_answer, self.absent_instruction)

    @property
    def shortcut(self) -> str | None:
        return self._absence.shortcut(None)

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        return lines_by_place(row, _ANY_PAIR)

    def draft(self, cell: Cell) -> Growing:
        queries = [self._query(row) for row in cell.rows()]
        pool_size = max(_SMALLEST_POOL, 1 << (cell.length // _FEWEST_TOKENS_PER_PAIR - 1).bit_length())
        slots = {slot: pools.uuids(f"json {slot}s", pool_size) for slot in ("key", "value")}

        def filler(size: int) -> Items:
            columns = {s: (pool, cell.haystack_rng(s).distinct(pool.size, size)) for s, pool in slots.items()}
            return Items(_PAIR, size, columns, separator="\n ")

        def at_size(size: int, _locate: Locate) -> Draft:
            needles = [needle for query in queries for needle in self._needles(query, size)]
            items, needles = _without_last_comma(filler(size), needles)
            return Draft.sharing(self._asking(query, items, needles) for query in queries)

        return Growing(at_size, fewest=1, most=pool_size - 1)

    def _query(self, cell: Cell) -> _Query:
        rng = cell.rng()
        key = rng.uuid()
        value = rng.uuid()
        count = 1 + self.distractors
        pairs = zip(family(rng, "uuids", key, count), depths_of(cell, count), strict=True)
        decoys = [(other, rng.uuid(), depth) for other, depth in pairs if other != key]
        return _Query(cell, key, value, decoys)

    def _needles(self, query: _Query, size: int) -> list[Needle]:
        """A query's pairs among `size` others, none of them marked as asked."""
        pairs = list(query.decoys)
        if not self._absence.lacks_needle(query.cell):
            pairs.append((query.key, query.value, query.cell.depth))
        return [
            Needle(fill(_PAIR, key=key, value=value), depth, asked=False, gap=_gap_near_the_end(depth, size))
            for key, value, depth in pairs
        ]

    def _asking(self, query: _Query, items: Items, needles: list[Needle]) -> Draft:
        """The draft that holds all needles, and asks for one."""
        question = fill(self.question, key=query.key)
        head, tail = fill_around(self.prompt, "context", question=question)
        draft = Draft(
            frame=(head + "{", "}" + tail),
            haystack=items,
            needles=[replace(n, asked=True, pinned=True) if query.key in n.text else n for n in needles],
            question=question,
            answer_prefix=self.answer_prefix,
            target=[query.value],
            answer=query.value,
            rivals=[rival for _, rival, _ in query.decoys],
            scorer="items",
            details={"key": query.key, "pairs": items.count + len(needles), "shape": "uuid"},
            answer_form="<value>",
        )
        return self._absence.apply(draft, query.cell)

    def solve(self, text: str) -> Solution:
        key = read_question(self.question, text, key=UUID)["key"]
        values = [value for name, value in _read_object(text) if name == key]
        if not values and self.absent:
            return Solution([self.absent_answer], [], complete=False)
        if len(values) != 1:
            raise Unsolvable(f"the key {key} has {len(values)} values")
        entry = re.compile(rf'"[^"]+": "({UUID.pattern})",?')
        found = the_one(filter(None, (entry.match(text, p) for p in places_of(f'"{key}"', text))), key)
        refuse_leak(found[1], text, [found.span()])
        return Solution([found[1]], [found.span()], complete=False)


def _gap_near_the_end(depth: float, size: int) -> int | None:
    """The last pair has no comma, so whether a needle is the last must be settled before it is placed."""
    gap = round(depth / 100 * size)
    return gap if gap >= size - 1 else None


def _without_last_comma(items: Items, needles: list[Needle]) -> tuple[Items, list[Needle]]:
    """JSON allows no comma after the last pair, be it a needle or filler."""
    needles = sorted(needles, key=lambda needle: needle.depth)
    if needles and needles[-1].gap == items.count:
        return items, [*needles[:-1], replace(needles[-1], text=needles[-1].text.removesuffix(","))]
    last = items.count - 1
    return replace(items, replaced={last: items.text(last).removesuffix(",")}), needles


def _read_object(text: str) -> list[tuple[str, object]]:
    """The pairs of the longest object, repeated keys included. A prompt may show others as examples."""
    decoder = json.JSONDecoder(object_pairs_hook=list)
    objects: list[list[tuple[str, object]]] = []
    for start in places_of("{", text):
        with suppress(ValueError):
            objects.append(decoder.raw_decode(text, start)[0])
    if not objects:
        raise Unsolvable("the data is not valid JSON")
    return max(objects, key=len)
