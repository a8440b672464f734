"""Finding the longest list that fits a window."""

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

_FIRST_STEP = 32
_GUESSES = 10  # After these the search bisects, so it always ends.


def list_layout(growing: Growing, size: int, spec: RowSpec, costs: Costs | None = None) -> Layout:
    """A Growing's draft at one size, with its haystack."""
    draft = growing.at_size(size, partial(locate, spec))
    if isinstance(draft.haystack, Blocks):
        return blocks_layout(draft, list(draft.haystack.texts), spec, {} if costs is None else costs)
    return _lay_out(draft, spec)


def largest_size(growing: Growing, spec: RowSpec) -> int:
    """The size that no fit goes beyond. Each step adds a token or more."""
    return spec.budget + growing.fewest if growing.most is None else growing.most


def fit_items(growing: Growing, smallest: Layout, spec: RowSpec) -> Layout:
    """The layout with the most items that fit. `smallest` is that with the fewest, which does."""
    best = smallest
    fitting = growing.fewest
    most = largest_size(growing, spec)
    too_many = most + 1
    size = growing.fewest + _FIRST_STEP
    guesses = 0
    tried = {fitting: smallest.need}
    while fitting + 1 < too_many:
        size = min(max(size, fitting + 1), too_many - 1) if guesses < _GUESSES else (fitting + too_many) // 2
        layout = list_layout(growing, size, spec)
        slack = spec.budget - layout.need
        if slack.min() >= 0:
            best = layout
            fitting = size
        else:
            too_many = size
        # Later items may cost more than early ones, so the rate is taken from near by, over enough items.
        apart = (other for other in tried if abs(other - size) >= _FIRST_STEP)
        other = min(apart, key=lambda other: abs(other - size), default=growing.fewest)
        rates = np.maximum(abs(layout.need - tried[other]), 1) / abs(size - other)
        tried[size] = layout.need
        step = int(np.floor((slack / rates).min()))
        if size == most and step > 0:
            raise RecipeError(
                f"The list runs out of keys at {most:,} items, which fill {layout.need.max():,} of the "
                f"{spec.budget:,} tokens. Use a shorter length, or another kind of key."
            )
        size = size + step
        guesses = guesses + 1
    return best


def locate(spec: RowSpec, items: Items | Blocks, depth: float) -> int:
    """The position of the item or block that stands at a depth."""
    if isinstance(items, Blocks):
        return block_at(items, depth)
    totals = ItemList(items, spec.sources, spec.owner).totals[0]
    # An item that becomes the needle is no longer part of the haystack, and items differ in size.
    others = totals[-1] - np.diff(totals)
    return int(abs(totals[:-1] - depth / 100 * others).argmin())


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
