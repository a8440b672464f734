"""The least that a recipe must state to mean what it means."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import ValidationError

from hayrick.variants import Variant

Defaults = Callable[[type[Variant], Mapping[str, Any]], dict[str, Any]]


def changed_parameters(variant: Variant, texts: Defaults = lambda kind, given: {}) -> dict[str, Any]:
    """The parameters that differ from the variant's defaults, and from a language's `texts`.

    They are found by trial, as some defaults follow from other parameters.
    """
    stated = variant.model_dump(mode="json", by_alias=True)
    revision = {"revision": stated.pop("revision")}
    before = None
    while stated != before:
        before = stated
        for name in reversed(before):
            rest = {key: value for key, value in stated.items() if key != name}
            if _gives(texts(type(variant), rest) | revision | rest, variant):
                stated = rest
    return stated


def _gives(parameters: dict[str, Any], variant: Variant) -> bool:
    try:
        return type(variant).model_validate(parameters).model_dump() == variant.model_dump()
    except ValidationError:
        return False
