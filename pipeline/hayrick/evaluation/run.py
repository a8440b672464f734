"""Sending the rows of a dataset to a server, and saving each reply as it arrives."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any

from hayrick.dataset.folder import Dataset
from hayrick.errors import HayrickError
from hayrick.evaluation.client import RequestFailed, Server, Usage
from hayrick.evaluation.prediction import Prediction, status_of, truncation_ratio
from hayrick.evaluation.run_file import OTHER_FILE, RunFile

_COLUMNS = ("id", "row_hash", "input", "answer_prefix", "prompt_tokens", "max_new_tokens")


@dataclass
class Plan:
    todo: dict[str, set[str]] = field(default_factory=dict)
    """The ids to ask, by config."""
    prompt_tokens: int = 0
    answer_tokens: int = 0
    """The most that the replies may take."""
    saved: int = 0
    """The chosen rows that have a reply already."""

    @property
    def rows(self) -> int:
        return sum(map(len, self.todo.values()))


@dataclass
class RunCounts:
    """Of the requests of this run alone."""

    statuses: Counter[str] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    prompt_tokens: int = 0
    completion_tokens: int = 0
    interrupted: bool = False


def completion_prompt(row: Mapping[str, Any]) -> str:
    """What a base model continues."""
    return f"{row['input']}\n{row['answer_prefix']}"


def plan_run(dataset: Dataset, file: RunFile, only: Sequence[str] = (), limit: int | None = None) -> Plan:
    """What is left to ask of the first `limit` rows of each config. Refuses a file made on other rows."""
    configs = dataset.select(only)
    _check_saved(dataset, file)
    plan = Plan()
    for config in configs:
        for row in islice(dataset.rows(config, ("id", "prompt_tokens", "max_new_tokens")), limit):
            if (saved := file.saved.get(row["id"])) and saved.answered:
                plan.saved += 1
                continue
            plan.todo.setdefault(config, set()).add(row["id"])
            plan.prompt_tokens += row["prompt_tokens"]
            plan.answer_tokens += file.settings.max_tokens or row["max_new_tokens"]
    return plan


def _check_saved(dataset: Dataset, file: RunFile) -> None:
    manifest = dataset.manifest
    configs = {id.partition("/")[0] for id in file.saved}
    hashes = {
        row["id"]: row["row_hash"]
        for config in dataset.select()
        if config in configs
        for row in dataset.rows(config, ("id", "row_hash"))
    }
    for id, saved in file.saved.items():
        if id in hashes:
            foreign = hashes[id] != saved.row_hash
        else:  # A download or a build with --only lacks rows that are the dataset's all the same.
            config = id.partition("/")[0]
            left_out = config in dataset.absent or (manifest.partial and config not in manifest.configs)
            foreign = not left_out or saved.dataset.partition("@")[0] != manifest.name
        if foreign:
            raise HayrickError(
                f"{file.path} holds a reply to {id!r} of {saved.dataset!r}, "
                f"and {manifest.label} has no row with that hash. {OTHER_FILE}"
            )


class Run:
    """Workers save their own replies, so an interrupt, which only the main thread gets, cannot drop one."""

    def __init__(
        self,
        dataset: Dataset,
        plan: Plan,
        server: Server,
        file: RunFile,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        self._dataset = dataset
        self._plan = plan
        self._server = server
        self._file = file
        self._progress = progress
        self._totals = RunCounts()
        self._truncated_below = truncation_ratio(dataset.manifest.about.language)
        self._rows = self._read_rows()
        self._reading = threading.Lock()
        self._counting = threading.Lock()
        self._stopping = False
        self._faults: list[Exception] = []

    def ask_all(self, concurrency: int, on_interrupt: Callable[[], None] = lambda: None) -> RunCounts:
        """At Ctrl-C it waits for the requests under way, which are paid for; at a second it does not."""
        self._file.start()
        self._progress(0, self._plan.rows)
        # Events, as Thread.join may take an interrupt for the thread's end.
        workers: list[threading.Event] = []
        try:
            with self._reading:  # No request is sent before every worker is on the list.
                try:
                    for _ in range(min(concurrency, self._plan.rows)):
                        ended = threading.Event()
                        threading.Thread(target=self._work, args=(ended,), daemon=True).start()
                        workers.append(ended)
                except BaseException:
                    self._stopping = True
                    raise
            _wait(workers)
        except KeyboardInterrupt:
            self._stopping = self._totals.interrupted = True
            on_interrupt()
            _wait(workers)
        if self._faults:
            raise self._faults[0]
        return self._totals

    def _read_rows(self) -> Iterator[Any]:
        for config, ids in self._plan.todo.items():
            yield from islice((r for r in self._dataset.rows(config, _COLUMNS) if r["id"] in ids), len(ids))

    def _work(self, ended: threading.Event) -> None:
        try:
            while True:
                with self._reading:
                    row = None if self._stopping else next(self._rows, None)
                if row is None:
                    return
                self._ask(row)
        except Exception as fault:  # Raised again in the main thread.
            self._stopping = True
            self._faults.append(fault)
        finally:
            ended.set()

    def _ask(self, row: Mapping[str, Any]) -> None:
        settings = self._file.settings
        text = None
        reason = None
        usage = Usage()
        error = None
        try:
            reply = self._server.ask(
                completion_prompt(row) if settings.completion else row["input"],
                max_tokens=settings.max_tokens or row["max_new_tokens"],
                completion=settings.completion,
                extra=settings.extra,
            )
            text = reply.text
            reason = reply.finish_reason
            usage = reply.usage
        except RequestFailed as failure:
            error = str(failure)
        prediction = Prediction(row["id"], text, finish_reason=reason, prompt_tokens=usage.prompt_tokens)
        status = status_of(prediction, row["prompt_tokens"], self._truncated_below)
        self._file.append(
            {
                "id": row["id"],
                "row_hash": row["row_hash"],
                "response": text,
                **({"error": error} if error else {}),
                "finish_reason": reason,
                "usage": asdict(usage),
                "status": status,
                "dataset": self._dataset.manifest.label,
            }
        )
        with self._counting:
            self._totals.statuses[status] += 1
            self._totals.errors.update([error] if error else [])
            self._totals.prompt_tokens += usage.prompt_tokens or 0
            self._totals.completion_tokens += usage.completion_tokens or 0
            self._progress(self._totals.statuses.total(), self._plan.rows)


def _wait(workers: Sequence[threading.Event]) -> None:
    for ended in workers:
        while not ended.wait(0.2):  # On Windows, Ctrl-C does not end a wait that has no timeout.
            pass
