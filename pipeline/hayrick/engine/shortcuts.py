"""What cheap rules would earn on a row, and what chance would.

A guess earns its overlap with the gold. No reply is written or read, which keeps this quick.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from statistics import fmean, median

from hayrick.dataset.formats import Row
from hayrick.recipe import Task
from hayrick.variants import Candidate, Shown
from hayrick.variants.toolkit import count_whole

CHANCE = "chance"
PARTIAL_CREDIT = " (partial credit)"
"""Ends the name of a rule that does a part of the real work."""

_WORD = re.compile(r"\w+")


def credits_of(row: Row, task: Task) -> dict[str, float]:
    """The credit of each rule, by name, and that of CHANCE if the row has candidates."""
    variant = task.variant
    needles = [(row["input"][each["start"] : each["end"]], each["depth"]) for each in row["needles"]]
    shown = Shown(row["input"], row["question"], (row["context_start"], row["context_end"]), needles)
    gold = set(row["target"])
    candidates = variant.candidates(shown)
    if candidates is None:
        candidates = _held_by_needles(shown, row["target"], row["rivals"])
    earned = _general(candidates, gold, sorted(task.depths)) if candidates else {}
    for name, guesses in variant.shortcuts(shown).items():
        label = name + PARTIAL_CREDIT if name in variant.partial_credit else name
        earned[label] = fmean([overlap(guess, gold) for guess in guesses]) if guesses else 0
    return earned


def overlap(guess: Sequence[str], gold: set[str]) -> float:
    """The share of the gold that a guess names, less if it names more items than the gold has."""
    named = set(guess)
    return len(named & gold) / max(len(named), len(gold)) if named or gold else 1


def _held_by_needles(shown: Shown, target: Sequence[str], rivals: Sequence[str]) -> list[Candidate]:
    """Without a rival in any needle, the candidates lie elsewhere and are unknown."""
    candidates = []
    for text, depth in shown.needles:
        if held := [item for item in (*target, *rivals) if item in text and count_whole(item, text)]:
            candidates.append(Candidate(held, text, depth))
    return candidates if any(item in rivals for each in candidates for item in each.answer) else []


def _general(candidates: Sequence[Candidate], gold: set[str], grid: Sequence[float]) -> dict[str, float]:
    """Each rule picks as many candidates as it takes to have an answer of the gold's size."""
    size = max(round(fmean([len(each.answer) for each in candidates])), 1)
    picks = min(max(len(gold) // size, 1), len(candidates))
    worth = {
        place: overlap(each.answer, gold)
        for place, each in enumerate(candidates)
        if not gold or not gold.isdisjoint(each.answer)
    }
    earned = {name: _of_lowest(ranks, worth, picks) for name, ranks in _rankings(candidates, grid)}
    earned[CHANCE] = picks * sum(worth.values()) / len(candidates)
    return {name: min(credit, 1) for name, credit in earned.items()}


def _rankings(
    candidates: Sequence[Candidate], grid: Sequence[float]
) -> Iterator[tuple[str, Sequence[float]]]:
    """Each rule's name, and a rank for each candidate. The rule takes the lowest."""
    places = range(len(candidates))
    yield "the first candidate", places
    yield "the last candidate", places[::-1]
    yield "the middle candidate", [abs(2 * place - places[-1]) for place in places]
    depths = [each.depth for each in candidates if each.depth is not None]
    if len(depths) == len(candidates):
        yield "the candidate nearest to a depth of the grid", [_miss(depth, grid) for depth in depths]
    if all(each.text for each in candidates):
        words = [set(_WORD.findall(each.text)) for each in candidates]
        uses = Counter(chain.from_iterable(words))
        shared = [sum(map(uses.__getitem__, each)) - len(each) for each in words]
        yield "the odd one out by its words", shared
        yield "the candidate that most others resemble", [-count for count in shared]
        lengths = [len(each.text) for each in candidates]
        usual = median(lengths)
        yield "the odd one out by its length", [-abs(length - usual) for length in lengths]


def _miss(depth: float, grid: Sequence[float]) -> float:
    after = bisect_left(grid, depth, hi=len(grid) - 1)
    return min(abs(depth - grid[after]), abs(depth - grid[after - 1]))


def _of_lowest(ranks: Sequence[float], worth: Mapping[int, float], picks: int) -> float:
    """The worth of the `picks` lowest ranks. Among equals the rule draws at random.

    `worth` goes by a candidate's place, and lacks those that are worth nothing.
    """
    ordered = sorted(ranks)
    limit = ordered[picks - 1]
    share_of_tied = (picks - ordered.index(limit)) / ordered.count(limit)
    earned = 0.0
    for place, value in worth.items():
        if ranks[place] <= limit:
            earned += value * share_of_tied if ranks[place] == limit else value
    return earned
