"""The commands that turn predictions into figures."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hayrick.cli.check import check
from hayrick.cli.common import download, echo_json, json_option, only_option, progress_bar, threshold_option
from hayrick.cli.server_options import server_options

if TYPE_CHECKING:
    from hayrick.running.judge import Judged

_SCORING_OPTIONS = (
    only_option,
    click.option(
        "--scorer",
        metavar="NAME",
        help="Another rule, which gives no official score. `original` scores each task as its original does.",
    ),
    threshold_option,
    click.option(
        "--keep-budget",
        is_flag=True,
        help="Score another program's replies that ended on their budget as they stand, as for a base model.",
    ),
    click.option(
        "--truncated-below",
        type=click.FloatRange(0, 1),
        help="Call a prompt truncated just if the server counted less than this share of it; 0 is never. "
        "[default: learnt from the short rows]",
    ),
)


label_option = click.option(
    "--label",
    "labels",
    multiple=True,
    metavar="TEXT",
    help="A FILE's name in print. Give one for each, in order.",
)


def scoring_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that `open_and_score` takes under the same names."""
    for option in reversed(_SCORING_OPTIONS):
        command = option(command)
    return command


@click.command()
@click.argument("dataset")
@click.argument("file", type=click.Path(path_type=Path))
@scoring_options
@click.option("--depths", is_flag=True, help="Also print each task by length and by depth, with intervals.")
@click.option("--judge", metavar="MODEL", help="Also have this model rate each reply from 1 to 10.")
@click.option("--judge-url", metavar="URL", help="The judge's OpenAI-compatible server.")
@click.option(
    "--judge-key-env",
    metavar="NAME",
    help="The variable with its key. [default: OPENAI_API_KEY, only for OpenAI or OPENAI_BASE_URL]",
)
@server_options("judge")
@json_option
def score(
    dataset: str,
    file: Path,
    depths: bool,
    judge: str | None,
    judge_url: str | None,
    judge_key_env: str | None,
    judge_options: dict[str, Any],
    as_json: bool,
    **options: Any,
) -> None:
    """Print the official score of the predictions in FILE, and their accuracy on each task.

    FILE is what `run` wrote; JSONL, JSON, CSV, Excel or Parquet with `id` and `response`; a batch API's
    output; logs of lm-eval or Inspect; or kvpress's predictions.csv.
    """
    from hayrick.results.score import open_and_score

    if bool(judge) != bool(judge_url):
        raise click.UsageError("--judge and --judge-url go together.")
    opened, (results,) = open_and_score(dataset, [file], download=download, **options)
    judged = None
    if judge and judge_url:
        from hayrick.running.client import Server
        from hayrick.running.judge import judge_results

        server = Server(judge_url, judge, key_variable=judge_key_env, **judge_options)
        with progress_bar("Judging") as progress:
            judged = judge_results(opened, results, server, progress)
        results = judged.results
    if as_json:
        figures = results.to_dict()
        if judged:
            figures["judge"] = {"model": judge, "unreadable": judged.unreadable, "failed": judged.failed}
        echo_json(figures)
    else:
        click.echo(results.to_text(depths))
        if judged:
            _echo_unjudged(judged)


def _echo_unjudged(judged: "Judged") -> None:
    for kind, cases in (("unreadable", judged.unreadable), ("failed", judged.failed)):
        if cases:
            row_id, text = next(iter(cases.items()))
            click.echo(f"Not judged: {len(cases):,} {kind}, as for {row_id}: {text[:100]!r}")


@click.command()
@click.argument("dataset")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@scoring_options
@click.option("--tasks", metavar="A,B", help="Compare tasks that `same_as` pairs, with A as the baseline.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "latex", "csv"]),
    default="text",
    show_default=True,
    help="How the tables are written.",
)
@click.option("--intervals", is_flag=True, help="Give each accuracy its 95% interval.")
@label_option
@json_option
def compare(
    dataset: str,
    files: tuple[Path, ...],
    tasks: str | None,
    form: str,
    intervals: bool,
    labels: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Print models by length and by task, their ranking, and each one's difference from the first.

    Each FILE holds one model's predictions. One FILE alone is compared on its tasks that `same_as` pairs.
    """
    from hayrick.results import comparison
    from hayrick.results.names import names_for_files
    from hayrick.results.score import open_and_score

    if as_json and form != "text":
        raise click.UsageError("Give --json or --format, not both.")
    _, results = open_and_score(dataset, files, download=download, **options)
    compared = comparison.compare(
        *results,
        names=names_for_files(results, files, labels),
        tasks=tasks.replace(",", " ").split() if tasks else (),
    )
    if as_json:
        echo_json(compared.to_dict())
        return
    if form == "csv":
        click.echo(compared.to_csv())
        for note in compared.notes:  # A CSV file has no place for them.
            click.echo(note.text, err=True)
        return
    writers = {"text": compared.to_text, "markdown": compared.to_markdown, "latex": compared.to_latex}
    click.echo(writers[form](intervals))


COMMANDS = (check, score, compare)
