"""From what was written to a Recipe: defaults handed down, and the checks that span several keys."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from hayrick.errors import HayrickError
from hayrick.recipe.haystack import Haystack
from hayrick.recipe.inherited import Inherited
from hayrick.recipe.language_files import LanguageFile, read_language
from hayrick.recipe.limits import MAX_BYTES, MAX_CONFIGS, MAX_NODES
from hayrick.recipe.messages import did_you_mean, validate
from hayrick.recipe.model import Recipe, Task
from hayrick.recipe.schema import Grid, WrittenRecipe, WrittenTask
from hayrick.recipe.source import Source, from_python, shorten
from hayrick.recipe.writing import dump_recipe
from hayrick.text.language import ENGLISH, Language
from hayrick.variants import Variant, find_variant


def resolve(source: Source, inherited: Inherited, folder: Path, path: Path | None = None) -> Recipe:
    """Check what was written, and fill in the rest from the lock or else from the defaults."""
    if not isinstance(source.data, dict):
        problem = "the recipe is empty" if source.data is None else "this is not a mapping of `key: value`"
        raise source.fault(
            (), f"{problem}. A recipe needs name, version, lengths and tasks; `hayrick init arize` prints one"
        )
    _check_variant_keys(source, source.data.get("tasks"))
    written = validate(WrittenRecipe, inherited.settings(source.data) | source.data, source)
    _check_tasks(written, source)
    language = read_language(written.language, source, folder)
    frozen_language = inherited.language(written.language)
    recipe = Recipe(
        name=written.name,
        version=written.version,
        seed=written.seed,
        engine=written.engine,
        tokenizers=written.tokenizer,
        haystack=Haystack(**written.haystack.model_dump(exclude={"repeat"})),
        repeat=_repeat(written, source),
        recount=written.recount,
        language=validate(Language, frozen_language, source) if frozen_language else language.language(),
        formats=written.formats,
        tasks={name: _task(name, written, language, inherited, source) for name in written.tasks},
        title=written.title,
        description=written.description,
        authors=written.authors or (),
        license=written.license,
        repo=written.repo,
        doi=written.doi,
        changes=written.changes,
        card=written.card,
        folder=folder,
        path=path,
        states_engine="engine" in source.data,
    )
    if recipe.haystack.built_in:
        # The built-in corpus is English, whatever the needles are.
        rules = ENGLISH.model_dump(include={"abbreviations", "joiner"})
        recipe = replace(recipe, language=recipe.language.model_copy(update=rules))
    _check_readable_again(recipe, source)
    return recipe


def _check_variant_keys(source: Source, tasks: object) -> None:
    """The schema lets a task have any key, so it would report a misspelt `variant` as a missing one."""
    for name, task in tasks.items() if isinstance(tasks, dict) else ():
        for key in task if isinstance(task, dict) and "variant" not in task else ():
            if guess := did_you_mean(key, ["variant"]):
                raise source.fault(("tasks", name, key), f"unknown key.{guess}")


def _check_tasks(written: WrittenRecipe, source: Source) -> None:
    spellings: dict[str, str] = {}
    for name in written.tasks:
        if (first := spellings.setdefault(name.lower(), name)) != name:
            cause = (
                f"differs from {first} only by case, so they would share folders on some disks; rename one"
            )
            raise source.fault(("tasks", name), cause)
    configs = sum(len(task.lengths or written.lengths) for task in written.tasks.values())
    if configs > MAX_CONFIGS:
        cause = (
            f"tasks and lengths make {configs:,} configs, and the most is {MAX_CONFIGS:,}; split the recipe"
        )
        raise source.fault(("tasks",), cause)


def _repeat(written: WrittenRecipe, source: Source) -> bool:
    stated = {written.repeat, written.haystack.repeat}
    if stated == {True, False}:
        raise source.fault(("haystack", "repeat"), "contradicts the `repeat` at the top level; keep one")
    return True in stated


def _task(
    name: str, recipe: WrittenRecipe, language: LanguageFile, inherited: Inherited, source: Source
) -> Task:
    place = ("tasks", name)
    written = recipe.tasks[name]
    try:
        kind = find_variant(shorten(written.variant))
    except HayrickError as error:
        raise source.fault((*place, "variant"), str(error)) from None
    parameters = written.model_extra or {}
    stated = written.model_fields_set
    locked = validate(WrittenTask, inherited.task(name, kind.name) | {"variant": kind.name}, source, place)
    frozen = locked.model_extra or {}
    revision = {"revision": frozen["revision"]} if "revision" in frozen else {}
    given = language.defaults(kind, revision | parameters) | revision | parameters
    # The texts of a shipped language are defaults like any other. Those of the user's file are stated.
    own = parameters if inherited.language(recipe.language) else given
    variant = _as_frozen(kind, own, frozen) if inherited.frozen else None
    task = Task(
        name=name,
        variant=variant or validate(kind, given, source, place),
        states_revision="revision" in parameters,
        **{key: _grid_value(key, written, recipe, locked) for key in Grid.model_fields},
    )
    if not task.lengths:
        raise source.fault(
            place, "`lengths` is missing; add `lengths: [4k]` at the top level or in this task"
        )
    if task.samples == "all" and not any(getattr(task.variant, key) for key in kind.file_parameters):
        cause = f"`all` needs a file of rows, such as babilong's `stories`; give {name} a number"
        raise source.fault((*place, "samples") if "samples" in stated else ("samples",), cause)
    return task


def _grid_value(key: str, task: Grid, recipe: Grid, locked: Grid) -> Any:
    """The value from the first of these that states the key, or else the recipe's default."""
    return getattr(
        next((grid for grid in (task, recipe, locked) if key in grid.model_fields_set), recipe), key
    )


def _as_frozen(kind: type[Variant], stated: dict[str, Any], frozen: dict[str, Any]) -> Variant | None:
    """The variant with the lock's parameters, unless those that are stated disagree with them."""
    spelt_out = {kind.shorthands[key] for key in stated if key in kind.shorthands}
    unsaid = {key: value for key, value in frozen.items() if key not in spelt_out}
    with suppress(HayrickError, ValidationError):
        variant = kind.model_validate(frozen)
        if kind.model_validate(unsaid | stated).model_dump() == variant.model_dump():
            return variant
    return None


def _check_readable_again(recipe: Recipe, source: Source) -> None:
    """A dataset is rebuilt from its resolved recipe, so that must be within the limits too."""
    resolved = recipe.resolved()
    try:
        from_python(resolved, source.name)
        fits = len(dump_recipe(resolved).encode()) <= MAX_BYTES
    except HayrickError:
        fits = False
    if not fits:
        cause = (
            f"with every default spelt out, the recipe passes 1 MB or {MAX_NODES:,} keys and values; split it"
        )
        raise source.fault(("tasks",), cause)
