"""Find the values in a reply that could be answers: gold, rivals, and others of their form."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from hayrick.errors import HayrickError
from hayrick.scoring.columns import AnswerKey
from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.matching import Span, find_whole, flat_item, flatten, outermost
from hayrick.scoring.reader.normalizing import normalize
from hayrick.scoring.reader.numerals import (
    UUID,
    Mention,
    find_numbers,
    numbers_in,
    sizes_of,
    without_list_markers,
)
from hayrick.scoring.reader.padding import with_alternatives, with_padding
from hayrick.scoring.reader.question import Question

_LIST_MARKER = regex(r"^ ?(?:[0-9]{1,3}[.)]|step [0-9]{1,2}[.:)]?)(?= \S)", re.MULTILINE)
_DIGITS = regex(r"[0-9]++")
_ANY_DATE = regex(r"(?<!\w)([^\W\d_]++):( ?)[0-9]{2}(?![0-9])")
_NO_AS_ADJECTIVE = regex(r"\bno(?= (?!objects?\b|because\b)([a-z]{5,}))")
_IDIOM = regex(
    r"\b(?:no (?:idea|information|mention|way|clue|one|answer|evidence|longer|doubt|other|further|facts?)"
    r"|no (?:context|later|subsequent|indication|record)"
    r"|(?:there(?: is| are|['’]s)|ha(?:s|ve)|contains?|gives?|provides?|find|see) no(?= (?!objects?\b)\w)"
    r"|none of|nothing (?:else|more|in the)|(?:which|that|this|the|any) one|one of)\b"
    r"|(?<=\w)['’]s\b"  # Or "it's e,n" would hold the path "s e".
)
_MONTH = (
    "january|february|march|april|may|june|july|august|september|october|november|december"
    "|январь|февраль|март|апрель|май|июнь|июль|август|сентябрь|октябрь|ноябрь|декабрь"
    "|十[一二]?月|[一二三四五六七八九]月"
)
_MILLIONS = r"\$[0-9]++(?:\.[0-9]++)?m"
_PATTERNS = {
    "uuid": regex(UUID),
    "date": regex(rf"(?<![a-z])(?:{_MONTH}): ?[0-9]{{2}}(?![0-9])"),
    "money": regex(rf"{_MILLIONS}_{_MILLIONS}_[0-9]++(?:\.[0-9]++)?%"),
    "joined": regex(r"(?<![0-9])[0-9]++_[^\W\d_][^\d_\n]{0,40}_[0-9]++"),
    "pair": regex(r"(?<![\w-])[^\W\d_]++-[^\W\d_]++(?![\w-])"),
}
SHAPES = ("number", *_PATTERNS)

Finder = Callable[[str, str], list[Span]]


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
    keyed: bool = True
    """Whether the haystack has such values for other keys too, which a reply may quote."""
    in_parts: bool = False
    """Whether the gold items are parts of one statement: "eat a pear and sit in the park"."""
    chained: bool = False
    """Whether the answer lies some steps from the asked key, so that naming the key may be only working."""
    may_count: bool = False
    """Whether a number that counts something, as in "12 records", can be the answer."""
    open_ended: bool = False
    """Whether most wrong answers are unknown, so that any long text might seem to offer only the gold."""
    cased_rivals: Callable[[str], list[str]] = lambda reply: []
    """Gives the wrong candidates that are known by their capitals."""


def gold_values(question: Question) -> list[str]:
    """The value that a mention of each gold item has."""
    return [flat_item(spellings[0]) for spellings in question.key.spellings]


def flatten_lines(text: str) -> str:
    return "\n".join(map(flatten, text.split("\n")))


def with_bullets(text: str) -> str:
    """The text with a dash for each number of a list. "62. I checked" is no list, but an answer."""
    is_list = not text[:1].isdigit() or (text.startswith(("1.", "1)")) and "\n" in text)
    return _LIST_MARKER.sub(lambda marker: "-" if marker.start() or is_list else marker[0], text)


def plain_lines(text: str) -> str:
    return flatten_lines(with_bullets(text))


def blotted(pattern: re.Pattern[str], text: str) -> str:
    """The text with all that matches made unreadable, and the rest in its place."""
    return pattern.sub(lambda found: "~" * len(found[0]), text)


def find_listed(question: Question, text: str, find: Finder = find_whole) -> list[Mention]:
    """The gold items and the rivals. Of nested ones, as "york" in "new york", the longer is meant."""
    line = text.replace("\n", " ")
    present = [rival for rival in map(flat_item, question.rivals) if rival[:-1] in line]  # Less a plural's s.
    values = {span: rival for rival in present for span in find(rival, line)}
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
    return with_padding(find_listed(question, text, _find_in_either_number), text, question)


def _find_labels(question: Question, text: str) -> list[Mention]:
    """The labels, but for those in idioms such as "no idea" and "one of", which are blotted out."""
    text = blotted(_IDIOM, text)
    text = _NO_AS_ADJECTIVE.sub(lambda found: "no" if found[1] in question.vocabulary else "~~", text)
    return find_listed(question, text)


def _find_items(question: Question, text: str) -> list[Mention]:
    shape = question.key.details.get("shape")
    if shape is not None and shape not in SHAPES:
        raise HayrickError(f"Unknown shape {shape!r} in the row's details. Use one of: {', '.join(SHAPES)}.")
    listed = find_listed(question, text)
    if shape is None:
        return with_alternatives(with_padding(listed, text, question), text, question)
    if shape == "number":
        return merged(listed, _other_numbers(question, text))
    shaped = [Mention(*found.span(), found[0]) for found in _PATTERNS[shape].finditer(text)]
    if shape == "date":
        shaped = merged(shaped, _dates_in_any_language(question, text, listed))
    return merged(listed, [each for each in shaped if each.value not in question.repeatable])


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
    return merged(found, _other_numbers(question, text)) if question.key.candidate_sizes() else found


def _other_numbers(question: Question, text: str) -> list[Mention]:
    gold = gold_values(question)
    sizes = question.key.candidate_sizes() or sizes_of([item for item in gold if item.isdigit()])
    repeatable = numbers_in(question.repeatable)
    numbers = without_list_markers(list(find_numbers(text, sizes, gold)), text)
    return [number for number in numbers if len(number.value) in sizes and number.value not in repeatable]


def _find_numbers(question: Question, text: str) -> list[Mention]:
    gold = gold_values(question)
    for item in gold:
        if not item.isdigit():
            raise HayrickError(
                f"The scorer `numbers` needs whole numbers as gold, not {item!r}. Try `items`."
            )
    numbers = _number_candidates(question.key, gold, text)
    # A rival such as UNANSWERABLE is a candidate too.
    words = [
        Mention(*span, rival)
        for rival in map(flat_item, question.rivals)
        if not rival.isdigit() and rival not in question.text
        for span in find_whole(rival, text)
    ]
    return merged(numbers, words)


def _number_candidates(key: AnswerKey, gold: list[str], answer: str) -> list[Mention]:
    """The values that the answer names and that could be meant as an answer. Aliases are read as gold."""
    gold_of = {
        flat_item(alias): value
        for value, spellings in zip(gold, key.spellings, strict=True)
        for alias in spellings[1:]
    } | {value: value for value in gold}
    sizes = key.candidate_sizes() or sizes_of(gold)
    every_number = list(find_numbers(answer, sizes, gold_of))
    numbers = without_list_markers(every_number, answer)
    if len(every_number) - len(numbers) == 1 and every_number[0].value in gold_of:
        # One marker makes no list: "1. That is the value."
        numbers = every_number

    candidates = [Mention(start, end, gold_of[value]) for start, end, value in numbers if value in gold_of]
    for alias, value in gold_of.items():
        if not alias.isdigit():
            candidates += [Mention(*span, value) for span in find_whole(alias, answer)]
    others = [number for number in numbers if number.value not in gold_of]
    if others:
        rivals = set(map(flat_item, key.rivals))
        others = [number for number in others if len(number.value) in sizes or number.value in rivals]
        repeatable = numbers_in(normalize(key.repeatable_text()))
        candidates += [number for number in others if number.value not in repeatable]
    return sorted(candidates)


def _find_in_either_number(keyword: str, text: str) -> list[Span]:
    """Find a keyword, its regular plural or, if it is a plural, its singular."""
    stem = keyword.removesuffix("s")
    if not stem or stem not in text:
        return find_whole(keyword, text)
    forms = {keyword, keyword + "s"}
    if keyword.endswith(("s", "x", "z", "ch", "sh", "o")):
        forms.add(keyword + "es")
    if len(stem) > 2 and not stem.endswith("s"):
        forms.add(stem)
    return [span for form in forms for span in find_whole(form, text)]


def _find_counts(question: Question, text: str) -> list[Mention]:
    # A comma always parts two counts: "[7,105]" is not 7105.
    return [Mention(*found.span(), found[0]) for found in _DIGITS.finditer(text)]


def merged(first: list[Mention], second: list[Mention]) -> list[Mention]:
    """All of `first`, and those of `second` that are neither the same text nor another spelling of one."""
    if not second:
        return first
    ends = {each.end for each in first}
    return sorted([*first, *(each for each in second if each.end not in ends)])


NUMBERS = Kind(_find_numbers)
COUNTS = Kind(_find_counts, with_bullets, owned=False)
ITEMS = Kind(_find_items, flatten_lines)
OFFERS = Kind(_find_offers, flatten_lines, owned=False)
KEYWORDS = Kind(_find_keywords, flatten_lines, in_parts=True)
WORDS = Kind(find_listed, owned=False)
LABELS = Kind(_find_labels, plain_lines, everyday=True)
