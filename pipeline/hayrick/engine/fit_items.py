"""Laying out a list at one size."""

from collections import defaultdict
from functools import partial
from itertools import pairwise

import numpy as np

from hayrick.engine.fit_blocks import Costs, block_at, blocks_layout
from hayrick.engine.item_tables import ItemList
from hayrick.engine.layout import Bulk, Layout, Part, Seam, nearest
from hayrick.engine.spec import RowSpec
from hayrick.errors import RecipeError
from hayrick.variants import Blocks, Draft, Growing, Items, Needle


def list_layout(growing: Growing, size: int, spec: RowSpec, costs: Costs | None = None) -> Layout:
    """A Growing's draft at one size, with its haystack."""
    draft = growing.at_size(size, _Locator(spec))
    if isinstance(draft.haystack, Blocks):
        return blocks_layout(draft, list(draft.haystack.texts), spec, {} if costs is None else costs)
    return _lay_out(draft, spec)


class _Locator:
    """Gives the position of the item or block that stands at a depth. A draft may ask often of one list."""

    def __init__(self, spec: RowSpec) -> None:
        self._spec = spec
        self._items: Items | None = None
        self._shares = np.zeros(0)

    def __call__(self, items: Items | Blocks, depth: float) -> int:
        if isinstance(items, Blocks):
            return block_at(items, depth)
        if items is not self._items:
            totals = ItemList(items, self._spec.sources, self._spec.owner).totals[0]
            # An item that becomes the needle is no longer part of the haystack, and items differ in size.
            self._shares = totals[:-1] / np.maximum(totals[-1] - np.diff(totals), 1)
            self._items = items
        return int(abs(self._shares - depth / 100).argmin())


def _lay_out(draft: Draft, spec: RowSpec) -> Layout:
    items = draft.haystack
    if not isinstance(items, Items):
        raise RecipeError(
            "The haystack of a Growing's draft must be Items or Blocks. For Prose, return a plain Draft."
        )
    listed = ItemList(items, spec.sources, spec.owner)
    totals = listed.totals
    needles: dict[int, list[Needle]] = defaultdict(list)
    for needle in sorted(draft.needles, key=lambda needle: needle.depth):
        gap = nearest(totals[0], needle.depth / 100 * totals[0, -1]) if needle.gap is None else needle.gap
        needles[gap].append(needle)
    # The last item has no closer, so it is a seam, as is each item after a needle or a replaced one.
    bounds = {0, max(items.count - 1, 0), items.count, *needles, *items.replaced}
    bounds.update(position + 1 for position in items.replaced)
    parts: list[Part] = []
    for start, stop in pairwise(sorted(bounds)):
        parts += (Seam(needle.text, needle) for needle in needles[start])
        parts.append(Seam(items.replaced[start] if start in items.replaced else listed.bare(start)))
        if stop > start + 1:
            costs = (totals[:, stop] - totals[:, start + 1]).tolist()
            parts.append(Bulk(costs, listed.text(stop - 1, stop), partial(listed.text, start + 1, stop)))
    parts += (Seam(needle.text, needle) for needle in needles[items.count])
    for place, part in enumerate(parts):
        if isinstance(part, Seam):
            opener = listed.opener if place else ""
            closer = listed.closer if place < len(parts) - 1 else ""
            parts[place] = Seam(opener + part.text + closer, part.needle)
    summable = [flag and not spec.recount for flag in listed.summable]
    return Layout(draft, parts, spec.tokenizers, summable)
