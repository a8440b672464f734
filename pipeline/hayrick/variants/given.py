"""Variants whose rows were written elsewhere, so that nothing is drafted or fitted."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from hayrick.errors import RecipeError
from hayrick.variants.base import Span, Variant
from hayrick.variants.draft import Cell


@dataclass(frozen=True, kw_only=True)
class GivenRow:
    """A finished prompt. Its fields become the columns of their names."""

    turns: Sequence[tuple[str, str]]
    """The role and content of each message."""
    question: str
    answer_prefix: str
    target: Sequence[str]
    aliases: Sequence[Sequence[str]]
    answer: str
    scorer: str
    max_new_tokens: int
    details: Mapping[str, Any]
    context: Span
    needles: Sequence[Span]
    """What the answer rests on, in order."""


class Given(Variant):
    """Hands over whole rows. Their `length` is what their makers call them: they need not fit or fill it."""

    has_depth = False
    takes_answer_line = False

    @property
    def hub_sources(self) -> dict[str, str]:
        """The Hub datasets that its rows are from, as `ORG/NAME@COMMIT`, each with a hash of the files."""
        return {}

    @abstractmethod
    def count(self, length: int) -> int:
        """How many rows there are of this length."""

    @abstractmethod
    def row(self, cell: Cell) -> GivenRow:
        """The row of that cell. Rows are asked for in order."""

    @abstractmethod
    def check_row(self, row: Mapping[str, Any]) -> None:
        """Raise Unsolvable unless a stored row is as sound, or as faulty, as it says."""

    def draft(self, cell: Cell) -> NoReturn:
        raise RecipeError("Imported rows cannot be drawn anew, so their recipe can have no further splits.")

    def solve(self, text: str) -> NoReturn:
        raise RecipeError("An imported row is solved by `check_row`, as its text alone names no task.")
