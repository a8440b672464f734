"""A recipe that a command writes for the user. A stamp in its first line shows whether it was edited."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from hayrick.errors import RecipeError
from hayrick.files import hash_text, write_whole
from hayrick.recipe import Recipe, dump_recipe, parse_recipe


@dataclass(frozen=True)
class MadeRecipe:
    recipe: Recipe
    path: Path
    """Where `save` puts it: OUT/NAME/NAME.yaml, which its lock will lie beside."""
    text: str

    @classmethod
    def of(cls, data: dict[str, Any], out: Path, maker: str, failure: str) -> Self:
        """Check the recipe, and that its place is free. Nothing is written.

        `maker` opens the stamp, and `failure` the message of a fault.
        """
        path = out.absolute() / data["name"] / f"{data['name']}.yaml"
        text = dump_recipe(data)
        try:
            recipe = parse_recipe(text, "", path.parent)
        except RecipeError as error:
            # The line is one of a text that the user has not seen.
            raise RecipeError(re.sub(r"^:?\d*: ", f"{failure}: ", str(error))) from None
        held = _read(path)
        if held and held != _stamped(held.partition("\n")[2], maker):
            raise RecipeError(
                f"{path} was edited, and would be overwritten. Build that file, or choose another --name."
            )
        return cls(recipe, path, _stamped(text, maker))

    @property
    def replaces_another(self) -> bool:
        return _read(self.path) not in ("", self.text)

    def save(self) -> None:
        write_whole(self.path, self.text)


def _stamped(text: str, maker: str) -> str:
    return f"# {maker} ({hash_text(text)[:16]}).\n{text}"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
