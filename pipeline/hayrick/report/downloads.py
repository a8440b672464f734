"""What a reader can take from the page: figures, tables and the citation."""

import gzip
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hayrick.cards.citation import bibtex
from hayrick.dataset.checking import check_cited_settings
from hayrick.dataset.folder import Dataset
from hayrick.errors import HayrickError

MOST_PACKED_BYTES = 2_000_000
_LARGEST_TRIED = 30_000_000


@dataclass(frozen=True)
class Citation:
    address: str
    """As in `ORG/NAME@VERSION+DIGEST`; without `ORG/` where the dataset names no repository."""
    bibtex: str | None
    """None where these rows should not be cited."""
    caveat: str | None


def citation_of(dataset: Dataset) -> Citation:
    """What `hayrick cite` prints, or why it would print nothing."""
    manifest = dataset.manifest
    source = dataset.provenance
    repo = source.repo if source else manifest.about.repo
    address = manifest.address(repo or manifest.name)
    if manifest.partial:
        caveat = f"This copy was built with --only, so its digest is not that of {manifest.label}."
        return Citation(address, None, f"{caveat} Build the whole recipe, and cite that.")
    try:
        check_cited_settings(dataset.folder, manifest)
    except HayrickError as error:
        return Citation(address, None, str(error))
    entries = bibtex(manifest, repo=repo, commit=source.commit if source else None)
    if not manifest.frozen:
        return Citation(address, entries, "This version is not frozen, so its rows may still change.")
    return Citation(address, entries, None)


def packed_files(folder: Path, texts: Mapping[str, str]) -> dict[str, str]:
    """By name, in gzip and base64: the texts, and the folder's other files while there is room."""
    packed = {
        name: _pack(f"{text.rstrip()}\n".encode(errors="backslashreplace")) for name, text in texts.items()
    }
    room = MOST_PACKED_BYTES
    for path in sorted(folder.iterdir(), key=lambda path: (path.stat().st_size, path.name)):
        if path.stat().st_size > _LARGEST_TRIED:
            break
        content = _pack(path.read_bytes())
        if len(content) <= room:
            packed[path.name] = content
            room -= len(content)
    return packed


def _pack(content: bytes) -> str:
    return b64encode(gzip.compress(content, compresslevel=4, mtime=0)).decode()
