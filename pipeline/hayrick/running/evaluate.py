"""From a model to its results in one call: ask, save, and score."""

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from hayrick.dataset import Dataset
from hayrick.errors import HayrickError
from hayrick.phrases import counted
from hayrick.predictions.endings import may_fill
from hayrick.predictions.prediction import Usage, usual_finish_reason
from hayrick.results.effective import DEFAULT_THRESHOLD
from hayrick.results.results import Results
from hayrick.results.score import check_scorer_fits, check_scoring, score_file
from hayrick.running.asking.budget import LARGER_BUDGETS, needs_room
from hayrick.running.asking.replies import Reply, Timings, encodable
from hayrick.running.asking.rows import Answer, RequestOptions, answer_of, prefilled
from hayrick.running.client import Server
from hayrick.running.run import Progress, Run, open_run

Model = Server | Callable[[Any], Any]
"""A server, a function from a row to its reply, or one from a list of rows to a list of replies."""

_TEXT_FIELDS = ("response", "finish_reason", "reasoning", "error")
_COUNT_FIELDS = ("prompt_tokens", "completion_tokens")


def evaluate_dataset(
    dataset: Dataset,
    model: Model,
    *,
    only: Sequence[str] = (),
    out: Path | None = None,
    name: str | None = None,
    limit: int | None = None,
    batch_size: int | None = None,
    completion: bool = False,
    prefill: bool = False,
    keep_budget: bool = False,
    same_model: bool = False,
    scorer: str | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    progress: Progress = lambda done, total: None,
) -> Results:
    """Ask the model the chosen rows that `out` lacks, and score the file. See `hayrick.evaluate`."""
    check_scoring(scorer, threshold)
    _check_model(model, name, batch_size)
    _check_count("limit", limit)
    check_scorer_fits(dataset, only, scorer)
    with tempfile.TemporaryDirectory() as folder:
        path = out or Path(folder, "replies.jsonl")
        with open_run(
            dataset,
            model if isinstance(model, Server) else name or _name_of(model, out),
            path,
            only=only,
            limit=limit,
            completion=completion,
            prefill=prefill,
            keep_budget=keep_budget,
            same_model=same_model,
        ) as run:
            if isinstance(model, Server):
                run.ask_all(progress).finished()
            else:
                _call_function(model, run, batch_size, progress)
        return score_file(dataset, path, only=only, scorer=scorer, threshold=threshold)


def _check_model(model: object, name: str | None, batch_size: int | None) -> None:
    _check_count("batch_size", batch_size)
    if not isinstance(model, Server) and not callable(model):
        raise HayrickError(
            f"A model is a function of a row, or a hayrick.Server, not a {type(model).__name__}."
        )
    if isinstance(model, Server) and (name or batch_size):
        raise HayrickError(
            "`name` and `batch_size` are for a function. A Server has `model` and `concurrency`."
        )


def _check_count(name: str, count: object) -> None:
    if count is not None and (not isinstance(count, int) or count < 1):
        raise HayrickError(f"`{name}` must be a whole number from 1 up, not {count!r}.")


def _name_of(function: object, out: Path | None) -> str:
    """The file's name says more than the function's, which often serves several models."""
    if out is not None:
        return out.stem
    return str(getattr(function, "__name__", type(function).__name__)).replace("<lambda>", "model")


def _call_function(
    function: Callable[[Any], Any], run: Run, batch_size: int | None, progress: Progress
) -> None:
    def ask(rows: Sequence[Any], budget: int) -> list[Answer]:
        batched = function if batch_size else lambda given: [function(given[0])]
        return _ask_batch(batched, rows, budget, run.file.settings)

    run.confirm_model(lambda row, budget: ask([row], budget)[0].reply)
    budgets = [0] if run.file.settings.keeps_budget else [0, *LARGER_BUDGETS]
    progress(0, run.plan.rows)
    for rows in _batches(run.rows(), batch_size or 1):
        for budget in budgets:  # A reply that ends on its budget is asked again with more.
            unfinished = []
            for row, answer in zip(rows, ask(rows, budget), strict=True):
                if answer.reply and needs_room(answer.reply) and budget != budgets[-1]:
                    unfinished.append(row)
                else:
                    run.record(row, answer)
            if not (rows := unfinished):
                break
        progress(run.counts.statuses.total(), run.plan.rows)


def _ask_batch(
    function: Callable[[Any], Any], rows: Sequence[Any], budget: int, options: RequestOptions
) -> list[Answer]:
    """What comes of each row, under its own budget or this one, if that is larger."""
    allowed = [max(row["max_new_tokens"], budget) for row in rows]
    # Copies, so that a function that edits its rows cannot change what is saved about them.
    given = [
        {**(prefilled(row) if options.prefill else row), "max_new_tokens": tokens}
        for row, tokens in zip(rows, allowed, strict=True)
    ]
    started = time.perf_counter()
    returned = _as_list(function(given), len(rows))
    seconds = time.perf_counter() - started
    return [
        _answer(_fields(reply, row["id"]), tokens, seconds, options.keeps_budget)
        for row, reply, tokens in zip(rows, returned, allowed, strict=True)
    ]


def _batches(rows: Iterable[Any], size: int) -> Iterator[list[Any]]:
    """The rows of one batch are of one config, so they are about equally long."""
    for _, config in groupby(rows, lambda row: (row["task"], row["length"])):
        remaining = iter(config)
        while batch := list(islice(remaining, size)):
            yield batch


def _as_list(replies: object, rows: int) -> list[object]:
    if isinstance(replies, str | bytes | Mapping) or not isinstance(replies, Iterable):
        raise HayrickError(
            f"With `batch_size`, the function must return a list of replies, not a {type(replies).__name__}."
        )
    listed = list(replies)
    if len(listed) != rows:
        raise HayrickError(f"The function was given {counted(rows, 'row')}, and returned {len(listed)}.")
    return listed


def _fields(reply: object, row_id: str) -> Mapping[str, Any]:
    """What a function returned for a row, as a dict whose values have been checked."""
    if reply is None or isinstance(reply, str):
        return {"response": reply}
    if not isinstance(reply, Mapping) or "response" not in reply:
        raise HayrickError(
            f"For {row_id}, the function returned a {type(reply).__name__}. Return the reply's text, "
            "None for a failure, or a dict with the key `response`."
        )
    for key, value in reply.items():
        if key not in (*_TEXT_FIELDS, *_COUNT_FIELDS):
            known = ", ".join((*_TEXT_FIELDS, *_COUNT_FIELDS))
            raise HayrickError(f"For {row_id}, the function returned the key {key!r}. The keys are: {known}.")
        kind = str if key in _TEXT_FIELDS else int
        if value is not None and not isinstance(value, kind):
            raise HayrickError(f"For {row_id}, `{key}` is a {type(value).__name__}, not a {kind.__name__}.")
    return reply


def _answer(fields: Mapping[str, Any], budget: int, seconds: float, keeps_budget: bool) -> Answer:
    finish_reason = usual_finish_reason(fields.get("finish_reason"))
    if finish_reason in ("abort", "error") or fields["response"] is None:
        cause = f"finish_reason: {finish_reason}" if finish_reason else "The model gave no reply"
        return Answer("failed", error=encodable(fields.get("error") or cause))
    written = fields.get("completion_tokens")
    is_full = written >= budget if written else may_fill(fields["response"], budget)
    if is_full and not (finish_reason or keeps_budget):
        finish_reason = "length"
    reply = Reply(
        encodable(fields["response"]),
        finish_reason,
        Usage(fields.get("prompt_tokens"), fields.get("completion_tokens")),
        reasoning=encodable(fields.get("reasoning") or "") or None,
        timings=Timings(total=seconds),
        max_tokens=budget,
    )
    return answer_of(reply, keeps_budget)
