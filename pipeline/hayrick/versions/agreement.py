"""Whether a dataset's manifest agrees with its recipe and with the files around it."""

from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

import orjson

from hayrick.dataset.answers import answer_columns
from hayrick.dataset.checking import check_file, file_rows, well_formed
from hayrick.dataset.folder import Dataset
from hayrick.dataset.manifest import ANSWERS, RECIPE, is_shard
from hayrick.errors import HayrickError
from hayrick.files import files_under
from hayrick.recipe import dump_recipe
from hayrick.recipe.loading import stored_recipe_file
from hayrick.text.decoding import read_text
from hayrick.variants.given import Given


def disagreements(dataset: Dataset) -> Iterator[str]:
    """Needs the dataset's variants, as it reads the whole recipe."""
    yield from _with_recipe_file(dataset)
    yield from _with_recipe(dataset)


def unlisted_shards(dataset: Dataset) -> Iterator[str]:
    """Whoever reads a config's folder with a glob would get these rows too."""
    listed = {file.path for file in dataset.manifest.files}
    for path in files_under(dataset.folder):
        name = path.relative_to(dataset.folder).as_posix()
        if is_shard(name) and name not in listed:
            yield f"{path} is a shard that the manifest does not list."


def companion_faults(dataset: Dataset, names: Sequence[str]) -> Iterator[str]:
    """Hold score.py and its kin to their hashes, and the answers to the rows of these configs."""
    for file in dataset.manifest.companions:
        try:
            path = check_file(dataset.folder, file, afresh=True)
            if file.path == ANSWERS:
                with well_formed(path):
                    yield from (f"{path} {fault}." for fault in _answer_faults(dataset, names))
        except HayrickError as error:
            yield str(error)


def _answer_faults(dataset: Dataset, names: Sequence[str]) -> Iterator[str]:
    manifest = dataset.manifest
    columns = answer_columns(manifest.row_format)
    found = []
    with (dataset.folder / ANSWERS).open("rb") as lines:
        for name, answers in groupby(map(orjson.loads, lines), lambda row: row["id"].rpartition("/")[0]):
            found.append(name)
            if name not in names:
                continue
            files = manifest.all_configs[name].main_files
            rows = (row for file in files for row in file_rows(dataset.folder, file, columns))
            if any(a != b for a, b in zip_longest(map(_unlabelled, answers), map(_unlabelled, rows))):
                yield f"does not have the rows of {name}"
    if found != list(manifest.configs):
        yield "does not have the manifest's configs"


def _unlabelled(row: dict[str, object]) -> dict[str, object]:
    """A patch version's answers may stand beside an earlier version's shards."""
    return row | {"dataset": None}


def altered_recipe_file(dataset: Dataset) -> Iterator[str]:
    """For a recipe that cannot be read for its meaning, and is compared to the letter."""
    path = dataset.folder / RECIPE
    if not path.is_file() or read_text(path) != dump_recipe(dataset.manifest.recipe):
        yield f"{path} is missing or has been altered: it is not the manifest's recipe."


def _with_recipe_file(dataset: Dataset) -> Iterator[str]:
    path = dataset.folder / RECIPE
    if not path.is_file():
        yield f"{path} is missing."
        return
    try:
        if stored_recipe_file(path).resolved() != dataset.recipe.resolved():
            yield f"{path} has been altered: it is not the manifest's recipe."
    except HayrickError as error:
        yield str(error)


def _with_recipe(dataset: Dataset) -> Iterator[str]:
    manifest = dataset.manifest
    recipe = dataset.recipe
    if (recipe.name, recipe.version) != (manifest.name, manifest.version):
        yield f"The manifest is of {manifest.label}, and its recipe of {recipe.name}@{recipe.version}."
    if tuple(record.name for record in manifest.inputs if record.role == "tokenizer") != recipe.tokenizers:
        yield "The manifest's inputs do not have the tokenizers of its recipe."
    wanted = {config.name: config for config in recipe.all_configs()}
    for name in () if manifest.partial else sorted(wanted.keys() - manifest.all_configs.keys()):
        yield f"The manifest lacks {name}, which its recipe has."
    for name, record in manifest.all_configs.items():
        if name not in wanted:
            yield f"The manifest has {name}, which its recipe lacks."
            continue
        task = wanted[name].task
        # An imported task's lengths may have unequal numbers of rows, and `samples` is only their cap.
        has_all = isinstance(task.variant, Given) and record.drafted == task.variant.count(record.length)
        samples = task.samples if has_all or task.samples == "all" else record.drafted
        stated = (record.task, record.variant, record.length, samples, set(record.kinds))
        same_range = record.shortest in (None, wanted[name].shortest)
        if not same_range or stated != (
            task.name,
            task.variant.name,
            wanted[name].length,
            task.samples,
            set(recipe.formats),
        ):
            yield f"The manifest's {name} does not have the task, length, rows and formats of its recipe."
