"""Tell a small number in the chatter after an answer ("all 200 lines") from a second guess ("or 200")."""

import re
from bisect import bisect_right
from collections import Counter

from hayrick.scoring.rules1.numerals import Mention

# Counts and years. Longer numbers are rare in prose, so they are always taken as guesses.
_LONGEST_ASIDE = 4
_FEWEST_IN_A_DUMP = 3
_NEARBY = 32

_SENTENCE_END = re.compile(r"[.!?。\n]")
_OFFER = re.compile(
    r"(?:\b(?:or|either|maybe|perhaps|possibly|probably|alternatively|actually|rather|also|no|wait|mean"
    r"|is|be|it was|it['’]s)|[:=]|或者?|也许|可能是)\W*\Z"
)
_OPENS_CLAUSE = re.compile(r"(?:\A|[.!?。\n,;])\W*\Z")
_COUNTED_THING = re.compile(
    r"[ -](?!(?:is|was|or|and|but|if|as|too|also|instead|though|maybe|perhaps|seems|could|might|may|would)\b)"
    r"[^\W\d_]"
)


def find_asides(candidates: list[Mention], text: str, asked: int) -> set[Mention]:
    """The candidates after the answer that are merely part of the prose.

    The answer ends with the sentence in which as many values have been named as were asked for.
    """
    sentence_ends = [mark.end() for mark in _SENTENCE_END.finditer(text)]
    sentences = [bisect_right(sentence_ends, candidate.start) for candidate in candidates]
    crowding = Counter(sentences)
    named: set[str] = set()
    last_of_answer = 0
    asides = set()
    for candidate, sentence in zip(candidates, sentences, strict=True):
        if len(named) < asked:
            named.add(candidate.value)
            last_of_answer = sentence
        elif (
            sentence > last_of_answer
            and crowding[sentence] < _FEWEST_IN_A_DUMP
            and _reads_as_prose(candidate, text)
        ):
            asides.add(candidate)
    return asides


def _reads_as_prose(number: Mention, text: str) -> bool:
    # Line tests write their values as <123>.
    if len(number.value) > _LONGEST_ASIDE or text.startswith(">", number.end):
        return False
    if _COUNTED_THING.match(text, number.end):
        return True
    lead_start = max(0, number.start - _NEARBY)
    return not (
        _OFFER.search(text, lead_start, number.start) or _OPENS_CLAUSE.search(text, lead_start, number.start)
    )
