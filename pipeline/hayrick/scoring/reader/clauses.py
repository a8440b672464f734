"""Cut a reply into sentences, and each sentence into one clause for each run of candidates."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.cues import HAN, OTHERS, WARNING, WORD
from hayrick.scoring.reader.markup import BOX
from hayrick.scoring.reader.numerals import Mention

NEARBY = 120
"""How many characters beside a candidate can bear on it. The limit keeps the time linear."""

_TURN = regex(
    r";|\(only\b|\b(?:but|however|whereas|while|(?:so|therefore|thus)(?=,? ?(?:the|it|my)\b)"
    r"|но|однако|поэтому)\b|但是?|所以"
)
# A colon at the end of a line leads on to the next.
_SENTENCE_END = regex(
    rf"[.!?](?<!e\.g\.)(?<!i\.e\.)[\"”')\]]?"
    rf"(?:\s++|\Z)|[!?](?=[{HAN}])|。\s*+|(?<![:\s,\[])[ ]?\n\s*+"
)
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
_BULLET = regex(r" ?\n ?[-•] ")
_VERB = regex(r" (?:is|was|belongs)\b| ?(?:[只则不]?是|属于)")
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


@dataclass
class Sentence:
    start: int
    text: str
    clauses: list[Clause]

    @cached_property
    def words(self) -> set[str]:
        return set(WORD.findall(self.text))

    @cached_property
    def warns(self) -> bool:
        return WARNING.search(self.text) is not None

    @cached_property
    def turns_to_others(self) -> bool:
        return OTHERS.search(self.text) is not None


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
        # The bare entries of a list are named in one breath, under their heading.
        is_between = first < last < len(mentions)
        if is_between and _BULLET.fullmatch(text, mentions[last - 1].end, mentions[last].start):
            continue
        yield Sentence(start, text[start:end], _split_clauses(text, start, end, mentions[first:last]))
        start = end
        first = last


def as_one_clause(run: list[Clause]) -> Clause:
    between = (f"{first.tail}{second.head} {second.inner}" for first, second in pairwise(run))
    mentions = [mention for clause in run for mention in clause.mentions]
    return Clause(run[0].head, mentions, run[-1].tail, " ".join([run[0].inner, *between]))


def _split_clauses(text: str, start: int, end: int, mentions: list[Mention]) -> list[Clause]:
    if not mentions:
        return []
    clauses = []
    run = [mentions[0]]
    for before, mention in pairwise(mentions):
        cut = _break_in(text[before.end : mention.start])
        if cut is None and _is_a_new_subject(text, before, mention):
            cut = 0
        if cut is not None:
            clauses.append(_clause(text, start, before.end + cut, run))
            start = before.end + cut
            run = []
        run.append(mention)
    return [*clauses, _clause(text, start, end, run)]


def _is_a_new_subject(text: str, before: Mention, mention: Mention) -> bool:
    """Whether a candidate only seems to go on with a list, as in "7 — 8 was a decoy"."""
    gap = text[before.end : mention.start].strip()
    return gap in (",", "—", "–", "-") and _VERB.match(text, mention.end) is not None


def _break_in(gap: str) -> int | None:
    if _ENUMERATION.fullmatch(gap):
        return None
    return next((found.start() for pattern in _BREAKS if (found := pattern.search(gap))), None)


def _clause(text: str, start: int, end: int, run: list[Mention]) -> Clause:
    inner = " ".join(text[first.end : second.start] for first, second in pairwise(run))
    return Clause(text[start : run[0].start], run, text[run[-1].end : end], inner)
