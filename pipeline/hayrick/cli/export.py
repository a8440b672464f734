"""The command that writes tasks for other harnesses."""

from pathlib import Path

import click

from hayrick.cli.common import download, only_option
from hayrick.phrases import counted


@click.command()
@click.argument("dataset")
@click.option(
    "--to", "harness", type=click.Choice(["lm-eval", "inspect"]), required=True, help="The harness."
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="tasks",
    show_default=True,
    help="Where the tasks go.",
)
@only_option
@click.option("--scorer", metavar="NAME", help="Score by this rule. [default: each row's own]")
def export(dataset: str, harness: str, out: Path, only: tuple[str, ...], scorer: str | None) -> None:
    """Write tasks for lm-eval or Inspect, pinned to DATASET, and print how to run them."""
    from hayrick.harnesses import export_tasks

    opened = download(dataset, only)
    written = export_tasks(opened, harness, out, only, scorer)
    click.echo(f"Wrote {counted(len(written.files), 'file')} for {opened.manifest.label} to {out}.", err=True)
    click.echo("# Set MODEL to the name that your server knows, and BASE_URL to its address, ending in /v1.")
    for usage in written.usages:
        click.echo(f"\n# {usage.title}:\n{usage.run}\n{usage.score}")


COMMANDS = (export,)
