"""Reading predictions: JSONL, JSON, CSV, Parquet, Excel, and the logs of lm-eval and Inspect."""

import csv
import gzip
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from hayrick.errors import HayrickError
from hayrick.files import files_under
from hayrick.predictions.harness_logs import inspect_predictions
from hayrick.predictions.prediction import Prediction
from hayrick.predictions.records import ID_KEYS, NEEDED, reply_key, to_prediction, usual_key
from hayrick.text.decoding import decoded, open_text

Records = Iterator[tuple[object, Any]]
"""Each record of a file, after its place there."""

_LARGEST_FIELD = 2**27
_LINES_ABOVE_HEADER = 10
_PARQUET = b"PAR1\x15"
_GZIP = b"\x1f\x8b"
_ZIP = b"PK\3\4"
_GZIP_NAMES = (".jsonl.gz", ".json.gz", ".csv.gz", ".tsv.gz")
_UNREAD = {
    b"ARROW1\0": "an Arrow",
    _GZIP: "a gzip",
    _ZIP: "a zip",
    b"\x28\xb5\x2f\xfd": "a zstd",
}
_PROMPT_COLUMNS = ("input", "messages", "needles")
_WHOLE_FLOAT = re.compile(r"-?\d+\.0")
_FLOAT = re.compile(r"-?\d+\.\d+")


def read_predictions(path: Path) -> Iterator[Prediction]:
    """The predictions in a file, or in the harness logs under a folder."""
    if path.is_dir():
        yield from _from_logs(path)
    elif not path.exists():
        raise HayrickError(f"{path} does not exist.")
    else:
        # A pipe can be read only once.
        logged = inspect_predictions(path) if path.is_file() else None
        yield from _from_file(path) if logged is None else logged


def _from_logs(folder: Path) -> Iterator[Prediction]:
    found = False
    for path in files_under(folder):
        suffix = path.suffix.lower()
        logged = inspect_predictions(path) if suffix in (".eval", ".json") else None
        if logged is not None or (path.name.startswith("samples_") and suffix == ".jsonl"):
            found = True
            yield from _from_file(path) if logged is None else logged
    if not found:
        raise HayrickError(f"{folder} holds no log of lm-eval (run it with --log_samples) or of Inspect.")


def _from_file(path: Path) -> Iterator[Prediction]:
    for place, record in _records(path):
        yield to_prediction(record, f"{path}:{place}")


def _records(path: Path) -> Records:
    start = b""
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(8)
    if start.startswith(_PARQUET):
        return _parquet(path)
    if start.startswith(_GZIP) and path.name.lower().endswith(_GZIP_NAMES):
        return _compressed(path)
    if start.startswith(_ZIP) and path.suffix.lower() == ".xlsx":
        return _workbook(path)
    for magic, kind in _UNREAD.items():
        if start.startswith(magic):
            raise HayrickError(
                f"{path} is {kind} file. Give predictions as JSONL, a JSON list or CSV, as Parquet or .xlsx, "
                "or as a log of lm-eval or Inspect."
            )
    return _text(open_text(path, newline=""), path)


def _parquet(path: Path) -> Records:
    try:
        with pq.ParquetFile(path) as file:
            columns = [name for name in file.schema_arrow.names if name not in _PROMPT_COLUMNS]
            rows = (row for batch in file.iter_batches(1024, columns=columns) for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                yield f"row {number}", row
    except (pa.ArrowException, OSError, ValueError) as error:
        raise HayrickError(f"{path} is a damaged Parquet file ({error}). Save it again.") from None


def _workbook(path: Path) -> Records:
    """The first sheet. An empty cell is an empty reply among texts, and a null among numbers."""
    import openpyxl

    try:
        with path.open("rb") as file:
            sheet = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets[0]
            lines = list(enumerate(sheet.iter_rows(values_only=True), 1))
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, SyntaxError, OSError) as error:
        raise HayrickError(f"{path} is a damaged Excel file ({error}). Save it again.") from None
    lines = [(number, cells) for number, cells in lines if any(cell is not None for cell in cells)]
    if not lines:
        return
    names = [usual_key(str(cell or "")) for cell in lines[0][1]]
    key = _reply_column(names, f"{path}:{lines[0][0]}")
    records = [(number, {key: None, **dict(zip(names, cells, strict=False))}) for number, cells in lines[1:]]
    has_texts = any(isinstance(record[key], str) for _, record in records)
    for number, record in records:
        if has_texts and record[key] is None:
            record[key] = ""
        yield number, record


def _compressed(path: Path) -> Records:
    try:
        with gzip.open(path) as stream:
            yield from _text(decoded(cast(BinaryIO, stream)), path)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise HayrickError(f"{path} is a damaged gzip file ({error}). Save it again.") from None


def _text(file: TextIO, path: Path) -> Records:
    with file:
        try:
            lines = (line.lstrip("\ufeff") for line in file)
            start: list[str] = []
            for line in lines:
                start.append(line)
                if line.strip():
                    break
            opening = "".join(start).strip()
            if opening.startswith("[") or opening == "{":
                yield from _json_document(chain(start, lines), path)
            elif opening.startswith("{"):
                yield from _json_lines(chain(start, lines), path)
            else:
                yield from _table(chain(start, lines), path)
        except UnicodeError:
            raise HayrickError(f"{path} is not {file.encoding.upper()} text. Save it as UTF-8.") from None


def _json_lines(lines: Iterable[str], path: Path) -> Records:
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t\r\n\x1a"):
            continue
        try:
            value = _parse(line)
        except (ValueError, RecursionError) as error:
            torn = not line.endswith(("\n", "\r"))
            cure = "If a run was cut off here, run it again to mend the file." if torn else NEEDED
            reason = getattr(error, "msg", error)
            raise HayrickError(f"{path}:{number}: not a line of JSON ({reason}). {cure}") from None
        for record in _unpacked(value):
            yield number, record


def _parse(text: str) -> Any:
    try:
        value = orjson.loads(text)
    except ValueError:
        return json.loads(text)  # Python writes NaN, and halves of surrogate pairs.
    # orjson makes a float of an integer beyond 64 bits, which would change a reply of many digits.
    has_float = isinstance(value, dict) and float in map(type, value.values())
    return json.loads(text) if has_float else value


def _json_document(lines: Iterable[str], path: Path) -> Records:
    """One JSON value over many lines, or several in a row, as `jq` prints them."""
    text = "".join(lines).strip(" \t\r\n\x1a")
    decoder = json.JSONDecoder()
    space = re.compile(r"\s*")
    records = []
    position = 0
    while position < len(text):
        try:
            value, end = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise HayrickError(f"{path} is not valid JSON: {error}.") from None
        records += _unpacked(value)
        gap = space.match(text, end)
        position = gap.end() if gap else end
    return ((f"item {number}", record) for number, record in enumerate(records, 1))


def _unpacked(value: Any) -> list[Any]:
    """The records in a JSON value: a list, one record, replies by id, columns, or a list under one key."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value or isinstance(value.get("id"), str) or "doc" in value:
        return [value]
    if all("/" in key for key in value):
        return [_record_of(row_id, reply) for row_id, reply in value.items()]
    ids = value.get("id")
    if isinstance(ids, dict):  # As pandas writes a data frame.
        columns = {name: column for name, column in value.items() if isinstance(column, dict)}
        return [{name: column.get(line) for name, column in columns.items()} for line in ids]
    if isinstance(ids, list):
        lists = {name: cells for name, cells in value.items() if isinstance(cells, list)}
        if all(len(cells) == len(ids) for cells in lists.values()):
            return [dict(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True)]
    inner = [part for part in value.values() if isinstance(part, list) and part and isinstance(part[0], dict)]
    if len(inner) == 1 and not value.keys() & ID_KEYS:
        shared = {"model": value["model"]} if "model" in value else {}
        return [shared | record if isinstance(record, dict) else record for record in inner[0]]
    return [value]


def _record_of(row_id: str, reply: Any) -> dict[str, Any]:
    return {**reply, "id": row_id} if isinstance(reply, dict) else {"id": row_id, "response": reply}


def _table(lines: Iterable[str], path: Path) -> Records:
    lines = iter(lines)
    top = list(islice(lines, _LINES_ABOVE_HEADER))
    filled = [number for number, line in enumerate(top) if line.strip()]
    if not filled:
        return
    # A title, or Excel's `sep=` hint, may stand above the header.
    skipped = next((number for number in filled if _is_header(top[number])), filled[0])
    csv.field_size_limit(_LARGEST_FIELD)
    reader = csv.reader(chain(top[skipped:], lines), delimiter=_delimiter(top[skipped]), strict=True)
    records: list[tuple[int, dict[str, Any]]] = []
    try:
        header = next(reader)
        names = [usual_key(name) for name in header]
        key = _reply_column(names, f"{path}:{skipped + 1}")
        for cells in reader:
            place = skipped + reader.line_num
            if any(cell.strip() for cell in cells[len(names) :]):
                raise HayrickError(
                    f"{path}:{place}: more cells than columns. Put responses in double quotes."
                )
            if any(cell.strip() for cell in cells) and cells != header:
                records.append((place, {key: "", **dict(zip(names, cells, strict=False))}))
    except csv.Error as error:
        raise HayrickError(f"{path}:{skipped + reader.line_num}: not valid CSV ({error}).") from None
    _undo_floats([record for _, record in records], key)
    yield from records


def _delimiter(header: str) -> str:
    return max(",;\t|", key=header.count)


def _is_header(line: str) -> bool:
    cells = line.split(_delimiter(line))
    return len(cells) > 1 and any(usual_key(cell).strip('"_') in ID_KEYS for cell in cells)


def _reply_column(names: list[str], place: str) -> str:
    key = reply_key(names, place)
    has_id = any(names.count(name) == 1 for name in ID_KEYS)
    if key is None or names.count(key) != 1 or not has_id:
        raise HayrickError(f"{place}: the columns are {', '.join(names)[:300]!r}. {NEEDED}")
    return key


def _undo_floats(records: list[dict[str, Any]], key: str) -> None:
    """Restore a column of numbers that pandas made floats of: `7.0` was 7, and an empty cell was null."""
    replies = [record[key] for record in records if record[key]]
    if not all(map(_FLOAT.fullmatch, replies)) or not any(map(_WHOLE_FLOAT.fullmatch, replies)):
        return
    for record in records:
        record[key] = record[key].removesuffix(".0") or None
