"""What solvers share. Nothing here is used to write a row."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from hayrick.text.decoding import UNSPACED
from hayrick.text.searching import places_of
from hayrick.text.templates import LONGEST_VALUE, any_of, find_all, parse
from hayrick.variants.base import Span, Unsolvable

DIGITS = re.compile(r"(?<![0-9])[0-9]+(?![0-9])")
WORD = re.compile(r"[A-Za-z0-9-]+")
UUID = re.compile("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LETTER = re.compile(rf"(?![{UNSPACED}])[^\W_]")


def known_or_new(words: Sequence[str], template: str) -> re.Pattern[str]:
    """A pattern for a key. It also takes keys outside `words`, where the template shows their ends."""
    literals = parse(template)[0]
    if literals[0] and literals[-1]:
        return re.compile(any_of(words) + r"|[^\n.:?。]{1,60}?")
    return re.compile(any_of(words))


def the_one(matches: Iterable[re.Match[str]], what: str) -> re.Match[str]:
    """The only match. With none or several the row is unsolvable, and `what` names the thing sought."""
    found = list(matches)
    if len(found) != 1:
        raise Unsolvable(f"{what} stands {len(found)} times" if found else f"{what} is missing")
    return found[0]


def read_question(
    template: str, text: str, longest: int = LONGEST_VALUE, /, **slots: str | re.Pattern[str]
) -> re.Match[str]:
    """The question, which a prompt may ask both before and after the haystack."""
    found = list(find_all(template, text, longest, **slots))
    if len({match[0] for match in found}) != 1:
        raise Unsolvable("there are different questions" if found else "there is no question")
    return found[0]


def refuse_leak(value: str, text: str, allowed: Sequence[Span]) -> None:
    """Fail if `value` stands outside the allowed spans, other than inside a longer number."""
    for start in places_of(value, text):
        end = start + len(value)
        if value.isdigit() and (text[start - 1 : start].isdigit() or text[end : end + 1].isdigit()):
            continue
        if not any(low <= start and end <= high for low, high in allowed):
            raise leak(value, text, start)


def leak(value: str, text: str, start: int) -> Unsolvable:
    """The error for an answer that is given away at `start`."""
    return Unsolvable(f"the answer {value} leaks: …{text[max(start - 30, 0) : start + len(value) + 30]!r}…")


def refuse_whole_leak(value: str, text: str, allowed: Sequence[Span]) -> None:
    """Fail if `value` stands outside the allowed spans, other than inside a longer word or number."""
    for start in places_of(value, text):
        end = start + len(value)
        whole = not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())
        if whole and not any(low <= start and end <= high for low, high in allowed):
            raise leak(value, text, start)


def between(frame: tuple[str, str], text: str) -> str:
    """The haystack of a prompt that is the same in every row. A worked example is part of the frame."""
    head, tail = frame
    end = text.rfind(tail.rstrip())
    if not text.startswith(head) or end < len(head):
        raise Unsolvable("the instruction or the question is missing")
    return text[len(head) : end]


def most_frequent(counts: Counter[str], wanted: int, frame: tuple[str, str]) -> list[str]:
    """The `wanted` top words. None may tie with the next, stand in the frame, or be part of another."""
    ranked = counts.most_common(wanted + 1)
    if len(ranked) <= wanted:
        raise Unsolvable(f"there are only {len(ranked)} different words to choose {wanted} from")
    (last, needed), (runner_up, reached) = ranked[-2:]
    if needed == reached:
        raise Unsolvable(f"{last} and {runner_up} tie, with {needed} each")
    words = [word for word, _ in ranked[:-1]]
    vocabulary = " ".join(counts)
    wording = "\n".join(frame).lower()
    for word in words:
        if word in wording:
            raise leak(word, wording, wording.find(word))
        if vocabulary.count(word) > 1:
            raise Unsolvable(f"the answer {word} is part of another word")
    return words


def count_whole(phrase: str, text: str) -> int:
    """How often a phrase stands in a text, other than inside a longer word. Case counts."""
    count = 0
    for start in places_of(phrase, text):
        end = start + len(phrase)
        joined_before = start > 0 and _LETTER.match(phrase[0]) and _LETTER.match(text[start - 1])
        joined_after = _LETTER.match(phrase[-1]) and _LETTER.match(text[end : end + 1])
        if not joined_before and not joined_after:
            count += 1
    return count


def without_spans(text: str, spans: Iterable[Span]) -> str:
    """The text with a line break in the place of each span."""
    bounds = [0, *(bound for span in sorted(spans) for bound in span), len(text)]
    return "\n".join(text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))


def folded_for(words: Iterable[str], text: str) -> str:
    """The text in lower case, as far as a search for these words needs. For ASCII that is far quicker."""
    if all(word.isascii() for word in words):
        return text.encode().lower().decode()
    return text.casefold()
