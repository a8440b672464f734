"""Commands about versions."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hayrick.cli.common import (
    echo_json,
    echo_table,
    inputs_option,
    json_option,
    only_option,
    out_option,
    progress_bar,
    workers_option,
)
from hayrick.phrases import counted, some_of

if TYPE_CHECKING:
    from hayrick.versions.diff import Diff

_SHOWN = 5


@click.command()
@click.argument("recipes", nargs=-1, required=True, metavar="RECIPE...")
@out_option
@inputs_option
@workers_option
def freeze(recipes: tuple[str, ...], out: Path, inputs: Path | None, workers: int | None) -> None:
    """Build RECIPE if needed, and record its version in NAME.lock."""
    from hayrick.building import build_dataset
    from hayrick.recipe import load_recipe
    from hayrick.versions.lock import lock_path, read_lock
    from hayrick.workers import worker_pool

    with worker_pool(workers) as mapper:
        for recipe in [load_recipe(recipe) for recipe in recipes]:
            lock = lock_path(recipe)
            state = "was already" if recipe.version in read_lock(lock).versions else "is now"
            with progress_bar(f"Building {recipe.name}") as progress:
                built = build_dataset(
                    recipe, out, inputs=inputs, mapper=mapper, progress=progress, freeze=True
                )
            click.echo(f"{built.manifest.label} {state} frozen in {lock}, digest {built.manifest.digest}")
            for note in built.notes:
                click.echo(note, err=True)


@click.command("restore-lock")
@click.argument("recipe")
@click.argument("datasets", nargs=-1, required=True, metavar="DATASET...")
def restore(recipe: str, datasets: tuple[str, ...]) -> None:
    """Record each frozen DATASET in the lock of RECIPE, which has lost it. No rows are downloaded."""
    from hayrick.hub import open_dataset
    from hayrick.recipe import load_recipe
    from hayrick.versions.lock import lock_path
    from hayrick.versions.restore import restore_lock

    loaded = load_recipe(recipe)
    opened = [open_dataset(dataset, rows=False) for dataset in datasets]
    lacking = restore_lock(loaded, opened)
    for dataset in opened:
        click.echo(
            f"{dataset.manifest.label} is frozen in {lock_path(loaded)}, digest {dataset.manifest.digest}"
        )
    if lacking:
        click.echo(f"The lock still lacks {', '.join(lacking)}. Restore each in the same way.", err=True)


@click.command()
@click.argument("old", metavar="A")
@click.argument("new", metavar="B")
@only_option
@json_option
def diff(old: str, new: str, only: tuple[str, ...], as_json: bool) -> None:
    """Show what changed from dataset A to B, and which results stay comparable."""
    from hayrick.hub import open_dataset
    from hayrick.versions.diff import diff_datasets

    a = open_dataset(old, rows=False)
    b = open_dataset(new, rows=False)
    result = diff_datasets(a, b, only, lambda side, config: open_dataset(old if side is a else new, [config]))
    if as_json:
        echo_json(asdict(result))
    else:
        _show(result)


def _show(result: "Diff") -> None:
    from hayrick.versions.changes import MEANINGS

    click.echo(f"{result.old} -> {result.new}: {'the same' if result.same_content else 'different'} content")
    click.echo(f"digest {result.old_digest} -> {result.new_digest}")
    for cause in result.causes:
        click.echo(f"  {cause}")
    differing = {name: config for name, config in result.configs.items() if config.change != "same"}
    if differing:
        lines = [
            [name, c.change, *(f"{n:,}" for n in (c.same_rows, len(c.changed), len(c.added), len(c.removed)))]
            for name, c in differing.items()
        ]
        click.echo()
        echo_table([["config", "", "same", "changed", "added", "removed"], *lines], text_columns=2)
        click.echo()
    for name, config in differing.items():
        for verb in ("changed", "removed", "added") if config.change in ("changed", "extended") else ():
            if ids := getattr(config, verb):
                click.echo(f"In {name}, {verb}: {some_of(ids, _SHOWN)}")
    if not differing:
        click.echo("All results stay comparable.")
    else:
        same = f" ({some_of(result.comparable, _SHOWN)})" if result.comparable else ""
        shared = sum(config.same_rows for config in differing.values())
        click.echo(
            f"Results stay comparable on {counted(len(result.comparable), 'whole config')}{same}, "
            f"and on {counted(shared, 'row')} of the others."
        )
    if differing or result.causes:
        click.echo(
            f"This is a {result.level} change ({MEANINGS[result.level]}): version {result.next_version}."
        )


COMMANDS = (freeze, restore, diff)
