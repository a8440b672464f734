"""Finding the predictions that count for each row of a dataset."""

from collections.abc import Sequence
from pathlib import Path

from hayrick.dataset import Dataset
from hayrick.errors import HayrickError
from hayrick.predictions.kvpress import with_ids
from hayrick.predictions.prediction import Prediction, config_of
from hayrick.predictions.row_match import Match, match_all

_COLUMNS = (
    *("id", "row_hash", "task", "length", "depth", "prompt_tokens", "context_start", "context_end"),
    *("scorer", "question", "answer_prefix", "target", "aliases", "rivals", "details"),
    *("variant", "answer", "dataset", "max_new_tokens"),
)


def match_rows(
    dataset: Dataset, only: Sequence[str], predictions: Sequence[Prediction], source: Path
) -> tuple[list[Match], list[str], list[str]]:
    """A match for each row of the chosen configs, the ids of spare predictions, and the ids of no row."""
    configs = dataset.select(only)
    if any(prediction.described for prediction in predictions):
        predictions = with_ids(dataset, configs, predictions, source)
    rows = (row for config in configs for row in dataset.columns(config, _COLUMNS))
    matches, duplicates, unmatched = match_all(rows, predictions)
    _check_any_match(dataset, matches, unmatched, source)
    unchosen = set(dataset.manifest.configs).difference(configs)
    return matches, duplicates, [row_id for row_id in unmatched if config_of(row_id) not in unchosen]


def _check_any_match(dataset: Dataset, matches: Sequence[Match], unmatched: list[str], source: Path) -> None:
    label = dataset.manifest.label
    if any(match.entries for match in matches):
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
