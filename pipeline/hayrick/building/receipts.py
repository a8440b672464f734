"""The record of a finished shard, from which a later build knows that it need not write it again."""

import hashlib
from pathlib import Path
from typing import Self

from hayrick.dataset.manifest import FileRecord, Record
from hayrick.engine.stats import RowStats


class Receipt(Record):
    """What a finished shard holds. It is written once the files are whole.

    Its file has three parts: a line with the seal, a line with these fields, and the shard's answers.
    """

    files: list[FileRecord]
    row_hashes: list[str]
    stats: RowStats
    fingerprints: list[str]
    """Of its rows, if later splits are to be kept from them."""

    def write(self, path: Path, key: str, answers: bytes) -> None:
        content = b"\n".join([self.model_dump_json().encode(), answers])
        path.write_bytes(b"\n".join([_seal(key, content), content]))

    @classmethod
    def read(cls, path: Path, key: str) -> Self:
        fields, _ = _unsealed(path, key)
        return cls.model_validate_json(fields)


def read_answers(path: Path, key: str) -> bytes:
    """A shard's lines of answers.jsonl. Reading them from the shard would mean reading every prompt."""
    _, answers = _unsealed(path, key)
    return answers


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).hexdigest().encode()


def _unsealed(path: Path, key: str) -> list[bytes]:
    """The fields and the answers, once the seal is checked: one wrong digit would become a wrong digest."""
    seal, _, content = path.read_bytes().partition(b"\n")
    if seal != _seal(key, content):
        raise ValueError(f"{path} is damaged")
    return content.split(b"\n", 1)
