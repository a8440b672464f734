"""Renew cards/ from the shipped recipes and their locks.

No dataset is built. For a card that is out of date, one row of each task is made.
"""

import re
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from hayrick.building.preview import preview_row
from hayrick.building.records import example_among
from hayrick.cards.card import EXAMPLES_HEADING, render_card
from hayrick.dataset.manifest import Example, Release
from hayrick.errors import HayrickError
from hayrick.recipe import Recipe, load_recipe
from hayrick.versions.lock import read_lock
from hayrick.versions.locked import ADDED_LATER

_EXAMPLES = re.compile(rf"^### {EXAMPLES_HEADING}\n.*?^(?=## Configs\n)", re.MULTILINE | re.DOTALL)


def shipped(root: Path) -> Iterator[tuple[Path, Recipe, Release]]:
    """The path of each card, with its recipe and what is frozen of it."""
    for path in sorted(root.glob("recipes/*.yaml")):
        recipe = load_recipe(path)
        release = read_lock(path.with_name(f"{recipe.name}.lock")).release(recipe.version)
        if release is None:
            raise HayrickError(f"{recipe.name} {recipe.version} is not frozen. Run `hayrick freeze {path}`.")
        frozen = {key: value for key, value in release.recipe.items() if key not in ADDED_LATER}
        added = {key: value for key, value in recipe.resolved().items() if key in ADDED_LATER}
        yield (
            root / "cards" / f"{recipe.name}.md",
            recipe,
            release.model_copy(update={"recipe": frozen | added}),
        )


def examples(recipe: Recipe) -> dict[str, Example]:
    return {task: example_among(_rows(recipe, task)) for task in recipe.tasks}


def _rows(recipe: Recipe, task: str) -> Iterator[dict[str, Any]]:
    """A task's rows from the one that a build would show, made as they are asked for."""
    first = preview_row(recipe, [f"{task}-*"])
    yield first
    config, _, index = first["id"].partition("/")
    for later in count(int(index) + 1):
        yield preview_row(recipe, [config], later)


def stale(root: Path) -> list[Path]:
    """The pages that are missing, out of date or left over. Example rows are frozen, so are not compared."""
    wanted = {path: render_card(release, examples={}) for path, _, release in shipped(root)}
    left_over = [path for path in root.glob("cards/*.md") if path not in wanted]
    return [*(path for path, text in wanted.items() if _without_examples(path) != text), *left_over]


def _without_examples(path: Path) -> str | None:
    return _EXAMPLES.sub("", path.read_text("utf-8")) if path.is_file() else None


def renew(root: Path) -> None:
    cards = {path: (recipe, release) for path, recipe, release in shipped(root)}
    for path in stale(root):
        if path in cards:
            recipe, release = cards[path]
            _write(path, render_card(release, examples=examples(recipe)))
        else:
            path.unlink()
        print("Wrote" if path.exists() else "Removed", path.relative_to(root))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


if __name__ == "__main__":
    try:
        renew(Path(__file__).resolve().parents[1])
    except HayrickError as error:
        sys.exit(str(error))
