"""Choosing the run of prose that fills a window and has a sentence boundary at the depth."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from hayrick.engine.layout import Layout, Part, Seam, nearest
from hayrick.engine.prose_view import Mark, View, open_view, screened
from hayrick.engine.spec import RowSpec
from hayrick.engine.tolerances import DEPTH_POINTS, PROSE_SLACK
from hayrick.errors import RecipeError
from hayrick.text.randomness import Ints, spread
from hayrick.variants import Cell, Draft, Needle, Prose

_FEWEST_TOKENS = 16
_FEWEST_TOKENS_FOR_DEPTH = 64  # Below this, one token is well over one point of depth.
_ANYWHERE = (0, 100)
_LONGEST_SLIDE = 128
_SENTENCES_PER_SLIDE = 200  # In a small corpus a long slide would bring different rows to one start.
_WHOLE_TRIES = 8
_TRIMMED_TRIES = 300
_LINE_TRIES = 64
_SPARE_SENTENCES = _LONGEST_SLIDE + _TRIMMED_TRIES


@dataclass(frozen=True)
class _Run:
    start: Mark
    stop: Mark
    totals: tuple[Ints, Ints]
    """The view's totals at the start and at the stop."""


def bare_layout(draft: Draft, spec: RowSpec) -> Layout:
    """The needles with no haystack."""
    needles = sorted(draft.needles, key=lambda needle: needle.depth)
    parts = _spaced((Seam(needle.text, needle) for needle in needles), spec.joiner)
    summable = [tokenizer.splits_on_whitespace and spec.joiner == " " for tokenizer in spec.tokenizers]
    return Layout(draft, parts, spec.tokenizers, summable)


def fewest_prose_tokens(draft: Draft) -> int:
    placed = _within(draft) != _ANYWHERE or any(needle.pinned for needle in draft.needles)
    return _FEWEST_TOKENS_FOR_DEPTH if placed else _FEWEST_TOKENS


def _within(draft: Draft) -> tuple[float, float]:
    """The depths that needles must keep to, widened if they are too close to hold a boundary."""
    assert isinstance(draft.haystack, Prose)
    low, high = draft.haystack.within
    margin = DEPTH_POINTS if high - low < 2 * DEPTH_POINTS else 0
    return low - margin, high + margin


class ProseFit:
    """Slides a run of whole sentences until both tolerances hold, and cuts its ends only if that fails.

    The sentences of a verbatim haystack are its lines. They are never cut, so the tolerances widen instead.
    """

    def __init__(self, draft: Draft, cell: Cell, spec: RowSpec, room: Ints) -> None:
        self._draft = draft
        self._spec = spec
        self._room = room
        """The haystack tokens that fit, for each tokenizer: an estimate that each exact count corrects."""
        self._pinned = next((needle.depth / 100 for needle in draft.needles if needle.pinned), None)
        self._alone = self._pinned is not None and len(draft.needles) == 1
        self._view, starts = self._open()
        self._start = int(spread(cell.index, cell.seed, cell.task, cell.length) * starts)

    def layout(self) -> Layout:
        verbatim = self._spec.config.task.verbatim
        for run in self._line_runs() if verbatim else self._runs():
            layout = self._lay_out(run)
            slack = self._spec.budget - layout.need
            lines = self._longest_line(run) if verbatim else [0]
            if 0 <= slack.min() <= max(PROSE_SLACK, *lines) and self._meets_depth(layout, lines[0]):
                return layout
            self._room = slack + run.totals[1] - run.totals[0]
        raise RecipeError(
            "No run of the haystack meets both the length and the depth. Use a longer length, "
            f"or a corpus with shorter {'lines' if verbatim else 'sentences'}."
        )

    def _open(self) -> tuple[View, int]:
        """The view, and how many of its sentences a row may start at."""
        index = self._spec.index
        sources = self._spec.sources
        prose = self._draft.haystack
        assert index is not None and isinstance(prose, Prose)
        skipped = screened(index, prose)
        view = open_view(index, sources, skipped, 1)
        if not view.lap_tokens.all():
            raise RecipeError(
                "No sentence of the haystack is left once those that rival a needle are skipped."
            )
        laps = float((self._room / view.lap_tokens).min())
        if laps > 1 and not self._spec.repeat:
            tightest = (self._room / view.lap_tokens).argmin()
            raise RecipeError(
                f"The haystack has {view.lap_tokens[tightest]:,} usable tokens, and this length needs "
                f"{self._room[tightest]:,}. Add text, use shorter lengths, or say `repeat: true`."
            )
        if laps < 0.5 and len(view) > 8 * _SPARE_SENTENCES:
            ends = zip(view.totals, view.lap_tokens - self._room, strict=True)
            starts = max(int(totals.searchsorted(end)) for totals, end in ends) - _SPARE_SENTENCES
            if starts > _SPARE_SENTENCES:
                return view, starts
        # Too few starts would be left, so the text goes on from its beginning.
        laps += 3 + _SPARE_SENTENCES / len(view)
        return open_view(index, sources, skipped, int(laps)), view.lap_sentences

    def _runs(self) -> Iterator[_Run]:
        tried: set[tuple[Mark, Mark]] = set()
        for _ in range(_WHOLE_TRIES):
            run = next((run for run in self._whole_runs() if (run.start, run.stop) not in tried), None)
            if run is None:
                break
            tried.add((run.start, run.stop))
            yield run
        for attempt in range(_TRIMMED_TRIES):
            # Where whole words are too dear in tokens, the later tries cut between characters.
            inside_words = attempt >= _TRIMMED_TRIES // 2
            # A second try at each start has the corrected room.
            run = self._trimmed_run(self._start + attempt // 2, inside_words)
            if run and (run.start, run.stop) not in tried:
                tried.add((run.start, run.stop))
                yield run

    def _line_runs(self) -> Iterator[_Run]:
        """Runs that meet the tolerances of prose if any is near, then any that fill the room to a line."""
        tried: set[tuple[Mark, Mark]] = set()
        for attempt in range(_LINE_TRIES):
            tight = self._whole_runs() if attempt < _WHOLE_TRIES else ()
            runs = chain(tight, self._loose_runs())
            run = next((run for run in runs if (run.start, run.stop) not in tried), None)
            if run is None:
                return
            tried.add((run.start, run.stop))
            yield run

    def _loose_runs(self) -> Iterator[_Run]:
        totals = self._view.totals
        starts = np.arange(self._start, self._start + _SPARE_SENTENCES)
        stops, slack = self._filled(starts)
        for start, stop, unused in zip(starts.tolist(), stops.tolist(), slack.tolist(), strict=True):
            run = _Run(Mark(start), Mark(stop), (totals[:, start], totals[:, stop]))
            if stop > start and unused <= max(PROSE_SLACK, *self._longest_line(run)):
                yield run

    def _longest_line(self, run: _Run) -> list[int]:
        """Its tokens under each tokenizer. The first line does not count, as it loses its blank lines."""
        costs = np.diff(self._view.totals[:, run.start.sentence + 1 : run.stop.sentence + 1])
        return [int(row.max(initial=0)) for row in costs]

    def _filled(self, starts: Ints) -> tuple[Ints, Ints]:
        """For each start: where the longest run of whole sentences stops, and the room that it leaves."""
        totals = self._view.totals
        limits = totals.take(starts, axis=1) + self._room[:, None]
        ends = [row.searchsorted(limit, side="right") - 1 for row, limit in zip(totals, limits, strict=True)]
        stops = reduce(np.minimum, ends)
        return stops, (limits - totals.take(stops, axis=1)).min(axis=0)

    def _whole_runs(self) -> Iterator[_Run]:
        totals = self._view.totals
        slide = min(_LONGEST_SLIDE, self._view.lap_sentences // _SENTENCES_PER_SLIDE + 1)
        starts = np.arange(self._start, self._start + slide)
        stops, slack = self._filled(starts)
        good = (slack <= PROSE_SLACK) & (stops > starts)
        starts, stops = starts[good], stops[good]
        if self._pinned is not None and len(starts):
            excess = self._excess_misses(starts, stops)
            best = excess <= (0 if self._alone else max(excess.min(), 0))
            starts, stops = starts[best], stops[best]
        for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
            yield _Run(Mark(start), Mark(stop), (totals[:, start], totals[:, stop]))

    def _excess_misses(self, starts: Ints, stops: Ints) -> NDArray[np.float64]:
        """For each run: by how many tokens beyond the tolerance its worst needle misses its depth.

        All needles count alike. Were the asked one nearer to its depth than the others, that would tell it.
        """
        totals = self._view.totals[0]
        shares = np.array([needle.depth / 100 for needle in self._draft.needles])
        before = totals[starts]
        sizes = totals[stops] - before
        wanted = before + shares[:, None] * sizes
        after = np.minimum(totals.searchsorted(wanted.astype(np.int64), "right"), len(self._view))
        misses = np.minimum(abs(totals[after] - wanted), wanted - totals[after - 1])
        return np.asarray(misses.max(axis=0) - np.maximum(_tolerance(sizes), 0.5))

    def _trimmed_run(self, start: int, inside_words: bool) -> _Run | None:
        """Fix a boundary for the pinned needle, and cut the ends to suit. Without one, only the start."""
        view = self._view
        first = self._view.totals[0]
        share = _anchor_share(*_within(self._draft)) if self._pinned is None else self._pinned
        size = float(self._room[0])
        anchor = min(int(first.searchsorted(int(first[start] + share * size))) + 1, len(view) - 1)
        for _ in range(4):
            ends = first[anchor] + np.array([-share, 1 - share]) * size
            spans = np.array([np.diff(np.interp(ends, first, totals))[0] for totals in view.totals])
            size *= float((self._room / np.maximum(spans, 1)).min())
        low, high = first.searchsorted(
            (first[anchor] + np.array([-share, 1 - share]) * size).astype(np.int64)
        )
        marks = partial(view.marks, inside_words=inside_words)
        starts, before = marks(max(low - 2, 0), min(low + 1, anchor)) if share else marks(anchor, anchor)
        stops, after = (
            marks(max(high - 2, anchor), min(high + 1, len(view))) if share < 1 else marks(anchor, anchor)
        )
        sizes = after[:, None, :] - before[:, :, None]
        slack = (self._room[:, None, None] - sizes).min(axis=0)
        misses = abs((first[anchor] - before[0])[:, None] - share * sizes[0])
        misses = np.where((slack >= 0) & (slack <= PROSE_SLACK) & (sizes[0] > 0), misses, np.inf)
        if np.isinf(misses.min()):
            return None
        # Among equally good cuts, one from the middle of the slack survives a small miscount.
        i, j = np.unravel_index((misses + abs(slack - PROSE_SLACK / 2) / 64).argmin(), misses.shape)
        return _Run(starts[i], stops[j], (before[:, i], after[:, j]))

    def _lay_out(self, run: _Run) -> Layout:
        low = run.totals[0].item(0)
        high = run.totals[1].item(0)
        first = run.start.sentence + 1 if run.start.character else run.start.sentence
        boundaries = self._view.totals[0, first : run.stop.sentence + 1]
        lowest, highest = (low + depth / 100 * (high - low) for depth in _within(self._draft))
        if allowed := range(bisect_left(boundaries.data, lowest), bisect_right(boundaries.data, highest)):
            first += allowed.start
            boundaries = boundaries[allowed.start : allowed.stop]
        parts: list[Part] = []
        mark = run.start
        after_word = False
        for needle in sorted(self._draft.needles, key=lambda needle: needle.depth):
            gap = run.start
            if len(boundaries):
                gap = Mark(first + nearest(boundaries, low + needle.depth / 100 * (high - low)))
            parts += [*self._view.parts(mark, gap, after_word), Seam(needle.text, needle)]
            mark = gap
            after_word = not needle.text[-1].isspace()
        parts += self._view.parts(mark, run.stop, after_word)
        spec = self._spec
        summable = [flag and spec.joiner == " " and not spec.recount for flag in self._view.summable]
        return Layout(self._draft, _spaced(parts, spec.joiner), spec.tokenizers, summable)

    def _meets_depth(self, layout: Layout, line: int) -> bool:
        if not self._alone:
            lowest, highest = _within(self._draft)
            return all(lowest <= depth <= highest for _, depth in layout.depths)
        ((needle, depth),) = layout.depths
        size = layout.haystack_tokens
        miss = abs(depth - needle.depth) / 100 * size
        if line and miss <= line / 2 + 1:  # A depth may lie in the very middle of the line.
            return True
        return miss <= max(float(_tolerance(size)), min(0.5, size * DEPTH_POINTS / 100))


def _anchor_share(lowest: float, highest: float) -> float:
    """Where a run with no pinned needle must have a sentence boundary, as a share of it."""
    if highest >= 100:
        return 1.0
    return 0.0 if lowest <= 0 else (lowest + highest) / 200


def _tolerance(tokens: Ints | int) -> Ints:
    """How many tokens a needle may miss its depth by. Two are kept back for its own spacing."""
    return np.asarray(tokens * DEPTH_POINTS // 100 - 2, dtype=np.int64)


def _spaced(parts: Iterable[Part], joiner: str) -> Sequence[Part]:
    """No whitespace but indentation at the start of the haystack, and the joiner beside each needle."""
    spaced: list[Part] = []
    previous: Needle | None = None
    for part in parts:
        if isinstance(part, Seam):
            if not spaced:
                part = part if part.needle else Seam(_opening(part.text, joiner))
            elif (part.needle or previous) and not _is_parted(part.text, joiner):
                part = Seam(joiner + part.text, part.needle)
        previous = part.needle if isinstance(part, Seam) else None
        spaced.append(part)
    return spaced


def _opening(text: str, joiner: str) -> str:
    if joiner != "\n":
        return text.lstrip()
    indent = len(text) - len(text.lstrip(" \t\f\n"))
    return text[text.rfind("\n", 0, indent) + 1 :]


def _is_parted(text: str, joiner: str) -> bool:
    """Whether a text begins with what parts it from the one before."""
    return text.startswith("\n") if joiner == "\n" else text[:1].isspace()
