"""Commands that start from a built dataset."""

from dataclasses import asdict
from pathlib import Path
from typing import Literal

import click

from hayrick.cli.common import (
    download,
    echo_json,
    echo_table,
    inputs_option,
    json_option,
    only_option,
    percent,
    progress_bar,
    workers_option,
)
from hayrick.phrases import counted, some_of


@click.command()
@click.argument("dataset")
@click.option(
    "--recount",
    type=click.Choice(["none", "sample", "all"]),
    default="sample",
    show_default=True,
    help="Which rows are tokenized again.",
)
@inputs_option
@only_option
@workers_option
@json_option
def verify(
    dataset: str,
    recount: Literal["none", "sample", "all"],
    inputs: Path | None,
    only: tuple[str, ...],
    workers: int | None,
    as_json: bool,
) -> None:
    """Check the hashes of DATASET, solve every row, and recount a sample."""
    from hayrick.versions.verify import verify_dataset
    from hayrick.workers import worker_pool

    opened = download(dataset, only, every_format=True)
    manifest = opened.manifest
    with worker_pool(workers) as mapper, progress_bar(f"Verifying {manifest.name}") as progress:
        verdict = verify_dataset(
            opened, only=only, recount=recount, inputs=inputs, mapper=mapper, progress=progress
        )
    if as_json:
        echo_json(
            {
                "dataset": manifest.label,
                "digest": manifest.digest,
                "partial": manifest.partial,
                "absent": opened.absent,
                **asdict(verdict),
                "baselines": {name: scores.model_dump() for name, scores in verdict.baselines.items()},
            }
        )
        return
    lines = [
        [
            name,
            f"{manifest.configs[name].rows:,}",
            percent(scores.most_common_answer),
            percent(scores.last_candidate),
        ]
        for name, scores in verdict.baselines.items()
    ]
    echo_table([["config", "rows", "most common answer", "last candidate"], *lines])
    click.echo(
        f"{manifest.label} is sound: {counted(verdict.rows, 'row')} in {counted(verdict.configs, 'config')} "
        f"solved, {verdict.recounted:,} recounted, digest {manifest.digest}"
    )
    if manifest.partial:
        click.echo("It is partial: it was built with --only, and lacks configs of its recipe.")
    if absent := opened.absent:
        names = some_of(absent, 5)
        click.echo(f"Not downloaded, as --only left them out: {counted(len(absent), 'config')} ({names}).")
    for reason in verdict.skipped:
        click.echo(f"Skipped {reason}")


COMMANDS = (verify,)
