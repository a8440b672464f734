"""Building a version and recording it in its recipe's lock."""

from dataclasses import dataclass
from pathlib import Path

from hayrick.building.build import Built, build_dataset
from hayrick.building.shards import Progress
from hayrick.recipe import Recipe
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
    path = lock_path(recipe)
    already = recipe.version in read_lock(path).versions
    built = build_dataset(recipe, out, inputs=inputs, mapper=mapper, progress=progress, freeze=True)
    return Frozen(built, path, already, built.notes)
