"""The ways in: a file, a shipped recipe's name, a text or a mapping."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hayrick.errors import RecipeError
from hayrick.recipe.inherited import Inherited, find_inherited
from hayrick.recipe.limits import MAX_BYTES
from hayrick.recipe.messages import did_you_mean
from hayrick.recipe.model import Recipe
from hayrick.recipe.parsing import from_yaml
from hayrick.recipe.resolving import resolve
from hayrick.recipe.source import Source, from_python
from hayrick.text.decoding import read_text

_PACKAGE = Path(__file__).resolve().parents[1]


def shipped_recipes(group: str = "") -> dict[str, Path]:
    """By name: the standard recipes, or those of a group such as `large`."""
    installed = _PACKAGE / "recipes"
    folder = installed if installed.is_dir() else _PACKAGE.parents[1] / "recipes"
    return {path.stem: path for path in sorted((folder / group).glob("*.yaml"))}


def load_recipe(spec: str | Path) -> Recipe:
    """Read a recipe file or, if there is no such file, the shipped recipe of that name."""
    path = _find(spec)
    return _with_lock(_source_in(path), path.absolute().parent, path.absolute())


def parse_recipe(text: str, source_name: str, folder: Path) -> Recipe:
    """Read a recipe from YAML text. Its paths and its lock are looked for in `folder`."""
    return _with_lock(from_yaml(text, source_name), folder)


def recipe_from_data(data: Mapping[str, Any], folder: Path, source_name: str = "recipe") -> Recipe:
    """Read a recipe from a mapping. Its paths and its lock are looked for in `folder`."""
    return _with_lock(from_python(data, source_name), folder)


def stored_recipe(data: Mapping[str, Any], source_name: str = "recipe", folder: Path = Path()) -> Recipe:
    """Read the resolved recipe of a manifest or a lock, which leaves nothing unsaid."""
    return resolve(from_python(data, source_name), Inherited(stored=True), folder)


def stored_recipe_file(path: Path) -> Recipe:
    """Read a dataset's recipe.yaml for what it says itself, whatever the manifest beside it says."""
    return resolve(_source_in(path), Inherited(stored=True), path.parent)


def _source_in(path: Path) -> Source:
    return from_yaml(read_text(path, limit=MAX_BYTES + 1), str(path))


def _with_lock(source: Source, folder: Path, path: Path | None = None) -> Recipe:
    return resolve(source, find_inherited(source.data, folder, path), folder, path)


def _find(spec: str | Path) -> Path:
    path = Path(spec)
    try:
        if path.is_file():
            return path
        exists = path.exists()
    except OSError as error:
        raise RecipeError(f"Cannot read {path}: {error.strerror}.") from None
    shipped = shipped_recipes() | shipped_recipes("large") | shipped_recipes("online")
    if str(spec) in shipped:
        return shipped[str(spec)]
    if exists:
        raise RecipeError(f"{path} is not a regular file. Name the recipe's YAML file.")
    listing = f" The shipped recipes are: {', '.join(shipped)}." if shipped else ""
    raise RecipeError(f"There is no recipe file {spec}.{did_you_mean(str(spec), shipped)}{listing}")
