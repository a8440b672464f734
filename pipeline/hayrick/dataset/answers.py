"""answers.jsonl: each test row without its prompt, so that scoring needs no shard."""

from collections.abc import Mapping
from typing import Any

import orjson

from hayrick.dataset.formats import RowFormat

_PROMPT_COLUMNS = ("input", "messages")


def answer_columns(row_format: RowFormat) -> list[str]:
    return [name for name in row_format.types if name not in _PROMPT_COLUMNS]


def answer_line(row: Mapping[str, Any], row_format: RowFormat) -> bytes:
    answer = {name: row[name] for name in answer_columns(row_format)}
    return orjson.dumps(answer, option=orjson.OPT_APPEND_NEWLINE)
