"""A new recipe from another: the same tasks, for another tokenizer or grid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hayrick.building.relocating import relocate
from hayrick.errors import RecipeError
from hayrick.files import hash_text, write_whole
from hayrick.recipe import Recipe, Task, dump_recipe, parse_recipe
from hayrick.recipe.language_files import LanguageFile, read_language
from hayrick.recipe.limits import MAX_NAME
from hayrick.recipe.source import Source
from hayrick.recipe.stating import changed_parameters
from hayrick.text.tokenizer import is_local
from hayrick.versions.locked import find_locked

_VERSION = "1.0.0"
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


@dataclass(frozen=True)
class Derived:
    recipe: Recipe
    path: Path
    """Where `save` puts it: OUT/NAME/NAME.yaml, which its lock will lie beside."""
    text: str

    def save(self) -> None:
        write_whole(self.path, _stamped(self.text))


def derive_recipe(parent: Recipe, overrides: Overrides, out: Path, inputs: Path | None = None) -> Derived:
    """The derived recipe. Nothing is written. Local inputs of the parent are also looked for in `inputs`."""
    name = overrides.name or _default_name(parent, overrides)
    if name == parent.name:
        raise RecipeError(f"A derived dataset needs a name of its own, not {name}. Choose another --name.")
    locked = find_locked(parent)
    parent = locked.apply(parent)
    if overrides.tokenizers:
        parent = replace(parent, tokenizers=tuple(_located(spec, Path()) for spec in overrides.tokenizers))
    parent = relocate(parent, locked.nearest, inputs)
    path = out.absolute() / name / f"{name}.yaml"
    text = dump_recipe(_derived_data(parent, overrides, name))
    try:
        recipe = parse_recipe(text, "", path.parent)
    except RecipeError as error:
        # The line is one of a text that the user has not seen.
        raise RecipeError(
            re.sub(r"^:?\d*: ", f"Cannot derive a recipe from {parent.name}: ", str(error))
        ) from None
    _check_not_edited(path)
    return Derived(recipe, path, text)


def _default_name(parent: Recipe, overrides: Overrides) -> str:
    words = ["derived"]
    if overrides.tokenizers:
        model = Path(overrides.tokenizers[0].partition("@")[0])
        if model.name == "tokenizer.json":
            model = model.absolute().parent
        words = re.findall("[a-z0-9]+", model.name.lower().removesuffix(".json")) or words
    return "-".join([parent.name, *words])[:MAX_NAME].rstrip("-.")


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


def _stamped(text: str) -> str:
    return f"# Derived by `hayrick build` ({hash_text(text)[:16]}).\n{text}"


def _check_not_edited(path: Path) -> None:
    if not path.exists():
        return
    content = path.read_text(encoding="utf-8", errors="replace")
    if content != _stamped(content.partition("\n")[2]):
        raise RecipeError(
            f"{path} was edited, and would be overwritten. Build that file, or choose another --name."
        )
