"""What the manifest says of a config, gathered from the receipts of its shards."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from hayrick.building.jobs import Job
from hayrick.building.output import Output
from hayrick.dataset.excerpt import excerpt
from hayrick.dataset.formats import config_digest
from hayrick.dataset.manifest import ConfigRecord, Example, FileRecord
from hayrick.dataset.shards import read_rows
from hayrick.engine.stats import RowStats
from hayrick.text.screening import RACIAL_TERM, SEXUAL_VIOLENCE, screen

_EXAMPLE_MARGIN = 120
_LONGEST_EXAMPLE = 6000
_EXAMPLE_TRIES = 5


def row_hashes(jobs: list[Job], output: Output) -> Iterator[str]:
    return (row_hash for job in jobs for row_hash in output.receipt(job).row_hashes)


def config_record(jobs: list[Job], output: Output) -> ConfigRecord:
    files: list[FileRecord] = []
    shards = []
    stats = RowStats()
    spec = jobs[0].spec
    for job in jobs:
        receipt = output.receipt(job)
        files += receipt.files
        shards += [job.number] if receipt.files else []
        stats.merge(receipt.stats)
    if not stats.rows:
        raise spec.no_rows(stats.left_out)
    return ConfigRecord(
        task=spec.config.task.name,
        variant=spec.config.task.variant.name,
        length=spec.config.length,
        rows=stats.rows,
        left_out=dict(sorted(stats.left_out.items())),
        tokens=stats.tokens,
        baselines=stats.baselines(),
        digest=config_digest(row_hashes(jobs, output)),
        shards=shards,
        shortest=spec.config.mixed.min if spec.config.mixed else None,
        parted=list(jobs[0].drawing.parted) if jobs[0].drawing else None,
        files=sorted(files, key=lambda file: file.kind != "parquet"),
    )


def example_row(shard: Path, position: int) -> Example:
    return example_among(islice(read_rows(shard), position, None))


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
