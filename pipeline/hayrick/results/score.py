"""Scoring a model's predictions on a dataset."""

import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import orjson

from hayrick.dataset import Dataset
from hayrick.dataset.checking import named_same_as
from hayrick.errors import HayrickError
from hayrick.hub import open_dataset
from hayrick.predictions.files import read_predictions
from hayrick.predictions.matching import counted_configs, match_rows, unchosen_matches
from hayrick.predictions.prediction import Prediction, config_of
from hayrick.predictions.row_match import Match, shared_context
from hayrick.predictions.statuses import set_statuses
from hayrick.recipe import length_name, parse_length, select_configs
from hayrick.results.effective import DEFAULT_THRESHOLD
from hayrick.results.marking import Case, Known, Mark, mark_all
from hayrick.results.names import stem_of
from hayrick.results.outcome import Outcome, by_config
from hayrick.results.results import Results
from hayrick.scoring.original_rules import original_rule
from hayrick.scoring.reader.marks import has_mark
from hayrick.scoring.registry import find_scorer, score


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
    predictions = [prediction for file in files for prediction in file]
    needed = counted_configs(predictions) if only else {config_of(each.id) for each in predictions}
    configs = list(opened.manifest.configs)
    opened = download(dataset, [*only, *(name for name in configs if name in needed)] or configs[:1])
    shared = _ReadOnce(opened.folder, opened.manifest, opened.provenance)
    known: Known = {}
    return opened, [
        score_predictions(shared, file, path, only=only, known=known, **options)
        for path, file in zip(paths, files, strict=True)
    ]


@dataclass(frozen=True)
class _ReadOnce(Dataset):
    """A dataset that keeps the columns that it has read, for the next file of predictions."""

    _read: dict[tuple[str, ...], list[Any]] = field(default_factory=dict)

    def columns(self, config: str, columns: Sequence[str]) -> Iterator[Any]:
        key = (config, *columns)
        if key not in self._read:
            self._read[key] = list(super().columns(config, columns))
        return iter(self._read[key])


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
    keep_budget: bool = False,
    threshold: float = DEFAULT_THRESHOLD,
    known: Known | None = None,
) -> Results:
    """Score one model's predictions. `source` is named in errors, and names the model if they do not.

    With `truncated_below`, a prompt is truncated just if the server counted less than that share of it.
    With `keep_budget`, another program's reply that ended on its budget is scored as it stands.
    """
    check_scoring(scorer, threshold)
    if truncated_below is not None and math.isnan(truncated_below):
        raise HayrickError("The share that marks truncation must be a number from 0 to 1.")
    predictions = list(predictions)
    model = _model(predictions, source)
    manifest = dataset.manifest
    matches, duplicates, unknown = match_rows(dataset, only, predictions, source)
    unchosen = unchosen_matches(dataset, only, predictions)
    set_statuses([*matches, *unchosen], manifest.about.language, keep_budget, truncated_below)
    marks = iter(mark_all(_scorable(matches), scorer, {} if known is None else known))
    same_as = _same_as(dataset)
    epochs = [_outcomes(match, marks, same_as) for match in matches]
    outcomes, beyond_limit = _part_at_limit([_over_epochs(some) for some in epochs], predictions)
    configs = _all_configs(dataset)
    read = {config_of(match.row["id"]) for match in matches}
    unread = [
        Outcome(f"{name}/{index}", name, config.task, config.length, None, "not_asked")
        for name, config in configs.items()
        if name not in read
        for index in range(config.rows)
    ]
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
        keep_budget=keep_budget,
        unasked=[*beyond_limit, *unread],
        chosen=frozenset(select_configs(configs, only)),
        same_as=same_as,
        other_reader=manifest.other_reader,
        without_original=_without_original(matches) if scorer == "original" else (),
        not_asked=len(beyond_limit),
        epochs=max(map(len, epochs)),
    )


def check_scoring(scorer: str | None, threshold: float) -> None:
    """Refuse options that no reply could be scored by."""
    if scorer is not None:
        find_scorer(scorer)
    if not 0 <= threshold <= 1:
        raise HayrickError(f"The threshold must be a number from 0 to 1, not {threshold}.")


def check_scorer_fits(dataset: Dataset, only: Sequence[str], scorer: str | None) -> None:
    """Refuse a scorer that would refuse one of the chosen rows, before a model is paid to answer them."""
    columns = ("task", "variant", "scorer", "question", "answer", "target", "aliases", "rivals", "details")
    for config in dataset.select(only) if scorer else ():
        for row in dataset.rows(config, columns):
            score(row, "", scorer)


class _Config(NamedTuple):
    task: str
    length: int
    rows: int


def _all_configs(dataset: Dataset) -> dict[str, _Config]:
    """Every test config. Those that a partial build left out are known only from its recipe."""
    manifest = dataset.manifest
    configs = {}
    if manifest.partial:
        for task, settings in manifest.recipe["tasks"].items():
            for length in map(parse_length, settings["lengths"]):
                configs[f"{task}-{length_name(length)}"] = _Config(task, length, settings["samples"])
    return configs | {name: _Config(c.task, c.length, c.rows) for name, c in manifest.configs.items()}


def _same_as(dataset: Dataset) -> dict[str, str]:
    """For each task that draws another's rows, that task."""
    named = named_same_as(dataset.manifest.recipe)
    return {name: source for name, source in named.items() if isinstance(source, str)}


def _without_original(matches: Sequence[Match]) -> list[str]:
    rows = (match.row for match in matches if match.entries)
    return list(dict.fromkeys(row["task"] for row in rows if original_rule(row) is None))


def _scorable(matches: Sequence[Match]) -> list[Case]:
    entries = (entry for match in matches for entry in match.entries)
    return [(entry.row, entry.prediction.response or "") for entry in entries if entry.status == "scored"]


def _outcomes(match: Match, marks: Iterator[Mark], same_as: Mapping[str, str]) -> list[Outcome]:
    """A row's outcome in each epoch, or one that says why it has none. Each scored one takes a mark."""
    row = match.row
    place = (row["id"], config_of(row["id"]), row["task"], row["length"], row["depth"])
    context = shared_context(row)
    drawn = _question_of(row) if context is None else f"context {context}"
    cluster = f"{same_as.get(row['task'], row['task'])}/{drawn}"
    if not match.entries:
        return [Outcome(*place, match.status, cluster=cluster)]
    outcomes = []
    for entry in match.entries:
        prediction = entry.prediction
        earned, holds_gold, signs = next(marks) if entry.status == "scored" else (None, False, None)
        if signs and prediction.prefilled and has_mark(row["answer_prefix"]):
            signs = signs._replace(marked=True)
        reading = entry.reading
        expected = prediction.expected_prompt_tokens or row["prompt_tokens"]
        outcomes.append(
            Outcome(
                *place,
                entry.status,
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
    """One outcome for a row: the mean score, with the reply that scored least. It takes every epoch."""
    shown = min(epochs, key=lambda outcome: -1 if outcome.score is None else outcome.score)
    if len(epochs) == 1 or shown.score is None:
        return shown
    mean = fmean(outcome.score or 0 for outcome in epochs)
    ended_on_budget = sum(outcome.ended_on_budget for outcome in epochs)
    return replace(
        shown, score=mean, ended_on_budget=ended_on_budget, holds_gold=shown.holds_gold and not mean
    )


def _part_at_limit(
    outcomes: list[Outcome], predictions: Sequence[Prediction]
) -> tuple[list[Outcome], list[Outcome]]:
    """The rows that a run set out to ask, and those that its limit left out."""
    if not any(prediction.limit for prediction in predictions):
        return outcomes, []
    limits: dict[str, float] = defaultdict(int)
    for prediction in predictions:
        config = config_of(prediction.id)
        limits[config] = max(limits[config], prediction.limit or math.inf)
    kept = []
    beyond = []
    for config, rows in by_config(outcomes).items():
        owed = limits[config] - sum(1 for outcome in rows if outcome.status != "missing")
        for outcome in rows:
            if outcome.status != "missing":
                kept.append(outcome)
            elif owed > 0:
                kept.append(outcome)
                owed -= 1
            else:
                beyond.append(replace(outcome, status="not_asked"))
    return kept, beyond


def _model(predictions: Sequence[Prediction], source: Path) -> str:
    if not predictions:
        raise HayrickError(f"{source} holds no predictions.")
    models = sorted({prediction.model for prediction in predictions if prediction.model})
    if len(models) > 1:
        raise HayrickError(f"{source} mixes the models {models[0]} and {models[1]}. Give each its own file.")
    served = sorted({prediction.server_model for prediction in predictions if prediction.server_model})
    if len(served) > 1:
        raise HayrickError(
            f"{source} mixes replies of {served[0]} and {served[1]}, as the server named its model. "
            "Give each its own file. If they are one model, give them one `server_model`."
        )
    if models or served:
        return (models or served)[0]
    return stem_of(source)
