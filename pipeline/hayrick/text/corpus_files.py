"""The documents in a corpus's files: a text file is one, and so is each row of a table."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hayrick.errors import HayrickError
from hayrick.phrases import cut_short
from hayrick.text import file_kinds as kinds
from hayrick.text.cleaning import clean, looks_like_code
from hayrick.text.decoding import START_BYTES, as_text, binary_kind, encoding_advice, encoding_of, open_bytes
from hayrick.text.reading import Account, Reading
from hayrick.text.records import Header, NoHeaderError, read_records

DEFAULT_COLUMN = "text"

_WITH_NUL = "binary data, or text with NUL bytes in it"
_NUL_CURE = "If it is text, name its `encoding` in the recipe's `haystack`."
_SURROGATE = re.compile("[\ud800-\udfff]")
_MINIFIED_LINE = 1000  # The mean length of a line, in characters.


@dataclass(frozen=True)
class CorpusFile:
    name: str
    path: Callable[[], Path]
    """Gives the file, which may first have to be downloaded."""


class UnfitFileError(HayrickError):
    """The file is of a kind that makes no haystack. In a folder it is skipped."""

    def __init__(self, name: str, kind: str) -> None:
        cure = "A haystack is plain text, or a table in CSV, TSV, JSONL or Parquet: convert it to one."
        if kinds.is_markup(kind):
            cure += " To keep the file as it is, say `verbatim: true`."
        if kind == _WITH_NUL:
            cure += f" {_NUL_CURE}"
        super().__init__(f"{name} is {kind}. {cure}")
        self.kind = kind


def read_documents(file: CorpusFile, reading: Reading, characters: int, account: Account) -> Iterator[str]:
    """Clean documents, each read when it is asked for. A text file may be cut after `characters`."""
    kind = kinds.kind_of(file.name, reading)
    is_table = kind in (kinds.PARQUET, kinds.JSONL, kinds.JSON, kinds.CSV) and not _is_source(kind, reading)
    try:
        if kind != kinds.PARQUET:
            _check_kind(file, reading, is_table)
        if not is_table:
            yield _text_file(file, reading, characters, account)
            return
        for number, cell in enumerate(_cells(file, reading)):
            if not number and not reading.verbatim and looks_like_code(cell):
                account.like_code.append(file.name)
            yield clean(cell, reading, account.dropped)
    except UnicodeError as error:
        tried = (reading.encoding or "UTF-8").upper()
        raise HayrickError(f"{file.name} is not {tried} text. {encoding_advice(error)}") from error


def _is_source(kind: str | None, reading: Reading) -> bool:
    """Whether JSON or CSV is to be quoted as it stands, rather than read as a table."""
    return reading.verbatim and not reading.column and kind in (kinds.JSON, kinds.CSV)


def _check_kind(file: CorpusFile, reading: Reading, is_table: bool) -> None:
    """Refuse a file that is of another kind than its name says."""
    with open_bytes(file.path(), file.name) as stream:
        start = stream.read(START_BYTES)
    text = start.decode(encoding_of(start, reading.encoding), errors="replace")
    kind = binary_kind(start)
    if not kind and "\0" in text:
        kind = _WITH_NUL
    kind = kind or kinds.unfit_kind(file.name, text, reading)
    if kind and not (is_table and kinds.is_markup(kind)):
        raise UnfitFileError(file.name, kind)
    is_code = reading.verbatim and kinds.kind_of(file.name, Reading()) == kinds.SOURCE
    if is_code and len(text) > _MINIFIED_LINE * (text.count("\n") + 1):
        raise UnfitFileError(file.name, "minified, with lines too long to hide needles between")


def _text_file(file: CorpusFile, reading: Reading, characters: int, account: Account) -> str:
    with open_bytes(file.path(), file.name) as content, as_text(content, reading.encoding) as stream:
        if reading.column:
            raise HayrickError(f"{file.name} is not a table, so it has no `column`.")
        raw = ""
        while True:
            # A header must be seen whole to be dropped.
            wanted = len(raw) or characters + START_BYTES
            more = stream.read(wanted)
            raw += _without_nul(more, file.name)
            dropped: Counter[str] = Counter()
            text = clean(raw, reading, dropped)
            if len(more) < wanted or len(text) > characters + 16:
                break
    account.dropped.update(dropped)
    if not reading.verbatim and looks_like_code(raw):
        account.like_code.append(file.name)
    return text


def _cells(file: CorpusFile, reading: Reading) -> Iterator[str]:
    """The text in the haystack's column of each row."""
    column = reading.column or DEFAULT_COLUMN

    def is_wanted(name: str) -> bool:
        return name.strip().lower() == column.lower()

    header = Header(lambda cells: any(map(is_wanted, cells)), skips=lambda name: not is_wanted(name))
    try:
        records = read_records(file.path(), header, reading.encoding, file.name)
        for number, (line, record, _) in enumerate(records):
            place = f"{file.name}, line {line},"
            if not isinstance(record, dict):
                raise HayrickError(
                    f'{place} is not a JSON object. JSONL has one a line, as {{"text": "..."}}.'
                )
            name = column if column in record else next(filter(is_wanted, record), None)
            if name is None:
                raise _no_column(place if number else file.name, column, record)
            yield _cell_text(record[name], f"The column {column!r} in {place}", reading.encoding)
    except NoHeaderError as error:
        names = max(error.rows, key=len, default=[])
        raise _no_column(file.name, column, [cut_short(name, 40) for name in names]) from None


def _no_column(place: str, column: str, present: Iterable[str]) -> HayrickError:
    names = ", ".join(map(repr, present)) or "none"
    return HayrickError(f"{place} has no column {column!r}; it has {names}. Set the haystack's `column`.")


def _cell_text(cell: object, place: str, encoding: str | None) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bytes):
        cell = cell.decode(encoding_of(cell, encoding))
    if not isinstance(cell, str):
        raise HayrickError(f"{place} holds {type(cell).__name__}, not text. Set the haystack's `column`.")
    if _SURROGATE.search(cell):
        raise HayrickError(f"{place} holds half of a character (a lone surrogate). Mend or remove it.")
    return _without_nul(cell, place)


def _without_nul(text: str, place: str) -> str:
    if "\0" in text:
        raise HayrickError(f"{place} is not text: it holds NUL bytes. {_NUL_CURE}")
    return text
