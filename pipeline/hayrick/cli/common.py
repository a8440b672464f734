"""Options and output that commands share. Results go to stdout, progress to stderr."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hayrick.cli.terminal import raw_stream, visible
from hayrick.progress import bar_on

if TYPE_CHECKING:
    from hayrick.dataset import Dataset

only_option = click.option(
    "--only",
    multiple=True,
    metavar="LIST",
    help="Select lengths or configs, as in 4k,8k or 'vt-*'.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
workers_option = click.option(
    "--workers", type=click.IntRange(1, 1024), help="Processes. [default: one per core]"
)
out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="dist",
    show_default=True,
    help="Where datasets go.",
)
inputs_option = click.option(
    "--inputs",
    type=click.Path(exists=True, path_type=Path),
    help="A local input, or a folder in which they are found by their hashes.",
)


threshold_option = click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    default=0.85,
    show_default=True,
    help="The accuracy that the effective length must keep.",
)


def echo_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, ensure_ascii=False))


def echo_table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> None:
    """The first row is the header. Columns after the text columns are set to the right."""
    rows = [[_one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, row in enumerate(rows):
        cells = [c.ljust(widths[n]) if n < text_columns else c.rjust(widths[n]) for n, c in enumerate(row)]
        click.secho("  ".join(cells).rstrip(), bold=number == 0)


def _one_line(text: str) -> str:
    """A line break in a name would otherwise start what looks like a line of our own."""
    return visible(text.replace("\n", "\\n"))


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal; in a log, a line for each quarter."""
    terminal = raw_stream(sys.stderr)
    if not terminal.isatty():
        quarters = [0]

        def log(done: int, total: int) -> None:
            if total and quarters[0] < 4 * done // total:
                quarters[0] = 4 * done // total
                click.echo(f"{title}: {done / total:.0%}", err=True)

        yield log
        return
    with bar_on(terminal, _one_line(title), in_bulk=True) as advance:
        yield advance


def download(dataset: str, only: Sequence[str], every_format: bool = False) -> "Dataset":
    """Open a dataset, under a progress bar if it must be downloaded or built."""
    from hayrick.hub.names import Named, open_dataset

    verb = "Building" if Named.parse(dataset) else "Downloading"
    with progress_bar(f"{verb} {dataset}") as progress:
        return open_dataset(dataset, only, every_format=every_format, progress=progress)
