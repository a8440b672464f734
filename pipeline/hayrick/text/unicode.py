"""Unicode 14 under any Python, so that the rows of engine 2 do not depend on the Python that builds them.

Python 3.11 has Unicode 14, and each later Python knows more characters. Unicode promises that the
normal forms and the case folding of a character never change once it is assigned. So it is enough to hide
the newer characters from Python, and to keep a table of the few properties that do change.
"""

import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path

UNASSIGNED = "unassigned"
MARK = "mark"

_STAND_INS = {"upper": "X", "lower": "x", "letter": "_", "digit": "0", "other": "¤"}
_ACCENT = "\u0301"  # Stands in for marks, and for newer characters, which may be marks.
_PRIVATE_USE = 0xF0000
_ASCII = bytes(range(128))


def python_class(character: str) -> str:
    """What this Python takes a character for. The table holds the answers of Python 3.11."""
    category = unicodedata.category(character)
    if category == "Cn":
        return UNASSIGNED
    if category in ("Mn", "Mc", "Me", "Sk"):
        return MARK
    if character.isupper():
        return "upper"
    if character.islower():
        return "lower"
    if character.isdecimal():
        return "digit"
    return "letter" if character.isalnum() else "other"


@cache
def pinned_class(character: str) -> str:
    """What a character is in Unicode 14."""
    starts, classes = _table()
    return classes[bisect_right(starts, ord(character)) - 1]


def pinned(change: Callable[[str], str], text: str) -> str:
    """Apply `change`, such as `str.casefold`, leaving the characters newer than Unicode 14 alone."""
    if text.isascii():
        return change(text)
    present = _beyond_ascii(text)
    newer = sorted(character for character in present if pinned_class(character) == UNASSIGNED)
    if not newer:
        return change(text)
    # Private characters have no properties, just as unassigned ones have none.
    spare = (chr(code) for code in count(_PRIVATE_USE) if chr(code) not in present)
    masks = dict(zip(newer, spare, strict=False))
    unmasks = {mask: character for character, mask in masks.items()}
    return change(text.translate(str.maketrans(masks))).translate(str.maketrans(unmasks))


def with_stand_ins(text: str) -> str:
    """A text of the same length in which every character is, to any library, what it was in Unicode 14."""
    if text.isascii():
        return text
    stand_ins = {
        character: _STAND_INS.get(kind, _ACCENT)
        for character in _beyond_ascii(text)
        if (kind := pinned_class(character)) == UNASSIGNED or kind != python_class(character)
    }
    return text.translate(str.maketrans(stand_ins)) if stand_ins else text


def _beyond_ascii(text: str) -> set[str]:
    """The text's characters that are not ASCII. Dropping the others as bytes is several times quicker."""
    rest = text.encode(errors="surrogatepass").translate(None, _ASCII)
    return set(rest.decode(errors="surrogatepass"))


@cache
def _table() -> tuple[list[int], list[str]]:
    """Where each run of characters of one class starts, and its class."""
    lines = Path(__file__).with_name("unicode_14.txt").read_text(encoding="ascii").splitlines()
    runs = [line.split() for line in lines if not line.startswith("#")]
    return [int(start, 16) for start, _ in runs], [kind for _, kind in runs]
