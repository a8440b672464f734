"""Read a reply for the candidates on which it settles.

No step here knows which candidate is gold, so naming several cannot earn what naming one would.
"""

import re
from dataclasses import dataclass

from hayrick.scoring.rules1.normalizing import normalize
from hayrick.scoring.rules1.numerals import Mention
from hayrick.scoring.rules2 import cues
from hayrick.scoring.rules2.candidates import Kind
from hayrick.scoring.rules2.claims import ClaimFinder
from hayrick.scoring.rules2.exclusions import without_strays
from hayrick.scoring.rules2.markup import bold_parts, plain_text, without_emphasis
from hayrick.scoring.rules2.question import Question
from hayrick.scoring.rules2.reasoning import without_reasoning
from hayrick.scoring.rules2.settling import settle

_SHORT_NOT = re.compile(r"n['’]t\b")
_PLAIN_WORDS = frozenset({"a", "and", "answer", "are", "for", "in", "is", "it", "the"})
_CAPITALIZED = re.compile(r"\b[^\W\d_a-z]\w+")
_PART_END = re.compile(r"(?<=[.,;:!?\n])")


@dataclass(slots=True)
class Reading:
    """What a reply offers as its answer."""

    text: str
    """The reply as plain, case-folded text, without what it runs on into."""
    mentions: list[Mention]
    """The candidates that it offers, as places in `text`."""
    start: int = 0
    """Where its working ends and its answer begins, if it says."""


def read(question: Question, response: str, kind: Kind) -> Reading:
    """Read `response` as an answer of that kind to the question."""
    reply = plain_text(without_reasoning(response))
    text = _without_echoes(_folded(reply, kind), question, kind)
    mentions = kind.find(question, text)
    if not mentions and kind.everyday:
        text = _as_yes_or_no(text, question)
        mentions = kind.find(question, text)
    if not mentions or _is_plain(text, mentions, question, kind):
        return Reading(text, mentions)
    if not kind.everyday:
        mentions = without_strays(mentions, text, question)
    capitalized = set(map(normalize, _CAPITALIZED.findall(reply)))
    finder = ClaimFinder(question, kind, text, capitalized, _bold_values(reply, question, kind))
    end = finder.run(mentions)
    offered, start = settle(finder.claims, question.count, end)
    return Reading(text[:end], offered, start)


def _bold_values(reply: str, question: Question, kind: Kind) -> set[str]:
    """The candidates in bold, if they are just as many as were asked for."""
    bold = _folded("\n".join(bold_parts(reply)), kind)
    values = {mention.value for mention in kind.find(question, bold)} if bold else set()
    return values if len(values) == question.count else set()


def _folded(reply: str, kind: Kind) -> str:
    # A star that opens a line is a bullet, which must outlive the stars of emphasis.
    text = without_emphasis(normalize(reply).replace("\n* ", "\n- "))
    return kind.prepare(_SHORT_NOT.sub(" not", text))


def _without_echoes(text: str, question: Question, kind: Kind) -> str:
    """The text without an instruction or a question that it repeats, if that could name a candidate."""
    if "," in text:
        text = cues.INSTRUCTION.sub("", text)
    if not question.text or len(text) < len(question.text) // 2:
        return text
    asked = _folded(question.key.question, kind)
    return text.replace(asked, "") if asked in text and kind.find(question, asked) else text


def _as_yes_or_no(text: str, question: Question) -> str:
    """Turn "Sandra is not in the kitchen" into "no", if the question is whether she is."""
    asked = [word for word in question.topic if word not in cues.NEUTRAL_WORDS]
    if not asked or question.words[0] not in cues.AUXILIARIES:
        return text
    verdicts = []
    for part in _PART_END.split(text):
        words = cues.WORD.findall(part.replace("no longer", "not"))
        restates = [word for word in words if word not in cues.NEUTRAL_WORDS] == asked
        if (
            not restates
            or "?" in part
            or words[0] in cues.AUXILIARIES
            or not {"if", "or", "no"}.isdisjoint(words)
        ):
            continue
        if cues.HEDGE.search(part):
            verdicts.append("maybe")
        elif question.words[0] in words and not _doubts(words, asked):
            verdicts.append("no" if "not" in words else "yes")
    return " or ".join(verdicts)


def _doubts(words: list[str], asked: list[str]) -> bool:
    """Whether a "not" comes before the statement, as in "it is not stated that Sandra is there"."""
    return "not" in words[: words.index(asked[0])]


def _is_plain(text: str, mentions: list[Mention], question: Question, kind: Kind) -> bool:
    """Whether the reply holds no more than enough candidates and the question's words, as most do."""
    if len(mentions) > question.count:
        return False
    starts = [0, *(mention.end for mention in mentions)]
    ends = [*(mention.start for mention in mentions), len(text)]
    rest = " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))
    words = set(cues.WORD.findall(rest)) - _PLAIN_WORDS
    if not words:
        return True
    if "not" in words or "\n" in text or (kind.everyday and not words.isdisjoint(cues.RELATIONS)):
        return False
    return words.issubset(question.words)
