"""Finding a dataset's inputs again: local ones by their hashes, and Hub files at their commits."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from hayrick.dataset.manifest import InputRecord, Release
from hayrick.errors import HayrickError, RecipeError
from hayrick.files import hash_file, hash_text
from hayrick.recipe import Recipe, Task
from hayrick.text.corpus import window_for
from hayrick.text.folders import local_corpus
from hayrick.text.hub_parameters import HubFile, hub_file
from hayrick.text.tokenizer import is_local


def relocate(recipe: Recipe, release: Release | None, inputs: Path | None) -> Recipe:
    """The recipe with the path of each local input that is found. Unrecorded ones are found by name."""
    records = [record for record in release.inputs if record.local] if release else []

    def find(role: str, typed: str, hash_of: Callable[[Path], str]) -> str:
        name = Path(typed).name
        at_hand = recipe.locate(typed).exists()
        record = next((r for r in records if r.role == role and r.name == name), None)
        found = inputs and _search(inputs, name, record, hash_of)
        if found:
            return str(found.absolute())
        if record and not at_hand:
            cure = (
                f"Nothing in {inputs} has its hash."
                if inputs
                else "Give a folder that holds it with --inputs."
            )
            raise RecipeError(f"The {role} {typed} (SHA-256 {record.sha256[:12]}) is not at hand. {cure}")
        return typed

    def hash_corpus(path: Path) -> str:
        window = window_for(min(config.length for config in recipe.all_configs()))
        corpus = local_corpus(path, recipe.haystack.reading())
        return hashlib.sha256(corpus.read(window).text).hexdigest()

    def find_file(task: Task, parameter: str, typed: str) -> str:
        if remote := hub_file(typed):
            return str(_at_recorded_commit(remote, task, parameter, recipe, release))
        return find("file", typed, partial(_hash_of, task, parameter))

    def relocated(task: Task) -> Task:
        paths = {key: find_file(task, key, typed) for key, typed in task.file_paths.items()}
        return replace(task, variant=task.variant.model_copy(update=paths)) if paths else task

    haystack = recipe.haystack
    if haystack.path:
        haystack = haystack.model_copy(update={"path": find("haystack", haystack.path, hash_corpus)})
    tokenizers = [
        find("tokenizer", s, hash_file) if is_local(s, recipe.folder) else s for s in recipe.tokenizers
    ]
    tasks = {name: relocated(task) for name, task in recipe.tasks.items()}
    return replace(recipe, haystack=haystack, tokenizers=tuple(tokenizers), tasks=tasks)


def _at_recorded_commit(
    remote: HubFile, task: Task, parameter: str, recipe: Recipe, release: Release | None
) -> HubFile:
    """A frozen version keeps its commit when a branch or tag moves. A later one does if it names none."""
    if not release or remote.is_pinned or (remote.revision and release.version != recipe.version):
        return remote
    recorded = hub_file(str(release.recipe["tasks"].get(task.name, {}).get(parameter)))
    return recorded if recorded and replace(recorded, revision=remote.revision) == remote else remote


def _hash_of(task: Task, parameter: str, path: Path) -> str:
    return hash_text(task.variant.read_file(parameter, path))


def _search(
    inputs: Path, name: str, record: InputRecord | None, hash_of: Callable[[Path], str]
) -> Path | None:
    paths = [inputs, *sorted(inputs.rglob("*"))]
    for path in sorted(paths, key=lambda path: path.name != name):
        with suppress(HayrickError, OSError):
            if hash_of(path) == record.sha256 if record else path.name == name:
                return path
    return None
