"""What a build will take, worked out without building."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hayrick.building.inputs import Inputs
from hayrick.building.relocating import relocate
from hayrick.errors import HayrickError
from hayrick.recipe import Config, Recipe, select_configs
from hayrick.recipe.splits import TEST, bare_name, split_of
from hayrick.versions.locked import find_locked

# Measured on English prose under gpt2. Lists take less; other scripts and vocabularies may take more.
_BYTES_PER_TOKEN = {"jsonl": 5.3, "parquet": 2.0}
_ROW_BYTES = {"jsonl": 1000, "parquet": 150}
_BARE_ROW_TOKENS = 200


@dataclass(frozen=True)
class Estimate:
    config: str
    variant: str
    rows: int
    tokens: int
    bytes: int


def chosen_configs(recipe: Recipe, only: Sequence[str]) -> list[Config]:
    configs = {config.name: config for config in recipe.all_configs()}
    return [configs[name] for name in select_configs(configs, only)]


def share_globs(recipes: Sequence[Recipe], only: Sequence[str]) -> list[tuple[Recipe, list[str]]]:
    """The recipes in which `only` selects something, each with the names selected in it."""
    labels = [f"{recipe.name}@{recipe.version}" for recipe in recipes]
    for label in labels:
        if labels.count(label) > 1:
            raise HayrickError(f"Two of the recipes are {label}, and one would replace the other.")
    names = [[config.name for config in recipe.all_configs()] for recipe in recipes]
    chosen = set(select_configs([name for some in names for name in some], only))
    shares = [[_exactly(name) for name in some if name in chosen] for some in names]
    return [(recipe, share if only else []) for recipe, share in zip(recipes, shares, strict=True) if share]


def _exactly(name: str) -> str:
    """The glob that matches this config in its own split alone."""
    return f"{split_of(name)}/{bare_name(name)}"


def plan_recipe(recipe: Recipe, only: Sequence[str] = (), local_inputs: Path | None = None) -> list[Estimate]:
    """An estimate for each chosen config. A recipe whose build would fail at once is refused."""
    locked = find_locked(recipe)
    recipe = relocate(locked.apply(recipe), locked.nearest, local_inputs)
    configs = chosen_configs(recipe, only)
    inputs = Inputs(recipe)
    inputs.check_lengths(configs)
    inputs.check_haystack(configs)
    return [estimate(config, inputs.bare_spec(config).samples, recipe.formats) for config in configs]


def estimate(config: Config, rows: int, formats: tuple[str, ...]) -> Estimate:
    tokens = rows * (max(config.task.budget(config.mean_length), 0) if config.length else _BARE_ROW_TOKENS)
    size = sum(tokens * _BYTES_PER_TOKEN[kind] + rows * _ROW_BYTES[kind] for kind in formats)
    if config.split != TEST or config.task.system or config.task.variant.has_turns:
        size *= 2  # `messages` holds the text again.
    return Estimate(config.name, config.task.variant.name, rows, tokens, round(size))


def size_text(size: float) -> str:
    for unit in ("kB", "MB", "GB"):
        size /= 1000
        if size < 1000:
            return f"{size:.1f} {unit}"
    return f"{size / 1000:,.1f} TB"
