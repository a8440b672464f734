"""Predictions from the logs of lm-evaluation-harness and Inspect, read without either installed."""

import json
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import orjson
import pyarrow as pa

from hayrick.errors import HayrickError
from hayrick.predictions.prediction import Prediction, usual_finish_reason

_ZIP_MAGIC = b"PK\x03\x04"
_ZIP_ZSTANDARD = 93
# The second is all that a run has until it ends.
_HEADERS = ("header.json", "_journal/start.json")
_INPUT_TOKENS = ("input_tokens", "input_tokens_cache_read", "input_tokens_cache_write")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error, pa.ArrowException, EOFError, OSError),
    *(RuntimeError, ValueError, LookupError, TypeError, AttributeError),
)


def inspect_predictions(path: Path) -> Iterator[Prediction] | None:
    """From an `.eval` or `.json` log; None if the file is something else."""
    with path.open("rb") as file:
        start = file.read(4096)
    if path.suffix.lower() == ".eval" or (start.startswith(_ZIP_MAGIC) and _has_header(path)):
        return _from_archive(path)
    if path.suffix.lower() != ".json" or not start.lstrip().startswith(b"{"):
        return None
    try:
        log = _parse(path.read_bytes())
    except (ValueError, RecursionError):
        if not all(key in start for key in (b'"version"', b'"status"', b'"eval"', b'"run_id"')):
            return None
        raise _damaged(path, "it is not whole JSON") from None
    if not isinstance(log.get("eval"), dict) or "status" not in log:
        return None
    return _from_json(path, log)


def _has_header(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return any(name in _HEADERS for name in archive.namelist())
    except _DAMAGE:
        return False


def _from_json(path: Path, log: dict[str, Any]) -> Iterator[Prediction]:
    with _reading(path):
        for sample in log.get("samples") or []:
            yield _prediction(sample, log["eval"])


def _from_archive(path: Path) -> Iterator[Prediction]:
    with _reading(path), path.open("rb") as file, zipfile.ZipFile(path) as archive:
        # A sample that was run again is appended under the same name, and the last one counts.
        members = {member.filename: member for member in archive.infolist()}
        header = next((members[name] for name in _HEADERS if name in members), None)
        if header is None:
            raise _damaged(path, "it has no header")
        run = _parse(_unpack(archive, file, header))["eval"]
        for name, member in members.items():
            if name.startswith("samples/") and name.endswith(".json"):
                yield _prediction(_parse(_unpack(archive, file, member)), run)


def _unpack(archive: zipfile.ZipFile, file: BinaryIO, member: zipfile.ZipInfo) -> bytes:
    if member.compress_type != _ZIP_ZSTANDARD:
        return archive.read(member)
    # zipfile reads Zstandard only from Python 3.14. The data follows a local header of varying size.
    file.seek(member.header_offset + 26)
    file.seek(sum(struct.unpack("<HH", file.read(4))), 1)
    with pa.CompressedInputStream(pa.BufferReader(file.read(member.compress_size)), "zstd") as stream:
        content: bytes = stream.read()
    if zlib.crc32(content) != member.CRC:
        raise zipfile.BadZipFile(f"{member.filename} does not have its checksum")
    return content


def _parse(content: bytes) -> Any:
    try:
        return orjson.loads(content)
    except orjson.JSONDecodeError:
        return json.loads(content)  # Inspect writes NaN for a metric without samples.


def _prediction(sample: dict[str, Any], run: dict[str, Any]) -> Prediction:
    output = sample.get("output") or {}
    choice = (output.get("choices") or [{}])[0]
    usage = output.get("usage") or {}
    reason = usual_finish_reason(_text(choice.get("stop_reason")))
    error = sample.get("error") or output.get("error")
    if isinstance(error, dict):
        # Inspect puts the whole request before the server's words.
        error = str(error.get("message") or "the sample ended in an error").rpartition("\\n\\n")[2]
    response = _completion(output, choice) if choice else None
    if reason == "model_length":  # The reply is the server's refusal of a prompt that overflows its window.
        error = error or response
        response = None
    elif error and reason != "length":  # Our task sets an unfinished reply aside with an error.
        response = None
    return Prediction(
        id=str(sample["id"]),
        response=response,
        row_hash=_text((sample.get("metadata") or {}).get("row_hash")),
        finish_reason=reason,
        prompt_tokens=sum(int(usage.get(name) or 0) for name in _INPUT_TOKENS) or None,
        model=_text(run.get("model")),
        error=_text(error),
        reasoning=_reasoning(choice),
        completion_tokens=int(usage.get("output_tokens") or 0) or None,
        epoch=int(sample.get("epoch") or 1),
        keeps_budget=bool((run.get("task_args") or {}).get("keep_budget")),
    )


def _reasoning(choice: dict[str, Any]) -> str | None:
    content = (choice.get("message") or {}).get("content")
    if not isinstance(content, list):
        return None
    parts = [part for part in content if part["type"] == "reasoning" and not part.get("redacted")]
    return "\n".join(part["reasoning"] for part in parts) or None


def _completion(output: dict[str, Any], choice: dict[str, Any]) -> str:
    if completion := _text(output.get("completion")):
        return completion
    content = choice["message"]["content"]
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if part["type"] == "text")


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise _damaged(path, f"{type(error).__name__}: {error}") from None


def _damaged(path: Path, cause: str) -> HayrickError:
    return HayrickError(f"{path} is a damaged Inspect log ({cause}). Copy it again, or run the task again.")
