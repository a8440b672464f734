"""Solving RULER's synthetic tasks, in each wording that its generators have had."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from hayrick.layouts.base import Fault, Reading, Unread

_QUESTIONS = {
    "niah": r"What (?P<verb>is|are all) the special magic \w+ for (?P<keys>[^\n?]+?) mentioned in the "
    r"provided text\?",
    "vt": r"Find all (?:\d+ )?variables that are assigned the value (?P<value>\d+) in the text above\.",
    "cwe": r"What are the (?P<count>\d{1,9}) most common words in the above list\?",
    "fwe": r"What are the (?P<count>three|\d{1,9}) most frequent(?:ly appeared)? words in the above coded "
    r"text\?",
}
_LABEL = "Question: "
_LABEL_REACH = 200
_ASSIGNMENT = re.compile(r"VAR (?P<name>[A-Z]+) = (?:VAR (?P<source>[A-Z]+)|(?P<value>\d+))")
_ITEM_NUMBER = re.compile(r"(?<!\S)(\d+)\. ")
_SENTENCE_END = re.compile(r"[A-Za-z]\.\s+")


class _Asked(NamedTuple):
    kind: str
    match: re.Match[str]


def kind_of(text: str) -> str | None:
    """Which of RULER's five kinds of task a prompt is of."""
    asked = _last_question(text)
    if asked:
        return asked.kind
    return "qa" if "Document 1:" in text and _LABEL in text else None


def solve(text: str, is_qa: bool) -> Reading:
    """Answer a prompt. It may hold a chat template, a worked example and the answer's prefix."""
    if is_qa and (end := text.rfind(_LABEL)) >= 0:
        question = re.split(r"\n| Answer:", text[end + len(_LABEL) :])[0].strip()
        return Reading(question, (min(max(text.find("Document 1:"), 0), end), end), None)
    asked = _last_question(text)
    if not asked:
        raise Unread("it asks none of RULER's questions")
    match = asked.match
    label = text.rfind(_LABEL, max(match.start() - _LABEL_REACH, 0), match.start())
    end = label if label >= 0 and asked.kind != "niah" else match.start()
    question = text[end : match.end()].removeprefix(_LABEL)
    return _SOLVERS[asked.kind](text, match, end, question)


def _last_question(text: str) -> _Asked | None:
    found = (
        _Asked(kind, match) for kind, pattern in _QUESTIONS.items() for match in re.finditer(pattern, text)
    )
    return max(found, key=lambda asked: asked.match.start(), default=None)


def _needles(text: str, asked: re.Match[str], end: int, question: str) -> Reading:
    context = (text.find("\n", 0, text.find("One of the", 0, end)) + 1, end)
    values = []
    spans = []
    for key in dict.fromkeys(re.split(", (?:and )?", asked["keys"])):
        needle = re.compile(rf"One of the special magic \w+ for {re.escape(key)} is: ([^.\n]+)\.")
        found = list(needle.finditer(text, 0, end))
        if not found and re.search(rf"(?<![\w-]){re.escape(key)}(?![\w-])", text[:end]):
            raise Unread("its key stands in a sentence that is not RULER's needle")
        if not found:
            return Reading(question, context, Fault("no_answer", f"no needle has the key {key}"))
        values += [match[1] for match in found]
        spans += [match.span() for match in found]
    if asked["verb"] == "is" and len(set(values)) > 1:
        fault = Fault("several_answers", f"the key {asked['keys']} has the values {', '.join(values)}")
        return Reading(question, context, fault)
    return Reading(question, context, values, sorted(spans))


def _variables(text: str, asked: re.Match[str], end: int, question: str) -> Reading:
    example_end = max((match.end() for match in asked.re.finditer(text, 0, end)), default=0)
    assignments = list(_ASSIGNMENT.finditer(text, example_end, end))
    first = assignments[0].start() if assignments else end
    # The haystack follows the blank line after the instruction.
    context = (min(max(text.rfind("\n\n", example_end, first) + 2, example_end), first), end)
    takers = defaultdict(list)
    for assignment in assignments:
        takers[assignment["source"] or assignment["value"]].append(assignment)
    chain: dict[str, re.Match[str]] = {}
    sources = [asked["value"]]
    while sources:
        for assignment in takers.pop(sources.pop(), ()):
            chain[assignment["name"]] = assignment
            sources.append(assignment["name"])
    if not chain and not assignments and asked["value"] in text[example_end:end]:
        raise Unread("its value stands in a sentence that is not RULER's assignment")
    if not chain:
        return Reading(question, context, Fault("no_answer", f"no variable is assigned {asked['value']}"))
    # What is left was never reached from the value, so it gives its variable another.
    if twice := [each["name"] for rest in takers.values() for each in rest if each["name"] in chain]:
        return Reading(question, context, Fault("several_answers", f"{twice[0]} is assigned two values"))
    return Reading(question, context, list(chain), sorted(match.span() for match in chain.values()))


def _common_words(text: str, asked: re.Match[str], end: int, question: str) -> Reading:
    # A worked example has lists too, so the list that is asked about is the last to start at 1.
    starts = [match.start() for match in _ITEM_NUMBER.finditer(text, 0, end) if match[1] == "1"]
    if not starts:
        raise Unread("it has no numbered list")
    words = [word.strip() for word in _ITEM_NUMBER.split(text[starts[-1] : end])[2::2]]
    return Reading(question, (starts[-1], end), _commonest(words, int(asked["count"])))


def _frequent_words(text: str, asked: re.Match[str], end: int, question: str) -> Reading:
    # Coded text has no full stop, so it begins where the instruction's last sentence ends.
    start = max((match.end() for match in _SENTENCE_END.finditer(text, 0, end)), default=0)
    words = [word for word in text[start:end].split() if word.strip(".")]
    if not words:
        raise Unread("it has no coded text")
    count = 3 if asked["count"] == "three" else int(asked["count"])
    return Reading(question, (start, end), _commonest(words, count))


def _commonest(words: list[str], count: int) -> list[str] | Fault:
    ranked = Counter(words).most_common(count + 1)
    if not 0 < count <= len(ranked):
        return Fault("no_answer", f"it asks for {count} words, and has {len(ranked)}")
    if len(ranked) > count and ranked[-2][1] == ranked[-1][1]:
        (last, times), (next_one, _) = ranked[-2:]
        return Fault("several_answers", f"{last} and {next_one} tie for place {count}, with {times} each")
    return [word for word, _ in ranked[:count]]


_SOLVERS: dict[str, Callable[[str, re.Match[str], int, str], Reading]] = {
    "niah": _needles,
    "vt": _variables,
    "cwe": _common_words,
    "fwe": _frequent_words,
}
