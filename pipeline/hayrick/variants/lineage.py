"""The family tree of the tests, from their origin records."""

from collections.abc import Iterable

from hayrick.variants.base import Origin
from hayrick.variants.origins import ANCESTORS
from hayrick.variants.registry import all_variants


def all_origins() -> dict[str, Origin]:
    """Every work that an installed variant follows or came from, by title."""
    origins = [*(variant.origin for variant in all_variants().values()), *ANCESTORS]
    return {origin.title: origin for origin in origins}


def with_ancestors(origins: Iterable[Origin]) -> list[Origin]:
    """These works and then those that they came from, nearest first, each once."""
    known = all_origins()
    queue = list(origins)
    found: dict[str, Origin] = {}
    while queue:
        origin = queue.pop(0)
        if origin.title not in found:
            found[origin.title] = origin
            queue += [known[parent] for parent in origin.parents if parent in known]
    return list(found.values())
