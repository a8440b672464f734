"""Names of models that tell them apart, in print and in file names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from hayrick.results.results import Results

_PART_BYTES = 80


def model_names(results: Mapping[Path, Results]) -> list[str]:
    """One for each file. Models of one name take on as much of their file's path as sets them apart."""
    plain = [_printable(result.model) for result in results.values()]
    names = plain
    for parts in range(1, max(len(path.parts) for path in results) + 1):
        counts = Counter(names)
        names = [
            name if counts[name] == 1 else f"{model} ({_printable('/'.join(path.parts[-parts:]))})"
            for name, model, path in zip(names, plain, results, strict=True)
        ]
    return names if len(set(names)) == len(names) else [f"{n}. {name}" for n, name in enumerate(names, 1)]


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text).strip() or "unnamed"


def file_stem(parts: Sequence[str], taken: set[str]) -> str:
    """A name that is safe on any system, and new even to one that ignores case. It is added to `taken`."""
    words = (re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFKC", part)) for part in parts)
    base = "-".join(word.encode()[:_PART_BYTES].decode(errors="ignore") for word in words)
    stem = base
    number = 1
    while stem.casefold() in taken:
        stem = f"{base}-{(number := number + 1)}"
    taken.add(stem.casefold())
    return stem
