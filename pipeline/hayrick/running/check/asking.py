"""Getting the test of one length its rows: from the file where it has them, and else from the server."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from hayrick.dataset import Dataset
from hayrick.predictions.prediction import config_of
from hayrick.predictions.truncation import Row
from hayrick.results.outcome import Outcome
from hayrick.results.score import score_file
from hayrick.running.asking.rows import Answer, RowAsker
from hayrick.running.asking.schedule import Group, Schedule
from hayrick.running.check.sequential import LengthTest
from hayrick.running.run import Run
from hayrick.running.run_file import RunFile
from hayrick.running.run_plan import chosen_rows, context_key, plan_run, whole_rows
from hayrick.scoring import score

# A line's `limit` says how many rows of its config are owed. With 1, `score` calls the rest not asked.
_ROWS_OWED = 1
_ROWS_LOOKED_AT = 256


class LengthAsker:
    """Asks the rows of one length in an order that spreads them, and saves each reply."""

    def __init__(self, dataset: Dataset, configs: Sequence[str], file: RunFile, asker: RowAsker) -> None:
        self.outcomes: list[Outcome] = []
        self.reused = 0
        """How many of the outcomes were in the file already."""
        self._dataset = dataset
        self._asker = asker
        self._run = Run(dataset, file, asker, configs, _ROWS_OWED, again=())
        self._order = spread_rows(dataset, configs)
        self._lock = threading.Lock()
        self._run.confirm_model(asker.repeat)
        file.start()
        self._saved = self._saved_outcomes(configs, file)

    def _saved_outcomes(self, configs: Sequence[str], file: RunFile) -> dict[str, Outcome]:
        """By id, the outcomes in the file that asking again would not change."""
        if not any(config_of(row_id) in configs for row_id in file.saved):
            return {}
        plan = plan_run(self._dataset, file, configs, None, self._asker.budget, again=())
        to_ask = {row_id for _, ids in plan.todo for row_id in ids}
        outcomes = score_file(self._dataset, file.path, only=configs).outcomes
        return {outcome.id: outcome for outcome in outcomes if outcome.id not in to_ask}

    def ask(self, test: LengthTest, count: int) -> None:
        """Add so many rows to the test, or fewer if it turns hopeless. Raises KeyboardInterrupt at Ctrl-C."""
        wanted = []
        for row_id in islice(self._order, count):
            if row_id in self._saved:
                self.reused += 1
                self._add(test, self._saved[row_id])
            else:
                wanted.append(row_id)
        if not wanted or test.hopeless:
            return
        schedule = Schedule([row] for row in self._whole_rows(wanted))

        def ask_group(group: Group) -> None:
            (row,) = group
            answer = self._asker.ask(row)
            self._run.record(row, answer)
            with self._lock:
                self._add(test, _outcome(row, answer))
                if test.hopeless:
                    schedule.stop()
            schedule.came_back(row["length"], replied=answer.response is not None)

        workers = min(self._asker.server.concurrency, len(wanted))
        if not schedule.work(ask_group, workers, self._announce_stop):
            raise KeyboardInterrupt

    def _announce_stop(self) -> None:
        self._asker.server.note("Waiting for the replies under way. Press Ctrl-C again to give them up.")

    def _add(self, test: LengthTest, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        test.add(outcome.task, outcome.score)

    def _whole_rows(self, ids: Sequence[str]) -> list[Row]:
        rows: dict[str, Row] = {}
        for config in set(map(config_of, ids)):
            wanted = {row_id for row_id in ids if config_of(row_id) == config}
            rows |= {row["id"]: row for row in whole_rows(self._dataset, config, wanted)}
        return [rows[row_id] for row_id in ids]


def spread_rows(dataset: Dataset, configs: Sequence[str]) -> Iterator[str]:
    """The ids of the configs' rows, so that any first few cover the tasks, contexts and depths evenly."""
    waiting = {config: chosen_rows(dataset, config) for config in configs}
    contexts = {
        row["id"]: context_key(row)
        for config in configs
        for row in dataset.columns(config, ("id", "details"))
    }
    coverage = _Coverage(contexts)
    while any(waiting.values()):
        for rows in filter(None, waiting.values()):
            row = min(rows[:_ROWS_LOOKED_AT], key=coverage.overlap)
            rows.remove(row)
            coverage.add(row)
            yield row["id"]


class _Coverage:
    """The contexts and depths of the rows that were chosen so far."""

    def __init__(self, contexts: Mapping[str, object]) -> None:
        self._context_by_id = contexts
        self._contexts: Counter[tuple[str, object]] = Counter()
        self._depths: Counter[float] = Counter()
        self._depths_by_task: dict[str, Counter[float]] = defaultdict(Counter)

    def add(self, row: Row) -> None:
        depth = _depth_of(row)
        self._contexts[row["task"], self._context_by_id[row["id"]]] += 1
        self._depths[depth] += 1
        self._depths_by_task[row["task"]][depth] += 1

    def overlap(self, row: Row) -> tuple[float, ...]:
        """How much a row repeats the chosen ones, in the respects that matter most first."""
        depth = _depth_of(row)
        of_task = self._depths_by_task[row["task"]]
        distance = min((abs(depth - other) for other in of_task), default=0)
        context = self._contexts[row["task"], self._context_by_id[row["id"]]]
        return context, of_task[depth], self._depths[depth], -distance


def _depth_of(row: Row) -> float:
    """Rows with no needle, or no single depth, take their turn as one more depth."""
    return -1.0 if row["depth"] is None else float(row["depth"])


def _outcome(row: Row, answer: Answer) -> Outcome:
    reply = answer.reply
    return Outcome(
        row["id"],
        config_of(row["id"]),
        row["task"],
        row["length"],
        row["depth"],
        answer.status,
        score(row, answer.response or "") if answer.status == "scored" else None,
        answer.response,
        error=answer.error,
        tokens_read=reply.usage.prompt_tokens if reply else None,
        tokens_expected=answer.expected_prompt_tokens or row["prompt_tokens"],
        ended_on_budget=1 if reply and reply.ended_on_budget else 0,
    )
