"""Making a lost lock again from the datasets that it recorded."""

from collections.abc import Sequence

from hayrick.dataset.folder import Dataset
from hayrick.dataset.manifest import version_order
from hayrick.errors import HayrickError, IntegrityError
from hayrick.recipe import Recipe
from hayrick.versions.lock import Lock, lock_path, update_lock


def restore_lock(recipe: Recipe, datasets: Sequence[Dataset]) -> list[str]:
    """Add frozen datasets to a recipe's lock. Returns the earlier versions that it still lacks."""
    for dataset in datasets:
        _check_source(dataset, recipe)

    def restored(lock: Lock) -> Lock:
        for dataset in datasets:
            manifest = dataset.manifest
            recorded = lock.versions.get(manifest.version)
            if recorded is None:
                lock = lock.with_release(manifest)
            elif recorded.digest != manifest.digest:
                raise IntegrityError(
                    f"{manifest.label} has the digest {manifest.digest} in {dataset.folder}, but is frozen "
                    f"with {recorded.digest} already. {lock_path(recipe)} was not changed."
                )
        return lock

    lock = update_lock(lock_path(recipe), restored)
    named = {past.version for dataset in datasets for past in dataset.manifest.history}
    return sorted(named - lock.versions.keys(), key=version_order)


def _check_source(dataset: Dataset, recipe: Recipe) -> None:
    manifest = dataset.manifest
    if manifest.name != recipe.name:
        raise HayrickError(f"{dataset.folder} holds {manifest.label}, and the recipe is of {recipe.name}.")
    if not manifest.frozen:
        raise HayrickError(f"{dataset.folder} is not frozen, so no lock recorded it. See `hayrick freeze`.")
    if manifest.partial:
        raise HayrickError(
            f"{dataset.folder} was built with --only, so it lacks some digests of {manifest.label}. "
            "Restore the lock from a whole folder, or from the Hub."
        )
