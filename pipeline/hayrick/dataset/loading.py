"""A config as a `datasets.Dataset`."""

import uuid
from pathlib import Path
from typing import Any

import pyarrow as pa

from hayrick.dataset.folder import Dataset
from hayrick.files import hash_value
from hayrick.recipe.splits import TEST, bare_name
from hayrick.text.cache import cache_folder, seal, stored_hash

_BATCH_BYTES = 16 * 2**20


def load_config(dataset: Dataset, config: str | None, split: str = TEST) -> Any:
    """One split of a config, whose name may start with the split."""
    import datasets

    name = dataset.config_name(config and config.removeprefix(f"{split}/"), split)
    record = dataset.manifest.all_configs[name]
    dataset.check(name)
    # The cache of `datasets` goes by path and can return another version; this one goes by content.
    key = hash_value([dataset.manifest.label, record.digest, [file.sha256 for file in record.main_files]])
    path = cache_folder() / "arrow" / f"{key}.arrow"
    if not stored_hash(path):
        _convert(dataset, name, path)
    info = datasets.DatasetInfo(dataset_name=dataset.manifest.name, config_name=bare_name(name))
    return datasets.Dataset.from_file(str(path), info=info, split=datasets.NamedSplit(split))


def _convert(dataset: Dataset, config: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_suffix(f".{uuid.uuid4().hex}.tmp")
    row_format = dataset.manifest.row_format
    batch = []
    size = 0
    try:
        with pa.ipc.new_stream(str(temporary), row_format.schema) as stream:
            for row in dataset.rows(config):
                batch.append(row)
                size += len(row["input"])
                if size >= _BATCH_BYTES:
                    stream.write_table(pa.Table.from_pylist(batch, row_format.schema))
                    batch = []
                    size = 0
            stream.write_table(pa.Table.from_pylist(batch, row_format.schema))
        temporary.replace(path)
        seal(path)
    finally:
        temporary.unlink(missing_ok=True)
