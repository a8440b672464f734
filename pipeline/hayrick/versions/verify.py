"""Checking a whole dataset: its files, its hashes, every row's answer, and its token counts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from hayrick.cards.agreement import document_faults
from hayrick.dataset.baselines import Baselines
from hayrick.dataset.folder import Dataset
from hayrick.dataset.manifest import ConfigRecord, InputRecord
from hayrick.dataset.parting import parting_notes
from hayrick.errors import AuditError, HayrickError, IntegrityError, RecipeError
from hayrick.files import files_under, hash_file
from hayrick.phrases import first_few, some_of
from hayrick.text.tokenizer import TokenizerSource, find_tokenizer, local_tokenizer
from hayrick.variants import all_variants
from hayrick.variants.registry import IMPORTED
from hayrick.version import VERSION
from hayrick.versions.agreement import altered_recipe_file, companion_faults, disagreements, unlisted_shards
from hayrick.versions.earlier import is_earlier
from hayrick.versions.leaks import find_leaks
from hayrick.versions.row_checks import LONGEST_SAMPLED, Checks, Recount, Result, check_shard, jobs_of
from hayrick.workers import Mapper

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
    # Today's variants may not know all that an earlier release's recipe says.
    unreadable = solve and manifest.hayrick != VERSION and _has_variants(dataset) and not can_solve(dataset)
    records = [record for record in manifest.inputs if record.role == "tokenizer" and recount != "none"]
    tokenizers = tuple(_find(record, inputs, verdict) for record in records)
    checks = Checks(solve and not unreadable, is_earlier(manifest), recount, tokenizers)
    names = dataset.select_in_all_splits(only)

    faults = list(disagreements(dataset)) if checks.solve else []
    faults += altered_recipe_file(dataset) if unreadable else ()
    faults += unlisted_shards(dataset)
    errors = list(_row_errors(dataset, names, checks, verdict, mapper, progress))
    has_its_hashes = not faults and all(isinstance(error, AuditError) for error in errors)
    faults += map(str, errors)
    rows_are_sound = not faults
    if rows_are_sound:
        faults += _leaks(dataset, names, mapper, verdict)
    kind_of_error = WrongRowsError if faults and has_its_hashes else AlteredError
    if rows_are_sound:
        faults += companion_faults(dataset, names)
    if documents:
        faults += document_faults(dataset.folder, manifest)
    if faults:
        lines = [f"{dataset.folder} does not verify.", *first_few(faults, _FAULTS_SHOWN)]
        raise kind_of_error("\n".join(lines), faults)

    _add_totals(verdict, dataset, names, checks)
    if unreadable:
        verdict.unread = verdict.rows
    return verdict


def _row_errors(
    dataset: Dataset,
    names: Sequence[str],
    checks: Checks,
    verdict: Verdict,
    mapper: Mapper,
    progress: Callable[[int, int], None],
) -> Iterator[HayrickError]:
    """Check the shards of these configs, and enter in the verdict what their rows showed."""
    jobs = [job for name in names for job in jobs_of(dataset, name, checks)]
    done = 0
    total = sum(job.file.bytes for job in jobs)
    results = zip(jobs, mapper(check_shard, jobs), strict=True)
    for (name, kind), shards in groupby(results, key=lambda pair: (pair[0].claims.config, pair[0].file.kind)):
        whole = Result()
        for job, result in shards:
            whole.extend(result)
            progress(done := done + job.file.bytes, total)
        verdict.recounted += whole.recounted
        verdict.unread += whole.unread
        if whole.errors:
            yield from whole.errors
        elif what := whole.seen.difference(dataset.manifest.all_configs[name]):
            yield IntegrityError(f"The {kind} rows of {name} do not have the manifest's {what}.")
        elif whole.stats.rows and not whole.unread:
            verdict.baselines[name] = whole.stats.baselines()


def _add_totals(verdict: Verdict, dataset: Dataset, names: Sequence[str], checks: Checks) -> None:
    configs = {name: dataset.manifest.all_configs[name] for name in names}
    verdict.configs = len(configs)
    for config in configs.values():
        verdict.rows += config.rows
        if _is_checked_only(dataset, config, checks.solve):
            verdict.checked_only += config.rows
    unsampled = [name for name, config in configs.items() if config.length > LONGEST_SAMPLED]
    if checks.recount == "sample" and unsampled:
        verdict.skipped.append(f"the recount of {', '.join(unsampled)}, which is slow: say --recount all")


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
