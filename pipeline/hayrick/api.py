"""The public functions that take a dataset or a recipe by its location."""

import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hayrick.building import build_dataset
from hayrick.building.cluster import connect
from hayrick.dataset.loading import load_config
from hayrick.errors import HayrickError
from hayrick.hub import open_dataset
from hayrick.progress import bar_on
from hayrick.recipe import load_recipe
from hayrick.recipe.selecting import is_length
from hayrick.recipe.splits import TEST
from hayrick.results.effective import DEFAULT_THRESHOLD
from hayrick.results.results import Results
from hayrick.results.score import open_and_score
from hayrick.running.check.checking import check_server, parse_tokens
from hayrick.running.check.result import CheckResult
from hayrick.running.client import Server
from hayrick.running.evaluate import Model, evaluate_dataset
from hayrick.workers import worker_pool

Location = str | os.PathLike[str]


def build(
    recipe: Location,
    out: Location = "dist",
    *,
    workers: int | None = None,
    only: str | Sequence[str] = (),
    inputs: Location | None = None,
    scheduler: str | None = None,
) -> Path:
    """Build a recipe file, or a shipped recipe by name. Returns the dataset's folder, `OUT/NAME/VERSION`.

    With the address of a Dask `scheduler`, its workers write the shards; they must see `out` too.
    """
    with worker_pool(workers) as mapper, connect(scheduler) as cluster:
        built = build_dataset(
            load_recipe(os.fspath(recipe)),
            Path(out),
            only=_globs(only),
            inputs=Path(inputs) if inputs else None,
            mapper=mapper,
            cluster=cluster,
        )
    for note in built.notes:
        logging.getLogger("hayrick").info("%s", note)
    return built.folder


def load(dataset: Location, config: str | None = None, *, split: str = TEST) -> Any:
    """Rows of a name, a folder or `ORG/NAME@VERSION` as a `datasets.Dataset`, checked against the manifest.

    `config` is a name, a length such as `4k`, or a pattern such as `vt-*`, whose configs follow one another.
    Only those are built or downloaded, and only once. A lone config need not be named.
    """
    if config and is_length(config):
        config = f"*-{config}"
    pattern = [f"{split}/{config.removeprefix(split + '/')}"] if config else []
    if config and any(wildcard in config for wildcard in "*?["):
        opened = open_dataset(dataset, pattern)
        names = opened.select_in_all_splits(pattern)
    else:
        names = [open_dataset(dataset, pattern, rows=False).config_name(config, split)]
        opened = open_dataset(dataset, names)
    parts = [load_config(opened, name, split) for name in names]
    if len(parts) == 1:
        return parts[0]
    import datasets

    return datasets.concatenate_datasets(parts, split=datasets.NamedSplit(split))


def evaluate(
    dataset: Location,
    model: Model,
    *,
    only: str | Sequence[str] = (),
    out: Location | None = None,
    name: str | None = None,
    limit: int | None = None,
    batch_size: int | None = None,
    completion: bool = False,
    prefill: bool = False,
    keep_budget: bool = False,
    same_model: bool = False,
    scorer: str | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    progress: bool = True,
) -> Results:
    """Ask a model the rows of the configs that `only` matches, shortest first, and score its replies.

        def model(row):
            return my_chat(hayrick.messages(row), max_new_tokens=row["max_new_tokens"])

        print(hayrick.evaluate("ruler", model, only="4k", out="replies.jsonl"))

    `model` is a `Server`, or a function from a row to its reply; with `batch_size`, from a list of rows to
    a list of replies. A reply is a text; None for a failure; or a dict with `response` and any of
    `finish_reason`, `reasoning`, `error`, `prompt_tokens` and `completion_tokens`. An exception ends the run.

    Each reply is saved to `out` as it arrives, and the same call resumes from that file. `name` names a
    function's model in the results; by default the file does. `limit` asks so many rows of each config,
    spread over the depths. `completion` asks a server as a base model. `prefill`, `keep_budget` and
    `same_model` are the options of `hayrick run`.
    """
    globs = _globs(only)
    opened = open_dataset(dataset, globs)
    with bar_on(None, "Evaluating", progress) as advance:
        return evaluate_dataset(
            opened,
            model,
            only=globs,
            out=None if out is None else Path(out),
            name=name,
            limit=limit,
            batch_size=batch_size,
            completion=completion,
            prefill=prefill,
            keep_budget=keep_budget,
            same_model=same_model,
            scorer=scorer,
            threshold=threshold,
            progress=advance,
        )


def check(
    server: Server,
    dataset: Location | None = None,
    *,
    window: int | str | None = None,
    require: int | str | None = None,
    budget: int | str | None = None,
    out: Location | None = None,
    tokenizer: Location | None = None,
    only: str | Sequence[str] = (),
    threshold: float = DEFAULT_THRESHOLD,
    completion: bool = False,
    same_model: bool = False,
    progress: bool = True,
) -> CheckResult:
    """Find a served model's effective length for few tokens, as `hayrick check` does.

        result = hayrick.check(hayrick.Server(url, "ORG/MODEL"), window="128k", require="32k")
        assert result.verdict == "met", result

    Without a `dataset` it makes its own rows. `window` is the longest length to try, and `budget` the most
    prompt tokens to send. The same call resumes from `out`.
    """
    if not isinstance(server, Server):
        raise HayrickError(f"`check` takes a hayrick.Server first, not a {type(server).__name__}.")

    def tell(line: str) -> None:
        if progress:
            sys.stderr.write(f"{line}\n")

    return check_server(
        server,
        dataset,
        window=parse_tokens(window),
        required=parse_tokens(require),
        budget=parse_tokens(budget),
        out=None if out is None else Path(out),
        tokenizer=None if tokenizer is None else os.fspath(tokenizer),
        only=_globs(only),
        threshold=threshold,
        completion=completion,
        same_model=same_model,
        tell=tell,
    )


def score_file(
    dataset: Location,
    file: Location,
    *,
    only: str | Sequence[str] = (),
    scorer: str | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    truncated_below: float | None = None,
    keep_budget: bool = False,
) -> Results:
    """Score a file of predictions, as `hayrick score` does."""
    _, (results,) = open_and_score(
        dataset,
        [Path(file)],
        only=_globs(only),
        scorer=scorer,
        threshold=threshold,
        truncated_below=truncated_below,
        keep_budget=keep_budget,
    )
    return results


def _globs(only: str | Sequence[str] | None) -> list[str]:
    return [only] if isinstance(only, str) else list(only or ())
