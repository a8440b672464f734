"""Scorers that belong to one variant each. Every module here is imported, which registers its scorers.

They get the raw reply, whichever rules are asked for, and drop its reasoning with `without_reasoning`.
"""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
