"""Read the whole numbers of a normalized text. They stay strings, as `int` refuses huge runs of digits."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.matching import stands_alone

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"

# A UUID is matched only to step over its digits. NFKC has made thin and no-break spaces plain.
_NUMBER = regex(
    rf"(?=[0-9a-f])(?:{UUID}|(?P<digits>[0-9]{{1,3}}(?:(?:,[0-9]{{3}}(?![0-9]))++|(?: [0-9]{{3}}(?![0-9]))++)"
    r"|[0-9]++))"
)
_ANY_SIZE = range(1, 2**31)
_DIGITS = regex(r"[0-9]+")
_MARKER_END = regex(r"(?:\)|\.(?=[ \t*]))[ \t*]*+(?P<next>\S)")
_LINE_START = regex(r"(?:\A|\n)[ \t*#(>-]*\Z")
_CLAUSE_START = regex(r"(?:[:.] |\()\**\Z")


class Mention(NamedTuple):
    """A number or key, and where the text names it."""

    start: int
    end: int
    value: str


def find_numbers(text: str, sizes: range, gold: Container[str] = ()) -> Iterator[Mention]:
    """The whole numbers of `text` in order, without their grouping. Decimals are left out.

    `sizes` and `gold` settle whether "12 345" is one number or two.
    """
    if not _DIGITS.search(text):
        return
    for match in _NUMBER.finditer(text):
        written = match["digits"]
        if written is None:
            continue
        start, end = match.span()
        joined = written.replace(",", "").replace(" ", "")
        if joined != written and joined not in gold and _is_a_list(written, sizes, gold):
            for part in _DIGITS.finditer(text, start, end):
                if stands_alone(text, *part.span()):
                    yield Mention(*part.span(), part[0])
        elif stands_alone(text, start, end):
            yield Mention(start, end, joined)


def _is_a_list(written: str, sizes: range, gold: Container[str]) -> bool:
    if " " in written:
        return sizes.start <= 3
    return all(part in gold for part in written.split(","))


def numbers_in(text: str) -> set[str]:
    """The values of all whole numbers in `text`."""
    return {number.value for number in find_numbers(text, range(1, 2))}


def without_list_markers(numbers: list[Mention], text: str) -> list[Mention]:
    """Leave out the `1.` and `2)` that number a list."""
    kept = []
    expected = 1
    for number in numbers:
        if len(number.value) <= 2 and _is_list_marker(number, text, expected):
            expected = int(number.value) + 1
        else:
            kept.append(number)
    return kept


def _is_list_marker(number: Mention, text: str, expected: int) -> bool:
    ending = _MARKER_END.match(text, number.end)
    if not ending:
        return False
    lead_start = max(0, number.start - 16)
    starts_line = bool(_LINE_START.search(text, lead_start, number.start))
    if int(number.value) == expected:
        return expected > 1 or starts_line or bool(_CLAUSE_START.search(text, lead_start, number.start))
    # Out of turn, "17. Or else..." is an answer and a new sentence.
    return starts_line and (number.value == "1" or ending[0][0] == ")" or ending["next"].isdigit())


def sizes_of(numbers: list[str]) -> range:
    """The digit counts from the shortest number to the longest; any count if there are no numbers."""
    lengths = [len(number) for number in numbers]
    return range(min(lengths), max(lengths) + 1) if lengths else _ANY_SIZE
