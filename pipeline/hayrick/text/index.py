"""Reading an indexed corpus: its sentences, their token costs, and which of them mention what."""

import mmap
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from hayrick.text.randomness import Ints
from hayrick.text.searching import places_in_file
from hayrick.text.tokenizer import TokenizerSource

TEXT = "text"
ENDS = "ends"
FOLDED = "folded"
FOLDED_ENDS = "folded-ends"

_NUMBER = re.compile(rb"[0-9][0-9]*(?:,[0-9]{3})*")  # `re` skips ahead to a lone class, but not to a `+`.


def costs_file(tokenizer: TokenizerSource) -> str:
    """Holds a flag, set if the costs can be summed, and then the cost of each sentence."""
    return f"costs-{tokenizer.sha256[:32]}"


@dataclass(frozen=True)
class IndexSource:
    """An index on disk; small enough to send to a worker."""

    folder: str
    text_sha256: str
    sentences_sha256: str
    verbatim: bool = False
    """Whether its sentences are lines."""


def _map(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _map_numbers(path: Path) -> Ints:
    return np.frombuffer(_map(path), dtype="<i8")


class Sentences:
    """Each sentence begins with the whitespace that parts it from the one before."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._text = _map(folder / TEXT)
        self._ends = _map_numbers(folder / ENDS)
        self.mentioning = lru_cache(maxsize=4096)(self._mentioning)
        self.naming = lru_cache(maxsize=4096)(self._naming)

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, number: int) -> str:
        return self.run(number, number + 1)

    def run(self, start: int, stop: int) -> str:
        return self._text[self._ends.item(start) : self._ends.item(stop)].decode()

    def costs(self, tokenizer: TokenizerSource) -> tuple[Ints, bool]:
        stored = _map_numbers(self._folder / costs_file(tokenizer))
        return stored[1:], bool(stored[0])

    def bytes_per_token(self, tokenizer: TokenizerSource) -> float:
        return len(self._text) / max(int(self.costs(tokenizer)[0].sum()), 1)

    def with_number(self, digits: str) -> tuple[int, ...]:
        """The sentences that hold this number, bare or with thousands separators."""
        return self._numbers.get(digits.encode(), ())

    def _mentioning(self, term: str) -> tuple[int, ...]:
        """The sentences that hold `term`, in any case, even inside a word."""
        text = _map(self._folder / FOLDED)
        ends = _map_numbers(self._folder / FOLDED_ENDS)
        return _holding(term.casefold().encode(), b"", text, ends)

    def _naming(self, name: str) -> tuple[int, ...]:
        """The sentences that hold `name` as written, and not as the start of a longer word."""
        return _holding(name.encode(), rb"(?![a-z])", self._text, self._ends)

    @cached_property
    def _numbers(self) -> dict[bytes, tuple[int, ...]]:
        # The pattern is slow, so it reads only the digits, each with the two bytes that may end its number.
        codes = np.frombuffer(self._text, dtype=np.uint8)
        is_digit = (codes >= ord("0")) & (codes <= ord("9"))
        is_kept = is_digit.copy()
        is_kept[1:] |= is_digit[:-1]
        is_kept[2:] |= is_digit[:-2]
        places = np.flatnonzero(is_kept)
        matches = list(_NUMBER.finditer(codes[places].tobytes()))
        starts = places[[match.start() for match in matches]]
        numbers = np.searchsorted(self._ends, starts, side="right") - 1
        found = defaultdict(list)
        for match, number in zip(matches, numbers.tolist(), strict=True):
            for digits in {match[0].replace(b",", b""), *match[0].split(b",")}:
                found[digits].append(number)
        return {digits: tuple(sentences) for digits, sentences in found.items()}


def _holding(value: bytes, ending: bytes, text: mmap.mmap, ends: Ints) -> tuple[int, ...]:
    """The sentences in which `value` starts, where the pattern `ending` matches after it."""
    follows = re.compile(ending).match
    starts = []
    free = 0  # Finds do not overlap.
    for start in places_in_file(value, text):
        if start >= free and follows(text, start + len(value)):
            starts.append(start)
            free = start + len(value)
    return tuple(dict.fromkeys((np.searchsorted(ends, starts, side="right") - 1).tolist()))


@lru_cache(maxsize=4)
def open_index(source: IndexSource) -> Sentences:
    return Sentences(Path(source.folder))
