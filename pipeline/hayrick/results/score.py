"""Scoring a model's predictions on a dataset."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import orjson

from hayrick.dataset import Dataset
from hayrick.dataset.checking import named_same_as
from hayrick.errors import HayrickError
from hayrick.hub import open_dataset
from hayrick.predictions.files import read_predictions
from hayrick.predictions.matching import Match, match_rows
from hayrick.predictions.prediction import Prediction
from hayrick.predictions.statuses import set_statuses
from hayrick.recipe import select_configs
from hayrick.results.effective import DEFAULT_THRESHOLD, ConfigSize
from hayrick.results.marking import Case, Mark, mark_all
from hayrick.results.outcome import Outcome, grouped
from hayrick.results.results import Results
from hayrick.scoring.registry import find_scorer


def open_and_score(
    dataset: str | os.PathLike[str],
    paths: Sequence[Path],
    *,
    only: Sequence[str] = (),
    download: Callable[[Any, Sequence[str]], Dataset] = open_dataset,
    **options: Any,
) -> tuple[Dataset, list[Results]]:
    """Score files against a folder or a version on the Hub, of which only the configs run are downloaded.

    `download` fetches those configs. The other options are those of `score_predictions`.
    """
    files = [list(read_predictions(path)) for path in paths]
    opened = open_dataset(dataset, rows=False)
    wanted = only
    if not only and not Path(dataset).exists():
        predicted = {prediction.id.rpartition("/")[0] for file in files for prediction in file}
        configs = list(opened.manifest.configs)
        wanted = [name for name in configs if name in predicted] or configs[:1]
    opened = download(dataset, wanted)
    return opened, [
        score_predictions(opened, predictions, path, only=only, **options)
        for path, predictions in zip(paths, files, strict=True)
    ]


def score_file(dataset: Dataset, path: Path, **options: Any) -> Results:
    """Score a file of predictions, or a folder of logs. The options are those of `score_predictions`."""
    return score_predictions(dataset, read_predictions(path), path, **options)


def score_predictions(
    dataset: Dataset,
    predictions: Iterable[Prediction],
    source: Path,
    *,
    scorer: str | None = None,
    only: Sequence[str] = (),
    truncated_below: float | None = None,
    threshold: float = DEFAULT_THRESHOLD,
) -> Results:
    """Score one model's predictions. `source` is named in errors, and names the model if they do not.

    With `truncated_below`, a prompt is truncated just if the server counted less than that share of it.
    """
    check_scoring(scorer, threshold)
    if truncated_below is not None and math.isnan(truncated_below):
        raise HayrickError("The share that marks truncation must be a number from 0 to 1.")
    predictions = list(predictions)
    model = _model(predictions, source)
    manifest = dataset.manifest
    matches, duplicates, unknown = match_rows(dataset, only, predictions, source)
    set_statuses(matches, predictions, truncated_below, manifest.about.language)
    marks = iter(mark_all(list(_scorable(matches)), scorer))
    same_as = _same_as(dataset)
    epochs = [_outcomes(match, marks, same_as) for match in matches]
    outcomes = _without_unasked([_over_epochs(some) for some in epochs], predictions)
    chosen = [manifest.configs[name] for name in select_configs(manifest.configs, only)]
    return Results(
        model,
        scorer,
        outcomes,
        duplicates,
        unknown,
        dataset=manifest.label,
        digest=manifest.digest,
        threshold=threshold,
        truncated_below=truncated_below,
        grid=[ConfigSize(config.task, config.length, config.rows) for config in chosen],
        same_as=same_as,
        not_asked=len(matches) - len(outcomes),
        epochs=max(map(len, epochs)),
        unscored_epochs=sum(map(_unscored_epochs, epochs)),
    )


def check_scoring(scorer: str | None, threshold: float) -> None:
    """Refuse options that no reply could be scored by."""
    if scorer is not None:
        find_scorer(scorer)
    if not 0 <= threshold <= 1:
        raise HayrickError(f"The threshold must be a number from 0 to 1, not {threshold}.")


def _same_as(dataset: Dataset) -> dict[str, str]:
    """For each task that draws another's rows, the task at the end of that chain."""
    named = named_same_as(dataset.manifest.recipe)
    sources = {name: source for name, source in named.items() if isinstance(source, str)}
    for _ in sources:
        sources = {name: sources.get(source, source) for name, source in sources.items()}
    return sources


def _scorable(matches: Sequence[Match]) -> Iterator[Case]:
    for match in matches:
        for prediction, status in zip(match.predictions, match.statuses, strict=True):
            if status == "scored":
                yield match.row, prediction.response or ""


def _outcomes(match: Match, marks: Iterator[Mark], same_as: Mapping[str, str]) -> list[Outcome]:
    """A row's outcome in each epoch, or one that says why it has none. Each scored one takes a mark."""
    row = match.row
    place = (row["id"], match.config, row["task"], row["length"], row["depth"])
    drawn = _question_of(row) if match.context is None else f"context {match.context}"
    cluster = f"{same_as.get(row['task'], row['task'])}/{drawn}"
    if not match.predictions:
        return [Outcome(*place, "refused" if match.offered else "missing", cluster=cluster)]
    outcomes = []
    for number, (prediction, status) in enumerate(zip(match.predictions, match.statuses, strict=True)):
        earned, holds_gold, signs = next(marks) if status == "scored" else (None, False, None)
        reading = match.readings.get(number)
        expected = prediction.expected_prompt_tokens or row["prompt_tokens"]
        outcomes.append(
            Outcome(
                *place,
                status,
                earned,
                prediction.response,
                verified=prediction.row_hash is not None,
                cluster=cluster,
                finish_reason=prediction.finish_reason,
                error=prediction.error,
                reasoning=prediction.reasoning,
                server_model=prediction.server_model,
                tokens_read=reading.tokens if reading else prediction.prompt_tokens,
                tokens_expected=reading.expected if reading else expected,
                ended_on_budget=1 if prediction.finish_reason == "length" else 0,
                holds_gold=holds_gold,
                signs=signs,
            )
        )
    return outcomes


def _question_of(row: Mapping[str, Any]) -> str:
    """What the rows that ask one question have in common: a table's fact, or else their number."""
    fact = orjson.loads(row["details"]).get("fact") if '"fact"' in row["details"] else None
    return f"fact {fact}" if fact else str(row["id"].rpartition("/")[2])


def _over_epochs(epochs: Sequence[Outcome]) -> Outcome:
    """One outcome for a row: the mean score, with the reply that scored least."""
    if len(epochs) == 1:
        return epochs[0]
    scores = [outcome.score for outcome in epochs if outcome.score is not None]
    shown = next(outcome for outcome in epochs if not scores or outcome.score == min(scores))
    ended_on_budget = sum(outcome.ended_on_budget for outcome in epochs)
    mean = fmean(scores) if scores else None
    return replace(
        shown, score=mean, ended_on_budget=ended_on_budget, holds_gold=shown.holds_gold and not mean
    )


def _unscored_epochs(epochs: Sequence[Outcome]) -> int:
    unscored = sum(1 for outcome in epochs if outcome.score is None)
    return unscored if unscored < len(epochs) else 0


def _without_unasked(outcomes: list[Outcome], predictions: Sequence[Prediction]) -> list[Outcome]:
    """Leave out the rows that a run's limit left out. Those that it fell short of stay, as missing."""
    if not any(prediction.limit for prediction in predictions):
        return outcomes
    limits: dict[str, float] = defaultdict(int)
    for prediction in predictions:
        config = prediction.id.rpartition("/")[0]
        limits[config] = max(limits[config], prediction.limit or math.inf)
    kept = []
    for config, rows in grouped(outcomes, lambda outcome: outcome.config).items():
        owed = limits[config] - sum(1 for outcome in rows if outcome.status != "missing")
        for outcome in rows:
            if outcome.status != "missing":
                kept.append(outcome)
            elif owed > 0:
                kept.append(outcome)
                owed -= 1
    return kept


def _model(predictions: Sequence[Prediction], source: Path) -> str:
    if not predictions:
        raise HayrickError(f"{source} holds no predictions.")
    models = sorted({prediction.model for prediction in predictions if prediction.model})
    if len(models) > 1:
        raise HayrickError(f"{source} mixes the models {models[0]} and {models[1]}. Give each its own file.")
    served = sorted({prediction.server_model for prediction in predictions if prediction.server_model})
    if models or len(served) == 1:
        return (models or served)[0]
    return source.stem or source.absolute().name
