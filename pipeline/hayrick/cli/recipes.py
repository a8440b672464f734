"""Commands that start from a recipe."""

import shlex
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
from hayrick.cli.deriving import chosen_recipes, derive_options
from hayrick.phrases import counted

if TYPE_CHECKING:
    from hayrick.building.build import Built
    from hayrick.building.deriving import Overrides


@click.command()
@json_option
def variants(as_json: bool) -> None:
    """List the variants and their lineage."""
    from hayrick.variants import all_variants

    if as_json:
        echo_json(
            [{"name": v.name, "summary": v.summary, **asdict(v.origin)} for v in all_variants().values()]
        )
        return
    for variant in all_variants().values():
        origin = variant.origin
        authors = ", ".join(origin.authors) if len(origin.authors) < 4 else f"{origin.authors[0]} et al."
        click.echo(f"{click.style(variant.name, bold=True)}: {variant.summary}")
        click.echo(f"  {origin.title} ({authors}, {origin.year})\n  {origin.url}")
        click.echo("".join(f"  Derived from: {parent}\n" for parent in origin.parents))


@click.command()
@click.argument("variant", metavar="NAME")
@click.option("--shipped", is_flag=True, help="Print the shipped recipe, where a variant has the same name.")
def init(variant: str, shipped: bool) -> None:
    """Print a starter recipe for the variant NAME, or else the shipped recipe NAME."""
    from hayrick.recipe import shipped_recipes, starter_recipe
    from hayrick.variants import all_variants

    groups = map(shipped_recipes, ("", "large", "online", "examples"))
    recipes = {name: path for group in groups for name, path in group.items()}
    if variant in recipes and (shipped or variant not in all_variants()):
        click.echo(recipes[variant].read_text("utf-8"), nl=False)
    elif shipped:
        raise click.UsageError(f"There is no shipped recipe {variant}. They are: {', '.join(recipes)}.")
    else:
        click.echo(starter_recipe(variant), nl=False)


@click.command()
@click.argument("recipe")
@only_option
@inputs_option
@json_option
@derive_options
def plan(
    recipe: str, only: tuple[str, ...], inputs: Path | None, as_json: bool, overrides: "Overrides"
) -> None:
    """Show the rows, tokens and disk that RECIPE needs."""
    from hayrick.building.plan import plan_recipe, size_text

    (chosen,), _ = chosen_recipes([recipe], overrides, Path("dist"), inputs)
    estimates = plan_recipe(chosen, only, inputs)
    total = {key: sum(getattr(item, key) for item in estimates) for key in ("rows", "tokens", "bytes")}
    if as_json:
        echo_json({"configs": list(map(asdict, estimates)), **total})
        return
    lines = [*map(asdict, estimates), {"config": "total", "variant": "", **total}]
    rows = [
        [e["config"], e["variant"], f"{e['rows']:,}", f"{e['tokens']:,}", size_text(e["bytes"])]
        for e in lines
    ]
    echo_table([["config", "variant", "rows", "tokens", "disk (about)"], *rows], text_columns=2)


@click.command()
@click.argument("recipe")
@only_option
@click.option("--index", type=click.IntRange(0), help="Which row. [default: one from the middle depth]")
@click.option("--full", is_flag=True, help="Show all of the haystack.")
@json_option
def preview(recipe: str, only: tuple[str, ...], index: int | None, full: bool, as_json: bool) -> None:
    """Show one row of RECIPE, with its needles highlighted."""
    from hayrick.building.preview import preview_row
    from hayrick.dataset.excerpt import excerpt
    from hayrick.recipe import load_recipe

    row = preview_row(load_recipe(recipe), only, index)
    if as_json:
        echo_json(row)
        return
    depth = "" if row["depth"] is None else f", depth {row['depth']:g}%"
    click.secho(f"{row['id']}: {row['prompt_tokens']:,} tokens{depth}\n", bold=True)
    for kind, text in excerpt(row, margin=len(row["input"]) if full else 160):
        if kind in ("asked", "needle"):
            text = click.style(f"⟦{text}⟧", fg="green" if kind == "asked" else "yellow", bold=True)
        click.secho(text, dim=kind == "cut" or None, nl=False)
    click.echo(f"\n\n{click.style('answer:', bold=True)} {row['answer']}")


@click.command()
@click.argument("recipes", nargs=-1, required=True, metavar="RECIPE...")
@out_option
@workers_option
@only_option
@inputs_option
@click.option("--scheduler", metavar="ADDRESS", help="Write the shards on a Dask cluster that shares OUT.")
@derive_options
def build(
    recipes: tuple[str, ...],
    out: Path,
    workers: int | None,
    only: tuple[str, ...],
    inputs: Path | None,
    scheduler: str | None,
    overrides: "Overrides",
) -> None:
    """Build each RECIPE into OUT/NAME/VERSION, and check it against its lock.

    Shards that are still current are reused. With --only, configs that the folder already holds
    stay, and are made again if they are stale.

    --tokenizer, --lengths, --samples and --name derive a new dataset from RECIPE, which may also be a
    dataset. Its recipe is saved as OUT/NAME/NAME.yaml.
    """
    from hayrick.building import build_dataset
    from hayrick.building.cluster import connect
    from hayrick.building.plan import share_globs
    from hayrick.workers import worker_pool

    loaded, derived = chosen_recipes(recipes, overrides, out, inputs)
    chosen = share_globs(loaded, only)
    with worker_pool(workers) as mapper, connect(scheduler) as cluster:
        for recipe, globs in chosen:
            with progress_bar(f"Building {recipe.name}") as progress:
                built = build_dataset(
                    recipe, out, only=globs, inputs=inputs, mapper=mapper, cluster=cluster, progress=progress
                )
            _report(built)
    if derived:
        derived.save()
        freeze = shlex.join(["hayrick", "freeze", str(derived.path), "--out", str(out)])
        click.echo(f"It is derived from {derived.recipe.derived_from}. To freeze it: {freeze}", err=True)


def _report(built: "Built") -> None:
    from hayrick.dataset.json_reader import oversized_configs

    configs = built.manifest.all_configs
    rows = counted(sum(config.rows for config in configs.values()), "row")
    reused = len(configs) - len(built.written)
    unwritten = " (rows reused; card and manifest written anew)" if built.replaced else " (up to date)"
    note = f" ({reused} reused)" if built.written else unwritten
    click.echo(
        f"{built.folder}: {rows} in {counted(len(configs), 'config')}{note if reused else ''}, "
        f"{'frozen, ' if built.manifest.frozen else ''}digest {built.manifest.digest}"
    )
    for line in built.notes:
        click.echo(line, err=True)
    for name, config in configs.items():
        if config.left_out:
            reasons = "; ".join(f"{reason}: {count:,}" for reason, count in config.left_out.items())
            click.echo(
                f"  {name}: {config.drafted - config.rows:,} of {config.drafted:,} left out ({reasons})"
            )
    if built.unbuilt:
        lacking = counted(len(built.unbuilt), "config")
        click.echo(f"It lacks {lacking} of its recipe. Build without --only for the whole.", err=True)
    if large := oversized_configs(built.manifest):
        click.echo(
            f"`load_dataset` may fail on JSONL rows as large as those of {', '.join(large)}. "
            "Add parquet to `formats`, or use `hayrick.load`.",
            err=True,
        )


COMMANDS = (variants, init, plan, preview, build)
