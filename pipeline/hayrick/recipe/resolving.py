"""From what was written to a Recipe: defaults handed down, and the checks that span several keys."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from hayrick.errors import HayrickError
from hayrick.recipe.answer_line import AnswerLine
from hayrick.recipe.haystack import Haystack
from hayrick.recipe.inherited import Inherited
from hayrick.recipe.language_files import LanguageFile, read_language
from hayrick.recipe.limits import CHAT_TEMPLATE_TOKENS, MAX_BYTES, MAX_CONFIGS, MAX_NODES
from hayrick.recipe.messages import did_you_mean, validate
from hayrick.recipe.model import Recipe, Task
from hayrick.recipe.schema import LANGUAGE_OPTIONS, Grid, TaskOptions, WrittenRecipe, WrittenTask
from hayrick.recipe.source import Place, Source, from_python, shorten
from hayrick.recipe.writing import dump_recipe
from hayrick.text.language import ENGLISH, Language
from hayrick.variants import Variant, find_variant

_FOR_THE_CARD = ("title", "description", "license", "repo", "doi", "changes", "card", "year", "errata")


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
    _check_language_fits(written, language, source)
    frozen_language = inherited.language(written.language)
    recipe = Recipe(
        name=written.name,
        version=written.version,
        seed=written.seed,
        engine=written.engine,
        tokenizers=written.tokenizer,
        haystack=Haystack(**written.haystack.model_dump(exclude={"repeat"})).with_default(),
        repeat=_repeat(written, source),
        recount=written.recount,
        language=validate(Language, frozen_language, source) if frozen_language else language.language(),
        formats=written.formats,
        tasks=_paired(
            {name: _task(name, written, language, inherited, source) for name in written.tasks}, source
        ),
        splits=written.splits.splits(),
        authors=written.authors or (),
        **{key: getattr(written, key) for key in _FOR_THE_CARD},
        derived_from=written.derived_from,
        folder=folder,
        path=path,
    )
    _check_splits(recipe, source)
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


def _check_language_fits(written: WrittenRecipe, language: LanguageFile, source: Source) -> None:
    """A task that is sound only without the language's texts must not be blamed for keys that they set."""
    untranslated = []
    clashing = []
    for name, task in written.tasks.items():
        with suppress(HayrickError):  # Resolving the task reports it.
            kind = find_variant(shorten(task.variant))
            _, parameters = _split(task, kind, source, ("tasks", name))
            texts = language.defaults(kind, parameters)
            texts = {key: text for key, text in texts.items() if key not in LANGUAGE_OPTIONS}
            if not texts:
                untranslated.append(name)
            elif _is_valid(kind, parameters) and not _is_valid(kind, texts | parameters):
                clashing.append(name)
    if clashing:
        others = f", and it has none for {', '.join(untranslated)}" if untranslated else ""
        cause = (
            f"the texts of {language.code} do not go with the parameters of {', '.join(clashing)}{others}. "
            "Remove these tasks, or give them texts of your own"
        )
        raise source.fault(("language",), cause)


def _is_valid(kind: type[Variant], parameters: dict[str, Any]) -> bool:
    try:
        kind.model_validate(parameters)
    except ValidationError:
        return False
    return True


def _check_splits(recipe: Recipe, source: Source) -> None:
    if not recipe.splits:
        return
    if (configs := len(recipe.all_configs())) > MAX_CONFIGS:
        cause = (
            f"they bring the configs to {configs:,}, and the most is {MAX_CONFIGS:,}; give a range of lengths"
        )
        raise source.fault(("splits",), cause)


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
    options, parameters = _split(written, kind, source, place)
    locked = validate(WrittenTask, inherited.task(name, kind.name) | {"variant": kind.name}, source, place)
    locked_options, frozen = _split(locked, kind, source, place)
    # A paired task has the grid and the answer line of the one that it names.
    named = recipe.tasks.get(options.same_as or locked_options.same_as or name, written)
    named_options, named_parameters = _split(named, kind, source, place)
    texts = language.defaults(kind, parameters)
    worded = {key: texts.pop(key) for key in LANGUAGE_OPTIONS if key in texts}
    given = texts | parameters
    # The texts of a shipped language are defaults like any other. Those of the user's file are stated.
    own = parameters if inherited.language(recipe.language) else given
    variant = _as_frozen(kind, own, frozen) if inherited.recipe else None
    grids: list[BaseModel] = [written, named, recipe, locked]
    places: list[BaseModel] = [options, recipe, locked_options]
    task = Task(
        name=name,
        variant=variant or validate(kind, given, source, place),
        verbatim=bool(recipe.haystack.verbatim),
        headroom=_first_stated("headroom", [options, named_options, recipe, locked_options], recipe),
        system=_first_stated("system", places, recipe),
        scorer=None if "scorer" in parameters else _first_stated("scorer", places, recipe),
        max_new_tokens=_first_stated("max_new_tokens", places, recipe),
        same_as=_first_stated("same_as", [options, locked_options], options),
        **{key: _first_stated(key, grids, recipe) for key in Grid.model_fields},
    )
    own_ending = any(_has_own(key, kind, named_parameters, texts) for key in ("prompt", "answer_prefix"))
    usual = inherited.answer_line(name, usual=kind.takes_answer_line and not own_ending)
    # What the recipe says for all tasks does not reach a variant that has a form of reply of its own.
    deciding: list[BaseModel] = [options, named_options, *([recipe] if kind.takes_answer_line else [])]
    if _first_stated("answer_line", deciding, TaskOptions(answer_line=usual)):
        places.append(validate(TaskOptions, worded, source, ("language",)))
        request, label, form = (_first_stated(key, places, options) for key in LANGUAGE_OPTIONS)
        task = replace(task, answer_line=AnswerLine(request, label, form))
    if not any("reserve" in grid.model_fields_set for grid in grids):
        needed = (task.max_new_tokens or 0) + CHAT_TEMPLATE_TOKENS
        task = replace(task, reserve=max(task.variant.default_reserve, needed))
    _check_task(task, written, source)
    return task


def _check_task(task: Task, written: WrittenTask, source: Source) -> None:
    place = ("tasks", task.name)
    if (budget := task.max_new_tokens or 0) > task.reserve:
        cause = f"`max_new_tokens` is {budget}, and `reserve` leaves only {task.reserve}; raise `reserve`"
        raise source.fault(place, cause)
    if not task.lengths:
        cause = "`lengths` is missing; add `lengths: [4k]` at the top level or in this task"
        raise source.fault(place, cause)
    if task.samples == "all" and not task.file_paths:
        cause = f"`all` needs a file of rows, such as babilong's `stories`; give {task.name} a number"
        is_own = "samples" in written.model_fields_set
        raise source.fault((*place, "samples") if is_own else ("samples",), cause)


def _has_own(key: str, kind: type[Variant], parameters: dict[str, Any], texts: dict[str, Any]) -> bool:
    """Whether the task states a text other than the one that it would get anyway."""
    if key not in parameters:
        return False
    others = {name: value for name, value in parameters.items() if name != key}
    with suppress(ValidationError):
        usual, own = (kind.model_validate(texts | each) for each in (others, parameters))
        return usual.model_dump(include={key}) != own.model_dump(include={key})
    return True


def _split(
    task: WrittenTask, kind: type[Variant], source: Source, place: Place
) -> tuple[TaskOptions, dict[str, Any]]:
    """A task's options, and its variant's parameters."""
    keys = task.model_extra or {}
    names = TaskOptions.model_fields.keys() - kind.model_fields.keys()
    options = validate(TaskOptions, {key: keys[key] for key in keys if key in names}, source, place)
    return options, {key: value for key, value in keys.items() if key not in names}


def _first_stated(key: str, places: list[BaseModel], default: BaseModel) -> Any:
    """The value from the first place that states the key."""
    return getattr(next((place for place in places if key in place.model_fields_set), default), key)


def _paired(tasks: dict[str, Task], source: Source) -> dict[str, Task]:
    """The tasks with their pairs marked, once each `same_as` is checked."""
    for task in tasks.values():
        if task.same_as and (fault := _pairing_fault(task, tasks)):
            raise source.fault(("tasks", task.name, "same_as"), fault)
    named = {task.same_as for task in tasks.values()}
    return {name: replace(task, paired=bool(task.same_as) or name in named) for name, task in tasks.items()}


def _pairing_fault(task: Task, tasks: dict[str, Task]) -> str | None:
    named = tasks.get(task.same_as or "")
    if named is None:
        return f"there is no task {task.same_as}.{did_you_mean(task.same_as or '', tasks)}"
    if named is task:
        return "a task cannot be the same as itself; name another"
    if named.same_as:
        return f"{named.name} is itself the same as {named.same_as}; name that task"
    if named.variant.name != task.variant.name:
        return f"{named.name} has the variant {named.variant.name}, and paired tasks need the same one"
    for key in ("depths", "reserve", "headroom"):
        if getattr(named, key) != getattr(task, key):
            return f"paired tasks need the same `{key}`; state it in {named.name} alone"
    if named.variant.rows_per_draft != task.variant.rows_per_draft:
        return "paired tasks need the same `questions_per_context`"
    return None


def _as_frozen(kind: type[Variant], stated: dict[str, Any], frozen: dict[str, Any]) -> Variant | None:
    """The variant with the lock's parameters, unless those that are stated disagree with them."""
    spelt_out = {kind.shorthands[key] for key in stated if key in kind.shorthands}
    unsaid = {key: value for key, value in frozen.items() if key not in spelt_out}
    # A lock holds a file's bare name or its commit, and judges the file by its hash.
    files = {key: stated[key] for key in kind.file_parameters if stated.get(key) and frozen.get(key)}
    with suppress(HayrickError, ValidationError):
        variant = kind.model_validate(frozen | files)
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
