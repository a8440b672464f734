"""Which of the predictions that have a row's id count for it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from hayrick.predictions.prediction import Prediction, Status, status_of
from hayrick.predictions.truncation import Reading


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


def match_row(row: dict[str, Any], offered: Sequence[Prediction], duplicates: list[str]) -> Match:
    """The row with those of its predictions that count. The id of each spare one goes to `duplicates`."""
    epochs: dict[int, Prediction] = {}
    for prediction in offered:
        if _is_to_another(prediction, row):
            continue
        if not prediction.finish_reason and prediction.completion_tokens == row["max_new_tokens"]:
            prediction = replace(prediction, finish_reason="length")
        earlier = epochs.get(prediction.epoch)
        if earlier is None or _supersedes(prediction, earlier):
            epochs[prediction.epoch] = prediction
        elif prediction.response is not None:
            duplicates.append(row["id"])
    config = row["id"].rpartition("/")[0]
    return Match(config, row, list(epochs.values()), bool(offered), _shared_context(row))


def _is_to_another(prediction: Prediction, row: Mapping[str, Any]) -> bool:
    """By its hash, or with none by the version that it names. Datasets and versions share ids."""
    if prediction.row_hash:
        return bool(prediction.row_hash != row["row_hash"])
    named = (prediction.dataset or "").rpartition("/")[2].partition("+")[0]
    return "@" in named and named != row["dataset"]


def _supersedes(later: Prediction, earlier: Prediction) -> bool:
    """Whether a reply is a retry of one that did not count. Otherwise the first counts, not the best."""
    if (earlier.status or status_of(earlier, 0, 0)) != "scored":
        return True
    # `run` asks again if a kept budget is raised. A failed retry must not hide a wrong reply.
    return bool(later.status) and earlier.finish_reason == "length" and later.response is not None


def _shared_context(row: Mapping[str, Any]) -> object:
    if "shared_context" not in row["details"]:
        return None
    return json.loads(row["details"]).get("shared_context")
