"""Copying a published version from the cache into `OUT/NAME/VERSION`."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from hayrick.dataset.folder import Dataset, holds, work_folder
from hayrick.dataset.manifest import MANIFEST, Companion, FileRecord
from hayrick.errors import HayrickError, IntegrityError
from hayrick.hub.address import Address
from hayrick.hub.cache import SMALL_FILES, Progress, cached_folder, fetch
from hayrick.hub.corrections import tell_of_corrections
from hayrick.hub.remote import Remote
from hayrick.text.hub_retrying import HubError
from hayrick.versions.verify import can_solve, verify_dataset
from hayrick.workers import Mapper

_CURE = "Move it, or choose another --out."


def pull_dataset(
    address: Address,
    out: Path,
    *,
    only: Sequence[str] = (),
    mapper: Mapper = map,
    progress: Progress = lambda done, total: None,
) -> Dataset:
    was_cached = cached_folder(address).exists()
    described = fetch(address, only, rows=False, every_format=True, progress=progress)
    if was_cached:
        _check_tag(address, described)
    folder = out / described.manifest.name / address.version
    _what_is_there(folder, described)  # Before the download, which may be long.
    tell_of_corrections(described)
    cached = fetch(address, only, rows=True, every_format=True, progress=progress)
    verify_dataset(cached, only=only, recount="none", mapper=mapper, solve=can_solve(cached))
    work = work_folder(folder)
    work.mkdir(parents=True, exist_ok=True)
    with FileLock(work / "lock"):
        staging = work / "pull"
        shutil.rmtree(staging, ignore_errors=True)
        try:
            _place(cached, staging, folder)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    return Dataset.open(folder)


def _check_tag(address: Address, cached: Dataset) -> None:
    """Tags can be moved. With the Hub out of reach, the cache is all there is to go by."""
    assert cached.provenance
    remote = Remote(address.repo, tries=1)
    with suppress(HubError):
        refs = remote.refs()
        if address.tag not in refs.tags:
            return
        commit = remote.tagged_commit(refs, address.tag)
        now = cached.manifest if commit == cached.provenance.commit else remote.manifest(commit)
        if now is None or now.digest != cached.manifest.digest:
            raise IntegrityError(
                f"The tag {address.tag} of {address.repo} was moved from {cached.provenance.commit} to "
                f"{commit}, which has other rows. Tell the repo's owner. The rows first downloaded are in "
                f"{cached.folder}; delete that folder to take the new ones."
            )


def _what_is_there(folder: Path, cached: Dataset) -> Dataset | None:
    """The same dataset, if it is there already. Anything else is in the way."""
    if not os.path.lexists(folder) or (
        folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir())
    ):
        return None
    if not (folder / MANIFEST).is_file():
        raise HayrickError(f"{folder} is in the way: it is not a dataset. {_CURE}")
    there = Dataset.open(folder)
    if (there.manifest.label, there.manifest.digest) != (cached.manifest.label, cached.manifest.digest):
        raise HayrickError(f"{folder} holds other rows, with the digest {there.manifest.digest}. {_CURE}")
    if (there.manifest.files, there.manifest.companions) != (
        cached.manifest.files,
        cached.manifest.companions,
    ):
        raise HayrickError(f"{folder} holds the same rows already, in files with other bytes. {_CURE}")
    return there


def _place(cached: Dataset, staging: Path, folder: Path) -> None:
    assert cached.provenance
    there = _what_is_there(folder, cached)
    wanted = cached.provenance.configs
    files: list[FileRecord | Companion] = [*cached.manifest.companions]
    files += [file for name in wanted for file in cached.manifest.all_configs[name].files]
    for file in files:
        if os.path.lexists(folder / file.path) and not holds(folder, file):
            raise IntegrityError(f"{folder / file.path} has been altered. Delete it, and pull again.")
    documents = [name for name in SMALL_FILES if name in cached.provenance.documents]
    names = [name for name in (*documents, *(f.path for f in files)) if not os.path.lexists(folder / name)]
    for name in names:
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        # Not a link, through which an edit would reach the cache and every other pull.
        shutil.copyfile(cached.folder / name, staging / name)
    if there is None:
        cached.provenance.write(staging)
        with suppress(FileNotFoundError):
            folder.rmdir()
        staging.rename(folder)
        return
    held = [name for name in cached.manifest.all_configs if name in wanted or name not in there.absent]
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).rename(folder / name)
    # Last, so that a config counts as pulled only when all its files are there.
    cached.provenance.model_copy(update={"configs": held}).write(folder)
