"""Places for distractors that do not set the asked needle apart."""

from hayrick.variants.draft import Cell, Needle

_FEWEST_DEPTHS = 3  # On fewer, all needles would stand in one or two heaps.
_TIE_BREAK = 1e-6


def depths_of(cell: Cell, count: int, group: int = 1) -> list[float]:
    """Depths for `count` needles, of which the first is the pinned one and gets `cell.depth`.

    The others are dealt out over the task's grid too, so that no place tells which needle is asked. Where
    needles come in groups, such as the links of a chain, only each group's first is, and the rest stand
    anywhere.
    """
    rng = cell.rng("depths")
    heads = iter([cell.depth, *_beside_the_pinned(cell, -(-count // group) - 1)])
    return [100 * rng.fraction() if place % group else next(heads) for place in range(count)]


def scattered(texts: list[str], cell: Cell) -> list[Needle]:
    """Unasked needles that stand as the one at `cell.depth` does."""
    depths = _beside_the_pinned(cell, len(texts))
    return [Needle(text, depth, asked=False) for text, depth in zip(texts, depths, strict=True)]


def _beside_the_pinned(cell: Cell, count: int) -> list[float]:
    rng = cell.rng("distractor depths")
    if len(cell.grid) < _FEWEST_DEPTHS or not count:
        return [100 * rng.fraction() for _ in range(count)]
    slots = rng.shuffled(cell.grid)
    pinned, *others = rng.shuffled(range(count + 1))
    # Any turn of the deal may be the pinned needle's, so it shares its depth as often as the others do.
    turn = slots.index(cell.depth) - pinned
    # Needles of one depth stand in the order of their turns, wherever the draft lists them.
    return [slots[(other + turn) % len(slots)] + (other - pinned) * _TIE_BREAK for other in others]
