"""What was drawn for a row, by which rows of two splits are compared. Most of it is kept as short hashes."""

import re
from hashlib import blake2b
from itertools import pairwise

from hayrick.dataset.formats import Row
from hayrick.dataset.parted import Parted

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_WORD = re.compile(r"\w+")
_DOCUMENT_NUMBER = re.compile(r"\ADocument \[?\d+(?::\n|\])")
_ASKED = "asked: "
"""Opens the fingerprint of an asked needle. That is its own text, so that it can be searched for."""


def fingerprint(kind: Parted, text: str) -> str:
    return blake2b(f"{kind} {text}".encode(), digest_size=8).hexdigest()


def all_fingerprints(row: Row) -> set[str]:
    """What a row holds back from the splits that are drawn after its own."""
    asked, unasked = _needles(row)
    held: dict[Parted, list[str]] = {**_drawn_texts(row), "facts": [*asked, *unasked]}
    hashes = {fingerprint(kind, text) for kind, texts in held.items() for text in texts}
    return hashes | {_ASKED + text for text in asked}


def standing_in(prose: str) -> set[str]:
    """What a haystack holds back: none of its sentences may be a later split's asked needle."""
    return {fingerprint("facts", text.strip()) for text in _SENTENCE_END.split(prose)}


class Held:
    """What the rows of earlier splits hold back, given by their fingerprints."""

    def __init__(self, fingerprints: frozenset[str]) -> None:
        self._fingerprints = fingerprints
        asked = sorted(each.removeprefix(_ASKED) for each in fingerprints if each.startswith(_ASKED))
        self._asked = {text: _word_pairs(text) for text in asked}

    def has(self, kind: Parted, text: str) -> bool:
        return fingerprint(kind, text) in self._fingerprints

    def shared_with(self, row: Row) -> dict[Parted, list[str]]:
        """What a row has in common with those rows, by kind."""
        asked, unasked = _needles(row)
        drawn: dict[Parted, list[str]] = {**_drawn_texts(row), "facts": asked}
        shared = {kind: [text for text in texts if self.has(kind, text)] for kind, texts in drawn.items()}
        distractors = filter(self._asked.__contains__, unasked)
        filler = self._asked_in(row["input"][row["context_start"] : row["context_end"]])
        shared["facts"] = list(dict.fromkeys([*shared["facts"], *distractors, *filler]))
        return shared

    def _asked_in(self, context: str) -> list[str]:
        """Their asked needles that stand in a text, be it as an item of a list or as a quotation in prose."""
        present = _word_pairs(context)  # Spares nearly every search.
        return [text for text, pairs in self._asked.items() if pairs <= present and text in context]


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(_WORD.findall(text)))


def _needles(row: Row) -> tuple[list[str], list[str]]:
    """The texts of the asked needles, and of the others. A document is the same under any number."""
    texts = sorted(
        (_DOCUMENT_NUMBER.sub("", row["input"][each["start"] : each["end"]]), each["asked"])
        for each in row["needles"]
    )
    return [text for text, asked in texts if asked], [text for text, asked in texts if not asked]


def _drawn_texts(row: Row) -> dict[Parted, list[str]]:
    """What a row holds of each kind that is compared like for like. It is read from the row alone."""
    text = row["input"]
    frame = text[: row["context_start"]] + text[row["context_end"] :]
    asked, unasked = _needles(row)
    answers = [] if row["scorer"] == "absent" else row["target"]
    pair = [row["question"], *sorted(row["target"])]
    # Where no needle holds the answer, the whole context is the story.
    story = sorted([*asked, *unasked]) if asked else [text[row["context_start"] : row["context_end"]]]
    return {
        "stories": ["\n".join([*story, *pair])] if any(story) or answers else [],
        "pairs": ["\n".join(pair)] if answers else [],
        "answers": answers,
        "needles": ["\n".join(asked)] if asked else [],
        "values": [*answers, *(rival for rival in row["rivals"] if rival not in frame)],
        "questions": [row["question"]],
    }
