"""Fitting any draft to its length and depth."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from hayrick.engine.drafting import own_draft, with_joint_draft
from hayrick.engine.fit_blocks import blocks_layout
from hayrick.engine.fit_items import list_layout
from hayrick.engine.fit_prose import ProseFit, bare_layout, fewest_prose_tokens
from hayrick.engine.layout import Layout
from hayrick.engine.sizing import Hint, grow, take_blocks
from hayrick.engine.spec import RowSpec
from hayrick.errors import RecipeError
from hayrick.recipe.splits import TEST
from hayrick.variants import Blocks, Draft, Growing, LeftOut

_ROWS_TO_SIZE = 5000
_SIZING_ROUNDS = 8
_ROWS_TO_HINT = 8


class Fitter:
    """Fits the rows of one config. What it keeps between rows saves time, and changes no row."""

    def __init__(self, spec: RowSpec) -> None:
        self._spec = spec
        self._shared: dict[int, Sequence[Layout]] = {}
        """The last fit, by its first row. The next rows need it too if they share its context."""

    def lay_out(self, index: int) -> Layout:
        """Draft a row, and give it the haystack that fills its window."""
        rows = self._spec.config.task.variant.rows_per_draft
        first = index - index % rows
        if first not in self._shared:
            layout, place = with_joint_draft(self._spec, first, partial(self._fitted, index=first))
            self._shared = {first: [layout, *layout.others][place : place + rows]}
        return self._shared[first][index - first]

    def _fitted(self, draft: Draft | Growing, index: int) -> Layout:
        spec = self._spec
        if isinstance(draft, Growing) and spec.config.length:
            hint = self._hint or Hint(draft.fewest, check_length(draft, spec).need)
            return grow(draft, spec, hint)[0] or check_length(draft, spec)
        smallest = check_length(draft, spec)
        if isinstance(draft, Growing) or not spec.config.length:
            return smallest
        if isinstance(draft.haystack, Blocks):
            return take_blocks(draft, smallest, spec)
        return ProseFit(draft, spec.cell(index), spec, spec.budget - smallest.need).layout()

    @cached_property
    def _hint(self) -> Hint | None:
        """From the config's first row. Every worker finds the same, so each makes the same rows."""
        if self._spec.config.split != TEST:
            return None  # Each row has a spec of its own there, so a hint would serve only one.
        # Paired tasks must try the same sizes, so all take the hint of the task that they name.
        spec = replace(self._spec, config=replace(self._spec.config, task=self._spec.pairing[0]))
        with suppress(LeftOut, RecipeError):  # Making that row raises it again.
            if isinstance(draft := next(_first_drafts(spec), None), Growing):
                least_need = check_length(draft, spec).need
                return Hint(grow(draft, spec, Hint(draft.fewest, least_need))[1], least_need)
        return None


def _first_drafts(spec: RowSpec) -> Iterator[Draft | Growing]:
    for index in range(_ROWS_TO_HINT):
        with suppress(LeftOut):
            yield own_draft(spec, index)


def check_length(draft: Draft | Growing, spec: RowSpec) -> Layout:
    """The draft's smallest layout, if the window can hold it."""
    smallest, need = _smallest(draft, spec)
    if 0 < spec.config.length < need:
        if isinstance(draft, Draft) and draft.optional:
            raise LeftOut("too long")
        task = spec.config.task
        raise RecipeError(
            f"The length {spec.config.length} cannot hold the prompt and needles of {task.name}, some "
            f"haystack, and the reserve of {task.reserve} tokens. The smallest length that works is "
            f"{_smallest_length(spec, need)}."
        )
    return smallest


def _smallest(draft: Draft | Growing, spec: RowSpec) -> tuple[Layout, int]:
    """The layout with the least haystack, and the shortest length that holds it."""
    haystack = 0
    if isinstance(draft, Growing):
        layout = list_layout(draft, draft.fewest, spec)
    elif isinstance(draft.haystack, Blocks):
        layout = blocks_layout(draft, [], spec, {})
    else:
        layout = bare_layout(draft, spec)
        haystack = fewest_prose_tokens(draft)
    task = spec.config.task
    tokens = int(layout.need.max()) + haystack
    length = int((tokens + task.reserve) / (1 - task.headroom / 100))
    while task.budget(length) < tokens:
        length += 1
    return layout, length


def _smallest_length(spec: RowSpec, length: int) -> int:
    """The shortest length that holds every row. It is found by trial, as filler depends on it."""
    for _ in range(_SIZING_ROUNDS):
        longer = replace(spec, config=replace(spec.config, length=length))
        smallest = partial(_smallest, spec=longer)
        found = (
            with_joint_draft(longer, index, smallest)[0] for index in range(min(spec.samples, _ROWS_TO_SIZE))
        )
        need = max(length_needed for _, length_needed in found)
        if need <= length:
            break
        length = need
    return length
