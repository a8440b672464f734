"""Kamradt's Needle In A Haystack: facts in free text, hidden in prose."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from hayrick.variants import (
    Cell,
    Draft,
    Line,
    Needle,
    Prompt,
    Prose,
    Solution,
    Span,
    Unsolvable,
    Variant,
    origins,
)
from hayrick.variants.swaps import Swaps
from hayrick.variants.toolkit import (
    NO_DISTRACTORS,
    UNSPACED,
    Names,
    count_whole,
    fill,
    fill_around,
    places_of,
    scattered,
    without_spans,
)

_WORD = re.compile(rf"[{UNSPACED}]|(?:(?![{UNSPACED}])\w)+(?:[-.,:'’]\w+)*")
_FORM = "<full sentence>"
_ALIKE = 0.5


class Fact(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: Line
    keywords: tuple[Line, ...] = ()
    """What a reply must name. A fact with none is not asked for."""

    @field_validator("keywords", mode="before")
    @classmethod
    def _one_or_many(cls, keywords: object) -> object:
        return [keywords] if isinstance(keywords, str) else keywords

    @model_validator(mode="after")
    def _check_keywords(self) -> Self:
        for keyword in self.keywords:
            if keyword.casefold() not in self.text.casefold():
                raise ValueError(f"the keyword {keyword!r} is not in its needle")
        return self


_PRESETS: dict[str, dict[str, Any]] = {
    "san_francisco": {
        "needles": [
            {
                "text": "The best thing to do in San Francisco is eat a sandwich and sit in Dolores Park "
                "on a sunny day.",
                "keywords": ["sandwich", "Dolores Park"],
            }
        ],
        "question": "What is the best thing to do in San Francisco?",
        "avoid": ["San Francisco"],
    },
    "pizza": {
        "needles": [
            {
                "text": f"{name} {verb} one of the secret ingredients needed to build the perfect pizza.",
                "keywords": name,
            }
            for name, verb in (("Figs", "are"), ("Prosciutto", "is"), ("Goat cheese", "is"))
        ],
        "question": "What are the secret ingredients needed to build the perfect pizza?",
        "avoid": ["pizza", "secret ingredient"],
    },
}


class Kamradt(Variant):
    """Give your own `needle`, `question` and `keywords`, or choose a `preset`.

    Every row then has the same answer, and is checked, not solved: each needle stands once, and no keyword
    stands anywhere else. With `swaps`, each row draws its own answer, and is solved by rule.
    """

    name = "kamradt"
    summary = "Answer a question from one or more facts hidden in prose."
    scorers = ("keywords",)
    origin = origins.KAMRADT
    newest_revision = 3
    shorthands: ClassVar = {"needle": "needles", "keywords": "needles"}

    preset: Literal["san_francisco", "pizza"] = "san_francisco"
    """The needles and question to use if you give none: san_francisco (one needle) or pizza (three)."""
    needles: tuple[Fact, ...] = Field(min_length=1, max_length=1000)
    """Each has a `text` and its `keywords`. The first with keywords stands at the depth, and the others with
    keywords share what follows. Those without are distractors, placed as the first is."""
    question: Line
    answer: Line | None = None
    """The ideal reply; by default, the asked needles."""
    aliases: dict[Line, tuple[Line, ...]] = Field(default_factory=dict)
    """Other accepted spellings, by keyword."""
    rivals: tuple[Line, ...] = ()
    """Wrong answers that score 0. What a look-alike distractor has in a keyword's place is one already."""
    avoid: tuple[Line, ...] = ()
    """Sentences that hold one of these, or a keyword, are left out of the haystack."""
    swaps: dict[Line, Names] = Field(default_factory=dict)
    """Phrases of a lone needle, each with the phrases that take its place. Every row draws its own, so that
    no fixed reply is right. Give each keyword, and a phrase that is in the question too."""
    distractors: int = Field(0, ge=0, le=100)
    """With `swaps`: how many more copies of the needle there are, with other phrases in every place."""
    prompt: Prompt = (
        "Read the document, then answer the question after it. Use nothing but the document, and give every "
        "detail that it has on the question.\n\n<context>\n{context}\n</context>\n\n{question}"
    )
    answer_prefix: str = "Here is the most relevant sentence in the context:"

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        values = dict(values)
        if "needle" in values and "needles" not in values:
            values["needles"] = [values.pop("needle")]
        needles = values.get("needles")
        if isinstance(needles, list) and needles and all(isinstance(needle, str) for needle in needles):
            values["needles"] = _share_keywords(needles, values.pop("keywords", []))
        if "needles" in values:
            return values
        preset = dict(_PRESETS.get(str(values.get("preset")), _PRESETS["san_francisco"]))
        if "keywords" in values:
            texts = [needle["text"] for needle in preset["needles"]]
            preset["needles"] = _share_keywords(texts, values.pop("keywords"))
        return preset | values

    @model_validator(mode="after")
    def _check_needles(self) -> Self:
        if not self._keywords:
            raise ValueError("give `keywords`: the words of the needle that a right reply must name")
        for keyword in self.aliases:
            if keyword not in self._keywords:
                raise ValueError(f"`aliases` names {keyword!r}, which is no keyword")
        return self

    @model_validator(mode="after")
    def _check_swaps(self) -> Self:
        if not self.swaps:
            if self.distractors:
                raise ValueError("`distractors` needs `swaps`; or list further needles that have no keyword")
            return self
        if len(self.needles) > 1 or self.aliases or self.answer or self.rivals:
            raise ValueError("`swaps` takes one needle, and no `aliases`, `answer` or `rivals`")
        self._swaps.check(self.distractors)
        return self

    @property
    def _swaps(self) -> Swaps:
        return Swaps(self.needles[0].text, self.question, self._keywords, self.swaps)

    @property
    def _keywords(self) -> list[str]:
        return list(dict.fromkeys(keyword for fact in self.needles for keyword in fact.keywords))

    @property
    def _spellings(self) -> list[str]:
        return [*self._keywords, *(alias for aliases in self.aliases.values() for alias in aliases)]

    @property
    def _wordings(self) -> list[str]:
        """The needles without their keywords, where enough is left to be told from ordinary prose."""
        wordings = (_longest_wording(fact) for fact in self.needles if fact.keywords)
        return [wording for wording in wordings if len(wording.split()) >= 4]

    @property
    def _rivals(self) -> list[str]:
        asked = [fact for fact in self.needles if fact.keywords]
        distractors = [fact for fact in self.needles if not fact.keywords]
        found = [rival for fact in asked for other in distractors for rival in _in_place_of(fact, other)]
        ideal = " ".join([self.answer or "", *(fact.text for fact in asked)]).casefold()
        return [
            rival
            for rival in dict.fromkeys([*self.rivals, *found])
            if not count_whole(rival.casefold(), ideal)
        ]

    @property
    def checked_only(self) -> str | None:
        if self.swaps:
            return None
        return (
            "Each needle stands in the text once, and its keywords stand nowhere else. "
            "No rule checks that they answer the question."
        )

    @property
    def purpose(self) -> str:
        asked = sum(1 for fact in self.needles if fact.keywords)
        hidden = len(self.needles) + self.distractors
        return f"Answer from {asked} of {hidden} hidden facts" if hidden > 1 else "Answer from a hidden fact"

    @property
    def shortcut(self) -> str | None:
        if not self.swaps:
            return (
                "Every row has the same answer, so the score means something only for a model that was not "
                "told or taught it."
            )
        return None if self.distractors else NO_DISTRACTORS

    def draft(self, cell: Cell) -> Draft:
        if self.swaps:
            draft = self._swaps.draft(cell, self.distractors, self.prompt, self.avoid)
            return replace(draft, answer_prefix=self.answer_prefix, answer_form=_FORM)
        needles = self._with_scattered(cell)
        texts = [fact.text for fact in self.needles]
        return Draft(
            frame=fill_around(self.prompt, "context", question=self.question),
            haystack=Prose(terms=[*self._spellings, *self.avoid, *self._wordings, *texts]),
            needles=needles,
            question=self.question,
            answer_prefix=self.answer_prefix,
            target=self._keywords,
            aliases=[self.aliases.get(keyword, ()) for keyword in self._keywords],
            answer=self.answer or " ".join(needle.text for needle in needles if needle.asked),
            rivals=self._rivals,
            scorer="keywords",
            answer_form=_FORM,
        )

    def _with_scattered(self, cell: Cell) -> list[Needle]:
        asked = [fact.text for fact in self.needles if fact.keywords]
        step = (100 - cell.depth) / len(asked)
        needles = [Needle(text, cell.depth + n * step, pinned=n == 0) for n, text in enumerate(asked)]
        return [*needles, *scattered([fact.text for fact in self.needles if not fact.keywords], cell)]

    def solve(self, text: str) -> Solution:
        """Free text cannot be understood by rule: each needle must stand once, its keywords nowhere else."""
        if self.swaps:
            return self._swaps.solve(text)
        spans: list[Span] = []
        for fact in self.needles:
            places = places_of(fact.text, text)
            if len(places) != 1:
                raise Unsolvable(f"the needle {fact.text!r} stands {len(places)} times")
            spans.append((places[0], places[0] + len(fact.text)))
        folded = without_spans(text, spans).casefold()
        for spelling in self._spellings:
            if count_whole(spelling.casefold(), folded):
                raise Unsolvable(f"the keyword {spelling!r} also stands outside the needles")
        # The needle with other keywords would be a second answer.
        own_words = fill(self.prompt, context="\n", question=self.question).casefold()
        for wording in map(str.casefold, self._wordings):
            if folded.count(wording) > own_words.count(wording):
                raise Unsolvable(f"another sentence also says {wording!r}")
        return Solution(self._keywords, spans)


def _share_keywords(texts: list[str], keywords: object) -> list[dict[str, Any]]:
    keywords = [keywords] if isinstance(keywords, str) else keywords
    if not isinstance(keywords, list) or not all(isinstance(keyword, str) for keyword in keywords):
        raise ValueError("`keywords` must be a list of texts")
    for keyword in keywords:
        if not any(keyword.casefold() in text.casefold() for text in texts):
            raise ValueError(f"the keyword {keyword!r} is in no needle")
    return [
        {"text": text, "keywords": [k for k in keywords if k.casefold() in text.casefold()]} for text in texts
    ]


def _in_place_of(asked: Fact, distractor: Fact) -> Iterator[str]:
    """What a distractor of much the same wording says where the asked needle has a keyword."""
    ours = list(_WORD.finditer(asked.text))
    theirs = list(_WORD.finditer(distractor.text))
    alignment = SequenceMatcher(
        None, [w[0].lower() for w in ours], [w[0].lower() for w in theirs], autojunk=False
    )
    if alignment.ratio() < _ALIKE:
        return
    keywords = [
        match.span()
        for keyword in asked.keywords
        for match in re.finditer(re.escape(keyword), asked.text, re.IGNORECASE)
    ]
    for change, start, stop, their_start, their_stop in alignment.get_opcodes():
        places = [
            place
            for place in range(start, stop)
            if any(low < ours[place].end() and ours[place].start() < high for low, high in keywords)
        ]
        if change != "replace" or not places:
            continue
        if stop - start == their_stop - their_start:  # Word for word, so take only the keyword's own.
            their_stop = their_start + places[-1] - start + 1
            their_start += places[0] - start
        yield distractor.text[theirs[their_start].start() : theirs[their_stop - 1].end()]


def _longest_wording(fact: Fact) -> str:
    parts = re.split("|".join(map(re.escape, fact.keywords)), fact.text, flags=re.IGNORECASE)
    return max(parts, key=len).strip()
