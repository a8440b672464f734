"""The options that derive a new dataset from a recipe."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from hayrick.building.deriving import Overrides
    from hayrick.building.made_recipe import MadeRecipe
    from hayrick.recipe import Recipe


def derive_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --tokenizer, --lengths, --samples and --name, which the command gets as `overrides`."""

    @click.option(
        "--tokenizer",
        multiple=True,
        metavar="MODEL",
        help="Derive a dataset that is sized for this. Repeatable.",
    )
    @click.option(
        "--lengths", default="", metavar="LIST", help="Derive one with these lengths, as in 4k,32k."
    )
    @click.option(
        "--samples", type=click.IntRange(1), metavar="N", help="Derive one with N rows in each config."
    )
    @click.option("--name", help="The derived dataset's name. [default: RECIPE-MODEL or RECIPE-GRID]")
    @wraps(command)
    def deriving(
        tokenizer: tuple[str, ...], lengths: str, samples: int | None, name: str | None, **others: Any
    ) -> None:
        from hayrick.building.deriving import Overrides

        command(overrides=Overrides(tokenizer, lengths.replace(",", " ").split(), samples, name), **others)

    return deriving


def chosen_recipes(
    specs: Sequence[str], overrides: "Overrides", out: Path, inputs: Path | None
) -> tuple[list["Recipe"], "MadeRecipe | None"]:
    """The recipes that a command names or, with overrides, the one that is derived from the recipe named."""
    from hayrick.building.deriving import derive_recipe

    if not overrides:
        return [_recipe(spec) for spec in specs], None
    if len(specs) > 1:
        raise click.UsageError("--tokenizer, --lengths, --samples and --name take one RECIPE.")
    derived = derive_recipe(_recipe(specs[0]), overrides, out, inputs)
    return [derived.recipe], derived


def _recipe(spec: str) -> "Recipe":
    """A recipe file, a shipped recipe, or the recipe of a dataset in a folder or on the Hub."""
    from hayrick.dataset.manifest import RECIPE
    from hayrick.recipe import load_recipe

    path = Path(spec)
    if (path / RECIPE).is_file():
        return load_recipe(path / RECIPE)
    if "@" in spec and not path.exists():
        from hayrick.hub import open_dataset

        dataset = open_dataset(spec, rows=False)
        is_unbuilt = not (dataset.folder / RECIPE).is_file()
        return dataset.recipe if is_unbuilt else load_recipe(dataset.folder / RECIPE)
    return load_recipe(spec)
