"""Telling truncated prompts from a file's token counts alone, for files that `run` did not write.

A server may count fewer tokens than a row has for three reasons. Another vocabulary lowers every count of a
task in proportion. A prefix cache lowers a count by at most the text before the needle. Truncation holds
the counts at one ceiling, however long the rows are.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hayrick.predictions.prediction import truncation_ratio

_WHOLE_ENGLISH = 0.8
_WHOLE_OTHER = 0.6
"""The share of the expected count from which a prompt was read whole. Passages differ in their cost."""
_NEARLY_ALL = 0.97
_LEANEST_VOCABULARY = 0.75
"""How far under `truncation_ratio` a vocabulary may take counts that differ from row to row."""
_SMALLEST_WINDOW = 64
_USUAL_MARKUP = 64
_LARGEST_MARKUP = 600
"""The tokens that a chat template adds, with its own system prompt."""
_SAME_COUNT = 4
_DEPTH_SLACK = 0.1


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


class Reading(NamedTuple):
    """What the server made of one prompt."""

    read: int
    expected: int
    truncated: bool


class _Line(NamedTuple):
    """The server's count as a function of ours, through a prompt that it read whole."""

    ours: int
    theirs: int
    slope: float

    def at(self, ours: int) -> float:
        return self.theirs + self.slope * (ours - self.ours)


@dataclass(slots=True)
class _Prompt:
    count: Count
    expected: float = 0
    guessed: bool = False
    """Whether no shorter rows stand behind `expected`."""
    short: bool = False
    truncated: bool = False


def read_counts(counts: Sequence[Count], language: str) -> list[Reading]:
    """For each prompt, how many tokens the server should have counted, and whether it cut the prompt."""
    prompts = [_Prompt(count) for count in _with_known_caches(counts)]
    tasks: dict[str, dict[int, list[_Prompt]]] = defaultdict(lambda: defaultdict(list))
    for prompt in prompts:
        if prompt.count.theirs >= _SMALLEST_WINDOW:  # A smaller count is of a prompt that was cached whole.
            tasks[prompt.count.task][prompt.count.length].append(prompt)
    counts_at: dict[int, set[int]] = defaultdict(set)
    for prompt in prompts:
        counts_at[prompt.count.length].add(prompt.count.theirs)
    for lengths in tasks.values():
        configs = [lengths[length] for length in sorted(lengths)]
        # A ceiling would give every task the same count.
        _climb(configs, language, counts_vary=len(counts_at[min(lengths)]) > 2)
    _blame([prompt for prompt in prompts if prompt.expected])
    return [Reading(p.count.theirs, round(p.expected or p.count.ours), p.truncated) for p in prompts]


def _with_known_caches(counts: Sequence[Count]) -> list[Count]:
    """The counts with the tokens that are known to have come from a cache."""
    if any(count.cached > count.theirs for count in counts):  # This server counts them apart.
        counts = [count._replace(theirs=count.theirs + count.cached, cached=0) for count in counts]
    # The first question on a context pays for all of it, and the others need not.
    largest: dict[Hashable, int] = defaultdict(int)
    for count in counts:
        largest[count.context] = max(largest[count.context], count.theirs)
    return [c if c.context is None else c._replace(theirs=largest[c.context]) for c in counts]


def _climb(configs: Sequence[list[_Prompt]], language: str, counts_vary: bool) -> None:
    """Give each prompt of a task its expected count, learnt from the shorter ones, and mark the short."""
    whole = _WHOLE_ENGLISH if language.partition("-")[0] == "en" else _WHOLE_OTHER
    fullest = [max((p.count for p in config), key=lambda c: c.theirs / c.ours) for config in configs]
    first = fullest[0]
    trusted = _is_whole(configs[0], fullest, language, counts_vary)
    line = _first_line(fullest) if trusted else _Line(first.ours, first.ours, 1.0)
    for config, top in zip(configs, fullest, strict=True):
        is_flat = _is_flat(config)
        for prompt in config:
            prompt.expected = max(line.at(prompt.count.ours), 1)
            prompt.guessed = top is first
            share = prompt.count.theirs / prompt.expected
            prompt.short = share < whole
            prompt.truncated = is_flat and share < _NEARLY_ALL
        # Only counts that keep growing may teach; those at a ceiling would teach that it is normal.
        growth = line.at(top.ours) - line.theirs
        if trusted and top.ours > line.ours and top.theirs - line.theirs >= whole * growth:
            line = _Line(top.ours, top.theirs, (top.theirs - first.theirs) / (top.ours - first.ours))


def _is_whole(shortest: list[_Prompt], fullest: Sequence[Count], language: str, counts_vary: bool) -> bool:
    """Whether the server read a task's shortest rows whole, so that they can teach its vocabulary."""
    first = fullest[0]
    ratio = first.theirs / first.ours
    if len(fullest) > 1 and _grows(first, fullest[1]):
        return True
    if _is_flat(shortest) and ratio < _WHOLE_ENGLISH:
        return False
    counts = [prompt.count.theirs for prompt in shortest]
    if len(fullest) == 1 and counts_vary and min(counts) > _WHOLE_ENGLISH * max(counts):
        return ratio >= _LEANEST_VOCABULARY * truncation_ratio(language)
    return ratio >= truncation_ratio(language)


def _first_line(fullest: Sequence[Count]) -> _Line:
    """From the shortest rows. Their count holds the chat template, which does not grow with the row."""
    first = fullest[0]
    if len(fullest) > 2 and _grows(first, fullest[1]) and _grows(fullest[1], fullest[2]):
        second = fullest[1]
        return _Line(first.ours, first.theirs, (second.theirs - first.theirs) / (second.ours - first.ours))
    markup = min(max(first.theirs - first.ours, _USUAL_MARKUP), _LARGEST_MARKUP)
    return _Line(first.ours, first.theirs, (first.theirs - markup) / first.ours)


def _grows(shorter: Count, longer: Count) -> bool:
    """Whether the server's count grows with ours, so that the shorter prompt met no ceiling."""
    added = longer.ours - shorter.ours
    rate = min(shorter.theirs / shorter.ours, 1)
    return added > 0 and longer.theirs - shorter.theirs >= rate * added / 4


def _is_flat(config: Sequence[_Prompt]) -> bool:
    """Whether the server gave one count to several prompts that differ in length."""
    counts = {p.count.context or n: p.count for n, p in enumerate(config)}.values()
    ours = [count.ours for count in counts]
    return len(ours) > 2 and max(ours) - min(ours) > _SAME_COUNT and len({c.theirs for c in counts}) == 1


def _blame(prompts: Sequence[_Prompt]) -> None:
    """Mark the short prompts that no cache explains, and then all that met the same ceiling."""
    short = [prompt for prompt in prompts if prompt.short]
    for prompt in short:
        # A cache would have served more than one prompt.
        if not _could_be_cached(prompt, by_depth=len(short) > 1):
            prompt.truncated = True
    cut = [prompt for prompt in prompts if prompt.truncated]
    if not cut:
        return
    ceilings = {p.count.theirs + step for p in cut for step in range(-_SAME_COUNT, _SAME_COUNT + 1)}
    longest_read = max(prompt.count.theirs for prompt in prompts)
    window_is_full = any(prompt.count.theirs == longest_read for prompt in cut)
    too_long = max(min(prompt.expected for prompt in cut), longest_read / _NEARLY_ALL)
    for prompt in prompts:
        at_ceiling = prompt.count.theirs in ceilings
        if at_ceiling and prompt.guessed and prompt.count.theirs < _NEARLY_ALL * prompt.count.ours:
            prompt.expected = max(prompt.expected, prompt.count.ours)
        if at_ceiling and prompt.count.theirs < _NEARLY_ALL * prompt.expected:
            prompt.truncated = True
        if prompt.count.theirs == longest_read and window_is_full:  # It lost too little to look short.
            prompt.truncated = True
            prompt.expected = max(prompt.expected, longest_read + 1)
        if prompt.short and prompt.expected >= too_long:
            prompt.truncated = True


def _could_be_cached(prompt: _Prompt, by_depth: bool) -> bool:
    """Whether a prefix cache can account for the tokens that were not counted."""
    count = prompt.count
    uncounted = 1 - count.theirs / prompt.expected
    if count.cached:
        return uncounted <= count.cached / prompt.expected + _DEPTH_SLACK
    # Two rows can share only the text that stands before their needles.
    before_needle = count.preamble / count.ours + (count.depth or 0) / 100
    return by_depth and uncounted <= before_needle + _DEPTH_SLACK
