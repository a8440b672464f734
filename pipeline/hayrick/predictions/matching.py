"""Finding the predictions that count for each row of a dataset."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from hayrick.dataset import Dataset
from hayrick.errors import HayrickError
from hayrick.predictions.kvpress import with_ids
from hayrick.predictions.prediction import Prediction, config_of
from hayrick.predictions.row_match import Match, match_all
from hayrick.recipe import select_configs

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
    matches, duplicates, unmatched = match_all(_rows(dataset, configs), predictions)
    _check_any_match(dataset, matches, unmatched, source)
    known = dataset.manifest.configs
    unchosen = set(known).difference(select_configs(known, only))
    return matches, duplicates, [row_id for row_id in unmatched if config_of(row_id) not in unchosen]


def counted_configs(predictions: Iterable[Prediction]) -> set[str]:
    """The configs with another program's token counts. Truncation is told from all of them together."""
    return {config_of(each.id) for each in predictions if each.prompt_tokens and each.status is None}


def unchosen_matches(dataset: Dataset, only: Sequence[str], predictions: Sequence[Prediction]) -> list[Match]:
    """Those of `counted_configs` that `only` leaves out, so that no row's status depends on the choice."""
    unchosen = counted_configs(predictions).difference(dataset.select(only))
    configs = [config for config in dataset.select() if config in unchosen]
    return match_all(_rows(dataset, configs), predictions)[0]


def _rows(dataset: Dataset, configs: Sequence[str]) -> Iterator[dict[str, Any]]:
    for config in configs:
        yield from dataset.columns(config, _COLUMNS)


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
