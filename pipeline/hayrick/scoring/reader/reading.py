"""Read a reply for the candidates on which it settles.

No step here knows which candidate is gold, so naming several cannot earn what naming one would.
"""

import re
from dataclasses import dataclass

from hayrick.scoring.columns import AnswerKey
from hayrick.scoring.lazy import regex
from hayrick.scoring.reader import cues
from hayrick.scoring.reader.answer_line import answer_part
from hayrick.scoring.reader.candidates import Kind
from hayrick.scoring.reader.claims import Claim, ClaimFinder, Mark
from hayrick.scoring.reader.echoes import own_words
from hayrick.scoring.reader.exclusions import without_strays
from hayrick.scoring.reader.marks import marked_start
from hayrick.scoring.reader.markup import bold_parts, plain_text, with_box_marks, without_emphasis
from hayrick.scoring.reader.normalizing import normalize
from hayrick.scoring.reader.numerals import Mention
from hayrick.scoring.reader.question import Question
from hayrick.scoring.reader.settling import settle

_LONGEST_UNMARKED = 1500  # In bytes, so that it means about as much in any script.
_LONGEST_CONCLUSION = 400
_CORRECTION = regex(r"\bcorrection[*_ ]{0,3}:", re.IGNORECASE)
_SHORT_NOT = regex(r"n['’]t\b")
_DENYING_WORDS = frozenset({"no", "nor", "not", "не", "нет", "不", "没", "未"})
_CAPITALIZED = regex(r"\b[^\W\d_a-z]\w+")
_PART_END = regex(r"(?<=[.,;:!?\n])")


@dataclass(slots=True)
class Reading:
    """What a reply offers as its answer."""

    text: str
    """The reply as plain, case-folded text, without what it runs on into."""
    mentions: list[Mention]
    """The candidates that it offers, as places in `text`."""
    start: int = 0
    """Where its working ends and its answer begins, if it says."""

    @property
    def values(self) -> set[str]:
        return {mention.value for mention in self.mentions}


def read(question: Question, response: str, kind: Kind) -> Reading:
    """Read `response` as an answer of that kind to the question."""
    reply = plain_text(own_words(question.key, response))
    question.rivals += [
        name for name in kind.cased_rivals(reply) if name not in question.key.details.values()
    ]
    text = _without_echoes(_folded(reply, kind), question, kind)
    mentions = kind.find(question, text)
    if "\n" in text and (answer := answer_part(text, mentions, question)) != text:
        text = answer
        mentions = kind.find(question, text)
    if not mentions and kind.everyday:
        text = _as_yes_or_no(text, question)
        mentions = kind.find(question, text)
    if not mentions or _is_plain(text, mentions, question, kind):
        return Reading(text, mentions)
    if not kind.everyday and not kind.may_count:
        mentions = without_strays(mentions, text, question)
    capitalized = set(map(normalize, _CAPITALIZED.findall(reply)))
    finder = ClaimFinder(question, kind, text, capitalized, _bold_values(reply, question, kind))
    end = finder.run(mentions)
    is_long = len(text[:end].encode()) > _LONGEST_UNMARKED + question.key.details.get("quotable", 0)
    if claims := _marked_claims(finder.claims, text, end):
        is_long = False
    else:
        claims = _open_claims(finder.claims, text[:end], is_long) if kind.open_ended else finder.claims
    return Reading(text[:end], *settle(claims, question.count, is_long))


def read_passages(key: AnswerKey, response: str, prefix: str) -> list[str]:
    """The text that follows each `prefix` in the reply, or in its marked answer."""
    reply = own_words(key, response).partition("\nUser:")[0]  # A base model goes on with the dialogue.
    reply = with_box_marks(_CORRECTION.sub("\nAnswer:", reply))
    start = marked_start(reply, reply.rfind(prefix)) or 0
    return reply[start:].split(prefix)[1:]


def _marked_claims(claims: list[Claim], text: str, end: int) -> list[Claim]:
    """The claims from the last marked answer on. A claim without candidates takes the others back."""
    start = marked_start(text, end)
    if start is None:
        return []
    # A sentence may have begun to answer before its mark: "Either 7 or \boxed{8}".
    return [
        claim
        for claim in claims
        if claim.start >= start or any(each.start >= start for each in claim.mentions)
    ]


def _open_claims(claims: list[Claim], text: str, is_long: bool) -> list[Claim]:
    """The claims of an unmarked reply that count, where a wrong answer would not be recognised."""
    if is_long:  # So much text holds many a candidate by chance.
        closing = len(text) - _LONGEST_CONCLUSION
        return [
            c for c in claims if c.bold or (c.start >= closing and (c.mark >= Mark.CONCLUSION or c.hedges))
        ]
    declines = bool(claims) and cues.REFUSAL.search(text, 0, claims[0].start)
    return [claim for claim in claims if not declines or claim.bold or claim.mark >= Mark.CONCLUSION]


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
