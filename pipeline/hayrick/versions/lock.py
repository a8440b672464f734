"""NAME.lock: each frozen version of a recipe, with the hashes of its configs and inputs."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from filelock import FileLock
from pydantic import Field, model_validator

from hayrick.dataset.manifest import (
    PastVersion,
    Record,
    Release,
    Version,
    parse_record,
    version_order,
)
from hayrick.errors import HayrickError
from hayrick.files import write_whole
from hayrick.recipe import Recipe
from hayrick.text.decoding import read_text

_FORMAT = 1
_UNFOLDED_LEVELS = 4  # Down to one line for each config and input, so that a change reads well in a diff.


class Lock(Record):
    format: int = Field(default=_FORMAT, ge=1)
    versions: dict[Version, Release]

    @model_validator(mode="after")
    def _check_versions(self) -> Self:
        for version, release in self.versions.items():
            if release.version != version:
                raise ValueError(f"the entry of {version} is that of {release.version}")
        return self

    def release(self, version: str) -> Release | None:
        release = self.versions.get(version)
        return release and release.model_copy(update={"frozen": True, "history": self.history(version)})

    def history(self, version: str) -> list[PastVersion]:
        return [
            PastVersion(
                version=past.version, digest=past.digest, changes=past.recipe.get("changes"), date=past.dated
            )
            for past in self.in_order()
            if version_order(past.version) < version_order(version)
        ]

    def in_order(self) -> list[Release]:
        return [self.versions[version] for version in sorted(self.versions, key=version_order)]

    def with_release(self, release: Release) -> "Lock":
        # Validating a plain copy drops a manifest's file hashes, which change with pyarrow.
        return Lock(versions={**self.versions, release.version: Release.model_validate(release.model_dump())})

    def to_json(self) -> str:
        versions = {r.version: r.model_dump(exclude={"frozen", "history"}) for r in self.in_order()}
        return _unfolded({"format": self.format, "versions": versions}, 0) + "\n"


def lock_path(recipe: Recipe) -> Path:
    return recipe.folder / f"{recipe.name}.lock"


def read_lock(path: Path) -> Lock:
    """A lock that does not exist has no versions."""
    if not path.exists():
        return Lock(versions={})
    cure = (
        "It records what your frozen versions are. Restore it from version control, "
        "or move it away and run `hayrick restore-lock RECIPE DATASET...`."
    )
    return parse_record(Lock, _FORMAT, read_text(path), str(path), cure)


def update_lock(path: Path, change: Callable[[Lock], Lock]) -> Lock:
    """Replace a lock by what `change` makes of it, with no other process reading or writing in between."""
    lock = read_lock(path)
    if change(lock).to_json() == lock.to_json():  # Then its folder need not be writable.
        return lock
    try:
        with _guarded(path):
            lock = change(read_lock(path))
            write_whole(path, lock.to_json())
    except OSError as error:
        raise HayrickError(f"Cannot write {path}: {error.strerror}.") from error
    return lock


@contextmanager
def _guarded(path: Path) -> Iterator[None]:
    guard = path.with_name(f".{path.name}.guard")
    with FileLock(guard):
        try:
            yield
        finally:
            # It would litter the user's project. filelock starts anew if the file that it locked is gone.
            with suppress(OSError):
                guard.unlink()


def _unfolded(value: Any, level: int) -> str:
    if (
        not isinstance(value, dict | list)
        or not value
        or (level >= _UNFOLDED_LEVELS and not _holds_tasks(value))
    ):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return _block([_unfolded(item, level + 1) for item in value], "[]", level)
    return _block([f"{json.dumps(k)}: {_unfolded(v, level + 1)}" for k, v in value.items()], "{}", level)


def _holds_tasks(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(item, dict) for item in value.values())


def _block(lines: list[str], brackets: str, level: int) -> str:
    indent = "\n" + " " * (level + 1)
    return brackets[0] + indent + f",{indent}".join(lines) + indent[:-1] + brackets[1]
