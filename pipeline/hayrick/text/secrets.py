"""Stopping a build whose rows would quote a key or a token. Nothing found is shown, or sent anywhere."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hayrick.errors import HayrickError, RecipeError
from hayrick.text.decoding import read_text

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

# The rules are slow to load. Text is spared that if it has no login in an address, and no long code
# other than a NAME_IN_CAPITALS.
_KEY_LIKE = re.compile(rb"[0-9A-Z](?![A-Z_]{15})[\w+/-]{15}|://[^\s/]*@")
# The rules expect a space or a quote after a key. In prose, punctuation follows it.
_PUNCTUATION = b".,!?()[]<>*|" + bytes(range(128, 256))
_SPACED = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
# The rules know a private key only when it is whole, and a row may quote a part.
_KEY_START = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\\[nr]|[\s\"'])*[A-Za-z0-9+/]{16}")
_LONGEST_SEARCHED = 2**28


@dataclass(frozen=True, order=True)
class Secret:
    line: int
    rule: str

    def refusal(self, place: str) -> RecipeError:
        return RecipeError(
            f"{place} holds what looks like a secret ({self.rule}), and the dataset would quote it. "
            "Take it out or, in a folder, name the file in a .gitignore."
        )


def find_secret(text: bytes) -> Secret | None:
    """The first thing that Kingfisher's rules take for a credential."""
    if not _KEY_LIKE.search(text):
        return None
    found = [
        Secret(finding.location["line"], finding.rule_id.rpartition(".")[2])
        for form in (text, text.translate(_SPACED))
        for finding in _scanner().scan(form)
        if finding.visible and finding.confidence != "low"
    ]
    if start := _KEY_START.search(text):
        found.append(Secret(text.count(b"\n", 0, start.start()) + 1, "private-key"))
    return min(found, default=None)


def place_in(path: Path, name: str, encoding: str | None = None) -> str:
    """The name of a file that holds a secret, and its line if the file has lines."""
    with suppress(HayrickError):
        if secret := find_secret(read_text(path, encoding, _LONGEST_SEARCHED).encode()):
            return f"{name}, line {secret.line},"
    return name


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Scanner

    return Scanner(redact=True)
