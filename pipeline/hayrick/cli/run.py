"""Commands that bring a dataset to a model."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hayrick.cli.common import (
    download,
    echo_json,
    echo_table,
    json_option,
    only_option,
    progress_bar,
)
from hayrick.phrases import counted

if TYPE_CHECKING:
    from hayrick.evaluation.run import RunCounts

_ERRORS_SHOWN = 3
_INTERRUPTED = 130

completion_option = click.option(
    "--completion", is_flag=True, help="For a base model: no chat template, and answer_prefix appended."
)
max_tokens_option = click.option(
    "--max-tokens",
    type=click.IntRange(1, 2**31),
    metavar="N",
    help="The answer budget; raise it for a reasoning model. [default: each row's max_new_tokens]",
)


def _fields(ctx: click.Context, param: click.Parameter, text: str) -> dict[str, Any]:
    import orjson

    try:
        fields = orjson.loads(text)
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise click.BadParameter("""give a JSON object, as in '{"reasoning_effort": "low"}'.""")
    return fields


def _seconds(ctx: click.Context, param: click.Parameter, seconds: float) -> float:
    if math.isnan(seconds):
        raise click.BadParameter("give a number of seconds.")
    return seconds


@click.command()
@click.argument("dataset")
@click.option("--base-url", required=True, metavar="URL", help="The server, as in http://127.0.0.1:8000/v1.")
@click.option("--model", required=True, help="The model's name on the server.")
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The JSONL file of replies. If it exists, the run resumes.",
)
@only_option
@click.option("--limit", type=click.IntRange(1, 2**31), metavar="N", help="The first N rows of each config.")
@completion_option
@max_tokens_option
@click.option(
    "--extra", default="{}", callback=_fields, metavar="JSON", help="More request fields; null removes one."
)
@click.option(
    "--concurrency", type=click.IntRange(1, 512), default=4, show_default=True, help="Requests at a time."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    default=600,
    show_default=True,
    callback=_seconds,
    help="Seconds to wait for a reply.",
)
@click.option(
    "--retries", type=click.IntRange(0, 100), default=3, show_default=True, help="For each request."
)
@click.option("--key-env", metavar="NAME", help="The variable that holds the key. [default: OPENAI_API_KEY]")
@click.option("--dry-run", is_flag=True, help="Print the rows and tokens to be asked, and send nothing.")
def run(
    dataset: str,
    base_url: str,
    model: str,
    out: Path,
    only: tuple[str, ...],
    limit: int | None,
    completion: bool,
    max_tokens: int | None,
    extra: dict[str, Any],
    concurrency: int,
    timeout: float,
    retries: int,
    key_env: str | None,
    dry_run: bool,
) -> None:
    """Send the rows of DATASET to an OpenAI-compatible server, and save the replies."""
    from hayrick.evaluation.client import Server, check_extra
    from hayrick.evaluation.run import Run, plan_run
    from hayrick.evaluation.run_file import RequestOptions, open_run_file

    check_extra(extra)
    server = Server(base_url, model, timeout, retries, key_env)
    opened = download(dataset, only)
    with open_run_file(out, model, RequestOptions(completion, max_tokens, extra)) as file:
        plan = plan_run(opened, file, only, limit)
        click.echo(
            f"{opened.manifest.label}: {counted(plan.rows, 'row')} to ask, {plan.saved:,} saved already; "
            f"{plan.prompt_tokens:,} prompt tokens by the dataset's count, "
            f"and up to {plan.answer_tokens:,} answer tokens."
        )
        if dry_run:
            return
        with progress_bar(f"Asking {model}") as progress:
            totals = Run(opened, plan, server, file, progress).ask_all(concurrency, _announce_stop)
    _echo_totals(totals, out)
    if totals.interrupted:
        click.echo("Interrupted. The same command resumes the run.", err=True)
        raise click.exceptions.Exit(_INTERRUPTED)
    if failed := totals.statuses["failed"]:
        errors = "".join(f"\n  {n:,} x {error}" for error, n in totals.errors.most_common(_ERRORS_SHOWN))
        raise click.ClickException(f"{counted(failed, 'row')} failed. The same command asks again.{errors}")


def _announce_stop() -> None:
    click.echo("\nWaiting for the replies under way. Press Ctrl-C again to give them up.", err=True)


def _echo_totals(totals: "RunCounts", out: Path) -> None:
    statuses = totals.statuses
    click.echo(
        f"Saved {counted(statuses.total() - statuses['failed'], 'answer')} to {out}. The server counted "
        f"{totals.prompt_tokens:,} prompt and {totals.completion_tokens:,} answer tokens."
    )
    if number := statuses["truncated"]:
        click.echo(
            f"{counted(number, 'row')} truncated: the server read far fewer tokens than were sent. "
            "Raise its context window, and run into a new file."
        )
    if number := statuses["cut_off"]:
        click.echo(
            f"{counted(number, 'row')} cut off before any answer. Raise --max-tokens, and use a new file."
        )


@click.command()
@click.argument("dataset")
@click.option("--tokenizer", required=True, help="A Hub id, id@commit, a model's folder or a tokenizer.json.")
@click.option(
    "--window", metavar="N", help="The model's window, as 8192 or 8k. [default: each config's length]"
)
@completion_option
@max_tokens_option
@only_option
@json_option
def fit(
    dataset: str,
    tokenizer: str,
    window: str | None,
    completion: bool,
    max_tokens: int | None,
    only: tuple[str, ...],
    as_json: bool,
) -> None:
    """Recount DATASET under a model's tokenizer and chat template.

    Exits with 1 if a prompt and its answer budget overflow the window. Nothing is trimmed.
    """
    from hayrick.evaluation.window import PromptCounter, fit_dataset
    from hayrick.recipe import parse_length
    from hayrick.text.tokenizer import find_tokenizer

    size = None if window is None else parse_length(window)
    if size == 0:
        raise click.BadParameter("a window holds at least one token.", param_hint="--window")
    source = find_tokenizer(tokenizer, Path())
    counter = PromptCounter(source, completion)
    opened = download(dataset, only)
    with progress_bar(f"Counting {opened.manifest.name}") as progress:
        fits = fit_dataset(opened, counter, only=only, window=size, max_tokens=max_tokens, progress=progress)
    over = [config for config in fits if config.overflowing]
    if as_json:
        echo_json(
            {
                "dataset": opened.manifest.label,
                "tokenizer": source.name,
                "counted_as": "chat" if counter.chat else "completion",
                "window": size,
                "fits": not over,
                "configs": [asdict(config) for config in fits],
            }
        )
    else:
        figures = [(f.config, f.rows, f.max_prompt_tokens, f.needed, f.window, f.overflowing) for f in fits]
        lines = [[name, *("-" if n is None else f"{n:,}" for n in numbers)] for name, *numbers in figures]
        echo_table([["config", "rows", "longest prompt", "with answer", "window", "overflowing"], *lines])
        how = "chat, with its template" if counter.chat else "completion"
        why = "" if counter.chat or completion else ", as it has no chat template"
        click.echo(f"Counted under {source.name} as {how}{why}.")
        if size is None:
            click.echo("Each config is held to its own length. Give the model's window with --window.")
        if not over:
            click.echo("Every row fits.")
    if over:
        raise click.ClickException(
            f"The window is too small for {counted(sum(f.overflowing for f in over), 'row')} in "
            f"{counted(len(over), 'config')}. Serve {max(f.needed for f in over):,} tokens, "
            "choose other configs with --only, or build a dataset with this tokenizer."
        )


COMMANDS = (fit, run)
