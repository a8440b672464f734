"""A recipe as texts, lists and mappings, with the line on which each was typed."""

import reprlib
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, TypeAlias

from hayrick.errors import RecipeError
from hayrick.recipe.limits import MAX_BYTES, MAX_NESTING, MAX_NODES

Data: TypeAlias = "str | list[Data] | dict[str, Data] | None"
Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value."""


def shorten(text: str, width: int = 60) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."


def show(value: object) -> str:
    return repr(shorten(value)) if isinstance(value, str) else reprlib.repr(value)


@dataclass
class Source:
    name: str
    data: Data = None
    lines: dict[Place, int] = field(default_factory=dict)

    def locate(self, steps: Iterable[str | int]) -> Place:
        """The steps that were typed. Validation adds others: defaults, shorthands, members of unions."""
        place: Place = ()
        value: Any = self.data
        for step in steps:
            if step in _steps_into(value):
                place = (*place, step)
                value = value[step]
        return place

    def fault(self, steps: Iterable[str | int], cause: str) -> RecipeError:
        place = self.locate(steps)
        path = ".".join(shorten(step) for step in place if isinstance(step, str))
        return self.fault_on(self.lines.get(place), f"{path}: {cause}" if path else cause)

    def fault_on(self, line: int | None, cause: str) -> RecipeError:
        where = self.name if line is None else f"{self.name}:{line}"
        return RecipeError(f"{where}: {cause}{'' if cause.endswith(('.', '?')) else '.'}")


def _steps_into(value: object) -> Container[str | int]:
    if isinstance(value, list):
        return range(len(value))
    return value if isinstance(value, dict) else ()


class Budget:
    """Counts a recipe as it unfolds, so that aliases cannot multiply it without end."""

    def __init__(self) -> None:
        self._nodes = self._characters = 0

    def spend(self, nesting: int, text: str = "") -> None:
        self._nodes += 1
        self._characters += len(text)
        if nesting > MAX_NESTING:
            raise ValueError(
                f"the recipe is nested more than {MAX_NESTING} deep, or holds itself; flatten it"
            )
        if self._nodes > MAX_NODES:
            raise ValueError(f"the recipe unfolds to more than {MAX_NODES:,} keys and values; split it")
        if self._characters > MAX_BYTES:
            raise ValueError("the recipe unfolds to more than 1 MB of text; split it")


def clean_text(text: str) -> str:
    """Join the halves in which JSON escapes an emoji, and refuse what no file could hold."""
    if "\0" in text:
        raise ValueError("the text holds a NUL character; remove it")
    try:
        return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise ValueError("the text holds half of a surrogate pair; type the character itself") from None


def from_python(data: object, name: str) -> Source:
    """Numbers become texts, so that a mapping is judged just as the same recipe in a file would be."""
    source = Source(name)
    budget = Budget()

    def convert(value: object, nesting: int) -> Data:
        if isinstance(value, Mapping):
            budget.spend(nesting)
            return {scalar(key, nesting + 1): convert(item, nesting + 1) for key, item in value.items()}
        if isinstance(value, list | tuple | range):
            budget.spend(nesting)
            return [convert(item, nesting + 1) for item in value]
        if value is None:
            budget.spend(nesting)
            return None
        return scalar(value, nesting)

    def scalar(value: object, nesting: int) -> str:
        if not isinstance(value, str | int | float | PurePath):
            raise ValueError(f"{show(value)} is not a text, a number, a list or a mapping")
        text = str(value).lower() if isinstance(value, bool) else str(value)
        budget.spend(nesting, text)
        return clean_text(text)

    try:
        source.data = convert(data, 0)
    except ValueError as error:
        raise source.fault_on(None, str(error)) from None
    return source
