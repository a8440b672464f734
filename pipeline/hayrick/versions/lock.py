"""NAME.lock: each frozen version of a recipe, with the hashes of its configs and inputs."""

import json
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from hayrick.dataset.manifest import (
    PastVersion,
    Record,
    Release,
    Version,
    parse_record,
    version_order,
)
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
            PastVersion(version=past.version, digest=past.digest, changes=past.recipe.get("changes"))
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
    cure = "Restore it from version control: it records what your frozen versions are."
    return parse_record(Lock, _FORMAT, read_text(path), str(path), cure)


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
