"""Where prose comes from. A corpus is read from its start, as far as a length needs and no further."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from hayrick.errors import HayrickError
from hayrick.text.built_in import built_in_documents
from hayrick.text.corpus_files import (
    JSONL_SUFFIXES,
    PARQUET_SUFFIXES,
    TEXT_SUFFIXES,
    CorpusFile,
    is_paperwork,
    of_kind,
    read_documents,
)

Documents = Callable[[int], Iterable[str]]
"""Clean documents in order. One that is longer than the given number of characters may be cut there."""

PARAGRAPH_BREAK = "\n\n"

_SMALLEST_WINDOW = 16 * 2**20
_BYTES_PER_TOKEN = 16


def window_for(length: int) -> int:
    """How many bytes of a corpus the rows of a length draw on. Other lengths have no say in it."""
    return max(_SMALLEST_WINDOW, _BYTES_PER_TOKEN * length)


def read_corpus(documents: Documents, window: int) -> bytes:
    """The first `window` bytes as UTF-8, each document after a paragraph break."""
    text = bytearray()
    for document in documents(window):
        if document:
            text += (PARAGRAPH_BREAK + document).encode()
        if len(text) > window:
            return text[:window].decode(errors="ignore").rstrip().encode()
    return bytes(text)


def sotu_documents(_characters: int) -> tuple[str, ...]:
    return built_in_documents("sotu")


def local_documents(path: Path, encoding: str | None = None, column: str | None = None) -> Documents:
    def documents(characters: int) -> Iterable[str]:
        files = [CorpusFile(str(file), partial(_open, file)) for file in _local_files(path, column)]
        return file_documents(files, encoding, column)(characters)

    return documents


def file_documents(files: Sequence[CorpusFile], encoding: str | None, column: str | None) -> Documents:
    def documents(characters: int) -> Iterator[str]:
        for file in files:
            yield from read_documents(file, encoding, column, characters)

    return documents


def _open(path: Path) -> BinaryIO:
    return path.open("rb")


def _local_files(path: Path, column: str | None) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise HayrickError(f"The haystack {path} does not exist.")
    files = {
        unicodedata.normalize("NFC", file.relative_to(path).as_posix()): file
        for file in path.rglob("*")
        if file.is_file()
    }
    texts = of_kind(files, TEXT_SUFFIXES)
    # A folder often holds the same rows in both formats, and a README beside them.
    tables = of_kind(files, PARQUET_SUFFIXES) or of_kind(files, JSONL_SUFFIXES)
    prose = [name for name in texts if not is_paperwork(name)]
    names = tables if tables and (column or not prose) else prose or texts
    if not names:
        kinds = ", ".join(filter(None, (*TEXT_SUFFIXES, *JSONL_SUFFIXES, *PARQUET_SUFFIXES)))
        raise HayrickError(f"The haystack folder {path} holds no text file or table ({kinds}).")
    return [files[name] for name in names]
