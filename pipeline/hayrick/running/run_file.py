"""The file of a run: a line of JSON for each request, only ever appended to."""

import codecs
import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import orjson
from filelock import FileLock, Timeout

from hayrick.errors import HayrickError
from hayrick.predictions.prediction import Usage
from hayrick.running.asking.budget import Manner
from hayrick.running.asking.credentials import masked
from hayrick.running.asking.replies import Reply
from hayrick.running.asking.rows import Answer, RequestOptions

# Every line starts so, which tells even a torn first line from somebody else's file.
_MARK = {"hayrick_run": 1}
_START = orjson.dumps(_MARK)[:-1]
_FIELDS = {"id": str, "row_hash": str, "response": str | None, "model": str, "dataset": str, "settings": dict}
_LONGEST_LINE = 64 * 2**20
_OPENING_CHARACTERS = 64  # Rounding alone parts long replies sooner or later.
OTHER_FILE = "Name another file with --out."

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Saved:
    """What a run needs to know of the line that counts for a row."""

    row_hash: str
    dataset: str
    status: str
    manner: Manner | None
    """None where there was no reply."""
    prompt_tokens: int | None
    max_tokens: int | None
    """The budget that was sent. None for the row's own."""
    fixed_budget: int | None
    """The --max-tokens of its run."""
    opening: str

    @property
    def final(self) -> bool:
        """Whether the model said all that it had to say, so that no later line replaces this one."""
        return self.status == "scored" and self.manner is not None and self.manner.ended


class RunFile:
    """Threads may share one. Nothing is written to it before `start` or `append`."""

    def __init__(self, path: Path, model: str, settings: RequestOptions) -> None:
        self.path = path
        self.model = model
        self.settings = settings
        self.saved: dict[str, Saved] = {}
        """By id, as the file stood when it was opened."""
        self.is_confirmed = False
        """Whether the saved replies are taken to be this model's."""
        self._served: set[str] = set()
        """The server's names for the model."""
        self._whole_bytes = 0
        self._lacks_newline = False
        self._started = False
        self._file: BinaryIO | None = None
        self._lock = threading.Lock()
        if path.exists():
            self._read()

    def _read(self) -> None:
        with self.path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
                ended = line.endswith(b"\n")
                if record := _parse(line.removeprefix(codecs.BOM_UTF8)):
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
        saved = _saved(record)
        # Other settings may be the very cure for a row that was not scored.
        if saved.status == "scored":
            for name in ("completion", "prefill", "keep_budget", "extra"):
                then = masked(record["settings"].get(name, False))
                if then != getattr(self.settings, name):
                    raise self._other_settings(name, then)
        if served := _field(record, "server_model", str):
            self._served.add(served)
        earlier = self.saved.get(record["id"])
        if earlier and earlier.row_hash != record["row_hash"]:
            raise HayrickError(f"{self.path} holds replies to two rows called {record['id']!r}. {OTHER_FILE}")
        if not (earlier and earlier.final):
            self.saved[record["id"]] = saved

    def check_budget(self, saved: Saved, own_budget: int) -> None:
        """Refuse another budget, unless the saved reply would be the same under it, or is asked again."""
        now = self.settings.max_tokens
        if saved.status != "scored" or now == saved.fixed_budget:
            return
        needed = saved.max_tokens or own_budget
        if saved.fixed_budget is None and saved.manner and saved.manner.ended:
            needed = min(needed, max(own_budget, saved.manner.tokens))
        if now is None or now < needed:
            raise self._other_settings("max_tokens", saved.fixed_budget or saved.max_tokens)

    def _other_settings(self, name: str, then: object) -> HayrickError:
        now = getattr(self.settings, name)
        return HayrickError(
            f"{self.path} holds replies made with --{name.replace('_', '-')} {_show(then)}, "
            f"and now it is {_show(now)}. Use the same settings, or name another file with --out."
        )

    def start(self) -> None:
        """Open for appending, unless that was done before, and mend a torn last line."""
        with self._lock:
            if self._started:
                return
            self._started = True
            self._file = self.path.open("ab", buffering=0)
            self._file.truncate(self._whole_bytes)
            if self._lacks_newline:
                self._file.write(b"\n")

    def append(self, row: Mapping[str, Any], answer: Answer, dataset: str, limit: int | None) -> None:
        """Add the line for an answer, and flush it to disk."""
        reply = answer.reply or Reply("")
        record = {
            **_MARK,
            "id": row["id"],
            "row_hash": row["row_hash"],
            "response": answer.response,
            **({"error": answer.error} if answer.error else {}),
            "reasoning": reply.reasoning,
            "finish_reason": reply.finish_reason,
            "usage": asdict(reply.usage),
            "expected_prompt_tokens": answer.expected_prompt_tokens,
            "max_tokens": reply.max_tokens,
            "temperature": reply.temperature,
            "timings": asdict(reply.timings),
            "status": answer.status,
            "dataset": dataset,
            "limit": limit,
            "model": self.model,
            "server_model": reply.model,
            "settings": asdict(self.settings),
        }
        line = orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
        self.start()
        with self._lock:
            if reply.model:
                self._check_served(reply.model)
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

    def _check_served(self, name: str) -> None:
        if self._served and name not in self._served:
            raise HayrickError(
                f"The replies in {self.path} came from {min(self._served)!r}, and the server now answers as "
                f"{name!r}. Serve that model again. Or: {OTHER_FILE}"
            )
        self._served.add(name)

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
        with closing(RunFile(path, model, settings)) as file:
            yield file
    finally:
        if not existed and real.is_file() and not real.stat().st_size:
            real.unlink()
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


def _saved(record: dict[str, Any]) -> Saved:
    usage = _field(record, "usage", dict) or {}
    counts = Usage(
        completion_tokens=_field(usage, "completion_tokens", int),
        reasoning_tokens=_field(usage, "reasoning_tokens", int),
    )
    reasoning = _field(record, "reasoning", str)
    reply = Reply(record["response"] or "", _field(record, "finish_reason", str), counts, reasoning)
    has_reply = record["response"] is not None
    fixed_budget = _field(record["settings"], "max_tokens", int)
    # The first release saved counts that may lack their cached tokens.
    is_whole = "expected_prompt_tokens" in record
    return Saved(
        row_hash=record["row_hash"],
        dataset=record["dataset"],
        status=_field(record, "status", str) or ("scored" if has_reply else "failed"),
        manner=Manner.of(reply) if has_reply else None,
        prompt_tokens=_field(usage, "prompt_tokens", int) if is_whole else None,
        max_tokens=_field(record, "max_tokens", int) or fixed_budget,
        fixed_budget=fixed_budget,
        opening=opening_of(reply),
    )


def opening_of(reply: Reply) -> str:
    """The first characters that the model wrote, wherever the server puts its reasoning."""
    written = f"{reply.reasoning or ''}{reply.text}"[: 4 * _OPENING_CHARACTERS]
    return re.sub(r"<\S*?>|\s", "", written)[:_OPENING_CHARACTERS]


def _field(record: Mapping[str, Any], name: str, kind: type[T]) -> T | None:
    value = record.get(name)
    return value if isinstance(value, kind) else None


def _show(value: object) -> str:
    if value is True:
        return "on"
    return orjson.dumps(value).decode() if value else "unset"
