"""Renew cards/ and docs/reference/lineage.md from the shipped recipes' locks. Nothing is built."""

import sys
from pathlib import Path

from hayrick.cards.card import render_card, render_lineage
from hayrick.errors import HayrickError
from hayrick.recipe import load_recipe
from hayrick.versions.lock import read_lock


def pages(root: Path) -> dict[Path, str]:
    texts = {root / "docs/reference/lineage.md": render_lineage()}
    for path in sorted(root.glob("recipes/*.yaml")):
        recipe = load_recipe(path)
        release = read_lock(path.with_name(f"{recipe.name}.lock")).release(recipe.version)
        if release is None:
            raise HayrickError(f"{recipe.name} {recipe.version} is not frozen. Run `hayrick freeze {path}`.")
        texts[root / "cards" / f"{recipe.name}.md"] = render_card(release)
    return texts


def stale(root: Path) -> dict[Path, str | None]:
    """The pages that are missing or out of date, with their text; None for a card that is left over."""
    wanted = dict.fromkeys(root.glob("cards/*.md")) | pages(root)
    return {
        path: text
        for path, text in wanted.items()
        if text is None or not path.is_file() or path.read_text("utf-8") != text
    }


def renew(root: Path) -> None:
    for path, text in stale(root).items():
        if text is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        print("Removed" if text is None else "Wrote", path.relative_to(root))


if __name__ == "__main__":
    try:
        renew(Path(__file__).resolve().parents[1])
    except HayrickError as error:
        sys.exit(str(error))
