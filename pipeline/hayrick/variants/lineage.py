"""The family tree of the tests, from their origin records."""

from collections.abc import Iterable

from hayrick.variants import origins as built_in
from hayrick.variants.base import Origin
from hayrick.variants.registry import all_variants


def all_origins() -> dict[str, Origin]:
    """Every work that an installed variant follows or came from, by title."""
    origins = [*(variant.origin for variant in all_variants().values()), *built_in.ANCESTORS]
    return {origin.title: origin for origin in origins}


def with_ancestors(origins: Iterable[Origin]) -> list[Origin]:
    """These works and then those that they came from, nearest first, each once."""
    queue = list(origins)
    found: dict[str, Origin] = {}
    while queue:
        origin = queue.pop(0)
        if origin.title not in found:
            found[origin.title] = origin
            queue += filter(None, map(_by_title, origin.parents))
    return list(found.values())


def _by_title(title: str) -> Origin | None:
    """The work of that title. Hayrick's own are tried first, as the rest need every variant imported."""
    for origin in vars(built_in).values():
        if isinstance(origin, Origin) and origin.title == title:
            return origin
    return all_origins().get(title)
