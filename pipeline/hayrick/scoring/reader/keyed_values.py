"""Read the values that a reply gives for several keys, one key at a time."""

from itertools import pairwise

from hayrick.scoring.lazy import regex
from hayrick.scoring.reader.candidates import find_listed, gold_values
from hayrick.scoring.reader.echoes import own_words
from hayrick.scoring.reader.markup import plain_text
from hayrick.scoring.reader.normalizing import normalize
from hayrick.scoring.reader.numerals import Mention
from hayrick.scoring.reader.open_candidates import VALUE
from hayrick.scoring.reader.pairing import find_keys, ties
from hayrick.scoring.reader.question import Question
from hayrick.scoring.reader.reading import read

_PHRASE_END = regex(r"[.!?。\n]")


def read_values(question: Question, response: str, keys: list[str]) -> list[set[str]]:
    """For each key that the row asks about, the values that the reply offers for it."""
    keys = [normalize(key) for key in keys]
    text = normalize(plain_text(own_words(question.key, response)))
    values = find_listed(question, text)
    covered = {place for start, end, _ in values for place in range(start, end)}
    named = [key for key in find_keys(keys, text) if key.start not in covered]
    owners = _owners(values, named, text)
    offered = [
        read(_about(key, keys, question), _without_other_keys(text, key, owners), VALUE).values
        for key in keys
    ]
    if len(keys) > 1 and len(offered[0]) == len(keys) and all(each == offered[0] for each in offered):
        # The answer names no key, so its values are in the order of the question.
        last_places = {mention.value: mention.start for mention in values}
        return [{value} for value in sorted(offered[0], key=lambda value: last_places.get(value, 0))]
    return offered


def _about(key: str, keys: list[str], question: Question) -> Question:
    """The question, for one of its keys alone."""
    gold = dict(zip(keys, gold_values(question), strict=True))
    which = question.key.details.get("which", "current")
    return Question(
        {
            "target": [gold[key]],
            "rivals": [*question.rivals, *(other for other in gold.values() if other != gold[key])],
            "question": f"What is the {which} value of {key}?",
            "details": {"key": key, "keys": gold, "which": which},
        }
    )


def _owners(values: list[Mention], keys: list[Mention], text: str) -> dict[Mention, str]:
    """The key to which each value belongs, and each key that has a value, in the order of the text."""
    tied = {value: max(named) for value, named in ties(values, keys, text)}
    # A value without a tie goes with the one before it in its line: "door: red (before that, blue)".
    for before, value in pairwise(values):
        if before in tied and value not in tied and "\n" not in text[before.end : value.start]:
            tied[value] = tied[before]
    return dict(sorted((mention, key.value) for value, key in tied.items() for mention in (value, key)))


def _without_other_keys(text: str, key: str, owners: dict[Mention, str]) -> str:
    """The text without other keys, their values, and the words between these."""
    kept = []
    end = 0
    was_anothers = False
    for mention, owner in owners.items():
        is_anothers = owner != key
        gap = text[end : mention.start]
        if was_anothers and (is_anothers or _PHRASE_END.search(gap)):
            gap = _after_phrase(gap)
        kept.append(gap.rstrip(",; ") + " " if is_anothers else gap + text[mention.start : mention.end])
        end = mention.end
        was_anothers = is_anothers
    return "".join(kept) + (_after_phrase(text[end:]) if was_anothers else text[end:])


def _after_phrase(text: str) -> str:
    found = _PHRASE_END.search(text)
    return text[found.start() :] if found else ""
