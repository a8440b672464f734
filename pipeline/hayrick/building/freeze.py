"""Recording a version in its recipe's lock."""

from dataclasses import dataclass
from pathlib import Path

from hayrick.building.build import Built, Progress, build_dataset
from hayrick.dataset import Dataset
from hayrick.dataset.manifest import Release, version_order
from hayrick.errors import HayrickError
from hayrick.files import write_whole
from hayrick.recipe import Recipe
from hayrick.versions.changes import MEANINGS, config_changes, level_of, next_version
from hayrick.versions.lock import lock_path, read_lock
from hayrick.workers import Mapper


@dataclass(frozen=True)
class Frozen:
    built: Built
    lock: Path
    already: bool
    notes: list[str]


def freeze_recipe(
    recipe: Recipe,
    out: Path,
    *,
    inputs: Path | None = None,
    mapper: Mapper = map,
    progress: Progress = lambda done, total: None,
) -> Frozen:
    """The rows of a version that is frozen already must be the same; only its card's settings are renewed."""
    built = build_dataset(recipe, out, inputs=inputs, mapper=mapper, progress=progress)
    path = lock_path(recipe)
    already = built.manifest.frozen
    notes = built.notes
    lock = read_lock(path)
    renewed = lock.with_release(built.manifest).to_json()
    if renewed != lock.to_json():
        try:
            write_whole(path, renewed)
        except OSError as error:
            raise HayrickError(f"Cannot write {path}: {error.strerror}.") from error
    if not already:
        built = build_dataset(recipe, out, inputs=inputs, mapper=mapper)  # Marks the manifest as frozen.
        if history := lock.history(recipe.version):
            notes = _version_notes(lock.versions[history[-1].version], Dataset(built.folder, built.manifest))
    return Frozen(built, path, already, notes)


def _version_notes(previous: Release, dataset: Dataset) -> list[str]:
    changes = config_changes(
        previous, dataset.manifest, lambda name: (row["row_hash"] for row in dataset.rows(name, ["row_hash"]))
    )
    level = level_of(changes.values())
    wanted = next_version(previous.version, level)
    if version_order(dataset.manifest.version) >= version_order(wanted):
        return []
    return [f"Since {previous.version}, {MEANINGS[level]}: readers will expect a {level} version, {wanted}."]
