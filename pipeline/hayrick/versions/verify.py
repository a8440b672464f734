"""Checking a whole dataset: its files, its hashes, every row's answer, and its token counts."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from hayrick.cards.agreement import document_faults
from hayrick.dataset.baselines import Baselines
from hayrick.dataset.checking import Claims, Seen, check_file, checked_rows, row_index, well_formed
from hayrick.dataset.folder import Dataset
from hayrick.dataset.manifest import ConfigRecord, FileRecord, InputRecord
from hayrick.dataset.parting import parting_notes
from hayrick.engine.audit import audit, can_read
from hayrick.engine.spec import haystack_kind
from hayrick.engine.stats import RowStats
from hayrick.engine.tolerances import DEPTH_POINTS, Gauges, depth_faults
from hayrick.errors import AuditError, HayrickError, IntegrityError, RecipeError
from hayrick.files import files_under, hash_file
from hayrick.phrases import first_few, some_of
from hayrick.recipe import Task
from hayrick.text.tokenizer import Tokenizer, TokenizerSource, find_tokenizer, load_tokenizer, local_tokenizer
from hayrick.variants import all_variants
from hayrick.variants.given import Given
from hayrick.variants.registry import IMPORTED
from hayrick.version import VERSION
from hayrick.versions.agreement import altered_recipe_file, companion_faults, disagreements, unlisted_shards
from hayrick.versions.earlier import is_earlier
from hayrick.versions.leaks import find_leaks
from hayrick.workers import Mapper

Recount = Literal["none", "sample", "all"]

_SAMPLE_ROWS = 5
_SAMPLE_TOKENS = 2**17
_LONGEST_SAMPLED = 2**20
_PIECE_CHARACTERS = 2**20
_LONE_SPACE = re.compile(r"(?<=\S)\s(?=\S)")
_FAULTS_SHOWN = 20


class UnsoundError(HayrickError):
    """A dataset that does not verify, with every fault that was found."""

    def __init__(self, message: str, faults: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.faults = list(faults)


class AlteredError(UnsoundError, IntegrityError):
    """Files or rows that are not the manifest's."""


class WrongRowsError(UnsoundError, AuditError):
    """Rows that have their hashes, and whose text does not bear them out."""


@dataclass
class Verdict:
    configs: int = 0
    rows: int = 0
    recounted: int = 0
    checked_only: int = 0
    """How many of the rows are of tasks that no rule can solve."""
    unread: int = 0
    """How many rows of an earlier release no solver could read, so that only their hashes were checked."""
    skipped: list[str] = field(default_factory=list)
    """What could not be checked, and why."""
    baselines: dict[str, Baselines] = field(default_factory=dict)
    parted: list[str] = field(default_factory=list)
    """What the further splits were found not to share with the test split, and what they may."""


@dataclass(frozen=True)
class _Job:
    folder: Path
    claims: Claims
    file: FileRecord
    task: Task | None
    """None where the rows are hashed and not solved."""
    seed: int
    is_earlier: bool
    """Whether an earlier release made the rows, which later rules and wording must not fail."""
    recount_every: int
    recount_whole: bool
    tokenizers: tuple[TokenizerSource | None, ...]


@dataclass
class _Result:
    seen: Seen = field(default_factory=Seen)
    stats: RowStats = field(default_factory=RowStats)
    recounted: int = 0
    unread: int = 0
    audit_faults: int = 0
    faults: list[str] = field(default_factory=list)


def verify_dataset(
    dataset: Dataset,
    *,
    only: Sequence[str] = (),
    recount: Recount = "sample",
    inputs: Path | None = None,
    solve: bool = True,
    documents: bool = True,
    mapper: Mapper = map,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Verdict:
    """Check a dataset, and raise an error that lists its faults.

    Without `solve`, no variant is needed. Without `documents`, the card and its kin are left unread.
    """
    manifest = dataset.manifest
    verdict = Verdict()
    earlier = is_earlier(manifest)
    # Today's variants may not know all that an earlier release's recipe says.
    unreadable = solve and manifest.hayrick != VERSION and _has_variants(dataset) and not can_solve(dataset)
    solve = solve and not unreadable
    records = [record for record in manifest.inputs if record.role == "tokenizer" and recount != "none"]
    tokenizers = tuple(_find(record, inputs, verdict) for record in records)
    names = dataset.select_in_all_splits(only)
    jobs = [job for name in names for job in _jobs(dataset, name, solve, earlier, recount, tokenizers)]
    unsampled = [name for name in names if manifest.all_configs[name].length > _LONGEST_SAMPLED]
    if recount == "sample" and unsampled:
        verdict.skipped.append(f"the recount of {', '.join(unsampled)}, which is slow: say --recount all")
    faults = list(disagreements(dataset)) if solve else []
    faults += altered_recipe_file(dataset) if unreadable else ()
    faults += unlisted_shards(dataset)
    audit_faults = 0
    done = 0
    total = sum(job.file.bytes for job in jobs)
    results = zip(jobs, mapper(_check_shard, jobs), strict=True)
    for (name, kind), shards in groupby(results, key=lambda pair: (pair[0].claims.config, pair[0].file.kind)):
        whole = _Result()
        known = len(faults)
        for job, result in shards:
            whole.seen.extend(result.seen)
            whole.stats.merge(result.stats)
            faults += result.faults
            audit_faults += result.audit_faults
            verdict.recounted += result.recounted
            verdict.unread += result.unread
            progress(done := done + job.file.bytes, total)
        if len(faults) == known and (what := whole.seen.difference(manifest.all_configs[name])):
            faults.append(f"The {kind} rows of {name} do not have the manifest's {what}.")
        if len(faults) == known and whole.stats.rows:
            verdict.baselines[name] = whole.stats.baselines()
    rows_are_sound = not faults
    if rows_are_sound:
        faults += _leaks(dataset, names, mapper, verdict)
        audit_faults = len(faults)
    kind_of_error = WrongRowsError if faults and audit_faults == len(faults) else AlteredError
    if rows_are_sound:
        faults += companion_faults(dataset, names)
    if documents:
        faults += document_faults(dataset.folder, manifest)
    if faults:
        lines = [f"{dataset.folder} does not verify.", *first_few(faults, _FAULTS_SHOWN)]
        raise kind_of_error("\n".join(lines), faults)
    configs = [manifest.all_configs[name] for name in names]
    verdict.checked_only = sum(config.rows for config in configs if _is_checked_only(dataset, config, solve))
    verdict.configs = len(names)
    verdict.rows = sum(config.rows for config in configs)
    verdict.unread = verdict.rows if unreadable else verdict.unread
    return verdict


def _leaks(dataset: Dataset, names: Sequence[str], mapper: Mapper, verdict: Verdict) -> list[str]:
    """Compare those of the configs that are of further splits with the test split."""
    manifest = dataset.manifest
    further = [name for name in names if name in manifest.splits]
    if not further:
        return []
    if absent := [name for name in dataset.absent if name in manifest.configs]:
        verdict.skipped.append(f"the search for text shared with {some_of(absent, 3)}: not downloaded")
    else:
        verdict.parted = parting_notes(manifest, further)
    return find_leaks(dataset, further, mapper)


def can_solve(dataset: Dataset) -> bool:
    """Whether this Hayrick has the variants that the dataset was made with, and knows their keys."""
    try:
        return bool(dataset.recipe)
    except RecipeError:
        return False


def _has_variants(dataset: Dataset) -> bool:
    return {config.variant for config in dataset.manifest.configs.values()} <= {*all_variants(), *IMPORTED}


def _is_checked_only(dataset: Dataset, config: ConfigRecord, solve: bool) -> bool:
    """The variant is asked too, as a manifest need not say."""
    if config.task in dataset.manifest.checked_only:
        return True
    return solve and bool(dataset.recipe.tasks[config.task].variant.checked_only)


def _find(record: InputRecord, inputs: Path | None, verdict: Verdict) -> TokenizerSource | None:
    for path in _files_in(inputs):
        likely = path.suffix.lower() == ".json" or f"{path.name}.json" == record.name or path == inputs
        if likely and hash_file(path) == record.sha256:
            return local_tokenizer(path)
    if record.local:
        cure = f"nothing in {inputs} has its hash" if inputs else "give its folder with --inputs"
        verdict.skipped.append(f"the recount under {record.name}, a local file: {cure}")
        return None
    try:
        source = find_tokenizer(record.name, None)
    except HayrickError as error:
        verdict.skipped.append(f"the recount under {record.name}. {str(error).splitlines()[0]}")
        return None
    if source.sha256 != record.sha256:
        raise IntegrityError(f"The tokenizer {record.name} does not have the hash that the manifest records.")
    return source


def _files_in(inputs: Path | None) -> list[Path]:
    if inputs is None:
        return []
    return [inputs] if inputs.is_file() else files_under(inputs)


def _jobs(
    dataset: Dataset,
    name: str,
    solve: bool,
    earlier: bool,
    recount: Recount,
    tokenizers: tuple[TokenizerSource | None, ...],
) -> Iterator[_Job]:
    manifest = dataset.manifest
    record = manifest.all_configs[name]
    for kind in record.kinds:
        # Rows with the same hashes are the same rows, so one format is enough to solve and count.
        task = dataset.recipe.tasks[record.task] if solve and kind == record.kinds[0] else None
        for file in record.files_of(kind):
            yield _Job(
                folder=dataset.folder,
                claims=Claims.of(manifest, name),
                file=file,
                task=task,
                seed=dataset.recipe.seed if task else 0,
                is_earlier=earlier,
                recount_every=_recount_step(record, file, recount) if task and any(tokenizers) else 0,
                recount_whole=recount == "all",
                tokenizers=tokenizers,
            )


def _recount_step(record: ConfigRecord, file: FileRecord, recount: Recount) -> int:
    """One row in so many of the file is counted again; none if this is 0."""
    if recount == "all":
        return 1
    if file != record.main_files[0] or record.length > _LONGEST_SAMPLED:
        return 0
    sample = max(1, min(_SAMPLE_ROWS, _SAMPLE_TOKENS // max(record.length, 1)))
    return math.ceil(file.rows / sample)


def _check_shard(job: _Job) -> _Result:
    result = _Result()
    try:
        # Not on trust: a disk can change a file's bytes and leave its times.
        with well_formed(check_file(job.folder, job.file, afresh=True)):
            for number, row in enumerate(checked_rows(job.folder, job.file, job.claims, result.seen)):
                if job.task:
                    _solve(row, number, job, job.task, result)
    except AuditError as error:
        result.faults.append(str(error))
        result.audit_faults += 1
    except HayrickError as error:
        result.faults.append(str(error))
    return result


def _solve(row: Any, number: int, job: _Job, task: Task, result: _Result) -> None:
    """Audit the row at this place in its file, and recount it if it is in the sample."""
    first = job.tokenizers[0] if job.tokenizers else None
    count = partial(_count_in_pieces, tokenizer=load_tokenizer(first)) if first else None
    haystack = partial(haystack_kind, task, job.seed, row["length"], row_index(row))
    try:
        audit(row, task, Gauges(haystack, count))
    except AuditError:
        if not job.is_earlier:
            raise
        if not can_read(row, task):
            result.unread += 1
    result.stats.add(row, task)
    if job.recount_every and number % job.recount_every == job.recount_every // 2:
        _recount(row, job, task, count)
        result.recounted += 1


def _recount(row: Any, job: _Job, task: Task, count: Callable[[str], int] | None) -> None:
    further = json.loads(row["details"]).get("tokens", [])[1:]
    for source, stated in zip(job.tokenizers, [row["prompt_tokens"], *further], strict=True):
        counted = _count(row["input"], load_tokenizer(source), stated, job) if source else stated
        if source and counted != stated:
            raise IntegrityError(f"Row {row['id']} has {counted} tokens under {source.name}, not {stated}.")
        is_fitted = row["length"] and not isinstance(task.variant, Given)
        if is_fitted and counted > task.budget(row["length"]):
            raise IntegrityError(f"Row {row['id']} does not fit its length under every tokenizer.")
    if row["length"] and (fault := next(depth_faults(row, count, DEPTH_POINTS), None)):
        raise AuditError(f"Row {row['id']} fails the audit: {fault}.")


def _count(text: str, tokenizer: Tokenizer, stated: int, job: _Job) -> int:
    """Count a row, a long one in a few large pieces: tokenizers 0.x takes 700 bytes for each token."""
    in_pieces = len(text) > _PIECE_CHARACTERS and tokenizer.splits_on_whitespace and not job.recount_whole
    if in_pieces and _count_in_pieces(text, tokenizer) == stated:
        return stated
    return tokenizer.count(text)  # Only a count of the whole may fault a row.


def _count_in_pieces(text: str, tokenizer: Tokenizer) -> int:
    total = 0
    start = 0
    previous = ""
    while start < len(text):
        space = _LONE_SPACE.search(text, start + _PIECE_CHARACTERS)
        piece = text[start : space.start() if space else None]
        total += int(tokenizer.costs([previous], [piece])[0])
        start = start + len(piece)
        previous = piece
    return total
