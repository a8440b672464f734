"""The search for the size at which a list, or a run of blocks, fills a window."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from hayrick.engine.fit_blocks import Costs, blocks_layout
from hayrick.engine.fit_items import list_layout
from hayrick.engine.layout import Layout
from hayrick.engine.spec import RowSpec
from hayrick.engine.tolerances import BLOCKS_SHARE, PROSE_SLACK
from hayrick.errors import RecipeError
from hayrick.text.randomness import Ints
from hayrick.variants import Blocks, Draft, Growing, Items

_FIRST_CHARACTERS = 2**13
_FIRST_STEP = 32
_LARGEST_LEAP = 24  # A rate is trusted for so many times the amount that it was measured on.
_GUESSES = 10  # After these the search bisects, so it always ends.


class Hint(NamedTuple):
    """What the fit of one row tells of the others in its config."""

    size: int
    least_need: Ints
    """The tokens that it needs at its least size."""


def take_blocks(draft: Draft, smallest: Layout, spec: RowSpec) -> Layout:
    """The layout with as many of a plain draft's blocks as fit."""
    assert isinstance(draft.haystack, Blocks)
    supply = _Supply(draft.haystack.texts)
    costs: Costs = {}

    def at_size(size: int) -> Layout:
        return blocks_layout(draft, supply.texts[:size], spec, costs)

    return _search(at_size, supply, smallest.need, spec)[0] or smallest


def grow(growing: Growing, spec: RowSpec, hint: Hint) -> tuple[Layout | None, int]:
    """The layout that fills the window, and its size. There is none if only the least size could fit."""
    at_size = partial(list_layout, growing, spec=spec, costs={})
    return _search(at_size, _Steps(growing, spec, hint.size), hint.least_need, spec)


class _Supply:
    """Blocks that are drawn as they are needed. Their tokens grow with their characters."""

    fewest = 0
    first_amount = _FIRST_CHARACTERS

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts: list[str] = []
        self._source = iter(texts)
        self._totals = [0]

    def amount(self, size: int) -> int:
        return self._totals[size]

    def size_for(self, amount: float, least: int) -> int:
        """The size of about that amount, and at least `least`, unless the blocks run out before."""
        while self._totals[-1] < amount or len(self.texts) < least:
            if (text := next(self._source, None)) is None:
                return len(self.texts)
            self.texts.append(text)
            self._totals.append(self._totals[-1] + len(text) + 1)
        return max(bisect_left(self._totals, amount) - 1, least)


class _Steps:
    """The sizes of a Growing. Its tokens grow with its size."""

    def __init__(self, growing: Growing, spec: RowSpec, first: int) -> None:
        self.fewest = growing.fewest
        self.first_amount = first - growing.fewest if first > growing.fewest else _FIRST_STEP
        # Each step adds a token or more.
        self._most = spec.budget + growing.fewest if growing.most is None else growing.most

    def amount(self, size: int) -> int:
        return size - self.fewest

    def size_for(self, amount: float, least: int) -> int:
        return min(max(self.fewest + int(amount), least), self._most)


def _search(
    at_size: Callable[[int], Layout], sizes: _Supply | _Steps, least_need: Ints, spec: RowSpec
) -> tuple[Layout | None, int]:
    """Guess sizes from the rate so far, until one leaves little unused or the next one is too large.

    Returns the best layout above the least size, if one fits, and its size.
    """
    best = None
    fitting = sizes.fewest
    too_many = None
    amount = float(sizes.first_amount)
    needs = {0: least_need}
    while fitting + 1 != too_many:
        size = sizes.size_for(amount, fitting + 1)
        if size == fitting:
            _check_full(best.need if best else least_need, sizes.amount(size), amount, spec)
            break
        if too_many is not None:
            size = min(size, too_many - 1) if len(needs) <= _GUESSES else (fitting + too_many) // 2
        layout = at_size(size)
        slack = spec.budget - layout.need.max()
        enough = _allowed_slack(layout, spec)
        if slack < 0:
            too_many = size
        elif slack <= enough:
            return layout, size
        else:
            best = layout
            fitting = size
        needs[sizes.amount(size)] = layout.need
        amount = _next_amount(needs, sizes.amount(size), spec.budget - enough / 2)
    return best, fitting


def _allowed_slack(layout: Layout, spec: RowSpec) -> int:
    """The tokens that may stay unused although more would fit. A list that is not loose leaves none."""
    haystack = layout.draft.haystack
    if isinstance(haystack, Items) and not haystack.loose:
        return 0
    return max(PROSE_SLACK, int(spec.budget * BLOCKS_SHARE))


def _next_amount(needs: dict[int, Ints], last: int, wanted_tokens: float) -> float:
    """The amount that would take the wanted tokens, going by what each amount so far needed."""
    # Later items may cost more than early ones, so the rate is taken from near by, over enough of them.
    apart = (other for other in needs if abs(other - last) >= max(_FIRST_STEP, last // 4))
    other = min(apart, key=lambda other: abs(other - last), default=0)
    rates = np.maximum(abs(needs[last] - needs[other]), 1) / abs(last - other)
    step = float(((wanted_tokens - needs[last]) / rates).min())
    return min(last + step, _LARGEST_LEAP * last)


def _check_full(need: Ints, amount: int, wanted_amount: float, spec: RowSpec) -> None:
    """Refuse a haystack that has run out, unless no further item would have fitted anyway."""
    if (amount and wanted_amount < amount + 1) or spec.budget - need.max() <= PROSE_SLACK:
        return
    raise RecipeError(
        f"The haystack runs out after {need.max():,} of the {spec.budget:,} tokens. "
        "Use a shorter length, or give the task more text or another kind of key."
    )
