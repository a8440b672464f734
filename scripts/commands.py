"""Renew docs/commands.md from the help of each command."""

import inspect
from pathlib import Path

import click

from hayrick.cli import main

PAGE = Path(__file__).resolve().parents[1] / "docs/commands.md"

OPENING = """\
# Commands

`hayrick COMMAND --help` prints what stands here, and `make cards` writes this page from it.

| Argument | Is |
|---|---|
| `RECIPE` | A [recipe](recipes.md) file, or the name of a shipped recipe |
| `DATASET` | [A name](format.md#naming-a-dataset), a folder, or `ORG/NAME@VERSION` on the Hub |
| `DATASET+DIGEST` | The same, but rows with any other digest are refused. The first 12 characters will do |
"""


def cell(text: str) -> str:
    """Text as it must be written in a Markdown table."""
    return " ".join(text.split()).replace("|", "\\|")


def first_sentence(command: click.Command) -> str:
    return command.get_short_help_str(limit=200)


def section(name: str, command: click.Command) -> str:
    context = click.Context(command)
    usage = " ".join(["hayrick", name, *command.collect_usage_pieces(context)])
    description = inspect.cleandoc(command.help or "").replace("\b\n", "")
    text = f"## `{name}`\n\n```text\n{usage}\n```\n\n{description}\n"
    options = [option for option in command.params if isinstance(option, click.Option)]
    records = [record for option in options if (record := option.get_help_record(context))]
    if records:
        text += "\n| Option | Meaning |\n|---|---|\n"
        text += "".join(f"| `{cell(flags)}` | {cell(meaning)} |\n" for flags, meaning in records)
    return text


def render() -> str:
    overview = "| Command | Does |\n|---|---|\n"
    for name, command in main.commands.items():
        overview += f"| [`{name}`](#{name}) | {cell(first_sentence(command))} |\n"
    sections = [section(name, command) for name, command in main.commands.items()]
    return "\n".join([OPENING, overview, *sections])


if __name__ == "__main__":
    PAGE.write_bytes(render().encode())
