"""The files of a Hub dataset at one commit, fetched block by block and kept in the cache.

The Hub hashes only whole files. So a file up to a limit is fetched whole, and cached only if it has its hash.
Of a larger one, only the blocks that are read are fetched, and a warning says that they are unchecked.
"""

import io
import json
import logging
import math
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote

from hayrick.errors import HayrickError, IntegrityError, ServerError
from hayrick.files import hash_value
from hayrick.text.cache import cache_folder, store, stored_hash
from hayrick.text.hub_hashes import has_hub_hash, is_hub_hash

BLOCK = 4 * 2**20

_CHECKED_BLOCKS = 16
_LIMIT_VARIABLE = "HAYRICK_HUB_CHECK_MB"
_COMMIT = re.compile(r"[0-9a-f]{40}")
_RETRIES = 3
_TIMEOUT = 60

_log = logging.getLogger("hayrick.hub")


class _UnreachableError(ServerError):
    """The Hub gave no answer, as opposed to a refusal."""


class _RefusedError(ServerError):
    """The Hub answered, with an error."""


@dataclass(frozen=True)
class _Entry:
    """What the Hub says of a file."""

    size: int
    hash: str


@dataclass(frozen=True)
class Snapshot:
    repo: str
    commit: str
    names: tuple[str, ...]

    @property
    def label(self) -> str:
        return f"{self.repo}@{self.commit}"

    def open(self, name: str) -> BinaryIO:
        return io.BufferedReader(_RemoteFile(self, name))


def find_snapshot(repo: str, revision: str | None) -> Snapshot:
    """A commit is looked up once. A branch or tag is asked for each time, if the Hub can be reached."""
    revision = revision or "main"
    path = _cached(repo, revision)
    known = stored_hash(path) is not None
    if not (known and _COMMIT.fullmatch(revision)):
        try:
            listing = _listing(repo, revision, 0 if known else _RETRIES)
        except _UnreachableError:
            if not known:
                raise
            _log.warning("The Hub cannot be reached: using %s of %s as it was last seen.", revision, repo)
        else:
            for name in {revision, listing["commit"]}:
                store(_cached(repo, name), json.dumps(listing).encode())
    listing = json.loads(path.read_bytes())
    return Snapshot(repo, listing["commit"], tuple(listing["names"]))


def _listing(repo: str, revision: str, retries: int) -> dict[str, Any]:
    doing = f"look up {revision} of the dataset {repo}"
    response = _get(f"api/datasets/{repo}/revision/{quote(revision, safe='')}", doing, {}, retries)
    try:
        info = response.json()
        if _COMMIT.fullmatch(info["sha"]):
            return {"commit": info["sha"], "names": [file["rfilename"] for file in info["siblings"]]}
    except (ValueError, KeyError, TypeError):
        pass
    raise _UnreachableError(f"Cannot {doing}: the answer is not a Hub's. Check the network and HF_ENDPOINT.")


class _RemoteFile(io.RawIOBase):
    def __init__(self, snapshot: Snapshot, name: str) -> None:
        self._snapshot = snapshot
        self._name = name
        self._folder = _cached(snapshot.repo, snapshot.commit, name)
        self._position = 0
        self._number = -1
        self._block = b""
        self._size = self._prepare()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        number, start = divmod(self._position, BLOCK)
        if number != self._number:
            path = self._folder / str(number)
            if not stored_hash(path):
                self._replace_block(number)
            self._number = number
            self._block = path.read_bytes()
        part = self._block[start : start + len(buffer)]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)

    def _prepare(self) -> int:
        """Fetch and check the file if that is due, and return its size."""
        size = self._cached_size()
        if size is not None and stored_hash(self._folder / "checked"):
            return size
        if size is not None and size > _checked_bytes():
            return self._unchecked(self._too_large(size))
        try:
            entry = self._look_up(_RETRIES if size is None else 0)
        except _UnreachableError:
            if size is None:
                raise
            return self._unchecked("The Hub cannot be reached.")
        if entry is None:
            return self._unchecked(f"{hub_endpoint()} gives no hash for it.")
        if entry.size > _checked_bytes():
            store(self._folder / "size", str(entry.size).encode())
            return self._unchecked(self._too_large(entry.size))
        self._fetch_whole(entry)
        return entry.size

    def _cached_size(self) -> int | None:
        path = self._folder / "size"
        return int(path.read_bytes()) if stored_hash(path) else None

    def _too_large(self, size: int) -> str:
        return f"To fetch all of it and check it, set {_LIMIT_VARIABLE}={math.ceil(size / 2**20)}."

    def _unchecked(self, reason: str) -> int:
        """Warn that the file is read on trust, and return its size."""
        _warn_once(f"{self._snapshot.repo}/{self._name} is not checked against the Hub's hash. {reason}")
        size = self._cached_size()
        if size is None:
            size, block = self._download(0)
            store(self._folder / "0", block)
            store(self._folder / "size", str(size).encode())
        return size

    def _look_up(self, retries: int) -> _Entry | None:
        """None where the server, such as a mirror, does not say."""
        repo = self._snapshot.repo
        route = f"api/datasets/{repo}/paths-info/{self._snapshot.commit}"
        doing = f"download {self._name} of the dataset {repo}"
        try:
            (info,) = _get(route, doing, {}, retries, form={"paths": self._name}).json()
            entry = _Entry(int(info["size"]), (info.get("lfs") or info)["oid"])
        except (_RefusedError, ValueError, KeyError, TypeError):
            return None
        return entry if is_hub_hash(entry.hash) else None

    def _fetch_whole(self, entry: _Entry) -> None:
        """The blocks wait in a temporary file until they are known to have the Hub's hash."""
        numbers = range(math.ceil(entry.size / BLOCK))
        with tempfile.TemporaryFile() as waiting:

            def blocks() -> Iterator[bytes]:
                for number in numbers:
                    _, block = self._download(number)
                    waiting.write(block)
                    yield block

            if not has_hub_hash(blocks(), entry.size, entry.hash):
                raise self._altered("it does not have the hash that the Hub records for it")
            waiting.seek(0)
            for number in numbers:
                store(self._folder / str(number), waiting.read(BLOCK))
        store(self._folder / "size", str(entry.size).encode())
        store(self._folder / "checked", entry.hash.encode())

    def _replace_block(self, number: int) -> None:
        """Fetch a block that the cache lacks, or holds damaged."""
        if stored_hash(self._folder / "checked"):
            self._fetch_whole(_Entry(self._size, (self._folder / "checked").read_text()))
            return
        size, block = self._download(number)
        if size != self._size:
            raise self._altered(f"it has {size:,} bytes, not {self._size:,}")
        store(self._folder / str(number), block)

    def _altered(self, fault: str) -> IntegrityError:
        return IntegrityError(
            f"{self._name} of the dataset {self._snapshot.repo} arrived altered: {fault}. It was not cached. "
            "Run it again; if that does not help, check HF_ENDPOINT and any proxy."
        )

    def _download(self, number: int) -> tuple[int, bytes]:
        """The size that the server gives for the whole file, and one block."""
        repo = self._snapshot.repo
        commit = self._snapshot.commit
        start = number * BLOCK
        doing = f"download {self._name} of the dataset {repo}"
        headers = {"Range": f"bytes={start}-{start + BLOCK - 1}", "Accept-Encoding": "identity"}
        response = _get(f"datasets/{repo}/resolve/{commit}/{quote(self._name)}", doing, headers, _RETRIES)
        if response.status_code == 416:  # An empty file has no first byte.
            size = 0
            block = b""
        elif total := re.search(r"/(\d+)$", response.headers.get("Content-Range", "")):
            size = int(total[1])
            block = response.content
        else:  # A mirror that ignores ranges.
            size = len(response.content)
            block = response.content[start : start + BLOCK]
        if len(block) != min(BLOCK, size - start):
            raise ServerError(f"Cannot {doing}: the answer was cut short. Run it again.")
        return size, block


def _checked_bytes() -> int:
    """The size up to which a file is fetched whole and checked."""
    megabytes = os.environ.get(_LIMIT_VARIABLE)
    if not megabytes:
        return _CHECKED_BLOCKS * BLOCK
    if not re.fullmatch("[0-9]{1,9}", megabytes):
        raise HayrickError(f"{_LIMIT_VARIABLE} must be a whole number of megabytes, not {megabytes!r}.")
    return int(megabytes) * 2**20


@cache
def _warn_once(message: str) -> None:
    _log.warning("%s", message)


def _get(
    route: str, doing: str, headers: dict[str, str], retries: int, form: dict[str, str] | None = None
) -> Any:
    """Ask the Hub for something. A question with a `form` is posted."""
    import httpx2
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
    from huggingface_hub.utils import build_hf_headers, http_backoff  # type: ignore[attr-defined]

    try:
        response = http_backoff(
            "POST" if form else "GET",
            f"{hub_endpoint()}/{route}",
            headers=build_hf_headers() | headers,
            data=form,
            timeout=_TIMEOUT,
            follow_redirects=True,
            max_retries=retries,
            base_wait_time=0.25,
            retry_on_exceptions=httpx2.TransportError,
        )
    except OfflineModeIsEnabled:
        raise _UnreachableError(f"Cannot {doing}: it is not cached, and HF_HUB_OFFLINE is set.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, HfHubHTTPError) as error:
        # Not the error's own text, which may hold a signed link.
        raise _UnreachableError(
            f"Cannot {doing}: the Hub failed ({type(error).__name__}). Check the network and HF_ENDPOINT."
        ) from None
    if response.is_success or response.status_code == 416:
        return response
    raise _RefusedError(
        f"Cannot {doing}: the Hub answered {response.status_code}. Check the name and the `revision`. "
        "If it is private or gated, log in with `hf auth login`, or set HF_TOKEN."
    )


def hub_endpoint() -> str:
    # Read as huggingface_hub reads it, which a cached dataset then need not import.
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")


def _cached(*key: str) -> Path:
    # Hashed, so that no name from the Hub becomes a path.
    return cache_folder() / "hub-text" / hash_value([hub_endpoint(), *key])[:32]
