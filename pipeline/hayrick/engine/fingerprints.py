"""Short hashes of what was drawn for a row, by which rows of two splits are compared."""

import re
from hashlib import blake2b

from hayrick.dataset.formats import Row
from hayrick.dataset.parted import Parted

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")


def fingerprint(kind: Parted, text: str) -> str:
    return blake2b(f"{kind} {text}".encode(), digest_size=8).hexdigest()


def all_fingerprints(row: Row) -> set[str]:
    """What a row holds back from the splits that are drawn after its own."""
    asked, unasked = _needles(row)
    facts = [*(f"asked: {text}" for text in asked), *(f"stands: {text}" for text in (*asked, *unasked))]
    held: dict[Parted, list[str]] = {**_drawn_texts(row), "facts": facts}
    return {fingerprint(kind, text) for kind, texts in held.items() for text in texts}


def standing_in(prose: str) -> set[str]:
    """What a haystack holds back: none of its sentences may be a later split's asked needle."""
    return {fingerprint("facts", f"stands: {text.strip()}") for text in _SENTENCE_END.split(prose)}


def shared_texts(row: Row, held: frozenset[str]) -> dict[Parted, list[str]]:
    """What a row has in common with the rows that left these fingerprints, by kind."""
    asked, unasked = _needles(row)
    # The haystack too may quote a needle, if that was taken from the corpus.
    sentences = _SENTENCE_END.split(row["input"][row["context_start"] : row["context_end"]])
    standing = dict.fromkeys([*asked, *unasked, *map(str.strip, sentences)])
    facts = [text for text in asked if fingerprint("facts", f"stands: {text}") in held]
    facts += [text for text in standing if fingerprint("facts", f"asked: {text}") in held]
    drawn = _drawn_texts(row).items()
    shared = {kind: [text for text in texts if fingerprint(kind, text) in held] for kind, texts in drawn}
    return {**shared, "facts": list(dict.fromkeys(facts))}


def _needles(row: Row) -> tuple[list[str], list[str]]:
    """The texts of the asked needles, and of the others."""
    texts = sorted((row["input"][each["start"] : each["end"]], each["asked"]) for each in row["needles"])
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
