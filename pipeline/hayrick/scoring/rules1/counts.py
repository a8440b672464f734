"""The scorer for lists of counts."""

import re

from hayrick.scoring.columns import AnswerKey, Columns, with_wrong_twins
from hayrick.scoring.registry import register_scorer
from hayrick.scoring.rules1.replies import answer_in

_NUMBER = re.compile(r"[0-9]+")
_LIST_MARKER = re.compile(r"^[ \t]*[0-9]+[.)](?=[ \t]+\S)", re.MULTILINE)


@register_scorer("counts", "Share of the gold counts listed without their wrong twin; 0 if too many are")
def score_counts(row: Columns, response: str) -> float:
    pairs = with_wrong_twins(row)
    # A comma always parts two counts here: "[7,105]" is not 7105.
    named = set(_NUMBER.findall(_LIST_MARKER.sub("", answer_in(response, AnswerKey.from_row(row)))))
    if len(named) > len(pairs) and str(len(pairs)) not in dict(pairs):
        named.discard(str(len(pairs)))  # "Here are the 32 counts"
    if len(named) > len(pairs):
        return 0.0
    return sum(count in named and wrong not in named for count, wrong in pairs) / len(pairs)
