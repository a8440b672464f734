"""The command that finds a served model's effective length."""

from pathlib import Path
from typing import Any

import click

from hayrick.cli.common import echo_json, json_option, only_option, threshold_option
from hayrick.cli.run import completion_option, same_model_option
from hayrick.cli.server_options import key_option, server_options
from hayrick.errors import HayrickError

_INTERRUPTED = 130


def _tokens(ctx: click.Context, param: click.Parameter, text: str | None) -> int | None:
    from hayrick.running.check.checking import parse_tokens

    try:
        return parse_tokens(text)
    except HayrickError as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@click.argument("dataset", required=False)
@click.option("--base-url", required=True, metavar="URL", help="The server, as in http://127.0.0.1:8000/v1.")
@click.option("--model", required=True, help="The model's name on the server.")
@click.option(
    "--window",
    metavar="LENGTH",
    callback=_tokens,
    help="The longest length to try, as 32k. [default: DATASET's longest, or the server's window, or 128k]",
)
@click.option(
    "--require", metavar="LENGTH", callback=_tokens, help="Exit with 0 only if the model reaches this length."
)
@click.option("--budget", metavar="TOKENS", callback=_tokens, help="The most prompt tokens to send, as 2M.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The JSONL file of replies. If it exists, the check resumes. [default: a new file in the cache]",
)
@click.option("--tokenizer", help="The model's tokenizer, to size the rows and notice a slight truncation.")
@threshold_option
@only_option
@completion_option
@same_model_option
@server_options()
@key_option
@json_option
def check(
    dataset: str | None,
    base_url: str,
    model: str,
    require: int | None,
    options: dict[str, Any],
    key_env: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Find a served model's effective length, for few tokens.

    It climbs from short to long, and asks only the rows that it takes to decide each length. Without
    DATASET, it makes its own. Exits with 0 if the model is good enough, 3 if it falls short, and 4 if there
    is no verdict.
    """
    from hayrick.running.check.checking import check_server
    from hayrick.running.client import Server

    server = Server(base_url, model, key_variable=key_env, **options)
    try:
        result = check_server(
            server, dataset, required=require, tell=lambda line: click.echo(line, err=True), **settings
        )
    except KeyboardInterrupt:
        way_on = " The same command resumes the check." if settings["out"] else ""
        click.echo(f"Interrupted.{way_on}", err=True)
        raise click.exceptions.Exit(_INTERRUPTED) from None
    if as_json:
        echo_json(result.to_dict())
    else:
        click.echo(result.to_text())
    raise click.exceptions.Exit(result.exit_code)
