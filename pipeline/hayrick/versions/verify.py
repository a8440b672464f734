"""Checking a whole dataset: its files, its hashes, every row's answer, and its token counts."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa

from hayrick.dataset.folder import Dataset, check_file
from hayrick.dataset.formats import CANARY, FORMATS, config_digest
from hayrick.dataset.manifest import Baselines, ConfigRecord, FileRecord, InputRecord
from hayrick.dataset.shards import read_rows
from hayrick.engine.audit import audit
from hayrick.engine.spec import haystack_kind
from hayrick.engine.stats import RowStats
from hayrick.engine.tolerances import DEPTH_POINTS, Gauges, depth_faults
from hayrick.errors import AuditError, HayrickError, IntegrityError, RecipeError
from hayrick.files import files_under, hash_file
from hayrick.phrases import first_few
from hayrick.recipe import Task
from hayrick.text.tokenizer import Tokenizer, TokenizerSource, find_tokenizer, load_tokenizer, local_tokenizer
from hayrick.versions.agreement import disagreements
from hayrick.workers import Mapper

Recount = Literal["none", "sample", "all"]

_SAMPLE_ROWS = 5
_SAMPLE_TOKENS = 2**17
_LONGEST_SAMPLED = 2**20
_PIECE_CHARACTERS = 2**20
_LONE_SPACE = re.compile(r"(?<=\S)\s(?=\S)")
_FAULTS_SHOWN = 20


@dataclass
class Verdict:
    configs: int = 0
    rows: int = 0
    recounted: int = 0
    skipped: list[str] = field(default_factory=list)
    """What could not be checked, and why."""
    baselines: dict[str, Baselines] = field(default_factory=dict)


@dataclass(frozen=True)
class _Job:
    folder: Path
    label: str
    config: str
    record: ConfigRecord
    row_format: int
    file: FileRecord
    task: Task | None
    """None where the rows are hashed and not solved."""
    seed: int
    engine: int
    recount_every: int
    recount_whole: bool
    tokenizers: tuple[TokenizerSource | None, ...]


@dataclass
class _Result:
    hashes: list[str] = field(default_factory=list)
    indexes: list[int] = field(default_factory=list)
    stats: RowStats = field(default_factory=RowStats)
    recounted: int = 0
    audit_faults: int = 0
    faults: list[str] = field(default_factory=list)


def verify_dataset(
    dataset: Dataset,
    *,
    only: Sequence[str] = (),
    recount: Recount = "sample",
    inputs: Path | None = None,
    solve: bool = True,
    mapper: Mapper = map,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Verdict:
    """Check a dataset, and raise an error that lists its faults. Without `solve`, no variant is needed."""
    manifest = dataset.manifest
    verdict = Verdict()
    records = [record for record in manifest.inputs if record.role == "tokenizer" and recount != "none"]
    tokenizers = tuple(_find(record, inputs, verdict) for record in records)
    names = dataset.select(only)
    jobs = [job for name in names for job in _jobs(dataset, name, solve, recount, tokenizers)]
    unsampled = [name for name in names if manifest.configs[name].length > _LONGEST_SAMPLED]
    if recount == "sample" and unsampled:
        verdict.skipped.append(f"the recount of {', '.join(unsampled)}, which is slow: say --recount all")
    faults = list(disagreements(dataset)) if solve else []
    audit_faults = 0
    done = 0
    total = sum(job.file.bytes for job in jobs)
    results = zip(jobs, mapper(_check_shard, jobs), strict=True)
    for (name, kind), shards in groupby(results, key=lambda pair: (pair[0].config, pair[0].file.kind)):
        whole = _Result()
        known = len(faults)
        for job, result in shards:
            whole.hashes += result.hashes
            whole.indexes += result.indexes
            whole.stats.merge(result.stats)
            faults += result.faults
            audit_faults += result.audit_faults
            verdict.recounted += result.recounted
            progress(done := done + job.file.bytes, total)
        if len(faults) == known and (what := _difference(whole, manifest.configs[name])):
            faults.append(f"The {kind} rows of {name} do not have the manifest's {what}.")
        if len(faults) == known and whole.stats.rows:
            verdict.baselines[name] = whole.stats.baselines()
    if faults:
        kind_of_error = AuditError if audit_faults == len(faults) else IntegrityError
        raise kind_of_error(
            "\n".join([f"{dataset.folder} does not verify.", *first_few(faults, _FAULTS_SHOWN)])
        )
    verdict.configs = len(names)
    verdict.rows = sum(manifest.configs[name].rows for name in names)
    return verdict


def can_solve(dataset: Dataset) -> bool:
    """Whether this Hayrick has the variants and the rules that the dataset was made with."""
    try:
        return bool(dataset.recipe)
    except RecipeError:
        return False


def _difference(found: _Result, record: ConfigRecord) -> str | None:
    if (config_digest(found.hashes), len(found.hashes)) != (record.digest, record.rows):
        return "digest and count"
    if any(a >= b for a, b in pairwise([-1, *found.indexes, record.drafted])):
        return "ids, each once and in order"
    if found.stats.rows and found.stats.tokens != record.tokens:
        return "token counts"
    return None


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
    dataset: Dataset, name: str, solve: bool, recount: Recount, tokenizers: tuple[TokenizerSource | None, ...]
) -> Iterator[_Job]:
    manifest = dataset.manifest
    record = manifest.configs[name]
    for kind in record.kinds:
        # Rows with the same hashes are the same rows, so one format is enough to solve and count.
        task = dataset.recipe.tasks[record.task] if solve and kind == record.kinds[0] else None
        for file in record.files_of(kind):
            yield _Job(
                folder=dataset.folder,
                label=manifest.label,
                config=name,
                record=record,
                row_format=manifest.format,
                file=file,
                task=task,
                seed=dataset.recipe.seed if task else 0,
                engine=dataset.recipe.engine if task else 0,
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
        first = job.tokenizers[0] if job.task and job.tokenizers else None
        count = partial(_count_in_pieces, tokenizer=load_tokenizer(first)) if first else None
        for number, row in enumerate(read_rows(check_file(job.folder, job.file))):
            result.indexes.append(int(row["id"].rpartition("/")[2]))
            _check_columns(row, job, result.indexes[-1])
            result.hashes.append(row["row_hash"])
            if not job.task:
                continue
            audit(
                row,
                job.task,
                Gauges(
                    partial(
                        haystack_kind, job.task, job.seed, job.engine, job.record.length, result.indexes[-1]
                    ),
                    count,
                ),
            )
            result.stats.add(row, job.task.variant)
            if job.recount_every and number % job.recount_every == job.recount_every // 2:
                _recount(row, job, job.task, count)
                result.recounted += 1
        if len(result.hashes) != job.file.rows:
            raise IntegrityError(f"{job.file.path} has {len(result.hashes)} rows, not {job.file.rows}.")
    except AuditError as error:
        result.faults.append(str(error))
        result.audit_faults += 1
    except HayrickError as error:
        result.faults.append(str(error))
    except (KeyError, TypeError, ValueError, AttributeError, IndexError, pa.ArrowException) as error:
        result.faults.append(f"{job.folder / job.file.path} holds a malformed row: {error!r}.")
    return result


def _check_columns(row: Any, job: _Job, index: int) -> None:
    if row.keys() != FORMATS[job.row_format].types.keys():
        raise IntegrityError(f"{job.folder / job.file.path} does not have the columns of a Hayrick dataset.")
    if FORMATS[job.row_format].row_hash(row) != row["row_hash"]:
        raise IntegrityError(f"Row {row['id']} in {job.file.path} does not have its row_hash.")
    expected = {
        "id": f"{job.config}/{index}",
        "length": job.record.length,
        "task": job.record.task,
        "variant": job.record.variant,
        "dataset": job.label,
        "canary": CANARY,
    }
    for column, value in expected.items():
        if row[column] != value:
            raise IntegrityError(
                f"Row {row['id']} in {job.file.path} has the {column} {row[column]!r}, not {value!r}."
            )


def _recount(row: Any, job: _Job, task: Task, count: Callable[[str], int] | None) -> None:
    further = json.loads(row["details"]).get("tokens", [])[1:]
    for source, stated in zip(job.tokenizers, [row["prompt_tokens"], *further], strict=True):
        counted = _count(row["input"], load_tokenizer(source), stated, job) if source else stated
        if source and counted != stated:
            raise IntegrityError(f"Row {row['id']} has {counted} tokens under {source.name}, not {stated}.")
        if row["length"] and counted > task.budget(row["length"]):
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
