"""A dataset on disk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from hayrick.dataset.formats import config_digest
from hayrick.dataset.manifest import MANIFEST, FileRecord, Manifest, read_manifest
from hayrick.dataset.provenance import Provenance, read_provenance
from hayrick.dataset.shards import read_rows
from hayrick.errors import HayrickError, IntegrityError
from hayrick.files import hash_file
from hayrick.recipe import Recipe, length_name, parse_length, select_configs, stored_recipe


@dataclass(frozen=True)
class Dataset:
    folder: Path
    manifest: Manifest
    provenance: Provenance | None = None
    """The repo and commit, if it was downloaded."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        if folder.name == MANIFEST and folder.is_file():
            folder = folder.parent
        if not (folder / MANIFEST).is_file():
            raise HayrickError(_not_a_dataset(folder))
        manifest = read_manifest(folder / MANIFEST)
        provenance = read_provenance(folder)
        # A build may have put other rows where a download was.
        return cls(
            folder, manifest, provenance if provenance and provenance.digest == manifest.digest else None
        )

    @cached_property
    def absent(self) -> list[str]:
        """The configs that a download left out on purpose."""
        return [
            name
            for name, config in self.manifest.configs.items()
            if self.provenance
            and name not in self.provenance.configs
            and not all((self.folder / file.path).is_file() for file in config.files)
        ]

    def select(self, only: Sequence[str] = ()) -> list[str]:
        """The configs that the globs match, or all of them, but for the absent ones."""
        for glob in only:
            self._check_held(select_configs(self.manifest.configs, [glob]))
        return [name for name in select_configs(self.manifest.configs, only) if name not in self.absent]

    def _check_held(self, names: Sequence[str]) -> None:
        if self.provenance and all(name in self.absent for name in names):
            raise HayrickError(
                f"{names[0]} was not pulled into {self.folder}. Add it with: "
                f"hayrick pull {self.provenance.repo}@{self.manifest.version} --only {names[0]}"
            )

    @cached_property
    def recipe(self) -> Recipe:
        """The whole recipe, which needs its variants. `manifest.about` has the part that does not."""
        return stored_recipe(self.manifest.recipe, str(self.folder / MANIFEST), self.folder)

    def config_name(self, name: str | None) -> str:
        """The name as the manifest has it: `x-4096` is `x-4k`."""
        names = list(self.manifest.configs)
        if name is None and len(names) == 1:
            return names[0]
        task, _, length = (name or "").rpartition("-")
        if length.isascii() and length.isdigit() and len(length) < 9:
            name = f"{task}-{length_name(parse_length(length))}"
        if name not in names:
            some = get_close_matches(name or "", names, n=5) or names[:5]
            fault = f"has no config {name!r}" if name else "has several configs"
            raise HayrickError(f"{self.manifest.label} {fault}. Name one, such as: {', '.join(some)}.")
        return str(name)

    def rows(self, config: str, columns: Sequence[str] | None = None) -> Iterator[Any]:
        """The rows of a config, each file checked against the manifest before it is read."""
        self._check_held([config])
        record = self.manifest.configs[config]
        for file in record.main_files:
            yield from read_rows(check_file(self.folder, file), columns)

    def columns(self, config: str, columns: Sequence[str]) -> Iterator[Any]:
        """Some columns of a config. Files are checked by size and row hashes, so `input` is not read."""
        self._check_held([config])
        record = self.manifest.configs[config]
        hashes = []
        for file in record.main_files:
            path = self.folder / file.path
            if not path.is_file() or path.stat().st_size != file.bytes or file.kind != "parquet":
                check_file(self.folder, file)
            for row in read_rows(path, list(dict.fromkeys([*columns, "row_hash"]))):
                hashes.append(row["row_hash"])
                yield row
        if config_digest(hashes) != record.digest:
            raise IntegrityError(f"The rows of {config} in {self.folder} do not have the manifest's digest.")


def _not_a_dataset(folder: Path) -> str:
    cure = "A dataset's folder is OUT/NAME/VERSION."
    if folder.is_file():
        return f"{folder} is a file, not a dataset. {cure}"
    if folder.is_dir():
        fault = f"is not a dataset: it has no {MANIFEST}"
        near = [*folder.glob(f"[0-9]*/{MANIFEST}"), *folder.glob(f"*/[0-9]*/{MANIFEST}")]
    else:
        fault = "does not exist"
        near = list(folder.parent.glob(f"[0-9]*/{MANIFEST}"))
    if near:
        cure = f"Did you mean {' or '.join(str(path.parent) for path in sorted(near)[:5])}?"
    return f"{folder} {fault}. {cure}"


def work_folder(folder: Path) -> Path:
    """Beside a dataset: where a build or a pull makes what is to go into it, and holds their shared lock."""
    return folder.absolute().with_name(f".{folder.name}.build")


def holds(folder: Path, file: FileRecord) -> bool:
    path = folder / file.path
    return path.is_file() and path.stat().st_size == file.bytes and hash_file(path) == file.sha256


def check_file(folder: Path, file: FileRecord) -> Path:
    path = folder / file.path
    if not path.is_file():
        raise IntegrityError(f"{path} is missing.")
    if not holds(folder, file):
        raise IntegrityError(f"{path} has been altered: its hash is not the manifest's.")
    return path
