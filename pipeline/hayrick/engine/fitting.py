"""Fitting any draft to its length and depth."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from hayrick.engine.drafting import own_draft, with_joint_draft
from hayrick.engine.fit_blocks import blocks_layout
from hayrick.engine.fit_items import fit_items, list_layout
from hayrick.engine.fit_loosely import Hint, grow_from, grow_loosely, hint_of, take_blocks
from hayrick.engine.fit_prose import ProseFit, bare_layout, fewest_prose_tokens
from hayrick.engine.layout import Layout
from hayrick.engine.spec import RowSpec
from hayrick.errors import RecipeError
from hayrick.recipe.splits import TEST
from hayrick.variants import Blocks, Draft, Growing, Items, LeftOut

_ROWS_TO_SIZE = 5000
_SIZING_ROUNDS = 8
_ROWS_TO_HINT = 8


class _Latest(threading.local):
    """This thread's last fit, which the next rows need too if they share its context."""

    spec: RowSpec | None = None
    first: int = 0
    layouts: Sequence[Layout] = ()


class _LatestHint(threading.local):
    """The hint of the config that this thread last made a row of."""

    spec: RowSpec | None = None
    hint: Hint | None = None


_latest = _Latest()
_latest_hint = _LatestHint()


def lay_out(spec: RowSpec, index: int) -> Layout:
    """Draft a row, and give it the haystack that fills its window."""
    rows = spec.config.task.variant.rows_per_draft
    first = index - index % rows
    if rows > 1 and _latest.spec is spec and _latest.first == first:
        return _latest.layouts[index - first]
    layout, place = with_joint_draft(spec, first, lambda draft: _fitted(draft, spec, first))
    layouts = [layout, *layout.others][place : place + rows]
    if rows > 1:
        _latest.spec = spec
        _latest.first = first
        _latest.layouts = layouts
    return layouts[index - first]


def _fitted(draft: Draft | Growing, spec: RowSpec, index: int) -> Layout:
    if isinstance(draft, Growing) and (hint := _hint(spec)) and (layout := grow_from(hint, draft, spec)):
        return layout
    smallest = check_length(draft, spec)
    if not spec.config.length:
        return smallest
    if isinstance(draft, Growing):
        if _is_loose(smallest):
            return grow_loosely(draft, smallest, spec)[0]
        return fit_items(draft, smallest, spec)
    if isinstance(draft.haystack, Blocks):
        return take_blocks(draft, smallest, spec)
    return ProseFit(draft, spec.cell(index), spec, spec.budget - smallest.need).layout()


def _is_loose(layout: Layout) -> bool:
    haystack = layout.draft.haystack
    return isinstance(haystack, Blocks) or (isinstance(haystack, Items) and haystack.loose)


def _hint(spec: RowSpec) -> Hint | None:
    """Where the fits of a config start. Every worker finds the same hint, so each makes the same rows."""
    # In a further split each row has a spec of its own, so a hint would serve only one.
    if spec.config.split != TEST or not spec.config.length:
        return None
    if _latest_hint.spec is not spec:
        # Paired tasks must try the same sizes, so all take the hint of the task that they name.
        named = replace(spec.config, task=spec.pairing[0])
        _latest_hint.hint = _find_hint(replace(spec, config=named))
        _latest_hint.spec = spec
    return _latest_hint.hint


def _find_hint(spec: RowSpec) -> Hint | None:
    """The hint of the first row that has a draft, if that is a loose list or a Growing of blocks."""
    try:
        draft = next(_first_drafts(spec), None)
        if not isinstance(draft, Growing):
            return None
        smallest = check_length(draft, spec)
        return hint_of(draft, smallest, spec) if _is_loose(smallest) else None
    except (LeftOut, RecipeError):
        return None  # Making that row raises it again.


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
