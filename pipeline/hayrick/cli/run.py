"""Commands that bring a dataset to a model."""

import shlex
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
from hayrick.cli.server_options import key_option, server_options
from hayrick.phrases import counted

if TYPE_CHECKING:
    from hayrick.dataset import Dataset
    from hayrick.running.run import RunCounts

_ERRORS_SHOWN = 3
_INTERRUPTED = 130

completion_option = click.option(
    "--completion", is_flag=True, help="For a base model: no chat template, and answer_prefix appended."
)

same_model_option = click.option(
    "--same-model", is_flag=True, help="Resume although the model now gives other replies to saved rows."
)

_EXPLANATIONS = {
    "truncated": "truncated: the server read only a part of the prompt, or may have. "
    "If its window is too small, raise it, and the same command asks them again.",
    "cut_off": "cut off before the reply's end, and not scored. "
    "With a higher --max-tokens, or a window that leaves room for it, they are asked again.",
    "filtered": "filtered: a content filter held back the reply. --again filtered asks them again.",
    "too_long": "cannot fit the server's window or the account's limit, with the answer budget. "
    "Raise that, or leave them out with --only.",
    "failed": "failed. The same command asks again.",
}
_WITHOUT_REPLY = ("filtered", "too_long", "failed")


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
@click.option(
    "--limit",
    type=click.IntRange(1, 2**31),
    metavar="N",
    help="N rows of each config, spread over the depths.",
)
@completion_option
@click.option("--prefill", is_flag=True, help="Start a chat model's turn with answer_prefix, as RULER does.")
@click.option(
    "--keep-budget",
    is_flag=True,
    help="Never raise the answer budget, and score a reply that ends on it as it stands. "
    "--completion and --prefill imply it.",
)
@server_options()
@key_option
@click.option("--tokenizer", help="The model's tokenizer, as for `fit`, to notice even a slight truncation.")
@click.option(
    "--again",
    type=click.Choice(["cut_off", "truncated", "filtered"]),
    multiple=True,
    help="Ask the saved rows of this status again, though nothing has changed. Repeatable.",
)
@same_model_option
@click.option("--dry-run", is_flag=True, help="Print the rows and tokens to be asked, and send nothing.")
def run(
    dataset: str,
    base_url: str,
    model: str,
    out: Path,
    only: tuple[str, ...],
    limit: int | None,
    completion: bool,
    prefill: bool,
    keep_budget: bool,
    options: dict[str, Any],
    key_env: str | None,
    tokenizer: str | None,
    again: tuple[str, ...],
    same_model: bool,
    dry_run: bool,
) -> None:
    """Send the rows of DATASET to an OpenAI-compatible server, and save the replies.

    Short rows go first. The run learns from them what server and model need, and says what it changes.
    """
    from hayrick.running.client import Server
    from hayrick.running.run import open_run

    server = Server(base_url, model, key_variable=key_env, **options)
    if not dry_run:
        server.client()
    count = None
    if tokenizer:
        from hayrick.running.window import row_counter

        count = row_counter(tokenizer, completion)
    opened = download(dataset, only)
    with open_run(
        opened,
        server,
        out,
        only=only,
        limit=limit,
        completion=completion,
        prefill=prefill,
        keep_budget=keep_budget,
        again=again,
        same_model=same_model,
        count_exactly=count,
    ) as planned:
        plan = planned.plan
        is_fixed = server.max_tokens or planned.file.settings.keeps_budget
        unless = "" if is_fixed else ", unless the model needs more"
        click.echo(
            f"{_name(opened)}: {counted(plan.rows, 'row')} to ask, {plan.saved:,} saved already; "
            f"{plan.prompt_tokens:,} prompt tokens by the dataset's count, "
            f"and up to {plan.answer_tokens:,} answer tokens{unless}."
        )
        if dry_run:
            return
        with progress_bar(f"Asking {model}") as progress:
            counts = planned.ask_all(progress, _announce_stop)
    _report(counts, out)


def _name(dataset: "Dataset") -> str:
    return f"{dataset.manifest.label}+{dataset.manifest.digest[:12]}"


def _announce_stop() -> None:
    click.echo("\nWaiting for the replies under way. Press Ctrl-C again to give them up.", err=True)


def _report(counts: "RunCounts", out: Path) -> None:
    """Print what came of a run, and exit with an error if it is unfinished or some row has no reply."""
    cached = f" ({counts.cached_tokens:,} of them cached)" if counts.cached_tokens else ""
    click.echo(
        f"Saved {counted(counts.statuses['scored'], 'answer')} to {out}. The requests took "
        f"{counts.prompt_tokens:,} prompt tokens{cached} and {counts.completion_tokens:,} answer tokens."
    )
    faults = []
    for status in _EXPLANATIONS:
        if counts.statuses[status] and status in _WITHOUT_REPLY:
            faults.append(_explain(counts, status))
        elif counts.statuses[status]:
            click.echo(_explain(counts, status))
    if counts.interrupted:
        click.echo("Interrupted. The same command resumes the run.", err=True)
        raise click.exceptions.Exit(_INTERRUPTED)
    if counts.stopped:
        faults.append(counts.stopped)
    if faults:
        raise click.ClickException("\n".join(faults))


def _explain(counts: "RunCounts", status: str) -> str:
    lines = [f"{counted(counts.statuses[status], 'row')} {_EXPLANATIONS[status]}"]
    lines += [f"  {n:,} x {error}" for error, n in counts.errors[status].most_common(_ERRORS_SHOWN)]
    return "\n".join(lines)


@click.command()
@click.argument("dataset")
@click.option("--tokenizer", required=True, help="A Hub id, id@commit, a model's folder or a tokenizer.json.")
@click.option(
    "--window", metavar="N", help="The model's window, as 8192 or 8k. [default: each config's length]"
)
@completion_option
@click.option(
    "--max-tokens",
    type=click.IntRange(1, 2**31),
    metavar="N",
    help="The answer budget; raise it for a reasoning model. [default: each row's max_new_tokens]",
)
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
    from hayrick.dataset.manifest import RECIPE
    from hayrick.recipe import parse_length
    from hayrick.running.window import PromptCounter, fit_dataset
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
                "digest": opened.manifest.digest,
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
        click.echo(f"Counted {_name(opened)}, under {source.name} as {how}{why}.")
        if size is None:
            click.echo("Each config is held to its own length. Give the model's window with --window.")
        if not over:
            click.echo("Every row fits.")
    if over:
        cure = f"Serve {max(f.needed for f in over):,} tokens, or choose other configs with --only."
        # No tokenizer makes a length fit a window that is shorter.
        if any(opened.manifest.configs[f.config].length <= (f.window or 0) for f in over):
            derive = shlex.join(["hayrick", "build", str(opened.folder / RECIPE), "--tokenizer", tokenizer])
            reserve = " (a budget above the recipe's `reserve` needs that raised too)" if max_tokens else ""
            cure += f" Or derive a dataset sized for this model{reserve}:\n  {derive}"
        raise click.ClickException(
            f"The window is too small for {counted(sum(f.overflowing for f in over), 'row')} in "
            f"{counted(len(over), 'config')}. {cure}"
        )


COMMANDS = (fit, run)
