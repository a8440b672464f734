"""Work out which key (a city, say) a reply gives each number to."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.matching import find_whole, outermost
from hayrick.scoring.reader.numerals import Mention

_ENUMERATION_GAP = regex(r"[^\w.:;?。]*+(?:(?:and|or|и|или|和|或|与|と)[^\w.:;?。]*+)?")
_FULL_STOP = regex(r"[.!?。]")
_CLAUSE_BREAK = regex(r"[,;、]|\b(?:and|but|while)\b")


class _Enumeration(NamedTuple):
    """Keys, or numbers, named in one breath: "Paris, Oslo and Rome"."""

    of_keys: bool
    members: list[Mention]


def keys_given(numbers: list[Mention], keys: list[str], text: str) -> dict[str, set[str]]:
    """For each value that the text ties to keys, those keys. Bare numbers are left out."""
    given: dict[str, set[str]] = defaultdict(set)
    for number, owners in ties(numbers, find_keys(keys, text), text):
        given[number.value] |= {key.value for key in owners}
    return given


def find_keys(keys: list[str], text: str) -> list[Mention]:
    places = {span: key for key in keys for span in find_whole(key, text)}
    return sorted(Mention(*span, places[span]) for span in outermost(list(places)))


def ties(values: list[Mention], keys: list[Mention], text: str) -> Iterator[tuple[Mention, list[Mention]]]:
    """Each value that the text ties to keys, with those keys."""
    for first, second in _best_links(_enumerations(keys, values, text), text) if keys else []:
        key_list, value_list = (first, second) if first.of_keys else (second, first)
        if len(key_list.members) == len(value_list.members):
            yield from zip(value_list.members, ([key] for key in key_list.members), strict=True)
        else:
            # "For Paris and Rome I found only 1" does not say which, so either will do.
            either = list({key.value: key for key in key_list.members}.values())
            yield from ((value, either) for value in value_list.members)


def _enumerations(keys: list[Mention], numbers: list[Mention], text: str) -> list[_Enumeration]:
    found: list[_Enumeration] = []
    for mention, is_key in sorted([(key, True) for key in keys] + [(number, False) for number in numbers]):
        if (
            found
            and found[-1].of_keys == is_key
            and _ENUMERATION_GAP.fullmatch(text, found[-1].members[-1].end, mention.start)
        ):
            found[-1].members.append(mention)
        else:
            found.append(_Enumeration(is_key, [mention]))
    return found


def _best_links(enumerations: list[_Enumeration], text: str) -> list[tuple[_Enumeration, _Enumeration]]:
    """Link neighbours, each at most once, for the greatest total strength.

    A number between two keys may belong to either ("Paris: 1, Rome: 2" or "1 for Paris, 2 for Rome"),
    and only the reading of the whole reply tells which.
    """
    # best[n] is the greatest total over the first n enumerations.
    best = [0, 0]
    for first, second in pairwise(enumerations):
        best.append(max(best[-1], best[-2] + _link_strength(first, second, text)))
    links = []
    count = len(enumerations)
    while count > 1:
        if best[count] == best[count - 1]:
            count -= 1
        else:
            links.append((enumerations[count - 2], enumerations[count - 1]))
            count -= 2
    return links


def _link_strength(first: _Enumeration, second: _Enumeration, text: str) -> int:
    """0 for no link. Equal counts weigh most, then one line, then one clause, then the key coming first."""
    gap = text[first.members[-1].end : second.members[0].start]
    if first.of_keys == second.of_keys or _FULL_STOP.search(gap):
        return 0
    strength = 1
    if len(first.members) == len(second.members):
        strength += 8
    if "\n" not in gap:
        strength += 4
    if not _CLAUSE_BREAK.search(gap):
        strength += 2
    if first.of_keys:
        strength += 1
    return strength
