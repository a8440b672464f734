"""A config as a `datasets.Dataset`."""

import uuid
from pathlib import Path
from typing import Any

import pyarrow as pa

from hayrick.dataset.folder import Dataset, check_file
from hayrick.dataset.formats import config_digest
from hayrick.errors import IntegrityError
from hayrick.files import hash_value
from hayrick.text.cache import cache_folder, seal, stored_hash

_BATCH_BYTES = 16 * 2**20


def load_config(dataset: Dataset, config: str | None) -> Any:
    import datasets

    (name,) = dataset.select([dataset.config_name(config)])
    record = dataset.manifest.configs[name]
    files = record.main_files
    # The cache of `datasets` goes by path and can return another version; this one goes by content.
    key = hash_value([dataset.manifest.label, record.digest, [file.sha256 for file in files]])
    path = cache_folder() / "arrow" / f"{key}.arrow"
    if stored_hash(path):
        for file in files:
            check_file(dataset.folder, file)
    else:
        _convert(dataset, name, path)
    info = datasets.DatasetInfo(dataset_name=dataset.manifest.name, config_name=name)
    return datasets.Dataset.from_file(str(path), info=info, split=datasets.Split.TEST)


def _convert(dataset: Dataset, config: str, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_suffix(f".{uuid.uuid4().hex}.tmp")
    row_format = dataset.manifest.row_format
    hashes = []
    batch = []
    size = 0
    try:
        with pa.ipc.new_stream(str(temporary), row_format.schema) as stream:
            for row in dataset.rows(config):
                if row_format.row_hash(row) != row["row_hash"]:
                    raise IntegrityError(f"Row {row['id']} in {dataset.folder} does not have its row_hash.")
                if row["dataset"] != dataset.manifest.label:
                    raise IntegrityError(
                        f"Row {row['id']} in {dataset.folder} is of {row['dataset']}, "
                        f"not of {dataset.manifest.label}."
                    )
                hashes.append(row["row_hash"])
                batch.append(row)
                size += len(row["input"])
                if size >= _BATCH_BYTES:
                    stream.write_table(pa.Table.from_pylist(batch, row_format.schema))
                    batch = []
                    size = 0
            stream.write_table(pa.Table.from_pylist(batch, row_format.schema))
        if config_digest(hashes) != dataset.manifest.configs[config].digest:
            raise IntegrityError(
                f"The rows of {config} in {dataset.folder} do not have the manifest's digest."
            )
        temporary.replace(path)
        seal(path)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise IntegrityError(f"{config} in {dataset.folder} holds a malformed row: {error!r}.") from None
    finally:
        temporary.unlink(missing_ok=True)
