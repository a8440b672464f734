"""A needle that shares no word with its question, after NoLiMa. General knowledge joins the two."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Literal

from pydantic import Field

from hayrick.text.templates import compiled
from hayrick.variants import (
    Cell,
    Draft,
    Needle,
    Prompt,
    Prose,
    Solution,
    Span,
    Unsolvable,
    Variant,
    origins,
)
from hayrick.variants.toolkit import (
    any_of,
    data_table,
    fill,
    fill_around,
    folded_for,
    in_turn,
    places_of,
    refuse_whole_leak,
    scattered,
    the_one,
)

Family = Literal["landmark", "landmark_country", "city", "currency", "species", "instrument"]


@dataclass(frozen=True)
class _Wording:
    needles: tuple[str, str]
    """With the name first, and with the term first."""
    question: str


_VISIT = _Wording(
    (
        "Years ago, {name} spent a whole afternoon at {term}.",
        "Years ago, {term} had a visit from {name}.",
    ),
    "Who has been to {answer}?",
)
_WORDINGS: dict[Family, _Wording] = {
    "landmark": _VISIT,
    "landmark_country": _VISIT,
    "city": _Wording(
        (
            "For ten years, {name} had a home in {term}.",
            "For ten years, {term} was home to {name}.",
        ),
        "Who has lived in {answer}?",
    ),
    "currency": _Wording(
        (
            "That winter, {name} paid for lunch in {term}.",
            "That winter, a bill in {term} was paid by {name}.",
        ),
        "Who has used the currency of {answer}?",
    ),
    "species": _Wording(
        (
            "One morning, {name} took a photograph of {term}.",
            "One morning, {term} was photographed by {name}.",
        ),
        "Who has seen {answer}?",
    ),
    "instrument": _Wording(
        (
            "Long ago, {name} performed a solo on {term}.",
            "Long ago, a solo on {term} was performed by {name}.",
        ),
        "Who has played {answer}?",
    ),
}
_DIRECT_QUESTION = "Who is mentioned together with {term}?"
_DISTRACTOR = "By the way, the evening paper printed an article about {answer}."
_NAMES = (
    *("Tomas", "Priya", "Yusuf", "Ingrid", "Kenji", "Amara", "Mateo", "Noor", "Dmitri", "Leila", "Kwame"),
    *("Sunita", "Bjorn", "Mei", "Rafael", "Zainab", "Oskar", "Imani", "Hiro", "Lucia", "Tariq", "Freya"),
    *("Chidi", "Anika", "Pavel", "Yasmin", "Diego", "Keiko", "Emeka", "Greta", "Ravi", "Fatima", "Stefan"),
    *("Nadia", "Kofi", "Elif", "Marek", "Thandi", "Arjun", "Bianca", "Farid", "Signe", "Niko", "Soraya"),
    *("Callum", "Esme", "Idris", "Katya"),
)


@dataclass(frozen=True)
class _Fact:
    """The term implies the answer, and no other answer of its family."""

    family: str
    term: str
    answer: str
    banned: tuple[str, ...]
    """Words that point to the answer, itself among them."""


class Association(Variant):
    """The needle shares no word with the question, so finding it takes general knowledge.

    Only the method is NoLiMa's, so do not report these scores under its name. The facts are model-written,
    and each is confirmed by WordNet, tzdata or CLDR. The haystack is screened by a list of words, so a
    passage may still hint at another answer.
    """

    name = "association"
    summary = "Name the person whom a fact in prose ties to the question, with which it shares no word."
    origin = origins.NOLIMA
    scorers = ("one_answer",)
    newest_revision = 2

    families: tuple[Family, ...] = Field(tuple(_WORDINGS), min_length=1)
    """The kinds of fact: landmark (to its city), landmark_country (two hops), city and currency (to their
    country), species (to its kind of animal) and instrument (to its family)."""
    decoys: int = Field(5, ge=3, le=7)
    """How many other people are tied to other answers. Instruments have four families, so three decoys."""
    form: Literal["latent", "direct", "distractor"] = "latent"
    """latent: the test itself. direct: a control whose question names the needle's own term. distractor:
    as latent, with an irrelevant sentence that holds the question's word."""
    prompt: Prompt = (
        "Read the text, then answer the question after it. The answer is the first name of one person in the "
        "text, and may take some general knowledge.\n\n<context>\n{context}\n</context>\n\n{question}"
    )
    answer_prefix: str = "Answer:"

    @property
    def default_reserve(self) -> int:
        return 256

    @property
    def purpose(self) -> str:
        return {
            "latent": "Find a fact that shares no word with the question",
            "direct": "Find a fact by a word of the question (a control)",
            "distractor": "Find a fact that shares no word with the question, despite a sentence that does",
        }[self.form]

    @property
    def shortcut(self) -> str:
        return "The hidden sentences stand out from the prose, so the choice is among their people."

    def draft(self, cell: Cell) -> Draft:
        facts = [fact for fact in _facts() if fact.family in self.families]
        fact = facts[in_turn(cell, len(facts))]
        rng = cell.rng()
        kin = [other for other in facts if other.family == fact.family and other.answer != fact.answer]
        # One for each answer, or the answer that stands once would give itself away.
        decoys = list({other.answer: other for other in rng.shuffled(kin)}.values())[: self.decoys]
        gold, *rivals = rng.sample(_NAMES, 1 + len(decoys))
        wording = next(wording for family, wording in _WORDINGS.items() if family == fact.family)
        template = rng.choice(wording.needles)
        others = [
            fill(template, name=name, term=decoy.term) for name, decoy in zip(rivals, decoys, strict=True)
        ]
        if self.form == "distractor":
            others.append(fill(_DISTRACTOR, answer=fact.answer))
        if self.form == "direct":
            question = fill(_DIRECT_QUESTION, term=fact.term)
        else:
            question = fill(wording.question, answer=fact.answer)
        return Draft(
            frame=fill_around(self.prompt, "context", question=question),
            haystack=Prose(terms=[*fact.banned, _bare(fact.term)], names=_NAMES),
            needles=[
                Needle(fill(template, name=gold, term=fact.term), cell.depth, pinned=True),
                *scattered(others, cell),
            ],
            question=question,
            answer_prefix=self.answer_prefix,
            target=[gold],
            answer=gold,
            answer_form="<first name>",
            rivals=rivals,
            scorer="one_answer",
            details={"family": fact.family, "term": fact.term},
        )

    def solve(self, text: str) -> Solution:
        asked = {match[0]: match for match in _matches(_question_templates(), text)}
        question = the_one(asked.values(), "the question")
        needles = list(_matches([each for wording in _WORDINGS.values() for each in wording.needles], text))
        distractors = [match.span() for match in _matches([_DISTRACTOR], text)]
        if "term" in question.groupdict():
            reaching = [needle for needle in needles if needle["term"] == question["term"]]
            needle = the_one(reaching, f"a person with {question['term']}")
        else:
            facts = {fact.term: fact for fact in _facts() if fact.answer == question["answer"]}
            reaching = [needle for needle in needles if needle["term"] in facts]
            needle = the_one(reaching, f"a person who is tied to {question['answer']}")
            if shared := _stems(needle[0]) & _stems(question[0]):
                raise Unsolvable(f"the needle and the question share {min(shared)!r}")
            allowed = [*distractors, *(each.span() for each in needles)]
            self._refuse_pointers(facts[needle["term"]], text, question[0], allowed)
        refuse_whole_leak(needle["name"], text, [needle.span()])
        return Solution([needle["name"]], [*(each.span() for each in needles), *distractors])

    def _refuse_pointers(self, fact: _Fact, text: str, question: str, allowed: list[Span]) -> None:
        """Fail if the haystack itself speaks of the answer."""
        folded = folded_for(fact.banned, text)
        prompt = fill(self.prompt, context="\n", question=question)
        own_words = "\n".join([prompt, *(text[start:end] for start, end in allowed)]).casefold()
        for word in map(str.casefold, fact.banned):
            if folded.count(word) > own_words.count(word):
                raise Unsolvable(f"the haystack mentions {word!r}")


@cache
def _facts() -> tuple[_Fact, ...]:
    facts = []
    for row in data_table("associations.tsv"):
        banned = [] if row["banned"] == "-" else row["banned"].split(", ")
        facts.append(_Fact(row["family"], row["term"], row["answer"], (_bare(row["answer"]), *banned)))
    return tuple(facts)


def _bare(phrase: str) -> str:
    return re.sub(r"^(?:the|an?) ", "", phrase)


def _question_templates() -> list[str]:
    return [_DIRECT_QUESTION, *(wording.question for wording in _WORDINGS.values())]


@cache
def _pattern(template: str) -> re.Pattern[str]:
    slots = {
        "name": "[A-Z][a-z]+",
        "term": any_of(fact.term for fact in _facts()),
        "answer": any_of(fact.answer for fact in _facts()),
    }
    pattern, _ = compiled(template, tuple((name, re.compile(slot)) for name, slot in slots.items()))
    return pattern


def _matches(templates: Sequence[str], text: str) -> Iterator[re.Match[str]]:
    """Each filling of the templates. The text is searched once for each first word, which many share."""
    unique = list(dict.fromkeys(templates))
    for first_word in dict.fromkeys(template.split()[0] for template in unique):
        for place, template in product(places_of(first_word, text), unique):
            if match := _pattern(template).match(text, place):
                yield match


def _stems(sentence: str) -> set[str]:
    """The first four letters of each word that has so many."""
    return set(re.findall(r"\b[a-z]{4}", sentence.lower()))
