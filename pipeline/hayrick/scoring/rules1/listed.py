"""The scorer for lists of words whose wrong candidates are too many to keep in a row."""

import re
from collections.abc import Set

from hayrick.scoring.columns import AnswerKey, Columns
from hayrick.scoring.registry import register_scorer
from hayrick.scoring.rules1.normalizing import normalize
from hayrick.scoring.rules1.replies import answer_in

_WORD = re.compile(r"[^\W\d_]++(?:['’-][^\W\d_]++)*+")
_ENTRY_END = re.compile(r"[,;:.!?\n|/()\[\]、。0-9]|\b(?:and|or)\b")
_SENTENCE_END = re.compile(r"[.!?\n。]")
# A code fence's language, a count such as "(30 mentions)", and a heading such as "Result:".
_LAYOUT = re.compile(
    r"```[a-z]++(?=\s*\n)|\((?:about |~)?[0-9]++ [a-z]++\)|^\W{0,4}[a-z]++\**:\**$", re.MULTILINE
)
_CHATTER = """
    a about also an answer answers appear appeared appearing appears approximately are as based by certainly
    coded common count counts each finally first frequency frequent frequently here here's i in is it list
    most note occurrence occurrences occurs of often ok okay order rank respectively second so sure text
    thanks that the then therefore these they third this thus time times to top with word words x yes
"""
_NO_CANDIDATES = frozenset(_CHATTER.split())
_SHORTEST_REMARK = 3
_LONGEST_PHRASE = 6
_MOST_OTHER_WORDS = 50


@register_scorer("listed", "Share of the gold words named; 0 if more words are listed than asked for")
def score_listed(row: Columns, response: str) -> float:
    key = AnswerKey.from_row(row)
    gold_of = {normalize(each): place for place, spellings in enumerate(key.spellings) for each in spellings}
    rivals = set(map(normalize, key.rivals))
    harmless = (_NO_CANDIDATES | set(_WORD.findall(normalize(key.repeatable_text())))) - rivals
    named: set[int] = set()
    wrong: set[str] = set()
    other_words: set[str] = set()
    answer = _LAYOUT.sub(
        lambda layout: layout[0] if gold_of.keys() & _WORD.findall(layout[0]) else "",
        answer_in(response, key),
    )
    for sentence in _SENTENCE_END.split(answer):
        entries = [set(_WORD.findall(entry)) for entry in _ENTRY_END.split(sentence)]
        remark = _is_remark(entries, gold_of.keys(), harmless)
        for words in entries:
            gold = {gold_of[word] for word in words if word in gold_of}
            others = {word for word in words if word not in gold_of and word not in harmless}
            # A word that stands alone is offered as an answer, and so is each word of a list without commas.
            is_list = len(words) == 1 or len(gold) > 1 or (gold and len(others) > _LONGEST_PHRASE)
            named |= gold
            wrong |= others if is_list and not remark else others & rivals
            other_words |= others
    if len(named) + len(wrong) > len(key.spellings) or len(other_words) > _MOST_OTHER_WORDS:
        return 0.0
    return len(named) / len(key.spellings)


def _is_remark(entries: list[set[str]], gold: Set[str], harmless: Set[str]) -> bool:
    """Prose with one word set apart, as in "However, the counts are rough"."""
    lone_words = sum(len(words) == 1 and not words <= harmless for words in entries)
    is_prose = any(len(words) >= _SHORTEST_REMARK for words in entries)
    return is_prose and lone_words <= 1 and all(map(gold.isdisjoint, entries))
