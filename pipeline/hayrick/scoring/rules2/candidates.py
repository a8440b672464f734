"""Find the values in a reply that could be answers: gold, rivals, and others of their form."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from hayrick.errors import HayrickError

# Rules 1 never change, so their tables and checks are safe to build on, private or not.
from hayrick.scoring.rules1.items import Finder, _find_in_either_number
from hayrick.scoring.rules1.labels import _IDIOM
from hayrick.scoring.rules1.matching import find_whole, flat_item, flatten, outermost
from hayrick.scoring.rules1.numbers import _candidates, _gold_numbers
from hayrick.scoring.rules1.numerals import Mention, find_numbers, numbers_in, without_list_markers
from hayrick.scoring.rules1.shapes import _PATTERNS, SHAPES, sizes_of
from hayrick.scoring.rules2.padding import with_padding
from hayrick.scoring.rules2.question import Question

_LIST_MARKER = re.compile(r"^ ?(?:[0-9]{1,3}[.)]|step [0-9]{1,2}[.:)]?)(?= \S)", re.MULTILINE)
_DIGITS = re.compile(r"[0-9]++")
_ANY_DATE = re.compile(r"(?<!\w)([^\W\d_]++):( ?)[0-9]{2}(?![0-9])")
_NO_AS_ADJECTIVE = re.compile(r"\bno(?= (?!objects?\b|because\b)([a-z]{5,}))")


@dataclass(frozen=True)
class Kind:
    """A kind of answer, and how to find it in a reply."""

    find: Callable[[Question, str], list[Mention]]
    """Gives the candidates in order. The value of one that is gold is the gold item, not its alias."""
    prepare: Callable[[str], str] = str
    """Brings the reply to the form that `find` needs."""
    everyday: bool = False
    """Whether the candidates are everyday words, which a reply may well use in passing."""
    owned: bool = True
    """Whether the gold is some key's value. UNANSWERABLE is not, whatever keys are named beside it."""


def gold_values(question: Question) -> list[str]:
    """The value that a mention of each gold item has."""
    return [flat_item(spellings[0]) for spellings in question.key.spellings]


def _flatten_lines(text: str) -> str:
    return "\n".join(map(flatten, text.split("\n")))


def _with_bullets(text: str) -> str:
    return _LIST_MARKER.sub("-", text)


def _prepare_labels(text: str) -> str:
    return _flatten_lines(_with_bullets(text))


def _find_listed(question: Question, text: str, find: Finder = find_whole) -> list[Mention]:
    """The gold items and the rivals. Of nested ones, as "york" in "new york", the longer is meant."""
    line = text.replace("\n", " ")
    values = {span: rival for rival in map(flat_item, question.key.rivals) for span in find(rival, line)}
    repeatable = flatten(question.repeatable) if values else ""
    repeated = {rival for rival in set(values.values()) if find(rival, repeatable)}
    gold = [
        Mention(*span, value)
        for value, spellings in zip(gold_values(question), question.key.spellings, strict=True)
        for spelling in spellings
        for span in find(flat_item(spelling), line)
    ]
    if not values:
        return sorted(set(gold))
    gold_spans = {(start, end) for start, end, _ in gold}
    rival_spans = outermost([*values, *gold_spans]) - gold_spans
    covered = {place for start, end in rival_spans for place in range(start, end)}
    gold = [each for each in gold if not covered.issuperset(range(each.start, each.end))]
    rivals = [Mention(*span, values[span]) for span in rival_spans if values[span] not in repeated]
    return sorted({*gold, *rivals})


def _find_keywords(question: Question, text: str) -> list[Mention]:
    return with_padding(_find_listed(question, text, _find_in_either_number), text, question)


def _find_labels(question: Question, text: str) -> list[Mention]:
    """The labels, but for those in idioms such as "no idea" and "one of", which are blotted out."""
    text = _IDIOM.sub(lambda found: "~" * len(found[0]), text)
    text = _NO_AS_ADJECTIVE.sub(lambda found: "no" if found[1] in question.vocabulary else "~~", text)
    return _find_listed(question, text)


def _find_items(question: Question, text: str) -> list[Mention]:
    shape = question.key.details.get("shape")
    if shape is not None and shape not in SHAPES:
        raise HayrickError(f"Unknown shape {shape!r} in the row's details. Use one of: {', '.join(SHAPES)}.")
    listed = _find_listed(question, text)
    if shape is None:
        return with_padding(listed, text, question)
    if shape == "number":
        return _merged(listed, _other_numbers(question, text))
    shaped = [Mention(*found.span(), found[0]) for found in _PATTERNS[shape].finditer(text)]
    if shape == "date":
        shaped = _merged(shaped, _dates_in_any_language(question, text, listed))
    return _merged(listed, [each for each in shaped if each.value not in question.repeatable])


def _dates_in_any_language(question: Question, text: str, listed: list[Mention]) -> list[Mention]:
    # "Remainder: 10" is no date, unless that is how the reply writes the date that it gives.
    spaced = any(": " in text[start:end] for start, end, _ in listed)
    return [
        Mention(*found.span(), found[0])
        for found in _ANY_DATE.finditer(text)
        if question.is_new(found[1]) and (spaced or not found[2])
    ]


def _find_offers(question: Question, text: str) -> list[Mention]:
    found = _find_items(question, text)
    return _merged(found, _other_numbers(question, text)) if question.key.candidate_sizes() else found


def _other_numbers(question: Question, text: str) -> list[Mention]:
    gold = gold_values(question)
    sizes = question.key.candidate_sizes() or sizes_of([item for item in gold if item.isdigit()])
    repeatable = numbers_in(question.repeatable)
    numbers = without_list_markers(list(find_numbers(text, sizes, gold)), text)
    return [number for number in numbers if len(number.value) in sizes and number.value not in repeatable]


def _find_numbers(question: Question, text: str) -> list[Mention]:
    numbers = _candidates(question.key, _gold_numbers(question.key), text)
    # A rival such as UNANSWERABLE is a candidate too.
    words = [
        Mention(*span, rival)
        for rival in map(flat_item, question.key.rivals)
        if not rival.isdigit() and rival not in question.text
        for span in find_whole(rival, text)
    ]
    return _merged(numbers, words)


def _find_counts(question: Question, text: str) -> list[Mention]:
    # A comma always parts two counts: "[7,105]" is not 7105.
    return [Mention(*found.span(), found[0]) for found in _DIGITS.finditer(text)]


def _merged(first: list[Mention], second: list[Mention]) -> list[Mention]:
    """All of `first`, and those of `second` that are neither the same text nor another spelling of one."""
    if not second:
        return first
    ends = {each.end for each in first}
    return sorted([*first, *(each for each in second if each.end not in ends)])


NUMBERS = Kind(_find_numbers)
COUNTS = Kind(_find_counts, _with_bullets, owned=False)
ITEMS = Kind(_find_items, _flatten_lines)
OFFERS = Kind(_find_offers, _flatten_lines, owned=False)
KEYWORDS = Kind(_find_keywords, _flatten_lines)
WORDS = Kind(_find_listed, owned=False)
LABELS = Kind(_find_labels, _prepare_labels, everyday=True)
