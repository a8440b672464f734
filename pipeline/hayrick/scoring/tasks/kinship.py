"""Scoring a reply that names one person."""

import re

from hayrick.scoring.columns import AnswerKey, Columns, read_strings
from hayrick.scoring.registry import register_scorer
from hayrick.scoring.rules2.reasoning import without_reasoning
from hayrick.scoring.tasks.statements import (
    after_marks,
    is_doubtful,
    offers_a_choice,
    plain,
    sentences,
    whole,
    without_asides,
)

_FULL_NAME = re.compile(r"\b(?!(?:The|Full|Final|So|Thus|Therefore|Is) )[A-Z][a-z]{1,20} [A-Z][a-z]{3,20}\b")
_FACT = re.compile(r"\w+ \w+ is the (?:grand)?(?:mother|father|daughter|son) of \w+ \w+\.")
_BOX = re.compile(r"\s*\{((?:[^{}]|\{[^{}]*+\})*+)\}")
_CONCLUDES = re.compile(
    r"\b(?:ancestor|descendant|generations?|so|thus|therefore|hence|name)\b", re.IGNORECASE
)
_WORD = re.compile("[A-Za-z]+")
_TEXT_COMMAND = re.compile(r"\\text\{([^}]++)\}")


@register_scorer("full_name", "The gold is the only full name in the reply's box, or else in its conclusion")
def score_full_name(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    gold = whole(key.spellings[0][0])
    reply = without_reasoning(response)
    statement = _conclusion(reply, key)
    others = gold.sub("", _without_person(statement, key))
    return float(bool(gold.search(statement)) and not is_doubtful(statement) and not _has_name(others, key))


@register_scorer(
    "kinship_original", "NeedleBench's rule: the last `\\boxed{}` holds just the gold, case included"
)
def score_kinship_original(row: Columns, response: str) -> float:
    _, found, rest = response.rpartition("\\boxed")
    box = _BOX.match(rest) if found and rest.startswith("{") else None
    if not box:
        return 0
    content = box[1]
    if content.startswith("{") and content.endswith("}"):
        content = content[1:-1]
    content = " ".join(_TEXT_COMMAND.sub(r"\1", content).replace("\\", "").split())
    content = content.replace('"', "").replace("'", "").replace("~", " ")
    return float(content.strip() == read_strings(row["target"])[0])


def _conclusion(reply: str, key: AnswerKey) -> str:
    """The words in which the reply gives its answer; none if it offers a choice of boxes."""
    if offers_a_choice(reply):
        return ""
    for statement in after_marks(reply):
        if box := _BOX.match(statement):
            is_hedged = re.match(r"\W{0,9}or\b", statement[box.end() :])
            content = plain(box[1]).replace("{", "").replace("}", "")
            if content.strip():
                return "" if is_hedged else content
        elif named := _naming_sentences(statement, key):
            return named[0]
    named = _naming_sentences(reply, key)
    if not named:
        return ""
    bare = [sentence for sentence in named if len(_WORD.findall(sentence)) == 2]
    if bare == named[-1:]:
        return named[-1]
    # Quoted facts are steps. Of the other sentences the last concludes, or else all are one offer.
    claims = [sentence for sentence in named if not _FACT.fullmatch(sentence.strip(" -"))]
    concluding = [sentence for sentence in claims if _CONCLUDES.search(sentence)]
    return concluding[-1] if concluding else " ".join(claims or named)


def _naming_sentences(text: str, key: AnswerKey) -> list[str]:
    """The sentences that name someone other than the person in the question, without their asides."""
    offers = map(without_asides, sentences(plain(text)))
    return [offer for offer in offers if _has_name(_without_person(offer, key), key)]


def _without_person(text: str, key: AnswerKey) -> str:
    person = key.details.get("person")
    return whole(str(person)).sub("", text) if person else text


def _has_name(text: str, key: AnswerKey) -> bool:
    folded = text.casefold()
    known = [key.spellings[0][0], *key.rivals]
    return bool(_FULL_NAME.search(text)) or any(name.casefold() in folded for name in known)
