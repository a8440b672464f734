"""Downloaded datasets: a folder for each endpoint, repo and version, bound to the commit first seen."""

import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from hayrick.dataset.folder import Dataset, holds
from hayrick.dataset.manifest import (
    CARD_OVERRIDES,
    DOCUMENTS,
    MANIFEST,
    Companion,
    FileRecord,
    parse_manifest,
    version_order,
)
from hayrick.dataset.provenance import Provenance, read_provenance
from hayrick.errors import HayrickError, IntegrityError, ServerError
from hayrick.files import hash_file, hash_text, write_whole
from hayrick.hub.address import Address, check_digest, is_repo
from hayrick.recipe import select_configs
from hayrick.text.cache import cache_folder
from hayrick.text.hub_files import hub_endpoint

if TYPE_CHECKING:
    from hayrick.hub.remote import Remote

Progress = Callable[[int, int], None]

SMALL_FILES = (*DOCUMENTS, *CARD_OVERRIDES)
_THREADS = 4


def find_address(text: str) -> Address:
    """Parse an address. Where it is a repo with no version, the error lists the repo's versions."""
    repo = text.partition("+")[0]
    if not is_repo(repo):
        return Address.parse(text)
    try:
        versions = sorted(_remote(repo, tries=1).refs().versions, key=version_order)
    except ServerError as error:
        raise HayrickError(
            f"{repo} does not exist here. A dataset is a folder, OUT/NAME/VERSION, "
            f"or on the Hub ORG/NAME@VERSION. {error}"
        ) from None
    if not versions:
        raise HayrickError(f"{repo} is on the Hub, but has no version: none of its tags is like v1.0.0.")
    known = ", ".join(versions)
    raise HayrickError(
        f"{text} names no version. Its versions: {known}. Name one, as in {repo}@{versions[-1]}."
    )


def fetch(
    address: Address, only: Sequence[str], *, rows: bool, every_format: bool, progress: Progress
) -> Dataset:
    """A version in the cache. The Hub is asked only for what is missing or damaged.

    Of the configs that `only` selects, the format that `Dataset.rows` reads is fetched; all formats with
    `every_format`, which verifying needs; and with `rows=False` none. Splits beside the test split are
    fetched only with `every_format`, or if a glob names one, as `train/*` does.
    """
    folder = cached_folder(address)
    dataset = _cached(folder)
    if dataset is None:
        with _lock(folder):
            dataset = _cached(folder) or _fetch_documents(address, folder)
    cure = f"That is the copy first downloaded; delete {folder} to ask the Hub again."
    check_digest(dataset.manifest, address.digest, address, cure)
    assert dataset.provenance
    any_split = every_format or any("/" in glob for glob in only)
    offered = dataset.manifest.all_configs if any_split else dataset.manifest.configs
    names = select_configs(offered, only) if rows else []
    configs = [offered[name] for name in names]
    files: list[FileRecord | Companion] = [*dataset.manifest.companions] if rows and every_format else []
    files += [file for c in configs for file in (c.files if every_format else c.main_files)]
    if missing := [file for file in files if not holds(folder, file)]:
        with _lock(folder):
            # Another process may have fetched them while this one waited.
            missing = [file for file in missing if not holds(folder, file)]
            _fetch_files(address, dataset.provenance.commit, missing, folder, progress)
    return replace(dataset, provenance=dataset.provenance.model_copy(update={"configs": names}))


def cached_folder(address: Address) -> Path:
    return cache_folder() / "hub" / hash_text(hub_endpoint())[:16] / address.repo / address.version


def _lock(folder: Path) -> FileLock:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HayrickError(
            f"Cannot write the cache in {folder.parent}: {error.strerror}. "
            "Set HAYRICK_CACHE to another folder."
        ) from error
    return FileLock(folder.with_name(f".{folder.name}.lock"))


def _cached(folder: Path) -> Dataset | None:
    with suppress(HayrickError, OSError):
        dataset = Dataset.open(folder)
        hashes = dataset.provenance.documents if dataset.provenance else {}
        if hashes and all(hash_file(folder / name) == hashes[name] for name in SMALL_FILES if name in hashes):
            return dataset
    return None


def _remote(repo: str, **options: Any) -> "Remote":
    from hayrick.hub.remote import Remote  # The client is slow to import, and a folder does not need it.

    return Remote(repo, **options)


def _fetch_documents(address: Address, folder: Path) -> Dataset:
    remote = _remote(address.repo)
    earlier = None
    with suppress(HayrickError):
        earlier = read_provenance(folder)
    commit = earlier.commit if earlier else _find_commit(remote, address)
    found = {name: content for name in SMALL_FILES if (content := remote.document(commit, name)) is not None}
    if MANIFEST not in found:
        raise HayrickError(f"{address} is not a Hayrick dataset: commit {commit[:12]} has no {MANIFEST}.")
    manifest = parse_manifest(found[MANIFEST].decode(errors="replace"), f"{MANIFEST} of {address}")
    if manifest.version != address.version:
        raise IntegrityError(
            f"The tag {address.tag} of {address.repo} holds {manifest.label}, another version. "
            "The tag was moved or made by hand: tell the repo's owner."
        )
    if (manifest.recipe.get("name"), manifest.recipe.get("version")) != (manifest.name, manifest.version):
        raise IntegrityError(f"The manifest of {address} is of {manifest.label}, and its recipe is not.")
    if manifest.partial or not manifest.frozen:
        raise HayrickError(
            f"{address} is {'partial' if manifest.partial else 'not frozen'}, so `hayrick publish` did not "
            "put it there. Ask the repo's owner to freeze and publish it."
        )
    cure = f"Check the digest; if it is right, the tag {address.tag} was moved: tell the repo's owner."
    check_digest(manifest, address.digest, address, cure)
    for name, content in found.items():
        write_whole(folder / name, content)
    hashes = {name: sha256(content).hexdigest() for name, content in found.items()}
    provenance = Provenance(
        endpoint=remote.endpoint, repo=address.repo, commit=commit, digest=manifest.digest, documents=hashes
    )
    provenance.write(folder)
    return Dataset(folder, manifest, provenance)


def _find_commit(remote: "Remote", address: Address) -> str:
    refs = remote.refs()
    if address.tag not in refs.tags:
        known = ", ".join(sorted(refs.versions, key=version_order)) or "none"
        raise HayrickError(f"{address.repo} has no version {address.version}. Its versions: {known}.")
    return remote.tagged_commit(refs, address.tag)


def _fetch_files(
    address: Address, commit: str, files: Sequence[FileRecord | Companion], folder: Path, progress: Progress
) -> None:
    for temporary in [*folder.glob(".*.tmp"), *folder.glob("*/*/.*.tmp")]:  # Left by a killed download.
        shutil.rmtree(temporary, ignore_errors=True)
    remote = _remote(address.repo)
    done = 0
    total = sum(file.bytes for file in files)
    with ThreadPoolExecutor(_THREADS) as pool:
        results = pool.map(lambda file: remote.download(commit, file, folder), files)
        try:
            for file, _ in zip(files, results, strict=True):
                progress(done := done + file.bytes, total)
        finally:
            pool.shutdown(cancel_futures=True)
