"""Fitting any draft to its length and depth."""

from dataclasses import replace

from hayrick.engine.fit_items import fit_items, list_layout
from hayrick.engine.fit_prose import ProseFit, bare_layout, fewest_prose_tokens
from hayrick.engine.layout import Layout
from hayrick.engine.spec import RowSpec
from hayrick.errors import RecipeError
from hayrick.variants import Draft, Growing, LeftOut

_ROWS_TO_SIZE = 5000
_SIZING_ROUNDS = 8


def lay_out(spec: RowSpec, index: int) -> Layout:
    """Draft a row, and give it the haystack that fills its window."""
    cell = spec.cell(index)
    draft = spec.draft(index)
    smallest = check_length(draft, spec)
    if not cell.length:
        return smallest
    if isinstance(draft, Growing):
        return fit_items(draft, smallest, spec)
    return ProseFit(draft, cell, spec, spec.budget - smallest.tokens).layout()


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
    if isinstance(draft, Growing):
        layout = list_layout(draft, draft.fewest, spec)
        haystack = 0
    else:
        layout = bare_layout(draft, spec)
        haystack = fewest_prose_tokens(draft)
    return layout, int(layout.tokens.max()) + haystack + spec.config.task.reserve


def _smallest_length(spec: RowSpec, length: int) -> int:
    """The shortest length that holds every row. It is found by trial, as filler depends on it."""
    for _ in range(_SIZING_ROUNDS):
        longer = replace(spec, config=replace(spec.config, length=length))
        drafts = (longer.draft(index) for index in range(min(spec.samples, _ROWS_TO_SIZE)))
        need = max(_smallest(draft, longer)[1] for draft in drafts)
        if need <= length:
            break
        length = need
    return length
