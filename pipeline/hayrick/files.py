"""Hashing and all-or-nothing writing of files."""

import errno
import hashlib
import json
import os
import uuid
from functools import cache
from pathlib import Path

from hayrick.errors import HayrickError

_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False)


def canonical_json(value: object) -> str:
    return _CANONICAL.encode(value)


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def hash_value(value: object) -> str:
    return hash_text(canonical_json(value))


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def own_source_hash() -> str:
    """A hash of Hayrick's code, tables and word lists. What is kept for later runs is kept under it."""
    files = Path(__file__).parent.rglob("*")
    paths = sorted((path for path in files if path.suffix in (".py", ".tsv", ".txt")), key=str)
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).hexdigest()


def write_whole(path: Path, content: bytes | str) -> None:
    """Leave the old content or the new one at `path`, whenever the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        with temporary.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, would survive a power cut."""
    if os.name != "posix":
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # Some network file systems cannot sync a folder.
            raise
    finally:
        os.close(descriptor)


def start_sync(path: Path) -> None:
    """Set the disk to work on a file now, so that a later `sync` has little to wait for."""
    if hasattr(os, "posix_fadvise"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def files_under(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise HayrickError(f"{folder} is not a folder.")
    return sorted(path for path in folder.rglob("*") if path.is_file())
