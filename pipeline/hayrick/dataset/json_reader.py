"""What `load_dataset` gets wrong in a dataset that has no Parquet files."""

import re

from hayrick.dataset.formats import Row
from hayrick.dataset.manifest import Manifest
from hayrick.errors import RecipeError

# pyarrow 27 fails on a line of 1 MB. The manifest gives only the mean, so leave a margin.
_LARGEST_MEAN_ROW = 900_000
_TIMESTAMP = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:]+(Z|[+-][0-9:]+)?)?")


def oversized_configs(manifest: Manifest) -> list[str]:
    return [
        name
        for name, config in manifest.all_configs.items()
        if "parquet" not in config.kinds and any(f.bytes > f.rows * _LARGEST_MEAN_ROW for f in config.files)
    ]


def check_readable(row: Row) -> None:
    """The reader makes timestamps of dates before it looks at the card's types, and so adds `00:00:00`."""
    aliases = [alias for spellings in row["aliases"] for alias in spellings]
    for texts in ([row["answer"]], row["target"], aliases, row["rivals"]):
        if texts and all(map(_TIMESTAMP.fullmatch, texts)):
            raise RecipeError(
                f"Row {row['id']} holds {texts[0]!r}, which `load_dataset` would change when it reads JSONL. "
                "Add parquet to `formats`."
            )
