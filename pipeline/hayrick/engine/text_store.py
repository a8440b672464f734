"""Many short texts, kept end to end. Arrow joins a long list of them three times as fast as Python."""

import threading
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hayrick.text.randomness import Ints


class TextStore:
    """Threads may share one. A text never changes once it is added."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._count = 0
        self._bounds = np.zeros(1, dtype=np.int64)
        self._bytes = np.zeros(0, dtype=np.uint8)

    def add(self, texts: Sequence[str]) -> Ints:
        """Keep the texts, and give the number of each."""
        encoded = list(map(str.encode, texts))
        with self._lock:
            used = int(self._bounds[self._count])
            ends = used + np.cumsum(list(map(len, encoded)))
            self._bytes = _put(np.frombuffer(b"".join(encoded), dtype=np.uint8), self._bytes, used)
            self._bounds = _put(ends, self._bounds, self._count + 1)
            self._count += len(texts)
            return np.arange(self._count - len(texts), self._count)

    def texts(self, numbers: NDArray[np.int32]) -> list[str]:
        """The texts of a few numbers."""
        spans = zip(self._bounds.take(numbers).tolist(), self._bounds.take(numbers + 1).tolist(), strict=True)
        content = self._bytes.data
        return [str(content[start:end], "utf-8") for start, end in spans]

    def join(self, numbers: NDArray[np.int32], cuts: Sequence[int]) -> list[str]:
        """The texts of these numbers, joined from each of the places in `cuts` to the next."""
        with self._lock:
            buffers = [None, pa.py_buffer(self._bounds), pa.py_buffer(self._bytes)]
            kept = pa.Array.from_buffers(pa.large_binary(), self._count, buffers)
        wanted = pa.Array.from_buffers(pa.int32(), len(numbers), [None, pa.py_buffer(numbers)])
        _, bounds, taken = kept.take(wanted).buffers()
        ends = np.frombuffer(bounds, dtype=np.int64).take(cuts).tolist()
        content = memoryview(taken)
        return [str(content[start:end], "utf-8") for start, end in pairwise(ends)]


def _put(values: NDArray[Any], array: NDArray[Any], start: int) -> NDArray[Any]:
    """The array with the values at `start`. One that is too short is doubled, so that few copies are made."""
    end = start + len(values)
    if end > len(array):
        array = np.concatenate([array, np.zeros(max(end - len(array), len(array)), dtype=array.dtype)])
    array[start:end] = values
    return array
