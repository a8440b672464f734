"""The shipped datasets at a glance, from their recipes and locks."""

import re
from dataclasses import dataclass

from hayrick.building.plan import estimate
from hayrick.dataset.manifest import Release
from hayrick.hub.names import shipped_datasets
from hayrick.recipe import stored_recipe
from hayrick.versions.lock import read_lock

_FIRST = ("standard", "frontier")


@dataclass(frozen=True)
class Listed:
    name: str
    version: str
    digest: str
    purpose: str
    tasks: list[str]
    lengths: list[int]
    rows: int
    tokens: int
    bytes: int
    """An estimate of its folder's size."""


def listed_datasets() -> list[Listed]:
    """The newest version of each, the suites first."""
    locks = (read_lock(recipe.with_suffix(".lock")) for recipe in shipped_datasets().values())
    listed = [_listed(lock.in_order()[-1]) for lock in locks if lock.versions]
    return sorted(listed, key=lambda each: _FIRST.index(each.name) if each.name in _FIRST else len(_FIRST))


def _listed(release: Release) -> Listed:
    recipe = stored_recipe(release.recipe)
    configs = release.configs
    return Listed(
        name=release.name,
        version=release.version,
        digest=release.digest,
        purpose=re.split(r"(?<=\.)\s+(?=[A-Z])", (recipe.description or "").strip())[0],
        tasks=list(recipe.tasks),
        lengths=sorted({config.length for config in configs.values()}),
        rows=sum(config.rows for config in configs.values()),
        tokens=sum(config.tokens[0].total for config in configs.values()),
        bytes=sum(estimate(recipe, c, configs[c.name].rows, release).bytes for c in recipe.configs()),
    )
