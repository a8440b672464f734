"""Choosing configs by name."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from hayrick.errors import HayrickError
from hayrick.phrases import length_name, some_of
from hayrick.recipe.grid import parse_length
from hayrick.recipe.splits import bare_name, split_of

_NAMES_SHOWN = 8


def select_configs(names: Iterable[str], globs: Sequence[str]) -> list[str]:
    """The names that match any glob, in their own order; all of them if there is no glob.

    A glob matches a config in every split, unless it starts with one, as `train/*` and `test/*-4k` do.
    A length, such as `4k`, stands for `*-4k`, and commas part several globs.
    """
    names = list(names)
    chosen = set() if globs else set(names)
    for glob in (part.strip() for listed in globs for part in listed.strip(", ").split(",")):
        patterns = {glob, _with_usual_length(f"*-{glob}" if is_length(glob) else glob)}
        matches = {name for name in names for pattern in patterns if _matches(name, pattern)}
        if not matches:
            raise HayrickError(_no_match(glob, names))
        chosen |= matches
    return [name for name in names if name in chosen]


def is_length(text: str) -> bool:
    try:
        parse_length(text)
    except HayrickError:
        return False
    return True


def _matches(name: str, pattern: str) -> bool:
    if "/" in pattern:
        return fnmatchcase(f"{split_of(name)}/{bare_name(name)}", pattern)
    return fnmatchcase(bare_name(name), pattern)


def _with_usual_length(glob: str) -> str:
    task, dash, length = glob.rpartition("-")
    return task + dash + length_name(parse_length(length)) if is_length(length) else glob


def _no_match(glob: str, names: list[str]) -> str:
    is_task = any(_matches(name, f"{glob}-*") for name in names)
    guess = f" Did you mean '{glob}-*'?" if is_task else ""
    return f"No config matches {glob!r}.{guess} The configs are: {some_of(names, _NAMES_SHOWN)}."
