"""Scorers for gold that is words or formatted strings, or that there is no answer."""

from collections.abc import Callable

from hayrick.scoring.columns import AnswerKey, Columns
from hayrick.scoring.registry import register_scorer
from hayrick.scoring.rules1.matching import Span, find_whole, flat_item, flatten, outermost
from hayrick.scoring.rules1.normalizing import normalize
from hayrick.scoring.rules1.replies import answer_in
from hayrick.scoring.rules1.shapes import names_other_number, names_other_of_shape

Finder = Callable[[str, str], list[Span]]


@register_scorer("items", "Share of the gold items named as whole items; 0 if a rival is named")
def score_items(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    answer = answer_in(response, key)
    return 0.0 if names_other_of_shape(key, answer) else share_named(key, answer)


@register_scorer("keywords", "Share of the keywords named as whole words or plurals; 0 if a rival is named")
def score_keywords(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    return share_named(key, answer_in(response, key), _find_in_either_number)


@register_scorer("absent", "1 if the reply says that there is no answer and offers no candidate value")
def score_absent(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    answer = answer_in(response, key)
    offers_number = key.candidate_sizes() is not None and names_other_number(key, answer)
    if offers_number or names_other_of_shape(key, answer):
        return 0.0
    return float(share_named(key, answer) > 0)


def share_named(key: AnswerKey, answer: str, find: Finder = find_whole) -> float:
    """The share of gold items that the answer names, or 0 if it names a rival."""
    text = flatten(answer)
    gold_spans = [
        [span for spelling in spellings for span in find(flat_item(spelling), text)]
        for spellings in key.spellings
    ]
    rival_spans = {rival: spans for rival in map(flat_item, key.rivals) if (spans := find(rival, text))}
    if not rival_spans:
        return sum(map(bool, gold_spans)) / len(gold_spans)

    # Where a gold item and a rival are nested, as "box" in "box of chocolates", the longer one is meant.
    all_gold = {span for spans in gold_spans for span in spans}
    meant = outermost([*all_gold, *(span for spans in rival_spans.values() for span in spans)])
    meant_as_rival = meant - all_gold
    repeatable = flatten(normalize(key.repeatable_text()))
    for rival, spans in rival_spans.items():
        if not meant_as_rival.isdisjoint(spans) and not find(rival, repeatable):
            return 0.0
    uncovered = _outside(all_gold, meant_as_rival, len(text))
    return sum(not uncovered.isdisjoint(spans) for spans in gold_spans) / len(gold_spans)


def _outside(spans: set[Span], covers: set[Span], length: int) -> set[Span]:
    covered = bytearray(length)
    for start, end in covers:
        covered[start:end] = b"\x01" * (end - start)
    return {(start, end) for start, end in spans if 0 in covered[start:end]}


def _find_in_either_number(keyword: str, text: str) -> list[Span]:
    """Find a keyword, its regular plural or, if it is a plural, its singular."""
    stem = keyword.removesuffix("s")
    if not stem or stem not in text:
        return find_whole(keyword, text)
    forms = {keyword, keyword + "s"}
    if keyword.endswith(("s", "x", "z", "ch", "sh", "o")):
        forms.add(keyword + "es")
    if len(stem) > 2 and not stem.endswith("s"):
        forms.add(stem)
    return [span for form in forms for span in find_whole(form, text)]
