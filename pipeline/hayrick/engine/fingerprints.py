"""Short hashes of what was drawn for a row, by which rows of two splits are compared."""

from hashlib import blake2b

from hayrick.dataset.formats import Row
from hayrick.dataset.parted import Parted


def drawn_texts(row: Row) -> dict[Parted, list[str]]:
    """What a row holds of each kind that is drawn at random. It is read from the row alone."""
    text = row["input"]
    frame = text[: row["context_start"]] + text[row["context_end"] :]
    needles = sorted((text[needle["start"] : needle["end"]], needle["asked"]) for needle in row["needles"])
    asked = [needle for needle, is_asked in needles if is_asked]
    answers = [] if row["scorer"] == "absent" else row["target"]
    return {
        "stories": ["\n".join([*(needle for needle, _ in needles), row["question"], *sorted(row["target"])])],
        "answers": answers,
        "needles": ["\n".join(asked)] if asked else [],
        "values": [*answers, *(rival for rival in row["rivals"] if rival not in frame)],
        "questions": [row["question"]],
    }


def fingerprint(kind: Parted, text: str) -> str:
    return blake2b(f"{kind} {text}".encode(), digest_size=8).hexdigest()


def fingerprints(row: Row) -> dict[Parted, set[str]]:
    return {kind: {fingerprint(kind, text) for text in texts} for kind, texts in drawn_texts(row).items()}


def all_fingerprints(row: Row) -> set[str]:
    return set().union(*fingerprints(row).values())
