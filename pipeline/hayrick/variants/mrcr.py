"""MRCR: a user makes one request several times in a long chat, and then asks for the i-th reply again."""

import math
import re
import string
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from hayrick.variants import (
    Candidate,
    Cell,
    Draft,
    Growing,
    Guesses,
    Items,
    LeftOut,
    Locate,
    Needle,
    Pool,
    Shown,
    Solution,
    Unsolvable,
    Variant,
    origins,
)
from hayrick.variants.toolkit import (
    Ints,
    Rng,
    Sentences,
    fill,
    nouns,
    other_nouns,
    places_of,
    pools,
    refuse_leak,
)

# Each starts with a consonant, as the requests say "a".
FORMATS = (
    *("poem", "riddle", "short story", "blog post", "tweet"),
    *("letter", "song", "speech", "news article", "diary entry"),
)
STYLES = ("formal", "casual", "humorous", "technical", "dramatic")
_UNITS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
ORDINALS = (
    *(*_UNITS, "tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth"),
    *("seventeenth", "eighteenth", "nineteenth", "twentieth", *(f"twenty-{unit}" for unit in _UNITS)),
    *("thirtieth", "thirty-first", "thirty-second"),
)
NUMERALS = tuple(f"{number}{word[-2:]}" for number, word in enumerate(ORDINALS, start=1))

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

_REQUESTS_PER_TOPIC = 4
_REQUESTS_PER_SET = 2 * _REQUESTS_PER_TOPIC
_POSITIONS = 2**20
_MOST_ALIKE = 0.2
_TRIES = 20
_COMMON_SENTENCE = 40  # A shorter sentence may come twice without making two passages alike.
_MOST_COSTLY = 0.05
_COSTLY = re.compile("[0-9A-Z]")
_MARKER = re.compile("User:|Assistant:|======")
_LONG_WORD = re.compile(r"\b[a-z]{5,}\b")
_LAST_REQUEST = re.compile(
    r"Prepend (?P<prefix>\w+) to the (?P<place>[\w-]+)(?: \(1 indexed\))? (?P<format>.+?) "
    r"about (?P<topic>\w+)(?: in a (?P<style>\w+) style)?\. "
    r"Do not include any other text in your response\.(?:\n\nAssistant:)?"
)


@dataclass(frozen=True)
class _Talk:
    """Every exchange that the corpus can supply, request by request. A row takes the first so many."""

    exchanges: Items
    """The format, topic, style and reply of each."""
    positions: Ints
    """The exchanges stand in the order of these, which rise within each request."""


class Mrcr(Variant):
    """No model wrote the replies.

    Each is a run of sentences from the recipe's haystack, and no two share a sentence. So the corpus must be
    longer than a row; the built-in one fills 1M tokens. The replies on a topic come from one stretch of it,
    and the topic is a noun that is common there. The wording is English.
    """

    name = "mrcr"
    summary = "Copy the i-th reply to a request that a long conversation holds several times."
    scorers = ("passage", "passage_exact", "mrcr_openai")
    origin = origins.MICHELANGELO
    has_depth = False
    newest_revision = 2
    takes_answer_line = False

    form: Literal["message", "turns"] = "message"
    """Whether the conversation is written out in one message (DeepMind's) or is chat turns (OpenAI's)."""
    needles: int = Field(2, ge=2, le=len(ORDINALS))
    """How many times each request is made. The originals have 2, 4 or 8."""
    ends: bool = True
    """Whether the first and the last reply are asked for too. Those can be found without counting."""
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
        if not self._places:
            raise ValueError("with `ends: false`, `needles` must be at least 3")
        return self

    @property
    def _places(self) -> range:
        """Which of a request's replies may be asked for, from 0."""
        return range(self.needles) if self.ends else range(1, self.needles - 1)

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
    def purpose(self) -> str:
        layout = "chat turns" if self.has_turns else "one message"
        return f"One of {self.needles} replies to the same request, in {layout}"

    @property
    def shortcut(self) -> str | None:
        return "The first and the last reply can be found without counting." if self.ends else None

    @property
    def default_reserve(self) -> int:
        return 100 + self.longest // 3

    def draft(self, cell: Cell) -> Growing:
        # Ordinals take turns, so that any run of rows is balanced.
        places = self._places
        wanted = [
            row // len(places) * self.needles + places[(cell.index + row) % len(places)]
            for row in range(self.rows_per_draft)
        ]
        hidden = math.ceil(self.rows_per_draft / len(places)) * self.needles
        talk = self._fair_talk(cell, wanted, hidden)
        texts = [talk.exchanges.text(number) for number in range(hidden)]
        drafts = [self._row(cell.rng(f"prefix {row}"), talk, number) for row, number in enumerate(wanted)]

        def at_size(size: int, _locate: Locate) -> Draft:
            order = talk.positions[: hidden + size].argsort(kind="stable")
            haystack = talk.exchanges.at(order[order >= hidden])
            spots = np.flatnonzero(order < hidden).tolist()
            gaps = {int(order[spot]): spot - turn for turn, spot in enumerate(spots)}
            return Draft.sharing(
                replace(
                    draft,
                    haystack=haystack,
                    needles=[Needle(texts[each], asked=each == gold, gap=gap) for each, gap in gaps.items()],
                )
                for draft, gold in zip(drafts, wanted, strict=True)
            )

        return Growing(at_size, most=len(talk.positions) - hidden)

    def _fair_talk(self, cell: Cell, wanted: list[int], hidden: int) -> _Talk:
        """A conversation in which no other reply to its request could pass for a wanted one."""
        assert cell.corpus is not None
        size = _REQUESTS_PER_TOPIC * self.needles
        topics, passages = _topics(cell.corpus, size, self.shortest, self.longest)
        if topics.size < 2 or passages.size <= hidden:
            raise LeftOut("the haystack has too few passages")
        for attempt in range(_TRIES):
            talk = self._talk(cell.rng(f"requests {attempt}"), topics, passages)
            if not any(_has_a_double(self._replies(talk, each), each % self.needles) for each in wanted):
                return talk
        raise LeftOut("the haystack's passages are too much alike")

    def _talk(self, rng: Rng, topics: Pool, passages: Pool) -> _Talk:
        """Requests come in sets that cross two topics with four kinds, so each has the same look-alikes."""
        sets = topics.size // 2
        requests = sets * _REQUESTS_PER_SET
        # The place of each request in its set is drawn, so the first, which is asked, is like the rest.
        shuffled = _shuffled_in_runs(rng, requests, _REQUESTS_PER_SET).repeat(self.needles)
        topic_ids = rng.permutation(topics.size)[shuffled // _REQUESTS_PER_TOPIC]
        kinds = shuffled % _REQUESTS_PER_TOPIC
        style_count = 1 if self.has_turns else 2
        formats = rng.permutation(len(FORMATS))[kinds // style_count]
        styles = rng.permutation(len(STYLES))[kinds % style_count]
        per_topic = _REQUESTS_PER_TOPIC * self.needles
        turns = np.arange(len(shuffled)) % self.needles
        dealt = _shuffled_in_runs(rng, passages.size, per_topic)
        columns = {
            "format": (pools.listed(FORMATS), formats),
            "topic": (topics, topic_ids),
            "style": (pools.listed(STYLES), styles),
            "reply": (passages, dealt[topic_ids * per_topic + kinds * self.needles + turns]),
        }
        template = f"User: {REQUEST[self.form]}\n\nAssistant: {{reply}}"
        exchanges = Items(template, len(shuffled), columns, separator="\n\n", loose=True)
        return _Talk(exchanges, _positions(rng, requests, self.needles))

    def _replies(self, talk: _Talk, number: int) -> list[str]:
        """All replies to the request of that exchange, in order."""
        first = number - number % self.needles
        return [talk.exchanges.values(each)["reply"] for each in range(first, first + self.needles)]

    def _row(self, rng: Rng, talk: _Talk, number: int) -> Draft:
        """The row that asks for the reply of that exchange, with no conversation yet."""
        place = number % self.needles
        prefix = "".join(rng.sample(string.ascii_letters + string.digits, PREFIX_LENGTH[self.form]))
        question = self._question(talk.exchanges.values(number), place, prefix)
        answers = [prefix + reply for reply in self._replies(talk, number)]
        return Draft(
            frame=(self._opening(), fill(CLOSING[self.form], question=question)),
            haystack=Items("", 0),
            needles=[],
            question=question,
            answer_prefix="Assistant:" if self.has_turns else "",
            target=[answers[place]],
            answer=answers[place],
            rivals=answers[:place] + answers[place + 1 :],
            scorer="passage",
            details={"prefix": prefix, "ordinal": place + 1},
            turns=self.has_turns,
        )

    def _question(self, key: dict[str, str], place: int, prefix: str) -> str:
        return fill(
            QUESTION[self.form], **key, prefix=prefix, ordinal=ORDINALS[place], numeral=NUMERALS[place]
        )

    def _opening(self) -> str:
        key = {"format": "fable", "topic": "kites", "style": "plain"}
        prefix = "k7Qx2mPz9wLb"[: PREFIX_LENGTH[self.form]]
        request = fill(REQUEST[self.form], **key)
        example = fill(EXAMPLE, request=request, question=self._question(key, 1, prefix), prefix=prefix)
        return fill(OPENING[self.form], instruction=INSTRUCTION, example=example)

    def candidates(self, row: Shown) -> list[Candidate]:
        asked = _read_question(row.question)
        lead = _lead(asked)
        return [
            Candidate([asked["prefix"] + text.removeprefix(lead)], text, depth)
            for text, depth in row.needles
            if text.startswith(lead)
        ]

    def shortcuts(self, row: Shown) -> dict[str, Guesses]:
        start, end = row.context
        usual = start + (end - start) * (_place(_read_question(row.question)) + 1) / (self.needles + 1)
        nearest = min(self.candidates(row), key=lambda reply: abs(row.text.find(reply.text) - usual))
        return {"the reply that stands where that ordinal usually would": [nearest.answer]}

    def solve(self, text: str) -> Solution:
        asked = _read_question(text[text.rfind("\n\nUser: ") :].removeprefix("\n\nUser: "))
        lead = _lead(asked)
        spans = [(start, text.find("\n\nUser: ", start)) for start in places_of(lead, text)]
        replies = [text[start + len(lead) : end] for start, end in spans]
        if len(replies) != self.needles or len(set(replies)) != self.needles:
            raise Unsolvable(f"the request has {len(replies)} replies, of which {len(set(replies))} differ")
        if _place(asked) >= len(replies):
            raise Unsolvable(f"there is no {asked['place']} reply")
        reply = replies[_place(asked)]
        refuse_leak(reply, text, spans)
        return Solution([asked["prefix"] + reply], spans, complete=False)


def _read_question(text: str) -> re.Match[str]:
    asked = _LAST_REQUEST.fullmatch(text)
    if not asked or asked["place"] not in ORDINALS + NUMERALS:
        raise Unsolvable("there is no question")
    return asked


def _place(asked: re.Match[str]) -> int:
    return (ORDINALS + NUMERALS).index(asked["place"]) % len(ORDINALS)


def _lead(asked: re.Match[str]) -> str:
    """What stands before each reply to the request that the question names."""
    wanted = f"a {asked['format']} about {asked['topic']}"
    request = f"Write {wanted} in {asked['style']} style." if asked["style"] else f"write {wanted}"
    return f"User: {request}\n\nAssistant: "


def _shuffled_in_runs(rng: Rng, count: int, run: int) -> Ints:
    """The numbers below `count`, with each run of so many in an order of its own."""
    order = rng.permutation(count)
    places = np.empty_like(order)
    places[order] = np.arange(count)
    return order[np.sort(places.reshape(-1, run)).ravel()]


def _positions(rng: Rng, requests: int, repeats: int) -> Ints:
    """Each request keeps to a stretch of its own, from a fifth to three fifths of the conversation.

    Spread over all of it, the k-th reply would stand near k times the usual gap.
    """
    widths = _POSITIONS // 5 + rng.integers(2 * _POSITIONS // 5, requests)
    starts = rng.integers(_POSITIONS, requests) * (_POSITIONS - widths) // _POSITIONS
    shares = np.sort(rng.integers(_POSITIONS, requests * repeats).reshape(requests, repeats))
    return (starts[:, None] + shares * widths[:, None] // _POSITIONS).ravel()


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
def _topics(corpus: Sentences, size: int, shortest: int, longest: int) -> tuple[Pool, Pool]:
    """A different topic for each run of `size` passages, and those passages."""
    passages = list(dict.fromkeys(_passages(corpus, shortest, longest)))
    unused = dict.fromkeys(noun for noun in (*nouns(), *other_nouns()) if not noun.endswith("ing"))
    topics = []
    for start in range(0, min(len(passages) // size, len(unused)) * size, size):
        counts = Counter(_LONG_WORD.findall(" ".join(passages[start : start + size])))
        common = (word for word, _ in counts.most_common() if word in unused)
        # A corpus in another language has none of the nouns.
        topics.append(next(common, None) or next(iter(unused)))
        del unused[topics[-1]]
    return pools.listed(topics), pools.listed(passages[: len(topics) * size])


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
