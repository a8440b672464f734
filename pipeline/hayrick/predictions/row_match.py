"""Which of the predictions that have a row's id count for it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hayrick.predictions.prediction import Prediction, Status, status_of
from hayrick.predictions.truncation import Reading


@dataclass(slots=True)
class Entry:
    """A prediction that counts, and what `set_statuses` makes of it."""

    row: dict[str, Any]
    prediction: Prediction
    status: Status = "missing"
    reading: Reading | None = None
    """What the server's token count shows, where `run` has not judged it."""

    def set_apart(self, status: Status, error: str) -> None:
        self.status = status
        self.prediction = replace(self.prediction, error=error)


@dataclass(slots=True)
class Match:
    """A row, and its entry in each epoch."""

    row: dict[str, Any]
    entries: list[Entry]
    offered: bool
    """Whether any prediction had its id, whatever its hash."""

    @property
    def status(self) -> Status:
        """That of the first epoch, or why there is none."""
        if self.entries:
            return self.entries[0].status
        return "refused" if self.offered else "missing"


def match_all(
    rows: Iterable[dict[str, Any]], predictions: Iterable[Prediction]
) -> tuple[list[Match], list[str], list[str]]:
    """A match for each row, the ids of spare predictions, and the ids of no row."""
    waiting = defaultdict(list)
    for prediction in predictions:
        waiting[prediction.id].append(prediction)
    duplicates: list[str] = []
    matches = [_match(row, waiting.pop(row["id"], []), duplicates) for row in rows]
    return matches, duplicates, list(waiting)


def _match(row: dict[str, Any], offered: Sequence[Prediction], duplicates: list[str]) -> Match:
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
    return Match(row, [Entry(row, each) for each in epochs.values()], bool(offered))


def _is_to_another(prediction: Prediction, row: Mapping[str, Any]) -> bool:
    """By its hash, or with none by the version that it names. Datasets and versions share ids."""
    if prediction.row_hash:
        return bool(prediction.row_hash != row["row_hash"])
    named = (prediction.dataset or "").rpartition("/")[2].partition("+")[0]
    return "@" in named and named != row["dataset"]


def _supersedes(later: Prediction, earlier: Prediction) -> bool:
    """Whether a reply is a retry of one that did not count. Otherwise the first counts, not the best."""
    if (earlier.status or status_of(earlier)) != "scored":
        return True
    # `run` asks again if a kept budget is raised. A failed retry must not hide a wrong reply.
    return bool(later.status) and earlier.finish_reason == "length" and later.response is not None


def shared_context(row: Mapping[str, Any]) -> object:
    """The number of the context that a row shares with others of its config, if it does."""
    return json.loads(row["details"]).get("shared_context") if "shared_context" in row["details"] else None
