"""The one reader of tables: CSV, TSV, xlsx, JSON, JSONL or Parquet, as people save them.

The kind of file is told by its content, and records are read as they are asked for.
"""

import csv
import datetime
import io
import json
import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from hayrick.errors import HayrickError
from hayrick.text.decoding import as_text, binary_kind, encoding_advice, open_bytes

_PARQUET = b"PAR1"
_ZIP = b"PK\x03\x04"
_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_SAMPLE_LINES = 1000
_LONGEST_CELL = 2**30
_ROWS_AT_ONCE = 64
_BYTES_AT_ONCE = 2**23  # A row may be a whole book.
_OPENS_JSON = re.compile(r"\s*(?:\{|\[\s*(?:[\[{\]\"0-9]|\Z))")
_TAGGED_TITLE = re.compile(r"\s*[\[{][\w .-]+[\]}] *\w")  # As in `[2024] Results`.
_NEXT_VALUE = re.compile(r"[^\s\ufeff\x1a]")
_JSON = json.JSONDecoder(strict=False)
_FIXED_FORMAT = re.compile(r"(?P<grouped>#,##)?(?P<digits>0+)(?:\.(?P<decimals>0+))?(?P<percent>%)?")

Line = tuple[int, list[str]]
"""The number of a line or of a sheet's row, and its cells."""


class Record(NamedTuple):
    line: int
    """Where it starts, as an editor or a spreadsheet counts; in Parquet or a JSON list, its number."""
    value: Any
    """A mapping from column names to cells, or any other value that JSON had in its place."""
    is_text: bool = False
    """Whether it is from CSV or a sheet, where every cell is a text."""


@dataclass(frozen=True)
class Header:
    """What a reader wants of a table's columns."""

    fits: Callable[[list[str]], bool] = any
    """Whether a row is the header. Titles may stand above it."""
    skips: Callable[[str], bool] = lambda name: False
    """Whether a column is not needed. Parquet leaves it unread, and CSV may have it twice."""
    keeps_spaces: bool = False
    """Whether a space that opens a CSV cell is text, unless the header has such spaces too."""


class TableError(HayrickError):
    """A fault at a line of a table."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line
        self.cause = cause


class NoHeaderError(HayrickError):
    """No row of a table fits its `Header`. `rows` are the rows at its top."""

    def __init__(self, rows: Sequence[list[str]] = ()) -> None:
        super().__init__("The table has no header.")
        self.rows = [names for row in rows if (names := [name.strip() for name in row if name.strip()])]


def read_records(
    path: Path, header: Header | None = None, encoding: str | None = None, name: str | None = None
) -> Iterator[Record]:
    """The records of a file that hold anything. Errors call it `name`."""
    name = name or str(path)
    header = header or Header()
    try:
        with open_bytes(path, name) as stream:
            start = stream.peek()
            if start.startswith(_PARQUET):
                yield from _parquet(stream, header, name)
            elif start.startswith(_ZIP):
                yield from _workbook(stream, header, name)
            elif kind := binary_kind(start):
                raise HayrickError(f"{name} is {kind}. Save it as CSV, xlsx, JSON or Parquet.")
            else:
                yield from _text(as_text(stream, encoding, newline=""), header, name)
    except TableError as error:
        error.args = (f"{name}, line {error.line}: {error.cause}",)
        raise


def _parquet(stream: io.BufferedReader, header: Header, name: str) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # With a buffer, a row group is read page by page rather than whole.
        file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        names = file.schema_arrow.names
        if not (columns := [column for column in names if not header.skips(column)]):
            raise NoHeaderError([names])
        size = sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups))
        at_once = min(max(_BYTES_AT_ONCE * file.metadata.num_rows // max(size, 1), 1), _ROWS_AT_ONCE)
        batches = file.iter_batches(at_once, columns=columns, use_threads=False)
        for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
            yield Record(number, row)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise HayrickError(f"{name} is a damaged Parquet file ({error}). Save it again.") from None


def _text(file: io.TextIOWrapper, header: Header, name: str) -> Iterator[Record]:
    lines = _lines(file)
    try:
        start = []
        for line in lines:
            start.append(line)
            if line.strip():
                break
        opening = "".join(start)
        if _OPENS_JSON.match(opening) and not _TAGGED_TITLE.match(opening):
            for record in _json(start, lines):
                yield from _by_row(record)
        elif opening.strip():
            yield from _csv(chain(start, lines), header)
    except UnicodeError as error:
        raise HayrickError(f"{name} is not {file.encoding.upper()} text. {encoding_advice(error)}") from error


def _lines(file: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(file, 1):
        if "\0" in line:
            raise TableError(number, "this is not text, as it holds a NUL byte.")
        # Files that were joined end to end keep their byte order marks, and DOS ends a file with Ctrl-Z.
        yield line.lstrip("\ufeff").removesuffix("\x1a")


def _json(start: list[str], rest: Iterator[str]) -> Iterator[Record]:
    """Line by line if the first line is a whole object, and otherwise as one text."""
    if start[-1].strip().startswith("{") and start[-1].strip().endswith("}"):
        for number, line in enumerate(chain(start, rest), 1):
            yield from _json_values(line, number)
        return
    records = list(_json_values("".join(chain(start, rest)), 1))
    if len(records) == 1 and isinstance(records[0].value, list):
        records = [Record(number, value) for number, value in enumerate(records[0].value, 1)]
    yield from records


def _by_row(record: Record) -> list[Record]:
    """The rows of a table that is written column by column, as by pandas' `to_json`. Else the record."""
    columns = record.value if isinstance(record.value, dict) else {}
    first = next(iter(columns.values()), None)
    if not isinstance(first, dict) or not first or not all(map(str.isdecimal, first)):
        return [record]
    if not all(isinstance(cells, dict) and cells.keys() == first.keys() for cells in columns.values()):
        return [record]
    rows = ({name: cells[index] for name, cells in columns.items()} for index in first)
    return [Record(number, row) for number, row in enumerate(rows, 1)]


def _json_values(text: str, first_line: int) -> Iterator[Record]:
    """The values that follow one another in a text, as `jq` prints them."""
    line = first_line
    counted = 0
    position = 0
    while found := _NEXT_VALUE.search(text, position):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        try:
            value, position = _JSON.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            at = first_line + text.rstrip().count("\n", 0, error.pos)
            raise TableError(at, f"this is not JSON ({error.msg}).") from error
        except (RecursionError, ValueError) as error:
            raise TableError(line, f"this JSON cannot be read ({error}).") from error
        yield Record(line, value)


def _csv(lines: Iterator[str], header: Header) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    sample = list(islice(lines, _SAMPLE_LINES))
    # Each line is read alone, as a title may open a quotation that it never closes.
    tops = [
        [
            (number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))
            for number, line in enumerate(sample[:_ROWS_ABOVE_HEADER], 1)
        ]
        for delimiter in _DELIMITERS
    ]
    place, line = _find_header(tops, header)
    sample = sample[line - 1 :]
    delimiter = _DELIMITERS[place]
    read = _dialect(sample, delimiter, skips_spaces=not header.keeps_spaces or f"{delimiter} " in sample[0])
    yield from _below_header(_numbered(read(chain(sample, lines)), line), header)


def _dialect(sample: list[str], delimiter: str, skips_spaces: bool) -> Callable[[Iterable[str]], Any]:
    """The first way of reading that suits the sample. Strict ways notice a quotation that is never closed."""
    strict = partial(csv.reader, delimiter=delimiter, skipinitialspace=skips_spaces, strict=True)
    padding = re.compile(rf'(?<=[^"]") +(?={re.escape(delimiter)}|\r?$)')
    readers: list[Callable[[Iterable[str]], Any]] = [
        strict,
        lambda lines: strict(padding.sub("", line) for line in lines),
    ]
    for read in readers:
        try:
            list(read(sample))
        except csv.Error as error:
            if "end of data" not in str(error) or len(sample) < _SAMPLE_LINES - _ROWS_ABOVE_HEADER:
                continue
        return read
    # A TSV is seldom quoted, so a quotation mark may open one of its cells and never close.
    return partial(strict, quoting=csv.QUOTE_NONE) if delimiter == "\t" else strict


def _numbered(reader: Any, first_line: int) -> Iterator[Line]:
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise TableError(
            line,
            f"a quotation mark is out of place ({error}). "
            "Put the whole cell in quotation marks, and double those inside it.",
        ) from error


def _workbook(stream: io.BufferedReader, header: Header, name: str) -> Iterator[Record]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            book = openpyxl.load_workbook(stream, data_only=True)
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parsers through.
        raise HayrickError(
            f"{name} is not an xlsx workbook that can be read ({error}). Save it as xlsx or as CSV."
        ) from error
    sheets = [list(sheet.iter_rows()) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    tops = [
        [(number, list(map(_as_shown, row))) for number, row in enumerate(rows[:_ROWS_ABOVE_HEADER], 1)]
        for rows in sheets
    ]
    place, line = _find_header(tops, header)
    yield from _below_header(_sheet_lines(sheets[place][line - 1 :], line), header)


def _sheet_lines(rows: Iterable[Sequence[Any]], first_line: int) -> Iterator[Line]:
    for line, cells in enumerate(rows, first_line):
        for cell in cells:
            if cell.data_type == "e":
                raise TableError(line, f"{cell.coordinate} holds the error {cell.value}.")
        yield line, list(map(_as_shown, cells))


def _as_shown(cell: Any) -> str:
    """A cell as the sheet shows it, if its format fixes the digits: 7 in the format 000 is 007."""
    value = cell.value
    fixed = _FIXED_FORMAT.fullmatch(cell.number_format)
    if not fixed or isinstance(value, bool) or not isinstance(value, int | float):
        return cell_text(value)
    number = Decimal(repr(value)).scaleb(2 if fixed["percent"] else 0)
    decimals = len(fixed["decimals"] or "")
    rounded = number.scaleb(decimals).to_integral_value(ROUND_HALF_UP).scaleb(-decimals)
    grouping = "," if fixed["grouped"] else ""
    whole, point, fraction = f"{rounded:{grouping}.{decimals}f}".partition(".")
    return whole.zfill(len(fixed["digits"])) + point + fraction + (fixed["percent"] or "")


def cell_text(value: object) -> str:
    """A cell's value as a spreadsheet writes it."""
    match value:
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case float():
            return f"{value:.15g}"
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
    return str(value).replace("_x000D_", "")


def _find_header(tops: Sequence[Sequence[Line]], header: Header) -> tuple[int, int]:
    """Which reading of a table's top (a sheet, or a delimiter) has the widest header, and in which line."""
    found = []
    for place, lines in enumerate(tops):
        fitting = [(line, cells) for line, cells in lines if header.fits(cells)]
        # Where any row would do, a title is told from the header by its width.
        for line, cells in fitting if header.fits is any else fitting[:1]:
            found.append((sum(1 for cell in cells if cell.strip()), place, line))
    if not found:
        raise NoHeaderError([cells for _, cells in sorted(chain(*tops), key=lambda line: line[0])])
    _, place, line = max(found, key=lambda each: each[0])
    return place, line


def _below_header(lines: Iterator[Line], header: Header) -> Iterator[Record]:
    header_line, written = next(lines)
    names = [name.strip() for name in written]
    folded = [name.casefold() for name in names]
    for name in filter(None, folded):
        if folded.count(name) > 1 and not header.skips(name):
            raise TableError(header_line, f"there are two columns named {name!r}.")
    for line, cells in lines:
        plain = [cell.strip().casefold() for cell in cells]
        if any(plain[len(names) :]):
            raise TableError(
                line,
                f"it has more cells than the header's {len(names)}. "
                "Put a cell that holds the separator in quotation marks.",
            )
        repeats_the_header = all(cell == name for cell, name in zip(plain, folded, strict=False))
        if any(plain) and not repeats_the_header:
            named = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
            named.pop("", None)
            yield Record(line, named, is_text=True)
