"""A new recipe from another: the same tasks, for another tokenizer or grid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hayrick.building.made_recipe import MadeRecipe
from hayrick.building.relocating import relocate
from hayrick.errors import RecipeError
from hayrick.files import hash_text
from hayrick.recipe import Recipe, Task, length_name, parse_length
from hayrick.recipe.language_files import LanguageFile, read_language
from hayrick.recipe.limits import MAX_NAME
from hayrick.recipe.source import Source
from hayrick.recipe.stating import changed_parameters
from hayrick.text.tokenizer import is_local
from hayrick.versions.locked import find_locked

_VERSION = "1.0.0"
_HASH_DIGITS = 6
_CARRIED_OVER = ("description", "license", "year", "seed", "repeat", "recount", "formats", "splits")


@dataclass(frozen=True)
class Overrides:
    """What is to differ from the parent. Lengths are as typed, such as `4k`."""

    tokenizers: Sequence[str] = ()
    lengths: Sequence[str] = ()
    samples: int | None = None
    name: str | None = None

    def __bool__(self) -> bool:
        return bool(self.tokenizers or self.lengths or self.samples or self.name)


def derive_recipe(parent: Recipe, overrides: Overrides, out: Path, inputs: Path | None = None) -> MadeRecipe:
    """The derived recipe. Nothing is written. Local inputs of the parent are also looked for in `inputs`."""
    name = overrides.name or _default_name(parent, overrides)
    if name == parent.name:
        raise RecipeError(f"A derived dataset needs a name of its own, not {name}. Choose another --name.")
    locked = find_locked(parent)
    parent = locked.apply(parent)
    if overrides.tokenizers:
        parent = replace(parent, tokenizers=tuple(_located(spec, Path()) for spec in overrides.tokenizers))
    parent = relocate(parent, locked.nearest, inputs)
    data = _derived_data(parent, overrides, name)
    made = MadeRecipe.of(
        data, out, "Derived by `hayrick build`", f"Cannot derive a recipe from {parent.name}"
    )
    if made.replaces_another and not overrides.name:
        raise RecipeError(
            f"{made.path} was derived with other settings, and its name and version would stand for two sets "
            f"of rows. Give this one a --name of its own or, to replace that one, --name {name}."
        )
    return made


def _default_name(parent: Recipe, overrides: Overrides) -> str:
    """The parent's name and the model's, or else the new grid, as in `ruler-4k-8k-n10`."""
    if overrides.tokenizers:
        model = Path(overrides.tokenizers[0].partition("@")[0])
        if model.name == "tokenizer.json":
            model = model.absolute().parent
        words = re.findall("[a-z0-9]+", model.name.lower().removesuffix(".json")) or ["derived"]
    else:
        words = [length_name(length).lower() for length in sorted(map(parse_length, overrides.lengths))]
        words += [f"n{overrides.samples}"] if overrides.samples else []
    name = "-".join([parent.name, *words])
    if len(name) <= MAX_NAME:
        return name
    return f"{name[: MAX_NAME - _HASH_DIGITS - 1].rstrip('-.')}-{hash_text(name)[:_HASH_DIGITS]}"


def _derived_data(parent: Recipe, overrides: Overrides, name: str) -> dict[str, Any]:
    resolved = parent.resolved()
    data = {"name": name, "version": _VERSION, "derived_from": f"{parent.name}@{parent.version}"}
    if parent.title:
        data["title"] = f"{parent.title} (derived)"
    data |= {key: resolved[key] for key in _CARRIED_OVER if resolved.get(key)}
    language = _shipped_language(parent)
    return data | {
        "tokenizer": [_located(spec, parent.folder) for spec in parent.tokenizers],
        **_haystack(parent),
        "language": parent.language.code if language else resolved["language"],
        "tasks": {task.name: _task(task, parent, overrides, language) for task in parent.tasks.values()},
    }


def _haystack(parent: Recipe) -> dict[str, Any]:
    haystack = parent.haystack
    if haystack.built_in:
        return {}
    if haystack.path:
        haystack = haystack.model_copy(update={"path": _absolute(haystack.path, parent.folder)})
    return {"haystack": haystack.resolved()}


def _shipped_language(parent: Recipe) -> LanguageFile | None:
    """The language of the parent's code, unless the parent brought its own."""
    shipped = read_language(parent.language.code, Source(parent.name), parent.folder)
    return shipped if shipped.credit == parent.language.credit and shipped.texts else None


def _task(task: Task, parent: Recipe, overrides: Overrides, language: LanguageFile | None) -> dict[str, Any]:
    variant = task.variant
    parameters = changed_parameters(variant, language.defaults) if language else changed_parameters(variant)
    for key in variant.file_parameters:
        if parameters.get(key) and "://" not in parameters[key]:
            parameters[key] = _absolute(parameters[key], parent.folder)
    own = variant.model_dump(by_alias=True)
    grid = {key: value for key, value in task.resolved().items() if key not in own}
    if overrides.lengths:
        grid["lengths"] = list(overrides.lengths)
    if overrides.samples:
        grid["samples"] = overrides.samples
    return grid | parameters


def _located(tokenizer: str, folder: Path) -> str:
    return _absolute(tokenizer, folder) if is_local(tokenizer, folder) else tokenizer


def _absolute(path: str, folder: Path) -> str:
    return str((folder / Path(path).expanduser()).absolute())
