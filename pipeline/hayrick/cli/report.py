"""The commands that draw results: a whole report, or one figure."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hayrick.cli.common import download, progress_bar
from hayrick.cli.score import label_option, scoring_options
from hayrick.errors import HayrickError

if TYPE_CHECKING:
    from hayrick.dataset import Dataset
    from hayrick.results.results import Results

_UNITS_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72.27}
_NARROWEST, _WIDEST = 2, 20

_files_argument = click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)


@click.command()
@click.argument("dataset")
@_files_argument
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The report's folder."
)
@label_option
@scoring_options
def report(dataset: str, files: tuple[Path, ...], out: Path, labels: tuple[str, ...], **options: Any) -> None:
    """Write an HTML page that compares models, with its CSV files and summary figures.

    Each FILE holds one model's predictions. The first is the baseline.
    """
    opened, results = _score(dataset, files, options)
    from hayrick.report import write_report

    for path, result in results.items():
        for note in result.notes:
            if note.serious:
                click.echo(f"{click.format_filename(path)}: {note.text}", err=True)
    with progress_bar("Drawing") as progress:
        written = write_report(opened, results, out, progress=progress, only=options["only"], labels=labels)
    for path in written:
        click.echo(path)


def _inches(context: click.Context, parameter: click.Parameter, width: str) -> float:
    found = re.fullmatch(r"(\d*\.?\d+) ?(in|cm|mm|pt)?", width)
    inches = float(found[1]) / _UNITS_PER_INCH[found[2] or "in"] if found else 0
    if not _NARROWEST <= inches <= _WIDEST:
        raise click.BadParameter(f"give {_NARROWEST} to {_WIDEST} inches, as in 3.25in, 8.5cm or 240pt.")
    return inches


@click.command()
@click.argument("dataset")
@_files_argument
@click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="A .pdf, .svg or .png file."
)
@click.option(
    "--kind",
    type=click.Choice(["curve", "tasks", "heatmap", "series"]),
    default="curve",
    show_default=True,
    help="curve: the score against length. tasks: a panel of that for each task. heatmap: depth by length "
    "for one task, or else task by length. series: the score from each FILE to the next, as of checkpoints.",
)
@click.option("--task", metavar="NAME", help="Draw one task, not the mean over all.")
@label_option
@click.option(
    "--width",
    "inches",
    default="3in",
    show_default=True,
    callback=_inches,
    help="The width in print, as in 3.25in, 8.5cm or 240pt. Text is 8 pt at any width.",
)
@click.option("--latex", is_flag=True, help="Print a LaTeX float with the figure and its caption.")
@scoring_options
def plot(
    dataset: str,
    files: tuple[Path, ...],
    out: Path,
    kind: str,
    task: str | None,
    labels: tuple[str, ...],
    inches: float,
    latex: bool,
    **options: Any,
) -> None:
    """Draw one figure for a paper, and print its caption.

    Each FILE holds one model's predictions.
    """
    _, results = _score(dataset, files, options)
    from hayrick.report import write_plot
    from hayrick.results.latex import as_figure

    caption = write_plot(results, out, kind=kind, task=task, labels=labels, inches=inches)
    click.echo(as_figure(out.as_posix(), caption) if latex else caption)


def _score(
    dataset: str, files: tuple[Path, ...], options: dict[str, Any]
) -> tuple["Dataset", dict[Path, "Results"]]:
    from hayrick.results.score import open_and_score

    if find_spec("matplotlib") is None:
        raise HayrickError("Figures need the matplotlib library: pip install 'matplotlib>=3.9'")
    if len(set(files)) < len(files):
        raise click.UsageError("Give each FILE once.")
    opened, scored = open_and_score(dataset, files, download=download, **options)
    return opened, dict(zip(files, scored, strict=True))


COMMANDS = (report, plot)
