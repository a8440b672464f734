"""Proactive interference: a stream of updates to a few keys, and a question about their last values."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from hayrick.variants import (
    Candidate,
    Cell,
    Draft,
    Frame,
    Growing,
    Items,
    Line,
    Locate,
    Needle,
    Pool,
    Shown,
    Solution,
    Unsolvable,
    Variant,
    origins,
    template,
)
from hayrick.variants.toolkit import (
    Names,
    Rng,
    adjectives,
    fill,
    fill_around,
    find_all,
    nouns,
    pools,
    read_question,
    refuse_whole_leak,
    scattered,
)

QUESTION = "What is the {which} value of each of these keys: {keys}?"
STATEMENT = "The {which} value of {key} is {value}."
ANSWER_FORMAT = 'Answer for each key in the form "{statement}"'

# Words that the prompt, a reply or the original's scorer uses for its own ends.
_RESERVED = """
    alternative answer category conclusion correction current earlier earliest early either error final first
    following form initial key last late later latest line list mention next note old order original output
    present previous question recent reply result sentence solution stream term text update updated value word
"""
_PROMPT_PARTS = ("keys", "statement", "answer_format")
_NOUNS_PER_KEY = 8
_TOKENS_PER_STATEMENT = 16
_SPREAD = 3  # How many points of depth the answers of several keys are spread over.
_KEY = re.compile(r"\w+")
_VALUE = re.compile(r"\w+(?: \w+)?")


@cache
def _built_in_words() -> tuple[Sequence[str], Sequence[str], Sequence[str]]:
    """The keys, and the adjectives and nouns of values. No word is in two of them."""
    reserved = set(_RESERVED.split())
    things = [noun for noun in nouns() if len(noun) > 3 and noun not in reserved]
    keys = things[::_NOUNS_PER_KEY]
    del things[::_NOUNS_PER_KEY]
    qualities = sorted(set(adjectives()) - set(nouns()) - reserved)
    return keys, qualities, things


class Overwrites(Variant):
    """Depth places the first asked key's answer.

    Its stale values are spread over the text before it, and are the `rivals`.
    """

    name = "overwrites"
    summary = "Report the last value of a key that a long stream of updates overwrites many times."
    scorers = ("stated_values",)
    origin = origins.PI_LLM
    newest_revision = 2

    keys: int = Field(46, le=500)
    """How many keys the stream updates."""
    asked: int = Field(1, ge=1, le=100)
    """How many of them are asked for. The others fill the length. Beyond 16, the default `reserve` grows."""
    distractors: int = Field(0, ge=0, le=100)
    """How many further sets of as many keys get a history like that of the asked ones."""
    updates: int = Field(8, ge=2, le=1000)
    """How many values each asked key is given."""
    which: Literal["current", "first"] = "current"
    """The value that is asked for. The first is the control, which no earlier value interferes with."""
    prompt: Annotated[Frame, template("context", "question", optional=_PROMPT_PARTS)] = (
        "A stream of updates follows. Each gives a key a new value, in place of its old one. "
        "Keep track of these keys: {keys}.\n\nThe text stream starts on the next line.\n{context}\n\n"
        "{question} {answer_format}"
    )
    """With `answer_line`, {answer_format} is empty."""
    answer_format: Annotated[Line, template(optional=["statement"])] = ANSWER_FORMAT
    statement: Annotated[Line, template("key", "value", optional=["which"])] = STATEMENT
    """How a reply gives a value without `answer_line`. Up to {value}, it is the `answer_prefix`."""
    question: Annotated[Line, template("keys", optional=["which"])] = QUESTION
    comma: Annotated[str, Field(min_length=1)] = ", "
    """What stands between the asked keys."""
    update: Annotated[Line, template("key", "value")] = "{key}: {value};"
    value: Annotated[Line, template("adjective", "noun")] = "{adjective} {noun}"
    key_words: Names | None = None
    """Keys of one word each, for the built-in ones. They need `adjectives` and `nouns` for values."""
    adjectives: Names | None = None
    nouns: Names | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not bool(self.key_words) == bool(self.adjectives) == bool(self.nouns):
            raise ValueError("`key_words`, `adjectives` and `nouns` go together")
        keys, qualities, things = self._words
        if len(keys) < self.keys:
            raise ValueError(f"`keys` is {self.keys}, and there are {len(keys)} words for keys")
        if len(qualities) * len(things) <= self._tracked * self.updates:
            raise ValueError("`adjectives` and `nouns` make too few values for so many `updates`")
        if self.keys < self._tracked + 2:
            raise ValueError(
                f"`keys` must be at least 2 above the {self._tracked} that `asked` and `distractors` take, "
                "as other keys fill the length"
            )
        return self

    @property
    def _words(self) -> tuple[Sequence[str], Sequence[str], Sequence[str]]:
        if self.key_words and self.adjectives and self.nouns:
            return self.key_words, self.adjectives, self.nouns
        return _built_in_words()

    @property
    def _tracked(self) -> int:
        """How many keys have a history of just `updates` values."""
        return self.asked * (1 + self.distractors)

    @property
    def uses_word_lists(self) -> bool:
        return not self.key_words

    @property
    def purpose(self) -> str:
        place = "last" if self.which == "current" else "first"
        return f"The {place} of a key's {self.updates} values"

    @property
    def shortcut(self) -> str | None:
        return None if self.distractors else "The asked keys are updated less often than the others."

    @property
    def default_reserve(self) -> int:
        return max(400, 144 + _TOKENS_PER_STATEMENT * self.asked)

    def draft(self, cell: Cell) -> Growing:
        all_keys, *words = self._words
        qualities, things = map(pools.listed, words)

        def value(number: int) -> str:
            quality, thing = divmod(number, things.size)
            return fill(self.value, adjective=qualities.render(quality), noun=things.render(thing))

        values = Pool("values", qualities.size * things.size, value)
        key_ids = cell.rng("keys").distinct(len(all_keys), self.keys)
        tracked = [all_keys[number] for number in key_ids[: self._tracked]]
        asked = tracked[: self.asked]
        other_ids = key_ids[self._tracked :]
        # Each tracked key's values, in the order of the stream.
        value_ids = cell.rng("values").distinct(values.size, len(tracked) * self.updates)
        value_ids = value_ids.reshape(len(tracked), -1)
        histories = [list(map(values.render, ids)) for ids in value_ids.tolist()]
        wanted = self.updates - 1 if self.which == "current" else 0
        gold = [history[wanted] for history in histories[: self.asked]]
        stale = [each for history in histories[: self.asked] for each in history if each not in gold]
        needles = self._needles(cell, tracked, histories, wanted)
        question = fill(self.question, which=self.which, keys=self.comma.join(asked))
        frame = self._frame(question, asked, cell.answer_line)
        before_value, _ = fill_around(self.statement, "value", which=self.which, key=asked[0])
        key_pool = pools.listed(all_keys)
        update = self.update.replace("{value}", self.value)

        def at_size(size: int, _locate: Locate) -> Draft:
            # Each step leads to another key, so that none comes twice in a row.
            steps = 1 + cell.haystack_rng("keys").integers(len(other_ids) - 1, size)
            filler = pools.any_ids(cell.haystack_rng("values"), values, size, value_ids[:, wanted].tolist())
            quality_ids, thing_ids = np.divmod(filler, things.size)
            columns = {
                "key": (key_pool, other_ids[steps.cumsum() % len(other_ids)]),
                "adjective": (qualities, quality_ids),
                "noun": (things, thing_ids),
            }
            return Draft(
                frame=frame,
                haystack=Items(update, size, columns, separator=" ", loose=True),
                needles=needles,
                question=question,
                answer_prefix=before_value.rstrip(),
                target=gold,
                answer=self._answer(asked, gold, cell.answer_line),
                answer_form=", ".join(["<key>: <value>"] * min(self.asked, 2) + ["..."] * (self.asked > 2)),
                rivals=stale,
                scorer="stated_values",
                details={"keys": asked, "which": self.which, "updates": size + len(needles)},
            )

        return Growing(at_size)

    def _frame(self, question: str, asked: list[str], answer_line: bool) -> tuple[str, str]:
        statement = fill(self.statement, which=self.which, key="<key>", value="<value>")
        return fill_around(
            self.prompt,
            "context",
            question=question,
            keys=self.comma.join(asked),
            statement=statement,
            answer_format="" if answer_line else fill(self.answer_format, statement=statement),
        )

    def _answer(self, asked: list[str], gold: list[str], answer_line: bool) -> str:
        pairs = zip(asked, gold, strict=True)
        if answer_line:
            return ", ".join(f"{key}: {value}" for key, value in pairs)
        return "\n".join(fill(self.statement, which=self.which, key=key, value=value) for key, value in pairs)

    def _needles(self, cell: Cell, keys: list[str], histories: list[list[str]], wanted: int) -> list[Needle]:
        """The updates of the tracked keys. Each set of them stands around its depth as the asked set does."""
        leaders = scattered(keys[self.asked :: self.asked], cell)
        set_depths = [cell.depth, *(leader.depth for leader in leaders)]
        rng = cell.rng("depths")
        depths = [self._depths(rng, depth, not place) for depth in set_depths for place in range(self.asked)]
        order = rng.shuffled(range(len(keys)))
        return [
            Needle(
                fill(self.update, key=keys[place], value=histories[place][turn]),
                depths[place][turn],
                asked=turn == wanted and place < self.asked,
                pinned=turn == wanted and not place,
            )
            for turn in range(self.updates)
            for place in order
        ]

    def _depths(self, rng: Rng, depth: float, is_pinned: bool) -> list[float]:
        """The depths of one key's updates, in order. The asked one is at `depth`, or just before it."""
        if not is_pinned:
            depth = max(depth - _SPREAD * rng.fraction(), 0)
        shares = sorted(rng.fraction() for _ in range(self.updates - 1))
        if self.which == "current":
            return [*(depth * share for share in shares), depth]
        return [depth, *(depth + (100 - depth) * share for share in shares)]

    def candidates(self, row: Shown) -> list[Candidate]:
        """With distractors, the wanted value of each tracked key. Without, each value of the asked keys."""
        updates = [
            (update["key"], update["value"], text, depth)
            for text, depth in row.needles
            for update in find_all(self.update, text, key=_KEY, value=_VALUE)
        ]
        in_order = updates if self.which == "current" else updates[::-1]
        wanted = {key: value for key, value, _, _ in in_order}
        return [
            Candidate([value], text, depth)
            for key, value, text, depth in updates
            if value == wanted[key] or not self.distractors
        ]

    def solve(self, text: str) -> Solution:
        longest_list = 40 * self.asked
        keys = re.compile(rf"\w+(?:{re.escape(self.comma)}\w+)*")
        question = read_question(
            self.question, text, longest_list, which=re.compile("current|first"), keys=keys
        )
        which = question.groupdict().get("which", self.which)
        target = []
        spans = []
        for key in question["keys"].split(self.comma):
            found = find_all(self.update, text, key=key, value=_VALUE)
            updates = [update for update in found if not text[update.start() - 1 : update.start()].isalpha()]
            if not updates:
                raise Unsolvable(f"{key} is never given a value")
            wanted = updates[-1 if which == "current" else 0]
            refuse_whole_leak(wanted["value"], text, [wanted.span()])
            target.append(wanted["value"])
            spans += [update.span() for update in updates]
        return Solution(target, spans, complete=not self.distractors)
