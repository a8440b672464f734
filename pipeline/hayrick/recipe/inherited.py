"""What a recipe's lock supplies before the recipe is validated.

A frozen version takes every setting that it leaves unsaid, so that no new default can reach its rows.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hayrick.errors import HayrickError
from hayrick.recipe.source import from_python
from hayrick.text.decoding import read_text

_ROW_SETTINGS = (
    "engine",
    "seed",
    "tokenizer",
    "haystack",
    "repeat",
    "recount",
    "language",
    "formats",
    "splits",
)
_VERSION = re.compile(r"([0-9]{1,9})\.([0-9]{1,9})\.([0-9]{1,9})")


@dataclass(frozen=True)
class Inherited:
    recipe: Mapping[str, Any] = field(default_factory=dict)
    """The resolved recipe of this version, if it is frozen."""
    same_rows: Mapping[str, Any] = field(default_factory=dict)
    """That of the last frozen version whose rows this one must keep: it has the same first number."""
    stored: bool = False
    """Whether the recipe is itself a resolved one."""

    def answer_line(self, name: str, usual: bool) -> bool:
        """Whether a task that does not say has the line. Stored recipes from before the key have none."""
        tasks = self.same_rows.get("tasks")
        task = tasks.get(name) if isinstance(tasks, dict) else None
        if isinstance(task, dict):
            return task.get("answer_line") is True
        return usual and not self.stored

    def settings(self, stated: Mapping[str, Any]) -> dict[str, Any]:
        """Values for the keys at the top level that `stated` lacks."""
        keys = set(_ROW_SETTINGS)
        if isinstance(haystack := stated.get("haystack"), dict) and "repeat" in haystack:
            keys.discard("repeat")
        return {key: _as_typed(value) for key, value in self.recipe.items() if key in keys - stated.keys()}

    def language(self, written: object) -> Any:
        """A shipped language as it was frozen, if `written` is its code. Its texts are in the tasks."""
        frozen = self.recipe.get("language")
        if isinstance(frozen, dict) and frozen.get("code") == written:
            return _as_typed(frozen)
        return None

    def task(self, name: str, variant: str) -> dict[str, Any]:
        """All that the lock knows of a task, unless the task has another variant now."""
        tasks = self.recipe.get("tasks")
        task = tasks.get(name) if isinstance(tasks, dict) else None
        if not isinstance(task, dict) or task.get("variant") != variant:
            return {}
        return {key: _as_typed(value) for key, value in task.items()}


def find_inherited(data: object, folder: Path, path: Path | None) -> Inherited:
    """From NAME.lock or, for a dataset's own recipe.yaml, from the manifest beside it."""
    stated = data if isinstance(data, dict) else {}
    order = _order(stated.get("version"))
    if order is None:
        return Inherited()
    recorded = _recorded(str(stated.get("name")), folder, path)
    kept = [version for version in recorded if version[0] == order[0] and version <= order]
    return Inherited(recorded.get(order, {}), recorded[max(kept)] if kept else {})


def _recorded(name: str, folder: Path, path: Path | None) -> dict[tuple[int, ...], dict[str, Any]]:
    """The frozen recipes by version. A damaged lock gives none here; the build reads it strictly."""
    with suppress(HayrickError, OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        lock = folder / f"{name}.lock"
        if path and path.name == "recipe.yaml" and not lock.exists():
            manifest = json.loads(read_text(folder / "manifest.json"))
            releases = [manifest] if manifest["frozen"] and manifest["name"] == name else []
        else:
            releases = json.loads(read_text(lock))["versions"].values()
        return {order: dict(each["recipe"]) for each in releases if (order := _order(each["version"]))}
    return {}


def _order(version: object) -> tuple[int, ...] | None:
    numbers = _VERSION.fullmatch(str(version))
    return tuple(map(int, numbers.groups())) if numbers else None


def _as_typed(value: object) -> Any:
    return from_python(value, "the lock").data
