"""A dataset on disk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from hayrick.dataset.checking import Claims, check_config, check_file, check_read_settings, file_rows, holds
from hayrick.dataset.manifest import MANIFEST, ConfigRecord, Manifest, read_manifest
from hayrick.dataset.provenance import Provenance, read_provenance
from hayrick.errors import HayrickError
from hayrick.recipe import Recipe, length_name, parse_length, select_configs, stored_recipe
from hayrick.recipe.splits import TEST, bare_name, full_name, split_of

__all__ = ["Dataset", "check_file", "holds", "work_folder"]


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
        """The configs that a download left out on purpose, or that are not built yet."""

        def was_left_out(name: str, config: ConfigRecord) -> bool:
            if not self.provenance or name in self.provenance.configs:
                return False
            return not all((self.folder / file.path).is_file() for file in config.files)

        configs = self.manifest.all_configs.items()
        return [name for name, config in configs if not config.files or was_left_out(name, config)]

    def select(self, only: Sequence[str] = ()) -> list[str]:
        """The test configs that the globs match, or all of them, but for the absent ones."""
        return self._select(list(self.manifest.configs), only)

    def select_in_all_splits(self, only: Sequence[str] = ()) -> list[str]:
        """As `select`, among the configs of every split."""
        return self._select(list(self.manifest.all_configs), only)

    def _select(self, names: list[str], only: Sequence[str]) -> list[str]:
        for glob in only:
            self._check_held(select_configs(names, [glob]))
        return [name for name in select_configs(names, only) if name not in self.absent]

    def _check_held(self, names: Sequence[str]) -> None:
        if not all(name in self.absent for name in names):
            return
        if self.provenance:
            raise HayrickError(
                f"{names[0]} was not pulled into {self.folder}. Add it with: "
                f"hayrick pull {self.provenance.repo}@{self.manifest.version} --only {names[0]}"
            )
        raise HayrickError(f"{names[0]} is not built. Run: hayrick build {self.manifest.name}")

    @cached_property
    def recipe(self) -> Recipe:
        """The whole recipe, which needs its variants. `manifest.about` has the part that does not."""
        return stored_recipe(self.manifest.recipe, str(self.folder / MANIFEST), self.folder)

    def config_name(self, name: str | None, split: str = TEST) -> str:
        """The name as the manifest has it: `x-4096` is `x-4k`, and in the training split `train/x-4k`."""
        names = [bare_name(each) for each in self.manifest.all_configs if split_of(each) == split]
        if not names:
            splits = ", ".join(dict.fromkeys(map(split_of, self.manifest.all_configs)))
            raise HayrickError(f"{self.manifest.label} has no split {split!r}. It has: {splits}.")
        if name is None and len(names) == 1:
            return full_name(split, names[0])
        task, _, length = (name or "").rpartition("-")
        if length.isascii() and length.isdigit() and len(length) < 9:
            name = f"{task}-{length_name(parse_length(length))}"
        if name not in names:
            some = get_close_matches(name or "", names, n=5) or names[:5]
            fault = f"has no config {name!r}" if name else "has several configs"
            if self.manifest.splits:
                fault += f" in its {split} split"
            raise HayrickError(f"{self.manifest.label} {fault}. Name one, such as: {', '.join(some)}.")
        return full_name(split, str(name))

    def check(self, config: str) -> None:
        """Refuse a config unless every row is the digest's, and agrees with the manifest's record of it."""
        self._check_held([config])
        check_config(self.folder, Claims.of(self.manifest, config))
        _ = self._settings_checked

    @cached_property
    def _settings_checked(self) -> bool:
        """Once for all configs, as it writes out the whole recipe."""
        check_read_settings(self.folder, self.manifest)
        return True

    def rows(self, config: str, columns: Sequence[str] | None = None) -> Iterator[Any]:
        """The rows of a config. All of them are checked, whole, before the first is given."""
        self.check(config)
        for file in self.manifest.all_configs[config].main_files:
            yield from file_rows(self.folder, file, None if columns is None else list(columns))

    def columns(self, config: str, columns: Sequence[str]) -> Iterator[Any]:
        """Some columns of a config's rows, and `row_hash`."""
        return self.rows(config, list(dict.fromkeys([*columns, "row_hash"])))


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
