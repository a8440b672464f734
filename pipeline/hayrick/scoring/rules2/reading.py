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
_DENYING_WORDS = frozenset({"no", "nor", "not", "не", "不"})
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
    if not question.text or question.text.partition(",")[0] not in text:
        return text
    asked = _folded(question.key.question, kind)
    return text.replace(asked, "") if asked in text and kind.find(question, asked) else text


def _as_yes_or_no(text: str, question: Question) -> str:
    """Turn "Sandra is not in the kitchen" into "no", if the question is whether she is."""
    asked = [word for word in question.topic if word not in cues.NEUTRAL_WORDS]
    if not asked or question.words[0] not in cues.AUXILIARIES or asked[0] not in text:
        return text
    verdicts = (_verdict_of(part, asked, question.words[0]) for part in _PART_END.split(text))
    return " or ".join(filter(None, verdicts))


def _verdict_of(part: str, asked: list[str], verb: str) -> str | None:
    """Yes, no or maybe, if that part of a sentence has just the words `asked`."""
    words = cues.WORD.findall(part.replace("no longer", "not"))
    said = [word for word in words if word not in cues.NEUTRAL_WORDS]
    if not said or "?" in part or words[0] in cues.AUXILIARIES or not {"if", "or", "no"}.isdisjoint(words):
        return None
    if said == asked[1:]:
        # The subject is understood: "so she is not in the kitchen", "in the garden, not the kitchen".
        is_denied = "not" in words and cues.FUNCTION_WORDS.issuperset(set(words) - {*said, "therefore"})
        return "no" if is_denied else None
    # An early "not" denies something else: "it is not stated that Sandra is in the kitchen".
    if said != asked or "not" in words[: words.index(asked[0])]:
        return None
    if cues.HEDGE.search(part):
        return "maybe"
    if verb not in words:
        return None
    return "no" if "not" in words else "yes"


def _is_plain(text: str, mentions: list[Mention], question: Question, kind: Kind) -> bool:
    """Whether the reply is one line of enough candidates, neutral words and the question's, as most are.

    Such a reply needs no closer reading, which saves much time.
    """
    if len(mentions) > question.count or "\n" in text:
        return False
    rest = text
    for start, end, _ in reversed(mentions):
        rest = f"{rest[:start]} {rest[end:]}"
    words = set(cues.WORD.findall(rest))
    if not words.isdisjoint(_DENYING_WORDS):
        return False
    # Where the question relates two things, the order of its words matters.
    if kind.everyday and words and (question.relation or question.asks_who):
        return False
    return words <= cues.NEUTRAL_WORDS or (words - cues.NEUTRAL_WORDS).issubset(question.words)
