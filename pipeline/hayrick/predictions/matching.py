"""Finding the predictions that count for each row of a dataset."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from hayrick.dataset import Dataset
from hayrick.errors import HayrickError
from hayrick.predictions.kvpress import with_ids
from hayrick.predictions.prediction import Prediction
from hayrick.predictions.row_match import Match, match_row

__all__ = ["Match", "match_rows"]

_COLUMNS = (
    *("id", "row_hash", "task", "length", "depth", "prompt_tokens", "context_start", "context_end"),
    *("scorer", "question", "answer_prefix", "target", "aliases", "rivals", "details"),
    *("variant", "answer", "dataset", "max_new_tokens"),
)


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
    rows = (row for config in configs for row in dataset.columns(config, _COLUMNS))
    matches = [match_row(row, waiting.pop(row["id"], []), duplicates) for row in rows]
    _check_any_match(dataset, matches, list(waiting), source)
    unchosen = set(dataset.manifest.configs).difference(configs)
    unknown = [row_id for row_id in waiting if row_id.rpartition("/")[0] not in unchosen]
    return matches, duplicates, unknown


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
