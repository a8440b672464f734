"""The hashes by which the Hub knows a file: SHA-256 in large-file storage, and otherwise git's blob id."""

import hashlib
import re
from collections.abc import Iterable


def is_hub_hash(text: object) -> bool:
    return isinstance(text, str) and re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", text) is not None


def has_hub_hash(pieces: Iterable[bytes], size: int, expected: str) -> bool:
    """Whether the pieces of a file of `size` bytes have the expected hash, of whichever kind it is."""
    blob = b"blob %d\0" % size
    if len(expected) == 40:
        digests = [hashlib.sha1(blob, usedforsecurity=False)]
    else:
        digests = [hashlib.sha256(), hashlib.sha256(blob)]
    for piece in pieces:
        for digest in digests:
            digest.update(piece)
    return any(digest.hexdigest() == expected for digest in digests)
