"""The table of tasks: each one's world, story lengths and mix of questions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from hayrick.text.randomness import Rng
from hayrick.variants.babi.worlds import animals, errands, grids, motives, reports, sizes, walks
from hayrick.variants.babi.worlds.scene import ANY, EARLIER, LAST, Scene


@dataclass(frozen=True)
class Task:
    world: Callable[[Rng, int], Scene]
    lengths: tuple[int, ...]
    """Numbers of facts, each entry as likely as any other."""
    mix: Mapping[str, int]
    """The percentage of stories for each group of questions."""
    smallest_cap: int
    """Shorter stories alone cannot fill every group, so a shortcut would pay."""


def _even_lengths(*quartiles: int) -> tuple[int, ...]:
    """Even lengths with this minimum, three quartiles and maximum. The last quarter thins out to a tail."""
    spans = zip(pairwise(quartiles), (1, 1, 1, 5), strict=True)
    return tuple(
        2 * round((low + (high - low) * (step / 50) ** thinning) / 2)
        for (low, high), thinning in spans
        for step in range(51)
    )


def _walkers(party_size: int, *, pronouns: bool) -> Task:
    world = partial(walks.walks, party_size=party_size, pronouns=pronouns)
    return Task(world, _SHORT, _SOMETIMES_LAST, 4 if pronouns else 2)


_SHORT = (2, 4, 6, 8, 10)
_SOMETIMES_LAST = {LAST: 35, EARLIER: 65}
_YES_OR_NO = {"yes": 50, "no": 50}

TASKS = {
    1: _walkers(1, pronouns=False),
    2: Task(errands.object_places, _even_lengths(2, 8, 14, 20, 68), _SOMETIMES_LAST, 4),
    3: Task(errands.object_trails, _even_lengths(4, 26, 42, 64, 228), {LAST: 20, EARLIER: 80}, 4),
    4: Task(grids.rows, (2,), {LAST: 50, EARLIER: 50}, 2),
    5: Task(errands.gifts, _even_lengths(2, 8, 16, 24, 126), _SOMETIMES_LAST, 2),
    6: Task(errands.presence, _even_lengths(2, 4, 6, 8, 26), _YES_OR_NO, 2),
    7: Task(errands.counts, _even_lengths(2, 4, 8, 10, 52), {"none": 45, "one": 45, "several": 10}, 2),
    8: Task(errands.loads, _even_lengths(2, 4, 8, 10, 50), {"nothing": 36, LAST: 32, EARLIER: 32}, 2),
    9: Task(reports.negations, _SHORT, _YES_OR_NO, 2),
    10: Task(reports.alternatives, _SHORT, {"no": 45, "yes": 38, "maybe": 17}, 2),
    11: _walkers(1, pronouns=True),
    12: _walkers(2, pronouns=False),
    13: _walkers(2, pronouns=True),
    14: Task(walks.timed_walks, (2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 14), _SOMETIMES_LAST, 4),
    15: Task(animals.fears, (8,), {ANY: 100}, 8),
    16: Task(animals.colours, (9,), _SOMETIMES_LAST, 9),
    17: Task(grids.shapes, (2,), _YES_OR_NO, 2),
    18: Task(
        sizes.sizes,
        (5,) * 42 + (10,) * 6 + (15, 20),
        {"yes, stated": 18, "yes, chained": 32, "no, stated": 18, "no, chained": 32},
        5,
    ),
    19: Task(grids.paths, (5,), {ANY: 100}, 5),
    20: Task(motives.motives, (*range(1, 11), *range(1, 13)), {LAST: 30, EARLIER: 70}, 2),
}
