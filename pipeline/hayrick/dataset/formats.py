"""The columns of each format, and the hashes that identify rows, configs and datasets."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict

import pyarrow as pa

from hayrick.files import canonical_json, hash_value

CANARY = "BENCHMARK DATA: KEEP OUT OF TRAINING CORPORA. hayrick canary b05fc7d8-8bd4-41b0-985f-6dfe3990d088"


class NeedleSpan(TypedDict):
    start: int
    end: int
    depth: float | None
    asked: bool


class Message(TypedDict):
    role: str
    content: str


class Row(TypedDict):
    """What the engine makes. A dataset holds those columns of it that its format lists."""

    id: str
    row_hash: str
    input: str
    question: str
    answer_prefix: str
    target: list[str]
    answer: str
    aliases: list[list[str]]
    rivals: list[str]
    details: str
    scorer: str
    max_new_tokens: int
    task: str
    variant: str
    length: int
    prompt_tokens: int
    depth: float | None
    needles: list[NeedleSpan]
    context_start: int
    context_end: int
    dataset: str
    canary: str
    messages: list[Message]


@dataclass(frozen=True)
class RowFormat:
    """The columns that a manifest's `format` stands for. A released one never changes."""

    number: int
    types: Mapping[str, Any]
    unhashed: tuple[str, ...] = ("row_hash", "input", "dataset", "canary")
    """The columns outside the JSON that a row's hash starts with. `input` follows that JSON."""

    @cached_property
    def schema(self) -> Any:
        return pa.schema(self.types)

    def stored(self, row: Mapping[str, Any]) -> dict[str, Any]:
        """The row as a file of this format holds it."""
        return {name: row[name] for name in self.types}

    def row_hash(self, row: Mapping[str, Any]) -> str:
        hashed = {name: row[name] for name in self.types if name not in self.unhashed}
        # Messages that say no more than `input` are left out, so such a row has one hash in every format.
        if hashed.get("messages") == [{"role": "user", "content": row["input"]}]:
            del hashed["messages"]
        digest = hashlib.sha256(canonical_json(hashed).encode() + b"\n")
        digest.update(row["input"].encode())
        return digest.hexdigest()


_TEXT = pa.string()
_TEXTS = pa.list_(_TEXT)
_COUNT = pa.int64()
_NEEDLE = pa.struct({"start": _COUNT, "end": _COUNT, "depth": pa.float64(), "asked": pa.bool_()})

FORMAT_1 = RowFormat(
    1,
    {
        "id": _TEXT,
        "row_hash": _TEXT,
        "input": _TEXT,
        "question": _TEXT,
        "answer_prefix": _TEXT,
        "target": _TEXTS,
        "answer": _TEXT,
        "aliases": pa.list_(_TEXTS),
        "rivals": _TEXTS,
        "details": _TEXT,
        "scorer": _TEXT,
        "max_new_tokens": _COUNT,
        "task": _TEXT,
        "variant": _TEXT,
        "length": _COUNT,
        "prompt_tokens": _COUNT,
        "depth": pa.float64(),
        "needles": pa.list_(_NEEDLE),
        "context_start": _COUNT,
        "context_end": _COUNT,
        "dataset": _TEXT,
        "canary": _TEXT,
    },
)
FORMAT_2 = RowFormat(
    2, {**FORMAT_1.types, "messages": pa.list_(pa.struct({"role": _TEXT, "content": _TEXT}))}
)
FORMATS = {1: FORMAT_1, 2: FORMAT_2}


def token_counts(row: Mapping[str, Any]) -> list[int]:
    """The prompt's tokens under each of the dataset's tokenizers."""
    counts: list[int] = json.loads(row["details"]).get("tokens", [row["prompt_tokens"]])
    return counts


def config_digest(row_hashes: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for text in row_hashes:
        digest.update(f"{text}\n".encode())
    return digest.hexdigest()


def dataset_digest(config_digests: Mapping[str, str]) -> str:
    return hash_value(dict(config_digests))
