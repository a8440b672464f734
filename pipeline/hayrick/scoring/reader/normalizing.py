"""Bring replies and gold items to one form before they are compared."""

import unicodedata

from hayrick.scoring.lazy import regex

_MARKDOWN_ESCAPE = regex(r"\\(?=[_$%*])")
_FOREIGN_DIGIT = regex(r"[^\D0-9]")
_LONG_RUN_OF_MARKS = regex(r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f]){30}")
_GRAPHEME_JOINER = "\u034f"


def normalize(text: str) -> str:
    """NFKC and case folding, with ASCII digits and hyphens, and without Markdown's escapes."""
    if not text.isascii():
        # NFKC is quadratic in a run of combining marks; Unicode's stream-safe format breaks such runs up.
        text = _LONG_RUN_OF_MARKS.sub(lambda run: run[0] + _GRAPHEME_JOINER, text)
        text = ascii_digits(unicodedata.normalize("NFKC", text))
        # NFKC turns the non-breaking hyphen, which some models write in UUIDs and keys, into U+2010.
        text = text.replace("\u2010", "-")
        text = text.replace("ё", "е").replace("Ё", "Е")  # Russians commonly write the one for the other.
    if "\\" in text:
        text = _MARKDOWN_ESCAPE.sub("", text)
    return text.casefold()


def ascii_digits(text: str) -> str:
    return _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text)
