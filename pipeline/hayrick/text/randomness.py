"""Random draws that never change: built on PCG64's raw stream, the only one that numpy promises to keep."""

import hashlib
import uuid
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from hayrick.files import canonical_json

T = TypeVar("T")
Ints = NDArray[np.int64]

_GOLDEN_STEP = 0x9E3779B97F4A7C15  # 2**64 divided by the golden ratio


def _seed(labels: Sequence[object]) -> int:
    return int.from_bytes(hashlib.sha256(canonical_json(labels).encode()).digest()[:16])


class _State(np.random.SeedSequence):
    """The state that PCG64 derives from a seed. Deriving it takes ten times as long as starting from it."""

    def __init__(self, seed: int) -> None:
        super().__init__(np.frombuffer(seed.to_bytes(16, "little"), dtype="<u4"))
        self._words = super().generate_state(4, np.uint64)

    def generate_state(self, n_words: int, dtype: object = None) -> NDArray[Any]:
        return self._words


_state_of = lru_cache(maxsize=2048)(_State)
"""A row draws from the same streams at every length, and at every size that its fit tries."""


def spread(index: int, *labels: object) -> float:
    """A number in [0, 1). Those of any first indexes lie evenly, so no two are close."""
    return ((_seed(labels) + index * _GOLDEN_STEP) % 2**64 >> 11) / 2**53


class Rng:
    """The stream named by `labels`."""

    def __init__(self, *labels: object) -> None:
        self._labels = labels

    @cached_property
    def _bits(self) -> np.random.PCG64:
        """Seeding is slow, and many streams are never drawn from."""
        return np.random.PCG64(_state_of(_seed(self._labels)))

    def below(self, bound: int) -> int:
        # One spare word makes the bias of the remainder negligible.
        value = 0
        for word in self._bits.random_raw(bound.bit_length() // 64 + 2).tolist():
            value = value << 64 | word
        return value % bound

    def between(self, low: int, high: int) -> int:
        """Both ends are included."""
        return low + self.below(high - low + 1)

    def fraction(self) -> float:
        return (int(self._bits.random_raw()) >> 11) / 2**53

    def chance(self, share: float) -> bool:
        return self.fraction() < share

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def sample(self, options: Sequence[T], count: int) -> list[T]:
        """`count` options from different places, in random order."""
        size = len(options)
        if count > size:
            raise ValueError(f"cannot draw {count} of {size}")
        if not count:
            return []
        moved: dict[int, int] = {}
        drawn = []
        # The words that `below` would take for each turn, drawn at once.
        for turn, (high, low) in enumerate(self._bits.random_raw((count, 2)).tolist()):
            place = turn + (high << 64 | low) % (size - turn)
            drawn.append(options[moved.get(place, place)])
            moved[place] = moved.get(turn, turn)
        return drawn

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return self.sample(options, len(options))

    def uuid(self) -> str:
        return str(uuid.UUID(int=self.below(2**128), version=4))

    def integers(self, bound: int, count: int) -> Ints:
        """`count` numbers below `bound`. A longer draw begins with the shorter one."""
        raw = self._bits.random_raw(count)
        # The remainder. numpy divides by one number several times as fast as it takes `%`.
        raw -= raw // np.uint64(bound) * np.uint64(bound)
        return raw.astype(np.int64)

    def permutation(self, count: int) -> Ints:
        return self._sorted_places(count, count.bit_length())

    def _sorted_places(self, count: int, bits: int) -> Ints:
        # With the index in the low bits there are no ties, so every sorting algorithm agrees.
        mask = np.uint64((1 << bits) - 1)
        keys = self._bits.random_raw(count) & ~mask | np.arange(count, dtype=np.uint64)
        keys.sort()
        return (keys & mask).astype(np.int64)

    def distinct(self, bound: int, count: int) -> Ints:
        """`count` different numbers below `bound`. A longer draw begins with the shorter one."""
        if count > bound:
            raise ValueError(f"cannot draw {count} of {bound}")
        # A keyed bijection on the next power of two, skipping what falls outside: no search for repeats.
        bits = max((bound - 1).bit_length(), 2)
        mask = np.uint64((1 << bits) - 1)
        shift = np.uint64(bits // 2)
        keys = self._bits.random_raw(8).reshape(4, 2)
        tries = (count << bits) // bound + 64
        while True:
            values = np.arange(min(tries, 1 << bits), dtype=np.uint64)
            for multiplier, offset in keys:
                values = (values * (multiplier | np.uint64(1)) + offset) & mask
                values ^= values >> shift
            values = values[values < bound]
            if len(values) >= count:
                return values[:count].astype(np.int64)
            tries *= 2


class Orders:
    """`Rng(*labels).permutation(count)` for many counts. A fit tries close ones, which share one sort."""

    def __init__(self, *labels: object) -> None:
        self._labels = labels
        self._order = np.zeros(0, dtype=np.int64)

    def of(self, count: int) -> Ints:
        bits = count.bit_length()
        if len(self._order) < count or len(self._order).bit_length() != bits:
            spare = min(count + count // 16, (1 << bits) - 1)
            self._order = Rng(*self._labels)._sorted_places(spare, bits)
        return self._order.compress(self._order < count)
