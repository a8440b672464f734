"""What a build will take, worked out without building."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hayrick.building.inputs import Inputs
from hayrick.building.relocating import relocate
from hayrick.dataset.formats import FORMATS
from hayrick.dataset.manifest import Release
from hayrick.errors import HayrickError
from hayrick.recipe import Config, Recipe, select_configs
from hayrick.recipe.splits import bare_name, split_of
from hayrick.variants import Variant
from hayrick.versions.locked import find_locked

# The bytes that a token takes in JSONL and in Parquet, as measured on the shipped datasets.
_PROSE = (5.2, 1.8)
_OTHER_HAYSTACKS = {
    "noise": (3.7, 0.02),
    "needle": (2.7, 0.6),
    "absence": (2.7, 0.8),
    "aggregation": (3.1, 0.55),
    "cwe": (3.2, 1.3),
    "equations": (3.4, 1.0),
    "fwe": (2.5, 0.4),
    "graphwalks": (1.8, 0.6),
    "key_value": (1.7, 0.75),
    "kinship": (4.0, 0.95),
    "latent_list": (2.0, 0.4),
    "ledger": (4.4, 0.75),
    "longchat": (3.0, 0.6),
    "lrt": (2.9, 0.4),
    "overwrites": (4.0, 1.0),
    "passkey": (3.7, 0.02),
    "vt": (3.7, 0.02),
}
# The bytes of a row without its prompt, as JSON. It lists the row's needles.
_FEW_NEEDLES = 1200
_MANY_NEEDLES = {"aggregation": 4000, "equations": 8000, "ledger": 8000, "mrcr": 5000, "overwrites": 10_000}
_LONGEST_REPEAT = 400_000  # Parquet compresses a shared context away in rows of up to so many bytes.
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
    return [estimate(recipe, c, inputs.bare_spec(c).samples, locked.frozen) for c in configs]


def estimate(recipe: Recipe, config: Config, rows: int, frozen: Release | None = None) -> Estimate:
    """What so many rows of a config take. Unless it is `frozen`, they are taken to fill their windows."""
    known = frozen.all_configs.get(config.name) if frozen else None
    if known:
        row_tokens = known.tokens[0].total / known.rows
    else:
        row_tokens = max(config.task.budget(config.mean_length), 0) if config.length else _BARE_ROW_TOKENS
    size = rows * _row_bytes(recipe, config.task.variant, row_tokens)
    return Estimate(config.name, config.task.variant.name, rows, round(rows * row_tokens), round(size))


def _row_bytes(recipe: Recipe, variant: Variant, tokens: float) -> float:
    haystack = getattr(variant, "haystack", variant.name)  # Some variants offer several.
    plain, packed = (tokens * each for each in _OTHER_HAYSTACKS.get(haystack, _PROSE))
    if variant.rows_per_draft > 1 and plain < _LONGEST_REPEAT:
        packed *= 0.35
    copies = 2 if "messages" in FORMATS[recipe.row_format].types else 1
    answer = _MANY_NEEDLES.get(variant.name, _FEW_NEEDLES)
    sizes = {"jsonl": copies * plain + answer, "parquet": copies * packed}
    return answer + sum(sizes[kind] for kind in recipe.formats)  # The first is its line of answers.jsonl.


def size_text(size: float) -> str:
    for unit in ("kB", "MB", "GB"):
        size /= 1000
        if size < 1000:
            return f"{size:.1f} {unit}" if size < 10 else f"{size:.0f} {unit}"
    return f"{size / 1000:,.1f} TB"
