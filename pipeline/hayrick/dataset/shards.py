"""Writing and reading the rows of one file, a few at a time."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from hayrick.dataset.arrow import to_table
from hayrick.dataset.formats import Row, RowFormat
from hayrick.errors import IntegrityError
from hayrick.files import hash_file

_GROUP_BYTES = 8 * 2**20
_BATCH_BYTES = 2**19
_ROW_OVERHEAD = 1024
_SHORT_COLUMNS = ["task", "variant", "scorer", "dataset", "canary", "length", "depth", "prompt_tokens"]


class Writer(Protocol):
    def write(self, row: Row) -> None: ...

    def close(self) -> None: ...

    def sha256(self) -> str:
        """The hash of the closed file."""


class _JsonlWriter:
    def __init__(self, path: Path, row_format: RowFormat) -> None:
        self._format = row_format
        self._file = path.open("wb")
        self._digest = hashlib.sha256()

    def write(self, row: Row) -> None:
        line = orjson.dumps(self._format.stored(row), option=orjson.OPT_APPEND_NEWLINE)
        self._file.write(line)
        self._digest.update(line)

    def close(self) -> None:
        self._file.close()

    def sha256(self) -> str:
        return self._digest.hexdigest()


class _ParquetWriter:
    def __init__(self, path: Path, row_format: RowFormat) -> None:
        self._format = row_format
        self._path = path
        self._bytes = 0
        self._rows: list[dict[str, Any]] = []
        self._writer = pq.ParquetWriter(
            path,
            row_format.schema,
            compression="zstd",
            compression_level=1,
            use_dictionary=_SHORT_COLUMNS,
            write_statistics=_SHORT_COLUMNS,
            write_page_index=True,
            use_content_defined_chunking=True,
        )

    def write(self, row: Row) -> None:
        text = row["input"].encode()
        self._rows.append({**row, "input": text})
        self._bytes += len(text) + _ROW_OVERHEAD
        if self._bytes >= _GROUP_BYTES:
            self._flush()

    def close(self) -> None:
        self._flush()
        self._writer.close()

    def sha256(self) -> str:
        return hash_file(self._path)

    def _flush(self) -> None:
        rows = self._rows
        self._rows = []
        self._bytes = 0
        if rows:
            self._writer.write_table(to_table(rows, self._format.schema))


def open_writer(path: Path, row_format: RowFormat) -> Writer:
    """A writer of Parquet or JSONL, by the path's suffix."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return _ParquetWriter(path, row_format) if path.suffix == ".parquet" else _JsonlWriter(path, row_format)


def read_rows(path: Path, columns: Sequence[str] | None = None) -> Iterator[Any]:
    """The rows of a shard, unchecked. From Parquet, columns that are not asked for are not read."""
    for batch in read_batches(path, columns):
        yield from batch


def read_batches(path: Path, columns: Sequence[str] | None = None) -> Iterator[list[Any]]:
    """As `read_rows`, in the batches in which they come from the disk."""
    read = _parquet_batches if path.suffix == ".parquet" else _jsonl_batches
    try:
        yield from read(path, columns)
    except (OSError, pa.ArrowException, ValueError, KeyError, TypeError) as error:
        raise IntegrityError(f"Cannot read the rows of {path}: {error}") from None


def _parquet_batches(path: Path, columns: Sequence[str] | None) -> Iterator[list[Any]]:
    with pq.ParquetFile(path, pre_buffer=False) as file:
        names = file.schema_arrow.names
        if len(set(names)) < len(names):
            raise ValueError("a column stands twice")
        for group in range(file.num_row_groups):
            size = _batch_size(file.metadata.row_group(group), columns)
            for batch in file.iter_batches(size, [group], columns, use_threads=False):
                yield batch.to_pylist()


def _batch_size(group: Any, columns: Sequence[str] | None) -> int:
    """Prompts are read a few at a time, which takes a third less time than a whole group of them."""
    has_prompts = columns is None or "input" in columns
    batches = 1 + group.total_byte_size // _BATCH_BYTES if has_prompts else 1
    return max(1, math.ceil(group.num_rows / batches))


def _jsonl_batches(path: Path, columns: Sequence[str] | None) -> Iterator[list[Any]]:
    with path.open("rb", buffering=2**20) as file:
        while lines := file.readlines(_GROUP_BYTES):
            rows = map(orjson.loads, lines)
            yield [row if columns is None else {name: row[name] for name in columns} for row in rows]
