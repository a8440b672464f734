"""What a branch lacks of a version, and the next commit towards it."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import Self

from huggingface_hub import RepoFile

from hayrick.dataset.manifest import CARD, MANIFEST, is_shard
from hayrick.errors import HayrickError

Tree = Mapping[str, RepoFile]

PENDING = "manifest.pending.json"
"""The manifest of a version whose upload has begun on this branch and not ended."""
STALE = "stale.pending.txt"
"""The files of an earlier version that an unfinished upload has still to delete, one on each line."""

# The Hub takes a small file that is not Parquet inside the commit's own request, which the client builds in
# memory and which must end within 60 s. Other files are streamed beforehand, and cost the commit one line.
_LARGEST_INLINE = 10 * 2**20
INLINE_BYTES = 48 * 2**20
FILES_PER_COMMIT = 100  # Added and deleted together; the Hub advises no more.

# Its one config has no file, so `load_dataset` fails where it would otherwise read the shards that it finds.
_NOTICE = """---
configs:
- config_name: unfinished
  data_files:
  - split: test
    path: upload-unfinished.parquet
---
An upload to this branch is unfinished. Load a tagged version.
"""


@dataclass(frozen=True)
class Upload:
    path: str
    source: Path | bytes
    size: int
    sha256: str

    @classmethod
    def of_text(cls, path: str, text: str) -> Self:
        content = text.encode()
        return cls(path, content, len(content), hashlib.sha256(content).hexdigest())

    @property
    def inline_bytes(self) -> int:
        return 0 if self.path.endswith(".parquet") or self.size > _LARGEST_INLINE else self.size

    def is_in(self, tree: Tree) -> bool:
        entry = tree.get(self.path)
        if entry is None or entry.size != self.size:
            return False
        return entry.lfs.sha256 == self.sha256 if entry.lfs else entry.blob_id in self._blob_ids

    @cached_property
    def _blob_ids(self) -> tuple[str, str]:
        """What git calls it, in a SHA-1 repo and in a SHA-256 one."""
        header = b"blob %d\0" % self.size
        plain = hashlib.sha256()
        old = hashlib.sha1(header, usedforsecurity=False)
        new = hashlib.sha256(header)
        with BytesIO(self.source) if isinstance(self.source, bytes) else self.source.open("rb") as file:
            while chunk := file.read(2**20):
                for digest in (plain, old, new):
                    digest.update(chunk)
        if plain.hexdigest() != self.sha256:
            raise HayrickError(f"{self.path} changed on disk during the upload. Build it, and publish again.")
        return old.hexdigest(), new.hexdigest()


@dataclass(frozen=True)
class Commit:
    uploads: Sequence[Upload]
    deletions: Sequence[str]

    def __bool__(self) -> bool:
        return bool(self.uploads or self.deletions)

    @property
    def files(self) -> int:
        return len(self.uploads) + len(self.deletions)

    @property
    def inline_bytes(self) -> int:
        return sum(upload.inline_bytes for upload in self.uploads)

    @property
    def can_shrink(self) -> bool:
        """Only shards can wait for a later commit, and each commit takes at least one."""
        return sum(map(is_shard, [*(upload.path for upload in self.uploads), *self.deletions])) > 1

    @property
    def size(self) -> int:
        return sum(upload.size for upload in self.uploads)


def whole_change(uploads: Sequence[Upload], tree: Tree, ours: Collection[str]) -> Commit:
    """`ours` are the paths that earlier versions put there; no others are deleted."""
    stale = ({*ours, PENDING, STALE} & tree.keys()) - {upload.path for upload in uploads}
    return Commit([upload for upload in uploads if not upload.is_in(tree)], sorted(stale))


@dataclass(frozen=True)
class Room:
    """How much one commit may hold."""

    files: int
    inline_bytes: int

    @classmethod
    def usual(cls) -> Self:
        return cls(FILES_PER_COMMIT, INLINE_BYTES)

    @classmethod
    def half_of(cls, commit: Commit) -> Self:
        return cls(commit.files // 2, commit.inline_bytes // 2)


def next_commit(whole: Commit, documents: Mapping[str, str], tree: Tree, room: Room) -> Commit:
    """All of it if that fits. Else some shards, and in place of the documents signs that more will come."""
    if not whole.can_shrink or (whole.files <= room.files and whole.inline_bytes <= room.inline_bytes):
        return whole
    signs = [Upload.of_text(PENDING, documents[MANIFEST]), Upload.of_text(CARD, _NOTICE)]
    uploads = [sign for sign in signs if not sign.is_in(tree)]
    # The old manifest goes at once, and with it the stale files that only it tells from the owner's.
    deletions = [MANIFEST] if MANIFEST in tree else []
    deletions += [path for path in whole.deletions if not is_shard(path) and path not in (PENDING, STALE)]
    stale = list(filter(is_shard, whole.deletions))
    free = max(room.files - len(uploads) - len(deletions), 1)
    if len(stale) > free:
        taken = max(free - 1, 1)
        rest = Upload.of_text(STALE, "\n".join(stale[taken:]))
        return Commit([*uploads, rest], [*deletions, *stale[:taken]])
    shards = [upload for upload in whole.uploads if is_shard(upload.path)]
    return Commit([*uploads, *_fitting(shards[: free - len(stale)], room.inline_bytes)], [*deletions, *stale])


def _fitting(shards: Sequence[Upload], most_inline: int) -> Sequence[Upload]:
    """The first shards that fit into one request, and at least one."""
    totals = accumulate(shard.inline_bytes for shard in shards)
    count = sum(total <= most_inline for total in totals)
    return shards[: max(count, 1)]
