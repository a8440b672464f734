"""Laying out a list at one size."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, partial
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
    needles: dict[int, list[Needle]] = defaultdict(list)
    totals = listed.totals[0]
    size = totals.item(-1)
    for needle in sorted(draft.needles, key=lambda needle: needle.depth):
        gap = nearest(totals, needle.depth / 100 * size) if needle.gap is None else needle.gap
        needles[gap].append(needle)
    summable = [flag and not spec.recount for flag in listed.summable]
    return Layout(draft, _parts(items, listed, needles), spec.tokenizers, summable)


def _parts(items: Items, listed: ItemList, needles: dict[int, list[Needle]]) -> list[Part]:
    """The list with the needles of each gap. Each stretch between them is one item and the bulk after it."""
    # The last item has no closer, so it is a seam, as is each item after a needle or a replaced one.
    after_replaced = (position + 1 for position in items.replaced)
    bounds = sorted({0, max(items.count - 1, 0), items.count, *needles, *items.replaced, *after_replaced})
    ends = listed.texts([end for start, stop in pairwise(bounds) for end in (start, stop - 1)])
    firsts = ends[::2]
    lasts = ends[1::2]
    cuts = [cut for start, stop in pairwise(bounds) for cut in (start + 1, stop)]
    totals = listed.totals.take(cuts, axis=1)
    costs = (totals[:, 1::2] - totals[:, ::2]).T.tolist()
    bulks = _Bulks(listed, cuts)

    def seam(text: str, needle: Needle | None = None) -> Seam:
        return Seam(listed.opener + text + listed.closer, needle)

    parts: list[Part] = []
    for place, (start, stop) in enumerate(pairwise(bounds)):
        parts += [seam(needle.text, needle) for needle in needles[start]]
        parts.append(seam(items.replaced[start]) if start in items.replaced else Seam(firsts[place]))
        if stop > start + 1:
            parts.append(Bulk(costs[place], lasts[place], partial(bulks.text, place)))
    parts += [seam(needle.text, needle) for needle in needles[items.count]]
    return _without_outer_separator(parts, listed)


def _without_outer_separator(parts: list[Part], listed: ItemList) -> list[Part]:
    if parts:
        assert isinstance(parts[0], Seam) and isinstance(parts[-1], Seam)
        parts[0].text = parts[0].text.removeprefix(listed.opener)
        parts[-1].text = parts[-1].text.removesuffix(listed.closer)
    return parts


@dataclass
class _Bulks:
    """The long runs of a list. They are written together, and only for the size that is chosen."""

    listed: ItemList
    cuts: list[int]
    """Where each starts and stops."""

    @cached_property
    def _texts(self) -> list[str]:
        return self.listed.runs(self.cuts)[::2]

    def text(self, place: int) -> str:
        return self._texts[place]
