"""The files that a recipe's tasks name, and the part of each that falls to a split."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from hayrick.dataset.manifest import InputRecord
from hayrick.errors import RecipeError
from hayrick.files import hash_text
from hayrick.phrases import counted
from hayrick.recipe import Config, Recipe, Task
from hayrick.recipe.splits import TEST
from hayrick.text.hub_files import find_snapshot
from hayrick.text.hub_parameters import hub_file
from hayrick.text.secrets import find_secret, place_in
from hayrick.variants import Variant
from hayrick.variants.given import Given

_VALIDATION_PART = 5  # Beside a training split, it gets a fifth of the rows that a file has left.


@dataclass(frozen=True)
class _File:
    name: str
    """A local file's bare name, or a Hub file's address at its commit."""
    text: str
    local: bool


class Share(NamedTuple):
    texts: Mapping[str, str]
    """A task's files as a split sees them, by parameter."""
    rows: range | None
    """With `splits`, the rows of the file that the split may ask."""


class TaskFiles:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._files = {
            task.name: {key: self._read(task, key, typed) for key, typed in task.file_paths.items()}
            for task in recipe.tasks.values()
        }
        self._shares: dict[tuple[str, str], Share] = {}
        """By task and split."""

    def share(self, config: Config) -> Share:
        key = (config.task.name, config.split)
        if key not in self._shares:
            self._shares[key] = self._share(config.task, config.split)
        return self._shares[key]

    def names(self, task: str) -> dict[str, str]:
        """By parameter, with no path of this machine."""
        return {parameter: file.name for parameter, file in self._files[task].items()}

    def notes(self) -> list[str]:
        names = dict.fromkeys(file.name for files in self._files.values() for file in files.values())
        return [f"Read the file {name}." for name in names]

    def records(self) -> Iterator[InputRecord]:
        for task in self._recipe.tasks.values():
            license = _file_license(task.variant)
            for file in self._files[task.name].values():
                sha256 = hash_text(file.text)
                yield InputRecord(
                    role="file", name=file.name, sha256=sha256, license=license, local=file.local
                )
            if isinstance(task.variant, Given):
                for name, sha256 in task.variant.hub_sources.items():
                    yield InputRecord(role="file", name=name, sha256=sha256, license=license)

    def _read(self, task: Task, parameter: str, typed: str) -> _File:
        if remote := hub_file(typed):
            remote = remote.pinned()
            path = remote.fetch()
            name = str(remote)
        else:
            path = self._recipe.locate(typed)
            name = path.name
        text = task.variant.read_file(parameter, path)
        is_public = remote and not find_snapshot(remote.repo, remote.revision).private
        if not is_public and (secret := find_secret(text.encode())):
            raise secret.refusal(place_in(path, name))
        return _File(name, text, local=not remote)

    def _share(self, task: Task, split: str) -> Share:
        recipe = self._recipe
        texts = self._texts(task)
        limit = task.variant.row_limit(texts) if recipe.splits else None
        if limit is None:
            return Share(texts, None)
        counts = [each.samples for each in recipe.tasks.values() if self._texts(each) == texts]
        tested = min(limit, max(limit if count == "all" else count for count in counts))
        rows = _file_rows(split, tested, limit, len(recipe.splits))
        if rows and (share := task.variant.share_of(texts, split, rows)) is not None:
            texts = dict(share)
            rows = range(task.variant.row_limit(share) or 0)
        if not rows:
            raise RecipeError(
                f"The file of {task.name} has {counted(limit, 'question')}, of which the test split takes "
                f"{tested:,}, and none is left for the {split} split. Add some, or set fewer `samples`."
            )
        return Share(texts, rows)

    def _texts(self, task: Task) -> dict[str, str]:
        return {parameter: file.text for parameter, file in self._files[task.name].items()}


def _file_rows(split: str, tested: int, limit: int, further_splits: int) -> range:
    """The rows of a file that fall to a split: the first to `test`, and the last to `validation`."""
    left = range(tested, limit)
    if split == TEST:
        return range(tested)
    if further_splits == 1:
        return left
    held_out = max(1, len(left) // _VALIDATION_PART)
    return left[-held_out:] if split == "validation" else left[:-held_out]


def _file_license(variant: Variant) -> str | None:
    stated = getattr(variant, "license", None)
    if isinstance(stated, str):
        return stated
    return variant.file_credit.license if variant.file_credit else None
