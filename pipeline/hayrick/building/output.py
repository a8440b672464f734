"""The output folder, which holds a whole dataset or none, and the shards that a build can reuse.

Beside OUT/NAME/VERSION lies `.VERSION.build`, with the shards being written, a receipt for each finished one,
and the next dataset as it grows. That dataset takes the old one's place by renaming.
"""

import json
import logging
import os
import shutil
import uuid
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from hayrick.building.jobs import Job
from hayrick.building.receipts import Receipt, read_answers
from hayrick.cards.documents import render_documents
from hayrick.dataset.folder import Dataset, holds, work_folder
from hayrick.dataset.manifest import CARD, FOLDERS, MANIFEST, RECIPE, FileRecord, config_of_shard, is_shard
from hayrick.errors import HayrickError
from hayrick.files import hash_file, hash_text, start_sync, sync, write_whole
from hayrick.version import VERSION

_CURE = "Move it, or choose another --out."
_COPYING_SECONDS = 0.02  # A copy of a folder gives its files nearly the same time, in any order.


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._work = work_folder(folder)
        self.staging = self._work / "next"
        self.scratch = self._work / "scratch"
        self.drafts = self.scratch / "drafts"
        """Holds the next dataset's documents, its files other than shards. Methods take their hashes."""
        self._receipts = self._work / "receipts"
        self._old = self._work / "old"
        self._stamp_file = self._work / "stamps.json"
        self._stamps: dict[str, list[object]] = {}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait for any other build of this version, and finish what a killed one left half done."""
        self._check_place()
        try:
            self._work.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise HayrickError(
                f"Cannot write in {self.folder.parent}: {error.strerror}. Choose another --out."
            ) from error
        lock = FileLock(self._work / "lock")
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            logging.getLogger("hayrick").warning("Waiting for another build of %s.", self.folder)
            held = lock.acquire()
        with held:
            shutil.rmtree(self.scratch, ignore_errors=True)
            for folder in (self.scratch, self.drafts, self._receipts):
                folder.mkdir(exist_ok=True)
            self._end_swap()
            self._check_owner()
            with suppress(OSError, ValueError, TypeError):
                self._stamps = dict(json.loads(self._stamp_file.read_bytes()))
            try:
                yield
            finally:
                shutil.rmtree(self.scratch, ignore_errors=True)

    def free_bytes(self) -> int:
        return shutil.disk_usage(self._work).free

    def held_bytes(self) -> int:
        """The most that reuse could save."""
        return sum(
            (folder / name).lstat().st_size
            for folder in (self.folder, self.staging)
            for name in filter(is_shard, _names(folder))
        )

    def held_configs(self) -> set[str]:
        return {config_of_shard(name) for name in filter(is_shard, _names(self.folder))}

    def accept(self, job: Job, temporary: Path) -> None:
        """Move what `write_shard` made into the next dataset."""
        for file in Receipt.read(temporary, job.key).files:
            target = self.staging / file.path
            target.parent.mkdir(parents=True, exist_ok=True)
            start_sync(temporary.with_suffix(target.suffix).replace(target))
        temporary.replace(self._receipts / job.key)

    def receipt(self, job: Job) -> Receipt:
        return Receipt.read(self._receipts / job.key, job.key)

    def answers(self, job: Job) -> bytes:
        return read_answers(self._receipts / job.key, job.key)

    def finished(self, job: Job) -> Path | None:
        """The folder that holds this job's files, whole, if one does."""
        try:
            files = self.receipt(job).files
        except (OSError, ValueError):
            return None
        return next(
            (f for f in (self.folder, self.staging) if all(self._holds(f, file) for file in files)), None
        )

    def is_current(self, files: Collection[FileRecord], documents: Mapping[str, str]) -> bool:
        """Whether the folder has just these shards and documents."""
        shards = set(filter(is_shard, _names(self.folder)))
        return shards == {file.path for file in files} and all(
            (self.folder / name).is_file() and hash_file(self.folder / name) == sha256
            for name, sha256 in documents.items()
        )

    def replace(
        self, kept: Collection[FileRecord], staged: Collection[FileRecord], documents: Mapping[str, str]
    ) -> list[str]:
        """Put the staged shards, the kept ones and the documents in the folder's place.

        Users' files stay. One that is in the way gets another name, and a note that is returned says so.
        """
        self.staging.mkdir(exist_ok=True)
        for name in _names(self.staging) - {file.path for file in staged}:
            (self.staging / name).unlink()
        for path in sorted(self.staging.rglob("*/"), reverse=True):
            with suppress(OSError):
                path.rmdir()
        for path in self.folder.rglob("*/"):
            if not path.is_symlink() and not any(path.iterdir()):
                (self.staging / path.relative_to(self.folder)).mkdir(parents=True, exist_ok=True)
        others = {name for name in _names(self.folder) if not is_shard(name) and name not in documents}
        for name in others | {file.path for file in kept}:
            _link(self.folder / name, self.staging / name)
        notes = []
        for name in self._users_in_the_way(kept, staged, documents):
            aside = _free_name(self.staging / name)
            _link(self.folder / name, aside)
            notes.append(
                f"{self.folder / name} was not as a build had left it, so it is kept as {aside.name}."
            )
        for name in sorted(documents, key=lambda name: name == MANIFEST):
            sync(self.drafts / name)
            (self.drafts / name).replace(self.staging / name)
        # Or else a power cut could leave a manifest beside shards that never reached the disk.
        for path in (*(self.staging / file.path for file in staged), *self.staging.rglob("*/"), self.staging):
            sync(path)
        try:
            if self.folder.exists():
                self.folder.rename(self._old)
            self.staging.rename(self.folder)
            sync(self.folder.parent)
        finally:
            self._end_swap()
        return notes

    def settle(
        self, files: Collection[FileRecord], documents: Mapping[str, str], jobs: Collection[Job] | None
    ) -> None:
        """Remember that these files are whole and ours, and drop all work but the receipts of `jobs`."""
        stamps = {file.path: _stamp(self.folder, file) for file in files}
        stamps |= {name: [sha256] for name, sha256 in documents.items()}
        if stamps != self._stamps:
            self._stamp_file.write_text(json.dumps(stamps))  # If it is cut short, the files are hashed.
        if jobs is not None:
            shutil.rmtree(self.staging, ignore_errors=True)
            wanted = {job.key for job in jobs}
            for path in self._receipts.iterdir():
                if path.name not in wanted:
                    path.unlink()

    def _users_in_the_way(
        self, kept: Collection[FileRecord], staged: Collection[FileRecord], documents: Mapping[str, str]
    ) -> list[str]:
        """The files that the next dataset would replace or drop, and that no build or pull made."""
        earlier = None
        with suppress(HayrickError):
            earlier = Dataset.open(self.folder)
        names = _names(self.folder)
        shards = set(filter(is_shard, names)) - {file.path for file in kept}
        for file in [*(earlier.manifest.files if earlier else []), *staged]:
            if file.path in shards and self._holds(self.folder, file):
                shards.remove(file.path)
        shards = {name for name in shards if not self._is_stamped(name)}
        edited = [
            name for name in documents if name in names and not self._wrote(name, documents[name], earlier)
        ]
        for name in self._as_old_as_the_rows(edited, earlier):
            edited.remove(name)
            # Times are weak evidence, so the text is not destroyed.
            write_whole(self._work / "earlier" / name, (self.folder / name).read_bytes())
        return sorted([*shards, *edited])

    def _as_old_as_the_rows(self, names: list[str], earlier: Dataset | None) -> list[str]:
        """Another release's small files that were not written after its rows. It left no hashes of them."""
        if not earlier or earlier.provenance or earlier.manifest.hayrick == VERSION:
            return []
        rows = [self.folder / name for name in (MANIFEST, *(file.path for file in earlier.manifest.files))]
        built = max(path.stat().st_mtime for path in rows if path.is_file()) + _COPYING_SECONDS
        unstamped = [name for name in names if name not in self._stamps and (self.folder / name).is_file()]
        return [name for name in unstamped if (self.folder / name).stat().st_mtime <= built]

    def _is_stamped(self, name: str) -> bool:
        """Whether a file has the hash that the last build noted for it."""
        path = self.folder / name
        stamp = self._stamps.get(name)
        return isinstance(stamp, list) and path.is_file() and stamp[:1] == [hash_file(path)]

    def _wrote(self, name: str, new_hash: str, earlier: Dataset | None) -> bool:
        """Whether a small file in the folder is as a build or a pull left it."""
        path = self.folder / name
        if name == MANIFEST:
            return earlier is not None
        if not path.is_file():
            return False
        found = hash_file(path)
        pulled = earlier.provenance.documents if earlier and earlier.provenance else {}
        companions = {each.path: each.sha256 for each in earlier.manifest.companions} if earlier else {}
        if found in (new_hash, pulled.get(name), companions.get(name)) or self._is_stamped(name):
            return True
        with suppress(HayrickError):  # The work folder may be gone; the manifest still tells what it said.
            return earlier is not None and found == hash_text(
                render_documents(earlier.manifest).get(name, "")
            )
        return False

    def _check_place(self) -> None:
        """Refuse to take the place of anything that a build did not make."""
        for path in (self.folder, *self.folder.parents):
            if os.path.lexists(path) and not path.is_dir():
                raise HayrickError(f"{path} is in the way: it is not a folder. {_CURE}")
        for path in (self.folder, *(self.folder / name for name in FOLDERS.values())):
            if path.is_symlink():
                raise HayrickError(f"{path} is a link, which a build would replace. {_CURE}")

    def _check_owner(self) -> None:
        """Needs the lock: amid another build's swap, the folder may seem to hold anything."""
        names = _names(self.folder)
        if MANIFEST not in names and not any(map(is_shard, names)):
            for name in sorted(names & {CARD, RECIPE}):
                raise HayrickError(f"{self.folder / name} is no dataset's, and would be overwritten. {_CURE}")

    def _holds(self, folder: Path, file: FileRecord) -> bool:
        try:
            # Any write changes a file's ctime, so an unchanged stamp spares hashing gigabytes.
            if folder == self.folder and self._stamps.get(file.path) == _stamp(folder, file):
                return True
            return holds(folder, file, afresh=True)
        except OSError:
            return False

    def _end_swap(self) -> None:
        """Put the earlier dataset back if none took its place, and drop it otherwise."""
        if self._old.exists() and not self.folder.exists():
            self._old.rename(self.folder)
        elif self._old.exists():
            # Removed with the scratch, so that a half-removed dataset is never put back.
            self._old.rename(self.scratch / uuid.uuid4().hex)


def _free_name(path: Path) -> Path:
    """With a suffix that no reader of shards or cards takes."""
    candidates = (path.with_name(f"{path.name}.kept-{number}") for number in count(1))
    return next(candidate for candidate in candidates if not os.path.lexists(candidate))


def _stamp(folder: Path, file: FileRecord) -> list[object]:
    status = (folder / file.path).stat()
    return [file.sha256, status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _names(folder: Path) -> set[str]:
    """Files and links, wherever the links point."""
    paths = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return {path.relative_to(folder).as_posix() for path in paths}


def _link(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_symlink():
        target.symlink_to(source.readlink())
        return
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
