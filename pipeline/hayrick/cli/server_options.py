"""The options that say how a server is asked, for `run` and for a judge."""

import functools
import math
from collections.abc import Callable
from typing import Any

import click

Command = Callable[..., None]

key_option = click.option(
    "--key-env",
    metavar="NAME",
    help="The variable that holds the key. [default: OPENAI_API_KEY, only for OpenAI or OPENAI_BASE_URL]",
)


def server_options(prefix: str = "") -> Callable[[Command], Command]:
    """Add --max-tokens, --extra, --concurrency, --timeout, --retries and --no-stream to a command.

    The command gets them as one argument, a dict of keyword arguments for `Server`, which also makes it
    print its notes. The argument is `options`, or with the prefix "judge", `judge_options`:

        @server_options("judge")  # --judge-extra, --judge-timeout and so on
        def score(..., judge_options: dict[str, Any]) -> None:
            server = Server(judge_url, judge, key_variable=judge_key_env, **judge_options)
    """
    words = [prefix.strip("-_")] if prefix else []

    def flag(name: str) -> str:
        return "--" + "-".join([*words, name.replace("_", "-")])

    def argument(name: str) -> str:
        return "_".join([*words, name])

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathering(*positional: Any, **arguments: Any) -> None:
            options = {name: arguments.pop(argument(name)) for name in _OPTIONS}
            options["stream"] = not options.pop("no_stream")
            options["notify"] = _print_note
            command(*positional, **arguments, **{argument("options"): options})

        decorated: Command = gathering
        for name, settings in reversed(_OPTIONS.items()):
            decorated = click.option(flag(name), argument(name), **settings)(decorated)
        return decorated

    return decorate


def _print_note(text: str) -> None:
    click.echo(f"Note: {text}", err=True)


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


_OPTIONS: dict[str, dict[str, Any]] = {
    "max_tokens": {
        "type": click.IntRange(1, 2**31),
        "metavar": "N",
        "help": "A fixed answer budget. [default: raised as far as the model needs]",
    },
    "extra": {
        "default": "{}",
        "callback": _fields,
        "metavar": "JSON",
        "help": "More request fields; null removes one.",
    },
    "concurrency": {
        "type": click.IntRange(1, 512),
        "default": 4,
        "show_default": True,
        "help": "The most requests at a time.",
    },
    "timeout": {
        "type": click.FloatRange(0, 86400, min_open=True),
        "default": 600,
        "show_default": True,
        "callback": _seconds,
        "help": "The longest silence to wait through, in seconds.",
    },
    "retries": {
        "type": click.IntRange(0, 100),
        "default": 3,
        "show_default": True,
        "help": "For each request. Waiting for a busy server takes none.",
    },
    "no_stream": {"is_flag": True, "help": "Ask for each reply whole."},
}
