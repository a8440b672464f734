"""The corpus as a row sees it: without the sentences that rival its needles, and with running totals."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hayrick.engine.layout import Bulk, Part, Seam
from hayrick.text.index import IndexSource, open_index
from hayrick.text.randomness import Ints
from hayrick.text.sentences import cut_points
from hayrick.text.tokenizer import TokenizerSource, load_tokenizer, starts_a_word
from hayrick.variants import Prose


class Mark(NamedTuple):
    """A place in a view: before this character of this sentence."""

    sentence: int
    character: int = 0


def screened(index: IndexSource, prose: Prose) -> frozenset[int]:
    sentences = open_index(index)
    return frozenset().union(
        *map(sentences.mentioning, filter(None, prose.terms)),
        *map(sentences.naming, filter(None, prose.names)),
        *map(sentences.with_number, prose.numbers),
    )


class View:
    """The kept sentences, `laps` times over."""

    def __init__(
        self, index: IndexSource, sources: tuple[TokenizerSource, ...], skipped: frozenset[int], laps: int
    ) -> None:
        self._sentences = open_index(index)
        self._sources = sources
        kept = np.delete(np.arange(len(self._sentences)), sorted(skipped))
        self._numbers = np.tile(kept, laps)
        self._jumps = (np.flatnonzero(np.diff(self._numbers) != 1) + 1).tolist()
        costs, self.summable = zip(*map(self._sentences.costs, sources), strict=True)
        self.totals: Ints = np.zeros((len(sources), len(self._numbers) + 1), dtype=np.int64)
        """For each tokenizer, the tokens before each sentence."""
        for totals, cost in zip(self.totals, costs, strict=True):
            np.cumsum(cost[self._numbers], out=totals[1:])
        self.lap_sentences = len(kept)
        self.lap_tokens: Ints = self.totals[:, len(kept)]

    def __len__(self) -> int:
        return len(self._numbers)

    def sentence(self, place: int) -> str:
        return self._sentences[self._numbers.item(place)]

    def parts(self, start: Mark, stop: Mark, after_word: bool) -> Iterator[Part]:
        """The text between two marks. `after_word` says that what precedes it ends with no whitespace.

        A sentence that does not follow its usual neighbour is a seam, unless that cannot change its cost.
        """
        if start >= stop:
            return
        if start.sentence == stop.sentence:
            yield Seam(self.sentence(start.sentence)[start.character : stop.character])
            return
        low = bisect_right(self._jumps, start.sentence)
        high = bisect_left(self._jumps, stop.sentence)
        cut = start.character
        for first, end in pairwise([start.sentence, *self._jumps[low:high], stop.sentence]):
            opening = self.sentence(first)[cut:]
            if cut or not (after_word and all(self.summable) and starts_a_word(opening)):
                yield Seam(opening)
                first += 1
            if end > first:
                yield self._bulk(first, end)
            cut = 0
            after_word = False
        if stop.character:
            yield Seam(self.sentence(stop.sentence)[: stop.character])

    def _bulk(self, first: int, end: int) -> Bulk:
        """Sentences that follow each other in the corpus."""
        number = self._numbers.item(first)
        totals = self.totals
        costs = [totals.item(row, end) - totals.item(row, first) for row in range(len(totals))]
        return Bulk(costs, self.sentence(end - 1), partial(self._sentences.run, number, number + end - first))

    def marks(self, first: int, last: int, inside_words: bool) -> tuple[list[Mark], Ints]:
        """Every place to cut from the start of one sentence to the start of another, with its totals."""
        marks = []
        totals = []
        for place in range(first, last):
            text = self.sentence(place)
            cuts = [0, *cut_points(text, inside_words)]
            before = [self.sentence(max(place - 1, 0)) + text[:cut] for cut in cuts[:-1]]
            words = [text[start:end] for start, end in pairwise(cuts)]
            costs = [[0, *load_tokenizer(source).costs(before, words)] for source in self._sources]
            marks += [Mark(place, cut) for cut in cuts]
            totals.append(self.totals[:, place, None] + np.cumsum(costs, axis=1))
        return [*marks, Mark(last)], np.concatenate([*totals, self.totals[:, last, None]], axis=1)


open_view = lru_cache(maxsize=8)(View)
