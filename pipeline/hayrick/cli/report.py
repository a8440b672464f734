"""The command that writes a report."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hayrick.cli.common import download, progress_bar
from hayrick.cli.score import scoring_options
from hayrick.errors import HayrickError

if TYPE_CHECKING:
    from hayrick.results.results import Results


@click.command()
@click.argument("dataset")
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The report's folder."
)
@scoring_options
def report(dataset: str, files: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Write an HTML page that compares models, with figures and CSV files.

    Each FILE holds one model's predictions. The first is the baseline.
    """
    if find_spec("matplotlib") is None:
        raise HayrickError("A report needs the matplotlib library: pip install 'matplotlib>=3.9'")
    from hayrick.report import write_report
    from hayrick.results.score import open_and_score

    opened, scored = open_and_score(dataset, files, download=download, **options)
    results = dict(zip(files, scored, strict=True))
    for path, result in results.items():
        click.echo(f"{click.format_filename(path)}: {_counts(result)}", err=True)
    with progress_bar("Drawing") as progress:
        written = write_report(opened, results, out, progress=progress, only=options["only"])
    for path in written:
        click.echo(path)


def _counts(results: "Results") -> str:
    """What became of a file's predictions, on one line."""
    from hayrick.report.grids import tally

    text = tally(results.outcomes)
    for kind, ids in (("duplicate", results.duplicates), ("unknown", results.unknown)):
        if ids:
            text += f"; {len(ids):,} {kind}"
    if absent := {outcome.task for outcome in results.outcomes} - set(results.tasks):
        text += f"; tasks with no prediction, not drawn: {len(absent)}"
    return text


COMMANDS = (report,)
