"""Holding rows to their digest. Whatever reads rows, for any figure, passes through here first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from hayrick.dataset.formats import CANARY, FORMATS, config_digest, token_counts
from hayrick.dataset.manifest import RECIPE, Companion, ConfigRecord, FileRecord, Manifest
from hayrick.dataset.shards import read_batches
from hayrick.errors import IntegrityError
from hayrick.files import hash_file, hash_value
from hayrick.recipe import dump_recipe
from hayrick.recipe.splits import TEST, split_of
from hayrick.text.cache import recall, remember, remembered_hash

Settings = dict[str, Any]

_RULES = 1  # Raise it when a check is added, so that rows that passed before are checked again.


@dataclass(frozen=True)
class Claims:
    """All that a manifest says of the rows of one config."""

    labels: tuple[str, ...]
    format: int
    config: str
    record: ConfigRecord

    @classmethod
    def of(cls, manifest: Manifest, config: str) -> Self:
        return cls(tuple(manifest.labels), manifest.format, config, manifest.all_configs[config])

    @property
    def key(self) -> str:
        """A hash of the claims, which include the hash of each file."""
        return hash_value(
            [_RULES, self.labels, self.format, self.config, self.record.model_dump(mode="json")]
        )

    def check_row(self, row: Any, path: str) -> None:
        """Refuse a row that lacks its hash, or is wrong in a column that the manifest determines."""
        row_format = FORMATS[self.format]
        if row.keys() != row_format.types.keys():
            raise IntegrityError(f"{path} does not have the columns of a Hayrick dataset.")
        place = f"Row {row['id']} in {path}"
        if row_format.row_hash(row) != row["row_hash"]:
            raise IntegrityError(f"{place} does not have its row_hash.")
        if row["dataset"] not in self.labels:
            raise IntegrityError(f"{place} is of {row['dataset']}, not {self.labels[0]!r}.")
        record = self.record
        is_test = split_of(self.config) == TEST
        in_range = record.shortest is not None and record.shortest <= row["length"] <= record.length
        expected = {
            "id": f"{self.config}/{row_index(row)}",
            "length": row["length"] if in_range else record.length,
            "task": record.task,
            "variant": record.variant,
            "canary": CANARY if is_test else "",
        }
        for column, value in expected.items():
            if row[column] != value:
                raise IntegrityError(f"{place} has the {column} {row[column]!r}, not {value!r}.")
        replies = (row["answer"], f"{row['answer_prefix']} {row['answer']}")
        if not is_test and row["messages"][-1] not in [{"role": "assistant", "content": r} for r in replies]:
            raise IntegrityError(f"{place} has messages that do not end with its answer.")


@dataclass
class Seen:
    """What is kept of each row that was read, to compare a whole config with its record."""

    hashes: list[str] = field(default_factory=list)
    indexes: list[int] = field(default_factory=list)
    tokens: list[list[int]] = field(default_factory=list)

    def add(self, row: Any) -> None:
        self.hashes.append(row["row_hash"])
        self.indexes.append(row_index(row))
        try:
            counts = token_counts(row)
        except ValueError:
            raise IntegrityError(f"The details of row {row['id']} are not JSON.") from None
        self.tokens.append([int(count) for count in counts])

    def extend(self, other: Self) -> None:
        self.hashes += other.hashes
        self.indexes += other.indexes
        self.tokens += other.tokens

    def difference(self, record: ConfigRecord) -> str | None:
        """What the record says that these rows do not bear out."""
        if config_digest(self.hashes) != record.digest or len(self.hashes) != record.rows:
            return "digest and count"
        if any(a >= b for a, b in pairwise([-1, *self.indexes, record.drafted])):
            return "ids, each once and in order"
        by_tokenizer = list(zip(*self.tokens, strict=False))
        stated = [(tokens.min, tokens.max, tokens.total) for tokens in record.tokens]
        if [(min(counts), max(counts), sum(counts)) for counts in by_tokenizer] != stated:
            return "token counts"
        return None


def row_index(row: Any) -> int:
    return int(row["id"].rpartition("/")[2])


def holds(folder: Path, file: FileRecord | Companion, *, afresh: bool = False) -> bool:
    """Whether the file has its recorded hash. Unless `afresh`, an unchanged file is not hashed again."""
    path = folder / file.path
    if not path.is_file() or path.stat().st_size != file.bytes:
        return False
    return file.sha256 == (hash_file(path) if afresh else remembered_hash(path))


def check_file(folder: Path, file: FileRecord | Companion, *, afresh: bool = False) -> Path:
    path = folder / file.path
    if not path.is_file():
        raise IntegrityError(f"{path} is missing.")
    if not holds(folder, file, afresh=afresh):
        raise IntegrityError(f"{path} has been altered: its hash is not the manifest's.")
    return path


def file_rows(folder: Path, file: FileRecord, columns: list[str] | None = None) -> Iterator[Any]:
    """The rows of a file that has its recorded hash, and keeps it for as long as it is read."""
    for batch in read_batches(check_file(folder, file), columns):
        check_file(folder, file)
        yield from batch


def checked_rows(folder: Path, file: FileRecord, claims: Claims, seen: Seen) -> Iterator[Any]:
    """Check each row of a file, and add it to `seen`, which the caller must then hold to the digest."""
    path = folder / file.path
    count = 0
    for row in file_rows(folder, file):
        with well_formed(path):
            claims.check_row(row, file.path)
            seen.add(row)
        count += 1
        yield row
    if count != file.rows:
        raise IntegrityError(f"{path} has {count} rows, not {file.rows}.")


def check_config(folder: Path, claims: Claims) -> None:
    """Refuse a config whose main files hold any rows but those claimed. A pass is remembered by content."""
    files = claims.record.main_files
    for file in files:
        check_file(folder, file)
    if recall(claims.key) == "sound":
        return
    seen = Seen()
    try:
        for file in files:
            for _ in checked_rows(folder, file, claims, seen):
                pass
    except IntegrityError as error:
        raise IntegrityError(f"{folder} does not hold the rows of its digest. {error}") from None
    if what := seen.difference(claims.record):
        raise IntegrityError(f"The rows of {claims.config} in {folder} do not have the manifest's {what}.")
    remember(claims.key, "sound")


def check_cited_settings(folder: Path, manifest: Manifest) -> None:
    """Refuse a manifest in which something that a citation prints was altered."""
    keys = ("title", "authors", "year", "repo", "doi")
    _check_settings(folder, manifest, lambda recipe: {key: recipe.get(key) for key in keys})


def check_read_settings(folder: Path, manifest: Manifest) -> None:
    """Refuse a manifest in which something that evaluation reads was altered."""
    _check_settings(folder, manifest, _read_by_evaluation)


def _read_by_evaluation(recipe: Settings) -> Settings:
    """What it takes to tell truncated rows, and to pair tasks."""
    return {
        "language": recipe.get("language"),
        "tasks": named_same_as(recipe),
    }


def named_same_as(recipe: Settings) -> dict[str, object]:
    """What each task of a stored recipe says under `same_as`."""
    tasks = recipe.get("tasks")
    named = tasks.items() if isinstance(tasks, dict) else ()
    return {name: task.get("same_as") for name, task in named if isinstance(task, dict)}


def _check_settings(folder: Path, manifest: Manifest, relied_on: Callable[[Settings], Settings]) -> None:
    """Refuse a manifest whose recipe differs in these settings from the recipe.yaml beside it.

    The digest does not cover the recipe, so its second copy is all that can vouch for it.
    """
    if (manifest.recipe.get("name"), manifest.recipe.get("version")) != (manifest.name, manifest.version):
        raise IntegrityError(f"The manifest in {folder} is of {manifest.label}, and its recipe is not.")
    path = folder / RECIPE
    expected = dump_recipe(manifest.recipe).encode()
    if not path.is_file() or (found := path.read_bytes()) == expected:
        return
    written = _settings_in(found)
    recorded = _settings_in(expected)
    if any(written.get(key) != recorded.get(key) for key in ("name", "version")):
        return  # Its owner has made it into the recipe of another version.
    vouched = relied_on(written)
    for key, value in relied_on(recorded).items():
        if vouched[key] != value:
            raise IntegrityError(
                f"The manifest and {path} differ in `{key}`, so one of them has been altered. "
                "Undo the edit, or build or pull the dataset again."
            )


@lru_cache(maxsize=8)
def _settings_in(recipe: bytes) -> dict[str, Any]:
    try:
        return dict(YAML(typ="safe", pure=True).load(recipe))
    except (YAMLError, ValueError, TypeError, RecursionError):
        return {}


@contextmanager
def well_formed(path: Path) -> Iterator[None]:
    """Turn what a value of the wrong type raises into an error that names its file."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, pa.ArrowException) as error:
        raise IntegrityError(f"{path} holds a malformed row: {error!r}.") from None
