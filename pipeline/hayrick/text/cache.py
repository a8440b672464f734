"""The cache folder. Each file lies beside its hash, so that damage is noticed."""

import hashlib
import os
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from platformdirs import user_cache_path

from hayrick.errors import HayrickError
from hayrick.files import hash_file, hash_text, write_whole

# The coarsest clock of a common file system. A file changed twice within one tick keeps its times.
_CLOCK_TICK_NS = 2 * 10**9


def cache_folder() -> Path:
    return Path(os.environ.get("HAYRICK_CACHE") or user_cache_path("hayrick")).absolute()


def store(path: Path, content: bytes) -> None:
    try:
        write_whole(path, content)
        write_whole(_hash_path(path), hashlib.sha256(content).hexdigest())
    except OSError as error:
        raise HayrickError(
            f"Cannot write the cache in {path.parent}: {error.strerror}. Set HAYRICK_CACHE to another folder."
        ) from error


def seal(path: Path) -> None:
    """Record the hash of a file that was written into the cache piece by piece."""
    write_whole(_hash_path(path), hash_file(path))


def stored_hash(path: Path) -> str | None:
    """The hash of a cached file, or None if it is missing or damaged."""
    try:
        actual = hash_file(path)
        return actual if actual.encode() == _hash_path(path).read_bytes() else None
    except OSError:
        return None


def remember(key: str, fact: str) -> None:
    """Note the result of a check. Without a cache that can be written, the check is simply made again."""
    with suppress(OSError):
        write_whole(_fact_path(key), fact)


def recall(key: str) -> str:
    """What was remembered under a key, or an empty text."""
    try:
        return _fact_path(key).read_text(encoding="ascii", errors="replace")
    except OSError:
        return ""


def remembered_hash(path: Path) -> str:
    """The SHA-256 of a file, which is read only if it has been written since it was last hashed."""
    status = path.stat()
    if time.time_ns() - status.st_ctime_ns < _CLOCK_TICK_NS:
        return hash_file(path)
    # A program can set a file's mtime back, but not its ctime.
    stamp = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return _hash_at(path.absolute(), stamp)


@lru_cache(maxsize=4096)
def _hash_at(path: Path, stamp: str) -> str:
    key = path.resolve().as_uri()
    known_stamp, _, known_hash = recall(key).partition("=")
    if known_stamp == stamp and len(known_hash) == 64:
        return known_hash
    found = hash_file(path)
    remember(key, f"{stamp}={found}")
    return found


def _fact_path(key: str) -> Path:
    return cache_folder() / "checked" / hash_text(key)


def _hash_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")
