"""The command that draws results."""

from importlib.util import find_spec
from pathlib import Path

import click

from hayrick.cli.common import download, only_option, progress_bar, threshold_option
from hayrick.errors import HayrickError


@click.command()
@click.argument("dataset")
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The report's folder."
)
@only_option
@click.option("--scorer", metavar="NAME", help="Score every row by this rule. [default: each row's own]")
@threshold_option
@click.option("--truncated-below", type=click.FloatRange(0, 1), help="As in `hayrick score`.")
def report(
    dataset: str,
    files: tuple[Path, ...],
    out: Path,
    only: tuple[str, ...],
    scorer: str | None,
    threshold: float,
    truncated_below: float | None,
) -> None:
    """Write heatmaps, curves, CSV files and an HTML page. Each FILE holds one model's predictions."""
    if not 0 <= threshold <= 1:  # The range lets `nan` through.
        raise click.BadParameter("give a number from 0 to 1.", param_hint="--threshold")
    if find_spec("matplotlib") is None:
        raise HayrickError("A report needs the matplotlib library: pip install 'matplotlib>=3.9'")
    from hayrick.evaluation.report import write_report
    from hayrick.evaluation.report.grids import attempted_tasks, tally
    from hayrick.evaluation.score import score_file

    opened = download(dataset, only)
    results = {
        path: score_file(opened, path, scorer=scorer, only=only, truncated_below=truncated_below)
        for path in files
    }
    for path, result in results.items():
        text = tally(result.outcomes)
        for kind, ids in (("duplicate", result.duplicates), ("unknown", result.unknown)):
            if ids:
                text += f"; {len(ids):,} {kind}"
        if absent := {outcome.task for outcome in result.outcomes} - set(attempted_tasks(result.outcomes)):
            text += f"; tasks with no prediction, not drawn: {len(absent)}"
        click.echo(f"{click.format_filename(path)}: {text}", err=True)
    with progress_bar("Drawing") as progress:
        written = write_report(opened, results, out, threshold=threshold, progress=progress)
    for path in written:
        click.echo(path)


COMMANDS = (report,)
