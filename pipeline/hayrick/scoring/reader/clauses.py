"""Cut a reply into sentences, and each sentence into one clause for each run of candidates."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.cues import HAN
from hayrick.scoring.reader.markup import BOX
from hayrick.scoring.reader.numerals import Mention

NEARBY = 120
"""How many characters beside a candidate can bear on it. The limit keeps the time linear."""

_TURN = regex(r";|\(only\b|\b(?:but|however|whereas|while|но|однако)\b|但是?")
# A colon at the end of a line leads on to the next.
_SENTENCE_END = regex(rf"[.!?][\"”')\]]?(?:\s++|\Z)|[!?](?=[{HAN}])|。\s*+|(?<![:\s,\[])[ ]?\n\s*+")
_ENUMERATION = regex(
    rf"[^\w(){BOX}→;]*+(?<![-=]> )(?<![-=]>)(?:(?:and/or|and|or|nor|и|или|和|或者?|与)[^\w(){BOX}]*+)?"
    r"(?:(?:in |at )?(?:the|an?) [\"“']?)?"
)
# Where the text between two candidates is cut: at the first of these that it holds.
_BREAKS = (
    regex(r";|\b(?:but|whereas|while|however|although|though|но)\b|但是?|而"),
    regex(r"[,、](?![^(]{0,60}\))|\s[—–-]\s|—|\n"),
    regex(r"\((?![^()]{1,30}\))|\b(?:and|or|so|then|because|since|after|before|not|which|where|не)\b"),
    regex(rf",|{BOX}|→|->|=>|⇒|\b(?:final answer|answer|rather|instead|(?:maps |points |leads )?to)\b"),
)
# A short note in brackets, as in "7 (Lisbon)", is no pause.
_PAUSE = regex(r"[,;—]|\s[–-]\s|\((?![^() ]++(?: [^() ]++)?\))|\b(?:because|since|as|but|after)\b")


@dataclass(slots=True)
class Clause:
    """Candidates that are named in one breath, and the words around them."""

    head: str
    mentions: list[Mention]
    tail: str
    inner: str = ""
    """The words between the candidates."""

    @property
    def text(self) -> str:
        """The clause without its candidates."""
        return f"{self.head} {self.inner} {self.tail}"

    @property
    def lead(self) -> str:
        """The end of the head, from its last turn: "Oslo is missing, but Lisbon has" gives "Lisbon has"."""
        return _TURN.split(self.head[-NEARBY:])[-1]

    @property
    def core(self) -> str:
        """The clause up to the first pause after its candidates, with "_" in their place."""
        return f"{self.head} _ {self.rest}"

    @property
    def rest(self) -> str:
        """What follows the first candidate, up to a pause."""
        return f"{self.inner} {_PAUSE.split(self.tail, maxsplit=1)[0]}"


@dataclass(slots=True)
class Sentence:
    start: int
    text: str
    clauses: list[Clause]


def split_sentences(text: str, mentions: list[Mention]) -> Iterator[Sentence]:
    """All sentences of the text, with or without candidates."""
    ends = [mark.end() for mark in _SENTENCE_END.finditer(text)]
    start = 0
    first = 0
    last = 0
    for end in [*ends, len(text)]:
        while last < len(mentions) and mentions[last].start < end:
            last += 1
        # The full stop of "St. Louis" ends no sentence.
        if end <= start or (last > first and mentions[last - 1].end > end):
            continue
        yield Sentence(start, text[start:end], _split_clauses(text, start, end, mentions[first:last]))
        start = end
        first = last


def _split_clauses(text: str, start: int, end: int, mentions: list[Mention]) -> list[Clause]:
    if not mentions:
        return []
    clauses = []
    run = [mentions[0]]
    for before, mention in pairwise(mentions):
        cut = _break_in(text[before.end : mention.start])
        if cut is not None:
            clauses.append(_clause(text, start, before.end + cut, run))
            start = before.end + cut
            run = []
        run.append(mention)
    return [*clauses, _clause(text, start, end, run)]


def _break_in(gap: str) -> int | None:
    if _ENUMERATION.fullmatch(gap):
        return None
    return next((found.start() for pattern in _BREAKS if (found := pattern.search(gap))), None)


def _clause(text: str, start: int, end: int, run: list[Mention]) -> Clause:
    inner = " ".join(text[first.end : second.start] for first, second in pairwise(run))
    return Clause(text[start : run[0].start], run, text[run[-1].end : end], inner)
