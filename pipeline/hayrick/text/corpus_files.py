"""The documents in a corpus's files: a text file is one, and so is each row of a table."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, BinaryIO, TextIO

from hayrick.errors import HayrickError
from hayrick.phrases import counted, cut_short
from hayrick.text import file_kinds as kinds
from hayrick.text.cleaning import clean, looks_like_code
from hayrick.text.decoding import detect_encoding
from hayrick.text.legacy_encodings import doubt_about, encoding_advice
from hayrick.text.reading import Account, Reading

DEFAULT_COLUMN = "text"

_NUL_CURE = "If it is text, name its `encoding` in the recipe's `haystack`."
_SURROGATE = re.compile("[\ud800-\udfff]")
_START_BYTES = 2**16
_ROWS_AT_ONCE = 16  # A row may be a whole book.
_LONGEST_CELL = 2**30
_DELIMITERS = ",;\t|"
_TITLE_LINES = 10
_TSV_SAMPLE_LINES = 1000
_MINIFIED_LINE = 1000  # The mean length of a line, in characters.


@dataclass(frozen=True)
class CorpusFile:
    name: str
    open: Callable[[], BinaryIO]


class UnfitFileError(HayrickError):
    """The file is of a kind that makes no haystack. In a folder it is skipped."""

    def __init__(self, name: str, kind: str) -> None:
        cure = "A haystack is plain text, or a table in CSV, TSV, JSONL or Parquet: convert it to one."
        if kinds.is_markup(kind):
            cure += " To keep the file as it is, say `verbatim: true`."
        super().__init__(f"{name} is {kind}. {cure}")
        self.kind = kind


def read_documents(file: CorpusFile, reading: Reading, characters: int, account: Account) -> Iterator[str]:
    """Clean documents, each read when it is asked for. A text file may be cut after `characters`."""
    kind = kinds.kind_of(file.name, reading)
    try:
        if kind in (kinds.PARQUET, kinds.JSONL, kinds.JSON, kinds.CSV) and not _is_source(kind, reading):
            for number, cell in enumerate(_cells(file, kind, reading, account)):
                if not number and not reading.verbatim and looks_like_code(cell):
                    account.like_code.append(file.name)
                yield clean(cell, reading, account.dropped)
        else:
            yield _text_file(file, reading, characters, account)
    except UnicodeError as error:
        tried = getattr(error, "encoding", "charmap")
        tried = reading.encoding or "UTF-8" if tried == "charmap" else tried
        advice = encoding_advice(getattr(error, "object", b""))
        raise HayrickError(f"{file.name} is not {tried.upper()} text. {advice}") from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or error
        raise HayrickError(f"Cannot read {file.name}: {reason}.") from error


def _is_source(kind: str | None, reading: Reading) -> bool:
    """Whether JSON or CSV is to be quoted as it stands, rather than read as a table."""
    return reading.verbatim and not reading.column and kind in (kinds.JSON, kinds.CSV)


@contextmanager
def _opened(file: CorpusFile, reading: Reading) -> Iterator[Any]:
    """The file's bytes, with any compression undone."""
    with ExitStack() as stack:
        stream: Any = stack.enter_context(file.open())
        match kinds.compression_of(file.name, reading):
            case ".gz":
                stream = stack.enter_context(gzip.open(stream))
            case ".bz2":
                stream = stack.enter_context(bz2.open(stream))
            case ".xz":
                stream = stack.enter_context(lzma.open(stream))
            case ".zst" | ".zstd":
                import pyarrow as pa

                stream = stack.enter_context(pa.CompressedInputStream(stream, "zstd"))
        yield stream


@contextmanager
def _decoded(file: CorpusFile, reading: Reading, account: Account, is_table: bool) -> Iterator[TextIO]:
    """The file's text. From engine 2 on, a file that is of another kind than its name says is refused."""
    with _opened(file, reading) as stream:
        start = stream.read(_START_BYTES)
    encoding = detect_encoding(start, reading.encoding)
    if reading.engine > 1:
        _check_kind(file.name, start, encoding, reading, is_table)
    if encoding == reading.encoding and not account.doubts and (doubt := doubt_about(start, encoding)):
        account.doubts.append(f"Check the encoding of {file.name}: {doubt}")
    with _opened(file, reading) as stream, io.TextIOWrapper(stream, encoding=encoding) as text:
        yield text


def _check_kind(name: str, start: bytes, encoding: str, reading: Reading, is_table: bool) -> None:
    text = start.decode(encoding, errors="replace")
    kind = kinds.binary_kind(start)
    if not kind and "\0" in text:
        kind = "binary data, or text with NUL bytes in it"
    kind = kind or kinds.unfit_kind(name, text, reading)
    if kind and not (is_table and kinds.is_markup(kind)):
        raise UnfitFileError(name, kind)
    is_code = reading.verbatim and kinds.kind_of(name, Reading(engine=2)) == kinds.SOURCE
    if is_code and len(text) > _MINIFIED_LINE * (text.count("\n") + 1):
        raise UnfitFileError(name, "minified, with lines too long to hide needles between")


def _text_file(file: CorpusFile, reading: Reading, characters: int, account: Account) -> str:
    with _decoded(file, reading, account, is_table=False) as stream:
        if reading.column:
            raise HayrickError(f"{file.name} is not a table, so it has no `column`.")
        raw = ""
        while True:
            # From engine 2 on, a header must be seen whole to be dropped.
            wanted = len(raw) or characters + (4096 if reading.engine == 1 else _START_BYTES)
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


def _cells(file: CorpusFile, kind: str | None, reading: Reading, account: Account) -> Iterator[str]:
    column = reading.column or DEFAULT_COLUMN
    with ExitStack() as stack:
        if kind == kinds.PARQUET:
            cells = _parquet_cells(stack.enter_context(_opened(file, reading)), file.name, column)
        else:
            lines = stack.enter_context(_decoded(file, reading, account, is_table=True))
            read = _csv_cells if kind == kinds.CSV else _jsonl_cells
            cells = read(lines, file.name, column)
        for place, cell in cells:
            yield _cell_text(cell, place, reading.encoding)


def _jsonl_cells(lines: TextIO, name: str, column: str) -> Iterator[tuple[str, object]]:
    for number, line in enumerate(lines, 1):
        # Files that were joined end to end keep their byte order marks.
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        place = f"Line {number} of {name}"
        try:
            row = json.loads(_without_nul(line, place), strict=False)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise HayrickError(f'{place} is not a JSON object. JSONL has one a line, as {{"text": "..."}}.')
        if column not in row:
            raise _no_column(place, column, row)
        yield f"The column {column!r} in line {number} of {name}", row[column]


def _csv_cells(lines: TextIO, name: str, column: str) -> Iterator[tuple[str, object]]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    delimiter, header = _csv_header(lines, name, column)
    position = header.index(column.lower())
    # A TSV is seldom quoted, so a quotation mark may open one of its cells and never close.
    rows = csv.reader(lines, delimiter=delimiter, strict=True) if delimiter != "\t" else _tsv_rows(lines)
    try:
        for number, row in enumerate(rows, 1):
            place = f"row {number} of {name}"
            if any(cell.strip() for cell in row[len(header) :]):
                raise HayrickError(
                    f"The header names {counted(len(header), 'column')}, and {place} has {len(row)}. "
                    f"Put each text that holds {delimiter!r} in quotation marks."
                )
            yield f"The column {column!r} in {place}", row[position] if position < len(row) else None
    except csv.Error as error:
        raise HayrickError(f"{name} is not a readable table: {error}. Check its quotation marks.") from error


def _tsv_rows(lines: TextIO) -> Iterator[list[str]]:
    """Rows with their quoting undone if the first of them are quoted properly, and otherwise as they are."""
    first = list(islice(lines, _TSV_SAMPLE_LINES))
    quoted = True
    try:
        list(csv.reader(first, delimiter="\t", strict=True))
    except csv.Error as error:
        quoted = len(first) == _TSV_SAMPLE_LINES and "end of data" in str(error)
    if quoted:
        return csv.reader(chain(first, lines), delimiter="\t", strict=True)
    return csv.reader(chain(first, lines), delimiter="\t", quoting=csv.QUOTE_NONE)


def _csv_header(lines: TextIO, name: str, column: str) -> tuple[str, list[str]]:
    """The delimiter and the lower-case names of the first line that names the column, after any title."""
    widest: list[str] = []
    for line in islice(lines, _TITLE_LINES):
        for delimiter in max(_DELIMITERS, key=line.count) + _DELIMITERS:
            names = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter), [])]
            lower = [cell.lower() for cell in names]
            if column.lower() in lower:
                return delimiter, lower
            if len(widest) < 2 and len(names) > len(widest):
                widest = names
    raise _no_column(name, column, [cut_short(cell, 40) for cell in widest])


def _parquet_cells(stream: BinaryIO, name: str, column: str) -> Iterator[tuple[str, object]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # With a buffer, a row group is read page by page rather than whole.
        table: Any = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        if column not in table.schema_arrow.names:
            raise _no_column(name, column, table.schema_arrow.names)
        batches = table.iter_batches(_ROWS_AT_ONCE, columns=[column], use_threads=False)
        cells = (cell for batch in batches for cell in batch.column(0).to_pylist())
        for number, cell in enumerate(cells, 1):
            yield f"The column {column!r} in row {number} of {name}", cell
    except pa.ArrowException as error:
        raise HayrickError(f"{name} is not a readable Parquet file: {error}") from error


def _no_column(place: str, column: str, present: Iterable[str]) -> HayrickError:
    names = ", ".join(map(repr, present)) or "none"
    return HayrickError(f"{place} has no column {column!r}; it has {names}. Set the haystack's `column`.")


def _cell_text(cell: object, place: str, encoding: str | None) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bytes):
        cell = cell.decode(detect_encoding(cell, encoding))
    if not isinstance(cell, str):
        raise HayrickError(f"{place} holds {type(cell).__name__}, not text. Set the haystack's `column`.")
    if _SURROGATE.search(cell):
        raise HayrickError(f"{place} holds half of a character (a lone surrogate). Mend or remove it.")
    return _without_nul(cell, place)


def _without_nul(text: str, place: str) -> str:
    if "\0" in text:
        raise HayrickError(f"{place} is not text: it holds NUL bytes. {_NUL_CURE}")
    return text
