"""RULER's needle tasks: keys with magic values, hidden in noise, in prose or among other needles."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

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
    MOST_NEAR_KEYS,
    NO_DISTRACTORS,
    NOISE,
    WORD,
    Absence,
    AbsentInstruction,
    KeyKind,
    Share,
    depths_of,
    family,
    fill,
    fill_around,
    find_all,
    lines_by_place,
    longest_literal,
    offered,
    pattern_of,
    pools,
    read_needles,
    read_question,
    refuse_whole_leak,
    repeated_line,
)

_SCORERS = {"numbers": "numbers", "uuids": "items", "words": "listed"}
_SHAPES: dict[str, dict[str, Any]] = {"numbers": {"digits": [7, 7]}, "uuids": {"shape": "uuid"}, "words": {}}
_PLACES = {"noise": "in repeated noise", "essay": "in prose", "needle": "among other needles"}
_KEY_LIST = re.compile(rf"{WORD.pattern}(?:, (?:and )?{WORD.pattern})*")
_LONGEST_KEY = 60
_HALF_A_KEY = "any key with the asked key's second word"


class RulerNiah(Variant):
    """Depth places the first needle asked for.

    Many values, UUIDs above all, need a larger `reserve`; the build says how large.
    """

    name = "ruler_niah"
    summary = "Report the magic values of keys hidden in noise, in prose or among other needles."
    scorers = ("numbers", "items", "listed", "absent")
    origin = origins.RULER
    newest_revision = 2
    partial_credit = (_HALF_A_KEY,)

    haystack: Literal["noise", "essay", "needle"] = "noise"
    """noise repeats one line, essay is the recipe's corpus, and needle is needles with other keys."""
    key_kind: KeyKind = "words"
    """What keys are: words (an adjective and a noun), numbers (seven digits) or uuids."""
    value_kind: KeyKind = "numbers"
    """What values are: words, numbers or uuids."""
    keys: int = Field(1, ge=1, le=100)
    """How many keys are hidden."""
    values: int = Field(1, ge=1, le=100)
    """How many values each key has, each in a needle of its own."""
    asked: int = Field(1, ge=1)
    """How many of the keys are asked for."""
    distractors: int = Field(0, ge=0, le=MOST_NEAR_KEYS)
    """How many more keys there are, each with as many values. With any, all keys resemble one another."""
    absent: Share = 0
    """The share of rows without the asked needles; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of such a row."""
    absent_instruction: AbsentInstruction = "If the text does not say, reply {absent_answer}."
    """Follows the question in every row, unless `absent` is 0."""
    noise: Line = NOISE
    """The line that the noise haystack repeats."""
    needle: Annotated[Line, template("key", "value", optional=["kinds"])] = (
        "One of the special magic {kinds} for {key} is: {value}."
    )
    question: Annotated[Line, template("key", optional=["kind"])] = (
        "What is the special magic {kind} for {key} mentioned in the provided text?"
    )
    """Asked when the answer is one value."""
    plural_question: Annotated[Line, template("key", optional=["kinds"])] = (
        "What are all the special magic {kinds} for {key} mentioned in the provided text?"
    )
    prompt: Annotated[Frame, template("context", "question", optional=["kinds"])] = (
        "The text below hides one or more special magic {kinds}. Keep them in mind, because a question about "
        "them follows.\n{context}\n{question}"
    )
    answer_prefix: Annotated[str, template(optional=["key", "kind"])] = (
        "The special magic {kind} for {key} mentioned in the provided text is"
    )
    plural_answer_prefix: Annotated[str, template(optional=["key", "kinds"])] = (
        "The special magic {kinds} for {key} mentioned in the provided text are"
    )

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        if self.asked > self.keys:
            raise ValueError(f"cannot ask for {self.asked} of {self.keys} keys; raise `keys`")
        return self

    @property
    def uses_word_lists(self) -> bool:
        return "words" in (self.key_kind, self.value_kind)

    @property
    def purpose(self) -> str:
        wanted = f"{self._wanted} {self.value_kind}" if self._wanted > 1 else f"the {self._nouns['kind']}"
        owners = f"{self.asked} of {self.keys} keys" if self.keys > 1 else "one key"
        task = f"Report {wanted} of {owners} hidden {_PLACES[self.haystack]}"
        return self._absence.describe(task, self.distractors)

    @property
    def _absence(self) -> Absence:
        return Absence(self.absent, self.absent_answer, self.absent_instruction)

    @property
    def _wanted(self) -> int:
        return self.asked * self.values

    @property
    def _nouns(self) -> dict[str, str]:
        return {"kinds": self.value_kind, "kind": self.value_kind.removesuffix("s")}

    @property
    def _form(self) -> str:
        value = f"<{self._nouns['kind']}>"
        item = f"<key>: {value}" if self.asked > 1 else value
        return f"{item}, {item}, ..." if self._wanted > 1 else item

    @property
    def shortcut(self) -> str | None:
        alone = self.haystack != "needle" and self.keys + self.distractors == self.asked
        return self._absence.shortcut(NO_DISTRACTORS if alone else None)

    def candidates(self, row: Shown) -> list[Candidate]:
        if self.haystack == "needle" and not self.distractors:
            return []
        needles = read_needles(row, pattern_of(self.needle, **self._nouns))
        values = defaultdict(list)
        for fact, _ in needles:
            values[fact["key"]].append(fact["value"])
        return offered(needles, lambda fact: values[fact["key"]])

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        needle = pattern_of(self.needle, **self._nouns)
        rules = lines_by_place(row, needle) if self.haystack == "needle" else {}
        if self.distractors and self.key_kind == "words" and self.asked == 1:
            endings = tuple(re.findall(r"-\w+", row.question))
            alike = [fact for fact, _ in read_needles(row, needle) if fact["key"].endswith(endings)]
            keys = dict.fromkeys(fact["key"] for fact in alike)
            rules[_HALF_A_KEY] = [[fact["value"] for fact in alike if fact["key"] == key] for key in keys]
        return rules

    def draft(self, cell: Cell) -> Draft | Growing:
        key_pool = pools.keys(self.key_kind)
        value_pool = pools.keys(self.value_kind)
        count = self.keys + self.distractors
        # One draw for both, so that no value is also a key.
        ids = cell.rng().sample(range(min(key_pool.size, value_pool.size)), count * (1 + self.values))
        keys = [key_pool.render(number) for number in ids[:count]]
        if self.distractors:
            keys = family(cell.rng("look-alikes"), self.key_kind, keys[0], count)
        # In this order the asked values are the same with distractors as without.
        own = self.keys * (1 + self.values)
        value_ids = [*reversed(ids[:own]), *ids[own:]]
        values = [value for value in map(value_pool.render, value_ids) if value not in keys]
        facts = list(zip([key for key in keys for _ in range(self.values)], values, strict=False))
        values = values[: len(facts)]
        if self.haystack == "essay":
            terms = [longest_literal(fill(self.needle, key="{key}", value="{value}", **self._nouns))]
            numeric = self.value_kind == "numbers"
            return self._hide(cell, facts, Prose(terms, numbers=values) if numeric else Prose(terms + values))

        row = self._hide(cell, facts, Prose())
        size = pools.pool_size(cell.length)
        other_keys = pools.keys(self.key_kind, size)
        other_values = pools.keys(self.value_kind, size)
        taken = ids
        if self.distractors and self.haystack == "needle" and self.key_kind != "uuids":
            taken = [*ids, *pools.ids_of(other_keys, keys)]

        def at_size(lines: int, _locate: Locate) -> Draft:
            if self.haystack == "noise":
                return replace(row, haystack=repeated_line(self.noise, lines))
            key_ids = pools.distinct_ids(cell.haystack_rng("keys"), other_keys, lines, taken)
            value_ids = pools.any_ids(cell.haystack_rng("values"), other_values, lines, taken)
            columns = {"key": (other_keys, key_ids), "value": (other_values, value_ids)}
            return replace(row, haystack=Items(self.needle, lines, columns, fixed=self._nouns))

        return Growing(at_size, most=size - len(taken) if self.haystack == "needle" else None)

    def _hide(self, cell: Cell, facts: list[tuple[str, str]], haystack: Prose) -> Draft:
        """The draft that hides these keys and values, of which the first are asked for."""
        depths = depths_of(cell, len(facts), group=self._wanted)
        needles = [
            Needle(
                fill(self.needle, key=key, value=value, **self._nouns),
                depth=depths[place],
                asked=place < self._wanted,
                pinned=place == 0,
            )
            for place, (key, value) in enumerate(facts)
        ]
        wanted = facts[: self._wanted]
        owners = [key for key, _ in wanted]
        gold = [value for _, value in wanted]
        asked = owners[:: self.values]
        words = {"key": _listed(asked), **self._nouns}
        several = self._wanted > 1
        question = fill(self.plural_question if several else self.question, **words)
        asking = f"{question} {self._absence.closing}" if self.absent else question
        answer = ", ".join(gold)
        details = {"asked": asked, **_SHAPES[self.value_kind]}
        if self.asked > 1 and not self._absence.lacks_needle(cell):
            answer = ", ".join(f"{key}: {value}" for key, value in wanted)
            details["keys"] = owners
        draft = Draft(
            frame=fill_around(self.prompt, "context", question=asking, **self._nouns),
            haystack=haystack,
            needles=needles,
            question=question,
            answer_prefix=fill(self.plural_answer_prefix if several else self.answer_prefix, **words),
            target=gold,
            answer=answer,
            rivals=[value for _, value in facts[self._wanted :]],
            scorer=_SCORERS[self.value_kind],
            details=details,
            answer_form=self._form,
        )
        return self._absence.withhold(draft, cell)

    def solve(self, text: str) -> Solution:
        wording = self.plural_question if self._wanted > 1 else self.question
        listing = read_question(wording, text, _LONGEST_KEY * self.asked, key=_KEY_LIST, **self._nouns)["key"]
        asked = re.split(", (?:and )?", listing)
        found = [list(find_all(self.needle, text, key=key, value=WORD, **self._nouns)) for key in asked]
        answers = [fact for facts in found for fact in facts]
        # Among other needles there are thousands to find, and none that the answer depends on.
        complete = self.haystack != "needle"
        seen = find_all(self.needle, text, key=WORD, value=WORD, **self._nouns) if complete else answers
        spans = [fact.span() for fact in seen]
        if self.absent and not answers:
            return Solution([self.absent_answer], spans, complete=complete)
        for key, facts in zip(asked, found, strict=True):
            if len(facts) != self.values:
                raise Unsolvable(f"{key} has {len(facts)} needles, not {self.values}")
        for fact in answers:
            refuse_whole_leak(fact["value"], text, [fact.span()])
        return Solution([fact["value"] for fact in answers], spans, self.values == 1, complete)


def _listed(keys: list[str]) -> str:
    if len(keys) == 1:
        return keys[0]
    return ", ".join([*keys[:-1], f"and {keys[-1]}"])
