"""Finding a size at which blocks, or a loose list, nearly fill a window."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from hayrick.engine.fit_blocks import Costs, blocks_layout
from hayrick.engine.fit_items import largest_size, list_layout
from hayrick.engine.layout import Layout
from hayrick.engine.spec import RowSpec
from hayrick.engine.tolerances import BLOCKS_SHARE, PROSE_SLACK
from hayrick.errors import RecipeError
from hayrick.variants import Blocks, Draft, Growing

_FIRST_CHARACTERS = 2**13
_FIRST_STEP = 32
_LARGEST_LEAP = 24  # A rate is trusted for so many times the amount that it was measured on.
_GUESSES = 10  # After these the search bisects, so it always ends.
_NEAR_TRIES = 6


@dataclass(frozen=True)
class Hint:
    """What one row's fit tells of the others of its config."""

    size: int
    """The size that would fill the window best."""
    rate: float
    """The tokens that a step in size adds."""


def take_blocks(draft: Draft, smallest: Layout, spec: RowSpec) -> Layout:
    """The layout with as many of a plain draft's blocks as fit."""
    assert isinstance(draft.haystack, Blocks)
    supply = _Supply(draft.haystack.texts)
    costs: Costs = {}
    layout, _ = _search(
        lambda size: blocks_layout(draft, supply.texts[:size], spec, costs), supply, smallest, spec
    )
    return layout


def grow_loosely(growing: Growing, smallest: Layout, spec: RowSpec) -> tuple[Layout, int]:
    """The layout of a Growing at a size that nearly fills the window, and that size."""
    return _search(partial(list_layout, growing, spec=spec, costs={}), _Steps(growing, spec), smallest, spec)


def hint_of(growing: Growing, smallest: Layout, spec: RowSpec) -> Hint | None:
    """Fit a row in full, and give the hint for the rows like it."""
    layout, size = grow_loosely(growing, smallest, spec)
    rate = (layout.need.max() - smallest.need.max()) / max(size - growing.fewest, 1)
    return Hint(size + _steps_to_fill(layout, rate, spec), rate) if rate > 0 else None


def grow_from(hint: Hint, growing: Growing, spec: RowSpec) -> Layout | None:
    """A layout near the hinted size that nearly fills the window, if a few tries find one."""
    most = largest_size(growing, spec)
    costs: Costs = {}
    best = None
    fitting = growing.fewest - 1
    too_many = most + 1
    size = hint.size
    for _ in range(_NEAR_TRIES):
        size = min(max(size, fitting + 1), too_many - 1)
        layout = list_layout(growing, size, spec, costs)
        slack = spec.budget - layout.need.max()
        if 0 <= slack <= _allowed_slack(spec):
            return layout
        if slack < 0:
            too_many = size
        else:
            best = layout
            fitting = size
        if fitting + 1 == too_many:
            # If even the largest size leaves room, the full search says what has run out.
            return best if fitting < most else None
        size += _steps_to_fill(layout, hint.rate, spec)
    return None


def _allowed_slack(spec: RowSpec) -> int:
    return max(PROSE_SLACK, int(spec.budget * BLOCKS_SHARE))


def _steps_to_fill(layout: Layout, rate: float, spec: RowSpec) -> int:
    """The change in size that would bring a layout to the middle of the allowed slack."""
    return round((spec.budget - _allowed_slack(spec) / 2 - int(layout.need.max())) / rate)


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

    first_amount = _FIRST_STEP

    def __init__(self, growing: Growing, spec: RowSpec) -> None:
        self.fewest = growing.fewest
        self._most = largest_size(growing, spec)

    def amount(self, size: int) -> int:
        return size - self.fewest

    def size_for(self, amount: float, least: int) -> int:
        return min(max(self.fewest + int(amount), least), self._most)


def _search(
    at_size: Callable[[int], Layout], sizes: _Supply | _Steps, smallest: Layout, spec: RowSpec
) -> tuple[Layout, int]:
    """Guess sizes from the rate so far, until one leaves little unused or the next one is too large.

    Returns the layout, and its size.
    """
    enough = _allowed_slack(spec)
    best = smallest
    fitting = sizes.fewest
    too_many = None
    amount = float(sizes.first_amount)
    guesses = 0
    while spec.budget - best.need.max() > enough and fitting + 1 != too_many:
        size = sizes.size_for(amount, fitting + 1)
        if size == fitting:
            raise RecipeError(
                f"The haystack runs out after {best.need.max():,} of the {spec.budget:,} tokens. "
                "Use a shorter length, or give the task more text."
            )
        if too_many is not None:
            size = min(size, too_many - 1) if guesses < _GUESSES else (fitting + too_many) // 2
        layout = at_size(size)
        if layout.need.max() <= spec.budget:
            best = layout
            fitting = size
        else:
            too_many = size
        rates = np.maximum(layout.need - smallest.need, 1) / sizes.amount(size)
        amount = float(((spec.budget - enough / 2 - smallest.need) / rates).min())
        amount = min(amount, _LARGEST_LEAP * sizes.amount(size))
        guesses += 1
    return best, fitting
