"""Rows as an Arrow table. `pa.Table.from_pylist` would import pandas, which costs each process 0.3 s."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa


def to_table(rows: Sequence[Any], schema: Any) -> Any:
    columns = [_array([row[field.name] for row in rows], field.type) for field in schema]
    return pa.Table.from_arrays(columns, schema=schema)


def _array(values: list[Any], kind: Any) -> Any:
    buffers: list[Any] = [None]
    children = None
    if pa.types.is_string(kind):
        encoded = [value if isinstance(value, bytes) else value.encode() for value in values]
        buffers += [_offsets(encoded), b"".join(encoded)]
    elif pa.types.is_list(kind):
        buffers += [_offsets(values)]
        children = [_array([item for value in values for item in value], kind.value_type)]
    elif pa.types.is_struct(kind):
        children = [_array([value[field.name] for value in values], field.type) for field in kind]
    elif pa.types.is_boolean(kind):
        buffers += [_bits(values)]
    elif pa.types.is_floating(kind):
        buffers = [_bits([value is not None for value in values]), np.array(values, dtype=np.float64)]
    else:
        buffers += [np.array(values, dtype=np.int64)]
    buffers = [None if buffer is None else pa.py_buffer(buffer) for buffer in buffers]
    return pa.Array.from_buffers(kind, len(values), buffers, children=children)


def _offsets(values: Sequence[Any]) -> Any:
    return np.cumsum([0, *map(len, values)], dtype=np.int32)


def _bits(flags: Sequence[bool]) -> Any:
    return np.packbits(np.array(flags, dtype=bool), bitorder="little")
