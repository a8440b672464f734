"""What differs between two releases, and which part of the version number that calls for."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, Literal

from hayrick.dataset.formats import config_digest
from hayrick.dataset.manifest import InputRecord, Release, version_order
from hayrick.errors import HayrickError
from hayrick.phrases import cut_short, first_few
from hayrick.recipe import Recipe, stored_recipe

Level = Literal["major", "minor", "patch"]
Change = Literal["same", "added", "extended", "changed", "removed"]

MEANINGS: dict[Level, str] = {
    "major": "rows changed or were removed",
    "minor": "rows were added",
    "patch": "no row changed",
}
_INPUT_NAMES = {"sentences": "sentence index", "words": "word lists"}
_LONGEST_VALUE = 70
_LINES_SHOWN = 10


def config_changes(old: Release, new: Release, hashes: Callable[[str], Iterable[str]]) -> dict[str, Change]:
    """How each config differs. `hashes` gives the row hashes of a config of the new release."""

    def change(name: str) -> Change:
        before = old.all_configs.get(name)
        after = new.all_configs.get(name)
        if not before or not after:
            return "removed" if before else "added"
        if before.digest == after.digest:
            return "same"
        grown = after.rows > before.rows and config_digest(islice(hashes(name), before.rows)) == before.digest
        return "extended" if grown else "changed"

    return {name: change(name) for name in {**old.all_configs, **new.all_configs}}


def level_of(changes: Iterable[Change]) -> Level:
    kinds = set(changes)
    if kinds & {"changed", "removed"}:
        return "major"
    return "minor" if kinds - {"same"} else "patch"


def next_version(version: str, level: Level, taken: Iterable[str] = ()) -> str:
    place = ("major", "minor", "patch").index(level)
    numbers = list(version_order(version))
    used = {version, *taken}
    while version in used:
        numbers[place:] = [numbers[place] + 1, *[0] * (2 - place)]
        version = ".".join(map(str, numbers))
    return version


def causes(old: Release, new: Release) -> list[str]:
    """Each input and setting that differs."""
    settings = _settings(_resolved(old), _resolved(new), "")
    return [*share_changes(old, new), *_input_changes(old.inputs, new.inputs), *settings]


def edits(frozen: Release, recipe: Recipe) -> list[str]:
    """The row settings in which a recipe differs from its frozen self. New keys and defaults are no edit."""
    now = recipe.resolved()
    then = _resolved(frozen)
    compared = ("seed", "repeat", "formats", "splits", "tasks")
    old, new = ({key: side.get(key, {}) for key in compared} for side in (then, now))
    for name, task in recipe.tasks.items():
        recorded = frozen.recipe["tasks"].get(name)
        if isinstance(recorded, dict):
            # Files are judged by their hashes, as a lock holds only their bare names.
            keys = recorded.keys() - task.variant.file_parameters
            for side in (old, new):
                side["tasks"] = side["tasks"] | {name: {key: side["tasks"][name].get(key) for key in keys}}
    return list(_settings(old, new, ""))


def share_changes(old: Release, new: Release) -> list[str]:
    """Why test rows change when a recipe gains its first further split, or loses its last."""
    has_prose = any(record.role == "haystack" for record in new.inputs)
    if not has_prose or bool(old.recipe.get("splits")) == bool(new.recipe.get("splits")):
        return []
    return ["with `splits`, test rows draw on only half of the haystack, so those that hold its text change"]


def explained(old: Release, new: Release, changes: Mapping[str, Change]) -> list[str]:
    """The lines of a refusal that say what differs, and in which configs."""
    unexplained = ["No input or setting: Hayrick or a library makes other rows here. Please report it."]
    configs = [f"{name}: {change}" for name, change in changes.items() if change != "same"]
    return ["What changed:", *indented(causes(old, new) or unexplained), "Configs:", *indented(configs)]


def indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in first_few(lines, _LINES_SHOWN)]


def _resolved(release: Release) -> dict[str, Any]:
    """The recipe, resolved anew: a key that a later Hayrick added, with its default, is no change."""
    try:
        return stored_recipe(release.recipe).resolved() | {"version": None}
    except HayrickError:
        return release.recipe | {"version": None}


def _input_changes(old: list[InputRecord], new: list[InputRecord]) -> Iterator[str]:
    changed = set()
    for role in dict.fromkeys(record.role for record in (*old, *new)):
        before, after = ([record for record in side if record.role == role] for side in (old, new))
        if [record.sha256 for record in before] == [record.sha256 for record in after]:
            continue
        changed.add(role)
        if role != "sentences" or "haystack" not in changed:
            names = [
                ", ".join(f"{r.name} ({r.sha256[:12]})" for r in side) or "none" for side in (before, after)
            ]
            yield f"the {_INPUT_NAMES.get(role, role)}: {names[0]} -> {names[1]}"


def _settings(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str) -> Iterator[str]:
    for key in {**old, **new}:
        before = old.get(key)
        after = new.get(key)
        if isinstance(before, dict) and isinstance(after, dict):
            yield from _settings(before, after, f"{prefix}{key}.")
        elif prefix == "tasks." and before != after:
            yield f"{prefix}{key}: {'removed' if before else 'added'}"
        elif before != after:
            yield "{}{}: {} -> {}".format(prefix, key, *_shown(before, after))


def _shown(before: object, after: object) -> list[str]:
    """Long values are cut to the part where they begin to differ."""
    texts = [json.dumps(value, ensure_ascii=False) for value in (before, after)]
    common = next((n for n, (a, b) in enumerate(zip(*texts, strict=False)) if a != b), min(map(len, texts)))
    start = max(common - _LONGEST_VALUE // 2, 0) if max(map(len, texts)) > _LONGEST_VALUE else 0
    opening = "…" if start else ""
    return [opening + cut_short(text[start:], _LONGEST_VALUE) for text in texts]
