"""Matching a file of predictions with a dataset's rows, and scoring them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from hayrick.dataset import Dataset
from hayrick.errors import HayrickError
from hayrick.evaluation.prediction import Prediction, status_of, truncation_ratio
from hayrick.evaluation.prediction_files import read_predictions
from hayrick.evaluation.results import Outcome, Results
from hayrick.scoring import score
from hayrick.scoring.registry import find_scorer

_COLUMNS = (
    *("id", "row_hash", "task", "length", "depth", "prompt_tokens"),
    *("scorer", "question", "target", "aliases", "rivals", "details"),
)


def score_file(
    dataset: Dataset,
    path: Path,
    *,
    scorer: str | None = None,
    only: Sequence[str] = (),
    truncated_below: float | None = None,
) -> Results:
    predictions = read_predictions(path)
    return score_predictions(
        dataset, predictions, path, scorer=scorer, only=only, truncated_below=truncated_below
    )


def score_predictions(
    dataset: Dataset,
    predictions: Iterable[Prediction],
    source: Path,
    *,
    scorer: str | None = None,
    only: Sequence[str] = (),
    truncated_below: float | None = None,
) -> Results:
    if scorer is not None:
        find_scorer(scorer)
    if truncated_below is None:
        truncated_below = truncation_ratio(dataset.manifest.about.language)
    waiting: dict[str, list[Prediction]] = defaultdict(list)
    for prediction in predictions:
        waiting[prediction.id].append(prediction)
    model = _model(waiting, source)
    configs = dataset.select(only)
    outcomes = []
    duplicates = []
    for config in configs:
        for row in dataset.columns(config, _COLUMNS):
            offered = waiting.pop(row["id"], [])
            own = [p for p in offered if p.row_hash in (None, row["row_hash"])]
            # A retry supersedes a failure. Of several replies the first counts, not the best.
            replies = [p for p in own if p.response is not None]
            duplicates += [row["id"]] * (len(replies) - 1)
            place = (row["id"], config, row["task"], row["length"], row["depth"])
            if own:
                outcomes.append(_outcome(place, row, (replies or own)[0], scorer, truncated_below))
            else:
                outcomes.append(Outcome(*place, "refused" if offered else "missing"))
    unchosen = set(dataset.manifest.configs).difference(configs)
    unknown = [row_id for row_id in waiting if row_id.rpartition("/")[0] not in unchosen]
    _check_any_match(dataset, outcomes, list(waiting), source)
    return Results(model, scorer, outcomes, duplicates, unknown)


def _outcome(
    place: tuple[str, str, str, int, float | None],
    row: dict[str, Any],
    prediction: Prediction,
    scorer: str | None,
    truncated_below: float,
) -> Outcome:
    status = status_of(prediction, row["prompt_tokens"], truncated_below)
    earned = score(row, prediction.response or "", scorer) if status == "scored" else None
    return Outcome(*place, status, earned, prediction.response, verified=prediction.row_hash is not None)


def _model(predictions: dict[str, list[Prediction]], source: Path) -> str:
    if not predictions:
        raise HayrickError(f"{source} holds no predictions.")
    models = sorted({p.model for some in predictions.values() for p in some if p.model})
    if len(models) > 1:
        raise HayrickError(f"{source} mixes the models {models[0]} and {models[1]}. Give each its own file.")
    return models[0] if models else source.stem or source.absolute().name


def _check_any_match(dataset: Dataset, outcomes: list[Outcome], unmatched: list[str], source: Path) -> None:
    statuses = {outcome.status for outcome in outcomes}
    label = dataset.manifest.label
    if statuses - {"missing", "refused"}:
        return
    if "refused" in statuses:
        raise HayrickError(
            f"The predictions in {source} were made on other rows than those of {label}. "
            "Score them against the version that they were made on."
        )
    raise HayrickError(
        f"No prediction in {source} is for a chosen row of {label}: its ids are like {unmatched[0][:80]!r}, "
        f"and the rows' like {outcomes[0].id!r}."
    )
