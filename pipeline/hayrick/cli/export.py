"""The command that writes a dataset for other tools."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from hayrick.cli.common import download, only_option
from hayrick.cli.layouts import LAYOUT_NAMES
from hayrick.phrases import counted

if TYPE_CHECKING:
    from hayrick.dataset import Dataset


@click.command()
@click.argument("dataset")
@click.option(
    "--to",
    type=click.Choice(["lm-eval", "inspect", *LAYOUT_NAMES]),
    required=True,
    help="A harness, or a layout.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the files go. [default: tasks; for a layout, NAME-LAYOUT]",
)
@only_option
@click.option("--scorer", metavar="NAME", help="For a harness: score by this rule. [default: each row's own]")
def export(dataset: str, to: str, out: Path | None, only: tuple[str, ...], scorer: str | None) -> None:
    """Write tasks for lm-eval or Inspect, or DATASET's rows in another project's layout.

    Tasks are pinned to DATASET, and it prints how to run them. A layout is read and scored by that project's
    own tools, so tasks that those would score wrongly are refused.
    """
    if scorer and to in LAYOUT_NAMES:
        raise click.UsageError(f"--scorer is for a harness. The tools that read {to} have their own rule.")
    opened = download(dataset, only)
    if to in LAYOUT_NAMES:
        _export_layout(opened, to, out or Path(f"{opened.manifest.name}-{to}"), only)
    else:
        _export_tasks(opened, to, out or Path("tasks"), only, scorer)


def _export_layout(opened: "Dataset", layout: str, out: Path, only: tuple[str, ...]) -> None:
    from hayrick.layouts.exporting import export_rows
    from hayrick.layouts.registry import LAYOUTS

    exported = export_rows(opened, LAYOUTS[layout], out, only)
    click.echo(f"{out}: {counted(exported.rows, 'row')} in {counted(len(exported.files), 'file')}")
    for note in exported.notes:
        click.echo(note, err=True)


def _export_tasks(
    opened: "Dataset", harness: str, out: Path, only: tuple[str, ...], scorer: str | None
) -> None:
    from hayrick.harnesses import export_tasks

    written = export_tasks(opened, harness, out, only, scorer)
    click.echo(f"Wrote {counted(len(written.files), 'file')} for {opened.manifest.label} to {out}.", err=True)
    click.echo("# Set MODEL to the name that your server knows, and BASE_URL to its address, ending in /v1.")
    for usage in written.usages:
        click.echo(f"\n# {usage.title}:\n{usage.run}\n{usage.score}")


COMMANDS = (export,)
