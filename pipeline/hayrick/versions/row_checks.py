"""Checking the rows of one shard: their hashes, their answers, and a sample of their token counts."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal

from hayrick.dataset.checking import Claims, Seen, check_file, checked_rows, row_index, well_formed
from hayrick.dataset.folder import Dataset
from hayrick.dataset.formats import token_counts
from hayrick.dataset.manifest import ConfigRecord, FileRecord
from hayrick.engine.audit import audit, can_read
from hayrick.engine.spec import haystack_kind
from hayrick.engine.stats import RowStats
from hayrick.engine.tolerances import DEPTH_POINTS, Gauges, depth_faults
from hayrick.errors import AuditError, HayrickError, IntegrityError
from hayrick.recipe import Task
from hayrick.text.tokenizer import Tokenizer, TokenizerSource, load_tokenizer
from hayrick.variants.given import Given

Recount = Literal["none", "sample", "all"]

LONGEST_SAMPLED = 2**20
_SAMPLE_ROWS = 5
_SAMPLE_TOKENS = 2**17
_PIECE_CHARACTERS = 2**20
_LONE_SPACE = re.compile(r"(?<=\S)\s(?=\S)")


@dataclass(frozen=True)
class Checks:
    """What the rows of a dataset are held to, beside their hashes."""

    solve: bool
    is_earlier: bool
    """Whether an earlier release made the rows, which later rules and wording must not fail."""
    recount: Recount
    tokenizers: tuple[TokenizerSource | None, ...]
    """None for one that is not at hand."""


@dataclass(frozen=True)
class Job:
    folder: Path
    claims: Claims
    file: FileRecord
    checks: Checks
    task: Task | None
    """None where the rows are hashed and not solved."""
    seed: int
    recount_every: int


@dataclass
class Result:
    seen: Seen = field(default_factory=Seen)
    stats: RowStats = field(default_factory=RowStats)
    recounted: int = 0
    unread: int = 0
    errors: list[HayrickError] = field(default_factory=list)

    def extend(self, other: "Result") -> None:
        self.seen.extend(other.seen)
        self.stats.merge(other.stats)
        self.recounted += other.recounted
        self.unread += other.unread
        self.errors += other.errors


def jobs_of(dataset: Dataset, name: str, checks: Checks) -> Iterator[Job]:
    """One for each shard of a config, format by format."""
    record = dataset.manifest.all_configs[name]
    for kind in record.kinds:
        # Rows with the same hashes are the same rows, so one format is enough to solve and count.
        task = dataset.recipe.tasks[record.task] if checks.solve and kind == record.kinds[0] else None
        for file in record.files_of(kind):
            yield Job(
                folder=dataset.folder,
                claims=Claims.of(dataset.manifest, name),
                file=file,
                checks=checks,
                task=task,
                seed=dataset.recipe.seed if task else 0,
                recount_every=_recount_step(record, file, checks.recount) if any(checks.tokenizers) else 0,
            )


def _recount_step(record: ConfigRecord, file: FileRecord, recount: Recount) -> int:
    """One row in so many of the file is counted again; none if this is 0."""
    if recount == "all":
        return 1
    if file != record.main_files[0] or record.length > LONGEST_SAMPLED:
        return 0
    sample = max(1, min(_SAMPLE_ROWS, _SAMPLE_TOKENS // max(record.length, 1)))
    return math.ceil(file.rows / sample)


def check_shard(job: Job) -> Result:
    result = Result()
    try:
        # Not on trust: a disk can change a file's bytes and leave its times.
        with well_formed(check_file(job.folder, job.file, afresh=True)):
            for number, row in enumerate(checked_rows(job.folder, job.file, job.claims, result.seen)):
                if job.task:
                    _solve(row, number, job, job.task, result)
    except AuditError as error:
        result.errors.append(AuditError(str(error)))
    except HayrickError as error:
        result.errors.append(IntegrityError(str(error)))
    return result


def _solve(row: Any, number: int, job: Job, task: Task, result: Result) -> None:
    """Audit the row at this place in its file, and recount it if it is in the sample."""
    first = job.checks.tokenizers[0] if job.checks.tokenizers else None
    count = partial(_count_in_pieces, tokenizer=load_tokenizer(first)) if first else None
    haystack = partial(haystack_kind, task, job.seed, row["length"], row_index(row))
    if _is_read(row, task, Gauges(haystack, count), job.checks.is_earlier):
        result.stats.add(row, task)
    else:
        result.unread += 1
    if job.recount_every and number % job.recount_every == job.recount_every // 2:
        _recount(row, job, task, count)
        result.recounted += 1


def _is_read(row: Any, task: Task, gauges: Gauges, is_earlier: bool) -> bool:
    """Audit a row. False for an earlier release's row whose wording no solver knows any more."""
    try:
        audit(row, task, gauges)
    except AuditError:
        if not is_earlier:
            raise
        return can_read(row, task)
    return True


def _recount(row: Any, job: Job, task: Task, count: Callable[[str], int] | None) -> None:
    further = token_counts(row)[1:]
    for source, stated in zip(job.checks.tokenizers, [row["prompt_tokens"], *further], strict=True):
        counted = _count(row["input"], load_tokenizer(source), stated, job) if source else stated
        if source and counted != stated:
            raise IntegrityError(f"Row {row['id']} has {counted} tokens under {source.name}, not {stated}.")
        is_fitted = row["length"] and not isinstance(task.variant, Given)
        if is_fitted and counted > task.budget(row["length"]):
            raise IntegrityError(f"Row {row['id']} does not fit its length under every tokenizer.")
    if row["length"] and (fault := next(depth_faults(row, count, DEPTH_POINTS), None)):
        raise AuditError(f"Row {row['id']} fails the audit: {fault}.")


def _count(text: str, tokenizer: Tokenizer, stated: int, job: Job) -> int:
    """Count a row, a long one in a few large pieces: tokenizers 0.x takes 700 bytes for each token."""
    is_sample = job.checks.recount != "all"
    in_pieces = is_sample and len(text) > _PIECE_CHARACTERS and tokenizer.splits_on_whitespace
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
