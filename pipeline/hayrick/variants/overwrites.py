"""Proactive interference: a stream of updates to a few keys, and a question about their last values."""

import re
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
    Rng,
    adjectives,
    fill,
    fill_around,
    nouns,
    places_of,
    pools,
    read_question,
    refuse_whole_leak,
    scattered,
)

UPDATE = "{key}: {adjective} {noun};"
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
_VALUE = re.compile(r"([a-z]+ [a-z]+);")


@cache
def _vocabulary() -> tuple[list[str], Pool, Pool]:
    """The keys, and the adjectives and nouns of values. No word is in two of them."""
    reserved = set(_RESERVED.split())
    things = [noun for noun in nouns() if len(noun) > 3 and noun not in reserved]
    keys = things[::_NOUNS_PER_KEY]
    del things[::_NOUNS_PER_KEY]
    qualities = sorted(set(adjectives()) - set(nouns()) - reserved)
    return keys, pools.listed(qualities), pools.listed(things)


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
    """With `answer_line`, {answer_format} is empty. Otherwise it asks for a {statement} about each key."""

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if self.keys < self._tracked + 2:
            raise ValueError(
                f"`keys` must be at least 2 above the {self._tracked} that `asked` and `distractors` take, "
                "as other keys fill the length"
            )
        return self

    @property
    def _tracked(self) -> int:
        """How many keys have a history of just `updates` values."""
        return self.asked * (1 + self.distractors)

    @property
    def uses_word_lists(self) -> bool:
        return True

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
        all_keys, qualities, things = _vocabulary()
        values = Pool(
            "values",
            qualities.size * things.size,
            lambda number: f"{qualities.render(number // things.size)} {things.render(number % things.size)}",
        )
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
        stale = [value for history in histories[: self.asked] for value in history if value not in gold]
        needles = self._needles(cell, tracked, histories, wanted)
        question = fill(QUESTION, which=self.which, keys=", ".join(asked))
        frame = self._frame(question, asked, cell.answer_line)
        key_pool = pools.listed(all_keys)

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
                haystack=Items(UPDATE, size, columns, separator=" ", loose=True),
                needles=needles,
                question=question,
                answer_prefix=f"The {self.which} value of {asked[0]} is",
                target=gold,
                answer=self._answer(asked, gold),
                answer_form=", ".join(["<key>: <value>"] * min(self.asked, 2) + ["..."] * (self.asked > 2)),
                rivals=stale,
                scorer="stated_values",
                details={"keys": asked, "which": self.which, "updates": size + len(needles)},
            )

        return Growing(at_size)

    def _frame(self, question: str, asked: list[str], answer_line: bool) -> tuple[str, str]:
        statement = fill(STATEMENT, which=self.which, key="<key>", value="<value>")
        return fill_around(
            self.prompt,
            "context",
            question=question,
            keys=", ".join(asked),
            statement=statement,
            answer_format="" if answer_line else fill(ANSWER_FORMAT, statement=statement),
        )

    def _answer(self, asked: list[str], gold: list[str]) -> str:
        pairs = zip(asked, gold, strict=True)
        return "\n".join(fill(STATEMENT, which=self.which, key=key, value=value) for key, value in pairs)

    def _needles(self, cell: Cell, keys: list[str], histories: list[list[str]], wanted: int) -> list[Needle]:
        """The updates of the tracked keys. Each set of them stands around its depth as the asked set does."""
        leaders = scattered(keys[self.asked :: self.asked], cell)
        set_depths = [cell.depth, *(leader.depth for leader in leaders)]
        rng = cell.rng("depths")
        depths = [self._depths(rng, depth, not place) for depth in set_depths for place in range(self.asked)]
        order = rng.shuffled(range(len(keys)))
        return [
            Needle(
                f"{keys[place]}: {histories[place][turn]};",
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
        updates = [(*text.removesuffix(";").split(": "), text, depth) for text, depth in row.needles]
        in_order = updates if self.which == "current" else updates[::-1]
        wanted = {key: value for key, value, _, _ in in_order}
        return [
            Candidate([value], text, depth)
            for key, value, text, depth in updates
            if value == wanted[key] or not self.distractors
        ]

    def solve(self, text: str) -> Solution:
        longest_list = 40 * self.asked
        question = read_question(
            QUESTION, text, longest_list, which=re.compile("current|first"), keys=re.compile("[a-z, ]+")
        )
        target = []
        spans = []
        for key in question["keys"].split(", "):
            updates = [
                (start, value)
                for start in places_of(f"{key}: ", text)
                if not text[start - 1 : start].isalpha()
                and (value := _VALUE.match(text, start + len(key) + 2))
            ]
            if not updates:
                raise Unsolvable(f"{key} is never given a value")
            _, value = updates[-1 if question["which"] == "current" else 0]
            refuse_whole_leak(value[1], text, [value.span()])
            target.append(value[1])
            spans += [(start, value.end()) for start, value in updates]
        return Solution(target, spans, complete=not self.distractors)
