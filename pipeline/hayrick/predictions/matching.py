"""Finding the predictions that count for each row of a dataset."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from hayrick.dataset import Dataset
from hayrick.errors import HayrickError
from hayrick.predictions.kvpress import with_ids
from hayrick.predictions.prediction import Prediction, Status, status_of
from hayrick.predictions.truncation import Reading

_COLUMNS = (
    *("id", "row_hash", "task", "length", "depth", "prompt_tokens", "context_start", "context_end"),
    *("scorer", "question", "answer_prefix", "target", "aliases", "rivals", "details"),
)


@dataclass(slots=True)
class Match:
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


def match_rows(
    dataset: Dataset, only: Sequence[str], predictions: Sequence[Prediction], source: Path
) -> tuple[list[Match], list[str], list[str]]:
    """A match for each row of the chosen configs, the ids of spare predictions, and the ids of no row."""
    waiting: dict[str, list[Prediction]] = defaultdict(list)
    configs = dataset.select(only)
    if any(prediction.described for prediction in predictions):
        predictions = with_ids(dataset, configs, predictions, source)
    for prediction in predictions:
        waiting[prediction.id].append(prediction)
    duplicates: list[str] = []
    matches = [match for config in configs for match in _match(dataset, config, waiting, duplicates)]
    _check_any_match(dataset, matches, list(waiting), source)
    unchosen = set(dataset.manifest.configs).difference(configs)
    unknown = [row_id for row_id in waiting if row_id.rpartition("/")[0] not in unchosen]
    return matches, duplicates, unknown


def _match(
    dataset: Dataset, config: str, waiting: dict[str, list[Prediction]], duplicates: list[str]
) -> Iterator[Match]:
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
        yield Match(config, row, list(epochs.values()), bool(offered), _shared_context(row))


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


def _check_any_match(dataset: Dataset, matches: Sequence[Match], unmatched: list[str], source: Path) -> None:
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
