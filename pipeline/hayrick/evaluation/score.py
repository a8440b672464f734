"""Matching predictions with a dataset's rows, and scoring them."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import orjson

from hayrick.dataset import Dataset
from hayrick.errors import HayrickError
from hayrick.evaluation.effective import DEFAULT_THRESHOLD, ConfigSize
from hayrick.evaluation.marking import Case, Mark, mark_all
from hayrick.evaluation.outcome import Outcome, grouped
from hayrick.evaluation.prediction import Prediction, Status, status_of
from hayrick.evaluation.prediction_files import read_predictions
from hayrick.evaluation.results import Results
from hayrick.evaluation.token_counts import Count, Reading, read_counts
from hayrick.hub import open_dataset
from hayrick.recipe import select_configs
from hayrick.scoring import resolve_rules
from hayrick.scoring.registry import find_scorer

_COLUMNS = (
    *("id", "row_hash", "task", "length", "depth", "prompt_tokens", "context_start"),
    *("scorer", "question", "target", "aliases", "rivals", "details"),
)
_CHARACTERS_PER_TOKEN = 4
_END_OF_THINKING = "</think>"


@dataclass(slots=True)
class _Match:
    """A row, and the prediction that counts for it in each epoch."""

    config: str
    row: dict[str, Any]
    predictions: list[Prediction]
    offered: bool
    """Whether any prediction had its id, whatever its hash."""
    context: object
    """The number of the context that it shares with other rows, if it does."""
    readings: dict[int, Reading] = field(default_factory=dict)
    """What the server's token counts show, by the prediction's place in the list."""
    statuses: list[Status] = field(default_factory=list)


def open_and_score(
    dataset: str | os.PathLike[str], paths: Sequence[Path], *, only: Sequence[str] = (), **options: Any
) -> tuple[Dataset, list[Results]]:
    """Score files against a folder or a version on the Hub, of which only the configs run are downloaded.

    The options are those of `score_predictions`.
    """
    files = [list(read_predictions(path)) for path in paths]
    opened = open_dataset(dataset, rows=False)
    wanted = only
    if not only and not Path(dataset).exists():
        predicted = {prediction.id.rpartition("/")[0] for file in files for prediction in file}
        configs = list(opened.manifest.configs)
        wanted = [name for name in configs if name in predicted] or configs[:1]
    opened = open_dataset(dataset, wanted)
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
    rules: int | None = None,
    threshold: float = DEFAULT_THRESHOLD,
) -> Results:
    """Score one model's predictions. `source` is named in errors, and names the model if they do not.

    With `truncated_below`, a prompt is truncated just if the server counted less than that share of it.
    """
    check_scoring(scorer, rules, threshold)
    rules = resolve_rules(rules)
    if truncated_below is not None and math.isnan(truncated_below):
        raise HayrickError("The share that marks truncation must be a number from 0 to 1.")
    predictions = list(predictions)
    model = _model(predictions, source)
    waiting: dict[str, list[Prediction]] = defaultdict(list)
    for prediction in predictions:
        waiting[prediction.id].append(prediction)

    manifest = dataset.manifest
    configs = dataset.select(only)
    duplicates: list[str] = []
    matches = [match for config in configs for match in _match(dataset, config, waiting, duplicates)]
    _check_any_match(dataset, matches, list(waiting), source)
    unchosen = set(manifest.configs).difference(configs)
    unknown = [row_id for row_id in waiting if row_id.rpartition("/")[0] not in unchosen]

    if truncated_below is None:
        _find_truncation(matches, manifest.about.language)
    opens_thinking = _opens_thinking(predictions)
    for match in matches:
        match.statuses = _statuses(match, truncated_below, opens_thinking)
    marks = iter(mark_all(list(_scorable(matches)), scorer, rules))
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
        rules=rules,
        threshold=threshold,
        truncated_below=truncated_below,
        grid=[ConfigSize(config.task, config.length, config.rows) for config in chosen],
        same_as=same_as,
        not_asked=len(matches) - len(outcomes),
        epochs=max(map(len, epochs)),
        unscored_epochs=sum(map(_unscored_epochs, epochs)),
    )


def check_scoring(scorer: str | None, rules: int | None, threshold: float) -> None:
    """Refuse options that no reply could be scored by."""
    if scorer is not None:
        find_scorer(scorer)
    resolve_rules(rules)
    if not 0 <= threshold <= 1:
        raise HayrickError(f"The threshold must be a number from 0 to 1, not {threshold}.")


def _match(
    dataset: Dataset, config: str, waiting: dict[str, list[Prediction]], duplicates: list[str]
) -> Iterator[_Match]:
    """The rows of a config. Their predictions leave `waiting`, and the spare ones go to `duplicates`."""
    for row in dataset.columns(config, _COLUMNS):
        offered = waiting.pop(row["id"], [])
        epochs: dict[int, Prediction] = {}
        for prediction in offered:
            if prediction.row_hash not in (None, row["row_hash"]):
                continue
            earlier = epochs.get(prediction.epoch)
            if earlier is None or _supersedes(prediction, earlier):
                epochs[prediction.epoch] = prediction
            elif prediction.response is not None:
                duplicates.append(row["id"])
        yield _Match(config, row, list(epochs.values()), bool(offered), _shared_context(row))


def _supersedes(later: Prediction, earlier: Prediction) -> bool:
    """Whether a reply is a retry of one that did not count. Otherwise the first counts, not the best."""
    if status_of(earlier, 0, 0) == "failed":
        return True
    if earlier.status is None or later.status is None:
        return False
    if earlier.status != "scored":
        return True
    # A failed retry must not take a wrong reply out of the score.
    return earlier.finish_reason == "length" and later.response is not None


def _shared_context(row: Mapping[str, Any]) -> object:
    if "shared_context" not in row["details"]:
        return None
    return orjson.loads(row["details"]).get("shared_context")


def _same_as(dataset: Dataset) -> dict[str, str]:
    """For each task that draws another's rows, the task at the end of that chain."""
    tasks = dataset.manifest.recipe["tasks"]
    named = {name: task.get("same_as") for name, task in tasks.items() if isinstance(task, dict)}
    sources = {name: source for name, source in named.items() if isinstance(source, str)}
    for _ in sources:
        sources = {name: sources.get(source, source) for name, source in sources.items()}
    return sources


def _find_truncation(matches: Sequence[_Match], language: str) -> None:
    """Read the token counts of the predictions that `run` has not judged."""
    places = []
    counts = []
    for match in matches:
        row = match.row
        context = None if match.context is None else (match.config, str(match.context))
        for number, prediction in enumerate(match.predictions):
            if prediction.status is None and prediction.prompt_tokens and prediction.response is not None:
                places.append((match, number))
                counts.append(
                    Count(
                        row["task"],
                        row["length"],
                        row["depth"],
                        ours=row["prompt_tokens"],
                        theirs=prediction.prompt_tokens,
                        cached=prediction.cached_tokens or 0,
                        context=context,
                        preamble=row["context_start"] // _CHARACTERS_PER_TOKEN,
                    )
                )
    for (match, number), reading in zip(places, read_counts(counts, language), strict=True):
        match.readings[number] = reading


def _opens_thinking(predictions: Sequence[Prediction]) -> bool:
    """Whether the chat template opens the reasoning, so that finished replies show only its end."""
    finished = [p.response for p in predictions if p.response and p.finish_reason != "length"]
    closing = sum(1 for reply in finished if _END_OF_THINKING in reply and "<think>" not in reply)
    return closing > len(finished) / 2


def _statuses(match: _Match, truncated_below: float | None, opens_thinking: bool) -> list[Status]:
    """The status of each of a row's predictions."""
    statuses: list[Status] = []
    for number, prediction in enumerate(match.predictions):
        status = _status(prediction, match.row["prompt_tokens"], truncated_below, opens_thinking)
        reading = match.readings.get(number)
        if reading and reading.truncated and status in ("scored", "cut_off"):
            status = "truncated"
        statuses.append(status)
    return statuses


def _status(
    prediction: Prediction, row_tokens: int, truncated_below: float | None, opens_thinking: bool
) -> Status:
    if prediction.status and truncated_below is None:
        return prediction.status
    if prediction.status in ("failed", "filtered", "too_long"):
        return prediction.status
    status = status_of(prediction, row_tokens, truncated_below or 0)
    if status != "scored" or prediction.finish_reason != "length":
        return status
    is_still_thinking = opens_thinking and _END_OF_THINKING not in (prediction.response or "")
    return "cut_off" if is_still_thinking or prediction.status == "cut_off" else status


def _scorable(matches: Sequence[_Match]) -> Iterator[Case]:
    for match in matches:
        for prediction, status in zip(match.predictions, match.statuses, strict=True):
            if status == "scored":
                yield match.row, prediction.response or ""


def _outcomes(match: _Match, marks: Iterator[Mark], same_as: Mapping[str, str]) -> list[Outcome]:
    """A row's outcome in each epoch, or one that says why it has none. Each scored one takes a mark."""
    row = match.row
    place = (row["id"], match.config, row["task"], row["length"], row["depth"])
    drawn = _question_of(row) if match.context is None else f"context {match.context}"
    cluster = f"{same_as.get(row['task'], row['task'])}/{drawn}"
    if not match.predictions:
        return [Outcome(*place, "refused" if match.offered else "missing", cluster=cluster)]
    outcomes = []
    for number, (prediction, status) in enumerate(zip(match.predictions, match.statuses, strict=True)):
        earned, holds_gold = next(marks) if status == "scored" else (None, False)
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
                tokens_read=reading.read if reading else prediction.prompt_tokens,
                tokens_expected=reading.expected if reading else expected,
                ended_on_budget=1 if prediction.finish_reason == "length" else 0,
                holds_gold=holds_gold,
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


def _check_any_match(dataset: Dataset, matches: Sequence[_Match], unmatched: list[str], source: Path) -> None:
    label = dataset.manifest.label
    if any(match.predictions for match in matches):
        return
    if any(match.offered for match in matches):
        raise HayrickError(
            f"The predictions in {source} were made on other rows than those of {label}. "
            "Score them against the version that they were made on."
        )
    raise HayrickError(
        f"No prediction in {source} is for a chosen row of {label}: its ids are like {unmatched[0][:80]!r}, "
        f"and the rows' like {matches[0].row['id']!r}."
    )
