"""The file of a run: a line of JSON for each request, only ever appended to."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import orjson
from filelock import FileLock, Timeout

from hayrick.errors import HayrickError

# Every line starts so, which tells even a torn first line from somebody else's file.
_MARK = {"hayrick_run": 1}
_START = orjson.dumps(_MARK)[:-1]
_FIELDS = {"id": str, "row_hash": str, "response": str | None, "model": str, "dataset": str, "settings": dict}
_LONGEST_LINE = 64 * 2**20
OTHER_FILE = "Name another file with --out."


@dataclass(frozen=True)
class RequestOptions:
    """What shapes a reply, apart from the model and the row."""

    completion: bool = False
    max_tokens: int | None = None
    """None for each row's own budget."""
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Saved:
    row_hash: str
    dataset: str
    answered: bool


class RunFile:
    """Threads may share one. Nothing is written to it before `start`."""

    def __init__(self, path: Path, model: str, settings: RequestOptions) -> None:
        self.path = path
        self.model = model
        self.settings = settings
        self.saved: dict[str, Saved] = {}
        """By id, as the file stood when it was opened."""
        self._whole_bytes = 0
        self._lacks_newline = False
        self._file: BinaryIO | None = None
        self._lock = threading.Lock()
        if path.exists():
            self._read()

    def _read(self) -> None:
        with self.path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
                ended = line.endswith(b"\n")
                if record := _parse(line):
                    self._take(record)
                elif not ended and self._is_torn(line):
                    break
                elif line.strip():
                    raise HayrickError(
                        f"Line {number} of {self.path} is damaged. Delete that line, and run again."
                        if self.saved
                        else f"{self.path} was not written by `hayrick run`, and is left alone. {OTHER_FILE}"
                    )
                self._whole_bytes += len(line)
                self._lacks_newline = not ended

    def _is_torn(self, line: bytes) -> bool:
        # A power cut may leave zeros where the last bytes were to be.
        written = line.rstrip(b"\0") if self.saved else line
        return len(line) < _LONGEST_LINE and _START.startswith(written[: len(_START)])

    def _take(self, record: dict[str, Any]) -> None:
        if record["model"] != self.model:
            raise HayrickError(
                f"{self.path} holds a run of the model {record['model']!r}, not {self.model!r}. {OTHER_FILE}"
            )
        answered = record["response"] is not None
        # Other settings may be the very cure for a failure.
        for name, now in vars(self.settings).items() if answered else ():
            if (then := record["settings"].get(name)) != now:
                raise HayrickError(
                    f"{self.path} holds replies made with --{name.replace('_', '-')} {_show(then)}, "
                    f"and now it is {_show(now)}. Use the same settings, or name another file with --out."
                )
        earlier = self.saved.get(record["id"])
        if earlier and earlier.row_hash != record["row_hash"]:
            raise HayrickError(f"{self.path} holds replies to two rows called {record['id']!r}. {OTHER_FILE}")
        if answered or not earlier:
            self.saved[record["id"]] = Saved(record["row_hash"], record["dataset"], answered)

    def start(self) -> None:
        """Open for appending, and mend a torn last line."""
        self._file = self.path.open("ab", buffering=0)
        self._file.truncate(self._whole_bytes)
        if self._lacks_newline:
            self._file.write(b"\n")

    def append(self, fields: dict[str, Any]) -> None:
        record = {**_MARK, **fields, "model": self.model, "settings": asdict(self.settings)}
        line = orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
        with self._lock:
            if self._file is None:
                raise HayrickError(f"{self.path} is closed.")
            try:
                while line:
                    line = line[self._file.write(line) :]
                os.fsync(self._file.fileno())
            except OSError as error:
                # A line written after a torn one would be lost with it.
                self._file.close()
                self._file = None
                raise HayrickError(
                    f"Cannot write to {self.path}: {error.strerror}. Mend that, and run again to resume."
                ) from None

    def close(self) -> None:
        with self._lock:
            if self._file:
                self._file.close()
                self._file = None


@contextmanager
def open_run_file(path: Path, model: str, settings: RequestOptions) -> Iterator[RunFile]:
    if path.exists() and not path.is_file():
        raise HayrickError(f"{path} is not a regular file. {OTHER_FILE}")
    real = path.resolve()
    existed = path.exists()
    real.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(real.with_name(f".{real.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise HayrickError(f"Another run is writing to {path}. Wait for it, or use another file.") from None
    try:
        file = RunFile(path, model, settings)
        try:
            yield file
        finally:
            file.close()
            if not existed and real.is_file() and not real.stat().st_size:
                real.unlink()
    finally:
        lock.release()


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        record = orjson.loads(line)
    except ValueError:
        return None
    if not isinstance(record, dict) or not _MARK.items() <= record.items():
        return None
    sound = all(name in record and isinstance(record[name], kind) for name, kind in _FIELDS.items())
    return record if sound else None


def _show(value: object) -> str:
    if value is True:
        return "on"
    return orjson.dumps(value).decode() if value else "unset"
