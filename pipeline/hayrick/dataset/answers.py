"""answers.jsonl: each test row without its prompt, so that scoring needs no shard."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson

from hayrick.dataset.formats import RowFormat
from hayrick.dataset.shards import read_rows

_PROMPT_COLUMNS = ("input", "messages")


def answer_columns(row_format: RowFormat) -> list[str]:
    return [name for name in row_format.types if name not in _PROMPT_COLUMNS]


def answer_lines(shards: Iterable[Path], row_format: RowFormat) -> Iterator[bytes]:
    for shard in shards:
        for row in read_rows(shard, answer_columns(row_format)):
            yield orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
