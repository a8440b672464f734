"""Files as people save them, compressed or not, read as text."""

import codecs
import io
import json
import lzma
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hayrick.errors import HayrickError
from hayrick.phrases import cut_short

START_BYTES = 2**16
UNSPACED = "\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_BLANK_LINE = re.compile(r"\n\s*\n")
# Wrapping adds a line break where no space was: after a hyphen, before a dash, and in Chinese or Japanese.
_TIGHT_BREAK = re.compile(
    rf"\n(?:(?<=\w-\n)|(?<=\S--\n)|(?=--\w)|(?<=[{UNSPACED}]\n)|(?=[{UNSPACED}])|(?<=[{UNSPACED}][“”‘’]\n))"
)
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19]")
_LEGACY_ENCODINGS = ["cp1252", "cp1251", "koi8_r", "gb18030", "big5", "cp932", "euc_jp", "cp949"]
_SHOWN_CHARACTERS = 40


@contextmanager
def open_bytes(path: Path, name: str | None = None) -> Iterator[io.BufferedReader]:
    """A file or a pipe, with any compression undone. `peek` gives its start, and errors call it `name`."""
    from xopen import xopen, zstd  # type: ignore[attr-defined]

    try:
        with path.open("rb") as file, xopen(file, "rb", threads=0) as plain:
            yield io.BufferedReader(plain, START_BYTES)  # type: ignore[arg-type]
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        raise HayrickError(
            f"Cannot read {name or path}: {getattr(error, 'strerror', None) or error}."
        ) from error


def encoding_of(start: bytes, named: str | None = None) -> str:
    """The form of Unicode that a text's first bytes show, or else the named encoding, or else UTF-8."""
    found = json.detect_encoding(start)
    if found != "utf-8" or not named:
        return found
    # A folder may mix encodings, and a legacy one would garble UTF-8 without an error.
    with suppress(UnicodeError):
        if not named.lower().startswith("utf") and not codecs.utf_8_decode(start)[0].isascii():
            return found
    return named


def as_text(
    stream: io.BufferedReader, named: str | None = None, newline: str | None = None
) -> io.TextIOWrapper:
    """Reading it raises UnicodeError where the stream is not in its encoding."""
    try:
        return io.TextIOWrapper(stream, encoding_of(stream.peek(), named), newline=newline)
    except LookupError:
        raise HayrickError(f"There is no encoding {named!r}. Excel on Windows often uses cp1252.") from None


def read_text(path: Path, encoding: str | None = None, limit: int = -1) -> str:
    """At most `limit` characters of a file, without a byte order mark and with plain line ends."""
    with open_bytes(path) as stream, as_text(stream, encoding) as file:
        try:
            text = file.read(limit)
        except UnicodeError as error:
            raise HayrickError(f"{path} is not {file.encoding.upper()} text. Save it as UTF-8.") from error
    if "\0" in text:
        raise HayrickError(f"{path} is not text: it holds NUL bytes. Save it as UTF-8.")
    return text


def binary_kind(start: bytes) -> str | None:
    """What a file is, as in `a PDF file`, if its first bytes show a format that is not text."""
    import filetype

    kind = filetype.guess(start) if _CONTROL_BYTES.search(start) or start.startswith(b"%PDF") else None
    return f"a {kind.extension.upper()} file" if kind else None


def encoding_advice(error: UnicodeError) -> str:
    """What to do about text that is not Unicode. A guess is only ever advice: no row rests on it."""
    from charset_normalizer import from_bytes

    advice = 'Save it as UTF-8 (in Excel, "CSV UTF-8"), or name its encoding, as in `encoding: cp1252`.'
    content = getattr(error, "object", b"")
    guess = from_bytes(content.rpartition(b"\n")[0] or content, cp_isolation=_LEGACY_ENCODINGS).best()
    if guess is None:
        return advice
    words = " ".join(str(guess)[max(getattr(error, "start", 0) - _SHOWN_CHARACTERS // 2, 0) :][:400].split())
    return (
        f'{advice} It would read "{cut_short(words, _SHOWN_CHARACTERS)}" with `encoding: {guess.encoding}`.'
    )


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
