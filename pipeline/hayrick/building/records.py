"""A build's manifest, gathered from the receipts of its shards."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import date
from itertools import islice
from typing import Any

from hayrick.building.shards import Shards
from hayrick.dataset.excerpt import excerpt
from hayrick.dataset.formats import config_digest, dataset_digest
from hayrick.dataset.manifest import ConfigRecord, Example, FileRecord, Manifest, Work
from hayrick.dataset.shards import read_rows
from hayrick.engine.depths import middle_row
from hayrick.engine.stats import RowStats
from hayrick.recipe.splits import TEST, split_of
from hayrick.text.screening import RACIAL_TERM, SEXUAL_VIOLENCE, screen
from hayrick.variants.lineage import with_ancestors
from hayrick.version import VERSION
from hayrick.versions.locked import Locked

_EXAMPLE_MARGIN = 120
_LONGEST_EXAMPLE = 6000
_EXAMPLE_TRIES = 5


def manifest_of(shards: Shards, locked: Locked, freeze: bool) -> Manifest:
    """The manifest of the shards that were made."""
    recipe = shards.inputs.recipe
    records = {name: _config_record(name, shards) for name in shards.plan}
    tests = {name: record for name, record in records.items() if split_of(name) == TEST}
    examples = _examples(tests, shards)
    first, *_ = sorted(tests.values(), key=lambda config: not config.length)
    origins = with_ancestors(task.variant.origin for task in recipe.tasks.values())
    today = date.today().isoformat() if freeze else None
    return Manifest(
        name=recipe.name,
        version=recipe.version,
        digest=dataset_digest({name: record.digest for name, record in records.items()}),
        frozen=freeze or locked.frozen is not None,
        hayrick=locked.frozen.hayrick if locked.frozen else VERSION,
        date=locked.frozen.date if locked.frozen else today,
        history=locked.history,
        partial=len(records) < len(recipe.all_configs()),
        inputs=shards.inputs.records(),
        configs=tests,
        splits={name: record for name, record in records.items() if name not in tests},
        example=examples[first.task],
        examples=examples,
        recipe=shards.inputs.portable_recipe(),
        format=recipe.row_format,
        works=[Work.model_validate(asdict(origin)) for origin in origins],
        checked_only={name: how for name, task in recipe.tasks.items() if (how := task.variant.checked_only)},
    )


def _config_record(name: str, shards: Shards) -> ConfigRecord:
    jobs = shards.plan[name]
    files: list[FileRecord] = []
    numbers = []
    stats = RowStats()
    spec = jobs[0].spec
    for job in jobs:
        receipt = shards.output.receipt(job)
        files += receipt.files
        numbers += [job.number] if receipt.files else []
        stats.merge(receipt.stats)
    if not stats.rows:
        raise spec.no_rows(stats.left_out)
    return ConfigRecord(
        task=spec.config.task.name,
        variant=spec.config.task.variant.name,
        length=spec.config.length,
        rows=stats.rows,
        left_out=dict(sorted(stats.left_out.items())),
        tokens=stats.token_ranges(),
        baselines=stats.baselines(),
        digest=config_digest(shards.row_hashes(name)),
        shards=numbers,
        shortest=spec.config.mixed.min if spec.config.mixed else None,
        parted=list(jobs[0].drawing.parted) if jobs[0].drawing else None,
        files=sorted(files, key=lambda file: file.kind != "parquet"),
    )


def _examples(configs: Mapping[str, ConfigRecord], shards: Shards) -> dict[str, Example]:
    """Each task's example for the card: a row of its first config with a haystack."""
    examples: dict[str, Example] = {}
    for task in dict.fromkeys(config.task for config in configs.values()):
        own = [name for name, config in configs.items() if config.task == task]
        name = next((name for name in own if configs[name].length), own[0])
        file = configs[name].files[0]
        position = middle_row(shards.inputs.recipe.tasks[task].depths, file.rows, configs[name].length)
        examples[task] = example_among(islice(read_rows(shards.path_of(file, name)), position, None))
    return examples


def example_among(rows: Iterable[Mapping[str, Any]]) -> Example:
    """The first of these rows that would put no slur on a card, or else the first of all."""
    tried = []
    for row in islice(rows, _EXAMPLE_TRIES):
        example = _shortened(row)
        [paragraphs] = screen([example.input])
        if not any(reason in (RACIAL_TERM, SEXUAL_VIOLENCE) for _, reason in paragraphs):
            return example
        tried.append(example)
    return tried[0]


def _shortened(row: Mapping[str, Any]) -> Example:
    pieces = excerpt(row, _EXAMPLE_MARGIN)
    text = "".join(f"⟦{text}⟧" if kind in ("asked", "needle") else text for kind, text in pieces)
    if len(text) > _LONGEST_EXAMPLE:
        text = f"{text[: _LONGEST_EXAMPLE // 2]} […] {text[-_LONGEST_EXAMPLE // 2 :]}"
    return Example(id=row["id"], input=text, answer=row["answer"])
