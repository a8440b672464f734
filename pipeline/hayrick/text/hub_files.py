"""The one way to fetch a file from the Hub: through its client and that client's cache, held to its hash."""

import hashlib
import json
import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path

from hayrick.errors import IntegrityError, ServerError
from hayrick.files import hash_text, hash_value
from hayrick.text.cache import cache_folder, recall, remember, remembered_hash, store, stored_hash

_COMMIT = re.compile(r"[0-9a-f]{40}")
_WRONG_HASH = "does not have the hash that the Hub records for it."
_SHA_256 = re.compile(r"[0-9a-f]{64}")


@dataclass(frozen=True)
class Snapshot:
    """A dataset repo at one commit."""

    repo: str
    commit: str
    names: tuple[str, ...]
    private: bool = False
    """Whether it was private or gated when it was looked up."""

    @property
    def label(self) -> str:
        return f"{self.repo}@{self.commit}"

    def fetch(self, name: str) -> Path:
        cache = cache_folder() / "hub-inputs" / hash_text(hub_endpoint())[:16]
        path = fetch_file(self.repo, name, self.commit, kind="dataset", cache=cache)
        if path is None:
            raise ServerError(f"The dataset {self.label} lists {name}, and the Hub does not have it.")
        return path


def hub_endpoint() -> str:
    # Read as huggingface_hub reads it, which a cached dataset then need not import.
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")


def fetch_file(
    repo: str,
    name: str,
    revision: str,
    *,
    kind: str = "model",
    cache: Path | None = None,
    endpoint: str | None = None,
) -> Path | None:
    """A file in the client's cache, or in `cache`; None if the repo has no such file."""
    host = endpoint or hub_endpoint()
    if cache or not _COMMIT.fullmatch(revision):
        return _fetch(repo, name, revision, kind, cache, host)
    # The client is slow to import, so where it once put a commit's file is noted.
    key = f"{host} {kind} {repo} {revision} {name}"
    if (noted := Path(recall(key))).is_file():
        return _checked(noted, is_new=False)
    path = _fetch(repo, name, revision, kind, None, host)
    if path:
        remember(key, str(path.absolute()))
    return path


def _fetch(repo: str, name: str, revision: str, kind: str, cache: Path | None, host: str) -> Path | None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    from hayrick.text.hub_retrying import HubError, retrying

    earlier = try_to_load_from_cache(repo, name, cache, revision, repo_type=kind)
    # What is known of a commit stays true. The client marks a file that it found missing.
    if earlier is not None and _COMMIT.fullmatch(revision):
        return _checked(Path(earlier), is_new=False) if isinstance(earlier, str) else None

    def request() -> str:
        return hf_hub_download(repo, name, repo_type=kind, revision=revision, cache_dir=cache, endpoint=host)

    try:
        path = retrying(f"download {name} of {repo}", request)
    except HubError as error:
        if error.is_missing_file:
            return None
        raise
    if path != earlier and not Path(path).is_symlink():  # As on Windows, where no blob's name gives the hash.
        url = hf_hub_url(repo, name, repo_type=kind, revision=revision, endpoint=host)
        listed = retrying(f"look up {name} of {repo}", lambda: get_hf_file_metadata(url))
        if not _has_hash(Path(path), listed.etag or ""):
            raise _discarded(Path(path))
    return _checked(Path(path), is_new=path != earlier)


def _checked(path: Path, is_new: bool) -> Path:
    """Hold a file in the client's cache to the Hub's hash, which names the blob that it links to."""
    if not path.is_symlink():
        return path
    blob = path.parent / path.readlink()
    if _has_hash(path, blob.name):
        return path
    if not is_new:  # It may be the user's own edit.
        raise IntegrityError(
            f"{path.name} {_WRONG_HASH} Delete {os.path.normpath(blob)}, so that it is downloaded again."
        )
    blob.unlink()
    raise _discarded(path)


def _discarded(path: Path) -> IntegrityError:
    path.unlink()
    return IntegrityError(
        f"{path.name} {_WRONG_HASH} It arrived altered, and was not kept. "
        "Run it again, or check HF_ENDPOINT and any proxy."
    )


def _has_hash(path: Path, expected: str) -> bool:
    """The Hub knows a large file by its SHA-256, and others by git's blob id. A mirror may give neither."""
    if _SHA_256.fullmatch(expected):
        return remembered_hash(path) == expected
    if not _COMMIT.fullmatch(expected):
        return True
    header = b"blob %d\0" % path.stat().st_size
    with path.open("rb") as file:
        found = hashlib.file_digest(file, lambda: hashlib.sha1(header, usedforsecurity=False))
    return found.hexdigest() == expected


def find_snapshot(repo: str, revision: str | None) -> Snapshot:
    """A commit is looked up once. A branch or tag is asked for each time, if the Hub can be reached."""
    revision = revision or "main"
    path = _listing_path(repo, revision)
    known = stored_hash(path) is not None
    if not (known and _COMMIT.fullmatch(revision)):
        _look_up(repo, revision, known)
    commit, names, private = json.loads(path.read_bytes())
    return Snapshot(repo, commit, tuple(names), private)


def _look_up(repo: str, revision: str, known: bool) -> None:
    """Save a revision's commit and file names, unless the Hub is out of reach and they are `known`."""
    from huggingface_hub import HfApi

    from hayrick.text.hub_retrying import TRIES, HubError, retrying, timeout

    api = HfApi(endpoint=hub_endpoint())
    doing = f"look up {revision} of the dataset {repo}"
    try:
        info = retrying(
            doing, lambda: api.dataset_info(repo, revision=revision, timeout=timeout()), 1 if known else TRIES
        )
    except HubError as error:
        if not known or error.status in (401, 403, 404):
            raise
        message = "The Hub cannot be reached: using %s of %s as it was last seen."
        logging.getLogger("hayrick.hub").warning(message, revision, repo)
        return
    if not info.sha or not _COMMIT.fullmatch(info.sha):
        raise ServerError(f"Cannot {doing}: the answer is not a Hub's. Check the network and HF_ENDPOINT.")
    names = [file.rfilename for file in info.siblings or ()]
    listing = json.dumps([info.sha, names, bool(info.private or info.gated)])
    for name in {revision, info.sha}:
        store(_listing_path(repo, name), listing.encode())


def _listing_path(repo: str, revision: str) -> Path:
    # Hashed, so that no name from the Hub becomes a path.
    return cache_folder() / "hub-snapshots" / hash_value([hub_endpoint(), repo, revision])[:32]
