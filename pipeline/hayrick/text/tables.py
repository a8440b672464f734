"""Tables as people save them (CSV, TSV, xlsx, JSONL or Parquet), read as rows of clean texts."""

import csv
import datetime
import io
import json
import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from hayrick.errors import HayrickError
from hayrick.phrases import some_of
from hayrick.text.decoding import detect_encoding

LIST_SEPARATOR = "|"
"""Stands between the items of a cell that holds a list."""

_LARGEST_BYTES = 2**30
_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_PARQUET = b"PAR1"
_ZIP = b"PK\x03\x04"
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "an old Excel file, or one with a password",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF": "a PDF",
    b"{\\rtf": "an RTF document",
}
_PLAIN_SPACES = str.maketrans({"\xa0": " ", "\u202f": " ", "\ufeff": None, "\u200b": None})
_FIXED_FORMAT = re.compile(r"(?P<grouped>#,##)?(?P<digits>0+)(?:\.(?P<decimals>0+))?(?P<percent>%)?")

Line = tuple[int, list[str]]
"""The number of a line or of a sheet's row, and its cells."""


@dataclass(frozen=True)
class TableRow:
    """One row of a table. Column names are in lower case, and an empty cell is an empty text."""

    line: int
    """Where it starts in the file, as an editor or a spreadsheet counts."""
    cells: Mapping[str, str]


def read_table(path: Path, required: Sequence[str] = (), encoding: str | None = None) -> list[TableRow]:
    """The rows of a table that hold anything. The kind of file is told by its content.

    The header is the first row that has all `required` names, so titles may stand above it.
    """
    data = read_bytes(path)
    if data.startswith(_ZIP):
        return _below_header(path, _sheets(path, data), required)
    if data.startswith(_PARQUET):
        return _from_records(path, read_records(path, data), required)
    text = _decoded(path, data, encoding)
    if path.suffix.lower() in (".json", ".jsonl") or re.match(r"\s*(?:\[\s*)?\{", text):
        return _from_records(path, _json_records(path, text), required)
    readings = [partial(_csv_lines, path, text, delimiter) for delimiter in _DELIMITERS]
    return _below_header(path, readings, required)


def read_bytes(path: Path) -> bytes:
    """The content of a file that is small enough to hold in memory."""
    try:
        if path.stat().st_size > _LARGEST_BYTES:
            raise HayrickError(f"{path} is larger than 1 GiB. Use a part of it.")
        data = path.read_bytes()
    except OSError as error:
        raise HayrickError(f"Cannot read {path}: {error.strerror}.") from error
    for mark, kind in _OTHER_KINDS.items():
        if data.startswith(mark):
            raise HayrickError(f"{path} is {kind}. Save it as CSV, xlsx, JSON or Parquet.")
    return data


def read_records(path: Path, data: bytes) -> list[tuple[int, dict[str, Any]]]:
    """The objects of a Parquet, JSON or JSONL file, each with its line or, failing that, its number."""
    if not data.startswith(_PARQUET):
        return _json_records(path, _decoded(path, data, None))
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data)).read()
    except (pyarrow.ArrowException, OSError) as error:
        raise HayrickError(f"{path} is a damaged Parquet file: {error}") from error
    return list(enumerate(table.to_pylist(), start=1))


def _decoded(path: Path, data: bytes, named: str | None) -> str:
    try:
        encoding = detect_encoding(data, named)
        text = data.decode(encoding)
    except LookupError:
        raise HayrickError(f"There is no encoding {named!r}. Excel on Windows often uses cp1252.") from None
    except UnicodeDecodeError as error:
        line = len((data[: error.start] + b".").splitlines())
        raise HayrickError(
            f"{path}, line {line}: this is not {encoding.upper()} text. Save the file as UTF-8 (in Excel, "
            '"CSV UTF-8"), or name the `encoding` of a table, such as cp1252.'
        ) from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise HayrickError(f"{path}, line {line}: this is not text, as it holds a NUL byte.")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def _json_records(path: Path, text: str) -> list[tuple[int, dict[str, Any]]]:
    """The objects of one JSON list, or of a run of objects."""
    decoder = json.JSONDecoder()
    values: list[tuple[int, Any]] = []
    line = 1
    counted = 0
    position = 0
    next_value = re.compile(r"[^\s\ufeff]")
    while found := next_value.search(text, position):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        try:
            value, position = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            raise HayrickError(f"{path}, line {error.lineno}: this is not JSON ({error.msg}).") from error
        except (RecursionError, ValueError) as error:
            raise HayrickError(f"{path}, line {line}: this JSON cannot be read ({error}).") from error
        values.append((line, value))
    if len(values) == 1 and isinstance(values[0][1], list):
        values = list(enumerate(values[0][1], start=1))
    for line, value in values:
        if not isinstance(value, dict):
            raise HayrickError(f"{path}, line {line}: each record must be a JSON object.")
    return values


def _from_records(
    path: Path, records: Sequence[tuple[int, dict[str, Any]]], required: Sequence[str]
) -> list[TableRow]:
    names = list(dict.fromkeys(_column_name(key) for _, record in records for key in record))
    if not set(required) <= set(names):
        raise _no_header(path, required, names)
    rows = []
    for line, record in records:
        cells = {_column_name(key): _cell_text(value) for key, value in record.items()}
        if any(cells.values()):
            rows.append(TableRow(line, dict.fromkeys(names, "") | cells))
    return rows


def _csv_lines(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[Line]:
    # Strict reading notices a quotation mark that is never closed, but it refuses spaces after a closing one.
    padding = re.compile(rf'(?<=[^"]") +(?={re.escape(delimiter)}|$)', re.MULTILINE)
    for tidy in (text, padding.sub("", text)):
        reader = csv.reader(io.StringIO(tidy), delimiter=delimiter, skipinitialspace=True, strict=strict)
        lines = []
        start = 1
        try:
            for cells in reader:
                lines.append((start, cells))
                start = reader.line_num + 1
        except csv.Error as error:
            fault = error
        else:
            break
    else:
        if strict:
            raise HayrickError(
                f"{path}, line {start}: a quotation mark is out of place, or a cell is too long ({fault}). "
                "Put the whole cell in quotation marks, and double those inside it."
            )
    return ((line, [_cell_text(cell) for cell in cells]) for line, cells in lines)


def _sheets(path: Path, data: bytes) -> list[Callable[[bool], Iterable[Line]]]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    except Exception as error:  # openpyxl lets the errors of zipfile and of its XML parsers through.
        raise HayrickError(
            f"{path} is not an xlsx workbook that can be read ({error}). Save it as xlsx or as CSV."
        ) from error
    return [partial(_sheet_lines, path, sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _sheet_lines(path: Path, sheet: Any, strict: bool) -> Iterator[Line]:
    for line, cells in enumerate(sheet.iter_rows(), start=1):
        for cell in cells:
            if strict and cell.data_type == "e":
                raise HayrickError(f"{path}, line {line}: {cell.coordinate} holds the error {cell.value}.")
        yield line, [_as_shown(cell.value, cell.number_format) for cell in cells]


def _as_shown(value: object, number_format: str) -> str:
    """A cell as the sheet shows it, if its format fixes the digits: 7 in the format 000 is 007."""
    fixed = _FIXED_FORMAT.fullmatch(number_format)
    if not fixed or isinstance(value, bool) or not isinstance(value, int | float):
        return _cell_text(value)
    number = Decimal(repr(value)).scaleb(2 if fixed["percent"] else 0)
    decimals = len(fixed["decimals"] or "")
    rounded = number.scaleb(decimals).to_integral_value(ROUND_HALF_UP).scaleb(-decimals)
    grouping = "," if fixed["grouped"] else ""
    whole, point, fraction = f"{rounded:{grouping}.{decimals}f}".partition(".")
    return whole.zfill(len(fixed["digits"])) + point + fraction + (fixed["percent"] or "")


def _cell_text(value: object) -> str:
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
        case list():
            return LIST_SEPARATOR.join(map(_cell_text, value))
    text = str(value).replace("_x000D_", "").replace("\r\n", "\n").translate(_PLAIN_SPACES)
    return unicodedata.normalize("NFC", text).strip()


def _column_name(name: object) -> str:
    return " ".join(_cell_text(name).casefold().split())


def _below_header(
    path: Path, readings: Sequence[Callable[[bool], Iterable[Line]]], required: Sequence[str]
) -> list[TableRow]:
    """The rows of the reading (a sheet, or a delimiter) whose header has the most columns.

    Each reading is called with `strict` false to look for the header, and then with true to read it.
    """
    headers = []
    seen: list[str] = []
    for reading in readings:
        for line, cells in islice(reading(False), _ROWS_ABOVE_HEADER):
            names = [name for name in map(_column_name, cells) if name]
            if names and set(required) <= set(names):
                headers.append((len(names), line, reading))
                if required:
                    break
            seen = max(seen, names, key=lambda names: (len(set(required) & set(names)), len(names)))
    if not headers:
        raise _no_header(path, required, seen)
    _, header_line, reading = max(headers, key=lambda header: header[0])
    (_, header), *lines = (each for each in reading(True) if each[0] >= header_line)
    names = [_column_name(name) for name in header]
    for name in filter(None, names):
        if names.count(name) > 1:
            raise HayrickError(f"{path}, line {header_line}: there are two columns named {name!r}.")
    rows = []
    for line, cells in lines:
        if any(cells[len(names) :]):
            raise HayrickError(
                f"{path}, line {line}: it has more cells than the header's {len(names)}. Put a cell that "
                "holds the separator in quotation marks."
            )
        named = {name: cell for name, cell in zip(names, cells, strict=False) if name}
        repeats_the_header = all(_column_name(cell) == name for name, cell in named.items())
        if any(named.values()) and not repeats_the_header:
            rows.append(TableRow(line, dict.fromkeys(filter(None, names), "") | named))
    return rows


def _no_header(path: Path, required: Sequence[str], found: Sequence[str]) -> HayrickError:
    if not found:
        return HayrickError(f"{path} is empty.")
    missing = ", ".join(name for name in required if name not in found)
    shown = some_of([repr(name[:30]) for name in found], 8)
    return HayrickError(
        f"{path} has no column named {missing}. Its header must name {', '.join(required)}; the nearest "
        f"that it has is {shown}."
    )
