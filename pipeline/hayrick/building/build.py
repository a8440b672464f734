"""A recipe becomes a dataset: write the shards that are missing, hold them to the lock, swap the folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hayrick.building import outdated
from hayrick.building.cluster import Cluster
from hayrick.building.companions import write_documents
from hayrick.building.drawings import repeat_notes
from hayrick.building.inputs import Inputs
from hayrick.building.output import Output
from hayrick.building.plan import chosen_configs
from hayrick.building.records import manifest_of
from hayrick.building.relocating import relocate
from hayrick.building.shards import Progress, Shards
from hayrick.dataset.manifest import Manifest, Release
from hayrick.dataset.parting import parting_notes
from hayrick.errors import HayrickError
from hayrick.recipe import Recipe
from hayrick.versions.changes import edits
from hayrick.versions.earlier import has_other_makers, is_earlier
from hayrick.versions.locked import Locked, OtherRowsError, find_locked
from hayrick.workers import Mapper


@dataclass(frozen=True)
class Built:
    folder: Path
    manifest: Manifest
    written: list[str]
    """The configs that had shards to write; the others were reused."""
    unbuilt: list[str]
    """The configs that `only` left out, and that the folder did not hold."""
    notes: list[str]
    replaced: bool
    """Whether anything in the folder changed, if only the card."""


def build_dataset(
    recipe: Recipe,
    out: Path,
    *,
    only: Sequence[str] = (),
    inputs: Path | None = None,
    mapper: Mapper = map,
    cluster: Cluster | None = None,
    progress: Progress = lambda done, total: None,
    freeze: bool = False,
) -> Built:
    """Build a recipe into `out/NAME/VERSION`, reusing the shards that are current.

    Local inputs are also looked for in the folder `inputs`. With a `cluster`, its workers write the shards.
    With `freeze`, the version is recorded in its lock before the folder changes.
    """
    locked = find_locked(recipe, out)
    recipe = relocate(locked.apply(recipe), locked.nearest, inputs)
    output = Output(out / recipe.name / recipe.version)
    shards = Shards(Inputs(recipe, mapper), output, mapper, cluster, progress)
    frozen = locked.frozen
    if not frozen or not is_earlier(frozen) or edits(frozen, recipe):
        return _build(shards, only, out, freeze)
    if has_other_makers(frozen) and not outdated.makes_first_rows(frozen, shards.inputs):
        return _kept(frozen, locked, output.folder)
    try:
        return _build(shards, only, out, freeze)
    except OtherRowsError as error:
        if error.has_cause:
            raise
        return _kept(frozen, locked, output.folder)


def _build(shards: Shards, only: Sequence[str], out: Path, freeze: bool) -> Built:
    inputs = shards.inputs
    recipe = inputs.recipe
    output = shards.output
    chosen = chosen_configs(recipe, only)
    is_first = not os.path.lexists(output.folder)
    # A first build needs its workers anyway, and what they load for the check serves for the rows.
    inputs.check_lengths(chosen, shards.mapper if is_first and not shards.cluster else map)
    inputs.check_haystack(chosen)
    with _disk_errors(out, output.folder), output.locked():
        shards.make(chosen)
        locked = find_locked(recipe, out)  # Another process may have frozen a version meanwhile.
        manifest = manifest_of(shards, locked, freeze)
        locked.check(manifest, recipe, shards.row_hashes)
        locked.check_output(manifest, output.folder)
        manifest, documents = write_documents(manifest, shards, locked.frozen)
        recorded = locked.record(manifest, recipe, shards.row_hashes) if freeze else []
        replaced, moved = _put_in_place(shards, manifest, documents)
    unbuilt = [config.name for config in recipe.all_configs() if config.name not in shards.plan]
    notes = [*inputs.notes(), *_split_notes(manifest, shards), *locked.notes(manifest, recipe)]
    return Built(output.folder, manifest, shards.written, unbuilt, [*notes, *recorded, *moved], replaced)


def _put_in_place(shards: Shards, manifest: Manifest, documents: dict[str, str]) -> tuple[bool, list[str]]:
    """Swap the folder, unless it is current. Returns whether it changed, and notes on the user's files."""
    output = shards.output
    kept = shards.kept
    staged = set(manifest.files).difference(kept)
    replaced = bool(staged) or not output.is_current(kept, documents)
    notes = output.replace(kept, staged, documents) if replaced else []
    output.settle(manifest.files, documents, None if manifest.partial else shards.jobs)
    return replaced, notes


def _kept(frozen: Release, locked: Locked, folder: Path) -> Built:
    """The folder of a version that cannot be made again, as it is."""
    dataset = outdated.whole_folder(frozen, folder)
    if dataset is None:
        raise outdated.refusal(frozen, locked)
    return Built(folder, dataset.manifest, [], [], [outdated.kept_note(frozen, locked)], replaced=False)


def _split_notes(manifest: Manifest, shards: Shards) -> list[str]:
    repeats = (note for job in shards.jobs if job.drawing for note in repeat_notes(job.spec, job.drawing))
    return [*parting_notes(manifest, list(manifest.splits)), *dict.fromkeys(repeats)]


@contextmanager
def _disk_errors(out: Path, folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.filename and not Path(error.filename).absolute().is_relative_to(out.absolute()):
            raise HayrickError(f"Cannot use {error.filename}: {error.strerror}.") from error
        reason = os.strerror(error.errno) if error.errno else error  # pyarrow's own wording is long.
        raise HayrickError(
            f"Cannot write {folder}: {reason}. Finished shards are kept for the next build."
        ) from error
