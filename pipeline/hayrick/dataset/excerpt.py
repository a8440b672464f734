"""A row shortened for reading: its frame, and the haystack only around the needles."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

Kind = Literal["text", "asked", "needle", "cut"]

_MOST_NEEDLES = 12


def excerpt(row: Mapping[str, Any], margin: int) -> Iterator[tuple[Kind, str]]:
    """The pieces of `input` in order. About `margin` characters are kept on each side of a cut."""
    text = row["input"]
    start = row["context_start"]
    end = row["context_end"]
    needles = row["needles"]
    if len(needles) > _MOST_NEEDLES and row["length"] and margin < len(text):
        needles = sorted(needles, key=lambda needle: not needle["asked"])[:_MOST_NEEDLES]
    spans: list[tuple[int, int, Kind]] = [
        (n["start"], n["end"], "asked" if n["asked"] else "needle") for n in needles
    ]
    if row["question"] not in text[end:] and (place := text.find(row["question"], start, end)) >= 0:
        spans.append((place, place + len(row["question"]), "text"))
    yield "text", text[:start]
    for low, high, kind in sorted(spans):
        if low >= start:
            yield from _shortened(text[start:low], margin)
            yield kind, text[low:high]
            start = high
    yield from _shortened(text[start:end], margin)
    yield "text", text[end:]


def _shortened(text: str, margin: int) -> Iterator[tuple[Kind, str]]:
    if len(text) <= 3 * margin:
        yield "text", text
        return
    head = text[:margin]
    tail = text[-margin:]
    # Cut lists between lines, and prose between words.
    gap = "\n" if head.count("\n") > 1 and "\n\n" not in head and "\n" in tail else " "
    head = head.rpartition(gap)[0] or head
    tail = tail.partition(gap)[2] or tail
    yield "text", head
    yield "cut", f"{gap}[… {len(text) - len(head) - len(tail):,} characters …]{gap}"
    yield "text", tail
