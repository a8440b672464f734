"""Hayrick's scorers under rules 2. Each compares the gold with what `read` finds that the reply offers."""

import re

from hayrick.scoring.columns import Columns, with_wrong_twins
from hayrick.scoring.registry import under_rules_2
from hayrick.scoring.rules1 import listed
from hayrick.scoring.rules1.numbers import _owners
from hayrick.scoring.rules1.pairing import keys_given
from hayrick.scoring.rules2 import candidates, cues
from hayrick.scoring.rules2.candidates import Kind, gold_values
from hayrick.scoring.rules2.question import Question
from hayrick.scoring.rules2.reading import read

_SENTENCE = re.compile(r"[^.!?。\n:]*+[.!?。\n:]?")
_FEWEST_IN_PROSE = 3
_MOST_COMMAS_IN_PROSE = 2


@under_rules_2("items")
def score_items(row: Columns, response: str) -> float:
    return _share_offered(row, response, candidates.ITEMS)


@under_rules_2("keywords")
def score_keywords(row: Columns, response: str) -> float:
    return _share_offered(row, response, candidates.KEYWORDS)


@under_rules_2("labels")
def score_labels(row: Columns, response: str) -> float:
    return _share_offered(row, response, candidates.LABELS)


@under_rules_2("absent")
def score_absent(row: Columns, response: str) -> float:
    return float(_share_offered(row, response, candidates.OFFERS) > 0)


@under_rules_2("numbers")
def score_numbers(row: Columns, response: str) -> float:
    question = Question(row)
    gold = gold_values(question)
    owners = _owners(question.key)
    reading = read(question, response, candidates.NUMBERS)
    offered = {mention.value for mention in reading.mentions}
    if len(offered) > len(gold):
        return 0.0
    if len(owners) < 2:
        return sum(value in offered for value in gold) / len(gold)
    numbers = [mention for mention in reading.mentions if mention.value.isdigit()]
    given = keys_given(numbers, owners, reading.text)
    return sum(
        value in offered and (value not in given or owner in given[value])
        for value, owner in zip(gold, owners, strict=True)
    ) / len(gold)


@under_rules_2("counts")
def score_counts(row: Columns, response: str) -> float:
    pairs = with_wrong_twins(row)
    offered = {mention.value for mention in read(Question(row), response, candidates.COUNTS).mentions}
    if len(offered) > len(pairs) and str(len(pairs)) not in dict(pairs):
        offered.discard(str(len(pairs)))  # "Here are the 32 counts"
    if len(offered) > len(pairs):
        return 0.0
    return sum(count in offered and wrong not in offered for count, wrong in pairs) / len(pairs)


@under_rules_2("listed")
def score_listed(row: Columns, response: str) -> float:
    """Any word may be a wrong candidate here, so the list itself is counted as under rules 1."""
    question = Question(row)
    reading = read(question, response, candidates.WORDS)
    offered = {mention.value for mention in reading.mentions}
    gold = set(gold_values(question))
    known = candidates.WORDS.find(question, reading.text)
    set_aside = {mention.value for mention in known} - offered
    parts = _SENTENCE.findall(reading.text, reading.start)
    answer = "".join(part for part in parts if not _is_remark(part, gold))
    answer = cues.WORD.sub(lambda word: "" if word[0] in set_aside else word[0], answer)
    return listed.score_listed(row, answer)


def _is_remark(part: str, gold: set[str]) -> bool:
    """Whether a sentence leads in a list or comments on it, and is no part of it."""
    words = cues.WORD.findall(part)
    if not gold.isdisjoint(words) or cues.HEDGE.search(part) or part.count(",") > _MOST_COMMAS_IN_PROSE:
        return False
    if part.endswith(":") or part.startswith("#"):
        return len(words) > 1
    return sum(word in cues.FUNCTION_WORDS for word in words) >= _FEWEST_IN_PROSE


def _share_offered(row: Columns, response: str, kind: Kind) -> float:
    """The share of gold items that the reply offers, or 0 if it offers anything else."""
    question = Question(row)
    gold = gold_values(question)
    offered = {mention.value for mention in read(question, response, kind).mentions}
    if not offered.issubset(gold):
        return 0.0
    return sum(value in offered for value in gold) / len(gold)
