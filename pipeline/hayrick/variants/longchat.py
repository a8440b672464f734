"""LongEval's line retrieval: lines with random keys, and a question about one of them."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from hayrick.variants import (
    Cell,
    Draft,
    Growing,
    Items,
    Line,
    Locate,
    Needle,
    Pool,
    Prompt,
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
    Share,
    adjectives,
    any_key,
    any_of,
    fill,
    fill_around,
    near_ids,
    near_uuids,
    nouns,
    pools,
    read_question,
    scattered,
    solve_line,
)


def _key_words(words: tuple[str, ...]) -> tuple[str, ...]:
    for word in words:
        if re.search(r"[-\s]", word):
            raise ValueError(f"{word!r} holds a hyphen or a space, which a word of a key may not")
    return tuple(dict.fromkeys(words))


_Words = Annotated[tuple[Line, ...], AfterValidator(_key_words)]


class Longchat(Variant):
    name = "longchat"
    summary = "Report the value of one line among many lines with random keys."
    scorers = ("numbers", "absent")
    origin = origins.LONGCHAT

    keys: pools.KeyStyle = "words"
    """What lines are keyed by: words, numbers, letters or uuids."""
    adjectives: _Words = ()
    """The first words of the keys; by default, an English list. A repeat counts once."""
    nouns: _Words = ()
    """Their second words. Give both lists or neither."""
    largest_value: int = Field(50_000, ge=100, le=10**6)
    """Values run from 1 to this."""
    distractors: int = Field(0, ge=0, le=500)
    """How many lines have a key that is one word or character away from the asked one."""
    absent: Share = 0
    """The share of rows with no needle; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of a row with no needle."""
    absent_instruction: AbsentInstruction = ABSENT_INSTRUCTION
    """Ends the prompt of every row, with a needle or not, if `absent` is above 0."""
    field: Line = "REGISTER_CONTENT"
    """What the value is called."""
    line: Annotated[Line, template("key", "value", optional=["field"])] = "line {key}: {field} is <{value}>"
    question: Annotated[Line, template("key", optional=["field"])] = (
        "Tell me what is the <{field}> in line {key}? I need the number."
    )
    prompt: Prompt = (
        "A record follows. Each of its lines has a key and holds one number. Keep track of which number "
        "belongs to which key: after the record you will be asked for one of them.\n\n"
        "{context}\n\nNow the record is over. {question}"
    )
    answer_prefix: Annotated[str, template(optional=["key", "field"])] = "Line <{key}>: <{field}> is"

    @model_validator(mode="after")
    def _check_words(self) -> Self:
        if bool(self.adjectives) != bool(self.nouns):
            raise ValueError("give both `adjectives` and `nouns`, or neither")
        return self

    @model_validator(mode="after")
    def _check_distractors(self) -> Self:
        if self.distractors and self.distractors > (most := sum(radix - 1 for radix in self._radices)):
            raise ValueError(
                f"a key of these {self.keys} has {most} near misses, so `distractors` is too high"
            )
        return self

    @property
    def _radices(self) -> list[int]:
        """How many values each part of a key has."""
        if self.keys == "words":
            return [len(self.nouns or nouns()), len(self.adjectives or adjectives())]
        return {"numbers": [10] * 6 + [9], "letters": [26] * 6, "uuids": [16] * 30}[self.keys]

    @property
    def uses_word_lists(self) -> bool:
        return self.keys == "words" and not self.nouns

    @property
    def _absence(self) -> Absence:
        return Absence(self.absent, self.absent_answer, self.absent_instruction)

    def draft(self, cell: Cell) -> Growing:
        all_keys = self._keys()
        filler_keys = self._keys(pools.pool_size(cell.length))
        values = pools.counting_from(1, self.largest_value)
        rng = cell.rng()
        key_id = rng.below(all_keys.size)
        value_id = rng.below(values.size)
        key = all_keys.render(key_id)
        value = values.render(value_id)
        question = fill(self.question, key=key, field=self.field)

        other_keys, other_ids = self._near_misses(cell, all_keys, key_id)
        rival_ids = pools.any_ids(cell.rng("rivals"), values, self.distractors, [value_id])
        rivals = [values.render(number) for number in rival_ids.tolist()]
        look_alikes = [
            fill(self.line, key=other, field=self.field, value=rival)
            for other, rival in zip(other_keys, rivals, strict=True)
        ]
        asked_line = fill(self.line, key=key, field=self.field, value=value)
        needles = [Needle(asked_line, cell.depth, pinned=True), *scattered(look_alikes, cell)]
        own_lines = len(look_alikes) if self._absence.lacks_needle(cell) else len(needles)

        def at_size(size: int, _locate: Locate) -> Draft:
            key_ids = pools.distinct_ids(cell.haystack_rng("keys"), filler_keys, size, [key_id, *other_ids])
            value_ids = pools.any_ids(cell.haystack_rng("values"), values, size, [value_id])
            columns = {"key": (filler_keys, key_ids), "value": (values, value_ids)}
            draft = Draft(
                frame=fill_around(self.prompt, "context", question=question),
                haystack=Items(self.line, size, columns, fixed={"field": self.field}),
                needles=needles,
                question=question,
                answer_prefix=fill(self.answer_prefix, key=key, field=self.field),
                target=[value],
                answer=value,
                rivals=list(dict.fromkeys(rivals)),
                scorer="numbers",
                details={"key": key, "lines": size + own_lines, "digits": [1, len(str(self.largest_value))]},
            )
            return self._absence.apply(draft, cell)

        return Growing(at_size, most=filler_keys.size - 1 - len(other_ids))

    def _keys(self, size: int | None = None) -> Pool:
        if self.keys == "words" and self.nouns:
            return pools.own_pairs(self.adjectives, self.nouns, size)
        return pools.keys(self.keys, size)

    def _near_misses(self, cell: Cell, keys: Pool, key_id: int) -> tuple[list[str], list[int]]:
        """The distractors' keys, and the ids that the filler must then leave out."""
        if not self.distractors:
            return [], []
        rng = cell.rng("distractors")
        if self.keys == "uuids":
            return near_uuids(rng, keys.render(key_id), self.distractors), []
        shift = 1 if self.keys == "letters" else 0
        ids = near_ids(rng, key_id, self._radices, self.distractors, shift)
        return [keys.render(number) for number in ids], ids

    def solve(self, text: str) -> Solution:
        pattern = any_key(self.question)
        if self.keys == "words" and self.nouns:
            # Only the lists can tell where a key ends in a text without spaces.
            pattern = re.compile(f"(?:{any_of(self.adjectives)})-(?:{any_of(self.nouns)})")
        key = read_question(self.question, text, key=pattern, field=self.field)["key"]
        wording = [self.prompt, self.question, self._absence.closing]
        return solve_line(self.line, text, key, self.field, wording, self._absence.if_missing)
