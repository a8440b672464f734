"""Recognize candidate answers by their form, where a row cannot list every wrong one."""

import re

from hayrick.errors import HayrickError
from hayrick.scoring.columns import AnswerKey
from hayrick.scoring.rules1.matching import flat_item
from hayrick.scoring.rules1.normalizing import normalize
from hayrick.scoring.rules1.numerals import UUID, find_numbers, numbers_in, without_list_markers

_MONTH = (
    "january|february|march|april|may|june|july|august|september|october|november|december"
    "|январь|февраль|март|апрель|май|июнь|июль|август|сентябрь|октябрь|ноябрь|декабрь"
    "|十[一二]?月|[一二三四五六七八九]月"
)
_MILLIONS = r"\$[0-9]++(?:\.[0-9]++)?m"
_PATTERNS = {
    "uuid": re.compile(UUID),
    "date": re.compile(rf"(?<![a-z])(?:{_MONTH}): ?[0-9]{{2}}(?![0-9])"),
    "money": re.compile(rf"{_MILLIONS}_{_MILLIONS}_[0-9]++(?:\.[0-9]++)?%"),
    "joined": re.compile(r"(?<![0-9])[0-9]++_[^\W\d_][^\d_\n]{0,40}_[0-9]++"),
}
SHAPES = ("number", *_PATTERNS)
_ANY_SIZE = range(1, 2**31)


def names_other_of_shape(key: AnswerKey, answer: str) -> bool:
    """Whether the answer holds a string of the row's `shape` that is neither gold nor repeated."""
    shape = key.details.get("shape")
    if shape is None:
        return False
    if shape not in SHAPES:
        raise HayrickError(f"Unknown shape {shape!r} in the row's details. Use one of: {', '.join(SHAPES)}.")
    if shape == "number":
        return names_other_number(key, answer)
    pattern = _PATTERNS[shape]
    others = set(pattern.findall(answer)) - _gold_spellings(key)
    return bool(others) and not others.issubset(pattern.findall(normalize(key.repeatable_text())))


def names_other_number(key: AnswerKey, answer: str) -> bool:
    """Whether the answer holds a number of a candidate's size that is neither gold nor repeated."""
    gold = _gold_spellings(key)
    sizes = key.candidate_sizes() or sizes_of([item for item in gold if item.isdigit()])
    numbers = without_list_markers(list(find_numbers(answer, sizes, gold)), answer)
    others = {number.value for number in numbers if len(number.value) in sizes} - gold
    return bool(others) and not others <= numbers_in(normalize(key.repeatable_text()))


def sizes_of(numbers: list[str]) -> range:
    """The digit counts from the shortest number to the longest; any count if there are no numbers."""
    lengths = [len(number) for number in numbers]
    return range(min(lengths), max(lengths) + 1) if lengths else _ANY_SIZE


def _gold_spellings(key: AnswerKey) -> set[str]:
    return {flat_item(spelling) for spellings in key.spellings for spelling in spellings}
