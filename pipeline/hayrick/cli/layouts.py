"""The commands that read other projects' rows."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from hayrick.cli.common import echo_json, echo_table, json_option, out_option, progress_bar, workers_option
from hayrick.phrases import counted, first_few

LAYOUT_NAMES = ("ruler", "kvpress", "babilong", "longeval", "openai-mrcr", "openai-graphwalks")

_files_argument = click.argument("files", metavar="FILE...", nargs=-1, required=True)
_layout_option = click.option(
    "--layout", type=click.Choice(LAYOUT_NAMES), help="[default: the one that a file's columns tell]"
)


@click.command()
@_files_argument
@_layout_option
@click.option("--tokenizer", metavar="T", help="Also give true lengths, and the spread of depths.")
@json_option
def audit(files: tuple[str, ...], layout: str | None, tokenizer: str | None, as_json: bool) -> None:
    """Solve another project's rows, and name those with wrong gold, no answer, several, or a duplicate.

    FILE is a file, a folder, or hf://datasets/ORG/NAME[@REVISION]/PATH. The exit status is 1 if a row is
    faulty. A row that no solver can read is counted as unread, and is neither sound nor faulty.
    """
    from hayrick.layouts.auditing import audit_files
    from hayrick.layouts.sources import open_sources
    from hayrick.text.tokenizer import find_tokenizer, load_tokenizer

    counter = load_tokenizer(find_tokenizer(tokenizer, Path())) if tokenizer else None
    sources = open_sources(files, layout)
    with progress_bar("Auditing") as progress:
        result = audit_files(sources, counter, progress)
    if as_json:
        echo_json(result)
    else:
        _echo_audit(result)
    if result["faults"]:
        raise SystemExit(1)


def _echo_audit(result: Mapping[str, Any]) -> None:
    groups = result["groups"]
    rows = [[g["file"], g["task"] or "-", *_counts(g)] for g in groups]
    echo_table([["file", "task", "rows", "solved", "faulty", "unread"], *rows], text_columns=2)
    if measured := [group for group in groups if "tokens" in group]:
        _echo_measures(measured)
    click.echo()
    for fault in result["faults"]:
        text = " ".join(fault["text"].split())
        click.echo(f"{fault['file']}, row {fault['row']}: {fault['kind'].replace('_', ' ')}: {text}")
    reasons = [f"{counted(count, 'row')} unread: {why}" for why, count in result["unread_reasons"].items()]
    for line in first_few(reasons, 10):
        click.echo(line)
    total, solved, faulty, unread = _counts(result)
    click.echo(f"Rows: {total}. Solved: {solved}. Faulty: {faulty}. Unread: {unread}.")


def _counts(group: Mapping[str, Any]) -> list[str]:
    return [f"{group[name]:,}" for name in ("rows", "solved", "faulty", "unread")]


def _echo_measures(groups: Sequence[Mapping[str, Any]]) -> None:
    rows = [
        [
            group["task"],
            f"{group['length']:,}" if group["length"] else "-",
            _spread(group["stated_tokens"]),
            _spread(group["tokens"]),
            f"{group['too_long']:,}" if group["length"] else "-",
            " ".join(f"{100 * n / sum(group['depths']):3.0f}" for n in group["depths"])
            if any(group["depths"])
            else "-",
        ]
        for group in groups
    ]
    click.echo()
    header = ["task", "length", "stated tokens", "true tokens", "too long", "% of needles in each tenth"]
    echo_table([header, *rows])
    click.echo(
        "Tokens are the prompt's. A row is too long if they, its prefix and its budget exceed its length."
    )


def _spread(tokens: Mapping[str, int] | None) -> str:
    return f"{tokens['min']:,}-{tokens['max']:,}" if tokens else "-"


@click.command("import")
@_files_argument
@click.option("--name", required=True, help="The dataset's name.")
@out_option
@_layout_option
@click.option("--drop-faulty", is_flag=True, help="Leave out the rows that `audit` names.")
@click.option("--tokenizer", metavar="T", help="Counts `prompt_tokens`. [default: gpt2]")
@click.option("--length", metavar="LENGTH", help="Of all rows. [default: what the paths or the rows say]")
@click.option("--license", metavar="ID", help="[default: the one that the layout's makers give]")
@click.option("--version", default="1.0.0", show_default=True, help="The dataset's version.")
@workers_option
def import_rows(
    files: tuple[str, ...],
    out: Path,
    layout: str | None,
    length: str | None,
    workers: int | None,
    **options: Any,
) -> None:
    """Make a dataset of another project's rows, with their text, scorer, budget and answer prefix.

    It is built into OUT/NAME/VERSION. Its recipe, which pins each FILE by its hash, is saved as
    OUT/NAME/NAME.yaml. Faulty rows stay, and the card lists them.
    """
    from hayrick.building import build_dataset
    from hayrick.layouts.importing import Options, plan_import
    from hayrick.layouts.sources import open_sources
    from hayrick.recipe import parse_length
    from hayrick.workers import worker_pool

    chosen = Options(length=None if length is None else parse_length(length), **options)
    made, notes = plan_import(open_sources(files, layout), chosen, out)
    with worker_pool(workers) as mapper, progress_bar(f"Building {chosen.name}") as progress:
        built = build_dataset(made.recipe, out, mapper=mapper, progress=progress)
    made.save()
    configs = built.manifest.configs
    rows = counted(sum(config.rows for config in configs.values()), "row")
    click.echo(f"{built.folder}: {rows} in {', '.join(first_few(list(configs), 20))}")
    freeze = shlex.join(["hayrick", "freeze", str(made.path), "--out", str(out)])
    for note in [*notes, *built.notes, f"To freeze it: {freeze}"]:
        click.echo(note, err=True)


COMMANDS = (audit, import_rows)
