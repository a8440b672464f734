"""Renew cards/ from the shipped recipes and their locks, once the recipes' prose is found to be current.

No dataset is built.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from hayrick.cards.card import render_card
from hayrick.cards.columns import COLUMNS
from hayrick.dataset.manifest import Release
from hayrick.errors import HayrickError
from hayrick.recipe import Recipe, length_name, load_recipe
from hayrick.scoring import SCORERS
from hayrick.variants import all_variants
from hayrick.versions.lock import lock_path, read_lock
from hayrick.versions.locked import ADDED_LATER

_WORDS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty
"""
NUMBER_WORDS = _WORDS.split()
NAME = re.compile(r"`([a-z][a-z0-9_]*(?:-[0-9]+[kM]?)?)(?:@([0-9.]+))?`")
LENGTH = re.compile(r"(?<![\w.-])[0-9]+[kM]\b")
# A word such as "other" or "of" would make it a count of a part.
COUNT = re.compile(
    rf"(?<![\w.,-])([0-9][0-9,]*|{'|'.join(NUMBER_WORDS[2:])}) (?:(?!other|of|more)[a-z]+ )?"
    r"(task|test|config|row)s\b",
    re.IGNORECASE,
)


def frozen_release(recipe: Recipe) -> Release:
    """What is frozen of a recipe, with the keys that it may have gained since."""
    release = read_lock(lock_path(recipe)).release(recipe.version)
    if release is None:
        raise HayrickError(
            f"{recipe.name} {recipe.version} is not frozen. Run `hayrick freeze {recipe.path}`."
        )
    frozen = {key: value for key, value in release.recipe.items() if key not in ADDED_LATER}
    added = {key: value for key, value in recipe.resolved().items() if key in ADDED_LATER}
    return release.model_copy(update={"recipe": frozen | added})


def prose_faults(root: Path) -> list[str]:
    """What the shipped recipes say of datasets, tasks and figures that they do not bear out."""
    paths = sorted([*root.glob("recipes/*.yaml"), *root.glob("recipes/large/*.yaml")])
    recipes = {recipe.name: recipe for recipe in map(load_recipe, paths)}
    faults = []
    for recipe in recipes.values():
        texts = [recipe.title, recipe.description, recipe.card, *recipe.errata]
        paragraphs = [part for text in texts if text for part in re.split(r"\n\n|\n(?=[|-])", text)]
        found = list(_wrong_names(recipe.changes or "", recipe, recipes))
        for paragraph in paragraphs:
            found += _wrong_names(paragraph, recipe, recipes)
            found += _wrong_figures(paragraph, _spoken_of(paragraph, recipe, recipes))
        faults += [f"{recipe.path.relative_to(root)}: {fault}" for fault in dict.fromkeys(found)]
    return faults


def _spoken_of(text: str, recipe: Recipe, recipes: dict[str, Recipe]) -> list[Recipe]:
    """The recipe, and the other datasets that the text names."""
    names = [name for name, _ in NAME.findall(text) if name in recipes and name not in recipe.tasks]
    return [recipe, *(recipes[name] for name in names)]


def _wrong_names(text: str, recipe: Recipe, recipes: dict[str, Recipe]) -> Iterator[str]:
    known = {*recipes, *all_variants(), *SCORERS, *COLUMNS}
    for each in _spoken_of(text, recipe, recipes):
        known |= {*_words_in(each.resolved()), *(config.name for config in each.configs())}
    for name, version in NAME.findall(text):
        if name not in known:
            yield f"`{name}` is no dataset, task, variant, scorer, column or key."
        elif version and (name not in recipes or version not in read_lock(lock_path(recipes[name])).versions):
            yield f"`{name}@{version}` is in no lock."


def _words_in(value: object) -> Iterator[str]:
    """The keys of a resolved recipe, and those of its values that are texts."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        yield from (word for item in value for word in _words_in(item))
    elif isinstance(value, str):
        yield value


def _wrong_figures(text: str, recipes: list[Recipe]) -> Iterator[str]:
    lengths = {length_name(config.length) for recipe in recipes for config in recipe.configs()}
    for length in LENGTH.findall(text):
        if length not in lengths:
            yield f"{length} is none of its lengths."
    for found in COUNT.finditer(text):
        written, noun = found.groups()
        number = (
            int(written.replace(",", "")) if written[0].isdigit() else NUMBER_WORDS.index(written.lower())
        )
        counts = {count for recipe in recipes for count in _counts(recipe, noun.lower())}
        # After a paragraph's first sentence, a few tasks may be spoken of.
        is_part = noun.lower() in ("task", "test") and number < max(counts) and ". " in text[: found.start()]
        if number not in counts and not is_part:
            yield f"it says {written} {noun}s, and has {' or '.join(map(str, sorted(counts)))}."


def _counts(recipe: Recipe, noun: str) -> set[int]:
    """What a count of these may be: that of the whole, or of a part such as a config, length or depth."""
    configs = recipe.configs()
    if noun in ("task", "test"):
        by_variant = Counter(task.variant.name for task in recipe.tasks.values())
        return {len(recipe.tasks), *by_variant.values(), *([len(by_variant)] if noun == "test" else [])}
    counts: Counter[object] = Counter()
    for config in configs:
        size = config.task.samples if noun == "row" else 1
        for group in ("", config.name, config.task.name, config.length):
            counts[group] += size if isinstance(size, int) else 0
    if noun == "config":
        return set(counts.values())
    at_a_depth = {counts[config.name] // len(config.task.depths) for config in configs}
    return {*counts.values(), *at_a_depth, *(config.task.variant.rows_per_draft for config in configs)}


def wanted_cards(root: Path) -> dict[Path, str]:
    recipes = map(load_recipe, sorted(root.glob("recipes/*.yaml")))
    return {root / "cards" / f"{recipe.name}.md": render_card(frozen_release(recipe)) for recipe in recipes}


def stale(root: Path) -> list[Path]:
    """The cards that are missing, out of date or left over."""
    wanted = wanted_cards(root)
    found = {path: path.read_text("utf-8") for path in root.glob("cards/*.md")}
    return [path for path in wanted | found if wanted.get(path) != found.get(path)]


def renew(root: Path) -> None:
    if faults := prose_faults(root):
        raise HayrickError("\n".join(faults))
    wanted = wanted_cards(root)
    (root / "cards").mkdir(exist_ok=True)
    for path in stale(root):
        if path in wanted:
            path.write_bytes(wanted[path].encode())
        else:
            path.unlink()
        print("Wrote" if path.exists() else "Removed", path.relative_to(root))


if __name__ == "__main__":
    try:
        renew(Path(__file__).resolve().parents[1])
    except HayrickError as error:
        sys.exit(str(error))
