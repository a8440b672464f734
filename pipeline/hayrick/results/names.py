"""Names that tell the models of several files apart."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from hayrick.errors import HayrickError
from hayrick.phrases import counted
from hayrick.results.results import Results


def stem_of(path: Path) -> str:
    """A file's name without its suffix, or a folder's whole name, which may be one like `Qwen2.5-7B`."""
    return path.absolute().name if path.is_dir() else path.stem


def distinct_names(results: Sequence[Results], names: Sequence[str] | None = None) -> list[str]:
    """The names, or else the models' own, numbered if any two are alike."""
    names = list(names or [result.model for result in results])
    if len(names) != len(results):
        raise HayrickError(f"{counted(len(names), 'name')} cannot name {counted(len(results), 'model')}.")
    names = ["".join(c if c.isprintable() else " " for c in name).strip() or "unnamed" for name in names]
    return names if len(set(names)) == len(names) else [f"{n}. {name}" for n, name in enumerate(names, 1)]


def names_for_files(
    results: Sequence[Results], paths: Sequence[Path], labels: Sequence[str] = ()
) -> list[str]:
    """The labels, or else each model's name; where files hold one model, with what tells them apart."""
    models = Counter(result.model for result in results)
    stems = Counter(stem_of(path) for path in paths)
    names = []
    for result, path in zip(results, paths, strict=True):
        where = stem_of(path) if stems[stem_of(path)] == 1 else path.as_posix()
        names.append(result.model if models[result.model] == 1 else f"{result.model} ({where})")
    return distinct_names(results, labels or names)
