"""A small table as rows of clean texts, for variants that read one."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hayrick.errors import HayrickError
from hayrick.phrases import some_of
from hayrick.text.records import Header, NoHeaderError, cell_text, read_records

LIST_SEPARATOR = "|"
"""Stands between the items of a cell that holds a list."""

_LARGEST_BYTES = 2**30
_PLAIN_SPACES = str.maketrans({"\xa0": " ", "\u202f": " ", "\ufeff": None, "\u200b": None})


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
    header = Header(lambda cells: set(required) <= set(map(_column_name, cells))) if required else None
    try:
        records = read_objects(path, header, encoding)
    except NoHeaderError as error:
        raise _no_header(path, required, error.rows) from None
    names = list(dict.fromkeys(_column_name(key) for _, record in records for key in record))
    if not names or not set(required) <= set(names):
        raise _no_header(path, required, [names] if names else [])
    rows = []
    for line, record in records:
        cells = {_column_name(key): _clean(value) for key, value in record.items()}
        if any(cells.values()):
            rows.append(TableRow(line, dict.fromkeys(names, "") | cells))
    return rows


def read_objects(
    path: Path, header: Header | None = None, encoding: str | None = None
) -> list[tuple[int, dict[str, Any]]]:
    """All records of a file that is small enough to hold in memory, each with its line."""
    if path.is_file() and path.stat().st_size > _LARGEST_BYTES:
        raise HayrickError(f"{path} is larger than 1 GiB. Use a part of it.")
    records = [(line, value) for line, value, _ in read_records(path, header, encoding)]
    for line, value in records:
        if not isinstance(value, dict):
            raise HayrickError(f"{path}, line {line}: each record must be a JSON object.")
    return records


def _clean(value: object) -> str:
    if isinstance(value, list):
        return LIST_SEPARATOR.join(map(_clean, value))
    text = cell_text(value).replace("\r\n", "\n").replace("\r", "\n").translate(_PLAIN_SPACES)
    return unicodedata.normalize("NFC", text).strip()


def _column_name(name: object) -> str:
    return " ".join(_clean(name).casefold().split())


def _no_header(path: Path, required: Sequence[str], rows: Sequence[list[str]]) -> HayrickError:
    if not rows:
        return HayrickError(f"{path} is empty.")
    named = [list(map(_column_name, row)) for row in rows]
    found = max(named, key=lambda names: (len(set(required) & set(names)), len(names)))
    missing = ", ".join(name for name in required if name not in found)
    shown = some_of([repr(name[:30]) for name in found], 8)
    return HayrickError(
        f"{path} has no column named {missing}. Its header must name {', '.join(required)}; the nearest "
        f"that it has is {shown}."
    )
