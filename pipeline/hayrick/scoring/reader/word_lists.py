"""Read a list of words, where any word may be a wrong candidate."""

import re
from collections.abc import Set

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader import cues
from hayrick.scoring.reader.candidates import WORDS, gold_values
from hayrick.scoring.reader.normalizing import normalize
from hayrick.scoring.reader.question import Question
from hayrick.scoring.reader.reading import read

_WORD = regex(r"[^\W\d_]++(?:['’-][^\W\d_]++)*+")
_ENTRY_END = regex(r"[,;:.!?\n|/()\[\]、。0-9]|\b(?:and|or)\b")
_SENTENCE_END = regex(r"[.!?\n。]")
# A code fence's language, a count such as "(30 mentions)", and a heading such as "Result:".
_LAYOUT = regex(r"```[a-z]++(?=\s*\n)|\((?:about |~)?[0-9]++ [a-z]++\)|^\W{0,4}[a-z]++\**:\**$", re.MULTILINE)
_CHATTER = """
    a about also an answer answers appear appeared appearing appears approximately are as based by certainly
    coded common count counts each finally first frequency frequent frequently here here's i in is it list
    most not note occurrence occurrences occurs of often ok okay order rank respectively second so sure text
    thanks that the then therefore these they third this thus time times to top with word words x yes
"""
_NO_CANDIDATES = frozenset(_CHATTER.split())
_SHORTEST_REMARK = 3
_LONGEST_PHRASE = 6
_MOST_OTHER_WORDS = 50
_SENTENCE = regex(r"[^.!?。\n:]*+[.!?。\n:]?")
_FEWEST_IN_PROSE = 3
_MOST_COMMAS_IN_PROSE = 2


def read_words(question: Question, response: str) -> set[str]:
    """The words that the reply lists as its answer. An alias stands as its gold item."""
    gold_of = {
        normalize(spelling): value
        for value, spellings in zip(gold_values(question), question.key.spellings, strict=True)
        for spelling in spellings
    }
    rivals = set(map(normalize, question.rivals))
    harmless = (_NO_CANDIDATES | set(_WORD.findall(question.repeatable))) - rivals
    listed: set[str] = set()
    all_others: set[str] = set()
    for sentence in _SENTENCE_END.split(_list_in(question, response, gold_of.keys())):
        entries = [set(_WORD.findall(entry)) for entry in _ENTRY_END.split(sentence)]
        remark = _is_remark(entries, gold_of.keys(), harmless)
        for words in entries:
            gold = {gold_of[word] for word in words if word in gold_of}
            others = {word for word in words if word not in gold_of and word not in harmless}
            # A word that stands alone is offered as an answer, and so is each word of a list without commas.
            is_list = len(words) == 1 or len(gold) > 1 or (gold and len(others) > _LONGEST_PHRASE)
            listed |= gold | (others if is_list and not remark else others & rivals)
            all_others |= others
    # Among so many other words the gold would stand by chance.
    return listed | all_others if len(all_others) > _MOST_OTHER_WORDS else listed


def _list_in(question: Question, response: str, gold: Set[str]) -> str:
    """The reply's answer, without its comments, its layout and the words that it takes back."""
    reading = read(question, response, WORDS)
    set_aside = {mention.value for mention in WORDS.find(question, reading.text)} - reading.values
    parts = _SENTENCE.findall(reading.text, reading.start)
    answer = "".join(part for part in parts if not _is_comment(part, gold))
    answer = cues.WORD.sub(lambda word: "" if word[0] in set_aside else word[0], answer)
    return _LAYOUT.sub(lambda layout: "" if gold.isdisjoint(_WORD.findall(layout[0])) else layout[0], answer)


def _is_comment(part: str, gold: Set[str]) -> bool:
    """Whether a sentence leads in a list or comments on it, and is no part of it."""
    words = cues.WORD.findall(part)
    if not gold.isdisjoint(words) or cues.HEDGE.search(part) or part.count(",") > _MOST_COMMAS_IN_PROSE:
        return False
    if part.endswith(":") or part.startswith("#"):
        return len(words) > 1
    return sum(word in cues.FUNCTION_WORDS for word in words) >= _FEWEST_IN_PROSE


def _is_remark(entries: list[set[str]], gold: Set[str], harmless: Set[str]) -> bool:
    """Prose with one word set apart, as in "However, the counts are rough"."""
    lone_words = sum(len(words) == 1 and not words <= harmless for words in entries)
    is_prose = any(len(words) >= _SHORTEST_REMARK for words in entries)
    return is_prose and lone_words <= 1 and all(map(gold.isdisjoint, entries))
