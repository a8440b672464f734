"""Bringing the rows of a dataset to a model, and saving each reply as it arrives.

`asking.rows.RowAsker` asks single rows, and saves nothing.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Self

from hayrick.dataset.folder import Dataset
from hayrick.errors import HayrickError, ServerError
from hayrick.predictions.truncation import SHORT_ROW, Count
from hayrick.running.asking.budget import FIRST_ROWS, Manner
from hayrick.running.asking.rows import Answer, RequestOptions, RowAsker
from hayrick.running.asking.schedule import Group, Schedule
from hayrick.running.asking.throttle import FailureStreak
from hayrick.running.client import Server
from hayrick.running.run_file import OTHER_FILE, RunFile, Saved, open_run_file
from hayrick.running.run_plan import plan_run, planned_groups, saved_rows
from hayrick.running.same_model import Repeat, has_changed

Progress = Callable[[int, int], None]


@dataclass
class RunCounts:
    """Of this run alone, not of the lines that the file held before."""

    statuses: Counter[str] = field(default_factory=Counter)
    errors: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By status."""
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    interrupted: bool = False
    stopped: str | None = None
    """Why the run gave up before its last row, with the cure."""

    def finished(self) -> Self:
        """These counts, unless the run was interrupted or gave up: then that is raised."""
        if self.interrupted:
            raise KeyboardInterrupt
        if self.stopped:
            raise HayrickError(self.stopped)
        return self


@contextmanager
def open_run(
    dataset: Dataset,
    model: Server | str,
    out: Path,
    *,
    only: Sequence[str] = (),
    limit: int | None = None,
    completion: bool = False,
    prefill: bool = False,
    keep_budget: bool = False,
    again: Sequence[str] = (),
    same_model: bool = False,
    count_exactly: Count | None = None,
) -> Iterator["Run"]:
    """Lock `out`, and plan what is left to ask. Nothing is sent or written yet.

    `model` is a server, for `run.ask_all()`, or the name of a model whose answers you `record` yourself.
    """
    asker = None
    settings = RequestOptions.of(model, completion=completion, prefill=prefill, keep_budget=keep_budget)
    if isinstance(model, Server):
        language = dataset.manifest.about.language
        asker = RowAsker(model, settings, language=language, count_exactly=count_exactly)
    with open_run_file(out, model if isinstance(model, str) else model.model, settings) as file:
        file.is_confirmed = same_model
        yield Run(dataset, file, asker, only, limit, again)


class Run:
    """The rows that a file still lacks, and the means to add their replies. `open_run` makes one."""

    def __init__(
        self,
        dataset: Dataset,
        file: RunFile,
        asker: RowAsker | None,
        only: Sequence[str],
        limit: int | None,
        again: Sequence[str],
    ) -> None:
        self.dataset = dataset
        self.file = file
        self.again = again
        self.counts = RunCounts()
        self._asker = asker
        self._limit = limit
        self._lock = threading.Lock()
        self._saved_rows = saved_rows(dataset, file)
        for row, saved in self._saved_rows:
            if asker and saved.manner:
                asker.budget.learn(saved.manner, row["max_new_tokens"])
            if asker and saved.prompt_tokens and saved.status in ("scored", "cut_off"):
                asker.counts.learn(row, saved.prompt_tokens)
        self.plan = plan_run(dataset, file, only, limit, asker.budget if asker else None, again)

    def confirm_model(self, repeat: Repeat) -> None:
        """Refuse to go on with a file whose replies this model does not give. It is tried once a file."""
        if self.file.is_confirmed or not self._saved_rows:
            return
        if has_changed(self.dataset, self._saved_rows, repeat):
            raise HayrickError(
                f"{self.file.model!r} now steadily gives other replies than those saved in {self.file.path}, "
                f"so its weights or settings have changed. {OTHER_FILE} "
                "If they have not, add --same-model (Python: same_model=True)."
            )
        self.file.is_confirmed = True

    def rows(self) -> Iterator[Any]:
        """The rows to ask, whole, and the shortest first."""
        for group in planned_groups(self.dataset, self.plan):
            yield from group

    def record(self, row: Mapping[str, Any], answer: Answer) -> None:
        """Append an answer and count it. Threads may call this at once."""
        if _is_news(answer, self.file.saved.get(row["id"])):
            self.file.append(row, answer, self.dataset.manifest.label, self._limit)
        with self._lock:
            self.counts.statuses[answer.status] += 1
            if answer.error:
                self.counts.errors[answer.status][answer.error] += 1
            if answer.reply:
                self.counts.cached_tokens += answer.reply.usage.cached_tokens or 0

    def ask_all(
        self, progress: Progress = lambda done, total: None, on_interrupt: Callable[[], None] = lambda: None
    ) -> RunCounts:
        """Ask the server every planned row. The counts say whether the run was interrupted, or gave up."""
        if self._asker is None:
            raise HayrickError("This run has no server. Ask its rows yourself, and save each reply.")
        try:
            self.confirm_model(self._asker.repeat)
        except ServerError:
            if self.plan.rows:  # A finished run needs no server.
                raise
        self.file.start()
        progress(0, self.plan.rows)
        _Asking(self, self._asker, progress).ask_all(on_interrupt)
        self.counts.prompt_tokens = self._asker.prompt_tokens
        self.counts.completion_tokens = self._asker.completion_tokens
        return self.counts


def _is_news(answer: Answer, earlier: Saved | None) -> bool:
    """Whether an answer gets a line. The lack of a reply neither replaces one, nor repeats a known cause."""
    if earlier is None or answer.response is not None:
        return True
    if earlier.status in ("scored", "cut_off"):
        return False
    return answer.status == "failed" or answer.status != earlier.status


class _Asking:
    """One pass of a run over its server, which watches for a reason to give up."""

    def __init__(self, run: Run, asker: RowAsker, progress: Progress) -> None:
        self._run = run
        self._asker = asker
        self._progress = progress
        self._schedule = Schedule(planned_groups(run.dataset, run.plan))
        self._streak = FailureStreak()
        self._first_replies: list[bool] = []
        """For each, whether it took the whole budget and did not end."""
        self._is_new = not any(saved.manner for saved in run.file.saved.values())
        self._lock = threading.Lock()

    def ask_all(self, on_interrupt: Callable[[], None]) -> None:
        run = self._run
        if not run.plan.rows:
            return
        if self._is_new:
            self._learn_from_short_rows()
        workers = min(self._asker.server.concurrency, run.plan.rows)
        run.counts.interrupted = not self._schedule.work(self._ask_group, workers, on_interrupt)
        if run.counts.statuses.total() == run.plan.rows:
            run.counts.stopped = None

    def _learn_from_short_rows(self) -> None:
        """Where every chosen row is long, first ask a few short ones, which are not saved."""
        dataset = self._run.dataset
        configs = dataset.manifest.configs
        first = self._run.plan.todo[0][0]
        if configs[first].tokens[0].min <= SHORT_ROW:
            return
        short = [
            name
            for name in dataset.select()
            if configs[name].task == configs[first].task and 0 < configs[name].length <= SHORT_ROW
        ]
        self._asker.server.note(
            "The chosen rows are long, so a few short prompts go first. They are not saved."
        )
        source = min(short, key=lambda name: configs[name].length, default=first)
        for row in islice(dataset.rows(source), FIRST_ROWS):
            answer = self._asker.ask(row) if short else self._asker.rehearse(row)
            if answer:
                self._watch_first_replies(row, answer, saved=False)

    def _ask_group(self, group: Group) -> None:
        # One after another and in one seat, so that each row finds the context in the cache of an idle slot.
        with self._asker.server.throttle.seat():
            for row in group:
                if self._schedule.stopped:
                    return
                answer = self._ask(row)
                self._run.record(row, answer)
                with self._lock:
                    self._watch(row, answer)
                    self._progress(self._run.counts.statuses.total(), self._run.plan.rows)
                self._schedule.came_back(row["length"], replied=answer.response is not None)

    def _ask(self, row: Mapping[str, Any]) -> Answer:
        earlier = self._run.file.saved.get(row["id"])
        if earlier and earlier.status == "truncated" and "truncated" not in self._run.again:
            counts = self._asker.counts
            if counts.would_be_cut(counts.expected(row)):  # The window is as small as it was.
                return Answer("truncated")
        return self._asker.ask(row)

    def _watch(self, row: Mapping[str, Any], answer: Answer) -> None:
        if answer.status == "failed" or answer.response is not None:
            self._streak.record(failed=answer.status == "failed")
        if self._streak.hopeless:
            self._give_up(
                f"Stopped, as {self._streak.length} requests in a row failed. The last: {answer.error}\n"
                "Mend that, and the same command resumes the run."
            )
        self._watch_first_replies(row, answer, saved=True)

    def _watch_first_replies(self, row: Mapping[str, Any], answer: Answer, saved: bool) -> None:
        """Give up if the model cannot finish even short rows, as every row would cost the whole budget."""
        if not self._is_new or answer.reply is None or len(self._first_replies) == FIRST_ROWS:
            return
        budget = self._asker.budget
        is_spent = budget.is_spent(Manner.of(answer.reply).tokens, row["max_new_tokens"])
        self._first_replies.append(answer.status == "cut_off" and is_spent)
        if sum(self._first_replies) == FIRST_ROWS:
            way_on = " The same command goes on regardless." if saved else ""
            self._give_up(
                "Stopped, as none of the first replies ended within the answer budget. Raise --max-tokens, "
                "or have the model reason less with --extra. For a base model, add --completion; to score "
                f"replies as they stand, --keep-budget.{way_on}"
            )

    def _give_up(self, reason: str) -> None:
        self._run.counts.stopped = self._run.counts.stopped or reason
        self._schedule.stop()
