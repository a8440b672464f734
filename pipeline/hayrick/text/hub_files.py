"""The files of a Hub dataset at one commit, fetched block by block and kept in the cache."""

import io
import json
import logging
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import quote

from hayrick.errors import ServerError
from hayrick.files import hash_value
from hayrick.text.cache import cache_folder, store, stored_hash

BLOCK = 4 * 2**20

_COMMIT = re.compile(r"[0-9a-f]{40}")
_RETRIES = 3
_TIMEOUT = 60

_log = logging.getLogger("hayrick.hub")


class _UnreachableError(ServerError):
    """The Hub gave no answer, as opposed to a refusal."""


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
        if not stored_hash(self._folder / "size"):
            self._fetch(0)
        self._size = int((self._folder / "size").read_bytes())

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
                self._fetch(number)
            self._number = number
            self._block = path.read_bytes()
        part = self._block[start : start + len(buffer)]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)

    def _fetch(self, number: int) -> None:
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
        store(self._folder / str(number), block)
        store(self._folder / "size", str(size).encode())


def _get(route: str, doing: str, headers: dict[str, str], retries: int) -> Any:
    import httpx2
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
    from huggingface_hub.utils import build_hf_headers, http_backoff  # type: ignore[attr-defined]

    try:
        response = http_backoff(
            "GET",
            f"{hub_endpoint()}/{route}",
            headers=build_hf_headers() | headers,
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
    raise ServerError(
        f"Cannot {doing}: the Hub answered {response.status_code}. Check the name and the `revision`. "
        "If it is private or gated, log in with `hf auth login`, or set HF_TOKEN."
    )


def hub_endpoint() -> str:
    # Read as huggingface_hub reads it, which a cached dataset then need not import.
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")


def _cached(*key: str) -> Path:
    # Hashed, so that no name from the Hub becomes a path.
    return cache_folder() / "hub-text" / hash_value([hub_endpoint(), *key])[:32]
