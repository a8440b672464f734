"""The tables of the contract test, one module for each family of variants.

SHAPES: for each variant, parameter sets besides its defaults. One may set `reserve`, or two `lengths`.
WITHOUT_NEEDLE: each task whose rows lack the asked needle, and the task that hides it for the same question.
    Where there is no such task, None, and the variant's DAMAGE has a "needle" that adds one.
DAMAGE: for each variant, its own "removed", "rival" or "leak", where the general one makes no sense.
"""

import pkgutil
from importlib import import_module

_FAMILIES = [import_module(f"shapes.{module.name}") for module in pkgutil.iter_modules(__path__)]

WITHOUT_NEEDLE, DAMAGE = (
    {key: value for family in _FAMILIES for key, value in getattr(family, table, {}).items()}
    for table in ("WITHOUT_NEEDLE", "DAMAGE")
)
SHAPES = {}
for family in _FAMILIES:
    for variant, shapes in getattr(family, "SHAPES", {}).items():
        SHAPES.setdefault(variant, {}).update(shapes)
