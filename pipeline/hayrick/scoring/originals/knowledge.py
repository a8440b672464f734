"""The rules of Oolong, NoLiMa, RULER's QA tasks and Lost in the Middle, faults included."""

import re
import string

from hayrick.scoring.columns import AnswerKey, Columns
from hayrick.scoring.lazy import regex
from hayrick.scoring.registry import register_scorer

_OOLONG_SHORT_REPLY = 20
_OOLONG_DECAY = 0.75
_OOLONG_LARGEST_ERROR = 10_000  # The credit is 0 long before this, and a huge power would overflow.
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = regex(r"\b(?:a|an|the)\b")


@register_scorer(
    "oolong_original", "Oolong's rule: the gold follows the last colon; a count earns 0.75 ^ its error"
)
def score_oolong_original(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    gold = key.spellings[0][0]
    answer = _oolong_answer(response)
    if answer == gold:
        return 1.0
    if key.details.get("ask") != "count":
        return 0.0
    try:
        error = abs(int(answer) - int(gold))
    except ValueError:
        return 0.0
    return _OOLONG_DECAY ** min(error, _OOLONG_LARGEST_ERROR)


def _oolong_answer(response: str) -> str:
    if ":" in response:
        return re.sub(r"[*\[\]]", "", response.rpartition(":")[2].strip())
    words = response.split()
    return words[-1] if words and len(response) >= _OOLONG_SHORT_REPLY else response


@register_scorer("nolima_original", "NoLiMa's rule: the gold is a substring, in the same case")
def score_nolima_original(row: Columns, response: str) -> float:
    return float(any(gold in response for gold in _golds(row)))


@register_scorer("ruler_qa_original", "RULER's rule for QA: any accepted answer is a substring, in any case")
def score_ruler_qa_original(row: Columns, response: str) -> float:
    return float(any(gold.lower() in response.lower() for gold in _golds(row)))


@register_scorer(
    "lost_in_the_middle_original",
    "Lost in the Middle's rule for QA: any accepted answer is a substring of the first line, normalized",
)
def score_lost_in_the_middle_original(row: Columns, response: str) -> float:
    line = _as_in_squad(response.split("\n")[0])
    return float(any(_as_in_squad(gold) in line for gold in _golds(row)))


def _as_in_squad(text: str) -> str:
    return " ".join(_ARTICLES.sub(" ", text.lower().translate(_NO_PUNCTUATION)).split())


def _golds(row: Columns) -> list[str]:
    return AnswerKey.from_row(row).spellings[0]
