"""RULER's needle tasks: keys with magic values, hidden in noise, in prose or among other needles."""

import re
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from hayrick.variants import (
    Cell,
    Draft,
    Frame,
    Growing,
    Items,
    Line,
    Locate,
    Needle,
    Prose,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    ABSENT_ANSWER,
    MOST_NEAR_KEYS,
    NOISE,
    WORD,
    Absence,
    AbsentInstruction,
    KeyKind,
    Share,
    fill,
    fill_around,
    find_all,
    longest_literal,
    near_keys,
    pools,
    read_question,
    refuse_whole_leak,
    repeated_line,
)

_SCORERS = {"numbers": "numbers", "uuids": "items", "words": "listed"}
_SHAPES: dict[str, dict[str, Any]] = {"numbers": {"digits": [7, 7]}, "uuids": {"shape": "uuid"}, "words": {}}
_PLACES = {"noise": "in repeated noise", "essay": "in prose", "needle": "among other needles"}
_KEY_LIST = re.compile(rf"{WORD.pattern}(?:, (?:and )?{WORD.pattern})*")
_LONGEST_KEY = 60
_TOKENS_PER_ITEM = {"numbers": 10, "words": 12, "uuids": 40}


class RulerNiah(Variant):
    """Depth places the first needle asked for.

    Many values, UUIDs above all, need a larger `reserve`; the build says how large.
    """

    name = "ruler_niah"
    summary = "Report the magic values of keys hidden in noise, in prose or among other needles."
    scorers = ("numbers", "items", "listed", "absent")
    origin = origins.RULER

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
    """How many more needles have a key that is one word or character away from an asked one."""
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
    def shortcut(self) -> str:
        hidden = self.keys * self.values + self.distractors
        if self.haystack == "needle":
            best = (
                "The first or the last line answers only rows at depth 0 or 100. With one value and the "
                "default depths, that scores 0.10."
            )
        elif hidden == self._wanted:
            best = "Quoting every sentence that is out of place scores 1.00, with no key to match."
        else:
            best = (
                f"Quoting any {self._wanted} of the {hidden} hidden sentences scores about "
                f"{self._wanted / hidden:.2f}, and the first of them somewhat more."
            )
        return self._absence.shortcut(best)

    def draft(self, cell: Cell) -> Draft | Growing:
        key_pool = pools.keys(self.key_kind)
        value_pool = pools.keys(self.value_kind)
        # One draw for both, so that no value is also a key.
        count = self.keys * (1 + self.values) + self.distractors
        ids = cell.rng().sample(range(min(key_pool.size, value_pool.size)), count)
        keys = [key_pool.render(number) for number in ids[: self.keys]]
        values = [value_pool.render(number) for number in ids[self.keys :]]
        owners = [key for key in keys for _ in range(self.values)]
        owners += near_keys(
            cell.rng("look-alikes"), self.key_kind, keys[: self.asked], self.distractors, keys + values
        )
        facts = list(zip(owners, values, strict=True))
        if self.haystack == "essay":
            terms = [longest_literal(fill(self.needle, key="{key}", value="{value}", **self._nouns))]
            numeric = self.value_kind == "numbers"
            return self._hide(cell, facts, Prose(terms, numbers=values) if numeric else Prose(terms + values))

        row = self._hide(cell, facts, Prose())
        size = pools.pool_size(cell.length)
        other_keys = pools.keys(self.key_kind, size)
        other_values = pools.keys(self.value_kind, size)

        def at_size(lines: int, _locate: Locate) -> Draft:
            if self.haystack == "noise":
                return replace(row, haystack=repeated_line(self.noise, lines))
            columns = {
                "key": (other_keys, pools.distinct_ids(cell.haystack_rng("keys"), other_keys, lines, ids)),
                "value": (other_values, pools.any_ids(cell.haystack_rng("values"), other_values, lines, ids)),
            }
            return replace(row, haystack=Items(self.needle, lines, columns, fixed=self._nouns))

        return Growing(at_size, most=size - len(ids) if self.haystack == "needle" else None)

    def _hide(self, cell: Cell, facts: list[tuple[str, str]], haystack: Prose) -> Draft:
        """The draft that hides these keys and values, of which the first are asked for."""
        rng = cell.rng("depths")
        needles = [
            Needle(
                fill(self.needle, key=key, value=value, **self._nouns),
                depth=100 * rng.fraction() if place else cell.depth,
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
        item_tokens = _TOKENS_PER_ITEM[self.value_kind]
        if self.asked > 1 and not self._absence.lacks_needle(cell):
            answer = ", ".join(f"{key}: {value}" for key, value in wanted)
            details["keys"] = owners
            item_tokens += _TOKENS_PER_ITEM[self.key_kind]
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
