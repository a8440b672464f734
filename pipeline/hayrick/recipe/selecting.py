"""Choosing configs by name."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from hayrick.errors import HayrickError
from hayrick.phrases import some_of
from hayrick.recipe.grid import length_name, parse_length
from hayrick.recipe.splits import bare_name, split_of

_NAMES_SHOWN = 8


def select_configs(names: Iterable[str], globs: Sequence[str]) -> list[str]:
    """The names that match any glob, in their own order; all of them if there is no glob.

    A glob matches a config in every split, unless it starts with one, as `train/*` and `test/*-4k` do.
    """
    names = list(names)
    chosen = set() if globs else set(names)
    for glob in globs:
        patterns = {glob, _with_usual_length(glob)}
        matches = {name for name in names for pattern in patterns if _matches(name, pattern)}
        if not matches:
            raise HayrickError(_no_match(glob, names))
        chosen |= matches
    return [name for name in names if name in chosen]


def _matches(name: str, pattern: str) -> bool:
    if "/" in pattern:
        return fnmatchcase(f"{split_of(name)}/{bare_name(name)}", pattern)
    return fnmatchcase(bare_name(name), pattern)


def _with_usual_length(glob: str) -> str:
    task, dash, length = glob.rpartition("-")
    try:
        return task + dash + length_name(parse_length(length))
    except HayrickError:
        return glob


def _no_match(glob: str, names: list[str]) -> str:
    wider = (f"{glob}-*", f"*-{_with_usual_length(glob)}")
    guess = next((f" Did you mean '{g}'?" for g in wider if any(_matches(name, g) for name in names)), "")
    return f"No config matches {glob!r}.{guess} The configs are: {some_of(names, _NAMES_SHOWN)}."
