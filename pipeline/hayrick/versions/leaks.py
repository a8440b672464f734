"""Checking, from the rows alone, all that further splits are said not to share with the test split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from hayrick.dataset.checking import file_rows, well_formed
from hayrick.dataset.folder import Dataset
from hayrick.dataset.formats import Row
from hayrick.dataset.manifest import FileRecord
from hayrick.dataset.parted import Parted
from hayrick.engine.fingerprints import drawn_texts, fingerprint
from hayrick.engine.shares import inner_fragments
from hayrick.phrases import cut_short
from hayrick.workers import Mapper

_LONGEST_QUOTE = 80


@dataclass(frozen=True)
class _Job:
    folder: Path
    file: FileRecord
    kinds: Sequence[Parted]
    tested: frozenset[str] = frozenset()


def find_leaks(dataset: Dataset, names: Sequence[str], mapper: Mapper = map) -> list[str]:
    """A fault for each file of these further configs that holds something of a test row at hand."""
    manifest = dataset.manifest
    with_prose = {record.task for record in manifest.splits.values() if "prose" in (record.parted or ())}
    tests = [
        _Job(dataset.folder, file, ["prose"] if manifest.configs[name].task in with_prose else [])
        for name in dataset.select()
        for file in manifest.configs[name].main_files
    ]
    found: set[str] = set()
    for fingerprints in mapper(_fingerprints_in, tests):
        found |= fingerprints
    tested = frozenset(found)
    jobs = [
        _Job(dataset.folder, file, manifest.splits[name].parted or (), tested)
        for name in names
        for file in manifest.splits[name].main_files
    ]
    return [fault for fault in mapper(_first_leak, jobs) if fault]


def _fingerprints_in(job: _Job) -> set[str]:
    with well_formed(job.folder / job.file.path):
        rows = file_rows(job.folder, job.file)
        return {fingerprint(kind, text) for row in rows for kind, text in _texts(row, "prose" in job.kinds)}


def _first_leak(job: _Job) -> str | None:
    with well_formed(job.folder / job.file.path):
        for row in file_rows(job.folder, job.file):
            for kind, text in _texts(row, "prose" in job.kinds):
                if kind in job.kinds and fingerprint(kind, text) in job.tested:
                    quote = cut_short(text, _LONGEST_QUOTE)
                    return f"Row {row['id']} shares {kind} with the test split: {quote!r}."
    return None


def _texts(row: Row, with_prose: bool) -> Iterator[tuple[Parted, str]]:
    for kind, texts in drawn_texts(row).items():
        yield from ((kind, text) for text in texts)
    if with_prose:
        starts = [row["context_start"], *(needle["end"] for needle in row["needles"])]
        ends = [*(needle["start"] for needle in row["needles"]), row["context_end"]]
        for start, end in zip(starts, ends, strict=True):
            yield from (("prose", text) for text in sorted(inner_fragments(row["input"][start:end])))
