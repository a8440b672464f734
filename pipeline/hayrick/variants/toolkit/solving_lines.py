"""What the solvers of line lists share."""

import re
from collections.abc import Iterable

from hayrick.text.decoding import UNSPACED
from hayrick.text.searching import places_of
from hayrick.text.templates import LONGEST_VALUE, find_all, parse
from hayrick.variants.base import Solution
from hayrick.variants.toolkit.solving import DIGITS, leak, the_one

_KEY_CHARACTER = rf"(?:[^\W_{UNSPACED}]|-)"
_PLAIN_KEY = re.compile(
    rf"(?<!{_KEY_CHARACTER})(?:[{UNSPACED}]+-[{UNSPACED}]+|{_KEY_CHARACTER}+)(?!{_KEY_CHARACTER})"
)
_ANY_KEY = re.compile(r"[^\n]{1,120}?")


def any_key(template: str) -> re.Pattern[str]:
    """A pattern for a key. It may hold spaces only where the template shows both its ends."""
    literals = parse(template)[0]
    return _ANY_KEY if all(literal.strip() for literal in literals) else _PLAIN_KEY


def solve_line(
    line: str, text: str, key: str, field: str, wording: Iterable[str], if_missing: str | None = None
) -> Solution:
    """The value of the one line with this key. `wording` is the texts that every row has."""
    lines = find_all(line, text, key=key, field=field, value=DIGITS)
    whole = [match for match in lines if _is_whole(text, *match.span())]
    if not whole and if_missing is not None:
        return Solution([if_missing], [], complete=False)
    found = the_one(whole, f"line {key}")
    value = found["value"]
    # A number that every row has tells nothing, and neither does one in another line.
    if not any(value in DIGITS.findall(words) for words in (field, *wording)):
        for start in places_of(value, text):
            if _stands_alone(text, start, start + len(value)) and not _in_a_line(line, field, text, start):
                raise leak(value, text, start)
    return Solution([value], [found.span()], complete=False)


def _is_whole(text: str, start: int, end: int) -> bool:
    """As `_stands_alone`, but for a line, which no letter of a script without spaces may continue."""
    edges = text[start - 1 : start + 1], text[end - 1 : end + 1]
    return _stands_alone(text, start, end) and not any(re.fullmatch(r"\w\w", edge) for edge in edges)


def _stands_alone(text: str, start: int, end: int) -> bool:
    """False where the span begins or ends inside a longer key, as line 7 does in lines 17 and 71."""
    return not re.search(_KEY_CHARACTER, text[start - 1 : start] + text[end : end + 1])


def _in_a_line(line: str, field: str, text: str, place: int) -> bool:
    reach = len(line) + line.count("{field}") * len(field) + LONGEST_VALUE
    low = max(place - reach, 0)
    lines = find_all(line, text[low : place + reach], key=any_key(line), field=field, value=DIGITS)
    return any(match.start() <= place - low < match.end() for match in lines)
