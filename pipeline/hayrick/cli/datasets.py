"""Commands that start from a built dataset."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from hayrick.cli.common import (
    download,
    echo_json,
    echo_table,
    inputs_option,
    json_option,
    only_option,
    progress_bar,
    workers_option,
)
from hayrick.errors import HayrickError, ServerError
from hayrick.phrases import counted, percent, some_of

if TYPE_CHECKING:
    from hayrick.dataset import Dataset
    from hayrick.versions.verify import Verdict


_WHICH_TO_CHOOSE = """\
To rank models, take `standard`; where it no longer tells them apart, `frontier`. To set scores beside a
paper's, take that test's own dataset. A name that ends in _large has the longest rows.
Each is built into dist/ as far as a command needs it, as in: hayrick run standard --only 4k ..."""


@click.command()
@json_option
def datasets(as_json: bool) -> None:
    """List the shipped datasets, and say which to choose."""
    from hayrick.building.plan import size_text
    from hayrick.hub.listing import listed_datasets
    from hayrick.recipe import length_name, shipped_recipes

    listed = listed_datasets()
    if as_json:
        echo_json(list(map(asdict, listed)))
        return
    for each in listed:
        shortest = next(filter(None, each.lengths), 0)  # Length 0 is only a control.
        lengths = " to ".join(dict.fromkeys(map(length_name, [shortest, each.lengths[-1]])))
        click.echo(
            f"{click.style(each.name, bold=True)}@{each.version}: {counted(len(each.tasks), 'task')} "
            f"at {lengths}, {counted(each.rows, 'row')}, {each.tokens / 1e6:,.0f}M tokens, "
            f"about {size_text(each.bytes)} on disk\n  {each.purpose}"
        )
    for name in shipped_recipes("online"):
        click.echo(f"{click.style(name, bold=True)}: not frozen\n  Its build reads inputs from the Hub.")
    click.echo(f"\n{_WHICH_TO_CHOOSE}")


@click.command()
@click.argument("dataset")
@click.option("--digest", metavar="HEX", help="The digest that it must have, or its first 12 or more digits.")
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
    digest: str | None,
    recount: Literal["none", "sample", "all"],
    inputs: Path | None,
    only: tuple[str, ...],
    workers: int | None,
    as_json: bool,
) -> None:
    """Check the hashes and the card of DATASET, solve every row, and recount a sample."""
    from hayrick.hub.address import check_digest, parse_digest
    from hayrick.versions.verify import UnsoundError, verify_dataset
    from hayrick.workers import worker_pool

    wanted = None if digest is None else parse_digest(digest)
    # On the Hub, the digest is part of the address, so that other rows are not even downloaded.
    address = dataset if wanted is None or "+" in dataset else f"{dataset}+{wanted}"
    identity = {"dataset": dataset, "digest": None}
    try:
        opened = download(address, only, every_format=True)
        manifest = opened.manifest
        identity = {"dataset": manifest.label, "digest": manifest.digest}
        if address == dataset:
            check_digest(manifest, wanted, dataset)
        with worker_pool(workers) as mapper, progress_bar(f"Verifying {manifest.name}") as progress:
            verdict = verify_dataset(
                opened, only=only, recount=recount, inputs=inputs, mapper=mapper, progress=progress
            )
    except HayrickError as error:
        # A Hub that is out of reach says nothing of the dataset.
        if as_json and not isinstance(error, ServerError):
            faults = error.faults if isinstance(error, UnsoundError) else [str(error)]
            echo_json({**identity, "sound": False, "faults": faults})
        raise
    if not as_json:
        _show(opened, verdict)
        return
    echo_json(
        {
            **identity,
            "sound": True,
            "faults": [],
            "partial": manifest.partial,
            "absent": opened.absent,
            **asdict(verdict),
            "baselines": {name: scores.model_dump() for name, scores in verdict.baselines.items()},
        }
    )


def _show(opened: "Dataset", verdict: "Verdict") -> None:
    manifest = opened.manifest
    lines = [
        [
            name,
            f"{manifest.all_configs[name].rows:,}",
            percent(scores.chance),
            percent(scores.best[1]),
        ]
        for name, scores in verdict.baselines.items()
    ]
    if lines:
        echo_table([["config", "rows", "chance", "best shortcut"], *lines])
    click.echo(
        f"{manifest.label} is sound: {counted(verdict.rows, 'row')} in {counted(verdict.configs, 'config')} "
        f"{_how_checked(verdict)}, {verdict.recounted:,} recounted, digest {manifest.digest}"
    )
    if manifest.partial:
        click.echo("It is partial: it was built with --only, so that is not the whole version's digest.")
    if absent := opened.absent:
        names = some_of(absent, 5)
        click.echo(f"Not downloaded, as --only left them out: {counted(len(absent), 'config')} ({names}).")
    if verdict.unread:
        click.echo(
            f"Checked hashes only for {counted(verdict.unread, 'row')}: an earlier release made them, "
            "and today's solvers cannot read them."
        )
    for line in filter(None, [*verdict.parted, manifest.other_reader]):
        click.echo(line)
    for reason in verdict.skipped:
        click.echo(f"Skipped {reason}")


def _how_checked(verdict: "Verdict") -> str:
    if verdict.unread:
        return f"checked ({verdict.unread:,} by their hashes only)"
    if not verdict.checked_only:
        return "solved"
    if verdict.checked_only == verdict.rows:
        return "checked (no rule can solve them)"
    solved = verdict.rows - verdict.checked_only
    return f"checked ({solved:,} solved; no rule can solve the other {verdict.checked_only:,})"


COMMANDS = (datasets, verify)
