"""Where a check's rows come from. A length is fetched or built only when the climb gets there."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from hayrick.dataset import Dataset
from hayrick.errors import HayrickError
from hayrick.hub import open_dataset
from hayrick.recipe import length_name, select_configs
from hayrick.running.check.own_rows import OwnRows
from hayrick.running.check.sequential import Grid


class GivenRows:
    """The configs of a dataset that `only` matches, from above length 0 up to the window."""

    def __init__(self, dataset: str | os.PathLike[str], only: Sequence[str], window: int | None) -> None:
        self.location = os.fspath(dataset)
        self._dataset = dataset
        opened = open_dataset(dataset, rows=False)
        manifest = opened.manifest
        self.language = manifest.about.language
        names = opened.select(only) if Path(dataset).exists() else select_configs(manifest.configs, only)
        self._configs: dict[int, list[str]] = defaultdict(list)
        grid: dict[int, dict[str, int]] = defaultdict(dict)
        for name in names:
            config = manifest.configs[name]
            if config.length and config.length <= (window or config.length):
                self._configs[config.length].append(name)
                grid[config.length][config.task] = config.rows
        if not grid:
            within = f" and within {length_name(window)}" if window else ""
            raise HayrickError(f"No chosen config of {manifest.label} has a length above 0{within}.")
        self.grid: Grid = dict(grid)

    def open(self, length: int) -> tuple[Dataset, list[str]]:
        """The dataset, and its configs of this length, whose rows it now holds."""
        names = self._configs[length]
        return open_dataset(self._dataset, names), names


Source = GivenRows | OwnRows
"""Either has a `grid`, and a `location`, which `score` and `report` take as DATASET."""
