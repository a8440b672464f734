"""The variants by name: Hayrick's own, and those that other packages register through an entry point."""

import inspect
import logging
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points

from hayrick.errors import HayrickError, RecipeError
from hayrick.scoring.registry import find_scorer
from hayrick.variants.base import Variant

ENTRY_POINTS = "hayrick.variants"

# Each class lives in the module of its variant's name, which is imported on first use.
_BUILT_IN = {
    "lrt": "Lrt",
    "longchat": "Longchat",
    "kamradt": "Kamradt",
    "arize": "Arize",
    "lwm": "Lwm",
    "babilong": "Babilong",
    "passkey": "Passkey",
    "key_value": "KeyValue",
    "counting_stars": "CountingStars",
    "uuid_chain": "UuidChain",
    "ruler_niah": "RulerNiah",
    "vt": "VariableTracking",
    "cwe": "CommonWords",
    "fwe": "FrequentWords",
    "facts": "Facts",
    "mrcr": "Mrcr",
    "graphwalks": "Graphwalks",
    "document_qa": "DocumentQa",
    "association": "Association",
    "aggregation": "Aggregation",
    "kinship": "Kinship",
    "overwrites": "Overwrites",
    "ledger": "Ledger",
    "equations": "Equations",
    "latent_list": "LatentList",
    "absence": "Absence",
}

IMPORTED = (
    "imported_ruler",
    "imported_babilong",
    "imported_longeval",
    "imported_mrcr",
    "imported_graphwalks",
)
"""The variants that `hayrick import` writes into recipes. They make no rows, so they are not listed."""


@cache
def all_variants() -> dict[str, type[Variant]]:
    """Every variant by name. A plug-in that cannot be loaded is logged and left out."""
    variants = {name: _built_in(name) for name in _BUILT_IN}
    for name in dict.fromkeys(entry.name for entry in _plugins()):
        try:
            variants[name] = find_variant(name)
        except HayrickError as error:
            logging.getLogger(__name__).warning("%s", error)
    return variants


def find_variant(name: str) -> type[Variant]:
    """The class of a variant. Raises RecipeError if there is none, or if its plug-in is faulty."""
    plugins = [entry.name for entry in _plugins()]
    if name in plugins:
        return _load_plugin(name)
    if name in IMPORTED:
        imported: type[Variant] = import_module("hayrick.layouts.imported").VARIANTS[name]
        return imported
    if name not in _BUILT_IN:
        names = [*_BUILT_IN, *plugins]
        guess = "".join(f" Did you mean {close}?" for close in get_close_matches(name.lower(), names, n=1))
        raise RecipeError(f"There is no variant {name!r}.{guess} The variants are: {', '.join(names)}.")
    return _built_in(name)


def _built_in(name: str) -> type[Variant]:
    kind: type[Variant] = getattr(import_module(f"hayrick.variants.{name}"), _BUILT_IN[name])
    return kind


@cache
def _plugins() -> tuple[EntryPoint, ...]:
    return tuple(entry_points(group=ENTRY_POINTS))


def _load_plugin(name: str) -> type[Variant]:
    entry, *others = (entry for entry in _plugins() if entry.name == name)
    if others or name in _BUILT_IN:
        other = others[0].value if others else "Hayrick"
        raise RecipeError(
            f"The variant {name!r} is in both {entry.value} and {other}. Rename or uninstall one."
        )
    try:
        kind = entry.load()
    except Exception as error:  # Another package's code can raise anything.
        raise RecipeError(f"The variant {name!r} cannot be loaded from {entry.value}: {error!r}.") from error
    if not (isinstance(kind, type) and issubclass(kind, Variant)) or inspect.isabstract(kind):
        raise RecipeError(f"{entry.value} is not a subclass of Variant with `draft` and `solve`.")
    if getattr(kind, "name", None) != name or not (hasattr(kind, "summary") and hasattr(kind, "origin")):
        raise RecipeError(
            f"{entry.value} needs a `summary`, an `origin`, and its entry point's `name`, {name!r}."
        )
    _check_scorers(kind, entry)
    return kind


def _check_scorers(kind: type[Variant], entry: EntryPoint) -> None:
    if isinstance(kind.scorers, str):
        raise RecipeError(f"The `scorers` of {entry.value} must be a tuple: ({kind.scorers!r},).")
    for scorer in filter(None, (*kind.scorers, kind.origin.scorer)):
        try:
            find_scorer(scorer)
        except HayrickError as error:
            raise RecipeError(f"{entry.value} names a scorer that does not exist. {error}") from None
