"""Text files as people save them, read as one clean text."""

import codecs
import io
import re
import unicodedata
from pathlib import Path
from typing import BinaryIO, TextIO

from hayrick.errors import HayrickError

UNSPACED = "\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BLANK_LINE = re.compile(r"\n\s*\n")
# Wrapping adds a line break where no space was: after a hyphen, before a dash, and in Chinese or Japanese.
_TIGHT_BREAK = re.compile(
    rf"\n(?:(?<=\w-\n)|(?<=\S--\n)|(?=--\w)|(?<=[{UNSPACED}]\n)|(?=[{UNSPACED}])|(?<=[{UNSPACED}][“”‘’]\n))"
)


def detect_encoding(start: bytes, named: str | None = None) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if named and (codecs.lookup(named).name.startswith("utf") or not _is_utf_8(start)):
        return named
    start = start[:4096]
    even = start[0::2].count(0)
    odd = start[1::2].count(0)
    if max(even, odd) > len(start) / 40 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _is_utf_8(start: bytes) -> bool:
    """Beyond ASCII. A folder may mix encodings, and a legacy one would read such a file without an error."""
    try:
        return not codecs.getincrementaldecoder("utf-8")().decode(start).isascii()
    except UnicodeError:
        return False


def decoded(stream: BinaryIO, encoding: str | None = None) -> TextIO:
    """As `open_text`, for a stream that can seek."""
    start = stream.read(2**16)
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding=detect_encoding(start, encoding))


def open_text(path: Path, encoding: str | None = None, newline: str | None = None) -> TextIO:
    """Open a file in its own encoding. Reading raises UnicodeError where it is not in that encoding."""
    try:
        file = io.BufferedReader(io.FileIO(path), 2**16)  # Opened once, as a pipe can be read only once.
        return io.TextIOWrapper(file, detect_encoding(file.peek()[:4096], encoding), newline=newline)
    except OSError as error:
        raise HayrickError(f"Cannot read {path}: {error.strerror}.") from error


def read_text(
    path: Path, encoding: str | None = None, limit: int = -1, cure: str = "Save it as UTF-8."
) -> str:
    """At most `limit` characters of a file, without a byte order mark and with plain line ends."""
    with open_text(path, encoding) as file:
        try:
            text = file.read(limit)
        except UnicodeError as error:
            raise HayrickError(f"{path} is not {file.encoding.upper()} text. {cure}") from error
    if "\0" in text:
        raise HayrickError(f"{path} is not text: it holds NUL bytes. {cure}")
    return text


def clean_prose(text: str) -> str:
    """Paragraphs parted by one blank line, words by one space, and accents composed."""
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    paragraphs = []
    for paragraph in _BLANK_LINE.split(unicodedata.normalize("NFC", text)):
        if "\n" in paragraph:
            paragraph = _TIGHT_BREAK.sub("", "\n".join(line.strip() for line in paragraph.split("\n")))
        if words := paragraph.split():
            paragraphs.append(" ".join(words))
    return "\n\n".join(paragraphs)
