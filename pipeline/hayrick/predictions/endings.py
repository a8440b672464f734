"""What the text of a reply shows of how it ended."""

import re
import zlib

from hayrick.scoring.reader.reasoning import without_reasoning

_LOOP_CHARACTERS = 8000
# Few vocabularies make more tokens of a text than this does.
_TOKEN = re.compile(r"[A-Za-z]{1,3}|\S|\n| (?=\d)")


def loops(reply: str) -> bool:
    """Whether the answer has long been repeating itself. Prose compresses to about a third."""
    end = without_reasoning(reply)[-_LOOP_CHARACTERS:]
    packed = zlib.compress(end.encode(errors="replace"))
    return len(end) == _LOOP_CHARACTERS and len(packed) < len(end) / 8


def may_fill(reply: str, budget: int) -> bool:
    """Whether a reply that came with no finish reason is long enough to have ended on this budget."""
    return len(_TOKEN.findall(reply)) >= budget
