"""Checking, from the rows alone, all that two splits are said not to share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hayrick.dataset.checking import file_rows, well_formed
from hayrick.dataset.folder import Dataset
from hayrick.dataset.formats import Row
from hayrick.dataset.manifest import FileRecord
from hayrick.dataset.parted import Parted
from hayrick.dataset.parting import kept_from
from hayrick.engine.fingerprints import Held, all_fingerprints, fingerprint, standing_in
from hayrick.engine.shares import inner_fragments
from hayrick.engine.tolerances import hay_of
from hayrick.phrases import cut_short
from hayrick.recipe.splits import split_of
from hayrick.workers import Mapper

_LONGEST_QUOTE = 80


@dataclass(frozen=True)
class _Job:
    folder: Path
    file: FileRecord
    kinds: Sequence[Parted]
    held: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """The fingerprints of each split that the file's rows must differ from."""


def find_leaks(dataset: Dataset, names: Sequence[str], mapper: Mapper = map) -> list[str]:
    """A fault for each file of these further configs that holds something of another split at hand."""
    manifest = dataset.manifest
    others = {name: kept_from(manifest, split_of(name)) for name in names}
    held = {split: _fingerprints_of(dataset, split, mapper) for split in set().union(*others.values())}
    jobs = [
        _Job(dataset.folder, file, manifest.splits[name].parted or (), {s: held[s] for s in others[name]})
        for name in names
        for file in manifest.splits[name].main_files
    ]
    return [fault for fault in mapper(_first_leak, jobs) if fault]


def _fingerprints_of(dataset: Dataset, split: str, mapper: Mapper) -> frozenset[str]:
    manifest = dataset.manifest
    with_prose = {record.task for record in manifest.splits.values() if "prose" in (record.parted or ())}
    jobs = [
        _Job(dataset.folder, file, ["prose"] if config.task in with_prose else [])
        for name, config in manifest.all_configs.items()
        if split_of(name) == split and name not in dataset.absent
        for file in config.main_files
    ]
    return frozenset().union(*mapper(_fingerprints_in, jobs))


def _fingerprints_in(job: _Job) -> set[str]:
    found: set[str] = set()
    with well_formed(job.folder / job.file.path):
        for row in file_rows(job.folder, job.file):
            found |= all_fingerprints(row)
            for hay in _prose_of(row, job):
                found |= standing_in(hay) | {fingerprint("prose", text) for text in inner_fragments(hay)}
    return found


def _first_leak(job: _Job) -> str | None:
    splits = {split: Held(fingerprints) for split, fingerprints in job.held.items()}
    with well_formed(job.folder / job.file.path):
        for row in file_rows(job.folder, job.file):
            for split, held in splits.items():
                shared = held.shared_with(row)
                fragments = (text for hay in _prose_of(row, job) for text in sorted(inner_fragments(hay)))
                shared["prose"] = [text for text in fragments if held.has("prose", text)]
                for kind in filter(shared.get, job.kinds):
                    quote = cut_short(shared[kind][0], _LONGEST_QUOTE)
                    return f"Row {row['id']} shares {kind} with the {split} split: {quote!r}."
    return None


def _prose_of(row: Row, job: _Job) -> list[str]:
    return hay_of(row) if "prose" in job.kinds else []
