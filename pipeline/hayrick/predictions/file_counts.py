"""The token counts in a file that `run` did not write, put to the detector of truncation.

No server is there to ask again, so the file's other counts must tell a cache and a ceiling.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from hayrick.predictions.prediction import Usage
from hayrick.predictions.truncation import Reading, TokenCounts

_NEARLY_ALL = 0.97
_SMALLEST_WINDOW = 64  # A smaller count is of a prompt that was cached whole.
_SAME_COUNT = 4
_DEPTH_SLACK = 0.1
_PILE = 5


class Count(NamedTuple):
    """One prompt, as the dataset and the server counted it."""

    task: str
    length: int
    depth: float | None
    ours: int
    theirs: int
    cached: int = 0
    context: Hashable = None
    """The same for the rows of a config that share a context."""
    preamble: int = 0
    """About how many tokens stand before the haystack."""


def read_counts(counts: Sequence[Count], language: str) -> list[Reading]:
    """For each prompt, how many tokens the server should have counted, and whether it cut the prompt."""
    counts = _with_known_caches(counts)
    detector = TokenCounts(None, language)
    configs: dict[tuple[int, str], list[Count]] = defaultdict(list)
    for count in counts:
        configs[count.length, count.task].append(count)
    readings: dict[Count, Reading] = {}
    for _, config in sorted(configs.items()):  # The shortest rows teach the vocabulary.
        readings |= _read_config(config, detector)
    return [_held_to_ceilings(readings[count], count, detector) for count in counts]


def piled_up(counts: Sequence[tuple[int, int]]) -> int | None:
    """The server's highest count, if many prompts of unlike length have it, and few come near it.

    `counts` has ours and the server's for each prompt.
    """
    tally = Counter(theirs for _, theirs in counts)
    top = max(tally, default=0)
    sizes = sorted(ours for ours, theirs in counts if theirs == top)
    near = sum(tally[top - less] for less in range(1, _SAME_COUNT + 1))
    unlike = sum(1 for size in sizes if abs(size - sizes[len(sizes) // 2]) > _SAME_COUNT)
    return top if len(sizes) >= max(_PILE, 2 * near) and unlike >= _PILE / 2 else None


def window_of(cut: Sequence[int], longest: int) -> float:
    """The window of a server that cut prompts to these counts, and read at most `longest` tokens."""
    if not cut:
        return math.inf
    kept = max(cut)
    is_half = kept < longest or kept % 256 == 2  # Ollama keeps half and 2 more.
    return max(2 * (kept - 2), longest) if is_half else kept


def _read_config(config: Sequence[Count], detector: TokenCounts) -> dict[Count, Reading]:
    is_flat = _is_flat(config)
    readings = {}
    # The fullest count is the least likely to have come from a cache, so it is read first.
    for place, count in enumerate(sorted(config, key=lambda count: -count.theirs / count.ours)):
        row = {"task": count.task, "length": count.length, "prompt_tokens": count.ours, "input": ""}
        expected = detector.expected(row)
        whole = expected or count.ours
        is_low = count.theirs < _NEARLY_ALL * whole
        if is_low and is_flat and count.theirs >= _SMALLEST_WINDOW:
            detector.take_ceiling(count.theirs)
        # A cache would have served more than one prompt.
        is_cached = (place > 0 or count.cached > 0) and _could_be_cached(count, whole)
        if count.theirs < _SMALLEST_WINDOW or (is_low and is_cached and not detector.would_be_cut(expected)):
            readings[count] = Reading(count.theirs, whole)
        else:
            reading = detector.read(row, Usage(prompt_tokens=count.theirs), expected)
            readings[count] = Reading(count.theirs, whole, reading.truncated)
    return readings


def _held_to_ceilings(reading: Reading, count: Count, detector: TokenCounts) -> Reading:
    """A prompt may lose too little to look short, and stop at a ceiling that longer ones showed."""
    if reading.truncated or not detector.is_ceiling(count.theirs):
        return reading
    return Reading(count.theirs, max(reading.expected or 0, count.ours, count.theirs + 1), truncated=True)


def _with_known_caches(counts: Sequence[Count]) -> list[Count]:
    """The counts with the tokens that are known to have come from a cache."""
    if any(count.cached > count.theirs for count in counts):  # This server counts them apart.
        counts = [count._replace(theirs=count.theirs + count.cached, cached=0) for count in counts]
    # The first question on a context pays for all of it, and the others need not.
    largest: dict[Hashable, int] = defaultdict(int)
    for count in counts:
        largest[count.context] = max(largest[count.context], count.theirs)
    return [c if c.context is None else c._replace(theirs=largest[c.context]) for c in counts]


def _is_flat(config: Sequence[Count]) -> bool:
    """Whether the server gave one count to several prompts that differ in length."""
    counts = {count.context or number: count for number, count in enumerate(config)}.values()
    ours = [count.ours for count in counts]
    return len(ours) > 2 and max(ours) - min(ours) > _SAME_COUNT and len({c.theirs for c in counts}) == 1


def _could_be_cached(count: Count, expected: int) -> bool:
    """Whether a prefix cache can account for the tokens that were not counted."""
    uncounted = 1 - count.theirs / expected
    if count.cached:
        return uncounted <= count.cached / expected + _DEPTH_SLACK
    # Two rows can share only the text that stands before their needles.
    before_needle = count.preamble / count.ours + (count.depth or 0) / 100
    return uncounted <= before_needle + _DEPTH_SLACK
