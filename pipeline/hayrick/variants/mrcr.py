"""MRCR: a user makes one request several times in a long chat, and then asks for the i-th reply again."""

import math
import re
import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import product
from typing import Literal, Self

from pydantic import Field, model_validator

from hayrick.text.words import other_nouns
from hayrick.variants import (
    Blocks,
    Cell,
    Draft,
    LeftOut,
    Needle,
    Solution,
    Unsolvable,
    Variant,
    origins,
)
from hayrick.variants.toolkit import Rng, Sentences, fill, nouns, places_of, refuse_leak

# Each starts with a consonant, as the requests say "a".
FORMATS = (
    *("poem", "riddle", "short story", "blog post", "tweet"),
    *("letter", "song", "speech", "news article", "diary entry"),
)
STYLES = ("formal", "casual", "humorous", "technical", "dramatic")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
NUMERALS = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th")

REQUEST = {
    "message": "Write a {format} about {topic} in {style} style.",
    "turns": "write a {format} about {topic}",
}
QUESTION = {
    "message": "Prepend {prefix} to the {ordinal} {format} about {topic} in a {style} style. "
    "Do not include any other text in your response.",
    "turns": "Prepend {prefix} to the {numeral} (1 indexed) {format} about {topic}. "
    "Do not include any other text in your response.",
}
PREFIX_LENGTH = {"message": 12, "turns": 10}
INSTRUCTION = (
    "In this conversation a user requests many pieces of writing, and the assistant answers each with a "
    "passage of prose. At the end, copy one of those answers word for word. An example:"
)
EXAMPLE = """\
User: {request}
Assistant: The wind took them.
User: {request}
Assistant: Two were red.
User: {question}
Assistant: {prefix}Two were red."""
OPENING = {
    "message": "{instruction}\n\n======== EXAMPLE 1 ========\n{example}\n======== END EXAMPLE 1 ========\n\n"
    "======== EXAMPLE 2 ========\n\n",
    "turns": "User: {instruction}\n\n======EXAMPLE======\n{example}\n======END EXAMPLE======\n\n"
    "Assistant: Understood.\n\n",
}
CLOSING = {"message": "\n\nUser: {question}\n\nAssistant:", "turns": "\n\nUser: {question}"}

_KEYS_PER_TOPIC = 6
_MOST_ALIKE = 0.2
_TRIES = 20
_CHARACTERS_PER_TOKEN = 5
_COMMON_SENTENCE = 40  # A shorter sentence may come twice without making two passages alike.
_MOST_COSTLY = 0.05
_COSTLY = re.compile("[0-9A-Z]")
_MARKER = re.compile("User:|Assistant:|======")
_LONG_WORD = re.compile(r"\b[^\W\d_]{5,}\b")
_LAST_REQUEST = re.compile(
    r"Prepend (?P<prefix>\w+) to the (?P<place>\w+)(?: \(1 indexed\))? (?P<format>.+?) about (?P<topic>\w+)"
    r"(?: in a (?P<style>\w+) style)?\. Do not include any other text in your response\.(?:\n\nAssistant:)?"
)

Key = dict[str, str]
"""The format, topic and style of a request."""
Topic = tuple[str, Sequence[str]]
"""A word, and the passages that are set aside for it."""


class Mrcr(Variant):
    """No model wrote the replies.

    Each is a run of sentences from the recipe's haystack that holds its topic, and no two share a sentence.
    So the corpus must be longer than a row, with spaces between its words; the built-in one fills 1M
    tokens. The wording is English.
    """

    name = "mrcr"
    summary = "Copy the i-th reply to a request that a long conversation holds several times."
    scorers = ("passage", "passage_exact", "mrcr_openai")
    origin = origins.MICHELANGELO
    has_depth = False

    form: Literal["message", "turns"] = "message"
    """Whether the conversation is written out in one message (DeepMind's) or is chat turns (OpenAI's)."""
    needles: int = Field(2, ge=2, le=len(ORDINALS))
    """How many times each request is made. The originals have 2, 4 or 8."""
    shortest: int = Field(400, ge=400, le=10_000)
    """The fewest characters in a reply. To the originals' rules, shorter texts all look alike."""
    longest: int = Field(600, le=20_000)
    """The most characters in a reply. The default `reserve` grows with it, as it must hold one."""
    questions_per_context: int = Field(1, ge=1, le=256)
    """How many rows in a run ask about one conversation."""

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if self.longest < self.shortest + 100:
            raise ValueError(
                "`longest` must be at least 100 above `shortest`, as replies are whole sentences"
            )
        return self

    @property
    def uses_corpus(self) -> bool:
        return True

    @property
    def uses_word_lists(self) -> bool:
        return True

    @property
    def has_turns(self) -> bool:
        return self.form == "turns"

    @property
    def rows_per_draft(self) -> int:
        return self.questions_per_context

    @property
    def purpose(self) -> str:
        layout = "chat turns" if self.has_turns else "one message"
        return f"One of {self.needles} replies to the same request, in {layout}"

    @property
    def shortcut(self) -> str:
        return (
            f"Copying any one of the {self.needles} replies to the request, without counting, scores "
            f"{1 / self.needles:.2f}."
        )

    @property
    def default_reserve(self) -> int:
        return 100 + self.longest // 3

    def draft(self, cell: Cell) -> Draft:
        assert cell.corpus is not None
        topics = _topics(cell.corpus, _KEYS_PER_TOPIC * self.needles, self.shortest, self.longest)
        asked_keys = math.ceil(self.rows_per_draft / self.needles)
        if len(topics) * _KEYS_PER_TOPIC <= asked_keys:
            raise LeftOut("the haystack has too few passages that share a word")
        for attempt in range(_TRIES):
            requests = self._requests(cell.rng(f"requests {attempt}"), topics)
            asked = [next(requests) for _ in range(asked_keys)]
            # Ordinals take turns, so that any run of rows is balanced.
            questions = [
                (row // self.needles, (cell.index + row) % self.needles) for row in range(self.rows_per_draft)
            ]
            if not any(_has_a_double(asked[key][1], place) for key, place in questions):
                break
        else:
            raise LeftOut("the haystack's passages are too much alike")

        rng = cell.rng("depths")
        needles: list[Needle] = []
        for key, replies in asked:
            depths = sorted(100 * rng.fraction() for _ in replies)
            needles += map(Needle, self._exchanges(key, replies), depths)
        haystack = Blocks(self._filler(cell, requests))
        first, *others = (
            self._row(
                cell.rng(f"prefix {row}"), *asked[key], place, _marked(needles, key, self.needles), haystack
            )
            for row, (key, place) in enumerate(questions)
        )
        return replace(first, others=others)

    def _requests(self, rng: Rng, topics: Sequence[Topic]) -> Iterator[tuple[Key, list[str]]]:
        """Every request that the corpus can answer, with its replies.

        All topics get the same formats and styles, so each request has others that differ in one slot.
        """
        styles = rng.sample(STYLES, 1 if self.has_turns else 2)
        kinds = list(product(rng.sample(FORMATS, _KEYS_PER_TOPIC // len(styles)), styles))
        deal = rng.permutation(_KEYS_PER_TOPIC * self.needles).reshape(_KEYS_PER_TOPIC, -1).tolist()
        for number in rng.permutation(len(topics)).tolist():
            topic, passages = topics[number]
            for (kind, style), places in zip(kinds, deal, strict=True):
                yield {"format": kind, "topic": topic, "style": style}, [passages[place] for place in places]

    def _exchanges(self, key: Key, replies: Sequence[str]) -> list[str]:
        request = REQUEST[self.form].format_map(key)
        return [f"User: {request}\n\nAssistant: {reply}" for reply in replies]

    def _filler(self, cell: Cell, requests: Iterator[tuple[Key, list[str]]]) -> Iterator[str]:
        """The other exchanges. They are shuffled a window's worth at a time, so that a request recurs."""
        rng = cell.haystack_rng("order")
        enough = 2 * _CHARACTERS_PER_TOKEN * cell.length // (self.shortest + self.longest)
        batch: list[str] = []
        for key, replies in requests:
            batch += self._exchanges(key, replies)
            if len(batch) >= enough:
                yield from (batch[place] for place in rng.permutation(len(batch)).tolist())
                batch = []
        yield from (batch[place] for place in rng.permutation(len(batch)).tolist())

    def _row(
        self, rng: Rng, key: Key, replies: list[str], place: int, needles: list[Needle], haystack: Blocks
    ) -> Draft:
        prefix = "".join(rng.sample(string.ascii_letters + string.digits, PREFIX_LENGTH[self.form]))
        question = self._question(key, place, prefix)
        answers = [prefix + reply for reply in replies]
        return Draft(
            frame=(self._opening(), fill(CLOSING[self.form], question=question)),
            haystack=haystack,
            needles=needles,
            question=question,
            answer_prefix="Assistant:" if self.has_turns else "",
            target=[answers[place]],
            answer=answers[place],
            rivals=answers[:place] + answers[place + 1 :],
            scorer="passage",
            details={"prefix": prefix, "ordinal": place + 1},
            turns=self.has_turns,
        )

    def _question(self, key: Key, place: int, prefix: str) -> str:
        return fill(
            QUESTION[self.form], **key, prefix=prefix, ordinal=ORDINALS[place], numeral=NUMERALS[place]
        )

    def _opening(self) -> str:
        key = {"format": "fable", "topic": "kites", "style": "plain"}
        prefix = "k7Qx2mPz9wLb"[: PREFIX_LENGTH[self.form]]
        request = fill(REQUEST[self.form], **key)
        example = fill(EXAMPLE, request=request, question=self._question(key, 1, prefix), prefix=prefix)
        return fill(OPENING[self.form], instruction=INSTRUCTION, example=example)

    def solve(self, text: str) -> Solution:
        asked = _LAST_REQUEST.fullmatch(text[text.rfind("\n\nUser: ") :].removeprefix("\n\nUser: "))
        if not asked:
            raise Unsolvable("there is no question")
        wanted = f"a {asked['format']} about {asked['topic']}"
        request = f"Write {wanted} in {asked['style']} style." if asked["style"] else f"write {wanted}"
        lead = f"User: {request}\n\nAssistant: "
        spans = [(start, text.find("\n\nUser: ", start)) for start in places_of(lead, text)]
        replies = [text[start + len(lead) : end] for start, end in spans]
        if len(replies) != self.needles or len(set(replies)) != self.needles:
            raise Unsolvable(f"the request has {len(replies)} replies, of which {len(set(replies))} differ")
        names = NUMERALS if asked["place"][0].isdigit() else ORDINALS
        if asked["place"] not in names[: len(replies)]:
            raise Unsolvable(f"there is no {asked['place']} reply")
        reply = replies[names.index(asked["place"])]
        refuse_leak(reply, text, spans)
        return Solution([asked["prefix"] + reply], spans, complete=False)


def _marked(needles: list[Needle], key: int, repeats: int) -> list[Needle]:
    """The needles, with those of one request marked as asked: each of them counts towards the ordinal."""
    return [
        Needle(needle.text, needle.depth, asked=number // repeats == key)
        for number, needle in enumerate(needles)
    ]


def _has_a_double(replies: list[str], place: int) -> bool:
    """Whether another of the replies would earn real credit for this one, by either original's rule."""
    gold = replies[place]
    return any(
        _likeness(*pair) >= _MOST_ALIKE
        for rival in replies[:place] + replies[place + 1 :]
        for pair in ((gold, rival), (rival, gold))
    )


@lru_cache(maxsize=2**15)  # It is slow, and a row has the same replies at every length.
def _likeness(first: str, second: str) -> float:
    matcher = copy(_matcher_against(second))
    matcher.set_seq1(first)
    return matcher.ratio()


@lru_cache(maxsize=len(ORDINALS))
def _matcher_against(text: str) -> SequenceMatcher[str]:
    """A matcher indexes its second text, which all the comparisons with that text can share."""
    return SequenceMatcher(None, "", text)


@lru_cache(maxsize=4)
def _topics(corpus: Sentences, size: int, shortest: int, longest: int) -> list[Topic]:
    """Words, each with `size` passages that hold it. No passage is given to two words."""
    passages, holders = _indexed_passages(corpus, shortest, longest)
    common = [word for word in holders if len(holders[word]) >= size and word.islower()]
    # English nouns make the most natural topics. A corpus in another language has next to none.
    english = {noun for noun in (*nouns(), *other_nouns()) if not noun.endswith("ing")}.intersection(common)
    words = english if len(english) * 20 > len(common) else common
    taken: set[int] = set()
    topics: list[Topic] = []
    # Rare words choose first, as common ones can still find passages among those that are left.
    for word in sorted(words, key=lambda word: (len(holders[word]), word)):
        free = [number for number in holders[word] if number not in taken]
        if len(free) >= size:
            spread = free[:: len(free) // size][:size]
            taken.update(spread)
            topics.append((word, [passages[number] for number in spread]))
    return topics


@lru_cache(maxsize=2)
def _indexed_passages(
    corpus: Sentences, shortest: int, longest: int
) -> tuple[list[str], dict[str, list[int]]]:
    """The passages, and for each long word the numbers of those that hold it."""
    passages = list(dict.fromkeys(_passages(corpus, shortest, longest)))
    holders = defaultdict(list)
    for number, passage in enumerate(passages):
        for word in set(_LONG_WORD.findall(passage)):
            holders[word].append(number)
    return passages, holders


def _passages(corpus: Sentences, shortest: int, longest: int) -> Iterator[str]:
    """Runs of whole sentences, each on one line. No two share a sentence, even if the corpus repeats one."""
    seen = set()
    run: list[str] = []
    for number in range(len(corpus)):
        sentence = " ".join(corpus[number].split())
        if _MARKER.search(sentence) or (len(sentence) > _COMMON_SENTENCE and sentence in seen):
            run = []
            continue
        seen.add(sentence)
        run.append(sentence)
        while len(passage := " ".join(run)) > longest:
            del run[0]
        if len(passage) >= shortest:
            # Figures and capitals take so many tokens that a copy could outrun the reserve.
            if len(_COSTLY.findall(passage)) <= _MOST_COSTLY * longest:
                yield passage
            run = []
