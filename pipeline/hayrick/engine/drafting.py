"""The draft that a row is fitted from: its own, joined with those of the rows that share its haystack."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from hayrick.engine.spec import RowSpec
from hayrick.errors import RecipeError
from hayrick.recipe import Task
from hayrick.variants import Blocks, Draft, Growing, Items, Locate, Prose

_SIZE_COMPARED = 8

T = TypeVar("T")


class _Parted(Exception):
    """Drafts that were alike at smaller sizes differ at this one."""

    def __init__(self, size: int) -> None:
        self.size = size


def own_draft(spec: RowSpec, index: int) -> Draft | Growing:
    """A row's draft, without those of the tasks that are paired with its own."""
    return _prepared(spec.draft(index), spec.config.task)


def with_joint_draft(spec: RowSpec, index: int, use: Callable[[Draft | Growing], T]) -> tuple[T, int]:
    """What `use` makes of the draft for all rows that share a haystack with this one.

    Paired tasks are fitted together, so that they get the very same text. One whose parameters lead to
    other needles, or to another kind of haystack, only draws from the same random streams. The second
    result is the place of this task's first row in the draft.
    """
    task = spec.config.task
    own = own_draft(spec, index)
    drafts = [
        own if member.name == task.name else _prepared(spec.draft(index, member), member)
        for member in spec.pairing
        if spec.config.length in member.lengths or member.name == task.name
    ]
    alike = [draft for draft in drafts if draft is own or _same_content(draft, own)]
    while len(alike) > 1:
        place = next(place for place, draft in enumerate(alike) if draft is own)
        try:
            return use(_combined(alike, _joined)), place * task.variant.rows_per_draft
        except _Parted as parted:
            still = [draft for draft in alike if draft is own or _same_at(parted.size, draft, own)]
            alike = still if len(still) < len(alike) else [own]
    return use(own), 0


def _prepared(draft: Draft | Growing, task: Task) -> Draft | Growing:
    """The draft with the task's options, once it is checked against what the variant declares."""
    variant = task.variant

    def prepare(drafts: Sequence[Draft]) -> Draft:
        (first,) = drafts
        if len(first.others) != variant.rows_per_draft - 1:
            raise RecipeError(f"{variant.name} must draft {variant.rows_per_draft - 1} `others`.")
        if first.others and isinstance(first.haystack, Prose):
            raise RecipeError("Only rows of Items or Blocks can share a context.")
        if first.turns != variant.has_turns or first.system:
            raise RecipeError(f"{variant.name} must set a draft's `turns` as `has_turns`, and no `system`.")
        return _with_options(first, task)

    return _combined([draft], prepare)


def _with_options(draft: Draft, task: Task) -> Draft:
    if draft.others:
        draft = replace(draft, others=[_with_options(other, task) for other in draft.others])
    if task.system:
        draft = replace(draft, system=task.system)
    if task.scorer and draft.scorer != "absent":
        draft = replace(draft, scorer=task.scorer)
    return task.answer_line.added_to(draft) if task.answer_line else draft


def _joined(drafts: Sequence[Draft]) -> Draft:
    first, *others = (replace(row, others=()) for draft in drafts for row in (draft, *draft.others))
    return replace(first, others=others)


def _combined(
    drafts: Sequence[Draft | Growing], combine: Callable[[Sequence[Draft]], Draft]
) -> Draft | Growing:
    """What `combine` makes of the drafts: at once, or at each size if they grow."""
    first = drafts[0]
    if isinstance(first, Draft):
        return combine([draft for draft in drafts if isinstance(draft, Draft)])

    def at_size(size: int, locate: Locate) -> Draft:
        sized = [draft.at_size(size, locate) for draft in drafts if isinstance(draft, Growing)]
        if not all(_same_content(sized[0], other) for other in sized[1:]):
            raise _Parted(size)
        return combine(sized)

    return replace(first, at_size=at_size)


def _same_content(one: Draft | Growing, other: Draft | Growing) -> bool:
    if isinstance(one, Growing) and isinstance(other, Growing):
        size = one.fewest + _SIZE_COMPARED
        same_sizes = (one.fewest, one.most) == (other.fewest, other.most)
        return same_sizes and _same_at(min(size, one.most or size), one, other)
    if isinstance(one, Growing) or isinstance(other, Growing):
        return False
    return list(one.needles) == list(other.needles) and _same_haystack(one.haystack, other.haystack)


def _same_at(size: int, one: Draft | Growing, other: Draft | Growing) -> bool:
    assert isinstance(one, Growing) and isinstance(other, Growing)
    return _same_content(one.at_size(size, _at_the_start), other.at_size(size, _at_the_start))


def _same_haystack(one: Prose | Items | Blocks, other: Prose | Items | Blocks) -> bool:
    if isinstance(one, Items) and isinstance(other, Items):
        return _comparable(one) == _comparable(other)
    if isinstance(one, Blocks) and isinstance(other, Blocks):
        # A generator cannot be compared without using it up.
        listed = isinstance(one.texts, Sequence)
        return one.separator == other.separator and (not listed or one.texts == other.texts)
    return isinstance(one, Prose) and one == other


def _comparable(items: Items) -> dict[str, object]:
    """A list's fields, with its ids as bytes: numpy's `==` gives no yes or no."""
    columns = {name: (pool, ids.tobytes()) for name, (pool, ids) in items.columns.items()}
    return vars(items) | {"columns": columns}


def _at_the_start(items: Items | Blocks, depth: float) -> int:
    return 0
