"""Finds a story's facts in prose. `str.find` is far quicker than a regular expression, so it leads."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from hayrick.variants.babi.solver.grammar import Grammar
from hayrick.variants.babi.solver.logic import Clause
from hayrick.variants.babi.solver.vocabulary import MEN, WOMEN
from hayrick.variants.base import Span, Unsolvable

# How far a statement can reach before and after the start of its first anchor.
_REACH_BACK = 24
_REACH_ON = 64
# Not `\w`: a Chinese character beside a name does not make it part of a longer word.
_LATIN = re.compile("[A-Za-zÀ-ÖØ-öø-ɏ]")
_UNSPACED_SCRIPT = re.compile("[\u2e80-\u9fff\uff00-\uffef]")


def find_facts(grammar: Grammar, text: str, start: int, end: int) -> dict[Span, Clause]:
    """The facts in order, with their pronouns resolved."""
    places = {anchor: _find_all(anchor, text, start, end) for anchor in grammar.anchors or ()}
    matches: Iterable[re.Match[str]]
    if grammar.anchors is None:
        matches = grammar.statement.finditer(text, start, end)
    else:
        anchored = sorted(place for found in places.values() for place in found)
        matches = _match_around(anchored, grammar.statement, text, start, end)

    facts: dict[Span, Clause] = {}
    for match in matches:
        fact = facts[match.span()] = grammar.read_statement(match[0])
        position = match.end()
        while grammar.sequel and (sequel := grammar.sequel.match(text, position, end)):
            facts[sequel.span(1)] = _resolve(grammar.read_statement(sequel[1]), fact)
            position = sequel.end()

    cast = dict.fromkeys(name for fact in facts.values() for name in (fact.who, fact.other) if name)
    mentions = {name: places.get(name) or _find_all(name, text, start, end) for name in cast}
    _refuse_leaks(mentions, list(facts), text, start, end)
    return facts


def _find_all(literal: str, text: str, start: int, end: int) -> list[int]:
    # Capitals are rare, and a search for one character is several times quicker than one for a short word.
    sought = literal[0] if literal[0].isupper() else literal
    places = []
    while (place := text.find(sought, start, end)) >= 0:
        if text.startswith(literal, place, end):
            places.append(place)
        start = place + 1
    return places


def _match_around(
    places: Iterable[int], statement: re.Pattern[str], text: str, start: int, end: int
) -> Iterator[re.Match[str]]:
    read_up_to = start
    for place in places:
        if place < read_up_to:
            continue
        match = statement.search(text, max(read_up_to, place - _REACH_BACK), min(end, place + _REACH_ON))
        if match and match.start() <= place:
            read_up_to = match.end()
            if _can_open_sentence(text, match.start(), start):
                yield match


def _can_open_sentence(text: str, place: int, start: int) -> bool:
    if place == start or not _LATIN.match(text, place - 1):
        return True
    # Chinese prose is joined without spaces, and may itself end in a Latin word.
    return bool(_UNSPACED_SCRIPT.search(text, max(start, place - 80), place))


def _resolve(sequel: Clause, antecedent: Clause) -> Clause:
    if sequel.pronoun == "they":
        fits = bool(antecedent.other)
    else:
        fits = antecedent.who not in (WOMEN if sequel.pronoun == "he" else MEN)
    if not fits:
        raise Unsolvable(f"the pronoun {sequel.pronoun!r} cannot stand for {antecedent.who}")
    return replace(sequel, who=antecedent.who, other=antecedent.other)


def _refuse_leaks(
    mentions: Mapping[str, list[int]], spans: list[Span], text: str, start: int, end: int
) -> None:
    for name, places in mentions.items():
        for place in places:
            earlier = bisect_right(spans, (place, end))
            if earlier and place < spans[earlier - 1][1]:
                continue
            joined_before = place > start and _LATIN.match(text, place - 1)
            if not joined_before and not _LATIN.match(text, place + len(name), end):
                raise Unsolvable(f"the name {name} also stands outside the facts, at character {place}")
