"""A released path, whose base classes plug-ins inherit from. New code uses `toolkit.Absence`."""

from dataclasses import replace

from pydantic import Field

from hayrick.variants import Cell, Draft, Line, Variant
from hayrick.variants.toolkit import (
    ABSENT_ANSWER,
    ABSENT_INSTRUCTION,
    Absence,
    AbsentInstruction,
    Share,
    scattered,
)

__all__ = ["InstructedVariant", "KeyedVariant", "scattered"]


class KeyedVariant(Variant):
    distractors: int = Field(0, ge=0, le=500)
    """How many more needles have the same wording, but a key that is not asked for."""
    absent: Share = 0
    """The share of rows with no needle; 1 is the negative control."""
    absent_answer: Line = ABSENT_ANSWER
    """The gold of a row with no needle."""

    def lacks_needle(self, cell: Cell) -> bool:
        return Absence(self.absent).lacks_needle(cell)


class InstructedVariant(KeyedVariant):
    absent_instruction: AbsentInstruction = ABSENT_INSTRUCTION
    """Ends the prompt of every row, with a needle or not, if `absent` is above 0."""

    @property
    def closing(self) -> str:
        return Absence(self.absent, self.absent_answer, self.absent_instruction).closing

    def with_absence(self, draft: Draft, cell: Cell) -> Draft:
        absence = Absence(self.absent, self.absent_answer, self.absent_instruction)
        # Frozen rows of plug-ins kept their aliases here.
        return replace(absence.apply(draft, cell), aliases=draft.aliases)
