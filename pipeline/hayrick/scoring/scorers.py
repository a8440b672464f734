"""Hayrick's scorers. Each only compares the gold with what the reader finds that the reply offers.

One rule holds wherever the question asks for so many items: the score is the share of the gold items that
are offered, and 0 if more items are offered than were asked for.
"""

from collections.abc import Set

from hayrick.scoring.columns import Columns, gold_by_key, keys_of, with_wrong_twins
from hayrick.scoring.reader import candidates, open_candidates
from hayrick.scoring.reader.candidates import Kind, gold_values
from hayrick.scoring.reader.keyed_values import read_values
from hayrick.scoring.reader.matching import flat_item
from hayrick.scoring.reader.normalizing import normalize
from hayrick.scoring.reader.pairing import keys_given
from hayrick.scoring.reader.question import Question
from hayrick.scoring.reader.reading import read
from hayrick.scoring.reader.word_lists import read_words
from hayrick.scoring.registry import register_scorer

_TOO_MANY = "0 if more are offered than asked for"


def share_of(gold: list[str], offered: Set[str]) -> float:
    """The share of the gold items that are offered; 0 if more items are offered than were asked for."""
    return 0.0 if len(offered) > len(gold) else sum(value in offered for value in gold) / len(gold)


def score_as(kind: Kind, row: Columns, response: str) -> float:
    """Read the reply for answers of one kind, and compare them with the gold as a set."""
    question = Question(row)
    return share_of(gold_values(question), read(question, response, kind).values)


@register_scorer("items", f"Share of the gold items offered as whole items; {_TOO_MANY}")
def score_items(row: Columns, response: str) -> float:
    return score_as(candidates.ITEMS, row, response)


@register_scorer("keywords", f"Share of the keywords offered as whole words or plurals; {_TOO_MANY}")
def score_keywords(row: Columns, response: str) -> float:
    return score_as(candidates.KEYWORDS, row, response)


@register_scorer("labels", f"Share of the gold labels offered; {_TOO_MANY}")
def score_labels(row: Columns, response: str) -> float:
    return score_as(candidates.LABELS, row, response)


@register_scorer("absent", "1 if the reply says that there is no answer and offers no candidate value")
def score_absent(row: Columns, response: str) -> float:
    question = Question(row)
    offered = read(question, response, candidates.OFFERS).values
    return float(bool(offered) and offered.issubset(gold_values(question)))


@register_scorer("one_answer", "1 if the reply settles on the gold phrase alone")
def score_one_answer(row: Columns, response: str) -> float:
    return score_as(open_candidates.PHRASE, row, response)


@register_scorer("one_count", "1 if the reply settles on exactly the gold count; 0 for a range or a bound")
def score_one_count(row: Columns, response: str) -> float:
    return score_as(open_candidates.COUNT, row, response)


@register_scorer("full_name", "1 if the reply settles on the gold full name alone")
def score_full_name(row: Columns, response: str) -> float:
    return score_as(open_candidates.FULL_NAME, row, response)


@register_scorer("listed", f"Share of the gold words listed; {_TOO_MANY}")
def score_listed(row: Columns, response: str) -> float:
    question = Question(row)
    return share_of(gold_values(question), read_words(question, response))


@register_scorer("numbers", f"Share of the gold numbers offered, each for its own key; {_TOO_MANY}")
def score_numbers(row: Columns, response: str) -> float:
    question = Question(row)
    gold = gold_values(question)
    owners = [normalize(owner) for owner in keys_of(question.key)]
    reading = read(question, response, candidates.NUMBERS)
    if len(owners) < 2 or len(reading.values) > len(gold):
        return share_of(gold, reading.values)
    numbers = [mention for mention in reading.mentions if mention.value.isdigit()]
    given = keys_given(numbers, owners, reading.text)
    pairs = zip(gold, owners, strict=True)
    misplaced = {value for value, owner in pairs if value in given and owner not in given[value]}
    return share_of(gold, reading.values - misplaced)


@register_scorer("counts", f"Share of the gold counts offered without their wrong twin; {_TOO_MANY}")
def score_counts(row: Columns, response: str) -> float:
    pairs = with_wrong_twins(row)
    offered = read(Question(row), response, candidates.COUNTS).values
    if len(offered) > len(pairs) and str(len(pairs)) not in dict(pairs):
        offered.discard(str(len(pairs)))  # "Here are the 32 counts"
    if len(offered) > len(pairs):
        return 0.0
    return sum(count in offered and wrong not in offered for count, wrong in pairs) / len(pairs)


@register_scorer("stated_values", "Share of the keys for which the reply settles on the gold value alone")
def score_stated_values(row: Columns, response: str) -> float:
    question = Question(row)
    gold = gold_by_key(question.key)
    offered = read_values(question, response, list(gold))
    pairs = zip(gold.values(), offered, strict=True)
    return sum(values == {flat_item(value)} for value, values in pairs) / len(gold)


@register_scorer(
    "node_list",
    "Share of the gold nodes in the reply's one list, less one for each wrong node",
    empty_gold=True,
)
def score_node_list(row: Columns, response: str) -> float:
    """The question does not say how many nodes there are, so a long list cannot be called too long."""
    question = Question(row, count=1)
    lists = read(question, response, open_candidates.NODE_LIST).values
    if len(lists) != 1:
        return 0.0
    gold = set(gold_values(question))
    offered = set(lists.pop().split()) - {open_candidates.EMPTY_LIST}
    if not gold:
        return float(not offered)
    return max(len(offered & gold) - len(offered - gold), 0) / len(gold)
